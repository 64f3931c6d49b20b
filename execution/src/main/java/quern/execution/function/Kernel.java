package quern.execution.function;

/**
 * How one call is computed in one task. The evaluator has dealt with selections, constant folding
 * and dictionaries, and adds the call's position to an error. Pick the first form that fits:
 *
 * <ul>
 *   <li>{@link Formula}: static methods on fixed-width values, fused with its neighbours;
 *   <li>{@link Expansion}: other functions of the arguments;
 *   <li>{@link RowKernel}: one row at a time, of any types;
 *   <li>{@link VectorKernel}: whole vectors, as for lambdas and results that share their input.
 * </ul>
 */
public sealed interface Kernel permits Formula, Expansion, RowKernel, VectorKernel {}
