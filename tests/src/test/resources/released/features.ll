; RUN: llc -mtriple=x86_64 -mattr=+avx512f < %s
; RUN: llc -mtriple=x86_64 -mattr=+sse2 < %s
; RUN: llc -mtriple=x86_64 -mattr=+sse3 < %s
; RUN: llc -mtriple=x86_64 -mattr=+avx2 < %s

define void @hold(ptr %from, ptr %to) {
  %row = load volatile <160 x float>, ptr %from
  store volatile <160 x float> %row, ptr %to
  ret void
}
