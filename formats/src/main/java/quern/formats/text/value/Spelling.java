package quern.formats.text.value;

import java.io.Serializable;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import quern.execution.function.json.TextOptions;

/**
 * How a column's numbers and dates are written.
 *
 * @param grouped whether numbers may have marks between their thousands
 * @param dateOrder how to read {@code 01/02/2024}: one of {@link DateText}'s orders, or 0 to refuse
 *     it
 * @param patterned whether dates and timestamps follow the option for their type, if that is given
 */
public record Spelling(boolean decimalComma, boolean grouped, int dateOrder, boolean patterned)
    implements Serializable {
  /** As SQL writes values. */
  public static final Spelling PLAIN = new Spelling(false, false, 0, true);

  /** As the option {@code locale} says. */
  public static Spelling of(TextOptions options) {
    String tag = options.get("locale");
    if (tag == null) {
      return PLAIN;
    }
    Locale locale = Locale.forLanguageTag(tag.replace('_', '-'));
    if (!List.of(Locale.getISOLanguages()).contains(locale.getLanguage())) {
      throw options.invalid("locale", "a language tag such as 'de-DE'");
    }
    boolean comma = DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() == ',';
    return new Spelling(comma, true, 0, true);
  }
}
