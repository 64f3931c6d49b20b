package quern.execution.function.string;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import quern.execution.function.Declarations;
import quern.execution.function.FunctionFamily;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;

/** Takes URLs apart, and applies their percent encoding. */
public final class UrlFunctions implements FunctionFamily {
  @Override
  public void declare(Declarations functions) {
    functions
        .scalar("parse_url")
        .help(
            "parse_url(url, part[, key])",
            "The HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO, or one key's value in the QUERY.")
        .signature("string, string, string? -> string")
        .rows(site -> (arguments, row, out) -> Texts.appendOrNull(out, parse(arguments, row)));
    functions
        .scalar("try_parse_url")
        .help("try_parse_url(url, part[, key])", "Like `parse_url`, but NULL for a malformed URL.")
        .signature("string, string, string? -> string")
        .neverFails()
        .kernel(site -> Texts.orNull("parse_url", site));
    functions
        .scalar("url_encode")
        .help("url_encode(text)", "The text as a form would send it.")
        .signature("string -> string")
        .neverFails()
        .rows(
            site ->
                (arguments, row, out) ->
                    out.appendString(
                        URLEncoder.encode(
                            Vectors.getString(arguments[0], row), StandardCharsets.UTF_8)));
    functions
        .scalar("url_decode")
        .help("url_decode(text)", "Undoes `url_encode`.")
        .signature("string -> string")
        .rows(
            site ->
                (arguments, row, out) ->
                    out.appendString(decode(Vectors.getString(arguments[0], row))));
    functions
        .scalar("try_url_decode")
        .help("try_url_decode(text)", "Like `url_decode`, but NULL for malformed text.")
        .signature("string -> string")
        .neverFails()
        .kernel(site -> Texts.orNull("url_decode", site));
  }

  private static @Nullable String parse(Vector[] arguments, int row) {
    String url = Vectors.getString(arguments[0], row);
    String part = Vectors.getString(arguments[1], row);
    try {
      if (arguments.length == 2) {
        return part(new URI(url), part);
      }
      String query = part.equals("QUERY") ? new URI(url).getRawQuery() : null;
      return query == null ? null : parameter(query, Vectors.getString(arguments[2], row));
    } catch (URISyntaxException e) {
      throw Texts.invalid("'" + url + "' is not a valid URL: " + e.getReason())
          .withHint("Use `try_parse_url` to get NULL instead.");
    }
  }

  private static @Nullable String part(URI url, String part) {
    return switch (part) {
      case "HOST" -> url.getHost();
      case "PATH" -> url.getRawPath();
      case "QUERY" -> url.getRawQuery();
      case "REF" -> url.getRawFragment();
      case "PROTOCOL" -> url.getScheme();
      case "FILE" ->
          url.getRawQuery() == null ? url.getRawPath() : url.getRawPath() + "?" + url.getRawQuery();
      case "AUTHORITY" -> url.getRawAuthority();
      case "USERINFO" -> url.getRawUserInfo();
      default -> null;
    };
  }

  private static @Nullable String parameter(String query, String key) {
    for (String pair : query.split("&", -1)) {
      if (pair.startsWith(key + "=")) {
        return pair.substring(key.length() + 1);
      }
    }
    return null;
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw Texts.invalid("'" + text + "' has a malformed % escape")
          .withHint("Use `try_url_decode` to get NULL instead.");
    }
  }
}
