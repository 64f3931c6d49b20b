/** The shell, which runs statements and prints their rows. Read {@link quern.cli.Main} first. */
@NullMarked
package quern.cli;

import org.jspecify.annotations.NullMarked;
