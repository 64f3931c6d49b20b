/**
 * Window functions. Read {@link quern.execution.window.WindowSpec} for what can be asked, then
 * {@link quern.execution.window.WindowOperator} for how it is computed, and {@link
 * quern.execution.window.RangedWindow} for how tasks share a large partition.
 *
 * <ul>
 *   <li>Arranging the rows: each {@code Pass} is a {@code HashedWindow} or a {@code SortedWindow},
 *       and becomes a {@code SpilledWindow} when memory runs out.
 *   <li>Sorted rows in memory are a {@code Slab}. {@code WindowEvaluator} picks each call's
 *       algorithm: {@code Ranking}, {@code Navigation}, or one that works on {@code Frames}.
 *   <li>A partition too large for a slab is a {@code LargePartition}, for which {@code BlockCall}
 *       picks among the {@code Block} classes.
 *   <li>Between tasks: {@code EdgeOperator} describes each range, {@code Stitching} cuts the ranges
 *       into {@code Stretch}es by each call's {@code Reach}, and a {@code Summary} stands for the
 *       rows that a task does not read.
 *   <li>{@code TopNPerGroupOperator} thins the input of a rank that is filtered.
 * </ul>
 */
@NullMarked
package quern.execution.window;

import org.jspecify.annotations.NullMarked;
