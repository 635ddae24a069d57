; irlens: passes=none
; A comment "=> CODE: WORDS | TITLE | TEXT" gives a line's finding, its fix, and what that fix writes.
; Every other line is a near miss, and gets none.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%big = type { i8, [300 x i64] }
@table = constant [2 x i32] [i32 1, i32 2]
@pair = global [2 x i32] zeroinitializer
@open = external global [2 x i32]
@loose = weak global [2 x i32] zeroinitializer

declare void @use(ptr)
declare void @look(ptr captures(none))
declare void @needs(ptr noundef nonnull, i32 noundef)
declare void @stop() noreturn
declare i32 @printf(ptr, ...)
declare i32 @old(...)
declare ptr @objc_msgSend(ptr, ptr, ...)
declare void @narrow(i8 signext)
declare void @whole(ptr byval(i64))
declare i32 @setjmp(ptr) returns_twice
declare i1 @same(ptr, ptr) memory(none)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define fastcc float @quick(float %x) {
  ret float %x
}

define void @calls(ptr %p, float %x) {
  %a = call nnan noundef float @quick(float %x) ; => undefined-behavior: fastcc, but this call has ccc | Call it with fastcc | call nnan fastcc noundef float
  %b = call cc 8 float @quick(float %x)
  call coldcc void @use(ptr %p) ; => undefined-behavior: this call has coldcc | Call it with ccc | call ccc void @use
  %c = call fastcc float @quick(double 1.0) ; => undefined-behavior: is float, but this call passes double
  %d = call fastcc i32 @quick(float %x) ; => undefined-behavior: returns float, but this call takes its result for i32
  store i32 %d, ptr %p
  call fastcc void @quick(float %x)
  call void @use(ptr %p, i32 1) ; => undefined-behavior: takes 1 argument, but this call passes 2
  %e = call i32 @printf(ptr %p, double 1.0) ; => undefined-behavior: is variadic | Call it as | call i32 (ptr, ...) @printf
  %f = call i32 @printf(ptr %p)
  %g = call i32 (i32, ...) @old(i32 1)
  %h = call float @objc_msgSend(ptr %p, ptr %p, float %x)
  call void @narrow(i8 zeroext 1) ; => undefined-behavior: takes it as signext | Pass it as signext | @narrow(i8 signext 1)
  call void @narrow(i8 1)
  call void @use(ptr byval(i64) %p)
  call void @takes_a_pointer(ptr byval(i64) %p) ; => undefined-behavior: as byval
  call void @whole(ptr %p)
  call void @needs(ptr null, i32 0) ; => undefined-behavior: Argument 1 is null
  call void @needs(ptr %p, i32 undef) ; => undefined-behavior: Argument 2 is undef
  call void @use(ptr nonnull null)
  call void null() ; => undefined-behavior: calls null
  ret void
}

define void @tails(ptr %p) {
  %slot = alloca [2 x i64]
  %second = getelementptr i64, ptr %slot, i64 1
  tail call void @use(ptr %second) ; => undefined-behavior: passes %slot | Remove tail | call void @use(ptr %second)
  tail call void @whole(ptr byval(i64) %slot)
  %same = tail call i1 @same(ptr %slot, ptr %p)
  tail call void @use(ptr %p)
  ret void
}

define void @accesses(ptr %p, i64 %n) {
  %four = alloca i32, align 4
  %many = alloca [4 x i64], align 16
  %odd = alloca [3 x i8]
  store i64 0, ptr %four ; => undefined-behavior: writes 8 bytes at offset 0 of %four, which has 4
  store i24 0, ptr %odd, align 1
  %last = getelementptr inbounds [4 x i64], ptr %many, i64 0, i64 3
  store i64 0, ptr %last
  %end = getelementptr inbounds i64, ptr %last, i64 1
  %a = load i8, ptr %end ; => undefined-behavior: reads 1 byte at offset 32 of %many
  %back = getelementptr i8, ptr %end, i8 255
  %b = load i8, ptr %back
  %skew = getelementptr i8, ptr %many, i64 4
  store i64 0, ptr %skew, align 8 ; => undefined-behavior: has only align 4 | Change to align 4 | ptr %skew, align 4
  %c = load i128, ptr @pair ; => undefined-behavior: of @pair, which has 8
  %d = load i128, ptr @open
  %e = load i128, ptr @loose
  store i32 0, ptr getelementptr inbounds (i8, ptr @table, i64 4) ; => undefined-behavior: @table, which is a constant
  call void @llvm.memcpy.p0.p0.i64(ptr @table, ptr %p, i64 8, i1 false) ; => undefined-behavior: @table, which is a constant
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @table, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr null, ptr %p, i64 %n, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %skew, ptr %many, i64 8, i1 false) ; => undefined-behavior: 4 bytes apart
  call void @llvm.memcpy.p0.p0.i64(ptr %skew, ptr %many, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %many, ptr %many, i64 8, i1 false)
  %f = load i8, ptr null ; => undefined-behavior: reads through null
  %g = load volatile i8, ptr null
  %h = load i8, ptr addrspace(256) null
  %absolute = getelementptr i8, ptr null, i64 %n
  %i = load i8, ptr %absolute
  store i8 0, ptr undef ; => undefined-behavior: writes through undef
  store i1 true, ptr poison
  %j = udiv i64 %n, 0 ; => undefined-behavior: divides by zero
  %k = udiv i128 1, 18446744073709551616
  ret void
}

define i8 @at_zero() null_pointer_is_valid {
  %v = load i8, ptr null
  ret i8 %v
}

define void @never_runs() {
  br i1 false, label %dead, label %live
dead:
  store i8 0, ptr null
  ret void
live:
  call void @stop()
  store i8 0, ptr null
  ret void
}

define i8 @guarded(i64 %n) {
  %at = getelementptr inbounds i8, ptr null, i64 %n
  %element = load i8, ptr %at
  %nil = icmp eq ptr null, null
  br i1 %nil, label %panic, label %read
panic:
  ret i8 %element
read:
  %v = load i8, ptr null
  ret i8 %v
}

define void @returns() noreturn {
  ret void ; => undefined-behavior: is marked noreturn
}

define void @may_exit() noreturn {
  call void @use(ptr null)
  ret void
}

define noundef nonnull ptr @nothing() {
  ret ptr null ; => undefined-behavior: marked nonnull and noundef
}

define ptr @dangling() {
  %local = alloca i32
  ret ptr %local ; => undefined-behavior: address of %local
}

define void @reader(ptr %p, ptr byval(i32) %copy) #0 {
  %own = alloca i32
  store i32 0, ptr %own
  store i32 0, ptr %copy
  store i32 0, ptr %p ; => undefined-behavior: marked memory(argmem: read)
  ret void
}

define void @parameter(ptr readonly %in, ptr %out) {
  store i32 0, ptr %out
  store i32 0, ptr %in ; => undefined-behavior: %in, which is marked readonly
  ret void
}

define void @too_early(ptr %p) {
entry:
  %flag = alloca i32
  %pointer = alloca ptr
  %to = load ptr, ptr %pointer
  store i8 0, ptr %to ; => undefined-behavior: goes through a value from %pointer
  %v = load i32, ptr %flag
  %set = icmp ne i32 %v, 0
  br i1 %set, label %then, label %done ; => undefined-behavior: branches on a value from %flag
then:
  store i32 1, ptr %flag
  br label %done
done:
  ret void
}

define void @sometimes_written(i1 %c) {
entry:
  %flag = alloca i1
  br i1 %c, label %write, label %read
write:
  call void @use(ptr %flag)
  br label %read
read:
  %v = load i1, ptr %flag
  br i1 %v, label %write, label %done
done:
  ret void
}

define void @numbered(i1 %0) {
  br label %2
2:
  %3 = alloca i64, align 8 ; => alloca-in-loop: takes 8 more bytes | Move %3 to the entry block | %3 = getelementptr i8, ptr %alloca3
  %4 = getelementptr i8, ptr %3, i64 1
  call void @look(ptr %4)
  br i1 %0, label %2, label %5
5:
  %6 = alloca i64
  call void @use(ptr %6)
  ret void
}

define void @list(i1 %more, i64 %n) {
entry:
  br label %loop
loop:
  %head = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = alloca ptr ; => alloca-in-loop: takes 8 more bytes
  store ptr %head, ptr %node
  %sized = alloca i8, i64 %n ; => alloca-in-loop: llvm.stacksave
  call void @use(ptr %sized)
  %lent = alloca i8 ; => alloca-in-loop: takes 1 more | Move %lent to the entry block (right unless @use keeps the address) | %lent = alloca i8
  call void @use(ptr %lent)
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @copies(ptr %0, ptr %1) {
  %3 = alloca %big
  %4 = load %big, ptr %0, align 8 ; => large-aggregate: loads 301 elements | Copy it with llvm.memcpy | (ptr align 4 %4, ptr align 8 %0, i64 2408, i1 false)
  %5 = getelementptr i8, ptr %3, i64 0
  store %big %4, ptr %5, align 4
  %in = load [200 x i8], ptr %0 ; => large-aggregate: loads 200 elements | Copy it with llvm.memmove | @llvm.memmove.p0.p0.i64(ptr %1, ptr %0, i64 200, i1 false)
  store [200 x i8] %in, ptr %1
  %old = load [200 x i8], ptr %0 ; => large-aggregate: loads 200 elements
  store i8 0, ptr %0
  store [200 x i8] %old, ptr %1
  store [200 x i16] zeroinitializer, ptr %1 ; => large-aggregate: stores 200 elements | Clear it with llvm.memset | (ptr %1, i8 0, i64 400, i1 false)
  %picked = load %big, ptr %0
  %first = extractvalue %big %picked, 0
  store i8 %first, ptr %1
  ret void
}

define i32 @poisons(i32 %x, <4 x i32> %v, ptr %p) {
entry:
  %wide = shl i32 %x, 32 ; => undefined-behavior: shifts an i32 by 32
  store i32 %wide, ptr %p
  %widest = lshr i32 %x, 31
  store i32 %widest, ptr %p
  %guarded = ashr i32 %x, 40
  %chosen = select i1 true, i32 0, i32 %guarded
  %last = extractelement <4 x i32> %v, i64 3
  store i32 %last, ptr %p
  store i8 0, ptr @quick ; => undefined-behavior: @quick, which is a function
  call cc42 void @use(ptr %p) ; => undefined-behavior: this call has cc 42 | Call it with ccc | call ccc void @use
  %past = extractelement <4 x i32> %v, i64 4 ; => undefined-behavior: has no element 4
  store i32 %past, ptr %p
  br i1 undef, label %one, label %one ; => undefined-behavior: branches on undef
one:
  ret i32 %chosen
}

define noundef i32 @undefined_values(i1 %c) {
  %argument = alloca i32
  %result = alloca i32
  %padding = alloca i8
  br i1 %c, label %pass, label %return
pass:
  %a = load i32, ptr %argument
  call void @needs(ptr @pair, i32 %a) ; => undefined-behavior: passes as noundef a value from %argument
  %b = load i8, ptr %padding
  call void @narrow(i8 %b)
  ret i32 0
return:
  %r = load i32, ptr %result
  ret i32 %r ; => undefined-behavior: returns as noundef a value from %result
}

define void @spins(i32 %which, ptr %p) mustprogress {
  switch i32 %which, label %idle [ i32 1, label %polling i32 2, label %busy ]
idle:
  br label %again
again:
  br label %idle ; => undefined-behavior: is marked mustprogress
polling:
  %v = load volatile i8, ptr %p
  br label %polling
busy:
  call void @use(ptr %p)
  br label %busy
}

define void @may_spin() {
  br label %idle
idle:
  br label %idle
}

attributes #0 = { nounwind memory(argmem: read) }

define void @takes_a_pointer(ptr %p) {
  ret void
}

define void @constant_addresses() {
  store i32 1, ptr getelementptr inbounds ([2 x i32], ptr @pair, i64 0, i64 1)
  store i32 1, ptr getelementptr inbounds ([2 x i32], ptr @pair, i64 0, i64 9) ; => undefined-behavior: at offset 36 of @pair
  store i32 1, ptr getelementptr inbounds nuw (i8, ptr @pair, i64 8) ; => undefined-behavior: at offset 8 of @pair
  store i32 1, ptr getelementptr inbounds nuw (i8, ptr @open, i64 8)
  store i32 1, ptr getelementptr (i8, ptr @table, i64 4) ; => undefined-behavior: @table, which is a constant
  ret void
}

define void @never_turns(ptr %out) {
entry:
  %unset = alloca i32
  br label %once
once:
  %slot = alloca i64
  call void @use(ptr %slot)
  store [300 x i32] poison, ptr %out
  br i1 false, label %once, label %after
after:
  %value = load i32, ptr %unset
  %zero = icmp eq i32 0, %value
  br i1 %zero, label %yes, label %no ; => undefined-behavior: nothing has been stored
yes:
  call void @llvm.assume(i1 noundef poison)
  ret void
no:
  ret void
}
