package dev.irlens.passes.lit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.bitcode.Producer;
import dev.irlens.passes.mir.MirInput;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Mirror;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.Refusal;
import dev.irlens.passes.tool.Scratch;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the commands of one test in a temporary directory. The text being edited stands in for the
 * file, and copies for the files beside it.
 */
final class Interpreter {
  private static final int LONGEST_OUTPUT = 1 << 20;
  private static final String BITCODE_FOR_FILECHECK =
      "FileCheck was given bitcode. Add -S to opt, or pipe it through llvm-dis.";
  private static final Shell.Redirection PIPE = new Shell.Redirection("|", "");
  private static final Shell.Redirection TERMINAL = new Shell.Redirection("terminal", "");

  /** A command that did not do what the test wants. */
  record Fault(String tool, Outcome outcome, String reason) {}

  private final Cancellation cancellation;
  private final Programs programs;
  private final Mirror mirror;
  private final Folder folder;
  private final Path copy;
  private final Substitutions substitutions;
  private final Map<String, String> exported = new HashMap<>();
  private final StringBuilder transcript = new StringBuilder();
  private final List<Checked> checked = new ArrayList<>();
  private Span place = new Span(0, 0);

  Interpreter(
      Snapshot snapshot, @Nullable Path file, Scratch scratch, Llvm llvm, Programs programs) {
    cancellation = llvm.cancellation();
    this.programs = programs;
    mirror = new Mirror(scratch.path());
    folder = new Folder(scratch.path(), mirror);
    boolean isIr = snapshot.mir() == null;
    copy =
        scratch.write(
            file != null ? file.getFileName().toString() : isIr ? "test.ll" : "test.mir",
            isIr ? Extract.whole(snapshot).bytes() : MirInput.bytes(snapshot.written()));
    substitutions = new Substitutions(llvm.toolchain(), programs, mirror, copy, file);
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
   * Runs a line whose {@code %if} is decided. Throws {@link Shell.Unsupported} before anything has
   * run if the line cannot be read, and when a command turns out to be one that is not run.
   */
  Optional<Fault> run(Script.Line line) {
    place = line.span();
    var pipes = Shell.parse(substitutions.inCommand(line.command()));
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
    var step = Step.of(command.words());
    if (Builtins.named(step.program()) == null && !step.program().equals("export")) {
      Substitutions.requireKnown(step.program());
      programs.require(step.program());
      if (!step.program().equals("FileCheck")) {
        step.arguments().forEach(Substitutions::requireKnown);
      }
    }
    command.words().forEach(substitutions::inWord);
    command.redirections().forEach(redirection -> substitutions.inWord(redirection.file()));
  }

  private Optional<Fault> run(Shell.Pipe pipe) {
    var data = new byte[0];
    for (var command : pipe.commands()) {
      transcript.append("$ ").append(String.join(" ", command.words())).append('\n');
      var step = Step.of(command.words());
      Outcome outcome;
      try {
        outcome = redirected(substituted(step, command), command.redirections(), data);
      } catch (IOException | InvalidPathException e) {
        outcome = failureToUse(e);
        transcript.append(outcome.errors());
        return Optional.of(new Fault(step.program(), outcome, ""));
      }
      boolean gotBitcode = Producer.isBitcode(data);
      data = outcome.output();
      var printed = outcome.text();
      transcript
          .append(gotBitcode && step.program().equals("FileCheck") ? "" : outcome.errors())
          .append(printed.startsWith("BC") ? "(bitcode)\n" : printed);
      if (!step.expected().isMetBy(outcome) && gotBitcode && step.program().equals("FileCheck")) {
        return Optional.of(new Fault(step.program(), outcome, BITCODE_FOR_FILECHECK));
      } else if (!step.expected().isMetBy(outcome)) {
        var log = mirror.revealed(outcome.errors() + (outcome.succeeded() ? "" : printed));
        var whole =
            new Outcome(
                outcome.ending(),
                outcome.status(),
                new byte[0],
                log,
                Map.of(),
                mirror.revealed(outcome.stack()));
        return Optional.of(new Fault(step.program(), whole, complaint(step, outcome)));
      }
    }
    return Optional.empty();
  }

  private Step substituted(Step step, Shell.Command command) throws IOException {
    var arguments = new ArrayList<String>();
    for (var word : step.arguments()) {
      var text = substitutions.inWord(word);
      boolean expands = command.wildcards().contains(word);
      arguments.addAll(expands ? folder.expand(text, new Budget(cancellation)) : List.of(text));
    }
    var environment = new HashMap<>(exported);
    environment.putAll(step.environment());
    if (step.expected() == Step.Expected.CRASH) {
      environment.put("LLVM_DISABLE_SYMBOLIZATION", "1");
    }
    return new Step(step.program(), arguments, step.expected(), environment);
  }

  /** Empty where the tool's own messages say it. */
  private String complaint(Step step, Outcome outcome) {
    var program = step.program();
    if (step.expected() == Step.Expected.CRASH) {
      return program + " was expected to crash.";
    } else if (outcome.succeeded()) {
      return program + " was expected to fail.";
    } else if (!outcome.errors().isEmpty()) {
      return "";
    }
    var words = String.join(" ", step.arguments());
    return switch (program) {
      case "grep", "egrep", "fgrep" -> "No line matches: " + program + " " + words;
      case "diff", "cmp" -> "The files differ: " + program + " " + words;
      case "test" -> "This does not hold: test " + words;
      default -> "";
    };
  }

  /** A missing file is the line's fault, and a full disk is not. */
  private Outcome failureToUse(Exception cause) {
    if (cause instanceof IOException failure) {
      Scratch.blameMachineFor(failure);
    }
    var message = "error: cannot use " + lasting(String.valueOf(cause.getMessage())) + "\n";
    return new Outcome(Outcome.Ending.EXITED, 1, new byte[0], message, Map.of());
  }

  private Outcome redirected(Step step, List<Shell.Redirection> redirections, byte[] piped)
      throws IOException {
    var input = piped;
    var out = PIPE;
    var err = TERMINAL;
    for (var each : redirections) {
      switch (each.operator()) {
        case "<" -> input = folder.read(substitutions.inWord(each.file()));
        case "2>&1" -> err = out;
        case ">&2", "1>&2" -> out = err;
        case "2>", "2>>" -> err = each;
        default -> {
          out = each;
          err = each.operator().contains("&") ? each : err;
        }
      }
    }
    var outcome = execute(step, input, out.equals(err));
    var streams = new HashMap<Shell.Redirection, byte[]>(Map.of(out, outcome.output()));
    streams.merge(err, outcome.errors().getBytes(UTF_8), Bytes::concat);
    for (var stream : streams.entrySet()) {
      var target = stream.getKey();
      if (!target.file().isEmpty()) {
        var mode =
            target.operator().endsWith(">>")
                ? StandardOpenOption.APPEND
                : StandardOpenOption.TRUNCATE_EXISTING;
        folder.write(substitutions.inWord(target.file()), stream.getValue(), mode);
      }
    }
    return new Outcome(
        outcome.ending(),
        outcome.status(),
        streams.getOrDefault(PIPE, new byte[0]),
        new String(streams.getOrDefault(TERMINAL, new byte[0]), UTF_8),
        Map.of(),
        outcome.stack());
  }

  private Outcome execute(Step step, byte[] input, boolean mergeErrors) throws IOException {
    var program = step.program();
    var builtin = Builtins.named(program.equals("export") ? "true" : program);
    if (program.equals("export")) {
      exported.putAll(step.environment());
    }
    if (builtin != null) {
      var call = new Call(program, step.arguments(), input, folder, new Budget(cancellation));
      try {
        int status = builtin.run(call);
        return new Outcome(Outcome.Ending.EXITED, status, call.output(), "", Map.of());
      } catch (IOException e) {
        return failureToUse(e);
      }
    }
    outputs(step.arguments()).forEach(folder::writable);
    var arguments = mirror.filled(step.arguments());
    var outcome =
        programs.run(program, arguments, step.environment(), folder.current(), input, mergeErrors);
    if (program.equals("FileCheck")) {
      record(step.arguments(), input, outcome);
    }
    return outcome;
  }

  private void record(List<String> arguments, byte[] piped, Outcome outcome) {
    var input = piped;
    for (int i = 0; i < arguments.size(); i++) {
      var flag = arguments.get(i).split("=", 2);
      if (flag[0].matches("--?input-file") && (flag.length > 1 || i + 1 < arguments.size())) {
        var name = flag.length > 1 ? flag[1] : arguments.get(i + 1);
        try {
          input = name.equals("-") ? piped : folder.read(name);
        } catch (IOException e) {
          // FileCheck has said so, and checked nothing.
          return;
        }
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
}
