; Flags carry over and inrange does not. Aggregates are rebuilt around undef, and initializers stay.
; RUN: bitlathe opt %s --passes=expand-constexprs -S
; RUN: not bitlathe opt %s --passes=expand-constexprs --max-expansion=3 -o out.bc
; RUN: absent out.bc
@table = global [4 x i64] zeroinitializer
@third = global ptr getelementptr (i8, ptr @table, i64 16)

define { i32, [2 x ptr], <2 x i64> } @f() {
  store i64 add nsw (i64 ptrtoint (ptr @table to i64), i64 ptrtoint (ptr @table to i64)), ptr getelementptr inbounds nuw inrange(0, 8) (i8, ptr @table, i64 8)
  ret { i32, [2 x ptr], <2 x i64> } { i32 1, [2 x ptr] [ptr @table, ptr getelementptr nusw (i8, ptr @table, i64 16)], <2 x i64> <i64 7, i64 ptrtoint (ptr @third to i64)> }
}
