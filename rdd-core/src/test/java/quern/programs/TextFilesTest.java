package quern.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class TextFilesTest extends ProgramFixture {
  private String write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  @Test
  void everyWayToSplitGivesEachLineOnce() throws IOException {
    String text = "one\r\n\ntwo\rdrei ü 語\n\r\n\r\rthe last has no end";
    String path = write("a.txt", "\uFEFF" + text);
    for (int splits = 1; splits < 60; splits++) {
      assertThat(bench.textFile(path, splits).collect()).isEqualTo(text.lines().toList());
    }
    assertThat(bench.textFile(path, 5).getNumPartitions()).isEqualTo(5);
    assertThat(bench.textFile(write("empty.txt", "")).collect()).isEmpty();
  }

  @Test
  void linesMayBeLongerThanTheBuffer() throws IOException {
    String text = "x".repeat((128 << 10) - 1) + "\r\n" + "y".repeat(700_000) + "\nz\n";
    String path = write("long.txt", text);
    for (int splits : new int[] {1, 7}) {
      assertThat(bench.textFile(path, splits).collect()).isEqualTo(text.lines().toList());
    }
    bench.textFile(path, 1).saveAsTextFile(folder + "/out");
    assertThat(folder.resolve("out/part-00000")).hasContent(text.replace("\r", ""));
  }

  @Test
  void knowsGzipByEachOfItsSpellings() throws IOException {
    for (String name : List.of("a.GZ", "b.gzip")) {
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
        out.write("one\ntwo\n".getBytes(UTF_8));
      }
      assertThat(bench.textFile(folder.resolve(name).toString(), 4).collect())
          .containsExactly("one", "two");
    }
  }

  @Test
  void readsGlobsListsAndGzip() throws IOException {
    String a = write("a.txt", "a\n");
    write("b.log", "b\n");
    Path zipped = Files.createFile(folder.resolve("c.gz"));
    for (String member : List.of("c\n", "d\n")) {
      try (OutputStream out =
          new GZIPOutputStream(Files.newOutputStream(zipped, StandardOpenOption.APPEND))) {
        out.write(member.getBytes(UTF_8));
      }
    }
    assertThat(bench.textFile(folder.toString(), 20).collect()).containsExactly("a", "b", "c", "d");
    assertThat(bench.textFile(folder + "/*.{log,gz}," + a).collect())
        .containsExactly("b", "c", "d", "a");
    assertThat(bench.wholeTextFiles(folder + "/[ac]*").collectAsMap())
        .isEqualTo(Map.of(a, "a\n", zipped.toString(), "c\nd\n"));

    Files.write(zipped, Arrays.copyOf(Files.readAllBytes(zipped), 13));
    assertThatThrownBy(bench.textFile(zipped.toString())::count)
        .hasMessageContainingAll("CORRUPT_FILE", "c.gz");
    assertThatThrownBy(() -> bench.textFile(folder + "/a.text"))
        .hasMessageContainingAll("PATH_NOT_FOUND", "a.txt");
  }

  @Test
  void aSavedFolderAppearsWholeOrNotAtAll() {
    Path out = folder.resolve("out");
    assertThatThrownBy(
            () -> bench.numbers(4, 2).map(n -> 1 / (n - 3)).saveAsTextFile(out.toString()))
        .hasMessageContaining("by zero");
    assertThat(out).doesNotExist();

    bench.failFirstAttempts();
    bench.numbers(3, 2).keyBy(n -> "k").saveAsTextFile(out.toString());
    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder("_SUCCESS", "part-00000", "part-00001");
    assertThat(bench.textFile(out.toString()).collect()).containsExactly("(k,0)", "(k,1)", "(k,2)");
    assertThatThrownBy(() -> bench.numbers(1, 1).saveAsTextFile(out.toString()))
        .hasMessageContaining("PATH_ALREADY_EXISTS");
  }

  @Test
  void savesWithGzip() {
    Path out = folder.resolve("packed");
    bench.numbers(3, 2).saveAsTextFile(out.toString(), "gzip");
    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder("_SUCCESS", "part-00000.gz", "part-00001.gz");
    assertThat(bench.textFile(out.toString()).collect()).containsExactly("0", "1", "2");
    assertThatThrownBy(() -> bench.numbers(1, 1).saveAsTextFile(out + "2", "bzip2"))
        .hasMessageContainingAll("UNSUPPORTED_FEATURE", "bzip2");
  }

  @Test
  void refusesACompressionThatItCannotRead() throws IOException {
    Path file = Files.writeString(folder.resolve("part-00000.bz2"), "BZh9");
    assertThatThrownBy(() -> bench.textFile(file.toString()).collect())
        .hasMessageContaining("The compression of");
  }
}
