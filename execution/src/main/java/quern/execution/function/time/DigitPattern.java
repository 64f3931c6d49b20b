package quern.execution.function.time;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.function.text.Digits;
import quern.execution.memory.Buffer;
import quern.execution.vector.VectorBuilder;

/**
 * A pattern of only yyyy, MM, dd, HH, mm, ss and punctuation, which it writes and reads as bytes.
 * It covers the years 1 to 9999, and leaves all else, errors included, to {@link TimePattern}.
 */
public final class DigitPattern {
  /** What text that it does not cover is read as. */
  public static final long NOT_READ = Long.MIN_VALUE;

  private static final String LETTERS = "yMdHms";
  private static final Pattern PART =
      Pattern.compile("yyyy(?!y)|([MdHms])\\1(?!\\1)|[-/:.,_ ]|'T'(?!')");
  private static final long FIRST_DAY = Dates.of(1, 1, 2);
  private static final long LAST_DAY = Dates.of(9999, 12, 30);

  /**
   * For each part, the place of its letter in {@link #LETTERS}, or the negative of its punctuation.
   */
  private final int[] parts;

  private final int length;

  /** The year, month, day, hour, minute and second of the text being read. */
  private final long[] fields = {1970, 1, 1, 0, 0, 0};

  private DigitPattern(int[] parts) {
    this.parts = parts;
    this.length = IntStream.of(parts).map(DigitPattern::width).sum();
  }

  /**
   * Null if the pattern has other parts, or a field twice. One thread uses the result at a time.
   */
  public static @Nullable DigitPattern of(String pattern) {
    List<String> found = PART.matcher(pattern).results().map(MatchResult::group).toList();
    int[] parts =
        found.stream()
            .map(part -> part.charAt(part.length() / 2))
            .mapToInt(letter -> LETTERS.indexOf(letter) < 0 ? -letter : LETTERS.indexOf(letter))
            .toArray();
    int[] fields = IntStream.of(parts).filter(part -> part >= 0).toArray();
    return String.join("", found).equals(pattern)
            && IntStream.of(fields).distinct().count() == fields.length
        ? new DigitPattern(parts)
        : null;
  }

  /** Whether it can write this day's times, in any zone. */
  public static boolean covers(long days) {
    return days >= FIRST_DAY && days <= LAST_DAY;
  }

  /** Adds a local time that it {@link #covers} to the string under way. */
  public void add(long local, VectorBuilder out) {
    long days = Timestamps.date(local);
    long seconds = (local - days * Timestamps.DAY) / Timestamps.SECOND;
    for (int part : parts) {
      long text =
          switch (part) {
            case 0 -> twoDigits(Dates.year(days) / 100) | (twoDigits(Dates.year(days) % 100) << 16);
            case 1 -> twoDigits(Dates.month(days));
            case 2 -> twoDigits(Dates.day(days));
            case 3 -> twoDigits(seconds / 3600);
            case 4 -> twoDigits(seconds / 60 % 60);
            case 5 -> twoDigits(seconds % 60);
            default -> -part;
          };
      out.addWord(text, width(part));
    }
  }

  /** The local time that a text spells exactly, or {@link #NOT_READ}. */
  public long read(Buffer data, int start, int end) {
    if (end - start != length) {
      return NOT_READ;
    }
    int at = start;
    for (int part : parts) {
      if (part >= 0) {
        fields[part] = Digits.read(data, at, at + width(part));
      }
      if (part < 0 ? data.getByte(at) != -part : fields[part] < 0) {
        return NOT_READ;
      }
      at += width(part);
    }
    if (fields[0] == 0
        || !Dates.exists(fields[0], fields[1], fields[2])
        || fields[3] > 23
        || fields[4] > 59
        || fields[5] > 59) {
      return NOT_READ;
    }
    return Timestamps.of(
        Dates.of(fields[0], fields[1], fields[2]),
        (fields[3] * 3600 + fields[4] * 60 + fields[5]) * Timestamps.SECOND);
  }

  private static int width(int part) {
    return part < 0 ? 1 : part == 0 ? 4 : 2;
  }

  private static long twoDigits(long value) {
    return ('0' + value / 10) | (('0' + value % 10) << 8);
  }
}
