; Names cannot steer a terminal or break JSON, and accents stay.
; RUN: bitlathe kernels %s
; RUN: bitlathe kernels %s --json
; RUN: bitlathe nm %s
; RUN: not bitlathe link %s --no-undefined --disable-output
; RUN: not bitlathe link %s %s --disable-output
define spir_kernel void @"caf\C3\A9\1B[2J\0A\22\C2\9B\FF"() {
  call void @"bell\07"()
  ret void
}
declare void @"bell\07"()
