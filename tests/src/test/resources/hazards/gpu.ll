; The comments are those of text.ll.
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare void @llvm.nvvm.barrier0()
declare void @llvm.trap()

define internal void @sync() #0 { ; => convergence: leads to bar.sync | Set convergent | @sync() convergent
  call void asm sideeffect "bar.sync 0;", ""() convergent
  ret void
}

define internal void @outer() #0 { ; => convergence: leads to bar.sync | Set convergent | @outer() convergent
  call void @sync()
  ret void
}

define internal void @marked() convergent #0 {
  call void @llvm.nvvm.barrier0()
  ret void
}

define ptx_kernel void @wrapped(ptr %p) #0 {
  call void @outer()
  call void @marked()
  %v = call i32 asm "shfl.sync.down.b32 $0, $1, 1, 31, -1;", "=r,r"(i32 1) nounwind ; => convergence: has shfl.sync | Mark the call convergent | (i32 1) convergent nounwind
  call void asm sideeffect "membar.gl;", ""()
  store i32 %v, ptr %p
  ret void
}

define ptx_kernel void @leaves_early(i32 %n) #0 {
entry:
  %id.addr = alloca i32
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %id, ptr %id.addr
  %again = load i32, ptr %id.addr
  %inside = icmp ult i32 %again, %n
  br i1 %inside, label %body, label %done
body:
  %few = icmp ult i32 %n, 4
  br i1 %few, label %wait, label %done
wait:
  call void @llvm.nvvm.barrier0() ; => convergence: the branch on %inside depends on @llvm.nvvm.read.ptx.sreg.tid.x
  call void asm sideeffect "bar.sync 1, 64;", ""() convergent
  call void asm sideeffect "// no bar.sync is needed\0Amembar.gl;", ""()
  br label %done
done:
  ret void
}

define ptx_kernel void @all_arrive(ptr %p, i32 %n) #0 {
entry:
  %bound = alloca i32
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %id, ptr %bound
  store i32 %n, ptr %bound
  %bad = icmp ugt i32 %id, 1000
  br i1 %bad, label %fail, label %loop
fail:
  call void @llvm.trap()
  unreachable
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %joined ]
  %first = icmp eq i32 %id, %i
  br i1 %first, label %write, label %joined
write:
  store i32 %i, ptr %p
  br label %joined
joined:
  call void @llvm.nvvm.barrier0()
  %next = add i32 %i, 1
  %limit = load i32, ptr %bound
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  ret void
}

attributes #0 = { "target-cpu"="sm_80" }
