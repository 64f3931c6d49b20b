/**
 * What the names of folders and files say of their rows, for readers and writers alike. Read {@link
 * quern.formats.layout.PartitionPath} first.
 */
@NullMarked
package quern.formats.layout;

import org.jspecify.annotations.NullMarked;
