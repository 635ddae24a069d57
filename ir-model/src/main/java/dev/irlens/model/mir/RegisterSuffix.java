package dev.irlens.model.mir;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;

/**
 * What follows a virtual register, as in {@code %0.sub0:vreg_64} or {@code %1:gpr(s32)}.
 *
 * @param registerClass a class, a bank or {@code _}; empty if none is written
 * @param type empty if none is written
 * @param classAt where the colon is, or would be
 */
public record RegisterSuffix(String registerClass, String type, int classAt) {
  private static final Pattern SUFFIX =
      Pattern.compile("(?:\\.\\w++)?+()(?::(\\w++))?+(?:\\((?!tied-def)([^()\\r\\n]++)\\))?");

  public static RegisterSuffix of(MirFile file, Mention register) {
    var found = SUFFIX.matcher(file.text()).region(register.span().end(), file.text().length());
    if (!found.lookingAt()) {
      throw new IllegalStateException("Every part of the pattern is optional.");
    }
    return new RegisterSuffix(
        requireNonNullElse(found.group(2), ""),
        requireNonNullElse(found.group(3), ""),
        found.start(1));
  }
}
