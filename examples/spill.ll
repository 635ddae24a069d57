; irlens: target=gfx908
; Each lane holds a whole row in registers. At the default work-group size of 1024 they do not
; suffice, so the row is spilled. The quick fix on @copy_rows makes it fit.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @copy_rows(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %source = getelementptr <192 x float>, ptr addrspace(1) %from, i32 %lane
  %target = getelementptr <192 x float>, ptr addrspace(1) %to, i32 %lane
  %row = load volatile <192 x float>, ptr addrspace(1) %source
  store volatile <192 x float> %row, ptr addrspace(1) %target
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
