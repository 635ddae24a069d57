package dev.irlens.codegen.amdgpu;

import com.google.common.primitives.Longs;
import dev.irlens.codegen.backend.Figure;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The register counts in the HSA metadata of a listing. Since LLVM 20 the remarks have only a
 * formula where a kernel calls what the module does not define, and the metadata has its value.
 */
final class KernelMetadata {
  private static final Pattern FIELD = Pattern.compile("(?m)^(?: {4})?\\.(\\w+): +'?([^'\\r\\n]+)");

  private KernelMetadata() {}

  /** By symbol. */
  static Map<String, Map<Figure, Long>> read(String assembly) {
    var kernels = new HashMap<String, Map<Figure, Long>>();
    int start = assembly.lastIndexOf("\namdhsa.kernels:");
    for (var entry : start < 0 ? new String[0] : assembly.substring(start).split("\n  - ")) {
      var fields = new HashMap<String, String>();
      FIELD
          .matcher(entry)
          .results()
          .forEach(field -> fields.putIfAbsent(field.group(1), field.group(2)));
      var figures = new EnumMap<Figure, Long>(Figure.class);
      Map.of("sgpr_count", Figure.SGPRS, "agpr_count", Figure.AGPRS, "vgpr_count", Figure.VGPRS)
          .forEach(
              (key, figure) ->
                  Optional.ofNullable(fields.get(key))
                      .map(Longs::tryParse)
                      .ifPresent(value -> figures.put(figure, value)));
      // That count takes in the AGPRs.
      if (figures.getOrDefault(Figure.AGPRS, 0L) > 0) {
        figures.remove(Figure.VGPRS);
      }
      kernels.put(fields.getOrDefault("name", ""), figures);
    }
    return kernels;
  }
}
