; Invalid code is refused, although folding it would leave a valid module.
; RUN: not bitlathe opt %s --simplify -S
; RUN: not bitlathe link %s --passes=sccp -S
define i32 @uses_before_defining() {
  %sum = add i32 %later, 1
  %later = add i32 1, 2
  ret i32 %sum
}
