package dev.irlens.model.ir;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The unit of parsing: a top-level entity, a function's header, or one line of its body. */
public sealed interface Statement {
  Span span();

  /** Every token that names something, in the order of the text. */
  List<Ref> refs();

  /** The token that gives this statement its own name. */
  default @Nullable Ref definition() {
    return !refs().isEmpty() && refs().get(0).role() == Ref.Role.DEFINITION ? refs().get(0) : null;
  }

  /**
   * An instruction.
   *
   * @param type the type it states besides those of its operands: what is allocated, loaded,
   *     indexed, cast to or returned, or the type of a call
   * @param operands in the order of the text; a call has its callee, its arguments, the operands of
   *     its bundles and its destinations
   * @param arguments how many arguments a call has
   * @param indices those of {@code extractvalue} and {@code insertvalue}
   * @param attributes those of a call, or the ordering, alignment and address space of an access
   */
  record Instruction(
      Span span,
      List<Ref> refs,
      Opcode opcode,
      int opcodeStart,
      List<String> flags,
      @Nullable Type type,
      List<Operand> operands,
      int arguments,
      List<Long> indices,
      List<Attribute> attributes,
      List<Attachment> attachments)
      implements Statement {

    public Span opcodeSpan() {
      return new Span(opcodeStart, opcodeStart + opcode.toString().length());
    }

    /** The function that a direct call names. */
    public @Nullable Name callee() {
      return opcode.isCall() && operands.get(0).kind() == Operand.Kind.GLOBAL
          ? operands.get(0).name()
          : null;
    }

    /** Whether this calls the intrinsic, or any overload or member of the family, of that name. */
    public boolean calls(String intrinsic) {
      var callee = callee();
      return callee != null
          && callee.spelling().startsWith(intrinsic)
          && (callee.spelling().length() == intrinsic.length()
              || callee.spelling().charAt(intrinsic.length()) == '.');
    }

    public List<Operand> argumentList() {
      return opcode.isCall() ? operands.subList(1, 1 + arguments) : List.of();
    }

    public boolean hasResult() {
      return switch (opcode) {
        case STORE, FENCE -> false;
        case CALL, INVOKE, CALLBR ->
            !Type.Simple.VOID.equals(
                type instanceof Type.Callable callable ? callable.result() : type);
        default -> opcode == Opcode.CATCHSWITCH || !opcode.isTerminator();
      };
    }
  }

  /** The label that opens a block. */
  record Label(Span span, List<Ref> refs) implements Statement {}

  /** A record such as {@code #dbg_value(...)}. */
  record DebugRecord(Span span, List<Ref> refs) implements Statement {}

  /**
   * A {@code declare}, or a {@code define} up to its opening brace.
   *
   * @param prefix what stands before the result type
   * @param suffix what stands after the parameters
   * @param parameterList the parameters with their parentheses
   */
  record Signature(
      Span span,
      List<Ref> refs,
      Ref name,
      boolean hasBody,
      Type.Callable type,
      List<Parameter> parameters,
      Span parameterList,
      List<Attribute> prefix,
      List<Attribute> suffix,
      List<Attachment> attachments)
      implements Statement {

    @Override
    public Ref definition() {
      return name;
    }
  }

  /** One parameter of a signature. */
  record Parameter(Type type, @Nullable Ref name, Span span) {}

  /**
   * A global variable, alias or ifunc.
   *
   * @param kind {@code global}, {@code constant}, {@code alias} or {@code ifunc}
   */
  record Global(
      Span span,
      List<Ref> refs,
      String kind,
      Type valueType,
      List<Attribute> attributes,
      List<Attachment> attachments)
      implements Statement {}

  /** A named type. An opaque one has no body. */
  record TypeDefinition(Span span, List<Ref> refs, @Nullable Type body) implements Statement {}

  /** {@code attributes #0 = {...}}. */
  record AttributeGroup(Span span, List<Ref> refs, List<Attribute> attributes)
      implements Statement {}

  /** The triple, data layout, source file name or module-level assembly. */
  record Setting(Span span, String key, String value) implements Statement {
    @Override
    public List<Ref> refs() {
      return List.of();
    }
  }

  /** The closing brace of a function. */
  record Close(Span span) implements Statement {
    @Override
    public List<Ref> refs() {
      return List.of();
    }
  }

  /** Metadata, a comdat, a summary entry or a use-list order: only their names are kept. */
  record Other(Span span, List<Ref> refs) implements Statement {}

  /** Text that does not parse. */
  record Broken(Span span, List<Ref> refs, Diagnostic error) implements Statement {}
}
