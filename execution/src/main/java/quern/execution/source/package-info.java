/** What a scan asks of a table. Read {@link quern.execution.source.TableSource} first. */
@NullMarked
package quern.execution.source;

import org.jspecify.annotations.NullMarked;
