package quern.benchmarks.targets;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Each query's time over DuckDB's as a dot on a logarithmic axis, in a band for each suite. It has
 * no background, and its colours are of a middle lightness, so it reads on light and dark pages.
 */
final class RatioChart {
  private static final String INK = "#7d8590";
  private static final String FASTER = "#2f81f7";
  private static final String SLOWER = "#e0690f";
  private static final int WIDTH = 860;
  private static final int LEFT = 170;
  private static final int RIGHT = WIDTH - 30;
  private static final int TOP = 56;
  private static final int BAND = 84;
  private static final double RADIUS = 3;

  /** The rows of dots on each side of a band's middle. */
  private static final int LANES = 4;

  record Point(String query, double ratio) {}

  private record Band(String title, double total, List<Point> points) {}

  private final List<Band> bands = new ArrayList<>();

  /** The ends of the axis, as powers of ten. */
  private int lowest = -1;

  private int highest = 1;

  /** A query that failed has no ratio, and so no dot. */
  void add(String title, double total, List<Point> points) {
    List<Point> sorted =
        points.stream()
            .filter(point -> Double.isFinite(point.ratio()))
            .sorted(Comparator.comparingDouble(Point::ratio))
            .toList();
    for (Point point : sorted) {
      lowest = Math.min(lowest, (int) Math.floor(Math.log10(point.ratio())));
      highest = Math.max(highest, (int) Math.ceil(Math.log10(point.ratio())));
    }
    bands.add(new Band(title, total, sorted));
  }

  String toSvg() {
    int bottom = TOP + BAND * bands.size();
    StringBuilder svg = new StringBuilder();
    svg.append(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13'>\n"
            .formatted(WIDTH, bottom + 28));
    svg.append(
        text(
            8,
            18,
            "start",
            INK,
            "Quern's time over DuckDB's: a dot for each query, and a bar for the suite's total"));
    svg.append(text(x(1) - 8, TOP - 8, "end", FASTER, "← Quern is faster"));
    svg.append(text(x(1) + 8, TOP - 8, "start", SLOWER, "Quern is slower →"));
    for (int power = lowest; power <= highest; power++) {
      for (int step : power == highest || power < -1 ? List.of(1) : List.of(1, 2, 5)) {
        double ratio = step * Math.pow(10, power);
        svg.append(line(x(ratio), TOP, bottom, ratio == 1 ? 1.5 : 0.25));
        svg.append(text(x(ratio), bottom + 18, "middle", INK, Scorecard.rounded(ratio)));
      }
    }
    for (int i = 0; i < bands.size(); i++) {
      draw(bands.get(i), TOP + BAND * (i + 0.5), svg);
    }
    return svg.append("</svg>\n").toString();
  }

  private void draw(Band band, double middle, StringBuilder svg) {
    List<Point> points = band.points();
    long slower = points.stream().filter(point -> point.ratio() > 1).count();
    svg.append(text(8, middle - 12, "start", INK, band.title()));
    svg.append(
        text(
            8,
            middle + 5,
            "start",
            colour(band.total()),
            "total " + Scorecard.rounded(band.total())));
    svg.append(text(8, middle + 22, "start", INK, "slower in " + slower + " of " + points.size()));
    // Each dot takes the lane nearest the middle that has room, or else the one with the most.
    double[] lastInLane = new double[2 * LANES + 1];
    for (Point point : points) {
      double x = x(point.ratio());
      int lane = 0;
      for (int next = 1; next < lastInLane.length && x - lastInLane[lane] < 2 * RADIUS; next++) {
        lane = lastInLane[next] < lastInLane[lane] ? next : lane;
      }
      lastInLane[lane] = x;
      int fromMiddle = lane % 2 == 0 ? lane / 2 : -(lane + 1) / 2;
      svg.append(
          String.format(
              Locale.ROOT,
              "<circle cx='%.1f' cy='%.1f' r='%.0f' fill='%s'><title>%s: %s</title></circle>\n",
              x,
              middle + 2 * RADIUS * fromMiddle,
              RADIUS,
              colour(point.ratio()),
              point.query(),
              Scorecard.rounded(point.ratio())));
    }
    if (Double.isFinite(band.total())) {
      svg.append(line(x(band.total()), middle - 30, middle + 30, 3));
      Point worst = points.get(points.size() - 1);
      double x = x(worst.ratio());
      boolean fits = x + 8 + 7 * worst.query().length() < WIDTH;
      svg.append(
          text(
              fits ? x + 8 : WIDTH,
              fits ? middle + 4 : middle - 10,
              fits ? "start" : "end",
              colour(worst.ratio()),
              worst.query()));
    }
  }

  private double x(double ratio) {
    return LEFT + (RIGHT - LEFT) * (Math.log10(ratio) - lowest) / (highest - lowest);
  }

  private static String colour(double ratio) {
    return ratio <= 1 ? FASTER : SLOWER;
  }

  private static String line(double x, double top, double bottom, double width) {
    return String.format(
        Locale.ROOT,
        "<path d='M%.1f %.1fV%.1f' stroke='%s' stroke-width='%s'/>\n",
        x,
        top,
        bottom,
        INK,
        width);
  }

  private static String text(double x, double y, String anchor, String colour, String text) {
    return String.format(
        Locale.ROOT,
        "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>\n",
        x,
        y,
        anchor,
        colour,
        text);
  }
}
