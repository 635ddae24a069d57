package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.transform.Pipeline;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
 */
public record Invocation(Optional<Pipeline> pipeline, Optional<List<String>> llcFlags) {
  private static final Pattern HARMLESS =
      Pattern.compile("-(?:(?:mtriple|mcpu|mattr|march)=[\\w.,+-]*|O[0-3])");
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

  /**
   * Each with the first line that asks for it. Without trust only the triple, CPU, features, level
   * and passes are read, as other flags can run code or write files.
   */
  public static Map<Invocation, Span> in(Script script, boolean trusted, @Nullable Path folder) {
    var found = new LinkedHashMap<Invocation, Span>();
    for (var line :
        script.conditions().containsKey("XFAIL") ? List.<Script.Line>of() : script.lines()) {
      try {
        Shell.parse(CONDITIONAL.matcher(line.command()).replaceAll(""))
            .forEach(
                pipe ->
                    of(pipe.commands(), trusted, folder)
                        .ifPresent(each -> found.putIfAbsent(each, line.span())));
      } catch (Shell.Unsupported e) {
        // Its lens says why.
      }
    }
    return found;
  }

  private static Optional<Invocation> of(
      List<Shell.Command> commands, boolean trusted, @Nullable Path folder) {
    var first = commands.get(0);
    if (!first.words().contains("%s")
        && !first.redirections().contains(new Shell.Redirection("<", "%s"))) {
      return Optional.empty();
    }
    var opt = flagsOf("opt", first, folder);
    boolean feeds = opt.isPresent() || first.words().get(0).equals("llvm-as");
    var llc =
        commands.stream()
            .skip(feeds ? 1 : 0)
            .findFirst()
            .flatMap(command -> flagsOf("llc", command, folder))
            .filter(flags -> flags.stream().noneMatch(PARTIAL.asMatchPredicate()))
            .map(flags -> kept(flags, trusted));
    return opt.isPresent()
        ? Optional.of(after(opt.get(), llc, trusted))
        : llc.map(flags -> new Invocation(Optional.empty(), llc));
  }

  /**
   * Where irlens cannot or may not run what {@code opt} is asked to, nothing but the verifier runs.
   */
  private static Invocation after(List<String> opt, Optional<List<String>> llc, boolean trusted) {
    var passes = passes(opt);
    var pipeline =
        new Pipeline(
            passes.orElse("verify"),
            kept(opt, trusted).stream().filter(flag -> !flag.matches("-O\\d")).toList());
    // The passes of the legacy manager are flags, and do not mix with -passes.
    boolean legacy = passes.isEmpty() && !kept(opt, true).equals(kept(opt, false));
    boolean needsTrust =
        !trusted
            && (opt.stream().anyMatch(flag -> flag.startsWith("-load"))
                || pipeline.reachesOutside());
    if (legacy || needsTrust) {
      return new Invocation(Optional.of(new Pipeline("verify", List.of())), Optional.empty());
    }
    // The triple that opt is given goes on to llc in the module.
    var triple = pipeline.flags().stream().filter(flag -> flag.startsWith("-mtriple="));
    return new Invocation(
        Optional.of(pipeline),
        llc.map(
            flags ->
                flags.stream().anyMatch(flag -> flag.matches("-m(triple|arch)=.*"))
                    ? flags
                    : Stream.concat(triple, flags.stream()).toList()));
  }

  /** Each flag with one dash, and with its value after an equals sign. */
  private static Optional<List<String>> flagsOf(
      String tool, Shell.Command command, @Nullable Path folder) {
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
    return command.words().get(0).equals(tool) ? Optional.of(flags) : Optional.empty();
  }

  private static Optional<String> passes(List<String> flags) {
    return flags.stream()
        .filter(flag -> flag.matches("-(passes=|p=).+|-O[0-3sz]"))
        .map(
            flag ->
                flag.startsWith("-O")
                    ? "default<" + flag.substring(1) + ">"
                    : flag.substring(flag.indexOf('=') + 1))
        .reduce((earlier, later) -> later);
  }

  private static List<String> kept(List<String> flags, boolean trusted) {
    return flags.stream()
        .filter(
            flag ->
                HARMLESS.matcher(flag).matches()
                    || (trusted && !flag.contains("%") && !OUTPUT.matcher(flag).matches()))
        .toList();
  }
}
