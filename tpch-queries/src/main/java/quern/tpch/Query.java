package quern.tpch;

import java.io.Serializable;

/** The text of a query, and its name in reports. */
public record Query(String name, String sql) implements Serializable {
  @Override
  public String toString() {
    return name;
  }
}
