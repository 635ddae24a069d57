target triple = "x86_64-unknown-linux-gnu"

declare void @external(ptr)

define internal i32 @square(i32 %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}

define i32 @kept(i32 %x) noinline {
  ret i32 %x
}

define i32 @sum(ptr noalias %p, ptr %q, i32 %n, i8 %b) {
entry:
  %wide = zext i8 %b to i32
  %five = add i32 2, 3
  %again = zext i8 %b to i32
  %low = and i32 %again, 15
  %unused = xor i32 %n, 7
  %squared = call i32 @square(i32 %low)
  %other = call i32 @kept(i32 %n)
  br label %fill

fill:
  %i = phi i64 [ 0, %entry ], [ %next, %fill ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %step = mul i32 %wide, %n
  %old = load i32, ptr %at
  %new = add i32 %old, %step
  store i32 %new, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 1000
  br i1 %more, label %fill, label %between

between:
  %before = load i32, ptr %q
  call void @external(ptr %q)
  %after = load i32, ptr %q
  br label %notify

notify:
  %j = phi i32 [ 0, %between ], [ %j.next, %notify ]
  call void @external(ptr null)
  %j.next = add i32 %j, 1
  %go = icmp ne i32 %j.next, %n
  br i1 %go, label %notify, label %done

done:
  %twice = mul i32 %before, 2
  %t = xor i32 %twice, %after
  %u = xor i32 %t, %squared
  %v = xor i32 %u, %other
  %w = add i32 %v, %five
  ret i32 %w
}

define void @unoptimised(ptr %0) {
  %2 = alloca i32
  store i32 0, ptr %2
  br label %3

3:
  %4 = load i32, ptr %2
  %5 = icmp slt i32 %4, 4
  br i1 %5, label %6, label %8

6:
  call void @external(ptr %0)
  %7 = add nsw i32 %4, 1
  store i32 %7, ptr %2
  br label %3

8:
  ret void
}
