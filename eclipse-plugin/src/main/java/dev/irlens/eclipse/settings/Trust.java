package dev.irlens.eclipse.settings;

import org.eclipse.core.resources.IProject;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.QualifiedName;

/** A persistent property, as that is kept outside the project and is deleted along with it. */
public final class Trust {
  private static final QualifiedName KEY = new QualifiedName(Setting.NODE, "trusted");

  private Trust() {}

  public static boolean isGiven(IProject project) {
    try {
      return Boolean.parseBoolean(project.getPersistentProperty(KEY));
    } catch (CoreException e) {
      return false;
    }
  }

  static void set(IProject project, boolean given) throws CoreException {
    project.setPersistentProperty(KEY, given ? "true" : null);
  }
}
