/**
 * Turns optimized algebra into a physical plan, which knows no Calcite. Read {@link
 * quern.planner.physical.Lowering} first.
 */
@NullMarked
package quern.planner.physical;

import org.jspecify.annotations.NullMarked;
