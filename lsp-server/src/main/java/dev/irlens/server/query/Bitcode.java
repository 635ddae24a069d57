package dev.irlens.server.query;

import dev.irlens.passes.bitcode.Disassembly;

/** Bitcode is analysed as its text, which the toolchains of the file's settings print. */
public final class Bitcode {
  private Bitcode() {}

  /** The queries are about the file, and have no text yet. */
  public static Disassembly disassemble(Queries queries, byte[] bitcode) {
    var plan = queries.request().plan();
    var candidates =
        queries.toolchains(plan).stream().map(each -> queries.llvm(each, plan.limit())).toList();
    return Disassembly.of(bitcode, candidates);
  }
}
