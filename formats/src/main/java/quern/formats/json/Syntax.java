package quern.formats.json;

import java.io.Serializable;
import quern.execution.function.json.TextOptions;

/** What the options allow beyond strict JSON. */
record Syntax(
    boolean comments,
    boolean singleQuotes,
    boolean unquotedNames,
    boolean leadingZeros,
    boolean nonFinite,
    boolean anyEscape,
    boolean controlCharacters)
    implements Serializable {
  static Syntax of(TextOptions options) {
    return new Syntax(
        options.isOn("allowComments", false),
        options.isOn("allowSingleQuotes", true),
        options.isOn("allowUnquotedFieldNames", false),
        options.isOn("allowNumericLeadingZeros", false),
        options.isOn("allowNonNumericNumbers", true),
        options.isOn("allowBackslashEscapingAnyCharacter", false),
        options.isOn("allowUnquotedControlChars", false));
  }
}
