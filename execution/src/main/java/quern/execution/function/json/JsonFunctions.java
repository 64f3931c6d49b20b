package quern.execution.function.json;

import static quern.execution.type.Primitive.STRING;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.function.Arguments;
import quern.execution.function.CallSite;
import quern.execution.function.Declarations;
import quern.execution.function.FunctionFamily;
import quern.execution.function.ParsedArgument;
import quern.execution.function.Resolution;
import quern.execution.function.RowKernel;
import quern.execution.function.string.Texts;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.execution.type.Field;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;
import quern.execution.vector.Vectors;

/** Reads and writes JSON in strings. Malformed text gives NULL unless an option says otherwise. */
public final class JsonFunctions implements FunctionFamily {
  @Override
  public void declare(Declarations functions) {
    functions
        .scalar("get_json_object")
        .help("get_json_object(json, path)", "What a path such as '$.a[0].b' or '$.a[*]' leads to.")
        .signature("string, string -> string")
        .neverFails()
        .rows(JsonFunctions::extract);
    functions
        .scalar("from_json")
        .help(
            "from_json(json, schema[, options])",
            "The JSON as a value of a schema such as 'a INT, b ARRAY<STRING>'.")
        .signature(FromJson::resolve)
        .failsOnlyIf((arguments, type) -> arguments.size() > 2)
        .rows(FromJson::new);
    functions
        .scalar("to_json")
        .help(
            "to_json(value[, options])",
            "A struct, array or map as JSON, without the fields that are NULL.")
        .signature(ToJson::resolve)
        .failsOnlyIf((arguments, type) -> arguments.size() > 1)
        .rows(ToJson::new);
    functions
        .scalar("schema_of_json")
        .help("schema_of_json(json[, options])", "The schema of a constant example.")
        .rewrite(1, 2, JsonSchemas::schemaOf);
    functions
        .scalar("json_array_length")
        .help("json_array_length(json)", "The elements of the outermost array.")
        .signature(arguments -> requireStrings(arguments.requireCount(1), Primitive.INT))
        .neverFails()
        .rows(site -> reading(JsonFunctions::arrayLength));
    functions
        .scalar("json_object_keys")
        .help("json_object_keys(json)", "The keys of the outermost object.")
        .signature(arguments -> requireStrings(arguments.requireCount(1), new ArrayType(STRING)))
        .neverFails()
        .rows(site -> reading(JsonFunctions::keys));
    functions
        .generator("json_tuple")
        .help(
            "json_tuple(json, key, ...)",
            "One row, with the value of each key of the outermost object.")
        .signature(JsonFunctions::resolveTuple)
        .seesNulls()
        .neverFails()
        .rows(site -> tuple(new Json()));
  }

  /** Resolves a call whose first argument is a string, and whose others stay as they are. */
  static Resolution readsText(Arguments arguments, DataType result) {
    List<DataType> types = new ArrayList<>(arguments.types());
    types.set(0, arguments.implicit(0, STRING));
    return arguments.returns(result, types);
  }

  private static Resolution requireStrings(Arguments arguments, DataType result) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.type(i) != STRING && arguments.type(i) != Primitive.VOID) {
        throw arguments.mismatch(i, "STRING");
      }
    }
    return arguments.returns(result, Collections.nCopies(arguments.size(), STRING));
  }

  private static Resolution resolveTuple(Arguments arguments) {
    List<Field> columns =
        IntStream.range(0, arguments.requireCount(2, Integer.MAX_VALUE).size() - 1)
            .mapToObj(i -> new Field("c" + i, STRING))
            .toList();
    return requireStrings(arguments, new ArrayType(new StructType(columns)));
  }

  private static RowKernel extract(CallSite site) {
    Json json = new Json();
    ParsedArgument<JsonPath> path = new ParsedArgument<>(site, 1, text -> new JsonPath(text, json));
    return (arguments, row, out) -> path.at(arguments, row).extract(arguments[0], row, out);
  }

  private static RowKernel reading(Json.Reading<Object> reading) {
    Json json = new Json();
    return (arguments, row, out) ->
        Vectors.append(out, json.read(Vectors.getString(arguments[0], row), reading));
  }

  private static @Nullable Long arrayLength(JsonParser in) throws IOException {
    if (!in.hasToken(JsonToken.START_ARRAY)) {
      return null;
    }
    long length = 0;
    for (; Json.nextElement(in); length++) {
      in.skipChildren();
    }
    return length;
  }

  private static @Nullable List<String> keys(JsonParser in) throws IOException {
    if (!in.hasToken(JsonToken.START_OBJECT)) {
      return null;
    }
    List<String> keys = new ArrayList<>();
    while (Json.nextField(in)) {
      keys.add(in.currentName());
      in.skipChildren();
    }
    return keys;
  }

  private static RowKernel tuple(Json json) {
    return (arguments, row, out) -> {
      List<@Nullable String> keys = new ArrayList<>();
      for (int i = 1; i < arguments.length; i++) {
        keys.add((String) Vectors.get(arguments[i], row));
      }
      Map<String, String> found =
          arguments[0].isNull(row)
              ? null
              : json.read(Vectors.getString(arguments[0], row), in -> values(in, keys, json));
      for (int i = 0; i < keys.size(); i++) {
        Texts.appendOrNull(out.child(0).child(i), found == null ? null : found.get(keys.get(i)));
      }
      out.child(0).endNested();
      out.endNested();
    };
  }

  private static Map<String, String> values(JsonParser in, List<@Nullable String> keys, Json json)
      throws IOException {
    Map<String, String> found = new HashMap<>();
    boolean object = in.hasToken(JsonToken.START_OBJECT);
    while (object && Json.nextField(in)) {
      if (keys.contains(in.currentName()) && !in.hasToken(JsonToken.VALUE_NULL)) {
        found.put(in.currentName(), json.text(in));
      }
      in.skipChildren();
    }
    return found;
  }
}
