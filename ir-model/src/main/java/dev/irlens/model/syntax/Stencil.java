package dev.irlens.model.syntax;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Attachment;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import java.util.List;

/**
 * A statement that the parser has read, laid over the tokens of another that is written alike. The
 * two differ only in what {@link Stencils} leaves open.
 */
final class Stencil {
  private final Statement model;

  /** For each offset in the model at which a token starts or ends, the index of that token. */
  private final byte[] starting;

  private final byte[] ending;

  Stencil(Statement model, List<Token> tokens) {
    this.model = model;
    starting = new byte[model.span().length() + 1];
    ending = new byte[starting.length];
    for (byte i = 0; i < tokens.size(); i++) {
      starting[tokens.get(i).start() - model.span().start()] = i;
      ending[tokens.get(i).end() - model.span().start()] = i;
    }
  }

  /** What the parser would make of the tokens. */
  Statement on(Token[] tokens) {
    var span = moved(model.span(), tokens);
    var refs = refs(tokens);
    if (model instanceof Statement.Instruction instruction) {
      return new Statement.Instruction(
          span,
          refs,
          instruction.opcode(),
          tokenAt(instruction.opcodeStart(), tokens).start(),
          instruction.flags(),
          instruction.type(),
          operands(instruction.operands(), refs, tokens),
          instruction.arguments(),
          instruction.indices(),
          attributes(instruction.attributes(), tokens),
          attachments(instruction.attachments(), refs, tokens));
    } else if (model instanceof Statement.Label) {
      return new Statement.Label(span, refs);
    }
    return model instanceof Statement.DebugRecord
        ? new Statement.DebugRecord(span, refs)
        : new Statement.Other(span, refs);
  }

  /** The index of the token that a name of the model is written in. */
  int indexOf(Ref ref) {
    return starting[ref.start() - model.span().start()];
  }

  private List<Ref> refs(Token[] tokens) {
    var refs = new Ref[model.refs().size()];
    for (int i = 0; i < refs.length; i++) {
      var old = model.refs().get(i);
      var token = tokens[indexOf(old)];
      var name = old.name().space() == Name.Space.TYPE ? old.name() : requireNonNull(token.name());
      refs[i] = new Ref(name, old.role(), token.start(), token.end());
    }
    return List.of(refs);
  }

  private List<Operand> operands(List<Operand> olds, List<Ref> refs, Token[] tokens) {
    var operands = new Operand[olds.size()];
    for (int i = 0; i < operands.length; i++) {
      var old = olds.get(i);
      int end = tokenBefore(old.end(), tokens).end();
      operands[i] =
          new Operand(
              old.type(),
              old.kind(),
              old.name() == null ? null : nameBefore(end, refs),
              old.integer(),
              tokenAt(old.start(), tokens).start(),
              tokenAt(old.valueStart(), tokens).start(),
              end);
    }
    return List.of(operands);
  }

  private List<Attribute> attributes(List<Attribute> olds, Token[] tokens) {
    var attributes = new Attribute[olds.size()];
    for (int i = 0; i < attributes.length; i++) {
      var old = olds.get(i);
      attributes[i] = new Attribute(old.key(), old.value(), moved(old.span(), tokens));
    }
    return List.of(attributes);
  }

  private List<Attachment> attachments(List<Attachment> olds, List<Ref> refs, Token[] tokens) {
    var attachments = new Attachment[olds.size()];
    for (int i = 0; i < attachments.length; i++) {
      var old = olds.get(i);
      var span = moved(old.span(), tokens);
      var node = old.node() == null ? null : nameBefore(span.end(), refs);
      attachments[i] = new Attachment(old.kind(), node, span);
    }
    return List.of(attachments);
  }

  private static Name nameBefore(int end, List<Ref> refs) {
    int i = 0;
    while (refs.get(i).end() != end) {
      i++;
    }
    return refs.get(i).name();
  }

  private Span moved(Span span, Token[] tokens) {
    return new Span(tokenAt(span.start(), tokens).start(), tokenBefore(span.end(), tokens).end());
  }

  private Token tokenAt(int start, Token[] tokens) {
    return tokens[starting[start - model.span().start()]];
  }

  private Token tokenBefore(int end, Token[] tokens) {
    return tokens[ending[end - model.span().start()]];
  }
}
