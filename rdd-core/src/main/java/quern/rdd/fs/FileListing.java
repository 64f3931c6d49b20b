package quern.rdd.fs;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.error.Suggestions;

/**
 * The data files that a path names: a file, all the files below a folder, or those that a glob
 * matches. Names that start with {@code _} or a dot are skipped unless the path spells them out.
 *
 * @param root the file or folder before the path's first wildcard
 * @param files in the order of their paths; at least one
 */
public record FileListing(FileStatus root, List<FileStatus> files) {
  private static final String ANY_DEPTH = "**";

  public static FileListing of(String path) {
    FileSystem system = FileSystem.of(path);
    FileStatus root = path.isEmpty() ? null : system.status(path);
    List<String> names = List.of(path.split("/", -1));
    int plain = names.size();
    if (root == null && hasWildcard(path)) {
      plain = (int) names.stream().takeWhile(name -> !hasWildcard(name)).count();
      root = system.status(plain == 0 ? "" : String.join("/", names.subList(0, plain)) + "/");
    }
    if (root == null) {
      throw notFound(system, path);
    }
    Map<String, FileStatus> found = new TreeMap<>();
    for (FileStatus match : expand(system, root, names.subList(plain, names.size()))) {
      descend(system, match)
          .filter(entry -> !entry.isFolder())
          .forEach(file -> found.put(file.path(), file));
    }
    if (found.isEmpty()) {
      throw new QuernException(
          ErrorCode.PATH_NOT_FOUND, "There are no data files at '" + path + "'");
    }
    return new FileListing(root, List.copyOf(found.values()));
  }

  /** The names of the folders between the root and one of the files. */
  public List<String> foldersOf(FileStatus file) {
    List<String> names = List.of(file.path().substring(root.path().length()).split("/", -1));
    return names.subList(0, names.size() - 1).stream().filter(name -> !name.isEmpty()).toList();
  }

  private static List<FileStatus> expand(FileSystem system, FileStatus root, List<String> globs) {
    List<FileStatus> matches = List.of(root);
    for (String glob : globs) {
      if (!glob.isEmpty()) {
        matches =
            matches.stream()
                .filter(FileStatus::isFolder)
                .flatMap(folder -> match(system, folder, glob))
                .distinct()
                .toList();
      }
    }
    return matches;
  }

  private static Stream<FileStatus> match(FileSystem system, FileStatus folder, String glob) {
    if (glob.equals(ANY_DEPTH)) {
      return descend(system, folder);
    }
    if (!hasWildcard(glob)) {
      return Stream.ofNullable(system.status(folder.path() + "/" + glob));
    }
    try {
      PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
      return visible(system, folder).filter(entry -> matcher.matches(Path.of(entry.name())));
    } catch (PatternSyntaxException e) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT,
          "'" + glob + "' is not a valid glob: " + e.getDescription(),
          e);
    }
  }

  /** An entry, and everything below it. */
  private static Stream<FileStatus> descend(FileSystem system, FileStatus entry) {
    if (!entry.isFolder()) {
      return Stream.of(entry);
    }
    return Stream.concat(
        Stream.of(entry), visible(system, entry).flatMap(child -> descend(system, child)));
  }

  private static Stream<FileStatus> visible(FileSystem system, FileStatus folder) {
    return system.list(folder).stream().filter(entry -> !isHidden(entry.name()));
  }

  /** A folder such as {@code _day=1} holds data, whatever its first letter. */
  private static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  private static boolean hasWildcard(String text) {
    return text.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  private static QuernException notFound(FileSystem system, String path) {
    int nameStart = path.lastIndexOf('/') + 1;
    FileStatus folder = system.status(path.substring(0, nameStart));
    List<String> neighbours =
        folder == null || !folder.isFolder()
            ? List.of()
            : visible(system, folder).map(FileStatus::name).toList();
    return new QuernException(ErrorCode.PATH_NOT_FOUND, "The path '" + path + "' does not exist")
        .withHint(Suggestions.didYouMean(path.substring(nameStart), neighbours));
  }
}
