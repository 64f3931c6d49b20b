/** The one exception that Quern throws at its users. Read {@link quern.error.ErrorCode} first. */
@NullMarked
package quern.error;

import org.jspecify.annotations.NullMarked;
