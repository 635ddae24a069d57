package dev.irlens.passes.names;

import dev.irlens.model.debug.DebugInfo;
import dev.irlens.model.debug.FunctionSource;
import dev.irlens.model.debug.Variable;
import dev.irlens.model.diagnostic.SourceLine;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.Types;
import dev.irlens.passes.source.Site;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Names the values of a module as its source does. Without debug information the IR's names stay.
 */
public final class SourceNames {
  private static final Pattern TYPE_PREFIX = Pattern.compile("^(?:class|struct|union)\\.");
  private static final Pattern TYPE_SUFFIX = Pattern.compile("(?:\\.base)?(?:\\.\\d+)?$");
  private static final int LONGEST_TYPE = 60;

  private final Snapshot snapshot;
  private final DebugInfo debugInfo;

  /** A value that is no variable, with its type as the source or else the IR writes it. */
  public record Temporary(String type, SourceLine place) {
    public String describe() {
      return "a temporary `" + type + "` (" + place + ")";
    }
  }

  private record Value(FunctionSource function, Local local) {}

  public SourceNames(Snapshot snapshot) {
    this.snapshot = snapshot;
    debugInfo = new DebugInfo(snapshot);
  }

  public List<Variable> variables(Site site) {
    return value(site).map(value -> value.function.variablesOf(value.local)).orElse(List.of());
  }

  public Optional<Variable> variable(Site site) {
    return variables(site).stream().findFirst();
  }

  public Optional<Temporary> temporary(Site site) {
    var value = value(site).orElse(null);
    var inst = value == null ? null : value.local.inst();
    if (value == null
        || inst == null
        || !value.function.variablesOf(value.local).isEmpty()
        || !value.function.canBeATemporary(value.local)) {
      return Optional.empty();
    }
    var type =
        inst.opcode() == Opcode.ALLOCA ? inst.syntax().type() : new Types(snapshot).of(value.local);
    return type == null
        ? Optional.empty()
        : value.function.placeOf(value.local).map(place -> new Temporary(spelling(type), place));
  }

  /** Its variable or what kind of temporary it is, with the place, for the middle of a sentence. */
  public Optional<String> describe(Site site) {
    return variable(site)
        .map(Variable::describe)
        .or(() -> temporary(site).map(Temporary::describe));
  }

  /** The same, or else its name in the IR. */
  public String nameOf(Site site) {
    return describe(site).orElse(site.describe(site.function()));
  }

  public static String capitalised(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  private Optional<Value> value(Site site) {
    var name = site.value();
    var function =
        name == null ? null : snapshot.function(site.function()).map(debugInfo::of).orElse(null);
    var local =
        name == null || function == null || !function.isDescribed()
            ? null
            : function.body().local(name);
    return function == null || local == null
        ? Optional.empty()
        : Optional.of(new Value(function, local));
  }

  private static String spelling(Type type) {
    var text = type.toString();
    if (type instanceof Type.Named named) {
      var bare = TYPE_PREFIX.matcher(named.name().plain()).replaceFirst("");
      text = ShortNames.withoutInlineNamespaces(TYPE_SUFFIX.matcher(bare).replaceFirst(""));
    }
    return text.length() <= LONGEST_TYPE ? text : text.substring(0, LONGEST_TYPE) + "...";
  }
}
