package dev.irlens.server.settings;

/**
 * A run was asked for that the file does not have. That is wrong usage, and no fault of the file.
 */
public final class UnknownRun extends SettingsException {
  private static final long serialVersionUID = 1;

  public UnknownRun(String message) {
    super(message);
  }
}
