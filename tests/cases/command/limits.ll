; A refusal names the flag that raises its limit.
; RUN: not bitlathe as %s --max-nesting=2 -o out.bc
; RUN: bitlathe as %s -o deep.bc
; RUN: not bitlathe opt deep.bc --max-input-size=100 -o out.bc
; RUN: not bitlathe opt deep.bc --max-nesting=2 -o out.bc
; RUN: not bitlathe opt deep.bc --max-name-length=8 -o out.bc
; RUN: not bitlathe opt deep.bc --max-memory-factor=0 -o out.bc
; RUN: not bitlathe opt deep.bc --passes=expand-constexprs --max-expansion=1 -o out.bc
; RUN: not bitlathe dis deep.bc --max-text-size=50 -o out.bc
; RUN: not bitlathe as %s --max-attributes=1 -o out.bc
; RUN: not bitlathe opt deep.bc --max-attributes=1 -o out.bc
; RUN: absent out.bc
; RUN: bitlathe opt deep.bc --passes=expand-constexprs --max-input-size=1M --max-nesting=8 --max-expansion=2 -o out.bc
@a_rather_long_name = global [1 x [1 x [1 x [1 x i8]]]] zeroinitializer
define i64 @f() cold nounwind {
  ret i64 add (i64 ptrtoint (ptr @a_rather_long_name to i64), i64 1)
}
