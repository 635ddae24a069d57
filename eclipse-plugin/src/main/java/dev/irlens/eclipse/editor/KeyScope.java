package dev.irlens.eclipse.editor;

import dev.irlens.eclipse.connection.Supervisor;
import org.eclipse.core.expressions.EvaluationResult;
import org.eclipse.core.expressions.Expression;
import org.eclipse.core.expressions.ExpressionInfo;
import org.eclipse.core.expressions.IEvaluationContext;
import org.eclipse.ui.ISources;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.contexts.IContextService;
import org.eclipse.ui.texteditor.ITextEditor;

/**
 * Turns on the plugin's keys and menu entries while an editor of IR is the active part. The generic
 * editor's own scope is shared by every language.
 */
final class KeyScope extends Expression {
  private static boolean installed;

  static void install() {
    if (!installed) {
      installed = true;
      PlatformUI.getWorkbench()
          .getService(IContextService.class)
          .activateContext("dev.irlens.eclipse.editing", new KeyScope());
    }
  }

  @Override
  public EvaluationResult evaluate(IEvaluationContext context) {
    return EvaluationResult.valueOf(
        context.getVariable(ISources.ACTIVE_PART_NAME) instanceof ITextEditor editor
            && Supervisor.INSTANCE.find(editor).isPresent());
  }

  @Override
  public void collectExpressionInfo(ExpressionInfo info) {
    info.addVariableNameAccess(ISources.ACTIVE_PART_NAME);
  }
}
