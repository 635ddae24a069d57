package dev.irlens.passes.checks;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The variables of a test's directives, and which definition each use reads. */
public final class Captures {
  /** One mention of a variable. A flag of FileCheck defines it for every prefix, and has none. */
  public record Mention(String name, Span span, boolean defines, String prefix) {}

  private static final String NAME = "\\$?[A-Za-z_]\\w*+";

  /** A regular expression may hold brackets that are no variable. */
  private static final Pattern BLOCK =
      Pattern.compile(
          "\\{\\{.*?}}|\\[\\[(?:("
              + NAME
              + ")(?:(:)(?:\\[\\[:\\w+:]]|\\[[^]]*+]|\\\\.|[^]])*+)?|#([^]]*+))]]");

  private static final Pattern OPERAND =
      Pattern.compile("(?<![\\w%@.#$])(" + NAME + ")(?!\\s*\\()(\\s*:)?");
  private static final Pattern FLAG =
      Pattern.compile("\\s-D\\s*[\"']?(?:#(?:%[^,]*,)?)?(" + NAME + ")=");

  private final List<Mention> mentions;
  private final List<Set<String>> calls;

  private Captures(List<Mention> mentions, List<Set<String>> calls) {
    this.mentions = mentions;
    this.calls = calls;
  }

  public static Captures of(Snapshot snapshot) {
    var prefixes = Prefixes.of(snapshot);
    var mentions = new ArrayList<Mention>();
    if (!prefixes.calls().isEmpty()) {
      for (var line : Directive.in(snapshot, Set.of("RUN", "DEFINE", "REDEFINE"))) {
        for (var flag : FLAG.matcher(line.pattern()).results().toList()) {
          mentions.add(
              new Mention(flag.group(1), line.place(flag.start(1), flag.end(1)), true, ""));
        }
      }
    }
    Directive.in(snapshot, prefixes.all()).forEach(each -> mentions.addAll(in(each)));
    return new Captures(mentions, prefixes.calls());
  }

  public static List<Mention> in(Directive directive) {
    var found = new ArrayList<Mention>();
    var block = BLOCK.matcher(directive.literal() ? "" : directive.pattern());
    while (block.find()) {
      if (block.group(1) != null) {
        var span = directive.place(block.start(1), block.end(1));
        found.add(new Mention(block.group(1), span, block.group(2) != null, directive.prefix()));
      } else if (block.group(3) != null) {
        var operand = OPERAND.matcher(directive.pattern()).region(block.start(3), block.end(3));
        var numeric = new ArrayList<Mention>();
        while (operand.find()) {
          var span = directive.place(operand.start(1), operand.end(1));
          numeric.add(
              new Mention(operand.group(1), span, operand.group(2) != null, directive.prefix()));
        }
        // In [[#N:N+1]] the use reads the earlier N.
        numeric.sort(Comparator.comparing(Mention::defines));
        found.addAll(numeric);
      }
    }
    return found;
  }

  public Optional<Mention> at(int offset) {
    return mentions.stream().filter(each -> each.span.touches(offset)).findFirst();
  }

  /** For a use, the last definition before it in each call of FileCheck that reads it. */
  public List<Mention> definitions(Mention mention) {
    return mention.defines
        ? List.of(mention)
        : List.copyOf(bindings(named(mention.name)).get(mention));
  }

  /** All that must keep one name: definitions, their uses, those uses' other definitions. */
  public List<Mention> occurrences(Mention mention) {
    var namesakes = named(mention.name);
    var graph = GraphBuilder.undirected().<Mention>build();
    graph.addNode(mention);
    bindings(namesakes).forEach(graph::putEdge);
    var connected = Graphs.reachableNodes(graph, mention);
    return namesakes.stream().filter(connected::contains).toList();
  }

  /** Whether every use reads what it did, once those occurrences have the other name. */
  public boolean mayRename(Mention mention, String name) {
    var renamed = Set.copyOf(occurrences(mention));
    var after =
        mentions.stream().filter(each -> each.name.equals(name) || renamed.contains(each)).toList();
    var before = bindings(named(name));
    before.putAll(bindings(after.stream().filter(renamed::contains).toList()));
    return bindings(after).equals(before);
  }

  public static boolean isName(String text) {
    return text.matches(NAME);
  }

  private List<Mention> named(String name) {
    return mentions.stream().filter(each -> each.name.equals(name)).toList();
  }

  /** From each use to its definitions, among mentions of one name. */
  private SetMultimap<Mention, Mention> bindings(List<Mention> namesakes) {
    var bindings = LinkedHashMultimap.<Mention, Mention>create();
    for (var call : calls) {
      var current = new ArrayList<Mention>();
      for (var each : namesakes) {
        if (each.prefix.isEmpty()) {
          current.add(each);
        } else if (call.contains(each.prefix) && each.defines) {
          current = new ArrayList<>(List.of(each));
        } else if (call.contains(each.prefix)) {
          bindings.putAll(each, current);
        }
      }
    }
    return bindings;
  }
}
