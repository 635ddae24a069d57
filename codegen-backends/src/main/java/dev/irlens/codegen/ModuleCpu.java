package dev.irlens.codegen;

import static java.util.stream.Collectors.joining;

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

  /** The CPUs and features that the functions with a body name. */
  static ModuleCpu of(Snapshot snapshot) {
    var cpus = new LinkedHashSet<String>();
    var features = new LinkedHashSet<String>();
    var seen = new HashSet<Name>();
    for (var function : snapshot.functions()) {
      var header = function.section().chunks().get(0);
      read(header.text(), cpus, features);
      for (var ref : header.statements().get(0).refs()) {
        if (ref.name().space() == Name.Space.ATTRIBUTES && seen.add(ref.name())) {
          snapshot.symbols().sites(ref.name()).forEach(group -> read(group.text(), cpus, features));
        }
      }
    }
    return new ModuleCpu(List.copyOf(cpus), features);
  }

  /** The one that is taken for the module. */
  Optional<String> name() {
    return names.stream().findFirst();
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
