package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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

/** All of a machine function's YAML document but its body. */
public final class MirHeader {
  private static final Map<String, Mention.Kind> LISTS =
      Map.of(
          "registers", Mention.Kind.REGISTER,
          "stack", Mention.Kind.STACK_OBJECT,
          "fixedStack", Mention.Kind.FIXED_STACK_OBJECT,
          "constants", Mention.Kind.CONSTANT,
          "jumpTable", Mention.Kind.JUMP_TABLE);

  /** The library counts code points, and refuses some characters that LLVM takes. */
  private static final Pattern UNUSUAL = Pattern.compile("[^ -~\\r\\n]");

  /**
   * A register, stack object, constant or jump table that a list declares.
   *
   * @param fields those that are plain values or lists of them, and not empty
   */
  public record Entry(Mention id, Span span, Map<String, String> fields) {}

  private final String text;
  private final Span document;
  private final Span body;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Mention> mentions = new ArrayList<>();
  private final boolean readable;

  MirHeader(String text, Span document, Span body) {
    this.text = text;
    this.document = document;
    this.body = body;
    var yaml =
        text.substring(document.start(), body.start()) + text.substring(body.end(), document.end());
    var plain =
        UNUSUAL
            .matcher(yaml.replace('\t', ' '))
            .replaceAll(found -> "?".repeat(found.group().length()));
    var root = compose(plain);
    readable = root instanceof MappingNode;
    if (root instanceof MappingNode keys) {
      for (var pair : keys.getValue()) {
        if (pair.getKeyNode() instanceof ScalarNode key && !key.getValue().equals("name")) {
          read(pair.getValueNode(), key.getValue(), key.getValue());
        }
      }
    }
  }

  /** Whether it is YAML, without which what it mentions is not known. */
  public boolean isReadable() {
    return readable;
  }

  public List<Entry> entries() {
    return entries;
  }

  public Optional<Entry> entryOf(Mention mention) {
    return entries.stream().filter(entry -> entry.id.namesTheSameAs(mention)).findFirst();
  }

  List<Mention> mentions() {
    return mentions;
  }

  /** The text that a quoted or plain scalar stands for. */
  static String valueOf(String scalar) {
    boolean quoted = scalar.startsWith("'") || scalar.startsWith("\"");
    return quoted && compose(scalar) instanceof ScalarNode node ? node.getValue() : scalar;
  }

  private static @Nullable Node compose(String yaml) {
    var options = new LoaderOptions();
    options.setMaxAliasesForCollections(0);
    try {
      var parser = new ParserImpl(new StreamReader(new StringReader(yaml)), options);
      var composer = new Composer(parser, new Resolver(), options);
      return composer.checkNode() ? composer.getNode() : null;
    } catch (YAMLException | IllegalArgumentException e) {
      // llc says what is wrong with it, if anything is.
      return null;
    }
  }

  private void read(Node node, String list, String key) {
    if (node instanceof SequenceNode items) {
      items.getValue().forEach(item -> read(item, list, key));
    } else if (node instanceof MappingNode map) {
      readEntry(map, list);
    } else if (node instanceof ScalarNode scalar
        && !scalar.getValue().isEmpty()
        && !list.equals("body")) {
      readScalar(scalar, list, key);
    }
  }

  private void readEntry(MappingNode map, String list) {
    var fields = new LinkedHashMap<String, String>();
    var kind = LISTS.get(list);
    for (var pair : map.getValue()) {
      var key = pair.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
      if (pair.getValueNode() instanceof ScalarNode value && !value.getValue().isEmpty()) {
        fields.put(key, value.getValue());
        if (kind != null && key.equals("id")) {
          var role =
              kind == Mention.Kind.REGISTER ? Mention.Role.DECLARATION : Mention.Role.DEFINITION;
          var id = add(kind, Mention.spelling(value.getValue()), role, value);
          entries.add(new Entry(id, spanOf(map), fields));
        }
      }
      if (pair.getValueNode() instanceof SequenceNode items) {
        var values =
            items.getValue().stream()
                .filter(ScalarNode.class::isInstance)
                .map(item -> ((ScalarNode) item).getValue())
                .toList();
        if (!values.isEmpty()) {
          fields.put(key, String.join(", ", values));
        }
      }
      read(pair.getValueNode(), list, key);
    }
  }

  private void readScalar(ScalarNode scalar, String list, String key) {
    var plain = Name.plain(Name.Space.LOCAL, valueOf(slice(spanOf(scalar)))).spelling();
    if (key.equals("name") && list.equals("stack")) {
      add(Mention.Kind.IR_VALUE, plain, Mention.Role.USE, scalar);
    } else if (key.equals("callee")) {
      add(Mention.Kind.GLOBAL, plain, Mention.Role.USE, scalar);
    } else {
      var span = spanOf(scalar);
      var inside = scalar.isPlain() ? span : new Span(span.start() + 1, span.end());
      for (var line : Line.in(text, inside)) {
        MirLexer.tokens(text, line.span())
            .forEach(token -> mentions.addAll(Mention.in(token, Mention.Role.USE)));
      }
    }
  }

  private Mention add(Mention.Kind kind, String id, Mention.Role role, ScalarNode scalar) {
    var mention = new Mention(kind, id, role, spanOf(scalar), spanOf(scalar));
    mentions.add(mention);
    return mention;
  }

  private String slice(Span span) {
    return text.substring(span.start(), span.end());
  }

  private Span spanOf(Node node) {
    int start = document.start() + node.getStartMark().getIndex();
    int end = document.start() + node.getEndMark().getIndex();
    return new Span(start, end).shift(start >= body.start() ? body.length() : 0);
  }
}
