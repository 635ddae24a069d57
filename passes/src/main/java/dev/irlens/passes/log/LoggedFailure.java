package dev.irlens.passes.log;

import org.jspecify.annotations.Nullable;

/**
 * One failure, as far as a log tells of it. What it does not say is null.
 *
 * @param suite lit's name for the test's suite
 * @param test the path within the suite
 * @param builtAs the test's path on the machine that ran it
 * @param command without that machine's paths
 * @param cutShort whether the log stops before lit's report on the test does
 */
public record LoggedFailure(
    @Nullable String suite,
    @Nullable String test,
    @Nullable String builtAs,
    @Nullable Integer runLine,
    @Nullable String command,
    @Nullable String exitCode,
    Symptom symptom,
    boolean cutShort) {}
