package dev.irlens.passes.fragment;

import dev.irlens.model.flow.Body;
import dev.irlens.model.ir.Name;
import dev.irlens.model.ir.Statement;
import dev.irlens.model.syntax.Lexer;
import java.util.Map;
import java.util.Optional;

/** What the intrinsics of a fragment tell of the module that it was cut from. */
final class Intrinsics {
  /** By how the names of their intrinsics and calling conventions start. */
  private static final Map<String, String> TRIPLES =
      Map.of(
          "@llvm.amdgcn.", "amdgcn-amd-amdhsa",
          "amdgpu_kernel", "amdgcn-amd-amdhsa",
          "@llvm.nvvm.", "nvptx64-nvidia-cuda",
          "ptx_kernel", "nvptx64-nvidia-cuda",
          "@llvm.aarch64.", "aarch64",
          "@llvm.riscv.", "riscv64",
          "@llvm.x86.", "x86_64");

  private Intrinsics() {}

  /** The attributes without which a function may not make its calls, each with a blank after it. */
  static String demanded(Body body) {
    return (calls(body, "llvm.coro.suspend") ? "presplitcoroutine " : "")
        + (calls(body, "llvm.experimental.convergence") ? "convergent " : "");
  }

  static boolean calls(Body body, String intrinsic) {
    return body.instructions().stream().anyMatch(inst -> inst.syntax().calls(intrinsic));
  }

  /** The declaration of a function that an intrinsic takes as an argument and calls. */
  static Optional<String> callback(Statement.Instruction call, Name function) {
    var results = Map.of("void", "void", "bool", "i1", "handle", "ptr");
    return results.keySet().stream()
        .filter(kind -> call.calls("llvm.coro.await.suspend." + kind))
        .filter(kind -> call.arguments() == 3 && function.equals(call.argumentList().get(2).name()))
        .findFirst()
        .map(kind -> "declare " + results.get(kind) + " " + function + "(ptr, ptr)");
  }

  /** A module without a triple is compiled for the host, unless its comments choose a target. */
  static void chooseTarget(Draft draft) {
    var text = draft.text();
    if (draft.snapshot().setting("triple").isPresent()
        || text.contains("RUN:")
        || text.contains("irlens:")) {
      return;
    }
    for (var token : Lexer.tokens(text)) {
      for (var known : TRIPLES.entrySet()) {
        if (token.text().startsWith(known.getKey())) {
          draft.insert(0, "target triple = \"" + known.getValue() + "\"\n\n");
          draft.assumptions.add("Chose a target triple that fits", token.text());
          draft.apply();
          return;
        }
      }
    }
  }
}
