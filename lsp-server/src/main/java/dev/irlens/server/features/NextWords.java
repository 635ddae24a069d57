package dev.irlens.server.features;

import dev.irlens.model.ir.Opcode;
import dev.irlens.model.syntax.Token;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keywords that can follow the start of a line. Types and values are {@link Completions}'s. */
final class NextWords {
  private static final Set<Opcode> TAKING_FAST_MATH =
      EnumSet.of(Opcode.FCMP, Opcode.PHI, Opcode.SELECT, Opcode.FPTRUNC, Opcode.FPEXT);
  private static final Set<Opcode> ATOMIC = EnumSet.of(Opcode.CMPXCHG, Opcode.ATOMICRMW);

  private final LineSoFar line;
  private final List<String> words = new ArrayList<>();

  private NextWords(LineSoFar line) {
    this.line = line;
  }

  /**
   * In a function's body.
   *
   * @param opcode none if the line has none yet
   */
  static List<String> inBody(LineSoFar line, @Nullable Opcode opcode) {
    var next = new NextWords(line);
    if (line.isNested()) {
      next.nested();
    } else if (opcode == null) {
      next.beforeOpcode();
    } else {
      next.operands(opcode);
    }
    return next.words;
  }

  static List<String> atTopLevel(LineSoFar line) {
    var next = new NextWords(line);
    var first = line.tokens().isEmpty() ? "" : line.tokens().get(0).text();
    if (first.equals("attributes") && line.bracket().equals("{")) {
      next.sets("function");
    } else if (line.isNested()) {
      next.nested();
    } else if (first.equals("define") || first.equals("declare")) {
      next.header();
    } else if (first.startsWith("@")) {
      next.global();
    } else {
      next.otherEntity(first);
    }
    return next.words;
  }

  private void otherEntity(String first) {
    if (first.isEmpty()) {
      add("source_filename", "module asm", "target");
    } else if (line.last().equals("=")) {
      add(first.startsWith("$") ? "comdat" : first.startsWith("!") ? "distinct" : "type");
    } else {
      switch (line.last()) {
        case "target" -> add("triple", "datalayout");
        case "module" -> add("asm");
        case "type" -> add("opaque");
        case "comdat" -> sets("comdat");
        default -> {}
      }
    }
  }

  private void header() {
    if (line.level().stream().noneMatch(token -> token.kind() == Token.Kind.GLOBAL)) {
      if (line.operand() == LineSoFar.Operand.NOTHING) {
        sets("linkage", "visibility", "convention", "result");
      }
      afterPointer();
    } else if (line.back(2).equals("personality")) {
      sets("constant", "expression");
    } else {
      sets("after-parameters", "function");
    }
  }

  private void global() {
    boolean hasKind = Stream.of("global", "constant", "alias", "ifunc").anyMatch(line::has);
    if (!hasKind) {
      sets("linkage", "visibility", "variable");
    } else if (line.last().equals(",")) {
      sets("after-variable");
    } else {
      value();
    }
  }

  /** The later lines of an invoke and a landing pad start with a keyword too. */
  private void beforeOpcode() {
    if (line.tokens().isEmpty() || line.last().equals("=")) {
      sets("call-marker");
    } else if (line.has("to") && line.operand() == LineSoFar.Operand.VALUE) {
      add("unwind");
    } else if (line.last().matches("to|unwind|,")) {
      add("label");
    } else {
      value();
    }
  }

  private void operands(Opcode opcode) {
    var operand = line.operand();
    if (opcode.isCall()) {
      call(opcode);
    } else if (operand == LineSoFar.Operand.VALUE) {
      afterValue(opcode);
    } else if (opcode == Opcode.FENCE) {
      sets("ordering");
    } else if (operand == LineSoFar.Operand.NOTHING && line.commas() == 0) {
      flags(opcode);
    } else if (line.last().equals(",") && opcode == Opcode.ALLOCA) {
      add("addrspace");
    } else if (opcode == Opcode.LANDINGPAD) {
      add("cleanup", "catch", "filter");
    }
    if (operand == LineSoFar.Operand.TYPE || (line.last().equals(",") && isTypedOnce(opcode))) {
      value();
    }
  }

  private void flags(Opcode opcode) {
    if (opcode.group() == Opcode.Group.FLOAT || TAKING_FAST_MATH.contains(opcode)) {
      sets("fast-math");
    }
    switch (opcode) {
      case ATOMICRMW -> sets("read-modify-write");
      case CMPXCHG -> add("weak");
      case ALLOCA -> add("inalloca", "swifterror");
      case CATCHPAD, CLEANUPPAD, CATCHSWITCH -> add(line.has("within") ? "none" : "within");
      case CATCHRET, CLEANUPRET -> add(line.last().equals("unwind") ? "to caller" : "from");
      default -> {}
    }
  }

  private void afterValue(Opcode opcode) {
    if (opcode.group() == Opcode.Group.CAST || opcode == Opcode.CATCHRET) {
      add("to");
    } else if (ATOMIC.contains(opcode) || line.has("atomic")) {
      sets("ordering");
    } else if (opcode == Opcode.CLEANUPRET || opcode == Opcode.CATCHSWITCH) {
      add("unwind");
    } else if (opcode == Opcode.LANDINGPAD) {
      add("catch", "filter");
    }
  }

  private void call(Opcode opcode) {
    if (line.has("to")) {
      add(line.operand() == LineSoFar.Operand.VALUE ? "unwind" : "label");
    } else if (line.has("asm") && line.commas() == 0) {
      sets("assembly");
    } else if (line.operand() == LineSoFar.Operand.VALUE || line.has("asm")) {
      sets("function");
      Glossary.all(Glossary.Kind.FUNCTION)
          .filter(entry -> !entry.isQuoted())
          .forEach(entry -> add(entry.word()));
      if (opcode != Opcode.CALL) {
        add("to");
      }
    } else if (line.operand() == LineSoFar.Operand.TYPE) {
      add("asm");
    } else {
      sets("fast-math", "convention", "result");
      add("addrspace");
    }
  }

  /** Within brackets: attributes' arguments, metadata, types, constants and parameters. */
  private void nested() {
    var owner = line.owner().replaceFirst("^!", "");
    var ofOwner = owner.matches("memory|captures|nofpclass|thread_local|uwtable|DIExpression");
    if (ofOwner && line.bracket().equals("(")) {
      sets(owner);
    } else if (line.owner().startsWith("!DI") && !line.owner().equals("!DIArgList")) {
      field();
    } else if (line.bracket().matches("[<\\[]")
        && line.last().matches("\\d+|vscale")
        && line.commas() == 0) {
      add("x");
    } else if (line.last().equals("<")) {
      add("vscale");
    } else if (line.operand() == LineSoFar.Operand.VALUE) {
      add("to");
    } else if (line.operand() == LineSoFar.Operand.TYPE) {
      value();
      if (line.bracket().equals("(")) {
        Glossary.all(Glossary.Kind.PARAMETER).forEach(entry -> add(entry.word()));
        sets("parameter");
      }
    } else if (line.owner().equals("!") || line.has("metadata")) {
      add("null");
    } else if (line.last().equals("[")) {
      sets("constant", "expression");
    }
  }

  private void field() {
    var label =
        line.level().stream()
            .filter(token -> token.kind() == Token.Kind.LABEL)
            .reduce((earlier, later) -> later);
    var known = Vocabulary.of(label.map(token -> token.text().replace(":", "")).orElse(""));
    if (line.last().endsWith(":") || line.last().equals("|")) {
      words.addAll(known.isEmpty() ? List.of("true", "false", "null") : known);
    }
  }

  private void value() {
    if (Vocabulary.of("expression", "expression-flag").contains(line.last())) {
      sets("expression-flag");
    } else {
      sets("constant", "expression");
      afterPointer();
    }
  }

  private void afterPointer() {
    if (line.last().equals("ptr")) {
      add("addrspace");
    }
  }

  static boolean isTypedOnce(Opcode opcode) {
    return opcode.group() == Opcode.Group.INTEGER
        || opcode.group() == Opcode.Group.FLOAT
        || opcode == Opcode.ICMP
        || opcode == Opcode.FCMP;
  }

  private void sets(String... names) {
    words.addAll(Vocabulary.of(names));
  }

  private void add(String... more) {
    words.addAll(List.of(more));
  }
}
