package dev.irlens.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.bitcode.Disassembly;
import dev.irlens.passes.bitcode.Producer;
import dev.irlens.server.analysis.ModelStage;
import dev.irlens.server.query.Bitcode;
import dev.irlens.server.query.Language;
import dev.irlens.server.report.TextReport;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds and reads the files that a command names. */
final class Inputs {
  static final String STANDARD_INPUT = "-";
  static final List<String> IR = List.of(".ll");
  static final List<String> IR_AND_MIR = List.of(".ll", ".mir");

  /** A file that cannot be read or written. */
  static class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreadable(String message) {
      super(message);
    }
  }

  /** A file past the limit. */
  static final class TooLarge extends Unreadable {
    private static final long serialVersionUID = 1;

    TooLarge(Diagnostic limit) {
      super(limit.message());
    }

    Diagnostic finding() {
      return Diagnostic.error(Code.LIMIT, new Span(0, 0), String.valueOf(getMessage()));
    }
  }

  /** The text of a file, and how it came about if the file is bitcode. */
  record Source(Language language, String text, @Nullable Disassembly disassembly) {
    Snapshot split() {
      return language.read(text);
    }
  }

  private Inputs() {}

  /** The files, with each folder replaced by the text files of IR below it. */
  static List<String> expand(List<String> names) {
    return expand(names, IR);
  }

  /** The same, with the files below each folder that have one of some endings. */
  static List<String> expand(List<String> names, List<String> endings) {
    var files = new LinkedHashSet<String>();
    for (var name : names) {
      if (name.equals(STANDARD_INPUT) || !new File(name).isDirectory()) {
        files.add(name);
        continue;
      }
      var folder = Path.of(name);
      try (var below = Files.walk(folder.toRealPath())) {
        var real = folder.toRealPath();
        var found =
            below
                .filter(path -> endings.stream().anyMatch(path.toString()::endsWith))
                .filter(Files::isRegularFile)
                .map(path -> folder.resolve(real.relativize(path)).toString())
                .sorted()
                .toList();
        if (found.isEmpty()) {
          throw new Unreadable(
              "There is no " + String.join(" or ", endings) + " file in " + name + ".");
        }
        files.addAll(found);
      } catch (IOException | UncheckedIOException e) {
        throw new Unreadable("Cannot read all of " + name + ": " + e.getMessage());
      }
    }
    return List.copyOf(files);
  }

  static @Nullable Path fileOf(String name) {
    return name.equals(STANDARD_INPUT) ? null : Path.of(name);
  }

  /** The text of a file. Of bitcode, standard error says that it is a disassembly. */
  static Snapshot read(String name, Options options) {
    var source = open(name, options);
    if (source.disassembly != null) {
      tell(name, source.disassembly.note());
    }
    return source.split();
  }

  static Source open(String name, Options options) {
    return open(
        name,
        bitcode -> {
          options.validate(Main.engine());
          return options.ask(
              Main.engine(),
              Snapshot.of(""),
              name,
              queries -> Bitcode.disassemble(queries, bitcode));
        });
  }

  /** Bitcode is known by its content, whatever the file is called. */
  static Source open(String name, Function<byte[], Disassembly> disassemble) {
    var bytes = bytes(name);
    if (Producer.isBitcode(bytes)) {
      var disassembly = disassemble.apply(bytes);
      return new Source(Language.IR, disassembly.text(), disassembly);
    }
    var text = decode(bytes);
    var language = Language.of(name, text);
    var refusal = language.tooLarge(text);
    if (refusal.isPresent()) {
      throw new TooLarge(refusal.get());
    }
    return new Source(language, text.startsWith("\uFEFF") ? text.substring(1) : text, null);
  }

  static InputStream stream(String name) throws IOException {
    return name.equals(STANDARD_INPUT)
        ? System.in
        : new BufferedInputStream(new FileInputStream(name));
  }

  static Unreadable unreadable(String name, IOException failure) {
    return new Unreadable("Cannot read " + withName(name, failure));
  }

  /** A file's name in a report. */
  static String title(String name) {
    return name.equals(STANDARD_INPUT) ? "<stdin>" : name;
  }

  /** Says something of a file on standard error. */
  static void tell(String name, String message) {
    Main.ERR.println(TextReport.printable("irlens: " + name + ": " + message));
  }

  private static byte[] bytes(String name) {
    if (new File(name).length() > ModelStage.LARGEST_TEXT) {
      throw new TooLarge(ModelStage.tooLarge());
    }
    try (var in = stream(name)) {
      var bytes = in.readNBytes(ModelStage.LARGEST_TEXT + 1);
      if (bytes.length > ModelStage.LARGEST_TEXT) {
        throw new TooLarge(ModelStage.tooLarge());
      }
      return bytes;
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  static void refuseToOverwrite(String input, @Nullable Path output) {
    try {
      if (output != null
          && Files.exists(output)
          && new File(input).exists()
          && Files.isSameFile(output, Path.of(input))) {
        throw new Unreadable(
            "The output would overwrite the input " + input + ". Name another file.");
      }
    } catch (IOException e) {
      throw new Unreadable("Cannot read " + e.getMessage());
    }
  }

  static void write(@Nullable Path file, String text) {
    if (file == null || file.toString().equals("-")) {
      Main.OUT.print(text);
      return;
    }
    try (var out = new FileOutputStream(file.toFile())) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new Unreadable("Cannot write " + withName(file.toString(), e));
    }
  }

  /** A file that cannot be opened is named in the message already. */
  private static String withName(String name, IOException failure) {
    return (failure instanceof FileNotFoundException ? "" : name + ": ") + failure.getMessage();
  }

  /**
   * A byte that is not UTF-8 becomes LLVM's escape for it, which in a string or a name means the
   * same byte.
   */
  private static String decode(byte[] bytes) {
    var plain = new String(bytes, UTF_8);
    if (plain.indexOf('\uFFFD') < 0) {
      return plain;
    }
    var decoder = UTF_8.newDecoder();
    var in = ByteBuffer.wrap(bytes);
    var part = CharBuffer.allocate(1 << 16);
    var text = new StringBuilder(bytes.length);
    while (in.hasRemaining()) {
      boolean stray = decoder.decode(in, part.clear(), true).isError();
      text.append(part.array(), 0, part.position())
          .append(stray ? "\\%02X".formatted(in.get()) : "");
    }
    return text.toString();
  }
}
