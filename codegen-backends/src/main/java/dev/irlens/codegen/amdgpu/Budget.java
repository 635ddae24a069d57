package dev.irlens.codegen.amdgpu;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.model.document.FunctionAttributes;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Quoted;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What decides how many VGPRs a kernel may use. */
final class Budget {
  private static final String GROUP_SIZE = "amdgpu-flat-work-group-size";
  private static final String WAVES = "amdgpu-waves-per-eu";
  private static final String VGPRS = "amdgpu-num-vgpr";
  private static final int DEFAULT_GROUP_SIZE = 1024;

  private final Snapshot snapshot;
  private final Optional<Name> function;
  private final long used;
  private final int mostVgprs;

  /** A group of this size has one wave on each SIMD, so a smaller one frees nothing more. */
  private final int roomyGroupSize;

  Budget(Resources resources, Compilation compilation) {
    snapshot = compilation.job().snapshot();
    function = Optional.ofNullable(resources.function());
    used = resources.orZero(Figure.VGPRS);
    boolean wide = used > 256 || resources.target().startsWith("gfx125");
    mostVgprs = wide ? 1024 : 256;
    roomyGroupSize = wide ? 128 : 256;
  }

  String explain(@Nullable Long granted) {
    if (used >= mostVgprs) {
      return "\nIt has all "
          + mostVgprs
          + " VGPRs that an instruction can name, so only fewer live values help.";
    }
    var causes = new ArrayList<String>();
    number(VGPRS, 0).ifPresent(limit -> causes.add(Quoted.of(VGPRS) + "=\"" + limit + "\""));
    number(WAVES, 0)
        .filter(waves -> waves > 1)
        .ifPresent(waves -> causes.add("a demand for " + waves + " waves per SIMD"));
    if (groupSize() > roomyGroupSize) {
      causes.add("a work-group size of " + groupSize());
    }
    var cause = String.join(" and ", causes);
    return causes.isEmpty() || granted == null
        ? ""
        : "\n"
            + cause.substring(0, 1).toUpperCase(Locale.ROOT)
            + cause.substring(1)
            + (causes.size() == 1 ? " limits" : " limit")
            + " it to "
            + granted
            + " VGPRs.";
  }

  List<Backend.Remedy> remedies() {
    var remedies = new ArrayList<Backend.Remedy>();
    if (used < mostVgprs) {
      number(VGPRS, 0)
          .ifPresent(
              limit ->
                  remedies.add(
                      remedy(
                          VGPRS,
                          "" + mostVgprs,
                          "may then take all VGPRs, at the cost of occupancy")));
      number(WAVES, 0)
          .filter(waves -> waves > 1)
          .ifPresent(
              waves ->
                  remedies.add(
                      remedy(WAVES, "1", "may then run with as few as one wave per SIMD")));
      boolean fixed =
          function.flatMap(snapshot::function).map(part -> Body.of(part).signature()).stream()
              .flatMap(header -> header.attachments().stream())
              .anyMatch(each -> each.kind().equals("reqd_work_group_size"));
      if (groupSize() > roomyGroupSize && !fixed) {
        remedies.add(
            remedy(
                GROUP_SIZE,
                "1," + roomyGroupSize,
                "must then be launched with at most " + roomyGroupSize + " work-items per group"));
      }
    }
    return remedies;
  }

  /** Shaders run one wave to a group unless they say otherwise. */
  private int groupSize() {
    boolean shader =
        function.flatMap(snapshot::function).map(part -> Body.of(part).signature()).stream()
            .flatMap(header -> header.prefix().stream())
            .anyMatch(each -> each.key().matches("amdgpu_[vlhegp]s"));
    return number(GROUP_SIZE, 1).orElse(shader ? 64 : DEFAULT_GROUP_SIZE);
  }

  private Optional<Integer> number(String key, int index) {
    return function
        .flatMap(name -> FunctionAttributes.value(snapshot, name, key))
        .map(value -> value.split(","))
        .filter(parts -> index < parts.length)
        .map(parts -> com.google.common.primitives.Ints.tryParse(parts[index].strip()));
  }

  private static Backend.Remedy remedy(String key, String value, String promise) {
    return new Backend.Remedy(Quoted.of(key) + "=" + Quoted.of(value), promise);
  }
}
