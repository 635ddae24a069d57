package dev.irlens.passes.knowledge;

import com.google.common.collect.Sets;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.OwnNames;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.trace.Followed;
import dev.irlens.passes.trace.ValueProbes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows all values of a function through a pipeline. */
public record Fates(Extract extract, List<List<String>> steps, Llvm llvm) {
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^  %(irl(\\d{1,9})_[\\w.]*) = (.*)$");

  /** By the index of the instruction. */
  public Map<Integer, Fate> of(Name function) {
    var followed = Followed.on(extract.around(function), function, steps, List.of(), llvm);
    var annotated = followed.annotated();
    var fates = new HashMap<Integer, Fate>();
    var alive = definitions(followed.trace().start().text(), annotated, function);
    for (var step : followed.trace().steps()) {
      if (step.pass().equals("CoroSplitPass")) {
        alive.keySet().forEach(number -> put(number, new Fate.Split(), annotated, fates));
        return fates;
      } else if (!step.after().exists()) {
        // What was left of it has been inlined, if anything called it.
        return fates;
      }
      var now = definitions(step.after().text(), annotated, function);
      var gone = Sets.difference(alive.keySet(), now.keySet());
      var standIns = gone.isEmpty() ? Map.<Integer, String>of() : ValueProbes.read(step.after());
      for (int number : gone) {
        put(number, fate(step.pass(), standIns.get(number), annotated, function), annotated, fates);
      }
      alive = now;
    }
    alive.forEach(
        (number, text) -> {
          var plain = plain(text, annotated, function);
          put(
              number,
              isOriginal(text) ? new Fate.Stays(plain) : new Fate.Copied(plain),
              annotated,
              fates);
        });
    return fates;
  }

  private static void put(int number, Fate fate, Annotated annotated, Map<Integer, Fate> fates) {
    fates.put(annotated.atLine(number).orElseThrow().instruction(), fate);
  }

  /** The instruction that has each value's name, or a copy of it. */
  private static Map<Integer, String> definitions(String text, Annotated annotated, Name function) {
    var found = new HashMap<Integer, String>();
    for (var definition = DEFINITION.matcher(text); definition.find(); ) {
      var origin = annotated.ofName(definition.group(1)).orElse(null);
      if (origin != null
          && origin.site().function().equals(function)
          && origin.site().instruction() >= 0
          && definition.group(1).matches("irl\\d+_(?:\\d|\\.(?:us|peel|prol|epil|i\\b))*")) {
        found.merge(
            Integer.parseInt(definition.group(2)),
            definition.group().strip(),
            (first, later) -> isOriginal(later) ? later : first);
      }
    }
    return found;
  }

  private static boolean isOriginal(String definition) {
    return definition.matches("%irl\\d+_ = .*");
  }

  private static Fate fate(
      String pass, @Nullable String value, Annotated annotated, Name function) {
    if (value == null) {
      return new Fate.Removed(pass);
    }
    var last = value.substring(value.lastIndexOf(' ') + 1);
    if (!last.startsWith("%")) {
      return new Fate.Folded(pass, value);
    }
    var origin = annotated.ofName(last.substring(1)).filter(Annotated.Origin::exact).orElse(null);
    return origin == null
        ? new Fate.Removed(pass)
        : new Fate.Merged(pass, origin.site().describe(function));
  }

  /** Values that passes have made are numbered, and those numbers are not the text's. */
  private static String plain(String instruction, Annotated annotated, Name function) {
    var bare = instruction.replaceFirst(", ![a-zA-Z].*", "").replaceFirst("\\) #\\d+", ")");
    return OwnNames.in(bare.replaceAll("%(\\d+)\\b", "%new.$1"), annotated, function);
  }
}
