package dev.irlens.model;

/** A module with one of most kinds of statement. */
final class Samples {
  static final String MODULE =
      """
      ; A comment with a "quote and a { brace.
      target triple = "x86_64-unknown-linux-gnu"
      %pair = type { i32, <{ i8, ptr }> }
      $group = comdat any
      @text = private constant [4 x i8] c"a;b\\00", comdat($group), align 1
      @table = global [2 x ptr] [ptr @text, ptr blockaddress(@walk, %loop)]
      @other = alias i8, ptr @text

      define i32 @walk(ptr %start, i32 %count) #0 personality ptr @handler {
      entry:
        %slot = alloca %pair, align 8
        %none = icmp eq i32 %count, 0
        br i1 %none, label %done, label %loop
      loop:
        %index = phi i32 [ 0, %entry ], [ %next, %"went on" ]
        %place = getelementptr inbounds i32, ptr %start, i32 %index
        %item = load i32, ptr %place, align 4, !range !0
        %seen = invoke i32 @visit(i32 %item) to label %"went on" unwind label %caught
      "went on":
        %next = add nuw i32 %index, %seen /* a block comment */
        switch i32 %next, label %loop [
          i32 7, label %done
        ]
      caught:
        %pad = landingpad { ptr, i32 } cleanup
        resume { ptr, i32 } %pad
      done:
        ret i32 %count
      }

      define internal i64 @numbered(i32 %0, i32) {
        %3 = sext i32 %1 to i64
        call void asm sideeffect "nop", ""()
        %9 = mul i64 %3, ptrtoint (ptr @text to i64)
        ret i64 %9
      }

      declare i32 @visit(i32 noundef)
      declare i32 @handler(...)
      attributes #0 = { nofree memory(argmem: read) "key"="value" }
      !0 = !{i32 0, i32 100}
      """;

  private Samples() {}
}
