package dev.irlens.codegen;

import static java.util.stream.Collectors.joining;

import dev.irlens.codegen.backend.Backend;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Statement;
import dev.irlens.passes.source.Adaptation;
import dev.irlens.passes.tool.ToolException;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fits a module to a target that it was not written for.
 *
 * @param family the new family, if the architecture changes
 * @param otherCpu whether the functions name a CPU of their own, which would win over any flag
 */
record Retargeting(@Nullable Backend family, boolean otherCpu) implements Adaptation {
  private static final Pattern CPU =
      Pattern.compile("\"(target-cpu|target-features|tune-cpu)\"\\s*=\\s*\"[^\"]*\"");

  /** Global, shared and constant memory have the same numbers on both families of GPU. */
  private static final Set<String> GPU_SPACES = Set.of("1", "3", "4");

  private static final int MOST_NAMED = 5;

  @Override
  public String adapt(Statement statement, String text, int serial) {
    if (statement instanceof Statement.Setting setting) {
      return family != null
              && (setting.key().equals("triple") || setting.key().equals("datalayout"))
          ? ""
          : text;
    } else if (statement instanceof Statement.AttributeGroup
        || statement instanceof Statement.Signature) {
      // A group may not be empty, so the attribute is disarmed and not removed.
      return otherCpu || family != null ? CPU.matcher(text).replaceAll("\"original-$1\"") : text;
    }
    return family == null ? text : family.port(statement, text, serial);
  }

  boolean changes(Snapshot snapshot) {
    return otherCpu
        || (family != null
            && snapshot
                .statements()
                .anyMatch(
                    placed -> {
                      var text = snapshot.text().slice(placed.span());
                      return !adapt(placed.statement(), text, 0).equals(text);
                    }));
  }

  /** Refuses a module that says things only another target understands. */
  static void requirePortable(
      Snapshot snapshot, Backend to, @Nullable Backend from, String target) {
    var foreign =
        Backends.ALL.stream()
            .filter(backend -> !backend.equals(to))
            .flatMap(backend -> backend.prefixes().stream())
            .toList();
    var obstacles = new TreeMap<String, Set<String>>();
    BiConsumer<String, String> add =
        (kind, what) -> obstacles.computeIfAbsent(kind, none -> new LinkedHashSet<>()).add(what);
    snapshot
        .statements()
        .forEach(
            placed -> {
              var statement = placed.statement();
              if (statement instanceof Statement.Instruction inst && inst.opcode().isCall()) {
                Optional.ofNullable(inst.callee())
                    .filter(
                        callee ->
                            callee.isIntrinsic()
                                && foreign.stream().anyMatch(callee.spelling()::startsWith))
                    .ifPresent(callee -> add.accept("intrinsics", callee.toString()));
                if (from != null
                    && inst.operands().get(0).kind() == Operand.Kind.INLINE_ASM
                    && !snapshot.text().slice(placed.span()).matches("(?s)[^\"]*\"\".*")) {
                  add.accept(
                      "inline assembly",
                      "line " + (snapshot.text().position(placed.span().start()).line() + 1));
                }
              } else if (statement instanceof Statement.Signature header) {
                header.prefix().stream()
                    .map(Attribute::key)
                    .filter(
                        key ->
                            foreign.stream().anyMatch(key::startsWith) && !key.startsWith("spir_"))
                    .forEach(key -> add.accept("calling conventions", key));
              }
            });
    if (from != null) {
      Pattern.compile("ptr addrspace\\((\\d+)\\)")
          .matcher(snapshot.text().toString())
          .results()
          .map(space -> space.group(1))
          .filter(
              space ->
                  !space.equals("0") && !(from.isGpu() && to.isGpu() && GPU_SPACES.contains(space)))
          .forEach(space -> add.accept("address spaces", space));
    }
    if (!obstacles.isEmpty()) {
      throw new ToolException(
          "This module cannot be compiled for "
              + target
              + ", as it has another target's "
              + obstacles.entrySet().stream()
                  .map(
                      each ->
                          each.getKey()
                              + " ("
                              + each.getValue().stream().limit(MOST_NAMED).collect(joining(", "))
                              + (each.getValue().size() > MOST_NAMED ? ", ..." : "")
                              + ")")
                  .collect(joining(" and "))
              + ".");
    }
  }
}
