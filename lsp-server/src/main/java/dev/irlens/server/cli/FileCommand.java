package dev.irlens.server.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command about one file. */
abstract class FileCommand implements Callable<Integer> {
  @Mixin Options options = new Options();

  @Parameters(paramLabel = "FILE", description = "A .ll file, or - for standard input.")
  String input = "";
}
