package dev.irlens.model.diagnostic;

import java.util.Locale;

/** How much a diagnostic matters, the gravest first. */
public enum Severity {
  ERROR,
  WARNING,
  INFORMATION,
  HINT;

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
