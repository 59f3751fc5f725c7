; Integers and vectors that SPIR-V lacks give the same bytes from text as from bitcode. This also seeds the fuzzer.
; RUN: bitlathe opt %s --to=spirv -o direct.spv
; RUN: bitlathe as %s -o module.bc
; RUN: bitlathe opt module.bc --to=spirv -o again.spv
; RUN: same direct.spv again.spv
target triple = "spir64"

@table = internal addrspace(2) constant [2 x i24] [i24 5, i24 -7]
@entry = addrspace(2) constant ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 4)

define spir_kernel void @mixed(ptr addrspace(1) %p, i32 %n) {
start:
  %long = load <32 x i8>, ptr addrspace(1) %p
  %signs = icmp slt <32 x i8> %long, zeroinitializer
  %mask = bitcast <32 x i1> %signs to i32
  %wide = sext i32 %mask to i65
  %pair = call { i65, i1 } @llvm.smul.with.overflow.i65(i65 %wide, i65 12345678901)
  %product = extractvalue { i65, i1 } %pair, 0
  %places = getelementptr i32, ptr addrspace(1) %p, <2 x i32> <i32 1, i32 9>
  %place = extractelement <2 x ptr addrspace(1)> %places, i32 %n
  %choice = trunc i32 %n to i3
  switch i3 %choice, label %other [ i3 1, label %end  i3 -2, label %end ]
other:
  %small = load i24, ptr addrspace(2) @table
  %divisor = zext i24 %small to i65
  %quotient = sdiv i65 %product, %divisor
  br label %end
end:
  %result = phi i65 [ %product, %start ], [ %product, %start ], [ %quotient, %other ]
  store i65 %result, ptr addrspace(1) %place
  ret void
}
