; Hover over @lines to see its frame: the buffer and the counter live across the suspend point.
; llvm.coro.end has the form of LLVM 18 to 21 here. With LLVM 22 installed, a quick fix changes it.
define ptr @lines(i32 %file) presplitcoroutine {
entry:
  %buffer = alloca [256 x i8], align 8
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %loop

loop:
  %count = phi i64 [ 0, %entry ], [ %next, %resume ]
  call void @read_line(i32 %file, ptr %buffer)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %suspend [ i8 0, label %resume
                                     i8 1, label %destroy ]

resume:
  call void @print_line(i64 %count, ptr %buffer)
  %next = add i64 %count, 1
  br label %loop

destroy:
  %frame = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %frame)
  br label %suspend

suspend:
  call i1 @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @read_line(i32, ptr)
declare void @print_line(i64, ptr)
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i64 @llvm.coro.size.i64()
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare ptr @llvm.coro.free(token, ptr)
declare i1 @llvm.coro.end(ptr, i1, token)
