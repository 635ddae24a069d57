package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.debug.Variable;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Local;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.diff.Notation;
import dev.irlens.passes.diff.Renumbering;
import dev.irlens.passes.knowledge.Uniformity;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.tool.Toolchains;
import dev.irlens.passes.trace.Trace;
import dev.irlens.server.analysis.Results;
import dev.irlens.server.analysis.Run;
import dev.irlens.server.features.FlowGraph;
import dev.irlens.server.features.PressureEstimate;
import dev.irlens.server.features.SourceLinks;
import dev.irlens.server.query.Crash;
import dev.irlens.server.query.Demangled;
import dev.irlens.server.query.Emit;
import dev.irlens.server.query.InputText;
import dev.irlens.server.query.Knowledge;
import dev.irlens.server.query.MirExtraction;
import dev.irlens.server.query.Product;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.RunPicker;
import dev.irlens.server.query.SplitFunctions;
import dev.irlens.server.report.JsonReport;
import dev.irlens.server.report.JsonRows;
import dev.irlens.server.schedule.Inquiries;
import dev.irlens.server.settings.InForce;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.work.Priority;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What each command answers. Lines count from 0, as everywhere in LSP, but for {@code sourceLines}.
 */
record Answers(
    Queries queries,
    Toolchains toolchains,
    PastedCommands pasted,
    Pins pins,
    Convert in,
    RunPicker picker,
    Argument argument,
    Consumer<String> progress) {

  /** A command. One that only reads what is known waits for no other. */
  record Kind(Function<Answers, JsonNode> answer, Priority priority) {}

  static final Map<String, Kind> BY_NAME =
      Map.ofEntries(
          withTools("irlens.compile", Answers::compile),
          withTools("irlens.splitFunctions", Answers::splitFunctions),
          withTools("irlens.crashInput", Answers::crashInput),
          withTools("irlens.crashLog", Answers::crashLog),
          withTools("irlens.crashCommand", Answers::crashCommand),
          withTools("irlens.reduce", Answers::reduce),
          withTools("irlens.extractMir", Answers::extractMir),
          withTools("irlens.passes", all -> all.passes().withTexts(all.traced())),
          withTools("irlens.passList", all -> all.passes().list(all.traced())),
          withTools("irlens.passDiff", all -> all.passes().diff(all.traced())),
          withTools("irlens.passRemoving", all -> all.passes().remover()),
          withTools("irlens.passHistory", all -> all.passes().history()),
          withTools("irlens.passOrigin", all -> all.passes().origin()),
          withTools("irlens.compare", all -> all.causes().compare()),
          withTools("irlens.pinBase", all -> all.causes().pin()),
          atOnce("irlens.unpinBase", all -> all.causes().unpin()),
          withTools("irlens.blame", all -> all.causes().blame()),
          withTools("irlens.bisect", all -> all.causes().bisect()),
          withTools("irlens.updateChecks", all -> CheckAnswers.of(all).update()),
          atOnce("irlens.checkOutput", all -> CheckAnswers.of(all).output()),
          withTools("irlens.pressure", answers -> answers.kernel().pressure()),
          withTools("irlens.whatIf", answers -> answers.kernel().whatIf()),
          withTools(
              "irlens.acrossTargets",
              answers -> answers.kernel().acrossTargets(answers.argument.targets)),
          atOnce("irlens.runLineOutput", Answers::runLineOutput),
          atOnce("irlens.frame", Answers::frame),
          atOnce("irlens.graph", Answers::graph),
          atOnce("irlens.resources", Answers::resources),
          atOnce("irlens.settings", Answers::settingsInForce),
          atOnce("irlens.toolchains", Answers::allToolchains));

  private static final ObjectMapper JSON = new ObjectMapper();

  /** The frame of the chosen function, and the run that it is of. */
  private record FrameOfRun(Run run, Frame frame) {}

  private JsonNode compile() {
    var emit = Emit.of(argument.emit == null ? Emit.ASM.id() : argument.emit);
    var run = emit.runs(picker, queries).get(0);
    var product = emit.product(run);
    var listing = queries.ask(product);
    if (argument.unified && emit == Emit.IR) {
      var sides = Renumbering.of(queries.ask(new InputText(run)), listing.text(), Notation.IR);
      var same = run.pipeline().title() + " changes nothing.\n";
      return of(run, text(sides.differs() ? sides.unifiedDiff("input", "output") : same, "diff"));
    }
    var result =
        of(run, text(listing.text(), listing.language()))
            .put("command", pasted.of(product.recipe(queries), in.view().request().file()))
            .put("version", in.view().version());
    if (argument.diff && emit == Emit.IR) {
      result.put("input", queries.ask(new InputText(run)));
    }
    if (argument.symbol != null) {
      listing.startOf(argument.symbol).ifPresent(line -> result.put("line", line));
    }
    var lines = result.putArray("sourceLines");
    var places = new Site.Finder(in.snapshot());
    for (var source : queries.ask(new Product.Sources(product))) {
      lines.add(source.flatMap(places::span).map(span -> lineOf(span) + 1).orElse(null));
    }
    listing.spillLines().forEach(result.putArray("spillLines")::add);
    listing.reloadLines().forEach(result.putArray("reloadLines")::add);
    return result;
  }

  private JsonNode splitFunctions() {
    var known = knownFrame();
    return of(known.run, text(queries.ask(new SplitFunctions(known.run, known.frame)), "llvm"));
  }

  private JsonNode runLineOutput() {
    int wanted = in.position(Math.max(0, picker.offset())).getLine();
    var line =
        in.view().report().runLines().stream()
            .filter(each -> lineOf(each.span()) == wanted)
            .findFirst()
            .orElseThrow(() -> new ToolException("No RUN line has run here yet."));
    boolean skipped = line.status() == RunResult.Status.SKIPPED;
    var output = skipped ? "Skipped: " + line.reason() + ".\n" : line.output() + line.reason();
    return text(output, "plaintext").put("status", line.status().id());
  }

  private JsonNode crashInput() {
    var crash = crash();
    var input =
        crash
            .site()
            .input()
            .orElseThrow(() -> new ToolException("LLVM printed no IR before it failed."));
    return of(crash.run(), text(input, "llvm"));
  }

  private JsonNode crashLog() {
    var crash = crash();
    return of(crash.run(), text(crash.site().failure().log(), "plaintext"));
  }

  private JsonNode crashCommand() {
    var crash = crash();
    return of(
        crash.run(), text(pasted.of(crash.recipe(), in.view().request().file()), "shellscript"));
  }

  private JsonNode extractMir() {
    if (argument.pass != null && (!argument.pass.matches("[\\w-]+") || argument.instance < 0)) {
      throw new SettingsException(
          "pass and instance take the argument and the instance of an entry of irlens.passList.");
    }
    var run = picker.toCompile(queries).get(0);
    var pass = argument.pass == null ? null : new Trace.FlagName(argument.pass, argument.instance);
    var test = queries.ask(new MirExtraction(run, requireNonNull(function().name()), pass));
    return of(run, text(test.text(), "mir")).put("pass", test.pass().argument());
  }

  private JsonNode reduce() {
    if (argument.figure != null || argument.base != null) {
      return causes().reduce();
    }
    progress.accept("Reducing");
    var crash = crash();
    var reduced =
        crash.reduce("reduced.ll", lines -> progress.accept("Reducing: " + lines + " lines left"));
    return of(crash.run(), text(reduced, "llvm"));
  }

  private PassAnswers passes() {
    return new PassAnswers(queries, in, picker, argument);
  }

  private CauseAnswers causes() {
    var function = argument.function != null || chosen().isPresent() ? traced() : null;
    return new CauseAnswers(queries, in, picker, argument, pins, function, progress);
  }

  /** The chosen function, or a clone of one that a pass makes. */
  private Name traced() {
    return argument.function == null
        ? requireNonNull(function().name())
        : Demangled.functionOrClone(queries, argument.function);
  }

  private JsonNode frame() {
    var known = knownFrame();
    var fields = known.frame.fields();
    var names = new SourceNames(in.snapshot());
    var result =
        titled(known.frame.function(), of(known.run, json().frame(known.frame, known.run)));
    for (int i = 0; i < fields.size(); i++) {
      var places = ((ObjectNode) result.path("fields").path(i)).putArray("places");
      for (var value : fields.get(i).values()) {
        var span = value.site().span(in.snapshot());
        if (span.isPresent()) {
          var place =
              places
                  .addObject()
                  .put("name", String.valueOf(value.site().value()))
                  .put("size", value.size())
                  .put("line", lineOf(span.get()));
          addSource(place, value.site(), names);
        }
      }
    }
    return result;
  }

  /** What the source calls a value, and a link to there. */
  private void addSource(ObjectNode place, Site site, SourceNames names) {
    var variable = names.variable(site);
    var temporary = names.temporary(site);
    variable.ifPresent(
        each -> place.put("variable", (each.inferred() ? "probably " : "") + each.fullName()));
    temporary.ifPresent(each -> place.put("temporary", each.type()));
    var source =
        variable
            .map(Variable::place)
            .or(() -> temporary.map(SourceNames.Temporary::place))
            .orElse(null);
    if (source != null) {
      var link =
          place.putObject("source").put("label", source.toString()).put("line", source.line() - 1);
      SourceLinks.uri(source, in.view().request().file()).ifPresent(uri -> link.put("uri", uri));
    }
  }

  private JsonRows json() {
    return new JsonRows(new SourceNames(in.snapshot()), in.view().report().names());
  }

  private JsonNode graph() {
    var known = picker.among(in.view().report().runs(), in.snapshot());
    var spilling = known.stream().filter(each -> each.run().generatesCode()).findFirst();
    var spills = spilling.map(Results::spills).orElse(List.of());
    ObjectNode graph =
        JSON.valueToTree(
            FlowGraph.of(in.snapshot(), spills, uniformity(spilling.orElse(null)), function()));
    titled(requireNonNull(function().name()), graph);
    return spilling.map(each -> of(each.run(), graph)).orElse(graph);
  }

  /** On a GPU, once LLVM has accepted this very text. A graph is of use without it. */
  private @Nullable Uniformity uniformity(@Nullable Results results) {
    if (results == null
        || !results.run().target().backend().isGpu()
        || Inquiries.runsOf(in.view()).isEmpty()) {
      return null;
    }
    var name = requireNonNull(function().name());
    try {
      return queries.ask(new Knowledge.Divergence(results.run(), Set.of(name))).get(name);
    } catch (ToolException e) {
      return null;
    }
  }

  private JsonNode resources() {
    var result = JSON.createObjectNode();
    var whole = Extract.whole(in.snapshot());
    var rows = result.putArray("resources");
    for (var results : in.view().report().runs()) {
      for (var each : results.resources()) {
        var row = of(results.run(), json().resources(each, results.run()));
        in.view().report().names().brief(each.symbol()).ifPresent(brief -> row.put("title", brief));
        rows.add(row.put("line", lineOf(whole.spanOf(each.function()))));
      }
    }
    chosen().ifPresent(part -> addPressure(part, result));
    return result;
  }

  private void addPressure(Part function, ObjectNode result) {
    var pressure = PressureEstimate.of(in.snapshot(), function).orElse(null);
    if (pressure == null) {
      return;
    }
    var chart =
        result
            .putObject("pressure")
            .put("function", String.valueOf(function.name()))
            .put("peak", pressure.peak())
            .put("peakLine", lineOf(pressure.peakAt()));
    chart.set(
        "lines", JSON.valueToTree(pressure.instructions().stream().map(this::lineOf).toList()));
    chart.set("words", JSON.valueToTree(pressure.words()));
    chart.set(
        "liveAtPeak",
        JSON.valueToTree(pressure.liveAtPeak().stream().map(Local::toString).toList()));
  }

  private KernelAnswers kernel() {
    return new KernelAnswers(queries, in.view(), picker, requireNonNull(function().name()));
  }

  private JsonNode settingsInForce() {
    var request = in.view().request();
    return JSON.valueToTree(
        InForce.of(request.snapshot(), request.file(), request.editor(), request.trust()));
  }

  private JsonNode allToolchains() {
    var request = in.view().request();
    return JsonReport.toolchains(toolchains.all(request.file(), request.trust()));
  }

  private Crash crash() {
    return Crash.first(queries, picker.all(queries), chosen().map(Part::name).orElse(null));
  }

  private FrameOfRun knownFrame() {
    var name = function().name();
    for (var results : picker.among(in.view().report().runs(), in.snapshot())) {
      for (var frame : results.frames()) {
        if (frame.function().equals(name)) {
          return new FrameOfRun(results.run(), frame);
        }
      }
    }
    throw new ToolException(
        in.view().settled()
            ? "LLVM made no coroutine frame for " + name + "."
            : "LLVM is still working on " + name + ".");
  }

  private Part function() {
    return chosen().orElseThrow(() -> new ToolException("Put the cursor in a function."));
  }

  private Optional<Part> chosen() {
    if (argument.function != null) {
      return in.snapshot().function(Demangled.function(queries, argument.function));
    }
    return picker.offset() < 0
        ? Optional.empty()
        : in.snapshot().functionAt(picker.offset()).filter(part -> part.name() != null);
  }

  private ObjectNode titled(Name function, ObjectNode result) {
    in.view().report().names().brief(function).ifPresent(brief -> result.put("title", brief));
    return result;
  }

  private int lineOf(Span span) {
    return in.position(span.start()).getLine();
  }

  private static ObjectNode of(Run run, ObjectNode result) {
    return result.put("run", run.id()).put("runTitle", run.title());
  }

  static ObjectNode text(String text, String language) {
    return JSON.createObjectNode().put("text", text).put("language", language);
  }

  private static Map.Entry<String, Kind> withTools(
      String name, Function<Answers, JsonNode> answer) {
    return Map.entry(name, new Kind(answer, Priority.ASKED));
  }

  private static Map.Entry<String, Kind> atOnce(String name, Function<Answers, JsonNode> answer) {
    return Map.entry(name, new Kind(answer, Priority.EDITED_FUNCTION));
  }
}
