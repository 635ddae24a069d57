package dev.irlens.passes.mir;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.irlens.model.document.Edit;
import dev.irlens.model.mir.Mention;
import dev.irlens.model.mir.MirFile;
import dev.irlens.model.mir.MirFunction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Machine IR as {@code llc} is given it. Every line keeps its number. */
public final class MirInput {
  private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");

  /** It fits on one line. Analyses crash on a function without a block. */
  private static final String STUB = "--- { name: '%s', body: 'bb.0:' }";

  private MirInput() {}

  /** With only some of its functions. */
  static byte[] of(MirFile file, Collection<MirFunction> wanted) {
    return edited(file, wanted, new ArrayList<>());
  }

  /**
   * The same, with numbers for named registers, which LLVM prints now one way and now the other.
   */
  public static byte[] numbered(MirFile file, Collection<MirFunction> wanted) {
    var edits = new ArrayList<Edit>();
    for (var function : wanted) {
      var numbers = new HashMap<String, Integer>();
      for (var each : function.mentions()) {
        if (each.kind() == Mention.Kind.REGISTER) {
          numbers.putIfAbsent(each.id(), numbers.size());
          edits.add(new Edit(each.idSpan(), String.valueOf(numbers.get(each.id()))));
        }
      }
    }
    return edited(file, wanted, edits);
  }

  private static byte[] edited(MirFile file, Collection<MirFunction> wanted, List<Edit> edits) {
    var kept = Set.copyOf(wanted);
    var names = new HashSet<String>();

    for (var function : file.functions()) {
      boolean isFirst = names.add(function.name());
      if (!kept.contains(function)) {
        // Without a module, a function's document is all that defines its name for the others.
        boolean needsName = file.module().isEmpty() && !function.name().isEmpty() && isFirst;
        var stub = needsName ? STUB.formatted(function.name().replace("'", "''")) : "";
        int lines = (int) LINE_END.matcher(file.slice(function.span())).results().count();
        edits.add(new Edit(function.span(), stub + "\n".repeat(lines)));
      }
    }
    return bytes(Edit.apply(file.text(), edits));
  }

  /** As if it had been saved with line feeds and no byte-order mark, and with a last line end. */
  public static byte[] bytes(String text) {
    var plain = text.indexOf('\r') < 0 ? text : LINE_END.matcher(text).replaceAll("\n");
    var ended = plain.endsWith("\n") ? plain : plain + "\n";
    return ended.substring(ended.startsWith("\uFEFF") ? 1 : 0).getBytes(UTF_8);
  }
}
