package dev.irlens.server.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.model.diagnostic.Code;
import java.io.File;
import java.util.Arrays;
import java.util.List;

/** Turns the JSON report into SARIF 2.1.0. */
public final class SarifReport {
  private SarifReport() {}

  public static ObjectNode of(List<ObjectNode> files, String version) {
    var root = JsonReport.object().put("version", "2.1.0");
    var run = root.putArray("runs").addObject().put("columnKind", "unicodeCodePoints");
    var rules =
        run.putObject("tool")
            .putObject("driver")
            .put("name", "irlens")
            .put("version", version)
            .putArray("rules");
    Arrays.stream(Code.values()).forEach(code -> rules.addObject().put("id", code.id()));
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
        locate(result.putArray("locations").addObject(), file, diagnostic);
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
