package dev.irlens.passes.lit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a script of {@code sed}. It has no command that opens a file, runs a program or loops. */
final class SedScript {
  /**
   * A line by its number or by a pattern.
   *
   * @param line {@link #LAST} for {@code $}
   */
  record Address(int line, @Nullable PosixRegex pattern) {
    static final int LAST = -1;
  }

  /**
   * What {@code s} does.
   *
   * @param occurrence the first match to replace, counting from 1
   * @param replacement with {@code \0} for {@code &}, and a backslash before no other but itself
   */
  record Substitution(
      PosixRegex pattern, String replacement, int occurrence, boolean global, boolean prints) {}

  /** One command. */
  static final class Command {
    @Nullable Address first;
    @Nullable Address last;
    boolean negated;
    char letter;
    @Nullable Substitution substitution;

    /** The text of {@code a} and {@code i}, or the two halves of {@code y}. */
    String text = "";

    /** For a block, the index of the first command after it. */
    int end;
  }

  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
  private static final Pattern FLAGS = Pattern.compile("[gpiI]*(\\d{1,9})?[gpiI]*");

  private final String source;
  private final PosixRegex.Syntax syntax;
  private int at;

  private SedScript(String source, PosixRegex.Syntax syntax) {
    this.source = source;
    this.syntax = syntax;
  }

  static List<Command> parse(String source, PosixRegex.Syntax syntax) {
    return new SedScript(source, syntax).commands();
  }

  private List<Command> commands() {
    var commands = new ArrayList<Command>();
    var open = new ArrayDeque<Command>();
    for (skip(" \t\n;"); at < source.length(); skip(" \t\n;")) {
      if (!open.isEmpty() && take('}')) {
        open.pop().end = commands.size();
        continue;
      }
      var command = command();
      commands.add(command);
      skip(" \t");
      if (command.letter == '{') {
        open.push(command);
      } else if (at < source.length() && ";\n}".indexOf(source.charAt(at)) < 0) {
        throw unread();
      }
    }
    if (!open.isEmpty()) {
      throw unread();
    }
    return commands;
  }

  private Command command() {
    var command = new Command();
    command.first = address();
    if (command.first != null && take(',')) {
      command.last = address();
      if (command.last == null) {
        throw unread();
      }
    }
    skip(" \t");
    command.negated = take('!');
    skip(" \t");
    command.letter = next();
    switch (command.letter) {
      case 's' -> command.substitution = substitution();
      case 'y' -> command.text = transliteration();
      case 'a', 'i' -> command.text = restOfLine();
      case '{', 'd', 'p', 'q', 'n', 'N', '=', 'h', 'H', 'g', 'G', 'x' -> {}
      default -> throw refused(command.letter);
    }
    return command;
  }

  private @Nullable Address address() {
    var number = NUMBER.matcher(source).region(at, source.length());
    if (number.lookingAt()) {
      at = number.end();
      if (Integer.parseInt(number.group()) == 0) {
        throw unread();
      }
      return new Address(Integer.parseInt(number.group()), null);
    } else if (take('$')) {
      return new Address(Address.LAST, null);
    } else if (take('\\') || source.startsWith("/", at)) {
      var regex = regex(next());
      return new Address(0, new PosixRegex(regex, take('I')));
    }
    return null;
  }

  private Substitution substitution() {
    char delimiter = next();
    var regex = regex(delimiter);
    var replacement = new StringBuilder();
    int highestGroup = 0;
    for (char c = next(); c != delimiter; c = next()) {
      if (c != '\\') {
        replacement.append(c == '&' ? "\\0" : String.valueOf(c));
        continue;
      }
      char escaped = next();
      if (escaped == delimiter) {
        replacement.append(escaped);
      } else if (escaped == '\\' || Character.isDigit(escaped)) {
        replacement.append('\\').append(escaped);
        highestGroup = Math.max(highestGroup, Character.digit(escaped, 10));
      } else {
        replacement.append(plain(escaped));
      }
    }
    var flags = FLAGS.matcher(source).region(at, source.length());
    var letters = flags.lookingAt() ? flags.group() : "";
    at += letters.length();
    if (source.startsWith("e", at) || source.startsWith("w", at)) {
      throw refused(source.charAt(at));
    }
    var pattern = new PosixRegex(regex, letters.contains("i") || letters.contains("I"));
    int occurrence = flags.group(1) == null ? 1 : Integer.parseInt(flags.group(1));
    if (highestGroup > pattern.groups() || occurrence == 0) {
      throw unread();
    }
    return new Substitution(
        pattern, replacement.toString(), occurrence, letters.contains("g"), letters.contains("p"));
  }

  /** Up to the delimiter, which within brackets is an ordinary character. */
  private String regex(char delimiter) {
    var regex = new StringBuilder();
    for (char c = next(); c != delimiter; c = next()) {
      if (c == '[') {
        int end = PosixRegex.bracket(source, at, new StringBuilder()) + 1;
        regex.append(source.substring(at - 1, end).replace("\\n", "\n").replace("\\t", "\t"));
        at = end;
      } else if (c == '\\') {
        char escaped = next();
        boolean isOperator = !Character.isLetter(escaped) || "wWsSbB".indexOf(escaped) >= 0;
        if (escaped == delimiter) {
          regex.append(escaped);
        } else {
          regex.append(isOperator ? "\\" + escaped : String.valueOf(plain(escaped)));
        }
      } else {
        regex.append(c);
      }
    }
    // An empty one stands for the last that was used.
    if (regex.isEmpty()) {
      throw unread();
    }
    return PosixRegex.translate(regex.toString(), syntax);
  }

  private String transliteration() {
    char delimiter = next();
    var from = plainText(delimiter);
    var to = plainText(delimiter);
    if (from.length() != to.length()) {
      throw unread();
    }
    return from + to;
  }

  private String plainText(char delimiter) {
    var text = new StringBuilder();
    for (char c = next(); c != delimiter; c = next()) {
      text.append(c == '\\' ? plain(next()) : c);
    }
    return text.toString();
  }

  private String restOfLine() {
    skip(" \t");
    int end = (source + "\n").indexOf('\n', at);
    var text = source.substring(at, end);
    if (text.isEmpty() || text.contains("\\")) {
      throw unread();
    }
    at = end;
    return text;
  }

  /** The character that a backslash and another stand for. */
  private char plain(char escaped) {
    int control = "ntr".indexOf(escaped);
    if (control < 0 && "acdfovxELUlu".indexOf(escaped) >= 0) {
      throw new Shell.Unsupported("irlens's sed does not know \\" + escaped);
    }
    return control < 0 ? escaped : "\n\t\r".charAt(control);
  }

  private char next() {
    if (at == source.length()) {
      throw unread();
    }
    return source.charAt(at++);
  }

  private boolean take(char wanted) {
    boolean there = at < source.length() && source.charAt(at) == wanted;
    at += there ? 1 : 0;
    return there;
  }

  private void skip(String characters) {
    while (at < source.length() && characters.indexOf(source.charAt(at)) >= 0) {
      at++;
    }
  }

  private static Shell.Unsupported refused(char letter) {
    return new Shell.Unsupported(
        switch (letter) {
          case 'e' -> "sed's e would run a program";
          case 'w', 'W', 'r', 'R' -> "sed's " + letter + " would open a file of its own";
          default -> "irlens's sed does not know " + letter;
        });
  }

  private Shell.Unsupported unread() {
    return new Shell.Unsupported("irlens's sed cannot read " + Call.textOf(source));
  }
}
