; Landing pads and funclets.
;--- landing-pads
declare void @g()
define void @plain() personality ptr @g {
  invoke void @g() to label %next unwind label %other ; error: does not start with an exception pad
next:
  ret void
other:
  ret void
}
define void @impersonal() {
  invoke void @g() to label %next unwind label %pad
next:
  ret void
pad:
  %l = landingpad i32 cleanup ; error: needs a function with a personality
  ret void
}
define void @branched() personality ptr @g {
  br label %pad
pad:
  %l = landingpad i32 cleanup ; error: only by the unwinding of an `invoke`
  ret void
}
define void @mixed() personality ptr @g {
  invoke void @g() to label %next unwind label %pad
next:
  ret void
pad:
  %l = landingpad i32 cleanup
  resume i64 0 ; error: the exception has type i64, not i32
}
;--- nested-funclets
declare void @g()
define void @f() personality ptr @g {
  invoke void @g() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %last
handler:
  %catch = catchpad within %switch []
  invoke void @g() [ "funclet"(token %catch) ] to label %caught unwind label %inner
inner:
  %cleanup = cleanuppad within %catch []
  cleanupret from %cleanup unwind label %last
caught:
  catchret from %catch to label %done
last:
  %final = cleanuppad within none []
  cleanupret from %final unwind to caller
done:
  ret void
}
;--- funclet-unwinds-two-ways
declare void @g()
define void @f() personality ptr @g {
  invoke void @g() to label %done unwind label %first
first:
  %a = cleanuppad within none []
  invoke void @g() [ "funclet"(token %a) ] to label %leave unwind label %second
leave:
  cleanupret from %a unwind to caller ; error: must go to one place
second:
  %b = cleanuppad within none []
  unreachable
done:
  ret void
}
;--- catch-disagrees-with-its-switch
declare void @g()
define void @f() personality ptr @g {
  invoke void @g() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch []
  invoke void @g() [ "funclet"(token %catch) ] to label %done unwind label %other ; error: where its `catchswitch` does
other:
  %b = cleanuppad within none []
  unreachable
done:
  ret void
}
;--- pads-unwind-to-each-other
declare void @g()
define void @f() personality ptr @g {
  ret void
first:
  %a = cleanuppad within none [] ; error: unwind to each other in a cycle
  cleanupret from %a unwind label %second
second:
  %b = cleanuppad within none []
  cleanupret from %b unwind label %first
}
;--- pads-nested-in-each-other
declare void @g()
define void @f() personality ptr @g {
  ret void
first:
  %a = cleanuppad within %b [] ; error: nested in a cycle
  unreachable
second:
  %b = cleanuppad within %a []
  unreachable
}
;--- edge-enters-two-pads
declare void @g()
define void @f() personality ptr @g {
  ret void
outer:
  %a = cleanuppad within none []
  unreachable
call:
  invoke void @g() to label %call unwind label %inner ; error: can enter only one pad
inner:
  %b = cleanuppad within %a []
  unreachable
}
