package dev.irlens.model.syntax;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.xtext.llvmIr.LlvmIrPackage;
import dev.irlens.model.xtext.parser.antlr.internal.InternalLlvmIrParser;
import dev.irlens.model.xtext.services.LlvmIrGrammarAccess;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.CommonTokenStream;
import org.antlr.runtime.MismatchedTokenException;
import org.antlr.runtime.RecognitionException;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.xtext.XtextPackage;
import org.eclipse.xtext.resource.XtextResourceSet;
import org.eclipse.xtext.resource.impl.BinaryGrammarResourceFactoryImpl;
import org.eclipse.xtext.service.GrammarProvider;
import org.jspecify.annotations.Nullable;

/** Runs the generated parser on the tokens of {@link Lexer}. */
final class XtextParser {
  private static final LlvmIrGrammarAccess GRAMMAR = loadGrammar();
  private static final Map<String, Integer> KEYWORDS = new HashMap<>();
  private static final Map<Token.Kind, Integer> TERMINALS = new EnumMap<>(Token.Kind.class);

  static {
    for (int type = 0; type < InternalLlvmIrParser.tokenNames.length; type++) {
      var name = InternalLlvmIrParser.tokenNames[type];
      if (name.startsWith("'")) {
        KEYWORDS.put(name.substring(1, name.length() - 1), type);
      }
      for (var kind : Token.Kind.values()) {
        if (name.equals("RULE_" + kind)) {
          TERMINALS.put(kind, type);
        }
      }
    }
  }

  /** What came of a parse. */
  sealed interface Result {}

  /**
   * The text fits the rule.
   *
   * @param spans of each object that has tokens
   * @param typeNames where the {@code %} tokens that name types start
   */
  record Parsed(EObject root, Map<EObject, Span> spans, Set<Integer> typeNames) implements Result {}

  /**
   * The text does not fit the rule.
   *
   * @param token the index of the first token that cannot stand where it does
   * @param rule the innermost rule that was being read
   * @param expected the only token that could stand there, as the grammar names it
   */
  record Rejected(int token, String rule, @Nullable String expected) implements Result {}

  private XtextParser() {}

  static Set<String> keywords() {
    return KEYWORDS.keySet();
  }

  static Result parse(Piece.Region region, List<Token> tokens) {
    try {
      return new TreeBuilder(tokens, new Filled(tokens), GRAMMAR).read(region);
    } catch (TreeBuilder.Stop stop) {
      return rejection(stop.fault);
    } catch (RecognitionException fault) {
      return rejection(fault);
    }
  }

  private static Rejected rejection(RecognitionException fault) {
    var rule =
        Arrays.stream(fault.getStackTrace())
            .map(StackTraceElement::getMethodName)
            .filter(method -> method.startsWith("rule"))
            .findFirst()
            .orElse("rule")
            .substring("rule".length());
    var expected =
        fault instanceof MismatchedTokenException one && one.expecting >= 0
            ? InternalLlvmIrParser.tokenNames[one.expecting]
            : null;
    return new Rejected(fault.index, rule, expected);
  }

  /** The parser needs only the grammar. Xtext's injector would triple the time that this takes. */
  private static LlvmIrGrammarAccess loadGrammar() {
    var resources = new XtextResourceSet();
    resources
        .getResourceFactoryRegistry()
        .getExtensionToFactoryMap()
        .put("xtextbin", new BinaryGrammarResourceFactoryImpl());
    resources.getPackageRegistry().put(XtextPackage.eNS_URI, XtextPackage.eINSTANCE);
    resources.getPackageRegistry().put(LlvmIrPackage.eNS_URI, LlvmIrPackage.eINSTANCE);
    return new LlvmIrGrammarAccess(
        new GrammarProvider("dev.irlens.model.xtext.LlvmIr", () -> resources));
  }

  /** A stream without hidden tokens, in which looking ahead is an array access. */
  private static final class Filled extends CommonTokenStream {
    private final org.antlr.runtime.Token[] all;

    Filled(List<Token> tokens) {
      all = new org.antlr.runtime.Token[tokens.size()];
      for (int i = 0; i < all.length; i++) {
        var token = tokens.get(i);
        Integer type =
            switch (token.kind()) {
              case WORD, PUNCTUATION, LABEL -> KEYWORDS.get(token.text());
              default -> null;
            };
        all[i] =
            new CommonToken(
                type != null ? type : requireNonNull(TERMINALS.get(token.kind())), token.text());
        all[i].setTokenIndex(i);
      }
      p = 0;
    }

    @Override
    public org.antlr.runtime.Token LT(int ahead) {
      int index = ahead > 0 ? p + ahead - 1 : p + ahead;
      return index >= 0 && index < all.length ? all[index] : org.antlr.runtime.Token.EOF_TOKEN;
    }

    @Override
    public void consume() {
      p = Math.min(p + 1, all.length);
    }
  }
}
