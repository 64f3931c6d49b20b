package quern.execution.function.cast;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quern.execution.function.time.Intervals;
import quern.execution.function.time.Timestamps;
import quern.execution.type.CalendarInterval;
import quern.execution.type.IntervalType;
import quern.execution.type.IntervalType.Unit;

/** The text of intervals. */
final class IntervalText {
  private static final Pattern LITERAL =
      Pattern.compile("(?i)INTERVAL\\s+([+-]?)'([^']*)'\\s+(\\w+)(?:\\s+TO\\s+(\\w+))?");
  private static final Pattern AMOUNT =
      Pattern.compile(
          "(?i)\\G\\s*([+-]?)\\s*(\\d{1,19}(?:\\.\\d{0,9})?|\\.\\d{1,9})\\s+([a-z]+?)s?(?:\\s+|$)");
  private static final String KEYWORD = "interval ";

  private IntervalText() {}

  static String format(long value, IntervalType type) {
    StringBuilder text = new StringBuilder(value < 0 ? "INTERVAL '-" : "INTERVAL '");
    long rest = value;
    for (Unit unit : units(type)) {
      long count = Math.abs(rest / Intervals.size(unit));
      rest %= Intervals.size(unit);
      text.append(unit == type.start() ? "" : separator(unit));
      if (unit.compareTo(Unit.DAY) > 0) {
        TimeText.twoDigits(text, count);
      } else {
        text.append(count);
      }
    }
    TimeText.fraction(text, type.end() == Unit.SECOND ? Math.abs(rest) : 0);
    return text.append("' ")
        .append(type.start())
        .append(type.start() == type.end() ? "" : " TO " + type.end())
        .toString();
  }

  static String format(CalendarInterval interval) {
    long micros = interval.micros();
    long[] counts = {
      interval.months() / 12,
      interval.months() % 12,
      interval.days(),
      micros / Timestamps.HOUR,
      micros / Timestamps.MINUTE % 60
    };
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        parts.add(counts[i] + " " + Unit.values()[i].name().toLowerCase(Locale.ROOT) + "s");
      }
    }
    if (micros % Timestamps.MINUTE != 0 || parts.isEmpty()) {
      parts.add(
          BigDecimal.valueOf(micros % Timestamps.MINUTE, 6).stripTrailingZeros().toPlainString()
              + " seconds");
    }
    return String.join(" ", parts);
  }

  /** Reads the fields of {@code type}, bare or as a whole literal. */
  static @Nullable Long parse(String text, IntervalType type) {
    Matcher literal = LITERAL.matcher(text);
    if (!literal.matches()) {
      return fields(text, false, type);
    }
    String end = literal.group(4) == null ? literal.group(3) : literal.group(4);
    boolean sameFields =
        type.start().name().equalsIgnoreCase(literal.group(3))
            && type.end().name().equalsIgnoreCase(end);
    return sameFields ? fields(literal.group(2), literal.group(1).equals("-"), type) : null;
  }

  /** Reads amounts with units, such as {@code 1 year -2 days}. */
  static @Nullable CalendarInterval parseUnits(String text) {
    String amounts =
        text.regionMatches(true, 0, KEYWORD, 0, KEYWORD.length())
            ? text.substring(KEYWORD.length())
            : text;
    Matcher amount = AMOUNT.matcher(amounts);
    long[] totals = new long[3];
    int end = 0;
    try {
      while (end < amounts.length()
          && amount.find()
          && add(new BigDecimal(amount.group(1) + amount.group(2)), amount.group(3), totals)) {
        end = amount.end();
      }
      return end == 0 || end < amounts.length()
          ? null
          : new CalendarInterval(Math.toIntExact(totals[0]), Math.toIntExact(totals[1]), totals[2]);
    } catch (ArithmeticException overflowOrFraction) {
      return null;
    }
  }

  private static boolean add(BigDecimal count, String unit, long[] totals) {
    String name = unit.toLowerCase(Locale.ROOT);
    long size =
        switch (name) {
          case "year" -> 12;
          case "week" -> 7;
          case "month", "day", "microsecond" -> 1;
          case "hour" -> Timestamps.HOUR;
          case "minute" -> Timestamps.MINUTE;
          case "second" -> Timestamps.SECOND;
          case "millisecond" -> 1000;
          default -> 0;
        };
    int part =
        name.equals("year") || name.equals("month")
            ? 0
            : name.equals("week") || name.equals("day") ? 1 : 2;
    totals[part] =
        Math.addExact(
            totals[part],
            count
                .multiply(BigDecimal.valueOf(size))
                .setScale(0, RoundingMode.DOWN)
                .longValueExact());
    return size != 0 && (count.scale() == 0 || name.equals("second"));
  }

  private static @Nullable Long fields(String text, boolean negated, IntervalType type) {
    StringBuilder pattern = new StringBuilder("([+-]?)");
    for (Unit unit : units(type)) {
      pattern
          .append(unit == type.start() ? "(\\d{1,19}" : separator(unit) + "(\\d{1,2}")
          .append(unit == Unit.SECOND ? "(?:\\.\\d{1,9})?)" : ")");
    }
    Matcher matcher = Pattern.compile(pattern.toString()).matcher(text);
    if (!matcher.matches()) {
      return null;
    }
    BigDecimal total = BigDecimal.ZERO;
    Unit previous = null;
    for (Unit unit : units(type)) {
      BigDecimal part =
          new BigDecimal(matcher.group(2 + units(type).indexOf(unit)))
              .multiply(BigDecimal.valueOf(Intervals.size(unit)));
      if (previous != null && part.longValue() >= Intervals.size(previous)) {
        return null;
      }
      total = total.add(part);
      previous = unit;
    }
    BigInteger value =
        (negated != matcher.group(1).equals("-") ? total.negate() : total).toBigInteger();
    return value.bitLength() < Byte.SIZE * type.layout().width() ? value.longValue() : null;
  }

  private static List<Unit> units(IntervalType type) {
    return List.copyOf(EnumSet.range(type.start(), type.end()));
  }

  private static String separator(Unit unit) {
    return unit == Unit.MONTH ? "-" : unit == Unit.HOUR ? " " : ":";
  }
}
