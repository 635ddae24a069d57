; Kernels that depend on each other in ways that no name in them shows, and some that stand alone.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison
@other = internal addrspace(3) global [32 x i32] poison
@table = internal addrspace(4) constant [2 x i32] [i32 7, i32 9]

declare void @unknown()

define amdgpu_kernel void @first(ptr addrspace(1) %p) #0 {
  store i32 5, ptr addrspace(1) %p
  ret void
}

define void @greedy() #1 {
  call void asm sideeffect "", "~{v30}"()
  ret void
}

define void @callee() #1 {
  call void asm sideeffect "", "~{v20}"()
  ; recursion
  ; shared in callee
  store volatile i32 0, ptr addrspace(1) null
  ret void
}

define amdgpu_kernel void @caller() #0 {
  call void @callee()
  ret void
}

define amdgpu_kernel void @stranger() #0 {
  ; unknown call
  ret void
}

define amdgpu_kernel void @tiled(i32 %i) #0 {
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p
  ret void
}

define amdgpu_kernel void @apart(i32 %i) #0 {
  %p = getelementptr i32, ptr addrspace(3) @other, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p
  ret void
}

define amdgpu_kernel void @lookup(ptr addrspace(1) %p, i32 %i) #0 {
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %value = load i32, ptr addrspace(4) %at, !range !0
  store i32 %value, ptr addrspace(1) %p
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "target-cpu"="gfx900" }
attributes #1 = { noinline "target-cpu"="gfx900" }

!0 = !{i32 0, i32 10}
