; What only the optimiser shows. The comments are those of text.ll.
target triple = "x86_64-unknown-linux-gnu"

@handler = internal constant ptr @quick

declare void @work()
declare void @exit_unmarked()
declare void @stop() noreturn

define fastcc void @quick() noinline {
  call void @work()
  ret void
}

define void @through_a_variable() {
  %slot = alloca ptr
  store ptr null, ptr %slot
  call void @work()
  %p = load ptr, ptr %slot
  store i32 1, ptr %p ; => undefined-behavior: GlobalOptPass finds this store undefined
  call void @work()
  ret void
}

define void @through_a_table() {
  %f = load ptr, ptr @handler
  call void %f() ; => undefined-behavior: InstCombinePass finds this call undefined
  ret void
}

define internal void @set(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @through_a_callee(ptr %good) {
  call void @set(ptr %good)
  call void @work()
  call void @set(ptr null) ; => undefined-behavior: a store of @set, once that is inlined here
  ret void
}

define i32 @too_wide(i32 %x) {
  %by = add i32 16, 16
  %r = shl i32 %x, %by
  ret i32 %r ; => undefined-behavior: finds that this ret returns poison
}

define void @assumed() {
  %never = icmp eq i32 1, 2
  call void @llvm.assume(i1 %never)
  ret void
}

define void @folded() {
  %always = icmp eq i32 1, 1
  br i1 %always, label %end, label %back
end:
  call void @exit_unmarked()
  unreachable
back:
  ret void
}

define internal void @fail() {
  call void @stop()
  ret void
}

define internal void @impossible() {
  unreachable
}

define void @stops(i1 %c) {
  br i1 %c, label %one, label %other
one:
  call void @fail()
  ret void
other:
  call void @work()
  call void @impossible()
  ret void
}

define i32 @meant(i1 %c) {
  %r = select i1 true, i32 poison, i32 1
  ret i32 %r
}

define internal i32 @result_unused(i32 %x) noinline {
  call void @work()
  ret i32 %x
}

define void @ignores(i32 %x) {
  %r = call i32 @result_unused(i32 %x)
  ret void
}
