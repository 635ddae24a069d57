package dev.irlens.passes.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Arguments go through models of how Java joins them on Windows and how a program splits them. */
class WindowsArgumentsTest {
  @Test
  void aQuoteAddsAnArgumentUnlessItIsEscaped() {
    var smuggling = List.of("-passes=sroa\" \"-load=evil.dll");
    assertThat(split(join(smuggling))).containsExactly("-passes=sroa", "-load=evil.dll");
    assertThat(split(join(WindowsArguments.quoted(smuggling)))).isEqualTo(smuggling);
  }

  @Test
  void quotesAsTheCRuntimeReadsThem() {
    assertThat(WindowsArguments.quoted(List.of("a\"b", "a\\\"b", "\"a\"", "", "C:\\a b\\")))
        .containsExactly("\"a\\\"b\"", "\"a\\\\\\\"b\"", "\"\\\"a\\\"\"", "\"\"", "C:\\a b\\");
  }

  @Test
  void theNullDeviceHasItsOwnName() {
    assertThat(WindowsArguments.quoted(List.of("-o", "/dev/null", "-o=/dev/null", "a/dev/null")))
        .containsExactly("-o", "NUL", "-o=NUL", "a/dev/null");
  }

  @Test
  void cmdGetsItsOperatorsWithinQuotesAndNoVariable() {
    var words = Stream.of("C:\\bin\\opt.exe", "-passes=default<O2>", "C:\\a b\\", "%PATH%&x");
    assertThat(words.map(WindowsArguments::forCmd))
        .containsExactly(
            "C:\\bin\\opt.exe",
            "\"-passes=default<O2>\"",
            "\"C:\\a b\\\\\"",
            "\"\"^%\"PATH\"^%\"&x\"");
  }

  @Test
  void everyArgumentArrivesWholeOrIsRefused() {
    var random = new Random(13);
    var alphabet = "\"\"\\\\ \t\na";
    for (int i = 0; i < 20_000; i++) {
      var word = new StringBuilder();
      random
          .ints(random.nextInt(8), 0, alphabet.length())
          .forEach(at -> word.append(alphabet.charAt(at)));
      var arguments = List.of("first", word.toString(), "last one");
      if (word.toString().matches("(?s).*[\"\n].*\\\\")) {
        assertThatThrownBy(() -> WindowsArguments.quoted(arguments))
            .isInstanceOf(ToolException.class);
      } else {
        assertThat(split(join(WindowsArguments.quoted(arguments)))).isEqualTo(arguments);
      }
    }
  }

  private static String join(List<String> arguments) {
    var words = new ArrayList<String>();
    for (var argument : arguments) {
      boolean bare = argument.matches("(?s)\".*\"|[^ \t]+");
      words.add(bare ? argument : '"' + argument.replaceFirst("(\\\\+)\\z", "$1$1") + '"');
    }
    return String.join(" ", words);
  }

  private static List<String> split(String line) {
    var words = new ArrayList<String>();
    var word = new StringBuilder();
    boolean started = false;
    boolean quoted = false;
    int backslashes = 0;
    for (char next : (line + " ").toCharArray()) {
      if (next == '\\') {
        backslashes++;
        started = true;
        continue;
      }
      word.append("\\".repeat(next == '"' ? backslashes / 2 : backslashes));
      if (next == '"' && backslashes % 2 == 0) {
        quoted = !quoted;
        started = true;
      } else if (quoted || !Character.isWhitespace(next)) {
        word.append(next);
        started = true;
      } else if (started) {
        words.add(word.toString());
        word.setLength(0);
        started = false;
      }
      backslashes = 0;
    }
    return words;
  }
}
