package dev.irlens.server.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.diagnostic.Code;
import java.io.File;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Turns the JSON report into SARIF 2.1.0. */
public final class SarifReport {
  private SarifReport() {}

  public static ObjectNode of(List<ObjectNode> files, String version, Locate locate) {
    var root = JsonReport.object().put("version", "2.1.0");
    var run = root.putArray("runs").addObject().put("columnKind", "unicodeCodePoints");
    var rules =
        run.putObject("tool")
            .putObject("driver")
            .put("name", "irlens")
            .put("version", version)
            .putArray("rules");
    for (var code : Code.values()) {
      var rule = rules.addObject().put("id", code.id());
      rule.putObject("shortDescription").put("text", Rules.description(code));
      Rules.link(code).ifPresent(link -> rule.put("helpUri", link));
      Rules.help(code)
          .ifPresent(help -> rule.putObject("help").put("text", help).put("markdown", help));
    }
    var results = run.putArray("results");
    for (var file : files) {
      for (var diagnostic : file.path("diagnostics")) {
        var severity = diagnostic.path("severity").asText();
        var result =
            results
                .addObject()
                .put("ruleId", diagnostic.path("code").asText())
                .put("level", severity.matches("error|warning") ? severity : "note");
        result.putObject("message").put("text", diagnostic.path("message").asText());
        var source = diagnostic.path("source");
        var location = result.putArray("locations").addObject();
        if (locate == Locate.SOURCE && source.isObject()) {
          locateSource(location, source);
          locate(result.withArray("relatedLocations").addObject().put("id", 1), file, diagnostic)
              .putObject("message")
              .put("text", "In the IR.");
        } else {
          locate(location, file, diagnostic);
        }
        if (diagnostic.path("quiet").asBoolean()) {
          result.putObject("properties").put("quiet", true);
          result
              .putArray("suppressions")
              .addObject()
              .put("kind", "external")
              .put("justification", "This finding is quiet.");
        }
        for (var related : diagnostic.path("related")) {
          var all = result.withArray("relatedLocations");
          locate(all.addObject().put("id", all.size()), file, related)
              .putObject("message")
              .put("text", related.path("message").asText());
        }
      }
    }
    return root;
  }

  /** A path from debug information is not looked up, so it is made relative as text. */
  private static void locateSource(ObjectNode location, JsonNode source) {
    var here = Path.of("").toAbsolutePath().toString().replace('\\', '/') + "/";
    var path = source.path("file").asText().replace('\\', '/');
    var relative = path.startsWith(here) ? path.substring(here.length()) : path;
    var escaped =
        Arrays.stream(relative.split("/+", -1))
            .map(part -> URLEncoder.encode(part, UTF_8).replace("+", "%20"))
            .collect(joining("/"));
    var physical = location.putObject("physicalLocation");
    physical
        .putObject("artifactLocation")
        .put("uri", relative.startsWith("/") ? "file://" + escaped : escaped);
    var region = physical.putObject("region").put("startLine", source.path("line").asInt());
    if (source.has("column")) {
      region.put("startColumn", source.path("column").asInt());
    }
  }

  private static ObjectNode locate(ObjectNode location, JsonNode file, JsonNode place) {
    var physical = location.putObject("physicalLocation");
    var path = new File(file.path("path").asText());
    var here = new File("").getAbsoluteFile().toURI();
    physical
        .putObject("artifactLocation")
        .put("uri", here.relativize(path.getAbsoluteFile().toURI()).toASCIIString());
    physical
        .putObject("region")
        .put("startLine", place.path("line").asInt())
        .put("startColumn", place.path("column").asInt())
        .put("endLine", place.path("endLine").asInt())
        .put("endColumn", place.path("endColumn").asInt());
    return location;
  }
}
