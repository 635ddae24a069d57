package dev.irlens.eclipse.editor;

import org.eclipse.swt.widgets.Display;

/** Runs its work on the UI thread once the calls to {@link #restart} have paused. */
record Pause(int milliseconds, Runnable work) {
  void restart() {
    Display.getCurrent().timerExec(milliseconds, work);
  }

  void cancel() {
    Display.getCurrent().timerExec(-1, work);
  }
}
