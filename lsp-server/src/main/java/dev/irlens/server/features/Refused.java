package dev.irlens.server.features;

/** Says why a rewrite cannot be made without a guess or a change of meaning. */
public final class Refused extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refused(String reason) {
    super(reason);
  }
}
