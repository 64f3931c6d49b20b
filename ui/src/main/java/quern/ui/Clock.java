package quern.ui;

import java.time.Instant;

/** The time of day, fine enough for tasks that take less than a millisecond. */
final class Clock {
  private Clock() {}

  static double millis() {
    Instant now = Instant.now();
    return now.getEpochSecond() * 1e3 + now.getNano() / 1e6;
  }
}
