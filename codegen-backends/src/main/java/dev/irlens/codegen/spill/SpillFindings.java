package dev.irlens.codegen.spill;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.codegen.backend.Compilation;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Severity;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Block;
import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The diagnostics on spills and on allocas in memory, for one compilation. */
public final class SpillFindings {
  private static final int MOST_RELATED = 8;

  /**
   * Tracing compiles a function again, and on a CPU a large part of any program spills a little.
   */
  private static final int MOST_TRACED_ON_CPUS = 4;

  private static final int MOST_FRAMES_TRACED = 16;

  private final Set<String> attempted = new HashSet<>();
  private final Compilation compilation;
  private final Snapshot snapshot;
  private final Backend backend;
  private final SourceNames names;
  private final List<Diagnostic> diagnostics = new ArrayList<>();
  private final List<Spill> spills = new ArrayList<>();

  /** An inlined value is reported for the first function that spills it. */
  private final Set<Site> reported = new HashSet<>();

  public SpillFindings(Compilation compilation, List<Resources> all, long largestQuietStack) {
    this.compilation = compilation;
    names = new SourceNames(compilation.job().snapshot());
    snapshot = compilation.job().snapshot();
    backend = compilation.job().target().backend();
    var reports = new HashMap<String, Backend.SpillReport>();
    all.forEach(
        resources ->
            backend
                .spills(resources, compilation)
                .ifPresent(report -> reports.put(resources.symbol(), report)));
    var wanted =
        all.stream()
            .filter(
                each ->
                    each.function() != null
                        && (usesMemory(each)
                            || (reports.containsKey(each.symbol())
                                && reports.get(each.symbol()).toMemory())))
            .sorted(Comparator.comparingLong(Resources::spillWeight).reversed())
            .limit(backend.isGpu() ? Long.MAX_VALUE : MOST_TRACED_ON_CPUS)
            .toList();
    wanted.forEach(each -> attempted.add(each.symbol()));
    var stacks = trace(wanted);
    if (!backend.isGpu()) {
      explainFrames(
          all.stream()
              .filter(
                  each ->
                      each.function() != null
                          && each.orZero(Figure.STACK_BYTES) > largestQuietStack)
              .toList(),
          stacks);
    }
    for (var resources : all) {
      var function = resources.function();
      var stack = stacks.get(resources.symbol());
      var report = reports.get(resources.symbol());
      if (function != null && report != null) {
        explain(resources, function, report, stack);
      }
      if (function != null && stack != null && backend.isGpu()) {
        stack
            .allocas()
            .forEach(
                (site, size) -> {
                  if (reported.add(site)) {
                    StackMemory.explain(snapshot, site, names.nameOf(site), size, resources)
                        .ifPresent(diagnostics::add);
                  }
                });
      }
    }
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  public List<Spill> spills() {
    return spills;
  }

  /**
   * A function's frame depends on what is inlined into it, which only the whole module may show.
   */
  private void explainFrames(List<Resources> large, Map<String, StackReader.Stack> known) {
    var job = compilation.job();
    var stacks = new HashMap<>(known);
    var largest =
        large.stream()
            .sorted(Comparator.comparingLong(each -> -each.orZero(Figure.STACK_BYTES)))
            .limit(MOST_FRAMES_TRACED)
            .toList();
    Predicate<Resources> untraced =
        each ->
            !stacks.containsKey(each.symbol())
                || !StackFrames.fits(stacks.get(each.symbol()), each);
    var functions = largest.stream().filter(untraced).map(Resources::function).distinct().toList();
    if (!functions.isEmpty()) {
      stacks.putAll(StackReader.read(compilation, job.extract().slice(functions)));
    }
    if (job.extract().roots() == null && largest.stream().anyMatch(untraced)) {
      stacks.putAll(StackReader.read(compilation, job.extract()));
    }
    large.forEach(
        each -> diagnostics.add(StackFrames.explain(each, stacks.get(each.symbol()), job, names)));
  }

  private boolean usesMemory(Resources resources) {
    return backend.isGpu()
        && resources.orZero(Figure.SCRATCH_BYTES) + resources.orZero(Figure.LOCAL_BYTES) > 0;
  }

  /** A slice is quick. Where callers change a function, only the whole module compiles it alike. */
  private Map<String, StackReader.Stack> trace(List<Resources> wanted) {
    var extract = compilation.job().extract();
    var stacks = new HashMap<String, StackReader.Stack>();
    if (!wanted.isEmpty()) {
      stacks.putAll(
          StackReader.read(
              compilation,
              extract.slice(wanted.stream().map(Resources::function).distinct().toList())));
    }
    if (backend.isGpu()
        && extract.roots() == null
        && wanted.stream().anyMatch(each -> !stacks.containsKey(each.symbol()))) {
      StackReader.read(compilation, extract).forEach(stacks::putIfAbsent);
    }
    stacks.keySet().retainAll(wanted.stream().map(Resources::symbol).collect(Collectors.toSet()));
    return stacks;
  }

  private void explain(
      Resources resources,
      Name function,
      Backend.SpillReport report,
      StackReader.@Nullable Stack stack) {
    var slots =
        report.toMemory() && stack != null
            ? stack.spills()
            : backend.spillsAfterLlvm(resources, compilation);
    spills.addAll(slots);
    var message =
        new StringBuilder(Name.plain(Name.Space.GLOBAL, resources.symbol()) + " " + report.text());
    var bySite = new LinkedHashMap<Site, List<Spill>>();
    for (var slot : slots) {
      slot.values().stream()
          .map(Annotated.Origin::site)
          .distinct()
          .forEach(site -> bySite.computeIfAbsent(site, none -> new ArrayList<>()).add(slot));
    }
    new SpillGroups(snapshot, names)
        .describe(bySite.keySet())
        .ifPresent(groups -> message.append('\n').append(groups));
    long untraced = slots.stream().filter(slot -> slot.values().isEmpty()).count();
    if (report.toMemory() && stack == null) {
      message
          .append("\nIts spills are not traced to values, as ")
          .append(
              attempted.contains(resources.symbol())
                  ? "the annotated copy compiles differently."
                  : MOST_TRACED_ON_CPUS + " other functions spill more.");
    } else if (untraced > 0) {
      message
          .append("\n")
          .append(untraced)
          .append(" of its ")
          .append(slots.size())
          .append(" spill slots cannot be traced to a value.");
    }
    diagnostics.add(
        Diagnostic.of(
                Code.SPILL,
                report.severity(),
                compilation.job().extract().spanOf(function),
                message.toString())
            .withRelated(loops(slots)));
    bySite.forEach(
        (site, holding) -> {
          if (reported.add(site)) {
            site.nameSpan(snapshot)
                .ifPresent(span -> diagnostics.add(value(site, span, holding, resources)));
          }
        });
  }

  private Diagnostic value(Site site, Span span, List<Spill> slots, Resources resources) {
    boolean exact =
        slots.stream().anyMatch(slot -> slot.values().contains(new Annotated.Origin(site, true)));
    var within = site.function().equals(resources.function()) ? "" : " in " + resources.function();
    var where =
        slots.size() == 1
            ? "a slot of " + slots.get(0).bytes()
            : slots.size() + " slots of together " + slots.stream().mapToLong(Spill::bytes).sum();
    return Diagnostic.of(
            Code.SPILLED_VALUE,
            Severity.HINT,
            span,
            SourceNames.capitalised((exact ? "" : "a value made from ") + names.nameOf(site))
                + " is spilled"
                + within
                + " on "
                + resources.label()
                + ", to "
                + where
                + " bytes.")
        .quieted()
        .withRelated(
            slots.stream()
                .flatMap(slot -> slot.reloads().stream())
                .distinct()
                .limit(MOST_RELATED)
                .flatMap(reload -> reload.nameSpan(snapshot).stream())
                .map(place -> new Diagnostic.Related("The slot is reloaded here.", place))
                .toList());
  }

  /** The loops that reload, the busiest first. */
  private List<Diagnostic.Related> loops(List<Spill> slots) {
    var headers = new HashMap<Block, Optional<Block>>();
    var counts = new LinkedHashMap<Span, Integer>();
    var bodies = new HashMap<Name, Body>();
    for (var reload : slots.stream().flatMap(slot -> slot.reloads().stream()).toList()) {
      var part = snapshot.function(reload.function()).orElseThrow();
      var body = bodies.computeIfAbsent(reload.function(), none -> Body.of(part));
      reload
          .inst(snapshot)
          .flatMap(
              inst ->
                  headers.computeIfAbsent(
                      inst.block(),
                      block -> Optional.ofNullable(body.dominators().loopHeader(block))))
          .ifPresent(
              header -> counts.merge(header.label().span().shift(part.start()), 1, Integer::sum));
    }
    return counts.entrySet().stream()
        .sorted(Map.Entry.<Span, Integer>comparingByValue().reversed())
        .limit(MOST_RELATED)
        .map(
            loop ->
                new Diagnostic.Related(
                    "This loop reloads spilled values in "
                        + loop.getValue()
                        + (loop.getValue() == 1 ? " place." : " places."),
                    loop.getKey()))
        .toList();
  }
}
