package dev.irlens.server.settings;

import dev.irlens.passes.lit.Suite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of one source. Null means that the source leaves a setting to the next. */
public record Settings(
    @Nullable List<String> target,
    @Nullable String passes,
    @Nullable String llvm,
    @Nullable List<String> optFlags,
    @Nullable List<String> llcFlags,
    @Nullable String cuda,
    @Nullable Integer timeoutSeconds,
    FindingSettings findings,
    @Nullable Suite lit,
    @Nullable String updateScripts) {

  public static final Settings NONE =
      new Settings(null, null, null, null, null, null, null, FindingSettings.NONE, null, null);

  /** Only the two settings that a file may choose without trust. */
  public static Settings of(@Nullable List<String> target, @Nullable String passes) {
    return new Settings(
        target, passes, null, null, null, null, null, FindingSettings.NONE, null, null);
  }

  /** These settings, with the gaps filled from a weaker source. */
  public Settings over(Settings weaker) {
    return new Settings(
        first(target, weaker.target),
        first(passes, weaker.passes),
        first(llvm, weaker.llvm),
        first(optFlags, weaker.optFlags),
        first(llcFlags, weaker.llcFlags),
        first(cuda, weaker.cuda),
        first(timeoutSeconds, weaker.timeoutSeconds),
        findings.over(weaker.findings),
        first(lit, weaker.lit),
        first(updateScripts, weaker.updateScripts));
  }

  static <T> @Nullable T first(@Nullable T stronger, @Nullable T weaker) {
    return stronger != null ? stronger : weaker;
  }
}
