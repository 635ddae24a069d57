package dev.irlens.passes.tool;

/** A tool cannot run whatever the machine's state, so that another toolchain is worth a try. */
final class BrokenTool extends ToolException {
  private static final long serialVersionUID = 1;

  BrokenTool(String message) {
    super(message);
  }
}
