package dev.irlens.codegen.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.passes.tool.ToolException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * The named values in LLVM's optimisation remarks.
 *
 * @param functions by function, then by the key of the value
 */
public record Remarks(Map<String, Map<String, Long>> functions) {
  private static final List<String> SPILLS = List.of("NumSpills", "NumFoldedSpills");
  private static final List<String> RELOADS = List.of("NumReloads", "NumFoldedReloads");

  /** Telling numbers from words would take longer than all else. */
  private static final Resolver UNTYPED =
      new Resolver() {
        @Override
        protected void addImplicitResolvers() {}
      };

  /** Loads the reader of YAML. */
  public static void warmUp() {
    read("Args: [{Key: '1'}]".getBytes(UTF_8));
  }

  static Remarks read(byte[] yaml) {
    var functions = new LinkedHashMap<String, Map<String, Long>>();
    try {
      for (var remarks = composer(yaml); remarks.checkNode(); ) {
        var remark = fields(remarks.getNode());
        var values =
            functions.computeIfAbsent(text(remark.get("Function")), none -> new HashMap<>());
        // Those of loops are part of the function's.
        if (!text(remark.get("Name")).startsWith("Loop")
            && remark.get("Args") instanceof SequenceNode arguments) {
          arguments.getValue().forEach(argument -> addNumbers(fields(argument), values));
        }
      }
    } catch (YAMLException e) {
      throw new ToolException("Cannot read the remarks of llc: " + e.getMessage());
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

  /** A target may allocate in several rounds, which add up. */
  private static void addNumbers(Map<String, Node> argument, Map<String, Long> values) {
    argument.forEach(
        (key, node) -> number(text(node)).ifPresent(value -> values.merge(key, value, Long::sum)));
  }

  private static Map<String, Node> fields(Node node) {
    var fields = new HashMap<String, Node>();
    if (node instanceof MappingNode mapping) {
      mapping.getValue().forEach(each -> fields.put(text(each.getKeyNode()), each.getValueNode()));
    }
    return fields;
  }

  private static String text(@Nullable Node node) {
    return node instanceof ScalarNode scalar ? scalar.getValue() : "";
  }

  /** Setting up a mapper of objects would take a tenth of the time of a short command. */
  private static Composer composer(byte[] yaml) {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    var parser = new ParserImpl(new StreamReader(new String(yaml, UTF_8)), options);
    return new Composer(parser, UNTYPED, options);
  }
}
