package quern;

import org.jspecify.annotations.Nullable;

/**
 * A column whose values are objects of {@code U}, for a Dataset of {@code T}. {@link
 * Column#as(Encoder)} and {@link Aggregator#toColumn} make them.
 */
public final class TypedColumn<T, U> extends Column {
  private final Encoder<U> encoder;
  private final @Nullable Aggregator<T, ?, U> aggregator;
  private final @Nullable String name;

  TypedColumn(
      Column column,
      Encoder<U> encoder,
      @Nullable Aggregator<T, ?, U> aggregator,
      @Nullable String name) {
    super(name == null ? column : column.as(name));
    this.encoder = encoder;
    this.aggregator = aggregator;
    this.name = name;
  }

  /** Until a Dataset says otherwise, the aggregator's inputs are rows. */
  @SuppressWarnings("unchecked")
  static <T, U> TypedColumn<T, U> of(Aggregator<T, ?, U> aggregator) {
    Encoder<T> rows = (Encoder<T>) Encoders.row(new quern.types.StructType());
    return new TypedColumn<>(call(aggregator, rows), aggregator.outputEncoder(), aggregator, null);
  }

  /** The same column under this name. */
  @Override
  public TypedColumn<T, U> name(String alias) {
    return new TypedColumn<>(this, encoder, aggregator, alias);
  }

  Encoder<U> encoder() {
    return encoder;
  }

  /** The column for a Dataset whose elements {@code elements} reads. */
  Column over(Encoder<T> elements) {
    return aggregator == null
        ? this
        : new TypedColumn<>(call(aggregator, elements), encoder, aggregator, name);
  }

  private static <T> Column call(Aggregator<T, ?, ?> aggregator, Encoder<T> elements) {
    return new UserDefinedFunction(
            new JavaAggregate<>(aggregator.name(), aggregator, elements, true))
        .apply(Functions.struct(Functions.col("*")))
        .as(aggregator.name());
  }
}
