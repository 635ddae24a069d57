; %log is filled but never read, and nothing needs %twice. An editor fades both.
define i32 @sum(i32 %a, i32 %b) {
  %log = alloca [2 x i32]
  %first = getelementptr [2 x i32], ptr %log, i32 0, i32 0
  store i32 %a, ptr %first
  %twice = shl i32 %a, 1
  %sum = add i32 %a, %b
  ret i32 %sum
}
