package quern.rdd.fs;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.error.Suggestions;
import quern.rdd.Cancellation;

/**
 * The data files that a path names: a file, all the files below a folder, or those that a glob
 * matches. Names that start with {@code _} or a dot are skipped unless the path spells them out.
 *
 * @param root the file or folder before the path's first wildcard
 * @param files in the order of their paths; none if a folder has none, but a glob must match
 */
public record FileListing(FileStatus root, List<FileStatus> files) {
  private static final String ANY_DEPTH = "**";

  public static FileListing of(String path) {
    return of(FileSystem.of(path), path, new Cancellation());
  }

  /** The files as they were between two commits. It waits for a commit that is under way. */
  public static FileListing of(FileSystem system, String path, Cancellation cancellation) {
    while (true) {
      cancellation.check();
      CommitWatch watch = new CommitWatch(system, cancellation);
      FileListing listing = once(system, path, watch);
      if (watch.sawNoCommit()) {
        return listing;
      }
    }
  }

  private static FileListing once(FileSystem system, String path, CommitWatch watch) {
    List<String> names = List.of(path.split("/", -1));
    int plain = names.size();
    FileStatus root = path.isEmpty() ? null : system.status(path);
    if (root == null && hasWildcard(path)) {
      plain = (int) names.stream().takeWhile(name -> !hasWildcard(name)).count();
      root = system.status(plain == 0 ? "" : String.join("/", names.subList(0, plain)) + "/");
    }
    if (root == null) {
      throw notFound(system, path);
    }
    if (root.isFolder()) {
      watch.watchWithTable(root.path());
    } else if (plain == names.size()) {
      return new FileListing(root, List.of(root));
    }
    List<FileStatus> matches = expand(watch, root, names.subList(plain, names.size()));
    if (matches.isEmpty() && watch.sawNoCommit()) {
      throw new QuernException(
          ErrorCode.PATH_NOT_FOUND, "There are no data files at '" + path + "'");
    }
    Map<String, FileStatus> found = new TreeMap<>();
    descend(watch, matches).stream()
        .filter(entry -> !entry.isFolder())
        .forEach(file -> found.put(file.path(), file));
    return new FileListing(root, List.copyOf(found.values()));
  }

  /** The test of a name against a glob without slashes. */
  public static Predicate<String> glob(String glob) {
    try {
      PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
      return name -> matcher.matches(Path.of(name));
    } catch (PatternSyntaxException e) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT,
          "'" + glob + "' is not a valid glob: " + e.getDescription(),
          e);
    }
  }

  private static List<FileStatus> expand(CommitWatch watch, FileStatus root, List<String> globs) {
    List<FileStatus> matches = List.of(root);
    for (String glob : globs) {
      if (!glob.isEmpty()) {
        matches = match(watch, folders(matches), glob).stream().distinct().toList();
      }
    }
    return matches;
  }

  private static List<FileStatus> match(CommitWatch watch, List<FileStatus> folders, String glob) {
    if (glob.equals(ANY_DEPTH)) {
      return descend(watch, folders);
    }
    if (!hasWildcard(glob)) {
      return watch.gather(
          folders, folder -> Stream.ofNullable(folder.system().status(folder.path() + "/" + glob)));
    }
    Predicate<String> matches = glob(glob);
    return watch.gather(
        folders, folder -> visible(watch.list(folder)).filter(entry -> matches.test(entry.name())));
  }

  /** The entries, and everything below them. */
  private static List<FileStatus> descend(CommitWatch watch, List<FileStatus> entries) {
    List<FileStatus> all = new ArrayList<>();
    List<FileStatus> level = entries;
    while (!level.isEmpty()) {
      all.addAll(level);
      level = watch.gather(folders(level), folder -> visible(watch.list(folder)));
    }
    return all;
  }

  private static List<FileStatus> folders(List<FileStatus> entries) {
    return entries.stream().filter(FileStatus::isFolder).toList();
  }

  private static Stream<FileStatus> visible(List<FileStatus> entries) {
    return entries.stream().filter(entry -> !isHidden(entry.name()));
  }

  /** A folder such as {@code _day=1} holds data, whatever its first letter. */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  public static boolean hasWildcard(String text) {
    return text.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  private static QuernException notFound(FileSystem system, String path) {
    int nameStart = path.lastIndexOf('/') + 1;
    FileStatus folder = system.status(path.substring(0, nameStart));
    List<String> neighbours =
        folder == null || !folder.isFolder()
            ? List.of()
            : visible(system.list(folder)).map(FileStatus::name).toList();
    return new QuernException(ErrorCode.PATH_NOT_FOUND, "The path '" + path + "' does not exist")
        .withHint(Suggestions.didYouMean(path.substring(nameStart), neighbours));
  }
}
