package dev.irlens.eclipse.commands;

import com.google.gson.JsonObject;
import dev.irlens.eclipse.settings.Setting;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.lsp4j.Command;

/** Compile to PTX and Compile to GCN. */
public final class Compile extends CaretHandler {
  enum Family {
    PTX("sm_.*|nvptx.*", "sm_80"),
    GCN("gfx.*|amdgcn.*", "gfx90a");

    private final String names;
    private final String usual;

    Family(String names, String usual) {
      this.names = names;
      this.usual = usual;
    }

    String target(List<String> ofFile, List<String> preferred) {
      return Stream.concat(ofFile.stream(), preferred.stream())
          .filter(target -> target.matches(names))
          .findFirst()
          .orElse(usual);
    }
  }

  @Override
  void run(Caret caret, ExecutionEvent event) {
    var family = Family.valueOf(event.getParameter("dev.irlens.eclipse.family"));
    var argument = new JsonObject();
    argument.addProperty("uri", caret.document().id().getUri());
    argument.addProperty("target", family.target(caret.document().targets(), Setting.targets()));
    ServerCommand.run(
        caret.document(),
        new Command("Compile to " + family, ServerCommand.COMPILE, List.of(argument)));
  }
}
