package quern.execution.function;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.execution.function.Calls.call;
import static quern.execution.type.Primitive.DATE;
import static quern.execution.type.Primitive.TIMESTAMP;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.execution.eval.Evaluation;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;
import quern.execution.expr.Literal;
import quern.execution.type.IntervalType;

/** Dates and timestamps against {@code java.time}. */
final class CalendarTest {
  private static final Expr DAY = new ColumnRef(0, DATE);
  private static final Expr TIME = new ColumnRef(0, TIMESTAMP);

  @RegisterExtension final Evaluation evaluation = new Evaluation();
  private final Random random = new Random(5);

  @Test
  void datesHaveTheirFields() {
    List<Long> days =
        Stream.of(
                LongStream.range(-800, 1500),
                random.longs(2000, -800_000, 800_000),
                random.longs(500, Integer.MIN_VALUE + 999, Integer.MAX_VALUE - 999))
            .flatMap(LongStream::boxed)
            .toList();
    checkDates(days, call("year", DAY), LocalDate::getYear);
    checkDates(days, call("month", DAY), LocalDate::getMonthValue);
    checkDates(days, call("day", DAY), LocalDate::getDayOfMonth);
    checkDates(days, call("dayofyear", DAY), LocalDate::getDayOfYear);
    checkDates(days, call("dayofweek", DAY), date -> date.getDayOfWeek().getValue() % 7 + 1);
    checkDates(days, call("quarter", DAY), date -> date.get(IsoFields.QUARTER_OF_YEAR));
    checkDates(days, call("weekofyear", DAY), date -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    checkDates(
        days,
        call("extract", Literal.ofString("yearofweek"), DAY),
        date -> date.get(IsoFields.WEEK_BASED_YEAR));
    checkDates(
        days,
        call("last_day", DAY),
        date -> date.with(TemporalAdjusters.lastDayOfMonth()).toEpochDay());
    checkDates(
        days,
        call("add_months", DAY, Literal.ofInt(-13)),
        date -> date.minusMonths(13).toEpochDay());
    checkDates(
        days,
        call("next_day", DAY, Literal.ofString("tu")),
        date -> date.with(TemporalAdjusters.next(DayOfWeek.TUESDAY)).toEpochDay());
    checkDates(
        days,
        call("trunc", DAY, Literal.ofString("quarter")),
        date -> date.with(IsoFields.DAY_OF_QUARTER, 1).toEpochDay());
    checkDates(days, call("date", call("string", DAY)), LocalDate::toEpochDay);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTC",
        "+05:30",
        "America/Los_Angeles",
        "America/Sao_Paulo",
        "Australia/Lord_Howe",
        "Pacific/Apia"
      })
  void timestampsFollowTheZone(String name) {
    evaluation.useZone(name);
    List<ZonedDateTime> times = timesNearTransitions(ZoneId.of(name));
    Expr dayAndHour =
        new Literal(Duration.ofHours(25).toNanos() / 1000, IntervalType.DAY_TO_SECOND);
    checkTimes(times, call("hour", TIME), ZonedDateTime::getHour);
    checkTimes(times, call("date", TIME), time -> time.toLocalDate().toEpochDay());
    checkTimes(
        times,
        call("timestamp", call("string", TIME)),
        time -> micros(time.withEarlierOffsetAtOverlap()));
    checkTimes(
        times,
        call("timestamp", call("date", TIME)),
        time -> micros(time.toLocalDate().atStartOfDay(time.getZone())));
    checkTimes(times, call("+", TIME, dayAndHour), time -> micros(time.plusDays(1).plusHours(1)));
    checkTimes(
        times,
        call("-", TIME, new Literal(6L, IntervalType.YEAR_TO_MONTH)),
        time -> micros(time.minusMonths(6)));
    checkTimes(
        times,
        call("date_trunc", Literal.ofString("hour"), TIME),
        time -> micros(time.truncatedTo(ChronoUnit.HOURS)));
    Expr pattern = Literal.ofString("dd MMM yyyy hh:mm:ss.SSSSSS a XXXXX");
    checkTimes(
        times,
        call("to_timestamp", call("date_format", TIME, pattern), pattern),
        CalendarTest::micros);
  }

  private List<ZonedDateTime> timesNearTransitions(ZoneId zone) {
    List<ZonedDateTime> times = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      Instant start = Instant.ofEpochSecond(random.nextLong(-3_000_000_000L, 3_000_000_000L));
      ZoneOffsetTransition next = zone.getRules().nextTransition(start);
      long reach = Duration.ofHours(random.nextBoolean() ? 2 : 60).toNanos() / 1000;
      times.add(
          (next == null ? start : next.getInstant())
              .plus(random.nextLong(-reach, reach), ChronoUnit.MICROS)
              .atZone(zone));
    }
    return times;
  }

  private void checkDates(List<Long> days, Expr expr, ToLongFunction<LocalDate> expected) {
    assertThat(evaluation.values(expr, evaluation.vectorOf(DATE, days)))
        .as("%s", expr)
        .isEqualTo(days.stream().map(LocalDate::ofEpochDay).map(expected::applyAsLong).toList());
  }

  private void checkTimes(
      List<ZonedDateTime> times, Expr expr, ToLongFunction<ZonedDateTime> expected) {
    assertThat(
            evaluation.values(
                expr,
                evaluation.vectorOf(TIMESTAMP, times.stream().map(CalendarTest::micros).toList())))
        .as("%s", expr)
        .isEqualTo(times.stream().map(expected::applyAsLong).toList());
  }

  private static long micros(ZonedDateTime time) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, time.toInstant());
  }
}
