; A callee stays if its own calls would pass a vector in other registers, or if it turns off a feature of the caller.
; RUN: bitlathe opt %s --passes=inline -S
declare void @takes_wide(<8 x float>)
declare void @takes_narrow(<4 x float>)

define internal void @passes_wide() alwaysinline {
  call void @takes_wide(<8 x float> zeroinitializer)
  ret void
}

define internal void @passes_narrow() {
  call void @takes_narrow(<4 x float> zeroinitializer)
  ret void
}

define internal void @refuses_avx() "target-features"="-avx" {
  ret void
}

define void @with_avx() "target-features"="+avx" {
  call void @passes_wide()
  call void @passes_narrow()
  call void @refuses_avx()
  ret void
}

define void @without_avx() "target-features"="+sse4.2" {
  call void @passes_wide()
  call void @refuses_avx()
  ret void
}
