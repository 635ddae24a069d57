package dev.irlens.passes.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.irlens.model.document.Edit;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.flow.Body;
import dev.irlens.model.flow.Inst;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Type;
import dev.irlens.model.types.Types;
import dev.irlens.passes.source.Annotated;
import dev.irlens.passes.source.Extract;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Gives each value a debug value, which LLVM points to whatever replaces it, and whose expression
 * holds the value's number.
 */
public final class ValueProbes {
  private static final Pattern PROBE =
      Pattern.compile(
          "(?:#dbg_value\\(|@llvm\\.dbg\\.value\\(metadata )(.*), (?:metadata )?!\\d+, (?:metadata"
              + " )?!DIExpression\\((.*)DW_OP_LLVM_tag_offset, (\\d{1,9})([^)]*)\\)");

  private ValueProbes() {}

  /** By the number of a value, the one typed operand that now stands for it, if there is one. */
  public static Map<Integer, String> read(FunctionText function) {
    var found = new HashMap<Integer, String>();
    for (var probe = PROBE.matcher(function.text()); probe.find(); ) {
      boolean direct = probe.group(2).isEmpty() && probe.group(4).isEmpty();
      found.merge(
          Integer.parseInt(probe.group(3)),
          direct ? probe.group(1) : "",
          (one, other) -> one.equals(other) ? one : "");
    }
    // LLVM also writes poison for a value that it has only deleted.
    found
        .values()
        .removeIf(
            value ->
                value.isEmpty() || value.startsWith("!") || value.matches(".* (?:poison|undef)"));
    return found;
  }

  /** The annotated copy, with a probe for each value of one function. */
  static byte[] addTo(Annotated annotated, Name function) {
    var text = new String(annotated.bytes(), UTF_8);
    var copy = Snapshot.of(text);
    var part = copy.function(function).orElseThrow();
    var body = Body.of(part);
    var scope =
        requireNonNull(body.signature()).attachments().stream()
            .filter(each -> each.kind().equals("dbg"))
            .findFirst()
            .orElseThrow()
            .node();
    var types = new Types(copy);
    var edits = new ArrayList<Edit>();
    for (var block : body.blocks()) {
      var waiting = new StringBuilder();
      for (var inst : block.instructions()) {
        if (!staysAtTheTop(inst) && !waiting.isEmpty()) {
          edits.add(Edit.insert(part.start() + inst.span().start(), waiting.toString()));
          waiting.setLength(0);
        }
        var result = inst.result();
        var type = result == null || !result.isWritten() ? null : types.of(result);
        if (type != null && canBeProbed(inst, type)) {
          var number = requireNonNull(result).name().spelling().replaceAll("\\D", "");
          waiting.append(
              ("call void @llvm.dbg.value(metadata %s %s, metadata !DILocalVariable(name: \"v%s\","
                      + " scope: %s), metadata !DIExpression(DW_OP_LLVM_tag_offset, %s)), !dbg"
                      + " !DILocation(line: 0, scope: %s)\n")
                  .formatted(type, result, number, scope, number, scope));
        }
      }
    }
    return Extract.bytes(Edit.apply(text, edits));
  }

  private static boolean staysAtTheTop(Inst inst) {
    return EnumSet.of(
            Opcode.PHI, Opcode.LANDINGPAD, Opcode.CATCHPAD, Opcode.CLEANUPPAD, Opcode.CATCHSWITCH)
        .contains(inst.opcode());
  }

  private static boolean canBeProbed(Inst inst, Type type) {
    return inst.opcode() != Opcode.ALLOCA
        && !type.equals(Type.Simple.TOKEN)
        && !inst.syntax().flags().contains("musttail");
  }
}
