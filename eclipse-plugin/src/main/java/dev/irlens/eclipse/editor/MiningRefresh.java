package dev.irlens.eclipse.editor;

import org.eclipse.jface.text.source.SourceViewer;

/** Asks for the code minings again when LLVM has new figures. Eclipse does so only after edits. */
final class MiningRefresh implements Feature {
  private final Pause pause;

  MiningRefresh(SourceViewer viewer) {
    pause = new Pause(150, viewer::updateCodeMinings);
  }

  @Override
  public void reported() {
    pause.restart();
  }

  @Override
  public void close() {
    pause.cancel();
  }
}
