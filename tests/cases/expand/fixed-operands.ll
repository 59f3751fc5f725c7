; Callees, clauses, pad arguments, bundles and the arguments of assembly stay constant, as does a phi entry from a
; catchswitch. The ordinary argument beside them is expanded.
; RUN: bitlathe opt %s --llvm=14 --passes=expand-constexprs -S
@info = constant i32 0
declare void @work(i32*)
declare i32 @personality(...)
declare i32 @llvm.eh.typeid.for(i8*)

define i32 @itanium() personality i32 (...)* @personality {
  invoke void bitcast (void (i32*)* @work to void (i8*)*)(i8* bitcast (i32* @info to i8*)) [ "deopt"(i8* bitcast (i32* @info to i8*)) ]
      to label %ok unwind label %pad
ok:
  call void asm sideeffect "", "i"(i8* bitcast (i32* @info to i8*))
  ret i32 0
pad:
  %landed = landingpad { i8*, i32 } catch i8* bitcast (i32* @info to i8*)
  %id = call i32 @llvm.eh.typeid.for(i8* bitcast (i32* @info to i8*))
  ret i32 %id
}

define void @funclets() personality i32 (...)* @personality {
  invoke void @work(i32* null) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %p = phi i8* [ bitcast (i32* @info to i8*), %dispatch ]
  %pad = catchpad within %switch [i8* bitcast (i32* @info to i8*)]
  catchret from %pad to label %done
done:
  ret void
}
