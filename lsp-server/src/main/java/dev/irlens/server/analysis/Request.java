package dev.irlens.server.analysis;

import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.Trust;
import dev.irlens.server.settings.FindingSettings;
import dev.irlens.server.settings.Plan;
import dev.irlens.server.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A text to analyse, with all that decides how.
 *
 * @param file where it is saved, if it is
 * @param flags those of the command line or of an editor command
 */
public record Request(
    Snapshot snapshot,
    @Nullable Path file,
    Settings flags,
    Settings editor,
    Trust trust,
    Stage last) {
  public Request withTarget(String target) {
    return new Request(
        snapshot, file, Settings.of(List.of(target), null).over(flags), editor, trust, last);
  }

  /** Reads the settings on findings anew. */
  public FindingSettings findings() {
    return Plan.findings(file, flags, editor);
  }

  /** Reads the settings anew, or throws a {@link SettingsException}. */
  public Plan plan() {
    return Plan.of(snapshot, file, flags, editor, trust);
  }
}
