package dev.irlens.server.query;

import static java.util.stream.Collectors.joining;

import dev.irlens.server.analysis.Run;
import dev.irlens.server.settings.SettingsException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What {@code compile} can give. */
public enum Emit {
  ASM,
  IR,
  MIR,
  SASS;

  public static Emit of(String id) {
    for (var each : values()) {
      if (each.id().equals(id)) {
        return each;
      }
    }
    var ids = Arrays.stream(values()).map(Emit::id).collect(joining(", "));
    throw new SettingsException("emit takes one of " + ids + "; not " + id + ".");
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The runs that are meant and can give it, the likeliest first. */
  public List<Run> runs(RunPicker picker, Queries queries) {
    return switch (this) {
      case IR -> picker.all(queries);
      case ASM -> picker.toCompile(queries);
      case MIR -> picker.toMachineIr(queries);
      case SASS -> MachineCode.among(picker.toCompile(queries));
    };
  }

  public Product product(Run run) {
    return switch (this) {
      case ASM -> new Assembly(run);
      case IR -> new OptimisedText(run);
      case MIR -> new MachineText(run);
      case SASS -> new MachineCode(run);
    };
  }
}
