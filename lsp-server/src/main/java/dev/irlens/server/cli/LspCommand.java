package dev.irlens.server.cli;

import dev.irlens.server.lsp.Server;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "lsp", description = "Runs the language server on standard input and output.")
final class LspCommand implements Callable<Integer> {
  @Option(names = "--stdio", description = "Accepted for editors that always pass it.")
  boolean stdio;

  @Option(names = "--clientProcessId", hidden = true)
  long client;

  @Override
  public Integer call() {
    // Nothing but the protocol may reach standard output.
    System.setOut(Main.ERR);
    return Server.serve(
        Main.engine(),
        Main.version(),
        System.in,
        new java.io.BufferedOutputStream(new java.io.FileOutputStream(java.io.FileDescriptor.out)));
  }
}
