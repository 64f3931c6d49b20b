package quern.rdd.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.Cancellation;
import quern.rdd.Rdd;
import quern.rdd.TaskContext;
import quern.rdd.fs.FolderWrite;
import quern.rdd.fs.NewFile;
import quern.rdd.fs.StagedFile;
import quern.rdd.fs.StagingArea;

/** Saves an RDD as a folder of text files. */
public final class TextOutput {
  private static final int BUFFER_BYTES = 256 << 10;

  private TextOutput() {}

  public static <T> void save(Rdd<T> rdd, String path) {
    Cancellation cancellation = new Cancellation();
    try (FolderWrite write =
        FolderWrite.begin(rdd.context().fileSystem(path), path, cancellation)) {
      if (write.holdsData()) {
        throw new QuernException(
                ErrorCode.PATH_ALREADY_EXISTS, "The folder '" + path + "' already holds files")
            .withHint("Remove it, or save to another.");
      }
      StagingArea area = write.staging();
      write.commit(
          rdd.context()
              .runJob(rdd, (task, elements) -> writePart(elements, area, task), cancellation),
          List.of());
    }
  }

  private static StagedFile writePart(Iterator<?> elements, StagingArea area, TaskContext task) {
    String name = area.newName();
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    try (NewFile file = area.create(name)) {
      elements.forEachRemaining(
          element -> writeLine(String.valueOf(element).getBytes(UTF_8), buffer, file));
      file.write(buffer.flip());
      file.finish(true);
    }
    return new StagedFile(name, String.format(Locale.ROOT, "part-%05d", task.partitionIndex()));
  }

  private static void writeLine(byte[] line, ByteBuffer buffer, NewFile file) {
    if (line.length >= buffer.remaining()) {
      file.write(buffer.flip());
      buffer.clear();
    }
    if (line.length >= buffer.remaining()) {
      file.write(line);
    } else {
      buffer.put(line);
    }
    buffer.put((byte) '\n');
  }
}
