package dev.irlens.passes.blame;

import java.util.List;

/**
 * The arguments of the tools of one compilation.
 *
 * @param opt those of each run of {@code opt}
 * @param llc what it gets besides the flags of its target
 */
public record ToolFlags(List<List<String>> opt, List<String> llc) {}
