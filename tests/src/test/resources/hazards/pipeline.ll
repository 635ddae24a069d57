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
  call void @set(ptr null) ; => undefined-behavior: a store of @set, as it is called from here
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

define i32 @behind_a_branch(i1 %c) {
entry:
  %slot = alloca ptr
  store ptr null, ptr %slot
  br i1 %c, label %read, label %done
read:
  %p = load ptr, ptr %slot
  %field = getelementptr inbounds i8, ptr %p, i64 4
  %v = load i32, ptr %field ; => undefined-behavior: SROAPass finds that this load goes through null
  ret i32 %v
done:
  ret i32 0
}

define i32 @behind_a_flag(i1 %c, ptr %good) {
entry:
  %slot = alloca ptr
  %later = alloca ptr
  %set = alloca i1
  store ptr null, ptr %slot
  store ptr null, ptr %later
  store i1 false, ptr %set
  %is = load i1, ptr %set
  br i1 %is, label %read, label %choose
read:
  %p = load ptr, ptr %slot
  %v = load i32, ptr %p
  ret i32 %v
choose:
  br i1 %c, label %assign, label %done
assign:
  store ptr %good, ptr %later
  br label %done
done:
  %q = load ptr, ptr %later
  %w = load i32, ptr %q
  ret i32 %w
}

define internal i32 @get(ptr %p) {
  %p.addr = alloca ptr
  store ptr %p, ptr %p.addr
  %again = load ptr, ptr %p.addr
  %v = load i32, ptr %again
  ret i32 %v
}

define internal i32 @get_if_there(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %no, label %yes
no:
  ret i32 0
yes:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @reads_through_a_callee() {
  %a = call i32 @get_if_there(ptr null)
  %b = call i32 @get(ptr null) ; => undefined-behavior: @get goes through %p without a test
  ret i32 %b
}

define internal void @has_one_caller(ptr %p) {
  call void @llvm.sideeffect()
  store i32 1, ptr %p
  ret void
}

define void @is_the_one_caller() {
  call void @has_one_caller(ptr null) ; => undefined-behavior: a store of @has_one_caller
  ret void
}
