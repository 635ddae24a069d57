package dev.irlens.server.query;

import static java.util.stream.Collectors.joining;

import dev.irlens.model.document.Part;
import dev.irlens.model.ir.Name;
import dev.irlens.model.mir.MirFunction;
import dev.irlens.passes.names.Demangling;
import dev.irlens.passes.source.Extract;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.server.settings.SettingsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The C++ and Rust names of a module. */
public record Demangled(Toolchain toolchain) implements Query<Demangling> {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  /** The same as {@link #function}, or one that a pass makes of it, such as {@code f.resume}. */
  public static Name functionOrClone(Queries queries, String name) {
    var symbol =
        name.startsWith("@") ? Name.written(Name.Space.GLOBAL, name.substring(1)).plain() : name;
    boolean isClone =
        queries.snapshot().functionCalled(name).isEmpty()
            && Extract.whole(queries.snapshot()).sourceOf(symbol).isPresent();
    return isClone ? Name.plain(Name.Space.GLOBAL, symbol) : function(queries, name);
  }

  /** The function that a user names, by its symbol or as its source does. */
  public static Name function(Queries queries, String name) {
    var snapshot = queries.snapshot();
    var mir = snapshot.mir();
    if (mir != null) {
      return mir.function(name)
          .or(
              () ->
                  mir.function(
                      Name.written(Name.Space.GLOBAL, name.replaceFirst("^@", "")).plain()))
          .map(MirFunction::irName)
          .orElseThrow(
              () -> new SettingsException("The file has no machine function " + name + "."));
    }
    var bySymbol = snapshot.functionCalled(name).map(Part::name);
    if (bySymbol.isPresent()) {
      return bySymbol.get();
    }
    var names = queries.ask(new Demangled(queries.toolchains(queries.request().plan()).get(0)));
    var meant =
        names.meantBy(name).stream().filter(each -> snapshot.function(each).isPresent()).toList();
    if (meant.size() == 1) {
      return meant.get(0);
    }
    var listed =
        meant.stream()
            .limit(10)
            .map(each -> "\n  " + names.brief(each).orElseThrow())
            .collect(joining());
    throw new SettingsException(
        meant.isEmpty()
            ? "The file defines no function " + name + "."
            : "Several functions are called " + name + ":" + listed);
  }

  @Override
  public Demangling answer(Queries queries) {
    return Demangling.of(queries.snapshot(), queries.llvm(toolchain, LIMIT));
  }

  @Override
  public List<Path> files() {
    return List.of();
  }
}
