package dev.irlens.server.lsp;

import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.diagnostic.Span;
import dev.irlens.passes.checks.Tested;
import dev.irlens.server.features.Action;
import dev.irlens.server.features.CallSignature;
import dev.irlens.server.features.Consultation;
import dev.irlens.server.features.Features;
import dev.irlens.server.features.Fixes;
import dev.irlens.server.features.Lenses;
import dev.irlens.server.features.PassOffers;
import dev.irlens.server.features.Rewrite;
import dev.irlens.server.features.TextViews;
import dev.irlens.server.query.Language;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionDisabled;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.CodeActionTriggerKind;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.InlayHint;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.ParameterInformation;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.SignatureHelp;
import org.eclipse.lsp4j.SignatureInformation;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Tuple;

/** The LSP forms of what helps with writing. */
final class Assists {
  /** A selection may cover thousands of findings, and each fix reads its function. */
  private static final int MOST_FIXED = 20;

  private Assists() {}

  static CompletionList completions(Convert in, Position position) {
    var proposals = in.features().completions(in.offset(position));
    var range = in.range(proposals.replaced());
    var items = new ArrayList<CompletionItem>();
    for (var each : proposals.items()) {
      var item = new CompletionItem(each.text());
      item.setKind(
          switch (each.kind()) {
            case KEYWORD -> CompletionItemKind.Keyword;
            case TYPE -> CompletionItemKind.Struct;
            case VALUE, GLOBAL -> CompletionItemKind.Variable;
            case LABEL -> CompletionItemKind.Reference;
            case FUNCTION -> CompletionItemKind.Function;
            case ATTRIBUTE -> CompletionItemKind.Property;
            case CONSTANT -> CompletionItemKind.Constant;
          });
      item.setTextEdit(Either.forLeft(new TextEdit(range, each.text())));
      item.setSortText(String.valueOf(1000 + items.size()));
      item.setDetail(each.detail().isEmpty() ? null : each.detail());
      if (!each.documentation().isEmpty()) {
        item.setDocumentation(new MarkupContent(MarkupKind.MARKDOWN, each.documentation()));
      }
      items.add(item);
    }
    return new CompletionList(!proposals.complete(), items);
  }

  static SignatureHelp signature(CallSignature call) {
    var parameters = new ArrayList<ParameterInformation>();
    for (var span : call.parameters()) {
      var parameter = new ParameterInformation();
      parameter.setLabel(Tuple.two(span.start(), span.end()));
      parameters.add(parameter);
    }
    return new SignatureHelp(
        List.of(
            new SignatureInformation(
                call.label(),
                call.documentation().isEmpty()
                    ? null
                    : new MarkupContent(MarkupKind.MARKDOWN, call.documentation()),
                parameters)),
        0,
        call.active());
  }

  static List<InlayHint> hints(Convert in, Consultation llvm, Range range) {
    return in.features().hints(llvm, in.span(range)).stream().map(hint -> hint(in, hint)).toList();
  }

  private static InlayHint hint(Convert in, Lenses.Hint hint) {
    var result = new InlayHint(in.position(hint.offset()), Either.forLeft(hint.label()));
    result.setTooltip(hint.tooltip());
    result.setPaddingLeft(true);
    return result;
  }

  /** Fixes are worked out on the present text, whatever diagnostics the editor still shows. */
  static Stream<CodeAction> actions(Convert in, CodeActionParams params) {
    var snapshot = in.snapshot();
    var asked = in.span(params.getRange());
    var lines = linesOf(in, params.getRange());
    var fixes = new Fixes(snapshot, in.view().history());
    var features = in.features();
    var actions = new LinkedHashMap<String, CodeAction>();
    var ignoring = new LinkedHashMap<String, CodeAction>();
    var selection = in.view().selection();
    in.view().report().with(Language.of(snapshot).model(snapshot), selection).stream()
        .filter(each -> each.span().start() <= lines.end() && lines.start() <= each.span().end())
        .limit(MOST_FIXED)
        .forEach(
            found -> {
              fitted(fixes.of(found), features)
                  .forEach(
                      fix ->
                          actions.putIfAbsent(
                              fix.title(),
                              fixing(in, found, edit(in, fix, CodeActionKind.QuickFix))));
              var offers = new ArrayList<>(Fixes.actions(snapshot, found));
              offers.addAll(PassOffers.of(snapshot, found));
              for (var each : offers) {
                var action = new CodeAction(each.title());
                action.setKind(CodeActionKind.QuickFix);
                action.setCommand(in.command(each));
                actions.putIfAbsent(each.title(), fixing(in, found, action));
              }
              for (var fix : fitted(Fixes.ignoring(found, selection.ignores()), features)) {
                ignoring.putIfAbsent(
                    fix.title(), fixing(in, found, edit(in, fix, CodeActionKind.QuickFix)));
              }
            });
    var context = Optional.ofNullable(params.getContext());
    boolean automatic =
        context.map(CodeActionContext::getTriggerKind).orElse(null)
            == CodeActionTriggerKind.Automatic;
    features
        .rewrites(fixes, asked.start(), automatic ? Fixes.Trigger.AUTOMATIC : Fixes.Trigger.ASKED)
        .forEach(
            fix -> actions.putIfAbsent(fix.title(), edit(in, fix, CodeActionKind.RefactorRewrite)));
    // What mends a finding comes before what hides it.
    actions.putAll(ignoring);
    var only = context.map(CodeActionContext::getOnly).orElse(List.of(""));
    return actions.values().stream()
        .filter(action -> only.stream().anyMatch(action.getKind()::startsWith));
  }

  /**
   * The lenses of the function or RUN line at the cursor. They have no kind, so no filter by kind
   * lets them through.
   */
  static Stream<CodeAction> lenses(Convert in, CodeActionParams params, List<Action> all) {
    int offset = in.offset(params.getRange().getStart());
    var line = in.snapshot().text().line(in.position(offset).getLine());
    var function = new Tested(in.snapshot()).at(offset).map(Tested.Subject::nameSpan);
    boolean filtered =
        Optional.ofNullable(params.getContext()).map(CodeActionContext::getOnly).isPresent();
    return all.stream()
        .filter(
            lens ->
                !filtered
                    && (line.touches(lens.span().start())
                        || function.filter(lens.span()::equals).isPresent()))
        .map(
            lens -> {
              var action = new CodeAction(lens.title());
              action.setCommand(in.command(lens));
              return action;
            });
  }

  /** The whole lines that a range touches. */
  static Span linesOf(Convert in, Range range) {
    var text = in.snapshot().text();
    var span = in.span(range);
    return new Span(
        text.lineStart(text.position(span.start()).line()),
        text.line(text.position(span.end()).line()).end());
  }

  private static List<Rewrite> fitted(List<Rewrite> fixes, Features features) {
    return fixes.stream().flatMap(fix -> features.fitted(fix).stream()).toList();
  }

  /** Only when the user asks, or a light bulb would stand on every line. */
  static Stream<CodeAction> views(Convert in, CodeActionParams params) {
    var context = Optional.ofNullable(params.getContext());
    var only = context.map(CodeActionContext::getOnly).orElse(List.of(""));
    if (context.map(CodeActionContext::getTriggerKind).orElse(null)
            == CodeActionTriggerKind.Automatic
        || only.stream().noneMatch(CodeActionKind.Source::startsWith)) {
      return Stream.empty();
    }
    return TextViews.at(in.view(), in.offset(params.getRange().getStart())).stream()
        .map(
            view -> {
              var action = new CodeAction(view.title());
              action.setKind(CodeActionKind.Source);
              action.setCommand(in.command(view));
              return action;
            });
  }

  private static CodeAction edit(Convert in, Rewrite fix, String kind) {
    var action = new CodeAction(fix.title());
    action.setKind(kind);
    if (fix.refusal() == null) {
      action.setEdit(in.workspaceEdit(fix.edits()));
    } else {
      action.setDisabled(new CodeActionDisabled(fix.refusal()));
    }
    return action;
  }

  private static CodeAction fixing(Convert in, Diagnostic found, CodeAction action) {
    action.setDiagnostics(List.of(in.diagnostic(found)));
    return action;
  }
}
