package dev.irlens.server.query;

import dev.irlens.passes.coro.Frame;
import dev.irlens.passes.coro.FrameFinder;
import dev.irlens.passes.tool.ToolException;
import dev.irlens.passes.transform.Dumps;
import dev.irlens.server.analysis.Run;
import java.nio.file.Path;
import java.util.List;

/** The text of a coroutine's ramp and clones, just after CoroSplit. */
public record SplitFunctions(Run run, Frame frame) implements Query<String> {
  @Override
  public String answer(Queries queries) {
    var job = queries.job(run, Scope.WHOLE);
    var name = frame.function();
    var input = job.extract().slice(List.of(name)).bytes();
    var steps = run.pipeline().ownSteps(queries.snapshot());
    for (int count = 1; count <= steps.size(); count++) {
      var module =
          new FrameFinder(job.extract(), steps.subList(0, count), job.llvm()).split(name, input);
      if (module.isPresent()) {
        return Dumps.coroutine(module.get(), name, frame.clones());
      }
    }
    throw new ToolException("The pipeline does not split " + name + ".");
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
