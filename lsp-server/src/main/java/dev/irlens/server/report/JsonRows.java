package dev.irlens.server.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.irlens.codegen.backend.Figure;
import dev.irlens.codegen.backend.Occupancy;
import dev.irlens.codegen.backend.Resources;
import dev.irlens.codegen.backend.SharedMemory;
import dev.irlens.codegen.backend.Spill;
import dev.irlens.model.debug.Variable;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.names.SourceNames;
import dev.irlens.passes.source.Annotated;
import dev.irlens.server.analysis.Run;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** The figures, frames and spill slots of the JSON report, in the names of one module. */
public record JsonRows(SourceNames values, Demangling functions) {

  public ObjectNode resources(Resources resources, Run run) {
    var json = about(resources.symbol()).put("target", resources.target()).put("run", run.id());
    if (!resources.flags().isEmpty()) {
      json.put("flags", resources.flags());
    }
    if (!run.leftOut().isEmpty()) {
      json.put("flagsLeftOut", String.join(" ", run.leftOut()));
    }
    resources
        .figures()
        .forEach(
            (figure, value) -> {
              if (figure == Figure.DYNAMIC_STACK) {
                json.put(figure.key(), value != 0);
              } else {
                json.put(figure.key(), value);
              }
            });
    Optional.ofNullable(resources.occupancy())
        .ifPresent(occupancy -> putOccupancy(json, occupancy));
    Optional.ofNullable(resources.shared()).ifPresent(shared -> putShared(json, shared));
    return json;
  }

  private static void putOccupancy(ObjectNode json, Occupancy occupancy) {
    json.put("maxOccupancy", occupancy.most()).put("limitedBy", occupancy.limitedBy().id());
    if (occupancy.blockSize() != null) {
      json.put("blockSize", occupancy.blockSize());
    }
    var next = occupancy.next();
    if (next != null) {
      var bounds = json.putObject("nextStep").put("occupancy", next.resident()).putObject("with");
      next.bounds().forEach((limit, amount) -> bounds.put(limit.id(), amount));
    }
    json.put("occupancyText", occupancy.describe());
  }

  private static void putShared(ObjectNode json, SharedMemory shared) {
    var object = json.putObject("sharedMemory");
    var globals = object.putArray("globals");
    for (var global : shared.globals()) {
      globals
          .addObject()
          .put("name", global.name().plain())
          .put("size", global.bytes())
          .put("usedBy", global.user().plain());
    }
    object.put(shared.restIsPadding() ? "padding" : "other", shared.rest());
  }

  public ObjectNode frame(Frame frame, Run run) {
    var json =
        about(frame.function().plain())
            .put("run", run.id())
            .put("size", frame.size())
            .put("align", frame.align());
    var fields = json.putArray("fields");
    for (var field : frame.fields()) {
      var entry =
          fields
              .addObject()
              .put("offset", field.offset())
              .put("size", field.size())
              .put("kind", field.kind().id());
      if (!field.type().isEmpty()) {
        entry.put("type", field.type());
      }
      entry.put("description", frame.describe(field));
      var origins =
          field.values().stream()
              .map(value -> new Annotated.Origin(value.site(), value.exact()))
              .toList();
      putValues(entry, origins, frame.function());
      var members = entry.putArray("members");
      for (var value : field.values()) {
        members
            .addObject()
            .put("value", value.site().describe(frame.function()))
            .put("size", value.size())
            .put("derived", !value.exact());
      }
    }
    return json;
  }

  ObjectNode slot(Spill spill, Run run) {
    var json =
        about(spill.function().plain())
            .put("target", spill.target())
            .put("run", run.id())
            .put("slot", spill.slot())
            .put("size", spill.bytes());
    putValues(json, spill.values(), spill.function());
    return json;
  }

  /** An object that starts with a function's symbol, and its demangled name where that differs. */
  ObjectNode about(String symbol) {
    var json = JsonReport.object().put("function", symbol);
    functions.full(symbol).ifPresent(name -> json.put("demangled", name));
    return json;
  }

  private void putValues(ObjectNode json, List<Annotated.Origin> origins, Name function) {
    var names = json.putArray("values");
    origins.stream()
        .map(Annotated.Origin::site)
        .filter(site -> site.value() != null)
        .map(site -> site.describe(function))
        .distinct()
        .forEach(names::add);
    var variables = new LinkedHashMap<Variable, Boolean>();
    origins.forEach(
        origin ->
            values
                .variable(origin.site())
                .ifPresent(
                    variable -> variables.merge(variable, origin.exact(), Boolean::logicalOr)));
    variables.forEach(
        (variable, exact) -> {
          var entry = json.withArray("variables").addObject().put("name", variable.fullName());
          var place = variable.place();
          if (place != null) {
            entry.put("file", place.file()).put("line", place.line());
          }
          entry.put("size", variable.size());
          if (variable.inferred()) {
            entry.put("inferred", true);
          }
          if (!exact) {
            entry.put("derived", true);
          }
        });
  }
}
