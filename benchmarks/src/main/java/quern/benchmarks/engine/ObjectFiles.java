package quern.benchmarks.engine;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Files that hold one serialized object, which the race itself wrote. */
public final class ObjectFiles {
  private ObjectFiles() {}

  public static void write(Path file, Serializable value) throws IOException {
    try (ObjectOutputStream out =
        new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      out.writeObject(value);
    }
  }

  /** Starts the main method of {@code request}'s class on a file, which it answers in place. */
  public static <T> T exchange(
      Serializable request, List<String> jvmArguments, Engine engine, Class<T> answer)
      throws IOException, InterruptedException {
    Path exchange = Files.createTempFile("heat", ".ser");
    try {
      write(exchange, request);
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(jvmArguments);
      command.addAll(List.of(request.getClass().getName(), exchange.toString()));
      int status = new ProcessBuilder(command).inheritIO().start().waitFor();
      if (status != 0) {
        throw new IOException("The JVM of " + engine + " ended with status " + status);
      }
      return read(exchange, answer);
    } finally {
      Files.delete(exchange);
    }
  }

  public static <T> T read(Path file, Class<T> type) {
    try (ObjectInputStream in =
        new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Cannot read " + file, e);
    }
  }
}
