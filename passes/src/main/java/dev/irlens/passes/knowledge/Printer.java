package dev.irlens.passes.knowledge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.ir.Name;
import dev.irlens.passes.failure.Failure;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Llvm;
import dev.irlens.passes.tool.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;

/**
 * Runs the printers of LLVM's analyses on some functions, whose callees are only declared.
 *
 * @param flags those that give {@code opt} its target
 */
public record Printer(Extract extract, List<String> flags, Llvm llvm) {
  /** What {@code opt} printed about an annotated copy. */
  record Log(Annotated annotated, String text) {}

  /** The text that an analysis is of. */
  public enum Form {
    AS_WRITTEN(""),
    /** With its allocas in registers, as most analyses do not look through memory. */
    AFTER_SROA("sroa<preserve-cfg>,");

    private final String passes;

    Form(String passes) {
      this.passes = passes;
    }
  }

  Log print(Collection<Name> functions, Form form, String printers) {
    var others = new HashSet<>(Extract.whole(extract.snapshot()).functions());
    functions.forEach(others::remove);
    var annotated = extract.slice(functions).without(others).annotate();
    var arguments = new ArrayList<>(flags);
    arguments.add("-disable-output");
    arguments.add("-passes=function(" + form.passes + printers + ")");
    var input = form == Form.AS_WRITTEN ? annotated.bytes() : withoutOptnone(annotated.bytes());
    var outcome = llvm.run("opt", arguments, input);
    if (!outcome.succeeded()) {
      throw new ToolException("opt failed: " + Failure.read("opt", outcome).reason());
    }
    return new Log(annotated, outcome.errors());
  }

  /** It makes {@code sroa} skip a function. A word of its length leaves any string valid. */
  private static byte[] withoutOptnone(byte[] module) {
    return new String(module, UTF_8).replace(" optnone", " optsize").getBytes(UTF_8);
  }
}
