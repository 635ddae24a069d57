package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.OpenDocument;
import dev.irlens.eclipse.hover.PointerHover;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.resources.IMarker;
import org.eclipse.core.resources.IResource;
import org.eclipse.core.resources.IWorkspace;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.ICoreRunnable;
import org.eclipse.core.runtime.jobs.Job;
import org.eclipse.jface.text.IDocument;
import org.eclipse.lsp4j.Diagnostic;

/** Puts a workspace file's diagnostics into the Problems view. Eclipse draws their squiggles. */
record Markers(IFile file, IDocument text) implements OpenDocument.Observer {
  private static final String TYPE = "dev.irlens.eclipse.problem";

  /** Eclipse refuses a marker whose message takes more than 64 KB. */
  private static final int LONGEST_MESSAGE = 20_000;

  private static final Map<IFile, List<Finding>> WAITING = new ConcurrentHashMap<>();

  /** A job, as the workspace may be locked by a build. */
  private static final Job WRITER =
      Job.createSystem(
          "irlens problems",
          (ICoreRunnable)
              monitor ->
                  ResourcesPlugin.getWorkspace()
                      .run(unused -> write(), null, IWorkspace.AVOID_UPDATE, monitor));

  @Override
  public void diagnosed(List<Diagnostic> diagnostics) {
    WAITING.put(
        file,
        diagnostics.stream()
            .map(each -> Finding.of(text, each))
            .filter(Finding::isProblem)
            .toList());
    WRITER.schedule();
  }

  private static void write() throws CoreException {
    for (var file : List.copyOf(WAITING.keySet())) {
      var findings = WAITING.remove(file);
      if (findings != null && file.isAccessible()) {
        file.deleteMarkers(TYPE, false, IResource.DEPTH_ZERO);
        for (var finding : findings) {
          file.createMarker(TYPE, attributes(finding));
        }
      }
    }
  }

  private static Map<String, Object> attributes(Finding finding) {
    var message =
        finding.message().substring(0, Math.min(finding.message().length(), LONGEST_MESSAGE));
    return Map.of(
        IMarker.MESSAGE,
        message.replace('\n', ' '),
        IMarker.SEVERITY,
        switch (finding.severity()) {
          case Error -> IMarker.SEVERITY_ERROR;
          case Warning -> IMarker.SEVERITY_WARNING;
          case Information, Hint -> IMarker.SEVERITY_INFO;
        },
        IMarker.LINE_NUMBER,
        finding.line() + 1,
        IMarker.CHAR_START,
        finding.region().getOffset(),
        IMarker.CHAR_END,
        finding.region().getOffset() + finding.region().getLength(),
        "code",
        finding.code(),
        PointerHover.MESSAGE_WITH_LINES,
        message);
  }
}
