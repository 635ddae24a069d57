package dev.irlens.server.query;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Target;
import dev.irlens.passes.transform.Pipeline;
import dev.irlens.server.settings.Choice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How runs are named, for scripts and for people. */
final class RunNames {
  private RunNames() {}

  /**
   * The target, the flags of {@code llc}, the passes and the flags of {@code opt}: "gfx90a -O0
   * passes=none". It depends on no other run, so a baseline finds it when RUN lines come and go.
   */
  static String id(Choice choice, Target target, @Nullable Path file) {
    var words = new ArrayList<String>();
    if (choice.generatesCode()) {
      words.add(requireNonNullElse(choice.target(), target.name()));
      words.addAll(choice.llcFlags());
      words.remove("-mcpu=" + target.name());
    } else {
      words.add("opt");
    }
    for (var step = choice.pipeline(); step != null; step = step.next()) {
      words.add("passes=" + step.passes());
      words.addAll(step.flags());
    }
    var folder = file == null ? null : file.toAbsolutePath().getParent();
    return words.stream().map(word -> portable(word, folder)).collect(joining(" "));
  }

  /** The target's label, with the flags in which it differs from others of the same label. */
  static String label(Target target, List<Target> all) {
    var alike =
        all.stream()
            .filter(other -> other.label().equals(target.label()))
            .map(RunNames::flagsOf)
            .toList();
    var words = new ArrayList<>(List.of(target.label()));
    words.addAll(notInAll(flagsOf(target), alike));
    return String.join(" ", words);
  }

  /** The flags of {@code opt} in which a choice differs from others that would have its title. */
  static List<String> tellingFlags(Choice choice, List<Choice> ofSameTarget) {
    var alike =
        ofSameTarget.stream()
            .map(Choice::pipeline)
            .filter(other -> other.allPasses().equals(choice.pipeline().allPasses()))
            .map(Pipeline::allFlags)
            .toList();
    return notInAll(choice.pipeline().allFlags(), alike);
  }

  /** The label has the level already. */
  private static List<String> flagsOf(Target target) {
    return Stream.concat(target.machineFlags().stream(), target.llcFlags().stream())
        .filter(flag -> !flag.matches("-O\\d"))
        .distinct()
        .toList();
  }

  private static List<String> notInAll(List<String> flags, List<List<String>> others) {
    return flags.stream()
        .filter(flag -> !others.stream().allMatch(other -> other.contains(flag)))
        .toList();
  }

  /** The one whose id some words are, or else those whose ids have the words. */
  static <T> List<T> picked(String words, List<T> all, Function<T, String> idOf) {
    var exact = all.stream().filter(each -> idOf.apply(each).equals(words)).toList();
    return exact.isEmpty()
        ? all.stream().filter(each -> fits(words, idOf.apply(each))).toList()
        : exact;
  }

  /** Whether some words pick a run: they are its id, or are all among the words of that. */
  static boolean fits(String words, String id) {
    var own = List.of(id.split(" "));
    return Arrays.stream(words.strip().split(" +"))
        .allMatch(word -> own.contains(word) || own.contains("passes=" + word));
  }

  /** Without what differs between two checkouts. */
  private static String portable(String word, @Nullable Path folder) {
    if (word.matches("--?load(-pass-plugin)?=.*")) {
      return word.replaceFirst("=.*[/\\\\]", "=");
    }
    return folder == null || folder.getParent() == null
        ? word
        : word.replace(folder.toString(), "%S");
  }
}
