package dev.irlens.server.query;

import dev.irlens.passes.transform.OutputLines;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;

/**
 * A run's input as {@code opt} prints it. A diff against that shows what the passes did, and not
 * the comments, blanks and alignments that printing alone changes.
 */
public record InputText(Run run) implements Query<String> {
  @Override
  public String answer(Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    var target =
        run.pipeline().flags().stream().filter(flag -> flag.matches("--?m(triple|cpu|attr)=.*"));
    var text = OutputLines.text(List.of(target.toList()), job.extract().bytes(), job.llvm());
    return WholeModule.resultOf(text, job);
  }

  @Override
  public List<Path> files() {
    return run.files();
  }

  @Override
  public int weight(String text) {
    return text.length();
  }
}
