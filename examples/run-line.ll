; In a trusted workspace the RUN line runs on every edit, and its lens says whether it passes. It needs an installed FileCheck.
; RUN: opt < %s -passes=instcombine -S | FileCheck %s

define i32 @times_eight(i32 %x) {
; CHECK-LABEL: @times_eight(
; CHECK-NEXT: shl i32 %x, 3
  %product = mul i32 %x, 8
  ret i32 %product
}
