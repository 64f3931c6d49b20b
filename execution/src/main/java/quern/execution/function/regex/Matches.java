package quern.execution.function.regex;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quern.execution.function.text.Utf8;
import quern.execution.memory.Buffer;
import quern.execution.vector.VectorBuilder;

/**
 * The matches in one text, and the means to make a result from its pieces. A place is an offset of
 * the text's bytes, or an index of its chars if the text had to be decoded.
 */
final class Matches {
  private final StringBuilder pending = new StringBuilder();

  /** For each match, the start and end of each group. */
  private int[] places = new int[16];

  private int used;
  private int count;
  private int width;
  private @Nullable Buffer data;
  private @Nullable String decoded;
  private int textStart;
  private int textEnd;

  void reset(Buffer bytes, int start, int end) {
    reset(start, end);
    // Storing a reference costs a barrier, and the bytes change only with the batch.
    if (data != bytes) {
      data = bytes;
    }
    decoded = null;
  }

  void reset(String text) {
    reset(0, text.length());
    decoded = text;
    pending.setLength(0);
  }

  private void reset(int start, int end) {
    textStart = start;
    textEnd = end;
    used = 0;
    count = 0;
  }

  void add(int[] marks) {
    width = marks.length;
    if (width > places.length - used) {
      places = Arrays.copyOf(places, 2 * (used + width));
    }
    for (int mark : marks) {
      places[used++] = mark;
    }
    count++;
  }

  int count() {
    return count;
  }

  /** -1 if the group took no part in the match. */
  int start(int match, int group) {
    return places[match * width + 2 * group];
  }

  int end(int match, int group) {
    return places[match * width + 2 * group + 1];
  }

  int textStart() {
    return textStart;
  }

  int textEnd() {
    return textEnd;
  }

  int charactersBefore(int place) {
    return decoded == null
        ? Utf8.length(bytes(), textStart, place)
        : decoded.codePointCount(0, place);
  }

  /** Whether a place is at the start of a character, and not at the end or in a surrogate pair. */
  boolean startsCharacter(int place) {
    return place < textEnd && (decoded == null || !Character.isLowSurrogate(decoded.charAt(place)));
  }

  /** The first {@code most} matches of another regex in a piece of this text. */
  Matches search(int from, int to, Regex regex, int most) {
    return decoded == null
        ? regex.find(bytes(), from, to, most)
        : regex.find(decoded.substring(from, to), most);
  }

  void appendPiece(int from, int to, VectorBuilder out) {
    addPiece(from, to, out);
    finish(out);
  }

  /** Adds to the string under way, which {@link #finish} completes. */
  void addPiece(int from, int to, VectorBuilder out) {
    if (from < to && decoded == null) {
      out.addBytes(bytes(), from, to - from);
    } else if (from < to) {
      // Encoding waits for the end, since a match may lie between the halves of a pair.
      pending.append(decoded, from, to);
    }
  }

  void addText(String text, byte[] utf8, VectorBuilder out) {
    if (decoded != null) {
      pending.append(text);
      return;
    }
    for (byte unit : utf8) {
      out.addByte(unit);
    }
  }

  void finish(VectorBuilder out) {
    if (decoded == null) {
      out.endBytes();
    } else {
      out.appendString(pending.toString());
      pending.setLength(0);
    }
  }

  private Buffer bytes() {
    return Objects.requireNonNull(data);
  }
}
