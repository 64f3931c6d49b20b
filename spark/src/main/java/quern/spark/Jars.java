package quern.spark;

import com.esotericsoftware.kryo.kryo5.Kryo;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.SparkContext;
import quern.Quern;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.vector.Batch;
import quern.formats.Formats;
import quern.planner.session.Session;
import quern.rdd.Rdd;

/** Sends executors the jars, and the folders of classes, that tasks are made of. Thread-safe. */
final class Jars {
  /** One class of each artifact that a task may reach without naming it. */
  private static final List<Class<?>> ENGINE =
      List.of(
          Jars.class,
          Rdd.class,
          Batch.class,
          Formats.class,
          Session.class,
          Quern.class,
          Kryo.class);

  private final SparkContext spark;
  private final Set<String> seen = new HashSet<>();

  Jars(SparkContext spark) {
    this.spark = spark;
  }

  /** Sends the engine, and wherever these classes come from, unless that has been done. */
  synchronized void send(Collection<Class<?>> classes) {
    if (!spark.isLocal()) {
      ENGINE.forEach(this::send);
      classes.forEach(this::send);
    }
  }

  private void send(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    URL place = source == null ? null : source.getLocation();
    if (place == null
        || !place.getProtocol().equals("file")
        || isSparks(type)
        || !seen.add(place.toString())) {
      return;
    }
    try {
      Path path = Path.of(place.toURI());
      Path jar = Files.isDirectory(path) ? pack(path) : path;
      if (!spark.listJars().exists(sent -> sent.endsWith("/" + jar.getFileName()))) {
        spark.addJar(jar.toString());
      }
    } catch (IOException | URISyntaxException e) {
      seen.remove(place.toString());
      throw new QuernException(
          ErrorCode.IO_ERROR, "Cannot send " + place + " to the executors: " + e, e);
    }
  }

  private static boolean isSparks(Class<?> type) {
    return type.getName().startsWith("org.apache.spark.") || type.getName().startsWith("scala.");
  }

  /** Only the classes, since a folder on the class path may hold anything. */
  private Path pack(Path folder) throws IOException {
    // Spark deletes this folder when the context stops.
    Path jar = Files.createTempFile(Path.of(spark.env().driverTmpDir().get()), "classes", ".jar");
    try (ZipOutputStream out =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)));
        Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        out.putNextEntry(
            new ZipEntry(folder.relativize(file).toString().replace(File.separatorChar, '/')));
        Files.copy(file, out);
      }
    }
    return jar;
  }
}
