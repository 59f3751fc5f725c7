; Forms that the text of a later release cannot spell: x86_mmx, inrange on an index, and a constant udiv. The function's
; attributes become a section and attachments.
; RUN: bitlathe as --llvm=14 %s -o old.bc
; RUN: bitlathe opt old.bc --llvm=22 -S

@table = constant { [2 x i32] } zeroinitializer
@entry = global i32* getelementptr inbounds ({ [2 x i32] }, { [2 x i32] }* @table, i32 0, inrange i32 0, i32 1)

define x86_mmx @f(float* %sum) "amdgpu-unsafe-fp-atomics"="true" "implicit-section-name"="hot" {
  %old = atomicrmw fadd float* %sum, float 1.0 monotonic
  %bits = bitcast i64 udiv (i64 ptrtoint (i32** @entry to i64), i64 3) to x86_mmx
  ret x86_mmx %bits
}
