package dev.irlens.eclipse.settings;

import dev.irlens.eclipse.connection.Supervisor;
import org.eclipse.core.runtime.preferences.InstanceScope;
import org.eclipse.jface.preference.FieldEditorPreferencePage;
import org.eclipse.jface.preference.StringFieldEditor;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Label;
import org.eclipse.ui.IWorkbench;
import org.eclipse.ui.IWorkbenchPreferencePage;
import org.eclipse.ui.preferences.ScopedPreferenceStore;

/** Window, Preferences, irlens. */
public final class SettingsPage extends FieldEditorPreferencePage
    implements IWorkbenchPreferencePage {
  public SettingsPage() {
    super(GRID);
    setPreferenceStore(new ScopedPreferenceStore(InstanceScope.INSTANCE, Setting.NODE));
    setDescription("A file's irlens comment, its RUN lines and irlens.json come before these.");
  }

  @Override
  public void init(IWorkbench workbench) {}

  @Override
  protected void createFieldEditors() {
    field(
        Setting.LLVM,
        "Tool&chain:",
        "auto",
        "auto, bundled, a major version, or a folder of LLVM tools");
    field(
        Setting.TARGET,
        "&Targets:",
        "the file's triple",
        "Separated by commas: gfx90a, sm_80, x86-64");
    field(Setting.PASSES, "&Passes:", "default<O2>", "An opt pipeline, or none");
  }

  @Override
  public boolean performOk() {
    boolean stored = super.performOk();
    Supervisor.INSTANCE.settingsChanged();
    return stored;
  }

  private void field(Setting setting, String label, String unset, String help) {
    var parent = getFieldEditorParent();
    var field = new StringFieldEditor(setting.key, label, parent);
    field.getTextControl(parent).setMessage(unset);
    addField(field);
    new Label(parent, SWT.NONE).setText("");
    new Label(parent, SWT.NONE).setText(help);
  }
}
