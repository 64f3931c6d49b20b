package quern;

import java.io.Serializable;
import quern.function.UDF0;
import quern.function.UDF1;
import quern.function.UDF2;
import quern.rdd.function.UserCode;

/**
 * An aggregate in Java. Each task folds its rows of a group into a buffer, and the buffers are
 * merged. {@link #reduce} and {@link #merge} may change the buffers that they are given.
 *
 * @param <I> a row's input
 * @param <B> the buffer
 * @param <O> the result
 */
public abstract class Aggregator<I, B, O> implements Serializable {
  private static final long serialVersionUID = 1L;

  protected Aggregator() {}

  /** An aggregate made of lambdas. */
  public static <I, B, O> Aggregator<I, B, O> of(
      UDF0<B> zero,
      UDF2<B, I, B> reduce,
      UDF2<B, B, B> merge,
      UDF1<B, O> finish,
      Encoder<B> buffers,
      Encoder<O> results) {
    return new OfLambdas<>(zero, reduce, merge, finish, buffers, results);
  }

  /** A new buffer that has seen no input. */
  public abstract B zero();

  public abstract B reduce(B buffer, I input);

  public abstract B merge(B first, B second);

  public abstract O finish(B buffer);

  public abstract Encoder<B> bufferEncoder();

  public abstract Encoder<O> outputEncoder();

  /** The aggregate of a Dataset's elements, for its {@code select} and {@code agg}. */
  public TypedColumn<I, O> toColumn() {
    return TypedColumn.of(this);
  }

  /** What columns and errors call it. */
  String name() {
    return getClass().isAnonymousClass() ? "aggregator" : getClass().getSimpleName();
  }

  private static final class OfLambdas<I, B, O> extends Aggregator<I, B, O> {
    private static final long serialVersionUID = 1L;

    private final UDF0<B> zero;
    private final UDF2<B, I, B> reduce;
    private final UDF2<B, B, B> merge;
    private final UDF1<B, O> finish;
    private final Encoder<B> buffers;
    private final Encoder<O> results;

    OfLambdas(
        UDF0<B> zero,
        UDF2<B, I, B> reduce,
        UDF2<B, B, B> merge,
        UDF1<B, O> finish,
        Encoder<B> buffers,
        Encoder<O> results) {
      this.zero = zero;
      this.reduce = reduce;
      this.merge = merge;
      this.finish = finish;
      this.buffers = buffers;
      this.results = results;
    }

    @Override
    public B zero() {
      return UserCode.call(UDF0::call, zero);
    }

    @Override
    public B reduce(B buffer, I input) {
      return UserCode.call(reduce::call, buffer, input);
    }

    @Override
    public B merge(B first, B second) {
      return UserCode.call(merge::call, first, second);
    }

    @Override
    public O finish(B buffer) {
      return UserCode.call(finish::call, buffer);
    }

    @Override
    public Encoder<B> bufferEncoder() {
      return buffers;
    }

    @Override
    public Encoder<O> outputEncoder() {
      return results;
    }

    @Override
    String name() {
      return "aggregator";
    }
  }
}
