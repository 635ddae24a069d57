package dev.irlens.eclipse.commands;

import dev.irlens.eclipse.connection.Supervisor;
import org.eclipse.core.commands.ExecutionEvent;

/** Starts a new server, also after the plugin has given up on it. */
public final class Restart extends CaretHandler {
  @Override
  void run(Caret caret, ExecutionEvent event) {
    Supervisor.INSTANCE.restart();
  }
}
