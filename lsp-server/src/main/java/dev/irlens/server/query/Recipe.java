package dev.irlens.server.query;

import dev.irlens.passes.source.Extract;
import java.util.List;

/** Tools to pipe together, and what the first of them reads. */
public record Recipe(List<List<String>> commands, Extract input) {}
