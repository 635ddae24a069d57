package dev.irlens.eclipse.connection;

import dev.irlens.eclipse.settings.Trust;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.WorkspaceFoldersChangeEvent;

/** The open projects on the local disk at one moment, and the URIs of those that are trusted. */
record Projects(List<WorkspaceFolder> folders, List<String> trusted) {
  static Projects now() {
    var folders = new ArrayList<WorkspaceFolder>();
    var trusted = new ArrayList<String>();
    for (var project : ResourcesPlugin.getWorkspace().getRoot().getProjects()) {
      var location = project.getLocation();
      if (project.isOpen() && location != null) {
        var uri = location.toPath().toUri().toString();
        folders.add(new WorkspaceFolder(uri, project.getName()));
        if (Trust.isGiven(project)) {
          trusted.add(uri);
        }
      }
    }
    return new Projects(folders, trusted);
  }

  WorkspaceFoldersChangeEvent since(Projects before) {
    return new WorkspaceFoldersChangeEvent(missingFrom(before), before.missingFrom(this));
  }

  private List<WorkspaceFolder> missingFrom(Projects other) {
    return folders.stream().filter(folder -> !other.folders.contains(folder)).toList();
  }
}
