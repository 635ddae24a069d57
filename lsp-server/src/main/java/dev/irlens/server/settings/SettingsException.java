package dev.irlens.server.settings;

/** Settings that cannot be read. The message is written for the user. */
public class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SettingsException(String message) {
    super(message);
  }
}
