package dev.irlens.passes.lit;

import dev.irlens.model.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Which commands of a test read a file, as far as their words show. */
final class Readers {
  /** How a command takes its input. Where a file has several readers, the first of these counts. */
  enum Use {
    AS_MODULE,
    TO_REJECT,
    AS_TEXT,
    NONE
  }

  /**
   * One command of a RUN line.
   *
   * @param rest those that its output is piped through
   */
  record Reader(Span line, Step step, Shell.Command command, List<Shell.Command> rest) {
    Use use() {
      var program = step.program();
      if (program.matches("FileCheck|split-file|rm|diff|cmp|echo")) {
        return Use.NONE;
      } else if (program.equals("cat") && step.arguments().size() == 1 && !rest.isEmpty()) {
        return next().use();
      } else if (Builtins.named(program) != null) {
        return Use.AS_TEXT;
      }
      return step.expected() == Step.Expected.SUCCESS ? Use.AS_MODULE : Use.TO_REJECT;
    }

    Reader next() {
      var command = rest.get(0);
      return new Reader(line, Step.of(command.words()), command, rest.subList(1, rest.size()));
    }

    private boolean reads(Predicate<String> file) {
      return step.arguments().stream().anyMatch(file)
          || command.redirections().stream()
              .anyMatch(each -> each.operator().equals("<") && file.test(each.file()));
    }
  }

  private final List<Reader> all = new ArrayList<>();

  Readers(Script script) {
    for (var line : script.lines()) {
      try {
        var text = Conditionals.decide(line.command(), condition -> true).command();
        var found = new ArrayList<Reader>();
        for (var pipe : Shell.parse(text)) {
          var commands = pipe.commands();
          for (int i = 0; i < commands.size(); i++) {
            var rest = commands.subList(i + 1, commands.size());
            var step = Step.of(commands.get(i).words());
            found.add(new Reader(line.span(), step, commands.get(i), rest));
          }
        }
        all.addAll(found);
      } catch (Shell.Unsupported e) {
        // Its lens says why.
      }
    }
  }

  List<Reader> of(String file) {
    return all.stream()
        .filter(each -> each.reads(word -> word.equals(file) || word.endsWith("/" + file)))
        .toList();
  }

  Use useOf(String file) {
    return of(file).stream().map(Reader::use).sorted().findFirst().orElse(Use.NONE);
  }
}
