package quern.execution.function.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quern.execution.function.string.Texts;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;
import quern.execution.vector.Vectors;

/**
 * A path of {@code get_json_object}: {@code $}, then {@code .name}, {@code ['name']}, {@code [0]}
 * or {@code [*]}.
 */
final class JsonPath {
  private static final Pattern STEP =
      Pattern.compile("\\s*(?:\\.\\s*([^.\\[]+)|\\['([^']+)']|\\[([0-9]{1,9}|\\*)])");
  private static final int EVERY = -1;

  /** A name, or else an index. */
  record Step(@Nullable String name, int index) {}

  /** Null for a malformed path, which matches nothing. */
  private final @Nullable List<Step> steps;

  private final Json json;
  private final @Nullable PlainJson shortcut;

  JsonPath(String path, Json json) {
    this.steps = parse(path);
    this.json = json;
    this.shortcut =
        steps == null || steps.stream().anyMatch(step -> step.index() == EVERY)
            ? null
            : new PlainJson(steps);
  }

  /** Appends what {@link #extract(String)} gives for one row. */
  void extract(Vector texts, int row, VectorBuilder out) {
    if (shortcut == null || !shortcut.extract(texts, row, out)) {
      Texts.appendOrNull(out, extract(Vectors.getString(texts, row)));
    }
  }

  /** One string as it is, any other value as JSON, several as an array; null if there is none. */
  @Nullable String extract(String text) {
    return steps == null ? null : json.read(text, in -> find(in, steps, false, false));
  }

  private static @Nullable List<Step> parse(String path) {
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int at = 1; at < path.length(); at = step.end()) {
      if (!step.region(at, path.length()).lookingAt()) {
        return null;
      }
      String index = step.group(3);
      steps.add(
          index == null
              ? new Step(step.group(1) == null ? step.group(2) : step.group(1), 0)
              : new Step(null, index.equals("*") ? EVERY : Integer.parseInt(index)));
    }
    return path.startsWith("$") ? steps : null;
  }

  /**
   * Takes the current value, and gives what the rest of the path finds in it.
   *
   * @param quoted whether the result goes into an array, and so must be JSON
   * @param keepsBrackets whether a wildcard gives an array even for one match
   */
  private @Nullable String find(
      JsonParser in, List<Step> path, boolean quoted, boolean keepsBrackets) throws IOException {
    if (path.isEmpty()) {
      return quoted ? json.copy(in) : json.text(in);
    }
    Step step = path.get(0);
    List<Step> rest = path.subList(1, path.size());
    String found = null;
    if (step.name() != null && in.hasToken(JsonToken.START_OBJECT)) {
      while (Json.nextField(in)) {
        if (found == null
            && step.name().equals(in.currentName())
            && !in.hasToken(JsonToken.VALUE_NULL)) {
          found = find(in, rest, quoted, keepsBrackets);
        }
        in.skipChildren();
      }
    } else if (step.name() == null && in.hasToken(JsonToken.START_ARRAY)) {
      found =
          step.index() == EVERY
              ? findInEach(in, rest, keepsBrackets)
              : findAt(in, step.index(), rest, quoted, keepsBrackets || startsWithWildcard(rest));
    }
    in.skipChildren();
    return found;
  }

  private @Nullable String findAt(
      JsonParser in, int index, List<Step> rest, boolean quoted, boolean keepsBrackets)
      throws IOException {
    String found = null;
    for (int i = 0; Json.nextElement(in); i++) {
      if (i == index) {
        found = find(in, rest, quoted, keepsBrackets);
      }
      in.skipChildren();
    }
    return found;
  }

  private @Nullable String findInEach(JsonParser in, List<Step> rest, boolean keepsBrackets)
      throws IOException {
    List<String> found = new ArrayList<>();
    boolean flattens = startsWithWildcard(rest);
    while (Json.nextElement(in)) {
      collect(in, flattens ? rest.subList(1, rest.size()) : rest, flattens, found);
    }
    if (found.isEmpty()) {
      return null;
    }
    return found.size() == 1 && !keepsBrackets && !flattens
        ? found.get(0)
        : "[" + String.join(",", found) + "]";
  }

  /** Two wildcards in a row make one flat array of whatever arrays the path ends at. */
  private void collect(JsonParser in, List<Step> path, boolean flattens, List<String> found)
      throws IOException {
    if (flattens && path.isEmpty() && in.hasToken(JsonToken.START_ARRAY)) {
      while (Json.nextElement(in)) {
        collect(in, path, true, found);
      }
      return;
    }
    String value = find(in, path, true, true);
    if (value != null) {
      found.add(value);
    }
  }

  private static boolean startsWithWildcard(List<Step> path) {
    return !path.isEmpty() && path.get(0).index() == EVERY;
  }
}
