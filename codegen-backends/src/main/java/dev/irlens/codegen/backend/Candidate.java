package dev.irlens.codegen.backend;

import static java.util.stream.Collectors.joining;

import com.google.common.math.LongMath;
import dev.irlens.model.diagnostic.Tuning;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A change that is worth a trial.
 *
 * @param change what the function then has, after "with"
 * @param action the same as an order
 * @param obligation what the function then has to do or gives up, after "it"
 */
public record Candidate(
    Kind kind, Aim aim, String change, String action, String obligation, List<Tuning> tunings) {
  /** In the order of what they ask of the user, the least first. */
  public enum Kind {
    SCHEDULING("other scheduling strategies"),
    UNROLLING("less unrolling"),
    PARAMETER("attributes of parameters"),
    INLINING("inlining"),
    REGISTERS("a larger share of the registers"),
    GROUP_SIZE("smaller groups"),
    WAVE_SIZE("the other wave size");

    private final String phrase;

    Kind(String phrase) {
      this.phrase = phrase;
    }

    public String phrase() {
      return phrase;
    }

    public String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** What it is tried for. */
  public enum Aim {
    FEWER_SPILLS,
    SPEED
  }

  /** One that sets string attributes and removes others, by their keys without quotes. */
  public static Candidate ofAttributes(
      Kind kind,
      Aim aim,
      Name function,
      Map<String, String> values,
      List<String> dropped,
      String obligation) {
    var added =
        values.entrySet().stream()
            .map(each -> Quoted.of(each.getKey()) + "=" + Quoted.of(each.getValue()))
            .toList();
    var removed = dropped.stream().map(Quoted::of).toList();
    var set = String.join(" and ", added);
    var gone = String.join(" and ", removed);
    var change =
        set
            + (added.isEmpty() || removed.isEmpty() ? "" : " and ")
            + (removed.isEmpty() ? "" : "no " + gone);
    var action = added.isEmpty() ? "Remove " + gone : "Set " + change;
    return new Candidate(
        kind,
        aim,
        change,
        action,
        obligation,
        List.of(new Tuning.Attributes(function, added, removed)));
  }

  public static Candidate inlining(List<Name> callees) {
    var names = callees.stream().map(Name::toString).collect(joining(" and "));
    var tunings =
        callees.stream()
            .<Tuning>map(
                callee ->
                    new Tuning.Attributes(
                        callee, List.of("alwaysinline"), List.of("noinline", "optnone")))
            .toList();
    return new Candidate(
        Kind.INLINING,
        Aim.FEWER_SPILLS,
        names + " inlined",
        "Inline " + names,
        "then has a copy of that code at each call, as have the other callers",
        tunings);
  }

  /** The same with its attributes on some callees too. */
  public Candidate alsoOn(List<Name> callees) {
    if (callees.isEmpty()) {
      return this;
    }
    var own = (Tuning.Attributes) tunings.get(0);
    var all = new ArrayList<>(tunings);
    callees.forEach(each -> all.add(new Tuning.Attributes(each, own.added(), own.removed())));
    var more =
        " here and on " + (callees.size() == 1 ? callees.get(0) : callees.size() + " callees");
    return new Candidate(kind, aim, change + more, action + more, obligation, all);
  }

  /** The obligation of a kernel whose group size is fixed. */
  public static String exactly(String size) {
    return "must then be launched with exactly "
        + size
        + ", and any size that is written or already folded into its code must change too";
  }

  /** The same with the dimensions of {@code reqd_work_group_size}, which has to agree. */
  public Candidate requiring(Name function, List<Integer> sizes) {
    var all = new ArrayList<>(tunings);
    all.add(new Tuning.RequiredSize(function, sizes));
    var more =
        " and reqd_work_group_size"
            + sizes.stream().map(String::valueOf).collect(joining(", ", "(", ")"));
    return new Candidate(kind, aim, change + more, action + more, obligation, all);
  }

  /** Dimensions with another product, by a change to the largest that allows it; or none. */
  public static List<Integer> resized(List<Integer> sizes, int product) {
    var order =
        IntStream.range(0, sizes.size())
            .boxed()
            .sorted(Comparator.comparingInt(i -> -sizes.get(i)))
            .toList();
    long all = sizes.stream().mapToLong(size -> size).reduce(1, LongMath::saturatedMultiply);
    for (int i : order) {
      long others = all / Math.max(1, sizes.get(i));
      if (others > 0 && product % others == 0) {
        var resized = new ArrayList<>(sizes);
        resized.set(i, (int) (product / others));
        return resized;
      }
    }
    return List.of();
  }
}
