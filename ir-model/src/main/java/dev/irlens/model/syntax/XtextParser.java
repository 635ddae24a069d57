package dev.irlens.model.syntax;

import static java.util.Objects.requireNonNull;

import com.google.inject.Injector;
import dev.irlens.model.xtext.LlvmIrStandaloneSetup;
import dev.irlens.model.xtext.parser.antlr.internal.InternalLlvmIrParser;
import dev.irlens.model.xtext.services.LlvmIrGrammarAccess;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.IntStream;
import org.antlr.runtime.MismatchedTokenException;
import org.antlr.runtime.RecognitionException;
import org.antlr.runtime.TokenSource;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.xtext.nodemodel.impl.NodeModelBuilder;
import org.eclipse.xtext.parser.IAstFactory;
import org.eclipse.xtext.parser.antlr.ITokenDefProvider;
import org.eclipse.xtext.parser.antlr.XtextTokenStream;
import org.jspecify.annotations.Nullable;

/** Runs the generated parser on the tokens of {@link Lexer}, and stops it at the first fault. */
final class XtextParser {
  private static final Injector INJECTOR =
      new LlvmIrStandaloneSetup().createInjectorAndDoEMFRegistration();
  private static final LlvmIrGrammarAccess GRAMMAR =
      INJECTOR.getInstance(LlvmIrGrammarAccess.class);
  private static final IAstFactory FACTORY = INJECTOR.getInstance(IAstFactory.class);
  private static final Map<Integer, String> TOKEN_NAMES =
      INJECTOR.getInstance(ITokenDefProvider.class).getTokenDefMap();
  private static final Map<String, Integer> KEYWORDS = new HashMap<>();
  private static final Map<Token.Kind, Integer> TERMINALS = new EnumMap<>(Token.Kind.class);

  static {
    TOKEN_NAMES.forEach(
        (type, name) -> {
          if (name.startsWith("'")) {
            KEYWORDS.put(name.substring(1, name.length() - 1), type);
          }
          for (var kind : Token.Kind.values()) {
            if (name.equals("RULE_" + kind)) {
              TERMINALS.put(kind, type);
            }
          }
        });
  }

  /** What came of a parse. */
  sealed interface Result {}

  /**
   * The text fits the rule.
   *
   * @param typeNames where the {@code %} tokens that name types start
   */
  record Parsed(EObject root, Set<Integer> typeNames) implements Result {}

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

  static Result parse(String rule, List<Token> tokens) {
    var parser = new Run(new XtextTokenStream(new Source(tokens.iterator()), 0));
    parser.setTokenTypeMap(Map.of());
    parser.setNodeModelBuilder(new NodeModelBuilder());
    parser.setSemanticModelBuilder(FACTORY);
    try {
      return new Parsed(parser.parse(rule).getRootASTElement(), parser.typeNames);
    } catch (RecognitionException | RuntimeException stopped) {
      if (parser.rejection == null) {
        throw new IllegalStateException("The parser failed in rule " + rule, stopped);
      }
      return parser.rejection;
    }
  }

  private static final class Source implements TokenSource {
    private final Iterator<Token> tokens;

    Source(Iterator<Token> tokens) {
      this.tokens = tokens;
    }

    @Override
    public org.antlr.runtime.Token nextToken() {
      if (!tokens.hasNext()) {
        return org.antlr.runtime.Token.EOF_TOKEN;
      }
      var token = tokens.next();
      Integer type =
          switch (token.kind()) {
            case WORD, PUNCTUATION, LABEL -> KEYWORDS.get(token.text());
            default -> null;
          };
      var converted =
          new CommonToken(
              type != null ? type : requireNonNull(TERMINALS.get(token.kind())), token.text());
      converted.setStartIndex(token.start());
      converted.setStopIndex(token.end() - 1);
      return converted;
    }

    @Override
    public String getSourceName() {
      return "";
    }
  }

  private static final class Run extends InternalLlvmIrParser {
    private final Set<Integer> typeNames = new HashSet<>();
    private @Nullable Rejected rejection;

    Run(XtextTokenStream tokens) {
      super(tokens, GRAMMAR);
    }

    @Override
    protected void newLeafNode(org.antlr.runtime.Token token, EObject element) {
      if (element.equals(GRAMMAR.getNamedTypeNodeAccess().getNameLOCALTerminalRuleCall_0())) {
        typeNames.add(((CommonToken) token).getStartIndex());
      }
      super.newLeafNode(token, element);
    }

    @Override
    public void recover(IntStream input, RecognitionException fault) {
      throw stop(fault);
    }

    @Override
    protected Object recoverFromMismatchedToken(
        IntStream input, int type, org.antlr.runtime.BitSet follow) {
      throw stop(new MismatchedTokenException(type, input));
    }

    private RuntimeException stop(RecognitionException fault) {
      var rule =
          Arrays.stream(fault.getStackTrace())
              .map(StackTraceElement::getMethodName)
              .filter(method -> method.startsWith("rule"))
              .findFirst()
              .orElse("rule")
              .substring("rule".length());
      var expected =
          fault instanceof MismatchedTokenException one ? TOKEN_NAMES.get(one.expecting) : null;
      rejection = new Rejected(fault.index, rule, expected);
      return new IllegalArgumentException(fault);
    }
  }
}
