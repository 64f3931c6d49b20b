package quern.execution.function.time;

import java.time.Year;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** The proleptic Gregorian calendar on days since 1970, without objects. */
public final class Dates {
  private static final long DAYS_IN_ERA = 146_097;

  /** The days from 0000-03-01. Years that start in March end with their leap day. */
  private static final long EPOCH_SHIFT = 719_468;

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
    return civil(days) >> 9;
  }

  public static long month(long days) {
    return (civil(days) >> 5) & 15;
  }

  public static long day(long days) {
    return civil(days) & 31;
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

  /** The year, then four bits of month and five of day. */
  private static long civil(long days) {
    long era = Math.floorDiv(days + EPOCH_SHIFT, DAYS_IN_ERA);
    int dayOfEra = (int) (days + EPOCH_SHIFT - era * DAYS_IN_ERA);
    int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
    int dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
    int fromMarch = (5 * dayOfYear + 2) / 153;
    int nextYear = (9 - fromMarch) >>> 31;
    long month = fromMarch + 3L - 12L * nextYear;
    return ((era * 400 + yearOfEra + nextYear) << 9)
        | (month << 5)
        | (dayOfYear - (153 * fromMarch + 2) / 5 + 1);
  }
}
