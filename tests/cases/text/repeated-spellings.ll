; The parser remembers short spellings, yet one that goes on differently the next time is read anew.
; RUN: bitlathe as %s -S -o -
define void @f(ptr %p) {
  store i8 300, ptr %p, !a !0
  store i16 300, ptr %p, !a !0
  store i16 300, ptr %p, !a !0
    , !b !0
  store ptr null, ptr %p, !a !0
  store ptr addrspace(1) null, ptr %p, !a !0
  store ptr blockaddress(@g, %later), ptr %p
  br label %earlier
earlier:
  ret void
}
define void @g(ptr %p) {
  br label %later
later:
  store ptr blockaddress(@f, %earlier), ptr %p
  store ptr blockaddress(@g, %later), ptr %p
  store ptr blockaddress(@g, %last), ptr %p
  br label %last
last:
  store ptr blockaddress(@g, %last), ptr %p
  ret void
}
!0 = !{}
