; Without the verifier, an invalid module must neither panic nor be rewritten until it reaches a limit.
; RUN: not bitlathe opt %s --disable-verify --to=spirv -o never
; RUN: bitlathe opt cast.ll --disable-verify --to=spirv --max-expansion=100 --disable-output
target triple = "spir64"

define spir_func <2 x i32> @shuffle(<2 x i32> %lanes, <2 x i32> %mask) {
  %shuffled = shufflevector <2 x i32> %lanes, <2 x i32> %lanes, <2 x i32> %mask
  ret <2 x i32> %shuffled
}
;--- cast.ll
target triple = "spir64"

define spir_func ptr @cast(i24 %number) {
  %pointer = bitcast i24 %number to ptr
  ret ptr %pointer
}
