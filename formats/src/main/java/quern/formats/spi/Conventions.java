package quern.formats.spi;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was detected about how a table's files are written, which a new file among them must follow.
 *
 * @param options the options that make a writer follow it, by their names in lower case
 * @param obstacle why none can, and what to do; or null
 */
public record Conventions(Map<String, String> options, @Nullable String obstacle)
    implements Serializable {
  /** For files whose options say everything. */
  public static final Conventions NONE = new Conventions(Map.of(), null);

  public static Conventions obstructed(String obstacle) {
    return new Conventions(Map.of(), obstacle);
  }
}
