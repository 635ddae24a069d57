package dev.irlens.server.lsp;

import dev.irlens.model.diagnostic.Code;
import dev.irlens.model.diagnostic.Diagnostic;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.passes.checks.Ownership;
import dev.irlens.passes.checks.Tested;
import dev.irlens.passes.checks.Update;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.features.Action;
import dev.irlens.server.query.Queries;
import dev.irlens.server.query.TestRun;
import dev.irlens.server.query.UpdatedChecks;
import dev.irlens.server.schedule.Inquiries;
import dev.irlens.server.schedule.View;
import dev.irlens.server.settings.SettingsException;
import dev.irlens.server.work.Priority;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionContext;
import org.eclipse.lsp4j.CodeActionDisabled;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;

/** Offers new CHECK lines as lenses and quick fixes, once FileCheck has passed with them. */
final class CheckOffers {
  private final Engine engine;
  private final Inquiries inquiries;

  /** By document. A lens stays while the next version is tried, or the text would jump. */
  private final Map<String, Set<Name>> lastOffered = new ConcurrentHashMap<>();

  CheckOffers(Engine engine, Inquiries inquiries) {
    this.engine = engine;
    this.inquiries = inquiries;
  }

  /** The function that a directive is about, or that the offset is in. */
  static Optional<Name> functionAt(Snapshot snapshot, int offset) {
    return new Ownership(snapshot)
        .at(offset)
        .or(() -> new Tested(snapshot).at(offset).map(Tested.Subject::name));
  }

  void forget(String uri) {
    lastOffered.remove(uri);
  }

  List<Action> lenses(View view) {
    var test = TestRun.knownFrom(view.report()).orElse(null);
    if (view.settled() && test == null) {
      forget(view.uri());
    } else if (view.settled() && test != null) {
      var reply = inquiries.ask(view, Inquiries.Asker.VIEWPORT, new UpdatedChecks.Missing(test));
      if (reply.answer() != null) {
        lastOffered.put(view.uri(), reply.answer());
      } else if (reply.failure() != null) {
        forget(view.uri());
      }
    }
    var offered = lastOffered.getOrDefault(view.uri(), Set.of());
    if (offered.isEmpty()) {
      return List.of();
    }
    var ownership = new Ownership(view.snapshot());
    var tested = new Tested(view.snapshot());
    return offered.stream()
        .filter(name -> ownership.of(name).isEmpty())
        .flatMap(name -> tested.named(name).stream())
        .map(part -> new Action("Add checks", Action.Kind.UPDATE_CHECKS, part.nameSpan()))
        .toList();
  }

  /** For a failing check in the range. Cancelling the answer ends the tools. */
  CompletableFuture<List<CodeAction>> fixes(Convert in, CodeActionParams params) {
    var view = in.view();
    var test = TestRun.knownFrom(view.report()).orElse(null);
    var only =
        Optional.ofNullable(params.getContext())
            .map(CodeActionContext::getOnly)
            .orElse(List.of(""));
    var lines = Assists.linesOf(in, params.getRange());
    var failing =
        view.report().general().stream()
            .filter(CheckOffers::wantsChecks)
            .filter(
                each -> each.span().start() <= lines.end() && lines.start() <= each.span().end())
            .findFirst();
    if (test == null
        || failing.isEmpty()
        || only.stream().noneMatch(CodeActionKind.QuickFix::startsWith)) {
      return CompletableFuture.completedFuture(List.of());
    }
    return engine
        .queue()
        .submit(
            () -> Priority.ASKED,
            task ->
                fixes(
                    in,
                    failing.get(),
                    test,
                    new Queries(engine, view.request(), view.store(), task)))
        .future();
  }

  /** FileCheck also fails, on the RUN line, when a test has no checks at all. */
  private static boolean wantsChecks(Diagnostic finding) {
    return finding.code() == Code.FILECHECK
        || (finding.code() == Code.RUN_LINE
            && finding.message().contains("no check strings found"));
  }

  private static List<CodeAction> fixes(
      Convert in, Diagnostic failing, TestRun test, Queries queries) {
    var actions = new ArrayList<CodeAction>();
    var function =
        failing.code() == Code.FILECHECK
            ? functionAt(in.snapshot(), failing.span().start()).orElse(null)
            : null;
    if (function != null) {
      var name = in.view().report().names().brief(function).orElse(function.toString());
      actions.add(
          fix(in, "Update the checks of " + name, new UpdatedChecks(test, function), queries));
    }
    var whole =
        fix(in, "Update the checks of the whole file", new UpdatedChecks(test, null), queries);
    actions.removeIf(action -> action.getTitle().equals(whole.getTitle()));
    actions.add(whole);
    actions.forEach(action -> action.setDiagnostics(List.of(in.diagnostic(failing))));
    return actions;
  }

  private static CodeAction fix(Convert in, String title, UpdatedChecks query, Queries queries) {
    var action = new CodeAction(title);
    action.setKind(CodeActionKind.QuickFix);
    var arguments = new LinkedHashMap<String, Object>(Map.of("uri", in.view().uri(), "show", true));
    if (query.function() != null) {
      arguments.put("function", query.function().toString());
    }
    var command = new Command(title, CheckAnswers.UPDATE, List.of(arguments));
    try {
      var update = queries.ask(query);
      if (update.replacesHandWritten()) {
        action.setTitle(title + ", with a preview");
        action.setCommand(command);
      } else if (!update.notes().isEmpty()) {
        action.setCommand(command);
      } else {
        action.setEdit(in.workspaceEdit(update.edits()));
      }
    } catch (Update.ScriptMissing e) {
      // Editors hide what is disabled, and this the user has to hear.
      action.setTitle("Updating these checks needs " + e.script());
      action.setCommand(command);
    } catch (ToolException | SettingsException e) {
      action.setDisabled(new CodeActionDisabled(String.valueOf(e.getMessage())));
    }
    return action;
  }
}
