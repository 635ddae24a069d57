package dev.irlens.server.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.server.report.JsonReport;
import java.util.List;

/**
 * What a command has to say about one file, in both its forms.
 *
 * @param json the fields of the file's entry
 */
record Printed(String text, ObjectNode json) {
  /** Which form is printed. */
  enum Format {
    TEXT,
    JSON
  }

  void print(Format format, String input) {
    if (format == Format.TEXT) {
      Main.OUT.print(text);
    } else {
      Main.OUT.println(JsonReport.of(List.of(entry(input))).toPrettyString());
    }
  }

  ObjectNode entry(String input) {
    return JsonNodeFactory.instance.objectNode().put("path", Inputs.title(input)).setAll(json);
  }
}
