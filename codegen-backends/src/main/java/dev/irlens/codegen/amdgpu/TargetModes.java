package dev.irlens.codegen.amdgpu;

import dev.irlens.passes.parts.Entity;
import dev.irlens.passes.parts.PrintedModule;
import java.util.List;
import java.util.stream.Stream;

/**
 * The modes that a module takes from the first function or declaration that sets them. They decide
 * the SGPRs of functions that set none, and are an error in those that set the opposite.
 */
final class TargetModes {
  private static final List<String> MODES = List.of("xnack", "sramecc");

  private TargetModes() {}

  /** Whether each function sets all that any other does. */
  static boolean agree(PrintedModule module) {
    var groups = module.all(Entity.Kind.ATTRIBUTES);
    return MODES.stream()
        .flatMap(mode -> Stream.of("+" + mode, "-" + mode))
        .filter(setting -> groups.stream().anyMatch(group -> group.text().contains(setting)))
        .allMatch(
            setting ->
                module.all(Entity.Kind.FUNCTION).stream()
                    .allMatch(function -> sets(module, function, setting)));
  }

  private static boolean sets(PrintedModule module, Entity function, String setting) {
    var header = function.firstLine();
    return module.usedBy(function).stream()
        .filter(each -> each.kind() == Entity.Kind.ATTRIBUTES)
        .anyMatch(group -> header.contains(group.name() + " ") && group.text().contains(setting));
  }
}
