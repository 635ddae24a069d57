package dev.irlens.codegen.backend;

import dev.irlens.passes.source.Site;
import dev.irlens.passes.tool.ToolException;
import java.util.List;
import java.util.Optional;

/**
 * Gives the machine code of a job whose assembly is for another maker's tools. What stands in the
 * way is thrown as a {@link ToolException}.
 */
public interface Disassembler {
  String text(String assembly);

  /** What turns that assembly into the same text in a terminal, as a part of a pipe. */
  List<List<String>> commands(String assembly);

  /** For each line of the text, the instruction that it was made for. */
  List<Optional<Site>> sources(List<String> plain);
}
