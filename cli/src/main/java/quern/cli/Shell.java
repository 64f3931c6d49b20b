package quern.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.planner.session.Result;
import quern.planner.session.Session;
import quern.planner.session.Setting;
import quern.sql.Script;

/** Runs statements in one session, and prints their rows and errors. */
final class Shell {
  private final Session session;
  private final Format format;
  private final Writer out;
  private final PrintWriter err;
  private boolean failed;

  Shell(Session session, Format format, Writer out, PrintWriter err) {
    this.session = session;
    this.format = format;
    this.out = out;
    this.err = err;
  }

  /** Runs statements until one fails, and says whether none did. */
  boolean runScript(String text) throws IOException {
    Script script = new Script(text);
    for (Script.Part part = next(script); part != null && !failed; part = next(script)) {
      run(part, text, 0);
    }
    return !failed;
  }

  /** Runs each statement once its semicolon has been read, and goes on after one that fails. */
  boolean converse(BufferedReader in, boolean interactive) throws IOException {
    StringBuilder pending = new StringBuilder();
    int linesBefore = 0;
    for (String line = read(in, interactive, pending);
        line != null;
        line = read(in, interactive, pending)) {
      if (pending.isEmpty() && line.strip().matches("(?i)(exit|quit);?")) {
        break;
      }
      if (!pending.isEmpty() || !line.isBlank()) {
        pending.append(line).append('\n');
      } else if (!interactive) {
        linesBefore++;
      }
      if (line.contains(";") && isComplete(pending.toString())) {
        runAll(pending.toString(), linesBefore);
        linesBefore += interactive ? 0 : (int) pending.toString().lines().count();
        pending.setLength(0);
      }
    }
    runAll(pending.toString(), linesBefore);
    return interactive || !failed;
  }

  private @Nullable String read(BufferedReader in, boolean interactive, StringBuilder pending)
      throws IOException {
    if (interactive) {
      out.write(pending.isEmpty() ? "quern> " : "  ...> ");
      out.flush();
    }
    return in.readLine();
  }

  private boolean isComplete(String text) {
    Script script = new Script(text);
    Script.Part part = next(script);
    while (part != null && part.terminated()) {
      part = next(script);
    }
    return part == null;
  }

  private void runAll(String text, int linesBefore) throws IOException {
    Script script = new Script(text);
    for (Script.Part part = next(script); part != null; part = next(script)) {
      run(part, text, linesBefore);
    }
  }

  private Script.@Nullable Part next(Script script) {
    return script.next(session.settings().get(Setting.DIALECT));
  }

  private void run(Script.Part statement, String script, int linesBefore) throws IOException {
    try (Result result = session.execute(statement.text())) {
      if (result.hasRows()) {
        format.print(result, out);
      }
      out.flush();
    } catch (QuernException e) {
      failed = true;
      out.flush();
      err.println(ErrorReport.of(e, statement, script, linesBefore));
    }
  }
}
