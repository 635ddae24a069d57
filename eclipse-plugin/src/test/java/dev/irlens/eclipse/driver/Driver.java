package dev.irlens.eclipse.driver;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.ui.IStartup;
import org.eclipse.ui.PlatformUI;

/**
 * Plays the scenario, leaves an outcome and a screenshot for each step, and closes the workbench.
 */
public final class Driver implements IStartup {
  interface Step {
    void play() throws Exception;
  }

  private final Path report = Path.of(System.getProperty("irlens.report"));

  @Override
  public void earlyStartup() {
    new Thread(this::play, "driver").start();
  }

  private void play() {
    try {
      var user = new User();
      int number = 10;
      for (var step : new Scenario(user, report).steps().entrySet()) {
        var name = number++ + " " + step.getKey();
        var outcome = outcome(step.getValue());
        user.screenshot(report.resolve(name + ".png"));
        Files.writeString(report.resolve(name + ".outcome"), outcome);
        user.dismissPopups();
      }
      Files.write(
          report.resolve("processes"),
          ProcessHandle.current().descendants().map(each -> "" + each.pid()).toList());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    } finally {
      PlatformUI.getWorkbench()
          .getDisplay()
          .asyncExec(
              () -> {
                Screen.page().closeAllEditors(false);
                PlatformUI.getWorkbench().close();
              });
    }
  }

  /** Empty if the step passed. */
  private static String outcome(Step step) {
    var trace = new StringWriter();
    try {
      step.play();
    } catch (Exception | AssertionError e) {
      e.printStackTrace(new PrintWriter(trace));
    }
    return trace.toString();
  }
}
