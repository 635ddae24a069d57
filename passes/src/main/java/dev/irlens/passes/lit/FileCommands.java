package dev.irlens.passes.lit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.irlens.passes.tool.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The built-in commands that make, move and list files. */
final class FileCommands {
  private FileCommands() {}

  static int cd(Call call) throws IOException {
    call.folder.enter(operands(call.options(""), 1).get(0));
    return 0;
  }

  static int mkdir(Call call) throws IOException {
    var options = call.options("p");
    for (var name : operands(options, 1)) {
      var path = call.folder.writable(name);
      if (!options.has('p') && !Files.isDirectory(path.resolveSibling("."))) {
        throw new NoSuchFileException(name);
      }
      Files.createDirectories(path);
    }
    return 0;
  }

  static int rm(Call call) throws IOException {
    var options = call.options("frR");
    for (var name : operands(options, 1)) {
      var path = call.folder.writable(name);
      if (!Files.exists(path) && !options.has('f')) {
        throw new NoSuchFileException(name);
      } else if (Files.isDirectory(path) && !options.has('r') && !options.has('R')) {
        throw new IOException(name + ", which is a folder");
      }
      Scratch.delete(path);
    }
    return 0;
  }

  static int touch(Call call) throws IOException {
    for (var name : operands(call.options(""), 1)) {
      call.folder.write(name, new byte[0], StandardOpenOption.APPEND);
      Files.setLastModifiedTime(call.folder.writable(name), FileTime.from(Instant.now()));
    }
    return 0;
  }

  static int tee(Call call) throws IOException {
    var options = call.options("a");
    var mode = options.has('a') ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING;
    var text = call.read("-");
    for (var name : options.operands()) {
      call.folder.write(name, text.getBytes(ISO_8859_1), mode);
    }
    call.print(text);
    return 0;
  }

  static int mv(Call call) throws IOException {
    for (var move : destinations(call, call.options("f")).entrySet()) {
      Files.move(
          call.folder.writable(move.getKey()),
          call.folder.writable(move.getValue()),
          StandardCopyOption.REPLACE_EXISTING);
    }
    return 0;
  }

  /** A link is copied as what it leads to, so that the temporary folder holds none. */
  static int cp(Call call) throws IOException {
    var options = call.options("frR");
    for (var copy : destinations(call, options).entrySet()) {
      var source = call.folder.readable(copy.getKey());
      if (!Files.isDirectory(source)) {
        var bytes = call.folder.read(copy.getKey());
        call.folder.write(copy.getValue(), bytes, StandardOpenOption.TRUNCATE_EXISTING);
        continue;
      } else if (!options.has('r') && !options.has('R')) {
        throw new IOException(copy.getKey() + ", which is a folder");
      }
      for (var file : below(source)) {
        var name = copy.getValue() + "/" + source.relativize(file);
        if (Files.isDirectory(file)) {
          Files.createDirectories(call.folder.writable(name));
        } else {
          var bytes = call.folder.read(file.toString());
          call.folder.write(name, bytes, StandardOpenOption.TRUNCATE_EXISTING);
        }
      }
    }
    return 0;
  }

  static int ls(Call call) throws IOException {
    var options = call.options("1d");
    var names = options.operands().isEmpty() ? List.of(".") : options.operands();
    for (var name : names.stream().sorted().toList()) {
      var path = call.folder.readable(name);
      if (!Files.exists(path)) {
        throw new NoSuchFileException(name);
      } else if (!Files.isDirectory(path) || options.has('d')) {
        call.printLine(Call.bytesOf(name));
      } else if (names.size() > 1) {
        throw options.unknown("a folder among several names");
      } else {
        for (var entry : call.folder.list(name)) {
          call.print(entry.startsWith(".") ? "" : Call.bytesOf(entry) + "\n");
        }
      }
    }
    return 0;
  }

  static int test(Call call) throws IOException {
    boolean negated = !call.arguments.isEmpty() && call.arguments.get(0).equals("!");
    var words = call.arguments.subList(negated ? 1 : 0, call.arguments.size());
    if (words.size() != 2 || !words.get(0).matches("-[defs]")) {
      throw new Shell.Unsupported("irlens's test knows only -d, -e, -f and -s");
    }
    var path = call.folder.readable(words.get(1));
    boolean holds =
        switch (words.get(0)) {
          case "-d" -> Files.isDirectory(path);
          case "-f" -> Files.isRegularFile(path);
          case "-s" -> Files.exists(path) && Files.size(path) > 0;
          default -> Files.exists(path);
        };
    return holds == negated ? 1 : 0;
  }

  /** A folder and all that is in it, each folder before its entries. */
  static List<Path> below(Path folder) throws IOException {
    try (var walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      var files = walk.limit(Folder.MOST_FILES + 1).toList();
      if (files.size() > Folder.MOST_FILES) {
        throw new Shell.Unsupported(folder + " holds too many files");
      }
      Budget.requireRoom(files.stream().mapToLong(file -> file.toFile().length()).sum());
      return files;
    } catch (UncheckedIOException e) {
      throw new IOException(folder.toString(), e);
    }
  }

  /** The new name of each operand but the last. */
  private static Map<String, String> destinations(Call call, Options options) throws IOException {
    var names = operands(options, 2);
    var last = names.get(names.size() - 1);
    boolean intoFolder = Files.isDirectory(call.folder.readable(last));
    if (!intoFolder && (names.size() > 2 || last.endsWith("/"))) {
      throw new IOException(last + ", which is no folder");
    }
    var destinations = new LinkedHashMap<String, String>();
    for (var name : names.subList(0, names.size() - 1)) {
      destinations.put(name, intoFolder ? last + "/" + Path.of(name).getFileName() : last);
    }
    return destinations;
  }

  private static List<String> operands(Options options, int least) {
    if (options.operands().size() < least) {
      throw new Shell.Unsupported("a file name is missing from it");
    }
    return options.operands();
  }
}
