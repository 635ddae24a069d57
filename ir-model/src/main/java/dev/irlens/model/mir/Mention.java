package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Name;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place where a machine function names something.
 *
 * @param id the number or name, spelt in one way
 * @param span the whole token
 * @param idSpan the number or name in it
 */
public record Mention(Kind kind, String id, Role role, Span span, Span idSpan) {
  private static final Pattern NUMBER_AND_NAME = Pattern.compile("(\\d++)(?:\\.(.+))?");

  /** What can be named. Of two whose prefixes both fit, the earlier is meant. */
  public enum Kind {
    BLOCK("%bb.", null),
    STACK_OBJECT("%stack.", null),
    FIXED_STACK_OBJECT("%fixed-stack.", null),
    CONSTANT("%const.", null),
    JUMP_TABLE("%jump-table.", null),
    IR_VALUE("%ir.", Name.Space.LOCAL),
    IR_BLOCK("%ir-block.", Name.Space.LOCAL),
    REGISTER("%", null),
    GLOBAL("@", Name.Space.GLOBAL),
    METADATA("!", Name.Space.METADATA);

    private final String prefix;
    private final Name.@Nullable Space space;

    Kind(String prefix, Name.@Nullable Space space) {
      this.prefix = prefix;
      this.space = space;
    }

    public String prefix() {
      return prefix;
    }
  }

  /** What a mention does. */
  public enum Role {
    DEFINITION,
    /** The entry of a register in the list {@code registers}. */
    DECLARATION,
    USE,
    /** The name from the IR after a number, as in {@code %bb.0.entry}. */
    SUFFIX
  }

  /** What it names in the embedded module, if it is that kind of mention. */
  public @Nullable Name irName() {
    return kind.space == null ? null : new Name(kind.space, id);
  }

  public boolean namesTheSameAs(Mention other) {
    return kind == other.kind && id.equals(other.id);
  }

  public boolean isNumbered() {
    return id.chars().allMatch(c -> c >= '0' && c <= '9');
  }

  /** As an operand would name it. */
  public String title() {
    return kind.prefix + id;
  }

  /** Those that a token makes: none, one, or a number and the name after it. */
  static List<Mention> in(MirToken token, Role role) {
    return switch (token.kind()) {
      case BLOCK_LABEL -> numbered(Kind.BLOCK, token, "bb.".length(), Role.DEFINITION);
      case GLOBAL -> named(Kind.GLOBAL, token, Role.USE);
      case METADATA ->
          token.text().matches("!\\d+") ? named(Kind.METADATA, token, Role.USE) : List.of();
      case LOCAL -> token.text().startsWith("%subreg.") ? List.of() : local(token, role);
      default -> List.of();
    };
  }

  static String spelling(String written) {
    return Name.written(Name.Space.LOCAL, written).spelling();
  }

  private static List<Mention> local(MirToken token, Role role) {
    for (var kind : Kind.values()) {
      if (kind == Kind.REGISTER) {
        break;
      } else if (token.text().startsWith(kind.prefix)) {
        return kind.space == null
            ? numbered(kind, token, kind.prefix.length(), Role.USE)
            : named(kind, token, Role.USE);
      }
    }
    return named(Kind.REGISTER, token, role);
  }

  private static List<Mention> named(Kind kind, MirToken token, Role role) {
    var id = token.text().substring(kind.prefix.length());
    var idSpan = new Span(token.start() + kind.prefix.length(), token.end());
    return id.isEmpty()
        ? List.of()
        : List.of(new Mention(kind, spelling(id), role, token.span(), idSpan));
  }

  private static List<Mention> numbered(Kind kind, MirToken token, int skipped, Role role) {
    var parts = NUMBER_AND_NAME.matcher(token.text()).region(skipped, token.text().length());
    if (!parts.lookingAt()) {
      return List.of();
    }
    var digits = new Span(parts.start(1), parts.end(1)).shift(token.start());
    var number = new Mention(kind, spelling(parts.group(1)), role, token.span(), digits);
    if (parts.group(2) == null) {
      return List.of(number);
    }
    var name = new Span(parts.start(2), parts.end(2)).shift(token.start());
    var irKind = kind == Kind.BLOCK ? Kind.IR_BLOCK : Kind.IR_VALUE;
    var id = Name.plain(Name.Space.LOCAL, parts.group(2)).spelling();
    return List.of(number, new Mention(irKind, id, Role.SUFFIX, name, name));
  }
}
