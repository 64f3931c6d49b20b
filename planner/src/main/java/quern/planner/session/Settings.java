package quern.planner.session;

import java.util.HashMap;
import java.util.Map;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** A checked value for every {@link Setting}. It is immutable. */
public final class Settings {
  public static final Settings DEFAULTS = new Settings(Map.of());

  private final Map<Setting<?>, String> given;

  private Settings(Map<Setting<?>, String> given) {
    this.given = given;
  }

  /** These settings with one changed, or an error if there is no such name or value. */
  public Settings with(String name, String value) {
    Setting<?> setting = Setting.named(name.strip());
    setting.parse(value.strip());
    Map<Setting<?>, String> changed = new HashMap<>(given);
    changed.put(setting, value.strip());
    return new Settings(changed);
  }

  /** These settings with one changed by text of the form {@code name=value}. */
  public Settings with(String assignment) {
    int equals = assignment.indexOf('=');
    if (equals < 0) {
      throw new QuernException(
              ErrorCode.INVALID_SETTING, "The setting `" + assignment + "` has no value")
          .withHint("Write name=value.");
    }
    return with(assignment.substring(0, equals), assignment.substring(equals + 1));
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(text(setting));
  }

  public String text(Setting<?> setting) {
    String text = given.get(setting);
    return text == null ? setting.defaultText() : text;
  }

  boolean isGiven(Setting<?> setting) {
    return given.containsKey(setting);
  }
}
