package dev.irlens.passes.lit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One use of a built-in command. What it reads and prints are bytes, each held as one character.
 * The arguments are ordinary text.
 */
final class Call {
  final String name;
  final List<String> arguments;
  final Folder folder;
  final Budget budget;

  private final StringBuilder output = new StringBuilder();
  private String input;

  Call(String name, List<String> arguments, byte[] input, Folder folder, Budget budget) {
    this.name = name;
    this.arguments = arguments;
    this.input = new String(input, ISO_8859_1);
    this.folder = folder;
    this.budget = budget;
  }

  Options options(String letters) {
    return new Options(name, arguments, letters);
  }

  /** A file, or for {@code -} what is left of the standard input. */
  String read(String file) throws IOException {
    if (!file.equals("-")) {
      return new String(folder.read(file), ISO_8859_1);
    }
    var rest = input;
    input = "";
    return rest;
  }

  /** The input of a command that irlens runs on one file only. */
  String readOnly(Options options) throws IOException {
    if (options.operands().size() > 1) {
      throw options.unknown("several files");
    }
    return read(options.inputs().get(0));
  }

  void print(CharSequence bytes) {
    Budget.requireRoom((long) output.length() + bytes.length());
    output.append(bytes);
  }

  void printLine(String bytes) {
    print(bytes);
    print("\n");
  }

  byte[] output() {
    return output.toString().getBytes(ISO_8859_1);
  }

  static String bytesOf(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  static String textOf(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  /** Without their ends. Only a line feed ends one. */
  static List<String> lines(String bytes) {
    var lines = new ArrayList<>(List.of(bytes.split("\n", -1)));
    if (lines.get(lines.size() - 1).isEmpty()) {
      lines.remove(lines.size() - 1);
    }
    return lines;
  }
}
