package dev.irlens.server.lsp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.codegen.CrashSite;
import dev.irlens.model.document.Part;
import dev.irlens.model.flow.Local;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.lit.RunResult;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.Cancellation;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.analysis.Inspector;
import dev.irlens.server.features.FlowGraph;
import dev.irlens.server.features.Pressure;
import dev.irlens.server.report.JsonReport;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What each command answers. Lines count from 0, as everywhere in LSP, but for {@code sourceLines}.
 *
 * @param offset of the position that was given, or -1
 */
record Answers(
    Engine engine,
    Convert in,
    @Nullable String target,
    @Nullable String named,
    int offset,
    Cancellation cancellation,
    Consumer<String> progress) {
  static final Map<String, Function<Answers, JsonNode>> BY_NAME =
      Map.ofEntries(
          Map.entry("irlens.compile", Answers::compile),
          Map.entry(
              "irlens.splitFunctions",
              each -> text(each.inspector().splitFunctions(each.knownFrame()), "llvm")),
          Map.entry("irlens.runLineOutput", Answers::runLineOutput),
          Map.entry(
              "irlens.crashInput",
              each ->
                  text(
                      each.crash(each.inspector())
                          .input()
                          .orElseThrow(
                              () -> new ToolException("LLVM printed no IR before it failed.")),
                      "llvm")),
          Map.entry(
              "irlens.crashLog",
              each -> text(each.crash(each.inspector()).failure().log(), "plaintext")),
          Map.entry("irlens.crashCommand", Answers::crashCommand),
          Map.entry("irlens.reduce", Answers::reduce),
          Map.entry("irlens.passes", Answers::passes),
          Map.entry("irlens.passRemoving", Answers::passRemoving),
          Map.entry("irlens.frame", Answers::frame),
          Map.entry(
              "irlens.graph",
              each -> Answers.JSON.valueToTree(FlowGraph.of(each.in.view(), each.function()))),
          Map.entry("irlens.resources", Answers::resources),
          Map.entry("irlens.toolchains", Answers::toolchains));

  private static final ObjectMapper JSON = new ObjectMapper();

  private JsonNode compile() {
    var inspector = inspector();
    var listing = inspector.listing(true);
    var result =
        text(listing.text(), listing.language())
            .put("command", inspector.commandFor(listing))
            .put("version", in.view().version());
    var lines = result.putArray("sourceLines");
    var places = new Site.Finder(in.snapshot());
    listing
        .sources()
        .forEach(
            source ->
                lines.add(
                    source
                        .flatMap(places::span)
                        .map(span -> in.position(span.start()).getLine() + 1)
                        .orElse(null)));
    return result;
  }

  private JsonNode runLineOutput() {
    var line =
        in.view().report().runLines().stream()
            .filter(
                each ->
                    in.position(each.span().start()).getLine()
                        == in.position(Math.max(0, offset)).getLine())
            .findFirst()
            .orElseThrow(() -> new ToolException("No RUN line has run here yet."));
    return text(
            line.status() == RunResult.Status.SKIPPED
                ? "Skipped: " + line.reason() + ".\n"
                : line.output() + line.reason(),
            "plaintext")
        .put("status", line.status().id());
  }

  private JsonNode crashCommand() {
    var inspector = inspector();
    return text(inspector.commandFor(crash(inspector)), "shellscript");
  }

  private JsonNode reduce() {
    progress.accept("Reducing");
    var inspector = inspector();
    return text(
        inspector.reduce(
            crash(inspector), lines -> progress.accept("Reducing: " + lines + " lines left")),
        "llvm");
  }

  private JsonNode passes() {
    var name = requireNonNull(function().name());
    return JSON.createObjectNode()
        .put("function", name.toString())
        .set("passes", JSON.valueToTree(inspector().changes(name, true)));
  }

  private JsonNode passRemoving() {
    var line = in.snapshot().text().line(in.position(Math.max(0, offset)).getLine());
    return text(
        inspector()
            .fateOf(
                Site.at(in.snapshot(), line.end())
                    .orElseThrow(() -> new ToolException("There is no instruction on this line."))),
        "plaintext");
  }

  private JsonNode frame() {
    var frame = knownFrame();
    var result = JsonReport.frame(frame);
    for (int i = 0; i < frame.fields().size(); i++) {
      var places = ((ObjectNode) result.path("fields").path(i)).putArray("places");
      frame
          .fields()
          .get(i)
          .values()
          .forEach(
              value ->
                  lineOf(value.site())
                      .ifPresent(
                          line ->
                              places
                                  .addObject()
                                  .put("name", String.valueOf(value.site().value()))
                                  .put("size", value.size())
                                  .put("line", line)));
    }
    return result;
  }

  private JsonNode resources() {
    var result = JSON.createObjectNode();
    var whole = Extract.whole(in.snapshot());
    var rows = result.putArray("resources");
    in.view()
        .report()
        .resources()
        .forEach(
            each ->
                rows.add(
                    JsonReport.resources(each)
                        .put(
                            "line", in.position(whole.spanOf(each.function()).start()).getLine())));
    chosen()
        .ifPresent(
            part ->
                Pressure.of(in.snapshot(), part)
                    .ifPresent(
                        pressure -> {
                          var chart =
                              result
                                  .putObject("pressure")
                                  .put("function", String.valueOf(part.name()))
                                  .put("peak", pressure.peak())
                                  .put(
                                      "peakLine", in.position(pressure.peakAt().start()).getLine());
                          chart.set(
                              "lines",
                              JSON.valueToTree(
                                  pressure.instructions().stream()
                                      .map(span -> in.position(span.start()).getLine())
                                      .toList()));
                          chart.set("words", JSON.valueToTree(pressure.words()));
                          chart.set(
                              "liveAtPeak",
                              JSON.valueToTree(
                                  pressure.liveAtPeak().stream().map(Local::toString).toList()));
                        }));
    return result;
  }

  private JsonNode toolchains() {
    var request = in.view().request();
    return JsonReport.toolchains(engine.toolchains().all(request.file(), request.trust()));
  }

  private Inspector inspector() {
    return new Inspector(engine, in.view().request().withTarget(target), cancellation);
  }

  private CrashSite crash(Inspector inspector) {
    return inspector.crash(chosen().map(Part::name).orElse(null));
  }

  private Frame knownFrame() {
    var name = function().name();
    return in.view()
        .report()
        .frameOf(name)
        .orElseThrow(
            () ->
                new ToolException(
                    in.view().settled()
                        ? "LLVM made no coroutine frame for " + name + "."
                        : "LLVM is still working on " + name + "."));
  }

  private Part function() {
    return chosen()
        .orElseThrow(
            () ->
                new ToolException(
                    named != null
                        ? "The file defines no function " + named + "."
                        : "Put the cursor in a function."));
  }

  private Optional<Part> chosen() {
    return (named != null
            ? in.snapshot().functionCalled(named)
            : offset < 0 ? Optional.<Part>empty() : in.snapshot().functionAt(offset))
        .filter(part -> part.name() != null);
  }

  private Optional<Integer> lineOf(Site site) {
    return site.span(in.snapshot()).map(span -> in.position(span.start()).getLine());
  }

  private static ObjectNode text(String text, String language) {
    return JSON.createObjectNode().put("text", text).put("language", language);
  }
}
