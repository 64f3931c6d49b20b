package quern.execution.function.regex;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.execution.memory.Buffer;

/**
 * The characters that one atom matches, such as {@code [^a-z]}, {@code \w} or a dot. It asks {@link
 * Pattern} about each character once, and so cannot disagree with it.
 */
final class CharacterSet {
  private static final int ASCII = 128;

  private final Matcher atom;
  private final boolean[] ascii = new boolean[256];
  private final BitSet asked = new BitSet();
  private final BitSet members = new BitSet();

  CharacterSet(String atom) {
    this.atom = Pattern.compile(atom).matcher("");
    for (int character = 0; character < ASCII; character++) {
      ascii[character] = ask(character);
    }
  }

  /** Whether a byte is an ASCII character of this set. */
  boolean hasAscii(int unit) {
    return ascii[unit & 0xFF];
  }

  boolean has(int character) {
    if (!asked.get(character)) {
      asked.set(character);
      members.set(character, ask(character));
    }
    return members.get(character);
  }

  /** The end of the run of this set's ASCII characters from {@code start}. */
  int skipAscii(Buffer data, int start, int end) {
    boolean[] table = ascii;
    int at = start;
    while (at < end && table[data.getByte(at) & 0xFF]) {
      at++;
    }
    return at;
  }

  private boolean ask(int character) {
    return atom.reset(Character.toString(character)).matches();
  }
}
