; irlens: target=sm_80
; A table that is indexed at run time cannot stay in registers.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @lookup(ptr addrspace(1) %out, i32 %write, i32 %read) {
  %table = alloca [64 x i32]
  store [64 x i32] zeroinitializer, ptr %table
  %written = getelementptr i32, ptr %table, i32 %write
  store i32 1, ptr %written
  %wanted = getelementptr i32, ptr %table, i32 %read
  %value = load i32, ptr %wanted
  store i32 %value, ptr addrspace(1) %out
  ret void
}
