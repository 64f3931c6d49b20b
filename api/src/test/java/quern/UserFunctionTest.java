package quern;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static quern.Functions.array;
import static quern.Functions.call_udf;
import static quern.Functions.col;
import static quern.Functions.expr;
import static quern.Functions.struct;
import static quern.Functions.udaf;
import static quern.Functions.udf;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import quern.error.ErrorCode;
import quern.execution.expr.Literal;
import quern.execution.user.UserFunctions;
import quern.types.DataType;
import quern.types.DataTypes;

class UserFunctionTest extends FrameFixture {
  /** Not 0 or NULL for no rows, and with a buffer that it changes. */
  private static final Aggregator<Integer, long[], String> TALLY =
      Aggregator.of(
          () -> new long[2],
          (buffer, value) -> {
            buffer[value == null ? 0 : 1] += value == null ? 1 : value;
            return buffer;
          },
          (first, second) -> new long[] {first[0] + second[0], first[1] + second[1]},
          buffer -> buffer[1] + "/" + buffer[0],
          Encoders.kryo(long[].class),
          Encoders.STRING());

  @Test
  void aLambdaIsCalledFromColumnsAndFromSql() {
    UserDefinedFunction label =
        udf((String region, Integer amount) -> region + ":" + amount, DataTypes.StringType);
    assertThat(sales.select(label.apply(col("region"), col("amount"))).columns())
        .containsExactly("UDF(region, amount)");
    quern.udf().register("Label", label);
    sales.createTempView("sales");
    assertRows(quern.sql("SELECT label(region, amount) FROM sales WHERE id > 3"))
        .containsExactly("[west:null]", "[null:30]");
    assertRows(
            sales
                .filter(call_udf("LABEL", col("region"), col("id")).equalTo("east:2"))
                .select("id"))
        .containsExactly("[2]");
    assertRows(quern.sql("SHOW USER FUNCTIONS")).containsExactly("[Label]");
    assertFails(ErrorCode.WRONG_NUM_ARGS, () -> quern.sql("SELECT label(1)"));
    try (Quern other = quern.newSession()) {
      assertFails(ErrorCode.UNRESOLVED_ROUTINE, () -> other.sql("SELECT label('a', 1)"));
    }
  }

  @Test
  void twoFunctionsOfOneNameAreNotOne() {
    Column id = col("id");
    assertRows(
            sales
                .limit(1)
                .select(
                    udf((Integer x) -> x + 1, DataTypes.IntegerType).apply(id),
                    udf((Integer x) -> x + 2, DataTypes.IntegerType).apply(id)))
        .containsExactly("[2,3]");
  }

  @Test
  void nestedValuesGoInAndOut() {
    UserDefinedFunction swap =
        udf(
            (Row pair, List<Integer> more) ->
                Map.of(pair.getString(1), RowFactory.create(pair.getInt(0), more)),
            DataType.fromDDL("map<string, struct<n: long, more: array<int>>>"));
    assertRows(sales.limit(1).select(swap.apply(struct("id", "region"), array("id", "amount"))))
        .containsExactly("[{east=[1,[1, 10]]}]");
  }

  @Test
  void aFunctionOfNoColumnRunsForEachRow() {
    AtomicLong counter = new AtomicLong();
    assertThat(
            quern
                .range(100)
                .select(udf(counter::incrementAndGet, DataTypes.LongType).apply())
                .distinct()
                .count())
        .isEqualTo(100);
  }

  @Test
  void aFailureIsOneErrorThatNamesTheFunction() {
    AtomicInteger calls = new AtomicInteger();
    quern
        .udf()
        .register(
            "risky",
            (Integer id) -> {
              calls.incrementAndGet();
              throw new IOException("no " + id);
            },
            DataTypes.StringType);
    assertFails(ErrorCode.USER_FUNCTION_FAILED, () -> sales.selectExpr("risky(id)").show())
        .hasMessageContaining("`risky`(INT) failed: java.io.IOException: no 1")
        .hasCauseInstanceOf(IOException.class);
    assertThat(calls).hasValue(1);
    assertRows(sales.filter("id < 0").selectExpr("risky(id)")).isEmpty();
    assertFails(
            ErrorCode.USER_FUNCTION_FAILED,
            () ->
                sales
                    .select(
                        udf((Integer id) -> "text", DataTypes.IntegerType)
                            .withName("liar")
                            .apply(col("id")))
                    .show())
        .hasMessageContainingAll("`liar`", "cannot hold a java.lang.String");
    assertFails(
            ErrorCode.USER_FUNCTION_FAILED,
            () ->
                sales.select(udf((String id) -> id, DataTypes.StringType).apply(col("id"))).show())
        .hasMessageContaining("ClassCastException");
  }

  @Test
  void anAggregateWorksWhereverABuiltInDoes() {
    quern.udf().register("tally", udaf(TALLY, Encoders.INT()));
    sales.createTempView("sales");
    assertRows(sales.groupBy("region").agg(expr("tally(amount)")))
        .containsExactlyInAnyOrder("[east,40/0]", "[west,20/1]", "[null,30/0]");
    assertRows(
            quern.sql(
                "SELECT tally(DISTINCT amount), tally(id) FILTER (WHERE id > 9), tally(DISTINCT id) FROM sales"))
        .containsExactly("[60/1,0/0,15/0]");
    assertRows(
            quern.sql(
                "SELECT tally(id) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING), tally(id) OVER (ORDER BY id) FROM sales ORDER BY id"))
        .containsExactly("[0/0,1/0]", "[1/0,3/0]", "[3/0,6/0]", "[5/0,10/0]", "[7/0,15/0]");
    assertRows(
            quern.sql(
                "SELECT (SELECT tally(amount) FROM sales b WHERE b.region = a.region AND b.id < a.id) FROM sales a ORDER BY id"))
        .containsExactly("[0/0]", "[10/0]", "[0/0]", "[20/0]", "[0/0]");
    assertRows(quern.sql("SELECT status, tally(amount) FROM sales GROUP BY ROLLUP (status)"))
        .containsExactlyInAnyOrder("[PAID,70/1]", "[OPEN,20/0]", "[null,90/1]");
    assertRows(quern.sql("SELECT id % 2, tally(int(id)) FROM range(100000) GROUP BY 1"))
        .containsExactlyInAnyOrder("[0,2499950000/0]", "[1,2500000000/0]");
    assertFails(ErrorCode.DATATYPE_MISMATCH, () -> quern.sql("SELECT tally(region) FROM sales"));
  }

  @Test
  void aFailingAggregateIsNamed() {
    Aggregator<Long, Long, Long> ratio =
        Aggregator.of(
            () -> 0L, Long::sum, Long::sum, total -> 100 / total, Encoders.LONG(), Encoders.LONG());
    Column call = udaf(ratio, Encoders.LONG()).withName("ratio").apply(col("id"));
    assertRows(quern.range(5).agg(call)).containsExactly("[10]");
    assertFails(ErrorCode.USER_FUNCTION_FAILED, () -> quern.range(0).agg(call).show())
        .hasMessageContainingAll("`ratio`", "by zero");
  }

  @Test
  void aFunctionSurvivesSerialization() throws IOException, ClassNotFoundException {
    for (UserDefinedFunction function :
        List.of(udf((Integer x) -> x + 1, DataTypes.IntegerType), udaf(TALLY, Encoders.INT()))) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(function.definition().carrier());
      }
      Literal copy =
          (Literal)
              new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
      Column call =
          new UserDefinedFunction(requireNonNull(UserFunctions.carriedBy(copy))).apply(col("id"));
      assertThat(sales.select(call).collectAsList())
          .isEqualTo(sales.select(function.apply(col("id"))).collectAsList());
    }
  }
}
