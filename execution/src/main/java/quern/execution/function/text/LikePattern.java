package quern.execution.function.text;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.memory.Buffer;

/** A pattern of LIKE. Without {@code _}, it is a prefix, pieces to find in turn, and a suffix. */
final class LikePattern {
  private static final int ANY_ONE = -1;
  private static final int ANY_MANY = -2;

  /** Unsigned bytes and wildcards. */
  private final int[] tokens;

  /** What lies around each {@code %}, or nothing if the pattern has a {@code _}. */
  private final Needle[] pieces;

  LikePattern(String pattern, int escape) {
    tokens = tokens(pattern, escape);
    pieces =
        Arrays.stream(tokens).anyMatch(token -> token == ANY_ONE) ? new Needle[0] : pieces(tokens);
  }

  boolean matches(Buffer data, int start, int end) {
    if (pieces.length == 0) {
      return matchesTokens(data, start, end);
    }
    Needle prefix = pieces[0];
    if (pieces.length == 1) {
      return end - start == prefix.length() && prefix.isAt(data, start);
    }
    Needle suffix = pieces[pieces.length - 1];
    int from = start + prefix.length();
    int to = end - suffix.length();
    if (from > to
        || (from > start && !prefix.isAt(data, start))
        || (to < end && !suffix.isAt(data, to))) {
      return false;
    }
    for (int i = 1; i < pieces.length - 1; i++) {
      int found = pieces[i].find(data, from, to);
      if (found < 0) {
        return false;
      }
      from = found + pieces[i].length();
    }
    return true;
  }

  /** After a mismatch only the latest {@code %} takes more, so the time is at most quadratic. */
  private boolean matchesTokens(Buffer data, int start, int end) {
    int token = 0;
    int at = start;
    int retryToken = -1;
    int retryAt = start;
    while (at < end || (token < tokens.length && tokens[token] == ANY_MANY)) {
      if (token < tokens.length && tokens[token] == ANY_MANY) {
        retryToken = ++token;
        retryAt = at;
      } else if (token < tokens.length
          && (tokens[token] == ANY_ONE || tokens[token] == (data.getByte(at) & 0xFF))) {
        at = tokens[token++] == ANY_ONE ? Utf8.skip(data, at, end, 1) : at + 1;
      } else if (retryToken < 0) {
        return false;
      } else {
        token = retryToken;
        retryAt = Utf8.skip(data, retryAt, end, 1);
        at = retryAt;
      }
    }
    return token == tokens.length;
  }

  private static int[] tokens(String pattern, int escape) {
    IntStream.Builder tokens = IntStream.builder();
    int[] characters = pattern.codePoints().toArray();
    for (int i = 0; i < characters.length; i++) {
      boolean escaped = characters[i] == escape;
      i += escaped ? 1 : 0;
      boolean wildcard = i < characters.length && (characters[i] == '_' || characters[i] == '%');
      if (escaped && !wildcard && (i == characters.length || characters[i] != escape)) {
        throw new QuernException(
            ErrorCode.INVALID_PARAMETER_VALUE,
            "In the pattern '"
                + pattern
                + "', the escape character must come before _, % or itself");
      }
      if (wildcard && !escaped) {
        tokens.add(characters[i] == '_' ? ANY_ONE : ANY_MANY);
      } else {
        for (byte unit : Character.toString(characters[i]).getBytes(StandardCharsets.UTF_8)) {
          tokens.add(unit & 0xFF);
        }
      }
    }
    return tokens.build().toArray();
  }

  private static Needle[] pieces(int[] tokens) {
    List<Needle> pieces = new ArrayList<>();
    ByteArrayOutputStream piece = new ByteArrayOutputStream();
    for (int i = 0; i <= tokens.length; i++) {
      if (i == tokens.length || tokens[i] == ANY_MANY) {
        pieces.add(new Needle(piece.toByteArray()));
        piece.reset();
      } else {
        piece.write(tokens[i]);
      }
    }
    return pieces.toArray(new Needle[0]);
  }
}
