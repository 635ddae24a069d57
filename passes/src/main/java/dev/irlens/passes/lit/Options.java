package dev.irlens.passes.lit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The arguments of a built-in command, read as GNU's {@code getopt} does. */
final class Options {
  private record Option(char letter, String value) {}

  private final String command;
  private final List<Option> given = new ArrayList<>();
  private final List<String> operands = new ArrayList<>();

  Options(String command, List<String> arguments, String letters) {
    this(command, arguments, letters, Map.of());
  }

  /**
   * Throws {@link Shell.Unsupported} for any other option.
   *
   * @param letters the options, each with a colon after it if it takes a value
   * @param names the letters of the long options
   */
  Options(String command, List<String> arguments, String letters, Map<String, Character> names) {
    this.command = command;
    var rest = new ArrayDeque<>(arguments);
    while (!rest.isEmpty()) {
      var word = rest.pop();
      if (word.equals("--")) {
        operands.addAll(rest);
        break;
      } else if (word.length() < 2 || !word.startsWith("-")) {
        operands.add(word);
      } else if (word.startsWith("--")) {
        var sides = word.substring(2).split("=", 2);
        var letter = names.get(sides[0]);
        if (letter == null || (sides.length > 1 && !letters.contains(letter + ":"))) {
          throw unknown(word);
        }
        var value = sides.length > 1 ? sides[1] : "";
        boolean follows = sides.length == 1 && letters.contains(letter + ":");
        given.add(new Option(letter, follows ? next(rest, word) : value));
      } else {
        readLetters(word, letters, rest);
      }
    }
  }

  boolean has(char letter) {
    return value(letter) != null;
  }

  /** The last one that is given. */
  @Nullable String value(char letter) {
    var values = values(letter);
    return values.isEmpty() ? null : values.get(values.size() - 1);
  }

  List<String> values(char letter) {
    return given.stream().filter(each -> each.letter == letter).map(Option::value).toList();
  }

  List<String> operands() {
    return operands;
  }

  /** The operands, where they are files and none stands for the standard input. */
  List<String> inputs() {
    return operands.isEmpty() ? List.of("-") : operands;
  }

  Shell.Unsupported unknown(String what) {
    return new Shell.Unsupported("irlens's " + command + " does not know " + what);
  }

  private void readLetters(String word, String letters, ArrayDeque<String> rest) {
    for (int i = 1; i < word.length(); i++) {
      char letter = word.charAt(i);
      if (letter == ':' || letters.indexOf(letter) < 0) {
        throw unknown("-" + word.substring(i));
      } else if (letters.contains(letter + ":")) {
        given.add(
            new Option(letter, i + 1 < word.length() ? word.substring(i + 1) : next(rest, word)));
        return;
      }
      given.add(new Option(letter, ""));
    }
  }

  private String next(ArrayDeque<String> rest, String option) {
    if (rest.isEmpty()) {
      throw unknown(option + " without a value");
    }
    return rest.pop();
  }
}
