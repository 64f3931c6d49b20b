package quern.execution.function.time;

import java.time.Year;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** The proleptic Gregorian calendar on days since 1970, without objects. */
public final class Dates {
  private static final long DAYS_IN_ERA = 146_097;

  /** The days from 0000-03-01. Years that start in March end with their leap day. */
  private static final long EPOCH_SHIFT = 719_468;

  /** Counting from this many eras before year 0 makes every DATE positive. */
  private static final long EARLIER_ERAS = 15_000;

  /** A quarter of a day as a fraction of a year, in 32 bits. */
  private static final long QUARTER_DAY = 2_939_745;

  /** A day as a fraction of a month, in 16 bits. */
  private static final long DAY_IN_MONTH = 2141;

  private static final long START_OF_MARCH = 197_913;
  private static final long MARCH_TO_JANUARY = 306;

  private Dates() {}

  public static long of(long year, long month, long day) {
    long marchYear = month <= 2 ? year - 1 : year;
    long yearOfEra = Math.floorMod(marchYear, 400);
    long dayOfYear = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
    return Math.floorDiv(marchYear, 400) * DAYS_IN_ERA
        + yearOfEra * 365
        + yearOfEra / 4
        - yearOfEra / 100
        + dayOfYear
        - EPOCH_SHIFT;
  }

  public static boolean exists(long year, long month, long day) {
    return month >= 1 && month <= 12 && day >= 1 && day <= monthLength(year, month);
  }

  public static long year(long days) {
    return ((marchYears(days) - 4 * QUARTER_DAY * MARCH_TO_JANUARY) >> 32) + 1;
  }

  public static long month(long days) {
    long month = marchMonths(days) >> 16;
    return month - (12 & ((12 - month) >> 63));
  }

  public static long day(long days) {
    return (marchMonths(days) & 0xFFFF) / DAY_IN_MONTH + 1;
  }

  public static long quarter(long days) {
    return (month(days) + 2) / 3;
  }

  public static long dayOfYear(long days) {
    return days - of(year(days), 1, 1) + 1;
  }

  /** From 0 for Monday. */
  public static long weekday(long days) {
    return Math.floorMod(days + 3, 7);
  }

  /** From 1 for Sunday. */
  public static long dayOfWeek(long days) {
    return weekday(days + 1) + 1;
  }

  /** An ISO week belongs to the year of its Thursday. */
  public static long weekOfYear(long days) {
    return (dayOfYear(days - weekday(days) + 3) + 6) / 7;
  }

  public static long yearOfWeek(long days) {
    return year(days - weekday(days) + 3);
  }

  public static long lastDay(long days) {
    return checked(days - day(days) + monthLength(year(days), month(days)));
  }

  public static long addDays(long days, long count) {
    return checked(days + count);
  }

  /** A day that the new month lacks becomes its last. */
  public static long addMonths(long days, long count) {
    long months = year(days) * 12 + month(days) - 1 + count;
    long year = Math.floorDiv(months, 12);
    long month = Math.floorMod(months, 12) + 1L;
    return checked(of(year, month, Math.min(day(days), monthLength(year, month))));
  }

  /** The first day of the run of {@code months} months, counted from January, that has this day. */
  public static long startOfMonths(long days, long months) {
    return of(year(days), (month(days) - 1) / months * months + 1, 1);
  }

  public static long startOfWeek(long days) {
    return days - weekday(days);
  }

  static long checked(long days) {
    if (days != (int) days) {
      throw new QuernException(
          ErrorCode.ARITHMETIC_OVERFLOW, days + " days from 1970 are beyond the range of DATE");
    }
    return days;
  }

  private static long monthLength(long year, long month) {
    return month == 2 ? (Year.isLeap(year) ? 29 : 28) : 30 + ((month + (month >> 3)) & 1);
  }

  /** The years since March of year 0, with 32 bits of fraction that count the days. */
  private static long marchYears(long days) {
    long quarterDays = 4 * (days + EPOCH_SHIFT + EARLIER_ERAS * DAYS_IN_ERA) + 3;
    long century = quarterDays / DAYS_IN_ERA;
    long quartersInCentury = (quarterDays - century * DAYS_IN_ERA) | 3;
    return ((100 * century - 400 * EARLIER_ERAS) << 32) + QUARTER_DAY * quartersInCentury;
  }

  /**
   * The month, from 3 for March to 14 for February, with 16 bits of fraction that count the days.
   */
  private static long marchMonths(long days) {
    return DAY_IN_MONTH * ((marchYears(days) & 0xFFFFFFFFL) / (4 * QUARTER_DAY)) + START_OF_MARCH;
  }
}
