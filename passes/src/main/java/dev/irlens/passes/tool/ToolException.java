package dev.irlens.passes.tool;

import static java.util.Objects.requireNonNull;

import java.io.IOException;

/**
 * A tool could not be found, started or given what it needs. The message is written for the user.
 */
public class ToolException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ToolException(String message) {
    super(message);
  }

  public ToolException(String message, IOException cause) {
    super(message + ": " + cause.getMessage(), cause);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
