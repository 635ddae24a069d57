package dev.irlens.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.server.analysis.Engine;
import dev.irlens.server.settings.SettingsException;
import java.io.File;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The {@code irlens} command. */
@Command(
    name = "irlens",
    description =
        "Shows what LLVM will do with a .ll file: reject it, crash on it, spill its values, or pack"
            + " them into a coroutine frame.",
    footer = {
      "",
      "Exit status: 0 nothing to fail on, 1 findings, 2 wrong usage, unreadable input or lost"
          + " output."
    },
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  static final int FINDINGS = 1;
  static final int UNUSABLE = 2;
  private static final StandardOutput OUTPUT = new StandardOutput();
  static final PrintStream OUT = OUTPUT.printer();
  static final PrintStream ERR =
      new PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.err), true, UTF_8);

  private static final List<Class<?>> COMMANDS =
      List.of(
          CheckCommand.class,
          CompileCommand.class,
          DisassembleCommand.class,
          FramesCommand.class,
          ResourcesCommand.class,
          PressureCommand.class,
          WhatIfCommand.class,
          PassesCommand.class,
          CompareCommand.class,
          BlameCommand.class,
          RemarksCommand.class,
          ReduceCommand.class,
          RepairCommand.class,
          TriageCommand.class,
          DumpsCommand.class,
          UpdateChecksCommand.class,
          ToolchainsCommand.class,
          LspCommand.class);

  private static final Supplier<Engine> ENGINE = Suppliers.memoize(Main::startEngine);

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"irlens " + version()};
    }
  }

  private Main() {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    Exhaustion.quietenThreads();
    if (arguments.length > 0 && !arguments[0].startsWith("-")) {
      Engine.warmUp();
    }
    int status;
    try {
      status = run(arguments);
    } catch (RuntimeException | Error fault) {
      status = explain(fault);
    }
    System.exit(status);
  }

  static int run(String... arguments) {
    // An editor waits for the server, so it is spared the set-up of the argument parser.
    if (String.join(" ", arguments).matches("lsp( --stdio)?")) {
      return new LspCommand().call();
    }
    if (arguments.length > 0 && !arguments[0].matches("lsp|-.*")) {
      HeapWatch.start();
    }
    var help = new PrintWriter(OUT, true, UTF_8);
    int status =
        parserFor(arguments)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setOut(help)
            .setExecutionExceptionHandler((fault, command, parsed) -> explain(fault))
            .execute(arguments);
    help.flush();
    if (status != UNUSABLE) {
      requireOutput();
    }
    return status;
  }

  /** Setting all commands up takes long, so one that is named is spared the others. */
  private static CommandLine parserFor(String... arguments) {
    var parser = new CommandLine(new Main());
    var first = arguments.length == 0 ? "" : arguments[0];
    for (var command : COMMANDS) {
      if (requireNonNull(command.getAnnotation(Command.class)).name().equals(first)) {
        return parser.addSubcommand(command);
      }
    }
    COMMANDS.forEach(parser::addSubcommand);
    return parser.addSubcommand(AutoComplete.GenerateCompletion.class);
  }

  /** Throws once a write to standard output has failed, as no later work can reach the user. */
  static void requireOutput() {
    OUTPUT.check();
  }

  /** Says why a command stopped, and gives the exit status. */
  private static int explain(Throwable thrown) {
    if (Exhaustion.caused(thrown)) {
      Exhaustion.report(thrown);
      return UNUSABLE;
    }
    var fault =
        thrown instanceof CompletionException
            ? requireNonNullElse(thrown.getCause(), thrown)
            : thrown;
    if (fault instanceof ToolException
        || fault instanceof SettingsException
        || fault instanceof Inputs.Unreadable
        || fault instanceof CancellationException) {
      ERR.println("irlens: " + requireNonNullElse(fault.getMessage(), "stopped"));
      return fault instanceof ToolException ? FINDINGS : UNUSABLE;
    }
    fault.printStackTrace(ERR);
    return FINDINGS;
  }

  /** On Windows, picocli takes a pipe of Git's shell for a terminal. */
  @SuppressWarnings("SystemConsoleNull") // Where a pipe has a console too, picocli decides.
  static Ansi colours() {
    boolean piped = System.console() == null && System.getenv("CLICOLOR_FORCE") == null;
    return piped && File.separatorChar == '\\' ? Ansi.OFF : Ansi.AUTO;
  }

  public static String version() {
    return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unreleased");
  }

  /** The engine, whose processes end with this one, also on Ctrl-C. */
  static Engine engine() {
    return ENGINE.get();
  }

  private static Engine startEngine() {
    var engine = new Engine();
    ClassArchive.renewIfStale();
    Runtime.getRuntime().addShutdownHook(new Thread(engine::close));
    return engine;
  }
}
