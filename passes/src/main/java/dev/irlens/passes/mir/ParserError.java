package dev.irlens.passes.mir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Fix;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirLexer;
import dev.irlens.model.mir.MirToken;
import dev.irlens.passes.tool.Toolchain;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the error with which the parsers of YAML, IR and machine IR stop {@code llc}. */
final class ParserError {
  private static final Pattern LOCATED =
      Pattern.compile("(?m)^(?:\\S+: )?error: (?:<stdin>|YAML):(\\d{1,9}):(\\d{1,9}): (.*)");
  private static final Pattern POINT =
      Pattern.compile("\\s*(?:save|restore)Point:\\s+(\\S.*?)\\s*");
  private static final Pattern MISSING =
      Pattern.compile("missing implicit register operand '(.*)'");
  private static final Pattern AFTER_THE_OPERANDS =
      Pattern.compile("\\b(debug-|pre-instr-|post-instr-|heap-alloc-|pcsections|cfi-type|mmra)");

  private ParserError() {}

  /** None if there is none, or it names no line. */
  static Optional<Diagnostic> in(String log, Snapshot snapshot, Toolchain toolchain) {
    var error = LOCATED.matcher(log);
    if (!error.find()) {
      return Optional.empty();
    }
    var file = requireNonNull(snapshot.mir());
    var text = snapshot.text();
    int row = Math.max(0, Math.min(Integer.parseInt(error.group(1)), text.lineCount()) - 1);
    var line = text.line(row);
    var bytes = file.slice(line).getBytes(UTF_8);
    int column = Math.max(0, Math.min(bytes.length, Integer.parseInt(error.group(2)) - 1));
    int offset = line.start() + new String(bytes, 0, column, UTF_8).length();
    var message = error.group(3).strip();
    var plain = Diagnostic.error(codeOf(message), tokenAt(file, line, offset), message);
    if (file.module().filter(module -> module.contains(line)).isPresent()) {
      return Optional.of(plain.withCode(Code.VERIFIER));
    }
    return withPoint(plain, file, line, toolchain)
        .or(() -> withOperand(plain, file))
        .or(() -> Optional.of(plain));
  }

  static Code codeOf(String message) {
    if (message.startsWith("redefinition of")) {
      return Code.REDEFINED;
    }
    boolean undefined = message.startsWith("use of undefined") || message.contains("isn't defined");
    return undefined ? Code.UNDEFINED : Code.SYNTAX;
  }

  /** Or the last of the line, where something is missing at its end. */
  private static Span tokenAt(MirFile file, Span line, int offset) {
    var span = line;
    for (var token : MirLexer.tokens(file.text(), line)) {
      if (token.kind() != MirToken.Kind.COMMENT && !token.is("'")) {
        span = token.span();
        if (token.end() > offset) {
          break;
        }
      }
    }
    return span;
  }

  /** LLVM 22 made lists of these, and so rejects most of what earlier versions printed. */
  private static Optional<Diagnostic> withPoint(
      Diagnostic error, MirFile file, Span line, Toolchain toolchain) {
    var point = POINT.matcher(file.text()).region(line.start(), line.end());
    if (!point.matches()) {
      return Optional.empty();
    }
    var value = point.group(1);
    boolean wantsList = error.message().equals("not a sequence");
    if (!wantsList && !value.matches("\\[ *]")) {
      return Optional.empty();
    }
    var list = value.equals("''") ? "[]" : "[ { point: " + value + " } ]";
    var reason = wantsList ? " wants a list here." : " wants a string here, as all before 22 do.";
    return Optional.of(
        Diagnostic.error(
                error.code(),
                new Span(point.start(1), point.end(1)),
                error.message() + ": " + toolchain + reason)
            .withSuggestion(wantsList ? list : "''"));
  }

  private static Optional<Diagnostic> withOperand(Diagnostic error, MirFile file) {
    var missing = MISSING.matcher(error.message());
    int offset = error.span().start();
    var instruction =
        file.functionAt(offset).flatMap(each -> each.body().instructionAt(offset)).orElse(null);
    if (!missing.matches() || instruction == null) {
      return Optional.empty();
    }
    var last = instruction.opcode().span();
    var separator = " ";
    for (var operand : instruction.operands()) {
      if (AFTER_THE_OPERANDS.matcher(file.slice(operand)).lookingAt()) {
        if (separator.equals(" ")) {
          return Optional.empty();
        }
      } else if (operand.start() > last.start()) {
        last = operand;
        separator = ", ";
      }
    }
    var fix =
        new Fix.Reword("Add " + missing.group(1), file.slice(last) + separator + missing.group(1));
    return Optional.of(error.movedTo(last, List.of()).withFix(fix));
  }
}
