package dev.irlens.server.schedule;

import dev.irlens.passes.tool.Trust;
import dev.irlens.server.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the editor has said for all documents. */
record Configuration(Settings settings, Trust trust, List<Path> trustedFolders) {
  /** A file outside the editor's folders brings a workspace of its own. */
  Trust trustIn(@Nullable Path file) {
    var workspace = trust.workspace();
    return file == null
        ? trust
        : new Trust(
            trust.granted() || trustedFolders.stream().anyMatch(file.normalize()::startsWith),
            workspace.stream().anyMatch(file::startsWith)
                ? workspace
                : Stream.concat(workspace.stream(), Trust.workspaceOf(file).stream()).toList());
  }
}
