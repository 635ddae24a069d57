package dev.irlens.tests;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/** Valid modules that are large in one way. */
final class Shapes {
  private static final String X86 = "target triple = \"x86_64-unknown-linux-gnu\"\n";

  private Shapes() {}

  static String functions(int count) {
    return X86
        + repeated(count, "define i32 @f{N}(i32 %x) {\n  %y = mul i32 %x, {N}\n  ret i32 %y\n}\n");
  }

  static String block(int length) {
    return X86
        + "define i32 @block(i32 %v0, ptr %p) {\n"
        + repeated(length, "  %v{N+1} = add i32 %v{N}, {N}\n")
        + "  ret i32 %v"
        + length
        + "\n}\n";
  }

  static String blocks(int count) {
    var block =
        """
        b{N}:
          %c{N} = call i1 @g(i32 {N})
          br i1 %c{N}, label %b{N+1}, label %end
        """;
    return X86
        + "declare i1 @g(i32)\ndefine void @blocks() {\n"
        + repeated(count, block)
        + "b"
        + count
        + ":\n  br label %end\nend:\n  ret void\n}\n";
  }

  static String calls(int count) {
    return X86
        + "declare void @g(i32)\ndefine void @calls() {\n"
        + repeated(count, "  call void @g(i32 {N})\n")
        + "  ret void\n}\n";
  }

  static String types(int depth) {
    return X86
        + "%t0 = type { i32 }\n"
        + repeated(depth, "%t{N+1} = type { %t{N} }\n")
        + "define void @deep() {\n  %a = alloca %t"
        + depth
        + "\n  call void @g(ptr %a)\n  ret void\n}\ndeclare void @g(ptr)\n";
  }

  private static String repeated(int count, String pattern) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.replace("{N}", "" + i).replace("{N+1}", "" + (i + 1)))
        .collect(joining());
  }
}
