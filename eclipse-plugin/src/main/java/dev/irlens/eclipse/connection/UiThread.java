package dev.irlens.eclipse.connection;

import org.eclipse.jface.action.LegacyActionTools;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.ui.PlatformUI;

/** The way from any thread to the user. */
public final class UiThread {
  private UiThread() {}

  /** Work that arrives while the workbench closes is dropped. */
  public static void later(Runnable work) {
    if (PlatformUI.isWorkbenchRunning() && !PlatformUI.getWorkbench().getDisplay().isDisposed()) {
      PlatformUI.getWorkbench().getDisplay().asyncExec(work);
    }
  }

  public static void tell(String message) {
    later(
        () ->
            MessageDialog.openWarning(
                PlatformUI.getWorkbench().getModalDialogShellProvider().getShell(),
                "irlens",
                LegacyActionTools.escapeMnemonics(message)));
  }
}
