package dev.irlens.codegen;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Lexer;
import dev.irlens.model.syntax.Token;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What the functions of a module say of their CPU. {@code llc} reads that for each one alone. */
record ModuleCpu(List<String> names, Set<String> features) {
  private static final Pattern ATTRIBUTE =
      Pattern.compile("\"target-(cpu|features)\"\\s*=\\s*\"([^\"]*)\"");

  private static final Memo<List<Name>> GROUPS =
      Memo.of(section -> Optional.of(section).filter(Section::isFunction).map(ModuleCpu::groupsOf));

  /** The CPUs and features that the functions with a body name. */
  static ModuleCpu of(Snapshot snapshot) {
    var cpus = new LinkedHashSet<String>();
    var features = new LinkedHashSet<String>();
    var seen = new HashSet<Name>();
    snapshot.forEachFound(
        GROUPS,
        (function, groups) -> {
          read(function.section().chunks().get(0).text(), cpus, features);
          for (var name : groups) {
            if (seen.add(name)) {
              snapshot.symbols().sites(name).forEach(group -> read(group.text(), cpus, features));
            }
          }
        });
    return new ModuleCpu(List.copyOf(cpus), features);
  }

  /** The one that is taken for the module. */
  Optional<String> name() {
    return names.stream().findFirst();
  }

  /** The first tool waits for this, so it takes no parse. */
  private static List<Name> groupsOf(Section function) {
    return Lexer.tokens(function.chunks().get(0).text()).stream()
        .filter(token -> token.kind() == Token.Kind.GROUP)
        .map(token -> token.in(Name.Space.ATTRIBUTES))
        .toList();
  }

  private static void read(String text, Set<String> cpus, Set<String> features) {
    if (!text.contains("\"target-")) {
      return;
    }
    var code = Lexer.tokens(text).stream().map(Token::text).collect(joining());
    for (var found : ATTRIBUTE.matcher(code).results().toList()) {
      if (found.group(1).equals("features")) {
        features.addAll(List.of(found.group(2).split(",")));
      } else if (!found.group(2).isEmpty()) {
        cpus.add(found.group(2));
      }
    }
  }
}
