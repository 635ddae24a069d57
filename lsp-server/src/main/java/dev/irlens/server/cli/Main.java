package dev.irlens.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.settings.SettingsException;
import java.io.PrintStream;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The {@code irlens} command. */
@Command(
    name = "irlens",
    description =
        "Shows what LLVM will do with a .ll file: reject it, crash on it, spill its values, or pack them into a coroutine frame.",
    footer = {
      "",
      "Exit status: 0 nothing to fail on, 1 findings, 2 wrong usage or unreadable input."
    },
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    subcommands = {
      CheckCommand.class,
      CompileCommand.class,
      FramesCommand.class,
      ResourcesCommand.class,
      PassesCommand.class,
      ReduceCommand.class,
      ToolchainsCommand.class,
      LspCommand.class,
      AutoComplete.GenerateCompletion.class
    })
public final class Main {
  static final int FINDINGS = 1;
  static final int UNUSABLE = 2;
  static final PrintStream OUT =
      new PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out), false, UTF_8);
  static final PrintStream ERR =
      new PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.err), true, UTF_8);

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"irlens " + version()};
    }
  }

  private Main() {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    // An editor waits for the server, so it is spared the set-up of the argument parser.
    if (String.join(" ", arguments).matches("lsp( --stdio)?")) {
      System.exit(new LspCommand().call());
    }
    int status =
        new picocli.CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler(
                (fault, command, parsed) -> {
                  if (!(fault instanceof ToolException
                      || fault instanceof SettingsException
                      || fault instanceof Inputs.Unreadable
                      || fault instanceof CancellationException)) {
                    throw fault;
                  }
                  ERR.println("irlens: " + requireNonNullElse(fault.getMessage(), "stopped"));
                  return fault instanceof ToolException ? FINDINGS : UNUSABLE;
                })
            .execute(arguments);
    OUT.flush();
    System.exit(status);
  }

  public static String version() {
    return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unreleased");
  }

  /** An engine whose processes end with this one, also on Ctrl-C. */
  static Engine engine() {
    var engine = new Engine();
    engine.warmUp();
    Runtime.getRuntime().addShutdownHook(new Thread(engine::close));
    return engine;
  }
}
