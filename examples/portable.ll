; irlens: target=gfx90a,sm_80,x86-64
; IR without a triple compiles for any target: try "Compile to PTX" and "Compile to GCN".
define float @dot(ptr %x, ptr %y, i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %done, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %px = getelementptr float, ptr %x, i32 %i
  %py = getelementptr float, ptr %y, i32 %i
  %vx = load float, ptr %px
  %vy = load float, ptr %py
  %more = call float @llvm.fmuladd.f32(float %vx, float %vy, float %sum)
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  %result = phi float [ 0.0, %entry ], [ %more, %loop ]
  ret float %result
}

declare float @llvm.fmuladd.f32(float, float, float)
