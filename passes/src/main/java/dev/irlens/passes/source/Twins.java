package dev.irlens.passes.source;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.DeltaType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Ties what LLVM made of the plain text to what it made of the annotated copy. Annotations may
 * change the code, so only an instruction that a diff finds in both gets a source.
 */
public final class Twins {
  private final List<String> instructions = new ArrayList<>();
  private final List<Optional<Site>> sources = new ArrayList<>();

  /** Adds the copy's next instruction, spelt so that it equals its plain twin. */
  public void add(String instruction, Optional<Site> source) {
    instructions.add(instruction);
    sources.add(source);
  }

  /** The source of each plain instruction. An empty text stands for a line that has none. */
  public List<Optional<Site>> sourcesOf(List<String> plain) {
    var indices =
        IntStream.range(0, plain.size()).filter(i -> !plain.get(i).isEmpty()).boxed().toList();
    var own = indices.stream().map(plain::get).toList();
    var found = new ArrayList<>(Collections.nCopies(plain.size(), Optional.<Site>empty()));
    var patch = DiffUtils.diff(own, instructions, new MyersDiffWithLinearSpace<>(), null, true);
    for (var delta : patch.getDeltas()) {
      for (int i = 0; delta.getType() == DeltaType.EQUAL && i < delta.getSource().size(); i++) {
        found.set(
            indices.get(delta.getSource().getPosition() + i),
            sources.get(delta.getTarget().getPosition() + i));
      }
    }
    return found;
  }
}
