package dev.irlens.server.analysis;

import dev.irlens.codegen.backend.Job;
import dev.irlens.codegen.backend.Target;
import dev.irlens.model.document.Snapshot;
import dev.irlens.passes.tool.SearchPath;
import dev.irlens.passes.tool.Stamp;
import dev.irlens.passes.tool.Toolchain;
import dev.irlens.passes.tool.Writes;
import dev.irlens.passes.transform.Pipeline;
import dev.irlens.server.settings.FindingSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/**
 * One way to put a module through LLVM. Every result belongs to one run.
 *
 * @param id its target, flags and passes as they were asked for, so that edits, moved RUN lines and
 *     another toolchain leave it as it is
 * @param pipeline with the flags that give {@code opt} the target
 * @param last {@code TRANSFORM} for one that generates no code
 * @param checks the flag of the machine verifier, if that runs
 * @param leftOut the flags that were asked for, and that it lacks as the workspace is not trusted
 */
public record Run(
    String id,
    Toolchain toolchain,
    Pipeline pipeline,
    Target target,
    Stage last,
    List<String> checks,
    List<String> leftOut,
    Writes writes,
    Duration limit,
    List<Path> vendorTools,
    FindingSettings.Thresholds thresholds) {
  private static final int FLAGS_SHOWN = 3;

  public boolean generatesCode() {
    return last.includes(Stage.CODEGEN);
  }

  /** For a sentence or a heading: "gfx90a -O0 after default<O2>". */
  public String title() {
    return generatesCode() ? Job.title(target, pipeline) : pipeline.title();
  }

  /** What goes with its figures if they are not those that were asked for. */
  public Optional<String> caveat() {
    if (pipeline.lacksTheRealPasses()) {
      return Optional.of("without some passes of its RUN line, as " + pipeline.whyIncomplete());
    } else if (leftOut.isEmpty()) {
      return Optional.empty();
    }
    var shown = String.join(" ", leftOut.subList(0, Math.min(leftOut.size(), FLAGS_SHOWN)));
    var more =
        leftOut.size() > FLAGS_SHOWN ? " and " + (leftOut.size() - FLAGS_SHOWN) + " more" : "";
    return Optional.of("without " + shown + more + ", as the workspace is not trusted");
  }

  /** The arguments of each run of {@code opt}. */
  public List<List<String>> steps(Snapshot snapshot) {
    return generatesCode() ? pipeline.steps(snapshot) : pipeline.ownSteps(snapshot);
  }

  /**
   * What its answers depend on besides the text: tools, libraries and the files that flags name.
   */
  public List<Path> files() {
    var files = new LinkedHashSet<>(Stamp.files(toolchain, "opt", pipeline.allFlags()));
    files.addAll(Stamp.files(toolchain, "llc", target.llcFlags()));
    if (target.triple().startsWith("nvptx")) {
      files.addAll(programsIn(vendorTools));
    }
    return List.copyOf(files);
  }

  /** The tools of a GPU's maker that some folders have. */
  public static List<Path> programsIn(List<Path> vendorTools) {
    var programs = new ArrayList<Path>();
    for (var tool : List.of("ptxas", "nvdisasm")) {
      vendorTools.forEach(folder -> SearchPath.program(folder, tool).ifPresent(programs::add));
    }
    return programs;
  }
}
