package dev.irlens.model.syntax;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.ir.Attachment;
import dev.irlens.model.ir.Attribute;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Opcode;
import dev.irlens.model.ir.Operand;
import dev.irlens.model.ir.Quoted;
import dev.irlens.model.ir.Ref;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.ir.Type;
import dev.irlens.model.xtext.llvmIr.AttachmentNode;
import dev.irlens.model.xtext.llvmIr.AttributeGroupNode;
import dev.irlens.model.xtext.llvmIr.AttributeNode;
import dev.irlens.model.xtext.llvmIr.DebugRecordNode;
import dev.irlens.model.xtext.llvmIr.DeclarationNode;
import dev.irlens.model.xtext.llvmIr.FunctionNode;
import dev.irlens.model.xtext.llvmIr.GlobalNode;
import dev.irlens.model.xtext.llvmIr.HeaderNode;
import dev.irlens.model.xtext.llvmIr.InlineAsmNode;
import dev.irlens.model.xtext.llvmIr.InstructionNode;
import dev.irlens.model.xtext.llvmIr.LabelNode;
import dev.irlens.model.xtext.llvmIr.LiteralNode;
import dev.irlens.model.xtext.llvmIr.ModuleNode;
import dev.irlens.model.xtext.llvmIr.OperandNode;
import dev.irlens.model.xtext.llvmIr.PropertyNode;
import dev.irlens.model.xtext.llvmIr.SettingNode;
import dev.irlens.model.xtext.llvmIr.SignatureNode;
import dev.irlens.model.xtext.llvmIr.StatementsNode;
import dev.irlens.model.xtext.llvmIr.TypeDefinitionNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.emf.ecore.EObject;
import org.jspecify.annotations.Nullable;

/** Turns a parse tree into statements, after which the tree can be dropped. */
final class Lowering {
  private final List<Token> tokens;
  private final Map<EObject, Span> spans;
  private final Set<Integer> typeNames;
  private final TypeLowering types = new TypeLowering();
  private final List<Statement> statements = new ArrayList<>();

  private Lowering(XtextParser.Parsed parsed, List<Token> tokens) {
    this.tokens = tokens;
    spans = parsed.spans();
    typeNames = parsed.typeNames();
  }

  static List<Statement> lower(XtextParser.Parsed parsed, List<Token> tokens) {
    var lowering = new Lowering(parsed, tokens);
    lowering.add(parsed.root());
    return lowering.statements;
  }

  private void add(EObject node) {
    if (node instanceof ModuleNode module) {
      module.getEntities().forEach(this::add);
    } else if (node instanceof StatementsNode body) {
      body.getStatements().forEach(this::add);
    } else if (node instanceof FunctionNode function) {
      add(function.getHeader());
      add(function.getBody());
      int end = span(function).end();
      statements.add(new Statement.Close(new Span(end - 1, end)));
    } else {
      statements.add(statement(node, span(node)));
    }
  }

  private Statement statement(EObject node, Span span) {
    if (node instanceof InstructionNode instruction) {
      return instruction(instruction, span);
    } else if (node instanceof HeaderNode header) {
      return signature(header.getSignature(), header.getAttachments(), span, true);
    } else if (node instanceof DeclarationNode declaration) {
      return signature(declaration.getSignature(), declaration.getAttachments(), span, false);
    } else if (node instanceof LabelNode) {
      var label = tokens.get(StatementParser.indexFrom(tokens, span.start()));
      return new Statement.Label(
          span, List.of(ref(label, requireNonNull(label.name()), Ref.Role.DEFINITION)));
    } else if (node instanceof DebugRecordNode) {
      return new Statement.DebugRecord(span, refs(span, Set.of()));
    } else if (node instanceof SettingNode setting) {
      return new Statement.Setting(span, setting.getKey(), Quoted.text(setting.getValue()));
    } else if (node instanceof TypeDefinitionNode type) {
      typeNames.add(span.start());
      var body = type.getType() == null ? null : types.type(type.getType());
      return new Statement.TypeDefinition(span, refs(span, Set.of()), body);
    } else if (node instanceof AttributeGroupNode group) {
      return new Statement.AttributeGroup(
          span, refs(span, Set.of()), attributes(group.getAttributes()));
    } else if (node instanceof GlobalNode global) {
      var qualifiers = new ArrayList<PropertyNode>(global.getPrefix());
      qualifiers.addAll(global.getProperties());
      qualifiers.addAll(global.getSuffix());
      return new Statement.Global(
          span,
          refs(span, Set.of()),
          global.getKind(),
          types.type(global.getType()),
          attributes(qualifiers),
          attachments(qualifiers));
    }
    return new Statement.Other(span, refs(span, Set.of()));
  }

  private Statement signature(
      SignatureNode node, List<AttachmentNode> attachments, Span span, boolean hasBody) {
    var list = span(node.getParameters());
    var defined = new HashSet<Integer>();
    var parameters = new ArrayList<Statement.Parameter>();
    for (var item : node.getParameters().getItems()) {
      Ref name = null;
      if (item.getName() != null) {
        var token = tokenBefore(span(item).end());
        name = ref(token, token.in(Name.Space.LOCAL), Ref.Role.DEFINITION);
        defined.add(token.start());
      }
      parameters.add(new Statement.Parameter(types.parameter(item), name, span(item)));
    }
    var name = tokenBefore(list.start());
    defined.add(name.start());
    return new Statement.Signature(
        span,
        refs(span, defined),
        ref(name, name.in(Name.Space.GLOBAL), Ref.Role.DEFINITION),
        hasBody,
        types.callable(types.type(node.getResult()), node.getParameters()),
        List.copyOf(parameters),
        list,
        attributes(node.getPrefix()),
        attributes(node.getSuffix()),
        attachments(attachments));
  }

  private Statement instruction(InstructionNode node, Span span) {
    var operation = node.getOperation();
    var opcode = requireNonNull(Opcode.of(operation.getOpcode()));
    var site = operation.getSite();
    var typeNode = site != null ? site.getType() : operation.getType();
    var type = typeNode == null ? null : types.type(typeNode);
    var written = new ArrayList<OperandNode>();
    var qualifiers = new ArrayList<PropertyNode>(operation.getAttributes());
    if (site != null) {
      written.add(site.getCallee());
      written.addAll(site.getArguments());
      site.getBundles().forEach(bundle -> written.addAll(bundle.getOperands()));
      qualifiers.addAll(site.getPrefix());
      qualifiers.addAll(site.getSuffix());
    }
    written.addAll(operation.getOperands());
    qualifiers.addAll(node.getTrailers());

    var operands = new ArrayList<Operand>();
    for (var each : written) {
      var operand = operand(each);
      operands.add(
          operand.type() != null ? operand : operand.withType(impliedType(opcode, type, operands)));
    }
    int first = StatementParser.indexFrom(tokens, span(operation).start());
    boolean marked = opcode == Opcode.CALL && !operation.getFlags().isEmpty();
    return new Statement.Instruction(
        span,
        refs(span, Set.of()),
        opcode,
        tokens.get(marked ? first + 1 : first).start(),
        List.copyOf(operation.getFlags().stream().map(String::intern).toList()),
        type,
        List.copyOf(operands),
        site == null ? 0 : site.getArguments().size(),
        List.copyOf(operation.getIndices().stream().map(TypeLowering::integer).toList()),
        attributes(qualifiers),
        attachments(qualifiers));
  }

  /** The type of the next operand, where the syntax does not repeat it. */
  private static @Nullable Type impliedType(
      Opcode opcode, @Nullable Type stated, List<Operand> before) {
    return switch (opcode) {
      case RET -> stated;
      case PHI -> before.size() % 2 == 0 ? stated : Type.Simple.LABEL;
      default -> before.isEmpty() ? null : before.get(0).type();
    };
  }

  private Operand operand(OperandNode node) {
    var span = span(node);
    if (node.getMetadata() != null) {
      int valueStart = span(node.getMetadata()).start();
      return new Operand(
          Type.Simple.METADATA,
          Operand.Kind.METADATA,
          null,
          0,
          span.start(),
          valueStart,
          span.end());
    }
    var type = node.getType() == null ? null : types.type(node.getType());
    if (!(node.getValue() instanceof LiteralNode)) {
      var kind =
          node.getValue() instanceof InlineAsmNode
              ? Operand.Kind.INLINE_ASM
              : Operand.Kind.OTHER_CONSTANT;
      return new Operand(
          type, kind, null, 0, span.start(), span(node.getValue()).start(), span.end());
    }
    var token = tokenBefore(span.end());
    var kind = literalKind(token);
    var name = token.name();
    long integer =
        kind == Operand.Kind.INTEGER
            ? TypeLowering.integer(token.text())
            : token.is("true") ? 1 : 0;
    return new Operand(type, kind, name, integer, span.start(), token.start(), span.end());
  }

  private static Operand.Kind literalKind(Token token) {
    return switch (token.kind()) {
      case LOCAL -> Operand.Kind.LOCAL;
      case GLOBAL -> Operand.Kind.GLOBAL;
      case INTEGER -> Operand.Kind.INTEGER;
      case REAL -> Operand.Kind.REAL;
      default ->
          switch (token.text()) {
            case "true", "false" -> Operand.Kind.BOOLEAN;
            case "null" -> Operand.Kind.NULL;
            case "zeroinitializer" -> Operand.Kind.ZERO;
            default -> Operand.Kind.OTHER_CONSTANT;
          };
    };
  }

  private List<Attribute> attributes(List<? extends PropertyNode> nodes) {
    var attributes = new ArrayList<Attribute>();
    for (var node : nodes) {
      if (node instanceof AttributeNode attribute) {
        var value = attribute.getValue();
        var plain = value != null && value.startsWith("\"") ? Quoted.text(value) : value;
        attributes.add(new Attribute(attribute.getKey().intern(), plain, span(node)));
      }
    }
    return List.copyOf(attributes);
  }

  private List<Attachment> attachments(List<? extends PropertyNode> nodes) {
    var attachments = new ArrayList<Attachment>();
    for (var node : nodes) {
      if (node instanceof AttachmentNode attachment) {
        var span = span(node);
        var id =
            attachment.getId() == null ? null : tokenBefore(span.end()).in(Name.Space.METADATA);
        attachments.add(new Attachment(attachment.getKind().substring(1).intern(), id, span));
      }
    }
    return List.copyOf(attachments);
  }

  /**
   * The names in a span. One before an equals sign is defined there, as are those at the offsets.
   */
  private List<Ref> refs(Span span, Set<Integer> defined) {
    var refs = new ArrayList<Ref>();
    int end = StatementParser.indexFrom(tokens, span.end());
    for (int i = StatementParser.indexFrom(tokens, span.start()); i < end; i++) {
      var token = tokens.get(i);
      boolean assigned = i + 1 < end && tokens.get(i + 1).is('=');
      var name =
          switch (token.kind()) {
            case LABEL -> null;
            case METADATA_NAME -> assigned ? token.in(Name.Space.METADATA) : null;
            case LOCAL ->
                token.in(typeNames.contains(token.start()) ? Name.Space.TYPE : Name.Space.LOCAL);
            default -> token.name();
          };
      if (name != null) {
        var role =
            assigned || defined.contains(token.start())
                ? Ref.Role.DEFINITION
                : isForeignBlock(i) ? Ref.Role.FOREIGN_BLOCK : Ref.Role.USE;
        refs.add(ref(token, name, role));
      }
    }
    return List.copyOf(refs);
  }

  private boolean isForeignBlock(int index) {
    return tokens.get(index).kind() == Token.Kind.LOCAL
        && ((index >= 4 && tokens.get(index - 4).is("blockaddress"))
            || (index >= 3 && tokens.get(index - 3).is("uselistorder_bb")));
  }

  private Ref ref(Token token, Name name, Ref.Role role) {
    return new Ref(name, role, token.start(), token.end());
  }

  private Token tokenBefore(int offset) {
    return tokens.get(StatementParser.indexFrom(tokens, offset) - 1);
  }

  private Span span(EObject object) {
    return requireNonNull(spans.get(object));
  }
}
