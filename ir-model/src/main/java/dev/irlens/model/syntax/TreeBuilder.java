package dev.irlens.model.syntax;

import static java.util.Objects.requireNonNull;

import dev.irlens.model.diagnostic.Span;
import dev.irlens.model.xtext.parser.antlr.internal.InternalLlvmIrParser;
import dev.irlens.model.xtext.services.LlvmIrGrammarAccess;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.antlr.runtime.IntStream;
import org.antlr.runtime.MismatchedTokenException;
import org.antlr.runtime.RecognitionException;
import org.antlr.runtime.TokenStream;
import org.eclipse.emf.ecore.EClass;
import org.eclipse.emf.ecore.EClassifier;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.util.EcoreUtil;
import org.eclipse.emf.ecore.util.InternalEList;
import org.eclipse.xtext.AbstractRule;
import org.eclipse.xtext.Action;
import org.eclipse.xtext.Grammar;
import org.eclipse.xtext.nodemodel.ICompositeNode;
import org.eclipse.xtext.nodemodel.INode;
import org.eclipse.xtext.parser.antlr.AntlrDatatypeRuleToken;
import org.jspecify.annotations.Nullable;

/**
 * One run of the generated parser, which stops at the first fault. It notes each object's span in
 * place of Xtext's node model, which would cost more than the parse.
 */
final class TreeBuilder extends InternalLlvmIrParser {
  private final List<Token> tokens;
  private final IdentityHashMap<EObject, Span> spans;
  private final Set<Integer> typeNames = new HashSet<>();
  private final EObject typeName;
  private @Nullable OpenRule rule;

  /** Ends the parse. The generated rules would catch the fault itself. */
  static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;
    final RecognitionException fault;

    Stop(RecognitionException fault) {
      super(null, fault, false, false);
      this.fault = fault;
    }
  }

  private static final class OpenRule {
    final @Nullable OpenRule outer;
    final int firstToken;
    @Nullable EObject made;

    OpenRule(@Nullable OpenRule outer, int firstToken) {
      this.outer = outer;
      this.firstToken = firstToken;
    }
  }

  TreeBuilder(List<Token> tokens, TokenStream stream, LlvmIrGrammarAccess grammar) {
    super(stream, grammar);
    this.tokens = tokens;
    spans = new IdentityHashMap<>(tokens.size());
    typeName = grammar.getNamedTypeNodeAccess().getNameLOCALTerminalRuleCall_0();
  }

  XtextParser.Parsed read(Piece.Region region) throws RecognitionException {
    var root =
        switch (region) {
          case TOP -> entryRuleModuleNode();
          case HEADER -> entryRuleHeaderNode();
          case BODY -> entryRuleStatementsNode();
        };
    return new XtextParser.Parsed(root, spans, typeNames);
  }

  @Override
  protected void enterRule() {
    rule = new OpenRule(rule, input.index());
  }

  @Override
  protected void leaveRule() {
    var done = requireNonNull(rule);
    if (done.made != null && done.firstToken < input.index()) {
      spans.put(
          done.made,
          new Span(tokens.get(done.firstToken).start(), tokens.get(input.index() - 1).end()));
    }
    rule = done.outer;
  }

  @Override
  protected void newLeafNode(org.antlr.runtime.Token token, EObject element) {
    if (typeName.equals(element)) {
      typeNames.add(tokens.get(token.getTokenIndex()).start());
    }
  }

  @Override
  protected EObject createModelElement(EClassifier type, @Nullable ICompositeNode node) {
    var made = EcoreUtil.create((EClass) type);
    requireNonNull(rule).made = made;
    return made;
  }

  @Override
  protected EObject createModelElementForParent(AbstractRule parent) {
    return createModelElement(parent.getType().getClassifier(), null);
  }

  @Override
  protected EObject forceCreateModelElement(Action action, EObject current) {
    return createModelElement(action.getType().getClassifier(), null);
  }

  @Override
  protected void set(
      EObject owner, String feature, Object value, String from, @Nullable INode node) {
    owner.eSet(owner.eClass().getEStructuralFeature(feature), plain(value));
  }

  @Override
  @SuppressWarnings("unchecked") // The grammar adds only what the list's type allows.
  protected void add(
      EObject owner, String feature, Object value, String from, @Nullable INode node) {
    ((InternalEList<Object>) owner.eGet(owner.eClass().getEStructuralFeature(feature)))
        .addUnique(plain(value));
  }

  @Override
  public void recover(IntStream stream, RecognitionException fault) {
    throw new Stop(fault);
  }

  @Override
  protected Object recoverFromMismatchedToken(
      IntStream stream, int type, org.antlr.runtime.BitSet follow) {
    throw new Stop(new MismatchedTokenException(type, stream));
  }

  @Override
  protected void newCompositeNode(EObject element) {}

  @Override
  protected void afterParserOrEnumRuleCall() {}

  @Override
  protected void registerRules(Grammar grammar) {}

  private static Object plain(Object value) {
    if (value instanceof org.antlr.runtime.Token token) {
      return token.getText();
    }
    return value instanceof AntlrDatatypeRuleToken word ? word.getText() : value;
  }
}
