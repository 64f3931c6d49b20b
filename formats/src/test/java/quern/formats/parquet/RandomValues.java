package quern.formats.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import quern.execution.type.ArrayType;
import quern.execution.type.Binary;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Layout;
import quern.execution.type.MapType;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;

/** Seeded values of any type, with NULLs, empty lists and the extremes among them. */
final class RandomValues {
  private static final double[] ODD_REALS = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  private final Random random = new Random(1);
  private final int distinct;
  private final double nulls;

  /** Each leaf has about {@code distinct} values, and each node is NULL with the given chance. */
  RandomValues(int distinct, double nulls) {
    this.distinct = distinct;
    this.nulls = nulls;
  }

  List<List<Object>> rows(StructType schema, int count) {
    return Stream.generate(() -> fields(schema)).limit(count).toList();
  }

  private List<Object> fields(StructType struct) {
    return struct.childTypes().stream().map(this::value).toList();
  }

  private Object value(DataType type) {
    if (type == Primitive.VOID || random.nextDouble() < nulls) {
      return null;
    }
    if (type instanceof StructType struct) {
      return fields(struct);
    }
    if (type instanceof ArrayType array) {
      return Stream.generate(() -> value(array.element())).limit(random.nextInt(4)).toList();
    }
    if (type instanceof MapType map) {
      return Stream.generate(
              () -> map.key() instanceof StructType key ? fields(key) : leaf(map.key()))
          .limit(random.nextInt(4))
          .distinct()
          .map(key -> Arrays.asList(key, value(map.value())))
          .toList();
    }
    return leaf(type);
  }

  private Object leaf(DataType type) {
    int choice = random.nextInt(distinct);
    long bits = new SplittableRandom(choice).nextLong();
    if (type instanceof DecimalType decimal) {
      return new BigDecimal(
          BigInteger.valueOf(bits).pow(3).remainder(BigInteger.TEN.pow(decimal.precision())),
          decimal.scale());
    }
    if (type == Primitive.BOOLEAN) {
      return bits < 0;
    }
    if (type.isFloating()) {
      return choice < ODD_REALS.length ? ODD_REALS[choice] : (double) (float) (bits / 7e9);
    }
    if (type.layout() == Layout.BYTES) {
      String text = ("é" + bits + "語").repeat(choice % 6);
      return type == Primitive.STRING ? text : new Binary(text.getBytes(StandardCharsets.UTF_16));
    }
    boolean time =
        type == Primitive.DATE || type == Primitive.TIMESTAMP || type == Primitive.TIMESTAMP_NTZ;
    return bits >> (Long.SIZE - Byte.SIZE * type.layout().width() + (time ? 10 : 0));
  }
}
