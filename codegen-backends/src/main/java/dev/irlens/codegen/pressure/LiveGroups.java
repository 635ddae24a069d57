package dev.irlens.codegen.pressure;

import com.google.common.collect.LinkedListMultimap;
import dev.irlens.codegen.backend.Traced;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.DataLayout;
import dev.irlens.model.types.Types;
import dev.irlens.passes.dead.DeadCode;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sums up live registers: by variable, else by the loop that carries them or what computes them.
 */
final class LiveGroups {
  private static final int MOST_NAMED = 4;
  private static final String REST = "other values";
  private static final String UNTRACED = "parameters, constants and other values without a line";

  /** What one register holds. */
  private record Content(String description, @Nullable Site value) {}

  private final Traced traced;
  private final Snapshot snapshot;
  private final Name function;
  private final SourceNames names;
  private final Types types;
  private final Map<Name, Body> bodies = new HashMap<>();
  private final Map<Name, Recurrences> recurrences = new HashMap<>();
  private final Set<String> kinds = new HashSet<>();
  private final @Nullable Site peak;

  /**
   * @param peak in the optimised module
   */
  LiveGroups(Traced traced, Snapshot snapshot, Name function, @Nullable Site peak) {
    this.traced = traced;
    this.snapshot = snapshot;
    this.function = function;
    this.peak = peak;
    names = new SourceNames(snapshot);
    types = new Types(traced.optimised());
  }

  /**
   * @param registers for each, the instructions of the optimised module that may have written it
   */
  List<Pressure.Group> of(List<List<Site>> registers) {
    var contents = LinkedListMultimap.<String, Content>create();
    var known = new HashMap<List<Site>, Content>();
    for (var writers : registers) {
      var content = known.computeIfAbsent(writers, this::contentOf);
      contents.put(content.description, content);
    }
    var rest = new ArrayList<>(contents.removeAll(UNTRACED));
    int untraced = rest.size();
    var largest =
        contents.keySet().stream()
            .sorted(Comparator.comparingInt(each -> -contents.get(each).size()))
            .toList();
    var groups = new ArrayList<Pressure.Group>();
    for (var description : largest) {
      if (groups.size() < MOST_NAMED) {
        groups.add(named(group(description, contents.get(description), true)));
      } else {
        rest.addAll(contents.get(description));
      }
    }
    if (!rest.isEmpty()) {
      groups.add(group(rest.size() == untraced ? UNTRACED : REST, rest, false));
    }
    groups.sort(Comparator.comparingInt(group -> -group.registers()));
    return groups;
  }

  /** One wide value is better known by its name than by its kind. */
  private Pressure.Group named(Pressure.Group group) {
    if (group.values().size() != 1
        || !kinds.contains(group.description())
        || group.registers() > wordsOf(group.values().get(0))) {
      return group;
    }
    return new Pressure.Group(
        group.values().get(0).describe(function), group.registers(), group.values(), true);
  }

  private long wordsOf(Site value) {
    var type =
        value.inst(snapshot).map(inst -> new Types(snapshot).result(inst.syntax())).orElse(null);
    return new DataLayout(snapshot)
        .of(type)
        .map(layout -> (layout.size() + Integer.BYTES - 1) / Integer.BYTES)
        .orElse(0L);
  }

  private static Pressure.Group group(String description, List<Content> members, boolean named) {
    var values =
        members.stream()
            .map(Content::value)
            .filter(Objects::nonNull)
            .distinct()
            .sorted(Comparator.comparingInt(Site::instruction))
            .toList();
    return new Pressure.Group(description, members.size(), values, named);
  }

  private Content contentOf(List<Site> writers) {
    var values = writers.stream().filter(site -> site.value() != null).toList();
    for (var site : values) {
      var recurrence = recurrencesOf(site.function()).of(inst(site)).orElse(null);
      if (recurrence != null) {
        var phi = Site.of(site.function(), recurrence.phi());
        return variable(phi)
            .or(() -> variable(site))
            .orElseGet(() -> carried(site, phi, recurrence));
      }
    }
    for (var site : values) {
      var variable = variable(site);
      if (variable.isPresent()) {
        return variable.get();
      }
    }
    if (values.isEmpty()) {
      return new Content(UNTRACED, null);
    }
    var kind = kind(values.get(0));
    kinds.add(kind);
    return new Content(kind, valueOf(values.get(0)));
  }

  /** A copy of a value is of its variable too, and so is what is promoted from an alloca. */
  private Optional<Content> variable(Site site) {
    var origin = traced.origin(site).orElse(null);
    if (origin == null) {
      return Optional.empty();
    }
    var opcode = origin.site().inst(snapshot).map(Inst::opcode).orElse(null);
    boolean same = origin.exact() || opcode == Opcode.ALLOCA || opcode == inst(site).opcode();
    return names
        .variable(origin.site())
        .or(() -> homeOf(origin.site()).flatMap(names::variable))
        .filter(each -> same)
        .map(each -> new Content(each.whole().describe(), origin.site()));
  }

  /** The alloca in a part of which a frontend stores the value, as in an element of an array. */
  private Optional<Site> homeOf(Site site) {
    var result = site.inst(snapshot).map(Inst::result).orElse(null);
    for (var use : result == null ? List.<Local.Use>of() : result.uses()) {
      var store = use.user();
      var address =
          store != null && store.opcode() == Opcode.STORE && use.operand() == 0
              ? definition(store, 1)
              : null;
      while (address != null && address.operandCount() > 0 && DeadCode.isAddress(address, 0)) {
        var base = definition(address, 0);
        // Only code that cannot be reached goes round in a circle.
        address = base != null && base.index() < address.index() ? base : null;
      }
      if (address != null && address.opcode() == Opcode.ALLOCA) {
        return Optional.of(Site.of(site.function(), address));
      }
    }
    return Optional.empty();
  }

  private static @Nullable Inst definition(Inst user, int operand) {
    var local = user.local(operand);
    return local == null ? null : local.inst();
  }

  private Content carried(Site site, Site phi, Recurrences.Recurrence recurrence) {
    var type = types.result(recurrence.phi().syntax());
    var loop = loopOf(site).or(() -> loopOf(phi)).orElse("a loop");
    boolean sums = recurrence.accumulates() && (isFloating(type) || type instanceof Type.Vector);
    var what = type instanceof Type.Pointer ? "addresses" : type + " values";
    var value = valueOf(phi);
    return new Content(
        sums ? type + " accumulators of " + loop : what + " carried round " + loop,
        value == null ? valueOf(site) : value);
  }

  private Optional<String> loopOf(Site inOptimised) {
    var site = traced.origin(inOptimised).map(Annotated.Origin::site).orElse(null);
    var inst = site == null ? null : site.inst(snapshot).orElse(null);
    if (site == null || inst == null) {
      return Optional.empty();
    }
    var header =
        Body.of(snapshot.function(site.function()).orElseThrow())
            .dominators()
            .loopHeader(inst.block());
    return Optional.ofNullable(header)
        .map(
            found ->
                "the loop "
                    + found.label()
                    + (site.function().equals(function) ? "" : " of " + site.function()));
  }

  private String kind(Site site) {
    var inst = inst(site);
    var type = types.result(inst.syntax());
    var what = "integer results";
    if (inst.opcode() == Opcode.LOAD) {
      what = "loaded values";
    } else if (type instanceof Type.Pointer) {
      what = "addresses";
    } else if (isFloating(type)) {
      what = "floating-point results";
    } else if (inst.opcode() == Opcode.CALL) {
      what = "results of calls";
    }
    return what + (isFromBeforeTheLoop(site) ? " from before the loop" : "");
  }

  private boolean isFromBeforeTheLoop(Site site) {
    if (peak == null || !peak.function().equals(site.function())) {
      return false;
    }
    var dominators = body(site.function()).dominators();
    var header = dominators.loopHeader(inst(peak).block());
    return header != null && !dominators.dominates(header, inst(site).block());
  }

  private static boolean isFloating(@Nullable Type type) {
    var element = type instanceof Type.Vector vector ? vector.element() : type;
    return element instanceof Type.Simple simple
        && simple.name().matches("half|bfloat|float|double");
  }

  private @Nullable Site valueOf(Site inOptimised) {
    return traced
        .origin(inOptimised)
        .map(Annotated.Origin::site)
        .filter(site -> site.value() != null)
        .orElse(null);
  }

  private Recurrences recurrencesOf(Name name) {
    return recurrences.computeIfAbsent(name, none -> new Recurrences(body(name), types));
  }

  private Inst inst(Site inOptimised) {
    return body(inOptimised.function()).instructions().get(inOptimised.instruction());
  }

  private Body body(Name name) {
    return bodies.computeIfAbsent(
        name, none -> Body.of(traced.optimised().function(name).orElseThrow()));
  }
}
