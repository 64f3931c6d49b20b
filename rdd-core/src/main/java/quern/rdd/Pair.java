package quern.rdd;

import java.io.Serializable;

/** A key and its value. */
public record Pair<K, V>(K key, V value) implements Serializable {
  @Override
  public String toString() {
    return "(" + key + "," + value + ")";
  }
}
