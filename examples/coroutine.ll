; Hover over @pages to see its frame: the page and the counter live across the suspend point.
; This generator never ends, so it needs no llvm.coro.end, and every LLVM takes it.
define ptr @pages(ptr %storage, i32 %file) presplitcoroutine {
entry:
  %page = alloca [2048 x i8], align 8
  %id = call token @llvm.coro.id.retcon(i32 8, i32 8, ptr %storage, ptr @next_page, ptr @malloc, ptr @free)
  %handle = call ptr @llvm.coro.begin(token %id, ptr null)
  br label %loop

loop:
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @read_page(i32 %file, ptr %page)
  call void (...) @llvm.coro.suspend.retcon.isVoid()
  call void @print_page(i64 %count, ptr %page)
  %next = add i64 %count, 1
  br label %loop
}

declare ptr @next_page(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @read_page(i32, ptr)
declare void @print_page(i64, ptr)
declare token @llvm.coro.id.retcon(i32, i32, ptr, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare void @llvm.coro.suspend.retcon.isVoid(...)
