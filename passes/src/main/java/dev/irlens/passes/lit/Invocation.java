package dev.irlens.passes.lit;

import static java.util.Objects.requireNonNullElse;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.tool.Trust;
import dev.irlens.passes.transform.Pipeline;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a RUN line asks of {@code opt} and {@code llc} for the file itself, so that irlens can run
 * the same.
 *
 * @param pipeline none where {@code llc} reads the file directly
 * @param llcFlags none where the line generates no code
 * @param stoppedLlc the flags of an {@code llc} that stops early and prints machine IR, or none
 * @param leftOut the flags that would be read with trust
 */
public record Invocation(
    Span line,
    Optional<Pipeline> pipeline,
    Optional<List<String>> llcFlags,
    List<String> stoppedLlc,
    MachineVerifier verifier,
    List<String> leftOut) {
  private static final Pattern HARMLESS =
      Pattern.compile(
          "-(?:(?:mtriple|mcpu|mattr|march)=[\\w.,+-]*|O[0-3]|stop-(?:after|before)=[\\w,-]+)");
  private static final Pattern TARGET_OF_OPT =
      Pattern.compile("-(?:mtriple|mcpu|mattr)=[\\w.,+-]*");
  private static final Pattern TAKES_VALUE =
      Pattern.compile(
          "-(?:mtriple|mcpu|mattr|march|passes|p|o|load|load-pass-plugin|filetype|run-pass|stop-\\w+|start-\\w+)");

  /** Flags that only choose what is printed or where to. */
  private static final Pattern OUTPUT =
      Pattern.compile(
          "-(?:S|f|o=.*|disable-output|filetype=.*|(?:print|debug|pass-remarks|stats|time-|asm-verbose|verify-machineinstrs|show-).*|passes=.*|p=.*|O[sz])?");

  /** What only lit's configuration can decide. */
  private static final Pattern CONDITIONAL = Pattern.compile("%(?:if|else)\\b.*?%}");

  /** With these {@code llc} gives no assembly for IR. */
  private static final Pattern PARTIAL =
      Pattern.compile("-(?:run-pass|stop-\\w+|start-\\w+|passes)=.*");

  private static final String CHOSEN_PASSES = "it chooses which passes of llc run";

  /**
   * In the order of the text. Without trust only the triple, CPU, features, level and passes are
   * read, as other flags can run code or write files.
   */
  public static List<Invocation> in(Script script, Trust trust, @Nullable Path folder) {
    var found = new ArrayList<Invocation>();
    if (script.conditions().containsKey("XFAIL")) {
      return found;
    }
    for (var line : script.lines()) {
      try {
        for (var pipe : Shell.parse(CONDITIONAL.matcher(line.command()).replaceAll(""))) {
          of(line.span(), pipe.commands(), trust, folder).ifPresent(found::add);
        }
      } catch (Shell.Unsupported e) {
        // Its lens says why.
      }
    }
    return found;
  }

  /** Whether its flags and passes could make a tool write a file. */
  public boolean mayWrite() {
    var flags = new ArrayList<>(llcFlags.orElse(List.of()));
    flags.addAll(stoppedLlc);
    pipeline.ifPresent(passes -> flags.addAll(passes.allFlags()));
    return !flags.stream().allMatch(HARMLESS.asMatchPredicate())
        || pipeline.filter(Pipeline::reachesOutside).isPresent();
  }

  private static Optional<Invocation> of(
      Span line, List<Shell.Command> commands, Trust trust, @Nullable Path folder) {
    var first = commands.get(0);
    if (!first.words().contains("%s")
        && !first.redirections().contains(new Shell.Redirection("<", "%s"))) {
      return Optional.empty();
    }
    Pipeline pipeline = null;
    var leftOut = new ArrayList<String>();
    var stoppedLlc = List.<String>of();
    for (int i = 0; i < commands.size(); i++) {
      var command = commands.get(i);
      var tool = command.words().get(0);
      var flags = flagsOf(command, folder);
      boolean compiles = tool.equals("llc") && flags.stream().noneMatch(PARTIAL.asMatchPredicate());
      boolean stops =
          tool.equals("llc")
              && !compiles
              && flags.stream()
                  .filter(PARTIAL.asMatchPredicate())
                  .allMatch(flag -> flag.startsWith("-stop-"));
      if (!trust.granted() && (compiles || stops || tool.equals("opt"))) {
        flags.stream().filter(Invocation::needsTrust).forEach(leftOut::add);
      }
      if (compiles) {
        var llcFlags = withTriple(pipeline, kept(flags, trust));
        return Optional.of(
            new Invocation(
                line,
                Optional.ofNullable(pipeline),
                Optional.of(llcFlags),
                List.of(),
                MachineVerifier.in(flags),
                leftOut));
      } else if (tool.equals("llc")) {
        stoppedLlc = stops ? withTriple(pipeline, kept(flags, trust)) : List.of();
        // The file is meant for this line's target, and so is not to be compiled for the host.
        var target = flags.stream().filter(TARGET_OF_OPT.asMatchPredicate()).toList();
        var standIn = stops ? Pipeline.beforeStoppedLlc() : Pipeline.onlyVerifying(CHOSEN_PASSES);
        pipeline = requireNonNullElse(pipeline, standIn.withFlags(target));
        break;
      } else if (tool.equals("opt")) {
        var step = step(flags, trust);
        var why = step.whyIncomplete();
        if (why != null) {
          pipeline = pipeline == null ? step : pipeline.cutShort(why);
          break;
        }
        pipeline = pipeline == null ? step : pipeline.then(step);
      } else if (!tool.equals("llvm-as") && !tool.equals("llvm-dis")) {
        if (pipeline != null && runsOpt(commands.subList(i, commands.size()))) {
          pipeline = pipeline.cutShort("it pipes the module through " + tool);
        }
        break;
      }
    }
    return pipeline == null
        ? Optional.empty()
        : Optional.of(
            new Invocation(
                line,
                Optional.of(pipeline),
                Optional.empty(),
                stoppedLlc,
                MachineVerifier.USUAL,
                leftOut));
  }

  private static boolean runsOpt(List<Shell.Command> commands) {
    return commands.stream().anyMatch(command -> command.words().contains("opt"));
  }

  /** It only verifies where irlens cannot or may not run what {@code opt} is asked to. */
  private static Pipeline step(List<String> flags, Trust trust) {
    var passes = passes(flags);
    var step =
        new Pipeline(
            passes.orElse(Pipeline.VERIFY),
            kept(flags, trust).stream().filter(flag -> !flag.matches("-O\\d")).toList());
    if (passes.isEmpty() && flags.stream().anyMatch(Invocation::needsTrust)) {
      // The passes of the legacy manager are flags, and do not mix with -passes.
      return Pipeline.onlyVerifying("it gives opt flags but no -passes");
    }
    boolean reachesOutside =
        step.reachesOutside() || flags.stream().anyMatch(flag -> flag.startsWith("-load"));
    if (reachesOutside && !trust.granted()) {
      return Pipeline.onlyVerifying(
          "its passes load a plugin or write a file, and the workspace is not trusted");
    }
    return step;
  }

  /** The triple that {@code opt} is given goes on to {@code llc} in the module. */
  private static List<String> withTriple(@Nullable Pipeline before, List<String> llcFlags) {
    if (before == null || llcFlags.stream().anyMatch(flag -> flag.matches("-m(triple|arch)=.*"))) {
      return llcFlags;
    }
    var triples = before.allFlags().stream().filter(flag -> flag.startsWith("-mtriple="));
    return Stream.concat(triples, llcFlags.stream()).toList();
  }

  /** Each flag with one dash, and with its value after an equals sign. */
  private static List<String> flagsOf(Shell.Command command, @Nullable Path folder) {
    var flags = new ArrayList<String>();
    var words = new ArrayDeque<>(command.words().subList(1, command.words().size()));
    while (!words.isEmpty()) {
      var word = words.pop().replaceFirst("^--", "-").replaceFirst("^-O=", "-O");
      if (word.startsWith("-")) {
        // The tools take one input, so any other bare word is a value.
        boolean valueFollows =
            !words.isEmpty()
                && !word.contains("=")
                && (TAKES_VALUE.matcher(word).matches()
                    || words.getFirst().matches("[^-%].*|-\\d+|%[SpTt].*"));
        var flag = valueFollows ? word + "=" + words.pop() : word;
        flags.add(
            folder == null
                ? flag
                : flag.replace("%S", folder.toString()).replace("%p", folder.toString()));
      }
    }
    return flags;
  }

  private static Optional<String> passes(List<String> flags) {
    String passes = null;
    for (var flag : flags) {
      if (flag.matches("-O[0-3sz]")) {
        passes = "default<" + flag.substring(1) + ">";
      } else if (flag.matches("-(passes|p)=.+")) {
        passes = flag.substring(flag.indexOf('=') + 1);
      }
    }
    return Optional.ofNullable(passes);
  }

  private static List<String> kept(List<String> flags, Trust trust) {
    return flags.stream()
        .filter(flag -> HARMLESS.matcher(flag).matches() || (trust.granted() && needsTrust(flag)))
        .toList();
  }

  /** Whether a flag bears on the result, and is not known to be harmless. */
  private static boolean needsTrust(String flag) {
    return !HARMLESS.matcher(flag).matches()
        && !flag.contains("%")
        && !OUTPUT.matcher(flag).matches();
  }
}
