package dev.irlens.passes.tool;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The files besides its input that a tool's answer depends on, and a number for their state. */
public final class Stamp {
  private static final Pattern SHARED_LIBRARY = Pattern.compile(".*\\.(so(\\..*)?|dylib|dll)");
  private static final Pattern OF_LLVM = Pattern.compile("(lib)?(LLVM|LTO|Remarks).*");

  /** A folder's names change only with its own stamp. */
  private record Listing(long stamp, List<Path> libraries) {}

  private static final Map<Path, Listing> LISTINGS = new ConcurrentHashMap<>();

  private Stamp() {}

  /** Changes when one of {@link #files} does, appears or goes. */
  public static long of(Toolchain toolchain, String tool, List<String> arguments) {
    return of(files(toolchain, tool, arguments));
  }

  /**
   * The tool, the shared libraries of its build, and the files, there or not, and the contents of
   * the folders that the arguments name. Some of those may be the tool's own outputs.
   */
  public static List<Path> files(Toolchain toolchain, String tool, List<String> arguments) {
    var files = new ArrayList<Path>();
    toolchain.tool(tool).ifPresent(program -> files.addAll(build(program)));
    for (var argument : arguments) {
      for (var named : NamedPath.in(argument)) {
        files.addAll(filesAt(named.path()));
      }
    }
    return files;
  }

  /** A program and the shared libraries of its build. */
  static List<Path> build(Path program) {
    var files = new ArrayList<>(List.of(program));
    var folder = Objects.requireNonNull(Trust.real(program).getParent());
    for (var name : List.of(".", "../lib", "../lib64")) {
      var place = folder.resolve(name).normalize();
      long stamp = of(List.of(place));
      var known = LISTINGS.get(place);
      if (known == null || known.stamp != stamp) {
        known = new Listing(stamp, libraries(place));
        LISTINGS.put(place, known);
      }
      files.addAll(known.libraries);
    }
    return files;
  }

  public static long of(List<Path> files) {
    var hash = Hashing.murmur3_128().newHasher();
    for (var file : files) {
      try {
        var state = Files.readAttributes(file, BasicFileAttributes.class);
        hash.putLong(state.lastModifiedTime().to(TimeUnit.NANOSECONDS))
            .putLong(state.size())
            .putInt(Objects.hashCode(state.fileKey()));
      } catch (IOException e) {
        hash.putLong(-1);
      }
    }
    return hash.hash().asLong();
  }

  /** The folders at the top, such as {@code /tmp}, are nobody's input and never stay the same. */
  private static List<Path> filesAt(Path path) {
    if (!Files.isDirectory(path) || path.getNameCount() < 2) {
      return Files.isRegularFile(path) || Files.notExists(path) ? List.of(path) : List.of();
    }
    try (var below = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return below.limit(Mirror.MOST_FILES).filter(Files::isRegularFile).toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of(path);
    }
  }

  /** An installation shares its folder with thousands of libraries that are not LLVM's. */
  private static List<Path> libraries(Path folder) {
    boolean buildTree =
        Files.exists(folder.resolve("../CMakeCache.txt"))
            || Files.exists(folder.resolve("../../CMakeCache.txt"));
    var libraries =
        SearchPath.list(
            folder,
            name ->
                (buildTree || OF_LLVM.matcher(name).matches())
                    && SHARED_LIBRARY.matcher(name).matches());
    return libraries.stream().map(Trust::real).distinct().toList();
  }
}
