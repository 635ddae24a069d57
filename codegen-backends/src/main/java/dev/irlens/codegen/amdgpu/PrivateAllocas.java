package dev.irlens.codegen.amdgpu;

import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.stream.IntStream;

/**
 * Moves the allocas of portable IR to address space 5, where AMDGPU wants them, and casts them back
 * as clang does.
 */
final class PrivateAllocas {
  private PrivateAllocas() {}

  static String port(Statement statement, String text, int serial) {
    if (!(statement instanceof Statement.Instruction inst)) {
      return text;
    } else if (inst.calls("llvm.lifetime")
        && inst.argumentList().stream().anyMatch(each -> Type.Pointer.PLAIN.equals(each.type()))) {
      // A marker must name the alloca itself.
      return "";
    } else if (inst.opcode() != Opcode.ALLOCA
        || Attribute.find(inst.attributes(), "addrspace").isPresent()) {
      return text;
    }
    var tokens = Lexer.tokens(text);
    int opcode =
        tokens.stream().filter(token -> token.is("alloca")).findFirst().orElseThrow().start();
    int end =
        IntStream.range(1, tokens.size())
            .filter(
                i -> tokens.get(i).kind() == Token.Kind.METADATA_NAME && tokens.get(i - 1).is(","))
            .map(i -> tokens.get(i - 1).start())
            .findFirst()
            .orElse(text.length());
    var own = tokens.get(0).text();
    var name = (own.matches("%[a-zA-Z][\\w.]*") ? own : "%") + ".private." + serial;
    return name
        + " = "
        + text.substring(opcode, end)
        + ", addrspace(5)"
        + text.substring(end)
        + "\n"
        + text.substring(0, opcode)
        + "addrspacecast ptr addrspace(5) "
        + name
        + " to ptr";
  }
}
