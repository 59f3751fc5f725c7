; A division can trap, so it gets a block on its edge, shared by parallel edges. It stays a constant where the edge
; cannot be split, and needs no block where there is no other way to go.
; RUN: bitlathe opt %s --llvm=14 --passes=expand-constexprs -S
@g = extern_weak global i8

define i64 @split(i32 %n) {
entry:
  switch i32 %n, label %other [ i32 1, label %join
                                i32 2, label %join ]
other:
  br label %join
join:
  %a = phi i64 [ udiv (i64 8, i64 ptrtoint (i8* @g to i64)), %entry ], [ udiv (i64 8, i64 ptrtoint (i8* @g to i64)), %entry ], [ srem (i64 9, i64 ptrtoint (i8* @g to i64)), %other ]
  %b = phi i32 [ %n, %entry ], [ %n, %entry ], [ 0, %other ]
  ret i64 %a
}

define i64 @unsplittable(i8* %to) {
entry:
  indirectbr i8* %to, [label %join, label %other]
other:
  ret i64 0
join:
  %traps = phi i64 [ udiv (i64 8, i64 ptrtoint (i8* @g to i64)), %entry ]
  %safe = phi i64 [ ptrtoint (i8* @g to i64), %entry ]
  ret i64 %traps
}
