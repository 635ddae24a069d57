package dev.irlens.server.analysis;

import dev.irlens.model.document.Memo;
import dev.irlens.model.document.Section;
import dev.irlens.model.document.Snapshot;
import dev.irlens.model.ir.Name;
import dev.irlens.model.syntax.Lexer;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** What a text shows of where it comes from. */
public final class Provenance {
  /** Only passes give a function this mark; no frontend does. */
  private static final String MARK = "local_unnamed_addr";

  private static final Memo<Boolean> MARKED_BY_PASSES =
      Memo.of(section -> Optional.of(true).filter(any -> isMarked(section)));

  private Provenance() {}

  /** Whether a compiler wrote it, and not a person. */
  static boolean isGenerated(Snapshot snapshot) {
    return Stream.of("llvm.ident", "llvm.dbg.cu")
            .anyMatch(name -> snapshot.symbols().defines(new Name(Name.Space.METADATA, name)))
        || snapshot.setting("source_filename").isPresent();
  }

  public static boolean isOptimised(Snapshot snapshot) {
    var marked = new AtomicBoolean();
    snapshot.forEachFound(MARKED_BY_PASSES, (part, mark) -> marked.set(true));
    return marked.get();
  }

  private static boolean isMarked(Section section) {
    var first = section.chunks().get(0);
    return section.isFunction()
        && first.text().contains(MARK)
        && Lexer.tokens(first.text()).stream().anyMatch(token -> token.is(MARK));
  }
}
