package quern.formats.csv;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.formats.text.Records;
import quern.formats.text.Shape;
import quern.formats.text.Window;
import quern.formats.text.value.Cells;
import quern.formats.text.value.Classifier;
import quern.formats.text.value.Classifier.Look;

/** The first records of a file as one dialect splits them, and what they suggest. */
final class Sample {
  private static final int MOST_ROWS = 64;
  private static final int MOST_TITLE_ROWS = 24;
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern SEPARATOR = Pattern.compile("[,;|\t]");

  private static final Pattern MISSING = Pattern.compile("(?i)#?n/?a|null|none|nil|[-?.]|\\\\N");
  private static final Pattern ADDRESS =
      Pattern.compile("[^@\\s]++@[^.\\s]++\\.\\S++|\\w++://\\S++");

  /** How much of a cell shows its form. */
  private static final int FORM_CHARACTERS = 40;

  private final Dialect dialect;
  private final List<Line> lines;

  /** The place in {@link #lines} of the header or the first data. */
  private final int top;

  /** One record, from its first byte to that of the next. NULL is the empty string. */
  record Line(
      int start,
      int next,
      List<String> cells,
      List<Look> looks,
      boolean allQuoted,
      Splitter.@Nullable Fault fault) {
    int width() {
      return cells.size();
    }

    long filled() {
      return looks.stream().filter(look -> look != Look.BLANK).count();
    }

    boolean isBlank() {
      return filled() == 0;
    }

    /** Whether every cell is a word of its own, and none says that a value is missing. */
    boolean couldName() {
      return looks.stream().allMatch(Look.TEXT::equals)
          && cells.stream().noneMatch(cell -> MISSING.matcher(cell.strip()).matches());
    }

    Look look(int column) {
      return column < width() ? looks.get(column) : Look.BLANK;
    }
  }

  /** How many columns suggest that a line holds names, and how many that it holds data. */
  record Votes(int names, int data) {
    boolean favourNames() {
      return names >= data;
    }
  }

  private Sample(Dialect dialect, List<Line> lines, boolean detects) {
    this.dialect = dialect;
    this.lines = lines;
    int first = 0;
    while (first < lines.size()
        && lines.get(first).isBlank()
        && (detects || lines.get(first).width() == 1)) {
      first++;
    }
    this.top = detects ? belowTitles(first) : first;
  }

  /** Reads from {@code start}, and grows the window until it has a record. */
  static Sample read(
      Dialect dialect, Window window, int start, Classifier classifier, boolean detects) {
    Splitter splitter = new Splitter(dialect, window);
    List<Line> lines = new ArrayList<>();
    int most =
        Math.min(Shape.MOST_COLUMNS, window.isLast() ? window.limit() + 1 : Integer.MAX_VALUE);
    int[] bounds = new int[2 * most + 2];
    boolean found = false;
    for (int at = start; lines.size() < MOST_ROWS || !found; ) {
      window.dropCopies();
      boolean comment = splitter.isComment(at);
      int next =
          at >= window.limit()
              ? Records.INCOMPLETE
              : comment ? splitter.nextLine(at) : splitter.split(at, bounds, 0, 2, most);
      if (next == Records.INCOMPLETE) {
        if (found || window.isLast()) {
          break;
        }
        window.advance(0);
        splitter.reset();
        continue;
      }
      if (!comment) {
        Line line =
            line(
                at,
                next,
                new Cells(window.data(), bounds, 0, Math.min(most + 1, splitter.fieldCount())),
                splitter,
                dialect,
                classifier);
        found |= !line.isBlank() || (!detects && line.width() > 1);
        if (found || lines.isEmpty()) {
          lines.add(line);
        }
      }
      at = next;
    }
    return new Sample(dialect, lines, detects);
  }

  private static Line line(
      int start, int next, Cells cells, Splitter splitter, Dialect dialect, Classifier classifier) {
    List<String> texts = new ArrayList<>();
    List<Look> looks = new ArrayList<>();
    boolean allQuoted = true;
    for (int i = 0; i < cells.count(); i++) {
      texts.add(Objects.requireNonNullElse(cells.text(i), ""));
      looks.add(classifier.look(cells, i));
      allQuoted &=
          cells.start(i) > next
              || (cells.start(i) > start
                  && cells.data().getByte(cells.start(i) - 1L) == dialect.quote());
    }
    return new Line(start, next, texts, looks, allQuoted, splitter.fault());
  }

  Dialect dialect() {
    return dialect;
  }

  /** The header or the first data; null if the file has neither. */
  @Nullable Line top() {
    return top < lines.size() ? lines.get(top) : null;
  }

  /** Whether lines above {@link #top} were passed over that nothing sets apart from the table. */
  boolean hasLooseTitles() {
    return top < lines.size()
        && top > 0
        && (!isSetApart(top)
            || lines.subList(0, top).stream()
                .anyMatch(line -> isAsWide(line, lines.get(top).width())));
  }

  /** Whether most cells of the top line are spelled unlike all below them, as names often are. */
  boolean topStandsOut() {
    return standsOut(top);
  }

  private boolean standsOut(int index) {
    Line line = lines.get(index);
    List<Line> below = table(index + 1).filter(other -> other.width() == line.width()).toList();
    return share(
            IntStream.range(0, line.width())
                .mapToObj(
                    i ->
                        below.stream()
                            .map(other -> form(other.cells().get(i)))
                            .noneMatch(form(line.cells().get(i))::equals)))
        > 0.5;
  }

  /** A cell with each run of capitals, of small letters and of digits as one character. */
  private static String form(String cell) {
    return cell.substring(0, Math.min(cell.length(), FORM_CHARACTERS))
        .replaceAll("\\p{Lu}+", "A")
        .replaceAll("[\\p{L}&&\\P{Lu}]+", "a")
        .replaceAll("\\d+", "9");
  }

  long faults() {
    return lines.stream().filter(line -> line.fault() != null).count();
  }

  /** The share of the records that have the top one's fields, or 0 if that has just one. */
  double regularity() {
    Line first = top();
    if (first == null || first.width() == 1) {
      return 0;
    }
    return share(table(top).map(line -> line.fault() == null && line.width() == first.width()));
  }

  /** The share of the cells that show no sign of being several. */
  double purity() {
    return share(
        table(top)
            .flatMap(
                line ->
                    IntStream.range(0, line.width())
                        .mapToObj(
                            i ->
                                line.look(i) != Look.TEXT
                                    || !SEPARATOR.matcher(line.cells().get(i)).find())));
  }

  /** Whether a space follows every separator. */
  boolean isSpaced() {
    Line first = top();
    return first != null
        && first.width() > 1
        && first.cells().stream().skip(1).allMatch(cell -> cell.startsWith(" "));
  }

  /** Whether even numbers and gaps are quoted. */
  boolean quotesEverything() {
    return table(top).allMatch(Line::allQuoted)
        && table(top).anyMatch(line -> line.looks().contains(Look.NUMBER));
  }

  Votes votes() {
    return votes(top);
  }

  private Votes votes(int index) {
    Line line = lines.get(index);
    List<Line> below =
        table(index + 1).filter(other -> !other.cells().equals(line.cells())).toList();
    int names = 0;
    int data = 0;
    int recurring = 0;
    for (int i = 0; i < line.width(); i++) {
      int column = i;
      Look look = line.look(column);
      List<Line> filled = below.stream().filter(other -> other.look(column) != Look.BLANK).toList();
      if (look == Look.TEXT && ADDRESS.matcher(line.cells().get(column).strip()).matches()) {
        recurring++;
      } else if (look == Look.TEXT) {
        names += share(filled.stream().map(other -> other.look(column) != Look.TEXT)) > 0.5 ? 1 : 0;
        recurring +=
            filled.stream()
                    .anyMatch(other -> other.cells().get(column).equals(line.cells().get(column)))
                ? 1
                : 0;
      } else if (look != Look.BLANK && namesPeriod(line, filled, column)) {
        names++;
      } else if (look != Look.BLANK) {
        data++;
      }
    }
    return new Votes(names, names == 0 ? data + recurring : data);
  }

  /** Whether a year or a date stands above numbers of another kind, as in a table of periods. */
  private static boolean namesPeriod(Line line, List<Line> below, int column) {
    Predicate<Line> isPeriod =
        row ->
            row.look(column) == Look.DATE
                || YEAR.matcher(row.cells().get(column).strip()).matches();
    boolean besideAnother =
        IntStream.of(column - 1, column + 1)
            .anyMatch(
                i ->
                    i >= 0
                        && line.look(i) == line.look(column)
                        && (line.look(i) == Look.DATE
                            || YEAR.matcher(line.cells().get(i).strip()).matches()));
    return isPeriod.test(line)
        && besideAnother
        && share(below.stream().map(row -> row.look(column) == Look.NUMBER && !isPeriod.test(row)))
            > 0.5;
  }

  /** The first line as wide as the table, if it is a header and what is above it is not. */
  private int belowTitles(int first) {
    Map<Integer, Long> widths =
        table(first)
            .filter(line -> line.width() > 1)
            .collect(Collectors.groupingBy(Line::width, LinkedHashMap::new, Collectors.counting()));
    int width =
        widths.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(0);
    for (int i = first; i < Math.min(lines.size(), MOST_TITLE_ROWS); i++) {
      Line line = lines.get(i);
      if (isAsWide(line, width) && !namesGroups(i)) {
        Votes votes = votes(i);
        boolean isHeader =
            votes.data() == 0 && (votes.names() > 0 || isSetApart(i) || isBelowTitle(i));
        return belowPreamble(i).orElse(isHeader ? i : first);
      }
    }
    return first;
  }

  private boolean isBelowTitle(int index) {
    return lines.get(index - 1).look(0) == Look.TEXT
        && table(index + 1).findAny().isPresent()
        && standsOut(index);
  }

  private static boolean isAsWide(Line line, int width) {
    return line.width() == width && line.filled() > 1 && !isRemark(line);
  }

  /**
   * A header after a blank line, where the lines from {@code from} to it, such as "Account: 123",
   * are as wide as the table but unlike any of its rows.
   */
  private OptionalInt belowPreamble(int from) {
    return IntStream.range(from + 1, Math.min(lines.size(), MOST_TITLE_ROWS))
        .filter(i -> lines.get(i - 1).isBlank() && lines.get(i).couldName())
        .filter(i -> lines.get(i).width() == lines.get(from).width() && votes(i).names() > 0)
        .filter(
            i ->
                lines.subList(from, i).stream()
                    .filter(above -> !above.isBlank())
                    .noneMatch(
                        above ->
                            above.look(0) != Look.TEXT
                                || above.cells().equals(lines.get(i).cells())
                                || table(i + 1).anyMatch(row -> row.looks().equals(above.looks()))))
        .findFirst();
  }

  /** Whether a line has the gaps of merged cells, and the next one names the columns below them. */
  private boolean namesGroups(int index) {
    Line line = lines.get(index);
    Line next = lines.get(Math.min(index + 1, lines.size() - 1));
    return line.looks().stream().skip(1).anyMatch(Look.BLANK::equals)
        && next.width() == line.width()
        && next.couldName()
        && votes(index).data() == 0
        && votes(index + 1).names() > 0;
  }

  private boolean isSetApart(int index) {
    return index == 0 || lines.get(index - 1).isBlank() || isRemark(lines.get(index - 1));
  }

  private static boolean isRemark(Line line) {
    String first = line.cells().get(0);
    return first.startsWith("# ") || (first.startsWith("#") && line.width() == 1);
  }

  private Stream<Line> table(int from) {
    return lines.subList(from, lines.size()).stream().filter(line -> !line.isBlank());
  }

  private static double share(Stream<Boolean> tests) {
    return tests.mapToInt(passed -> passed ? 1 : 0).average().orElse(0);
  }
}
