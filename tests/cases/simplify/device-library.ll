; After a link, the branch for another chip goes with the wrappers around it, so what only it needs is not missed.
; RUN: not bitlathe link %s --lib library.ll --keep-kernels --define=chip=9 --no-undefined -S
; RUN: bitlathe link %s --lib library.ll --keep-kernels --define=chip=9 --no-undefined --simplify -S
declare float @halve(float)

define amdgpu_kernel void @scale(ptr addrspace(1) %data) {
  %old = load float, ptr addrspace(1) %data
  %new = call float @halve(float %old)
  store float %new, ptr addrspace(1) %data
  ret void
}
;--- library.ll
@chip = external addrspace(4) constant i32
declare float @halve_on_chip_11(float)

define internal i1 @is_at_least(i32 %wanted) {
  %chip = load i32, ptr addrspace(4) @chip
  %holds = icmp uge i32 %chip, %wanted
  ret i1 %holds
}

define linkonce_odr float @halve(float %x) {
  %slot = alloca float
  %recent = call i1 @is_at_least(i32 11)
  br i1 %recent, label %new, label %old
new:
  %special = call float @halve_on_chip_11(float %x)
  store float %special, ptr %slot
  br label %join
old:
  %plain = fmul float %x, 0.5
  store float %plain, ptr %slot
  br label %join
join:
  %result = load float, ptr %slot
  ret float %result
}
