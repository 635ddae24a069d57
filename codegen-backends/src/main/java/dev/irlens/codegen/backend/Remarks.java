package dev.irlens.codegen.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.irlens.passes.tool.ToolException;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;

/**
 * The named values in LLVM's optimisation remarks.
 *
 * @param functions by function, then by the key of the value
 */
public record Remarks(Map<String, Map<String, Long>> functions) {
  private static final ObjectMapper YAML = mapper();
  private static final List<String> SPILLS = List.of("NumSpills", "NumFoldedSpills");
  private static final List<String> RELOADS = List.of("NumReloads", "NumFoldedReloads");

  /** Loads the reader of YAML. */
  public static void warmUp() {
    read("Args: [{Key: '1'}]".getBytes(UTF_8));
  }

  static Remarks read(byte[] yaml) {
    var functions = new LinkedHashMap<String, Map<String, Long>>();
    try (var remarks = YAML.readerFor(JsonNode.class).<JsonNode>readValues(yaml)) {
      for (var remark : remarks.readAll()) {
        var values =
            functions.computeIfAbsent(remark.path("Function").asText(), none -> new HashMap<>());
        // Those of loops are part of the function's. A target may allocate in several rounds, which
        // add up.
        if (!remark.path("Name").asText().startsWith("Loop")) {
          remark
              .path("Args")
              .forEach(
                  argument ->
                      argument
                          .properties()
                          .forEach(
                              each ->
                                  number(each.getValue().asText())
                                      .ifPresent(
                                          value -> values.merge(each.getKey(), value, Long::sum))));
        }
      }
    } catch (IOException e) {
      throw new ToolException("Cannot read the remarks of llc", e);
    }
    return new Remarks(functions);
  }

  public Map<String, Long> of(String symbol) {
    return functions.getOrDefault(symbol, Map.of());
  }

  /** How many spill instructions the register allocator put into a function. */
  public long spills(String symbol) {
    return sum(symbol, SPILLS);
  }

  public long reloads(String symbol) {
    return sum(symbol, RELOADS);
  }

  private long sum(String symbol, List<String> keys) {
    return keys.stream().mapToLong(key -> of(symbol).getOrDefault(key, 0L)).sum();
  }

  private static Optional<Long> number(String text) {
    return switch (text) {
      case "True" -> Optional.of(1L);
      case "False" -> Optional.of(0L);
      default -> Optional.ofNullable(com.google.common.primitives.Longs.tryParse(text));
    };
  }

  private static ObjectMapper mapper() {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    return new ObjectMapper(YAMLFactory.builder().loaderOptions(options).build());
  }
}
