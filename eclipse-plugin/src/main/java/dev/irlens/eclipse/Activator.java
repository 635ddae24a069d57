package dev.irlens.eclipse;

import dev.irlens.eclipse.connection.Supervisor;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Ends the server when the workbench ends. The first editor that needs it starts it. */
public final class Activator implements BundleActivator {
  @Override
  public void start(BundleContext context) {}

  @Override
  public void stop(BundleContext context) {
    Supervisor.INSTANCE.stop();
  }
}
