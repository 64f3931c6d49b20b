package quern.cli;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.planner.session.Session;
import quern.planner.session.Setting;
import quern.planner.session.Settings;
import quern.planner.session.WarmUp;

/** Reads the command line, and gives the shell its scripts. */
@CommandLine.Command(
    name = "quern",
    sortOptions = false,
    description =
        "Runs SQL from files, then from the arguments; with neither, from standard input.")
public final class Main {
  private static final int FAILED = 1;
  private static final int MISUSED = 2;

  private static final int PROMPT_ROWS = 40;

  /** SQL may begin with a comment, so only what has the form of an option is taken for one. */
  private static final Pattern OPTION = Pattern.compile("--?[a-zA-Z][\\w.-]*(=.*)?");

  @Parameters(paramLabel = "SQL", description = "Statements, with semicolons between them.")
  private List<String> scripts = new ArrayList<>();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A file of statements.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = {"-d", "--database"},
      paramLabel = "DIR",
      description = "A folder that keeps the tables and views.")
  private @Nullable String database;

  @Option(names = "--format", paramLabel = "FORMAT", description = "table, csv, tsv or json.")
  private Format format = Format.TABLE;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The most rows of a table; 0 for all.")
  private @Nullable Long maxRows;

  @Option(names = "--timing", description = "Prints each statement's time on standard error.")
  private boolean timing;

  @Option(names = "--ui", description = "Serves the web page until standard input ends.")
  private boolean ui;

  @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting, as SET takes it.")
  private List<String> assignments = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  private boolean help;

  @Option(names = "--version", description = "Shows the version.")
  private boolean showsVersion;

  private Main() {}

  public static void main(String[] arguments) {
    WarmUp.begin();
    // No option has these types, and picocli would load them all.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    // Unlike System.out, these report a closed pipe.
    Writer out =
        new BufferedWriter(
            new OutputStreamWriter(
                new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8));
    PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
    System.exit(run(arguments, System.in, isTerminal(), out, err));
  }

  /** Returns the exit status. */
  static int run(
      String[] arguments, InputStream in, boolean isTerminal, Writer out, PrintWriter err) {
    Main main = new Main();
    CommandLine line =
        new CommandLine(main)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setUnmatchedOptionsArePositionalParams(true);
    try (out) {
      line.parseArgs(arguments);
      for (String script : main.scripts) {
        if (OPTION.matcher(script).matches()) {
          throw new CommandLine.ParameterException(
              line, "Unknown option: '" + script.split("=", 2)[0] + "'");
        }
      }
      if (main.maxRows != null && main.maxRows < 0) {
        throw new CommandLine.ParameterException(line, "--max-rows cannot be negative");
      }
      if (main.showsVersion) {
        out.write("Quern " + version() + "\n");
        return 0;
      }
      if (main.help) {
        out.write(line.getUsageMessage(CommandLine.Help.Ansi.OFF));
        return 0;
      }
      return main.runScripts(in, isTerminal, out, err) ? 0 : FAILED;
    } catch (CommandLine.ParameterException e) {
      err.println(e.getMessage() + ". quern --help lists the options.");
      return MISUSED;
    } catch (QuernException e) {
      err.println(e.getMessage());
      return FAILED;
    } catch (IOException e) {
      // A reader that has seen enough, such as head, needs no message.
      if (!"Broken pipe".equals(e.getMessage())) {
        err.println(
            new QuernException(ErrorCode.IO_ERROR, "Input or output failed: " + e.getMessage())
                .getMessage());
      }
      return FAILED;
    }
  }

  private boolean runScripts(InputStream in, boolean isTerminal, Writer out, PrintWriter err)
      throws IOException {
    Settings settings = ui ? Settings.DEFAULTS.with("ui.port=0") : Settings.DEFAULTS;
    for (String assignment : assignments) {
      settings = settings.with(assignment);
    }
    List<String> texts = Stream.concat(files.stream().map(Shell::read), scripts.stream()).toList();
    try (Session session =
        database == null ? Session.open(null, settings) : Session.openFolder(database, settings)) {
      // A signal must not leave spilled or half-written files behind.
      Runtime.getRuntime().addShutdownHook(new Thread(session::close));
      if (ui) {
        session
            .settings()
            .get(Setting.UI_PORT)
            .ifPresent(port -> err.println("Web page: http://127.0.0.1:" + port + "/"));
      }
      boolean readsInput = ui || texts.isEmpty();
      boolean prompts = isTerminal && readsInput;
      Style style = style(isTerminal, prompts);
      Shell shell = new Shell(session, style, out, err);
      boolean succeeded = true;
      for (String text : texts) {
        succeeded = succeeded && shell.runScript(text);
      }
      if (prompts) {
        new Prompt(session, shell, style, err).converse();
      } else if (readsInput) {
        succeeded &=
            shell.runInput(new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8)));
      }
      return succeeded;
    }
  }

  private Style style(boolean isTerminal, boolean prompts) {
    Style style = new Style();
    style.format = format;
    style.maxRows = Objects.requireNonNullElse(maxRows, prompts ? PROMPT_ROWS : 0L);
    style.timing = timing || prompts;
    style.progress = isTerminal;
    return style;
  }

  static String version() {
    return Objects.requireNonNullElse(
        Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private static boolean isTerminal() {
    // The default console of Java 22 to 24 exists even in a pipe.
    System.setProperty("jdk.console", "java.base");
    return System.console() != null;
  }
}
