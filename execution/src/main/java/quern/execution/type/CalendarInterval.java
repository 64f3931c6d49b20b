package quern.execution.type;

import java.io.Serializable;

/** A value of {@link Primitive#INTERVAL}, whose three parts do not convert into one another. */
public record CalendarInterval(int months, int days, long micros) implements Serializable {
  public static CalendarInterval fromWords(long low, long high) {
    return new CalendarInterval((int) low, (int) (low >> 32), high);
  }

  public long lowWord() {
    return ((long) days << 32) | Integer.toUnsignedLong(months);
  }
}
