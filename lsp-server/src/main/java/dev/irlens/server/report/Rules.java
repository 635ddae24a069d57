package dev.irlens.server.report;

import dev.irlens.model.diagnostic.Code;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** What each code is about, and where the manual explains it. */
public final class Rules {
  /** The page that explains each code, if this installation has it. */
  private static final Optional<Path> PAGE =
      Optional.ofNullable(System.getProperty("irlens.docs"))
          .map(folder -> Path.of(folder, "diagnostics.md"))
          .filter(Files::exists);

  private static final Optional<String> ADDRESS = PAGE.map(page -> page.toUri().toString());

  private Rules() {}

  public static Optional<String> link(Code code) {
    return ADDRESS.map(page -> page + "#" + code.id());
  }

  /** The page's section on a code, for a report that leaves this machine. */
  static Optional<String> help(Code code) {
    var section = Pattern.compile("(?ms)^## " + code.id() + "$(.*?)(?=^## |\\z)");
    return PAGE.flatMap(page -> section.matcher(read(page)).results().findFirst())
        .map(found -> found.group(1).strip().replaceAll("\\[([^\\]]*)]\\([\\w.#-]*\\)", "$1"));
  }

  private static String read(Path page) {
    try {
      return Files.readString(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String description(Code code) {
    return switch (code) {
      case SYNTAX -> "The text does not parse.";
      case UNDEFINED -> "A name is used and not defined.";
      case REDEFINED -> "A name is defined more than once.";
      case TYPE -> "An operand or a cast has the wrong type.";
      case SSA -> "Definitions, phis or blocks break the rules of SSA form.";
      case VERIFIER -> "LLVM's parser or verifier rejects the module.";
      case COROUTINE -> "A coroutine is written so that LLVM cannot split it.";
      case PASS_CRASH -> "A pass crashes, or leaves invalid IR.";
      case CODEGEN_ERROR -> "Code generation fails.";
      case CODEGEN_WARNING -> "The back end or the assembler warns.";
      case DATA_LAYOUT -> "The data layout contradicts the target's.";
      case MACHINE_VERIFIER -> "The machine verifier rejects the code.";
      case FILECHECK -> "A CHECK line does not match.";
      case CHECK_LINE -> "FileCheck passes over what is meant as a check.";
      case RUN_LINE -> "A RUN line fails.";
      case DEAD_ALLOCA -> "An alloca is never read.";
      case DEAD_INSTRUCTION -> "Nothing needs a value.";
      case DEAD_AFTER_PASS -> "The pipeline leaves an instruction behind dead.";
      case COROUTINE_FRAME -> "A coroutine's frame is large.";
      case SPILL -> "A function spills registers.";
      case SPILLED_VALUE -> "A value is stored to a spill slot.";
      case STACK_MEMORY -> "An alloca ends in a GPU's scratch or local memory.";
      case STACK_FRAME -> "A stack frame is large.";
      case OCCUPANCY -> "A kernel runs at less than half of the target's waves.";
      case SHARED_MEMORY -> "Shared memory takes a kernel over its limit, or costs it occupancy.";
      case UNDEFINED_BEHAVIOR -> "An instruction is undefined whenever it runs.";
      case ALLOCA_IN_LOOP -> "An alloca grows the stack on each turn of a loop.";
      case LARGE_AGGREGATE -> "A load or store will be split into hundreds of instructions.";
      case CONVERGENCE -> "A barrier may be copied, or reached by only some lanes.";
      case REMARK -> "An optimisation remark that was asked for.";
      case REGRESSION -> "A figure is worse than the baseline's.";
      case TOOLCHAIN -> "A stage did not run, or not as asked.";
      case TIMEOUT -> "A tool did not finish within the time limit.";
      case LIMIT -> "The input or a tool went past a limit.";
    };
  }
}
