package quern.execution.function.cast;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.execution.function.time.Dates;
import quern.execution.function.time.Timestamps;
import quern.execution.function.time.Zone;

/** The text of dates and timestamps: {@code [+-]yyyy[-m[-d[( |T)h[:m[:s[.fraction][zone]]]]]]}. */
final class TimeText {
  private static final int FRACTION_DIGITS = 6;

  private final String text;
  private int at;
  private boolean bad;
  private long days;
  private long timeOfDay;

  private TimeText(String text) {
    this.text = text;
  }

  static String format(long local) {
    long time = Timestamps.timeOfDay(local);
    StringBuilder text = new StringBuilder(LocalDate.ofEpochDay(Timestamps.date(local)).toString());
    twoDigits(text.append(' '), time / Timestamps.HOUR);
    twoDigits(text.append(':'), time / Timestamps.MINUTE % 60);
    twoDigits(text.append(':'), time / Timestamps.SECOND % 60);
    return fraction(text, time % Timestamps.SECOND).toString();
  }

  static StringBuilder twoDigits(StringBuilder text, long value) {
    return text.append(value < 10 ? "0" : "").append(value);
  }

  /** Appends microseconds after a point, without the zeros at their end. */
  static StringBuilder fraction(StringBuilder text, long micros) {
    if (micros != 0) {
      text.append('.');
      for (long rest = micros; rest != 0; rest = rest * 10 % Timestamps.SECOND) {
        text.append(rest * 10 / Timestamps.SECOND);
      }
    }
    return text;
  }

  /** Whatever follows a whole date after a space or a T is ignored. */
  static @Nullable Long parseDate(String text) {
    TimeText reader = new TimeText(text);
    boolean whole = reader.date(7);
    boolean ended = reader.atEnd() || (whole && (reader.skip(' ') || reader.skip('T')));
    return ended && !reader.bad && reader.days == (int) reader.days ? reader.days : null;
  }

  /** A zone in the text is ignored. */
  static @Nullable Long parseLocal(String text) {
    TimeText reader = new TimeText(text);
    reader.dateAndTime();
    return reader.atEnd() || reader.zone() != null
        ? reader.instant(new Zone(ZoneOffset.UTC))
        : null;
  }

  /** A time without a date is on the day of {@code now}. */
  static @Nullable Long parseTimestamp(String text, Zone session, long now) {
    TimeText reader = new TimeText(text);
    int colon = text.indexOf(':');
    boolean timeOnly = reader.skip('T') || colon == 1 || colon == 2;
    if (timeOnly) {
      reader.time();
    } else {
      reader.dateAndTime();
    }
    Zone zone = reader.atEnd() ? session : reader.zone();
    if (zone == null) {
      return null;
    }
    reader.days = timeOnly ? Timestamps.date(Zone.toLocal(now, zone)) : reader.days;
    return reader.instant(zone);
  }

  private @Nullable Long instant(Zone zone) {
    try {
      return bad ? null : Zone.toInstant(Timestamps.of(days, timeOfDay), zone);
    } catch (QuernException outOfRange) {
      return null;
    }
  }

  private @Nullable Zone zone() {
    String name = text.substring(at).trim();
    ZoneId id = bad ? null : name.equals("Z") ? ZoneOffset.UTC : Zone.parse(name);
    return id == null ? null : new Zone(id);
  }

  private void dateAndTime() {
    if (date(6) && (skip(' ') || skip('T'))) {
      time();
    } else {
      bad |= !atEnd();
    }
  }

  /** Reads a date, and tells whether it had all three parts. */
  private boolean date(int mostYearDigits) {
    boolean negative = !skip('+') && skip('-');
    long year = number(4, mostYearDigits) * (negative ? -1 : 1);
    long month = skip('-') ? number(1, 2) : 1;
    boolean whole = skip('-');
    long day = whole ? number(1, 2) : 1;
    bad |= !Dates.exists(year, month, day);
    days = Dates.of(year, month, day);
    return whole;
  }

  private void time() {
    long hour = number(1, 2);
    long minute = skip(':') ? number(1, 2) : 0;
    boolean hasSeconds = skip(':');
    long second = hasSeconds ? number(1, 2) : 0;
    long micros = 0;
    if (hasSeconds && skip('.')) {
      for (int digits = 0; digits < FRACTION_DIGITS || atDigit(); digits++) {
        int digit = atDigit() ? text.charAt(at++) - '0' : 0;
        micros = digits < FRACTION_DIGITS ? micros * 10 + digit : micros;
      }
    }
    bad |= hour > 23 || minute > 59 || second > 59 || (!hasSeconds && !atEnd());
    timeOfDay =
        hour * Timestamps.HOUR + minute * Timestamps.MINUTE + second * Timestamps.SECOND + micros;
  }

  private long number(int leastDigits, int mostDigits) {
    int start = at;
    long value = 0;
    while (atDigit() && at - start <= mostDigits) {
      value = value * 10 + text.charAt(at++) - '0';
    }
    bad |= at - start < leastDigits || at - start > mostDigits;
    return value;
  }

  private boolean skip(char expected) {
    boolean found = !atEnd() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean atDigit() {
    return !atEnd() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private boolean atEnd() {
    return at == text.length();
  }
}
