package dev.irlens.passes.fragment;

import dev.irlens.model.ir.Opcode;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells lines of IR from other text. */
final class Lines {
  /** Stands where lines were left out. */
  static final String GAP = "; ...";

  private static final int LONGEST_START = 400;
  private static final Set<String> TAIL_MARKERS = Set.of("tail", "musttail", "notail");
  private static final Set<String> ENGLISH =
      Set.of(
          ("a an the it its this that these those is are was we I you then if so of in into on to"
                  + " for with as at not when which also instruction")
              .split(" "));
  private static final Pattern ENTITY =
      Pattern.compile(
          "(define|declare) .*@|attributes #\\d|target (triple|datalayout) *=|source_filename *=|module asm \"|uselistorder");
  private static final Pattern OPERAND =
      Pattern.compile(
          ".*([%@]|\\b(void|ptr|i\\d+|half|float|double|syncscope|acq\\w+|release|seq_cst|asm)\\b).*");

  private Lines() {}

  /** Whether the line starts an entity, an instruction or a block. */
  static boolean isIr(String line) {
    var tokens = firstTokens(line);
    return (tokens.size() > 1 && tokens.get(1).is('=') && hasSigil(tokens.get(0)))
        || (!tokens.isEmpty()
            && tokens.get(0).kind() == Token.Kind.WORD
            && ENTITY.matcher(head(line)).lookingAt())
        || isOfBody(line);
  }

  /** Whether the line starts an instruction or a block. */
  static boolean isOfBody(String line) {
    var tokens = firstTokens(line);
    if (tokens.isEmpty()) {
      return false;
    }
    var first = tokens.get(0);
    return switch (first.kind()) {
      case LOCAL -> tokens.size() > 2 && tokens.get(1).is('=') && isOpcode(tokens.get(2));
      case LABEL -> tokens.size() == 1;
      case DEBUG_RECORD -> true;
      case WORD ->
          first.is("unreachable")
              ? tokens.size() == 1 || tokens.get(1).is(',')
              : isOpcode(first)
                  && tokens.size() > 1
                  && !tokens.get(1).is('(')
                  && !continuesASentence(tokens.get(1))
                  && OPERAND.matcher(head(line)).matches();
      default -> false;
    };
  }

  /** A word and a colon are as likely to be prose. */
  static boolean isSurelyIr(String line) {
    return isIr(line) && firstTokens(line).get(0).kind() != Token.Kind.LABEL;
  }

  static boolean hasTokens(String line) {
    return !firstTokens(line).isEmpty();
  }

  /** Many opcodes are English too, as in "call @f twice" or "and then %x is dead". */
  private static boolean continuesASentence(Token second) {
    return second.kind() == Token.Kind.GLOBAL || ENGLISH.contains(second.text());
  }

  private static boolean isOpcode(Token token) {
    return Opcode.of(token.text()) != null || TAIL_MARKERS.contains(token.text());
  }

  private static boolean hasSigil(Token token) {
    return token.name() != null || token.kind() == Token.Kind.METADATA_NAME;
  }

  private static List<Token> firstTokens(String line) {
    var lexer = new Lexer(line);
    return Stream.generate(lexer::next)
        .takeWhile(token -> token.kind() != Token.Kind.END)
        .limit(3)
        .toList();
  }

  private static String head(String line) {
    var text = line.strip();
    return text.substring(0, Math.min(text.length(), LONGEST_START));
  }
}
