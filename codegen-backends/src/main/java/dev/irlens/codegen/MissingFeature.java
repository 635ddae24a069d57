package dev.irlens.codegen;

import com.google.common.collect.Lists;
import dev.irlens.codegen.backend.Job;
import dev.irlens.model.document.FunctionAttributes;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the feature of a CPU without which {@code llc} fails on one of the CPU's intrinsics. */
final class MissingFeature {
  private static final String KEY = "target-features";
  private static final Pattern LISTED = Pattern.compile("(?m)^  (\\S+) +- ");

  /** These change how code is made, and add no instructions. */
  private static final Pattern NO_EXTENSION =
      Pattern.compile(
          ".*(-mode|soft-float|reserve-|call-saved-|slow|fast|prefer|false-deps|tuning).*");

  /** So many features are tried at once, before each of a group that cures is tried alone. */
  private static final int GROUP = 16;

  private final Job job;
  private final Name function;

  /** A feature with which the function was seen to compile, and the attribute that gives it. */
  record Cure(String feature, String attribute) {}

  private MissingFeature(Job job, Name function) {
    this.job = job;
    this.function = function;
  }

  static Optional<Cure> find(Job job, Site site) {
    var backend = job.target().backend();
    var callee = site.inst(job.snapshot()).map(inst -> inst.syntax().callee()).orElse(null);
    // A GPU has the instructions of its model, and no flag gives it more.
    if (backend.isGpu()
        || callee == null
        || backend.prefixes().stream().noneMatch(callee.spelling()::startsWith)) {
      return Optional.empty();
    }
    return new MissingFeature(job, site.function()).search(callee);
  }

  private Optional<Cure> search(Name intrinsic) {
    var features = features();
    var words = List.of(intrinsic.spelling().split("\\."));
    var named = features.stream().filter(each -> words.contains(each.replace(".", ""))).toList();
    var cure = firstAlone(named);
    if (cure.isPresent()) {
      return cure;
    }
    for (var group : Lists.partition(features, GROUP)) {
      cure = cures(group) ? firstAlone(group) : Optional.empty();
      if (cure.isPresent()) {
        return cure;
      }
    }
    return Optional.empty();
  }

  private Optional<Cure> firstAlone(List<String> features) {
    return features.stream()
        .filter(feature -> cures(List.of(feature)))
        .findFirst()
        .map(feature -> new Cure("+" + feature, attribute(List.of(feature))));
  }

  /** Short names come first, as the longer ones tend to imply them. */
  private List<String> features() {
    var help = job.llvm().ask("llc", List.of("-mtriple=" + job.target().triple(), "-mattr=help"));
    var text = help.errors() + help.text();
    return LISTED
        .matcher(text.substring(Math.max(0, text.indexOf("Available features"))))
        .results()
        .map(found -> found.group(1))
        .filter(NO_EXTENSION.asMatchPredicate().negate())
        .distinct()
        .sorted(Comparator.comparingInt(String::length))
        .toList();
  }

  private boolean cures(List<String> features) {
    var snapshot = job.snapshot();
    var changed = snapshot.apply(FunctionAttributes.set(snapshot, function, attribute(features)));
    var trial = job.extract().in(changed).slice(List.of(function));
    return job.compile(trial.bytes(), List.of()).success().isPresent();
  }

  private String attribute(List<String> added) {
    var all = new ArrayList<String>();
    FunctionAttributes.value(job.snapshot(), function, KEY)
        .filter(own -> !own.isEmpty())
        .ifPresent(all::add);
    added.forEach(feature -> all.add("+" + feature));
    return Quoted.of(KEY) + "=" + Quoted.of(String.join(",", all));
  }
}
