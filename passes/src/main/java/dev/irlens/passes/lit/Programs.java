package dev.irlens.passes.lit;

import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.Outcome;
import dev.irlens.passes.tool.SearchPath;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The programs that a RUN line may start: LLVM's that execute no code, and the project's own. */
final class Programs {
  private static final Pattern OF_LLVM =
      Pattern.compile(
          "opt|llc|FileCheck|count|split-file|verify-uselistorder|obj2yaml|yaml2obj|dsymutil"
              + "|llvm-(?!lit$|reduce$|exegesis$|jit|rtdyld$|debuginfod)[\\w-]+");

  private final Llvm llvm;
  private final List<String> own;

  Programs(Llvm llvm, Suite suite) {
    this.llvm = llvm;
    own = new ArrayList<>(suite.tools());
    // LLVM's own tests use ptxas only where this variable or CMake names one.
    var ptxas = System.getenv("LLVM_PTXAS_EXECUTABLE");
    if (ptxas != null && new File(ptxas).isAbsolute()) {
      own.add(ptxas);
    }
  }

  /** Throws {@link Shell.Unsupported} unless the program may run and is there. */
  void require(String name) {
    if (isInToolchain(name) || ofProject(name) != null) {
      return;
    } else if (own.stream().anyMatch(tool -> names(tool, name))) {
      throw new Shell.Unsupported(name + " is in the setting lit.tools, but was not found");
    } else if (OF_LLVM.matcher(name).matches()) {
      throw new Shell.Unsupported(llvm.toolchain() + " has no " + name);
    }
    throw new Shell.Unsupported(
        name
            + " is neither one of LLVM's tools that execute no code, nor in the setting lit.tools");
  }

  Outcome run(
      String name,
      List<String> arguments,
      Map<String, String> environment,
      Path directory,
      byte[] input,
      boolean mergeErrors) {
    var confined = llvm.confined().with(environment);
    var program = isInToolchain(name) ? null : ofProject(name);
    return program == null
        ? confined.runIn(directory, name, arguments, input, mergeErrors)
        : confined.runOtherIn(directory, program, arguments, input, mergeErrors);
  }

  /** What {@code ptxas} prints for a flag, or nothing if the tests are not to use one. */
  String askPtxas(String flag) {
    var ptxas = ofProject("ptxas");
    return ptxas == null ? "" : llvm.runOther(ptxas, List.of(flag), new byte[0]).text();
  }

  private boolean isInToolchain(String name) {
    return OF_LLVM.matcher(name).matches() && llvm.toolchain().has(name);
  }

  private @Nullable Path ofProject(String name) {
    for (var tool : own) {
      var program = names(tool, name) ? find(tool) : null;
      if (program != null) {
        return program;
      }
    }
    return null;
  }

  private @Nullable Path find(String tool) {
    if (new File(tool).isAbsolute()) {
      return Files.isRegularFile(Path.of(tool)) ? Path.of(tool) : null;
    }
    var found = llvm.toolchain().tool(tool);
    for (var folder : SearchPath.folders()) {
      found = found.or(() -> SearchPath.program(folder, tool));
    }
    return found.orElse(null);
  }

  /** A line may give a tool's path, or its name with or without a version such as {@code -19}. */
  private static boolean names(String tool, String word) {
    var name = new File(tool).getName().replaceFirst("\\.exe$", "");
    return new File(word).equals(new File(tool))
        || word.equals(name)
        || word.equals(name.replaceFirst("-\\d+$", ""));
  }
}
