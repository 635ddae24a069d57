package dev.irlens.server.lsp;

import java.util.List;
import org.eclipse.lsp4j.Position;
import org.jspecify.annotations.Nullable;

/** The one argument of every command, as Gson fills it. */
final class Argument {
  @Nullable String uri;
  @Nullable String run;
  @Nullable String target;
  @Nullable String function;
  @Nullable Position position;
  @Nullable String emit;
  @Nullable List<String> targets;
  @Nullable String pass;
  @Nullable String symbol;
  @Nullable String figure;
  @Nullable BaseArgument base;
  boolean hideRegisters;
  int instance;
  int step;
  int line;
  boolean times;
  boolean diff;
  boolean unified;
  boolean show;
}
