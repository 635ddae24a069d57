package dev.irlens.eclipse.settings;

import dev.irlens.eclipse.connection.Supervisor;
import org.eclipse.core.resources.IProject;
import org.eclipse.core.runtime.Adapters;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;
import org.eclipse.ui.dialogs.PropertyPage;
import org.jspecify.annotations.Nullable;

/** Project, Properties, irlens. */
public final class TrustPage extends PropertyPage {
  private @Nullable Button trusted;

  @Override
  protected Control createContents(Composite parent) {
    noDefaultButton();
    var page = new Composite(parent, SWT.NONE);
    GridLayoutFactory.fillDefaults().applyTo(page);
    trusted = new Button(page, SWT.CHECK);
    trusted.setText("&Trust this project");
    trusted.setSelection(Trust.isGiven(project()));
    var meaning = new Label(page, SWT.WRAP);
    meaning.setText(
        "In a trusted project irlens runs RUN lines, follows all of irlens.json, and uses LLVM"
            + " tools built inside it. Opening one of its files can then run code that the"
            + " project's authors chose.");
    GridDataFactory.fillDefaults().grab(true, false).hint(400, SWT.DEFAULT).applyTo(meaning);
    return page;
  }

  @Override
  public boolean performOk() {
    try {
      if (trusted != null) {
        Trust.set(project(), trusted.getSelection());
        Supervisor.INSTANCE.projectsChanged();
      }
      return true;
    } catch (CoreException e) {
      setErrorMessage(e.getMessage());
      return false;
    }
  }

  private IProject project() {
    return Adapters.adapt(getElement(), IProject.class);
  }
}
