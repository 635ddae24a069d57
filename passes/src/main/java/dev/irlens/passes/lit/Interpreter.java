package dev.irlens.passes.lit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the commands of one test in a temporary directory. The text being edited stands in for the
 * file.
 */
final class Interpreter {
  private static final Pattern TOOL =
      Pattern.compile(
          "opt|llc|FileCheck|count|split-file|verify-uselistorder|obj2yaml|yaml2obj|llvm-(?!lit$|reduce$|exegesis$|jitlink$|rtdyld$)[\\w-]+");
  private static final Pattern SUBSTITUTION =
      Pattern.compile("%(?:%|\\{/?[sStTp]}|/?(?:basename_t|[sStTp])(?![a-z_]{3})|\\{[^}]*}|\\w+)");
  private static final int LONGEST_OUTPUT = 1 << 20;

  /** A command that did not do what the test wants. */
  record Fault(String tool, Outcome outcome, String reason) {}

  private final Llvm llvm;
  private final Path root;
  private final Path copy;
  private final @Nullable Path file;
  private final StringBuilder transcript = new StringBuilder();
  private Path directory;

  Interpreter(Snapshot snapshot, @Nullable Path file, Scratch scratch, Llvm llvm) {
    this.llvm = llvm;
    this.file = file;
    root = scratch.path();
    directory = root;
    copy =
        scratch.write(
            file == null ? "test.ll" : file.getFileName().toString(),
            Extract.whole(snapshot).bytes());
  }

  Path copy() {
    return copy;
  }

  /** What has been printed since the last call. */
  String transcript() {
    var text = transcript.substring(0, Math.min(transcript.length(), LONGEST_OUTPUT));
    transcript.setLength(0);
    return text;
  }

  /** Throws {@link Shell.Unsupported} before anything has run, if any of the line cannot be. */
  Optional<Fault> run(String line) {
    var pipes = Shell.parse(line);
    for (var command : pipes.stream().flatMap(pipe -> pipe.commands().stream()).toList()) {
      var program =
          command.words().stream()
              .dropWhile(word -> word.equals("not") || word.equals("--crash"))
              .findFirst()
              .orElse("not");
      if (!TOOL.matcher(program).matches() && !program.matches("cd|rm|mkdir")) {
        throw new Shell.Unsupported(
            program + " is not one of LLVM's tools, and nothing else is run");
      } else if (TOOL.matcher(program).matches() && !llvm.toolchain().has(program)) {
        throw new Shell.Unsupported(llvm.toolchain() + " has no " + program);
      } else if (command.words().stream().anyMatch(word -> word.matches("%[SpTt].*[*?].*"))) {
        throw new Shell.Unsupported("irlens does not expand its wildcards");
      }
      Stream.concat(
              command.words().stream(),
              command.redirections().stream().map(Shell.Redirection::file))
          .forEach(this::substitute);
    }
    var fault = Optional.<Fault>empty();
    for (var pipe : pipes) {
      if (pipe.after().equals(";") || pipe.after().equals("||") == fault.isPresent()) {
        fault = run(pipe);
      }
    }
    return fault;
  }

  private Optional<Fault> run(Shell.Pipe pipe) {
    var data = new byte[0];
    for (var command : pipe.commands()) {
      var words = new ArrayList<>(command.words().stream().map(this::substitute).toList());
      transcript.append("$ ").append(String.join(" ", command.words())).append('\n');
      boolean inverted = false;
      boolean wantsCrash = false;
      while (words.get(0).equals("not") || words.get(0).equals("--crash")) {
        wantsCrash |= words.get(0).equals("--crash");
        inverted ^= words.remove(0).equals("not");
      }
      var tool = words.remove(0);
      Outcome outcome;
      try {
        outcome = redirected(tool, words, command.redirections(), data);
      } catch (IOException | InvalidPathException e) {
        outcome =
            new Outcome(
                Outcome.Ending.EXITED,
                1,
                new byte[0],
                "error: cannot use " + e.getMessage(),
                Map.of());
        inverted = false;
        wantsCrash = false;
      }
      data = outcome.output();
      transcript
          .append(outcome.errors())
          .append(outcome.text().startsWith("BC") ? "(bitcode)\n" : outcome.text());
      var whole =
          new Outcome(
              outcome.ending(),
              outcome.status(),
              new byte[0],
              outcome.errors() + (outcome.succeeded() ? "" : outcome.text()),
              Map.of());
      boolean crashed =
          outcome.ending() != Outcome.Ending.EXITED
              || outcome.status() > 128
              || outcome.status() < 0;
      if (wantsCrash ? !crashed : crashed || outcome.succeeded() == inverted) {
        return Optional.of(
            new Fault(
                tool,
                whole,
                wantsCrash
                    ? tool + " was expected to crash."
                    : outcome.succeeded() ? tool + " was expected to fail." : ""));
      }
    }
    return Optional.empty();
  }

  private Outcome redirected(
      String tool, List<String> arguments, List<Shell.Redirection> redirections, byte[] piped)
      throws IOException {
    var input = piped;
    var pipe = new Shell.Redirection("|", "");
    var terminal = new Shell.Redirection("terminal", "");
    var out = pipe;
    var err = terminal;
    for (var each : redirections) {
      switch (each.operator()) {
        case "<" -> input = Files.readAllBytes(path(each));
        case "2>&1" -> err = out;
        case ">&2", "1>&2" -> out = err;
        case "2>", "2>>" -> err = each;
        default -> {
          out = each;
          err = each.operator().contains("&") ? each : err;
        }
      }
    }
    outputs(arguments).forEach(name -> inside(directory.resolve(name)));
    var outcome =
        TOOL.matcher(tool).matches()
            ? llvm.runIn(directory, tool, arguments, input, out.equals(err))
            : builtIn(tool, arguments);
    var streams = new HashMap<Shell.Redirection, byte[]>(Map.of(out, outcome.output()));
    streams.merge(err, outcome.errors().getBytes(UTF_8), Bytes::concat);
    for (var stream : streams.entrySet()) {
      if (!stream.getKey().file().isEmpty() && !stream.getKey().file().equals("/dev/null")) {
        var mode =
            stream.getKey().operator().endsWith(">>")
                ? StandardOpenOption.APPEND
                : StandardOpenOption.TRUNCATE_EXISTING;
        Files.write(
            inside(path(stream.getKey())),
            stream.getValue(),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE,
            mode);
      }
    }
    return new Outcome(
        outcome.ending(),
        outcome.status(),
        streams.getOrDefault(pipe, new byte[0]),
        new String(streams.getOrDefault(terminal, new byte[0]), UTF_8),
        Map.of());
  }

  /** The files that a tool is told to write its result to. */
  private static Stream<String> outputs(List<String> arguments) {
    return IntStream.range(0, arguments.size())
        .filter(
            i ->
                arguments.get(i).matches("--?(o|output)=.+")
                    || (i > 0 && arguments.get(i - 1).matches("--?(o|output)")))
        .mapToObj(i -> arguments.get(i).replaceFirst("^--?(o|output)=", ""))
        .filter(name -> !name.equals("-") && !name.equals("/dev/null"));
  }

  private Outcome builtIn(String name, List<String> arguments) throws IOException {
    for (var argument : arguments.stream().filter(each -> !each.startsWith("-")).toList()) {
      var path = inside(directory.resolve(argument));
      switch (name) {
        case "cd" -> directory = path;
        case "mkdir" -> Files.createDirectories(path);
        default -> Scratch.delete(path);
      }
    }
    return new Outcome(Outcome.Ending.EXITED, 0, new byte[0], "", Map.of());
  }

  /**
   * A line runs on every edit, also while it is half typed, so it gets no say over the user's
   * files.
   */
  private Path inside(Path path) {
    if (!path.normalize().startsWith(root) || path.normalize().equals(root)) {
      throw new Shell.Unsupported("it would change " + path + ", which is not a temporary file");
    }
    return path;
  }

  private Path path(Shell.Redirection redirection) {
    return directory.resolve(substitute(redirection.file()));
  }

  private String substitute(String word) {
    return SUBSTITUTION
        .matcher(word)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    switch (found.group().replaceAll("^%|[{}/]", "")) {
                      case "%" -> "%";
                      // With more after it, as in %s.bc, it names a file beside the real one.
                      case "s" -> (found.end() == word.length() ? copy : saved()).toString();
                      case "S", "p" -> String.valueOf(saved().getParent());
                      case "t" -> copy + ".tmp";
                      case "T" -> root.toString();
                      case "basename_t" -> copy.getFileName().toString();
                      default -> {
                        if (found
                            .group()
                            .matches(
                                "%(\\{.*|if|ptxas|python|(load|llvm|shlib|plugin|llc_)\\w*|\\w+_triple)")) {
                          throw new Shell.Unsupported(
                              "only lit's configuration knows " + found.group());
                        }
                        yield found.group();
                      }
                    }));
  }

  private Path saved() {
    if (file == null) {
      throw new Shell.Unsupported("it needs the folder of a file that is not saved");
    }
    return file.toAbsolutePath();
  }
}
