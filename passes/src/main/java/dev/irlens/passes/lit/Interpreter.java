package dev.irlens.passes.lit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Mirror;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Refusal;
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
 * file, and copies for the files beside it.
 */
final class Interpreter {
  private static final Pattern TOOL =
      Pattern.compile(
          "opt|llc|FileCheck|count|split-file|verify-uselistorder|obj2yaml|yaml2obj|llvm-(?!lit$|reduce$|exegesis$|jitlink$|rtdyld$)[\\w-]+");
  private static final Pattern SUBSTITUTION =
      Pattern.compile("%(?:%|\\{/?[sStTp]}|/?(?:basename_t|[sStTp])(?![a-z_]{3})|\\{[^}]*}|\\w+)");
  private static final Pattern CONFIGURED =
      Pattern.compile(
          "%(\\{(?!/?[sStTp]}).*|if|ptxas|python|(load|llvm|shlib|plugin|llc_)\\w*|\\w+_triple)");
  private static final int LONGEST_OUTPUT = 1 << 20;

  /** A command that did not do what the test wants. */
  record Fault(String tool, Outcome outcome, String reason) {}

  /** What {@code not} and {@code not --crash} ask of the command after them. */
  private enum Expected {
    SUCCESS,
    FAILURE,
    CRASH;

    static Expected takeFrom(List<String> words) {
      boolean inverted = false;
      boolean crash = false;
      while (words.get(0).equals("not") || words.get(0).equals("--crash")) {
        crash |= words.get(0).equals("--crash");
        inverted ^= words.remove(0).equals("not");
      }
      if (crash) {
        return CRASH;
      }
      return inverted ? FAILURE : SUCCESS;
    }

    boolean isMetBy(Outcome outcome) {
      boolean crashed =
          outcome.ending() != Outcome.Ending.EXITED
              || outcome.status() > 128
              || outcome.status() < 0;
      return switch (this) {
        case SUCCESS -> outcome.succeeded();
        case FAILURE -> !outcome.succeeded() && !crashed;
        case CRASH -> crashed;
      };
    }

    /** Empty where the tool's own messages say it. */
    String complaint(String tool, Outcome outcome) {
      if (this == CRASH) {
        return tool + " was expected to crash.";
      }
      return outcome.succeeded() ? tool + " was expected to fail." : "";
    }
  }

  private final Llvm llvm;
  private final Path root;
  private final Mirror mirror;
  private final Path copy;
  private final @Nullable Path file;
  private final StringBuilder transcript = new StringBuilder();
  private final List<Checked> checked = new ArrayList<>();
  private Path directory;
  private Span place = new Span(0, 0);

  Interpreter(Snapshot snapshot, @Nullable Path file, Scratch scratch, Llvm llvm) {
    this.llvm = llvm.confined();
    this.file = file;
    root = scratch.path();
    mirror = new Mirror(root);
    directory = root;
    copy =
        scratch.write(
            file == null ? "test.ll" : file.getFileName().toString(),
            Extract.whole(snapshot).bytes());
  }

  Path copy() {
    return copy;
  }

  List<Checked> checked() {
    return checked;
  }

  /** What has been printed since the last call. */
  String transcript() {
    var text = transcript.substring(0, Math.min(transcript.length(), LONGEST_OUTPUT));
    transcript.setLength(0);
    return mirror.revealed(text);
  }

  /**
   * Throws {@link Shell.Unsupported} before anything has run if the line cannot be read, and when a
   * command turns out to write outside the temporary directory.
   */
  Optional<Fault> run(Script.Line line) {
    place = line.span();
    var pipes = Shell.parse(line.command());
    for (var pipe : pipes) {
      pipe.commands().forEach(this::requireSupported);
    }
    var fault = Optional.<Fault>empty();
    try {
      for (var pipe : pipes) {
        if (pipe.after().equals(";") || pipe.after().equals("||") == fault.isPresent()) {
          fault = run(pipe);
        }
      }
    } catch (Refusal e) {
      throw new Shell.Unsupported(mirror.revealed(e.reason()));
    }
    return fault;
  }

  private void requireSupported(Shell.Command command) {
    var program =
        command.words().stream()
            .dropWhile(word -> word.equals("not") || word.equals("--crash"))
            .findFirst()
            .orElse("not");
    boolean isTool = TOOL.matcher(program).matches();
    if (!isTool && !program.matches("cd|rm|mkdir")) {
      throw new Shell.Unsupported(program + " is not one of LLVM's tools, and nothing else is run");
    }
    if (isTool && !llvm.toolchain().has(program)) {
      throw new Shell.Unsupported(llvm.toolchain() + " has no " + program);
    }
    if (command.words().stream().anyMatch(word -> word.matches("%[SpTt].*[*?].*"))) {
      throw new Shell.Unsupported("irlens does not expand its wildcards");
    }
    command.words().forEach(this::substitute);
    command.redirections().forEach(redirection -> substitute(redirection.file()));
  }

  private Optional<Fault> run(Shell.Pipe pipe) {
    var data = new byte[0];
    for (var command : pipe.commands()) {
      var words = new ArrayList<>(command.words().stream().map(this::substitute).toList());
      transcript.append("$ ").append(String.join(" ", command.words())).append('\n');
      var expected = Expected.takeFrom(words);
      var tool = words.remove(0);
      Outcome outcome;
      try {
        outcome = redirected(tool, words, command.redirections(), data);
      } catch (IOException | InvalidPathException e) {
        outcome = failureToUse(e);
        expected = Expected.SUCCESS;
      }
      data = outcome.output();
      var printed = outcome.text();
      transcript
          .append(outcome.errors())
          .append(printed.startsWith("BC") ? "(bitcode)\n" : printed);
      if (!expected.isMetBy(outcome)) {
        var log = mirror.revealed(outcome.errors() + (outcome.succeeded() ? "" : printed));
        var whole = new Outcome(outcome.ending(), outcome.status(), new byte[0], log, Map.of());
        return Optional.of(new Fault(tool, whole, expected.complaint(tool, outcome)));
      }
    }
    return Optional.empty();
  }

  /** A missing file is the line's fault, and a full disk is not. */
  private static Outcome failureToUse(Exception cause) {
    if (cause instanceof IOException failure) {
      Scratch.blameMachineFor(failure);
    }
    var message = "error: cannot use " + cause.getMessage();
    return new Outcome(Outcome.Ending.EXITED, 1, new byte[0], message, Map.of());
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
        case "<" -> input = read(path(each));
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
            ? llvm.runIn(directory, tool, mirror.filled(arguments), input, out.equals(err))
            : builtIn(tool, arguments);
    if (tool.equals("FileCheck")) {
      record(arguments, input, outcome);
    }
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

  private void record(List<String> arguments, byte[] piped, Outcome outcome) throws IOException {
    var input = piped;
    for (int i = 0; i < arguments.size(); i++) {
      var flag = arguments.get(i).split("=", 2);
      if (flag[0].matches("--?input-file") && (flag.length > 1 || i + 1 < arguments.size())) {
        var name = flag.length > 1 ? flag[1] : arguments.get(i + 1);
        input = name.equals("-") ? piped : read(directory.resolve(name));
      }
    }
    checked.add(
        new Checked(
            place,
            arguments.stream().map(this::lasting).toList(),
            new String(input, UTF_8),
            outcome.status(),
            lasting(outcome.errors() + outcome.text())));
  }

  private String lasting(String text) {
    return mirror.revealed(text.replace(copy + ".tmp", "%t").replace(copy.toString(), "%s"));
  }

  /** The tool is given only the bytes, so the user's own file serves. */
  private byte[] read(Path path) throws IOException {
    return Files.readAllBytes(
        Files.exists(path) ? path : Path.of(mirror.revealed(path.toString())));
  }

  /** The files that a tool is plainly told to write. The others are caught as it runs. */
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
    var normal = path.normalize();
    if (!normal.startsWith(root) || normal.equals(root) || mirror.holds(normal)) {
      throw new Shell.Unsupported(
          "it would change "
              + mirror.revealed(path.toString())
              + ", which is not a temporary file");
    }
    return normal;
  }

  private Path path(Shell.Redirection redirection) {
    return directory.resolve(substitute(redirection.file()));
  }

  private String substitute(String word) {
    return SUBSTITUTION
        .matcher(word)
        .replaceAll(
            found -> Matcher.quoteReplacement(valueOf(found.group(), word.substring(found.end()))));
  }

  private String valueOf(String substitution, String after) {
    if (CONFIGURED.matcher(substitution).matches()) {
      throw new Shell.Unsupported("only lit's configuration knows " + substitution);
    }
    return switch (substitution.replaceAll("^%|[{}/]", "")) {
      case "%" -> "%";
      // With more after it, as in %s.bc, it names a file beside the real one.
      case "s" -> (after.isEmpty() ? copy : mirror.placeOf(saved())).toString();
      case "S", "p" -> mirror.placeOf(requireNonNull(saved().getParent())).toString();
      case "t" -> copy + ".tmp";
      case "T" -> root.toString();
      case "basename_t" -> copy.getFileName().toString();
      default -> substitution;
    };
  }

  private Path saved() {
    if (file == null) {
      throw new Shell.Unsupported("it needs the folder of a file that is not saved");
    }
    return file.toAbsolutePath();
  }
}
