package quern.execution.type;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A BINARY value, equal by content. Nobody changes the array. */
public record Binary(byte[] bytes) implements Serializable, Comparable<Binary> {
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Binary binary && Arrays.equals(bytes, binary.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public int compareTo(Binary other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public String toString() {
    return "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
  }
}
