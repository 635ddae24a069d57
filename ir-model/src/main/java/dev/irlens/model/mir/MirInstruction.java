package dev.irlens.model.mir;

import dev.irlens.model.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A machine instruction.
 *
 * @param opcode its last token if it has none yet
 * @param operands as LLVM counts them, the results first
 * @param bundled whether it stands in the braces of another
 */
public record MirInstruction(
    Span span, MirToken opcode, List<Span> operands, List<Mention> mentions, boolean bundled) {
  /** Some opcodes are in lower case too. */
  private static final Set<String> FLAGS =
      Set.of(
          ("frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw nusw exact nneg"
                  + " disjoint samesign inbounds nofpexcept nomerge noconvergent unpredictable")
              .split(" "));

  /** From at least one token, and no comment. */
  static MirInstruction of(List<MirToken> tokens, boolean bundled) {
    int equals = 0;
    while (equals < tokens.size() && !tokens.get(equals).is("=")) {
      equals++;
    }
    // Metadata among the operands may have an equals sign too.
    boolean hasResults = equals < tokens.size() - 1 && startsARegister(tokens);
    int opcode = hasResults ? equals + 1 : 0;
    while (opcode < tokens.size() - 1 && FLAGS.contains(tokens.get(opcode).text())) {
      opcode++;
    }
    var operands = new ArrayList<Span>();
    var mentions = new ArrayList<Mention>();
    if (hasResults) {
      read(tokens.subList(0, equals), Mention.Role.DEFINITION, operands, mentions);
    }
    int rest = tokens.get(opcode).kind() == MirToken.Kind.WORD ? opcode + 1 : opcode;
    read(tokens.subList(rest, tokens.size()), Mention.Role.USE, operands, mentions);
    var span = new Span(tokens.get(0).start(), tokens.get(tokens.size() - 1).end());
    return new MirInstruction(span, tokens.get(opcode), operands, mentions, bundled);
  }

  public List<Mention> registers() {
    return mentions.stream().filter(each -> each.kind() == Mention.Kind.REGISTER).toList();
  }

  public boolean isDebugInformation() {
    return opcode.text().startsWith("DBG_");
  }

  private static boolean startsARegister(List<MirToken> tokens) {
    var first = tokens.get(0);
    return first.kind() != MirToken.Kind.WORD || first.text().matches("[a-z_-]+");
  }

  private static void read(
      List<MirToken> tokens, Mention.Role usual, List<Span> operands, List<Mention> mentions) {
    int depth = 0;
    boolean opens = true;
    boolean inMemoryOperands = false;
    var role = usual;
    for (var token : tokens) {
      inMemoryOperands |= token.is("::");
      if (depth <= 0 && token.is(",")) {
        opens = true;
        role = usual;
      } else if (!inMemoryOperands) {
        int start = opens ? token.start() : operands.remove(operands.size() - 1).start();
        operands.add(new Span(start, token.end()));
        opens = false;
      }
      depth += token.nesting();
      role = token.is("def") || token.is("implicit-def") ? Mention.Role.DEFINITION : role;
      mentions.addAll(Mention.in(token, role));
    }
  }
}
