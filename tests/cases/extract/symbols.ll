; The two halves of a module. Local symbols become hidden, the address of a lost block becomes 1, and an alias is not
; parted from its target.
; RUN: bitlathe extract %s --func=outer --glob=table -S
; RUN: bitlathe extract %s --rfunc=^out --recursive --keep-const-init -S
; RUN: bitlathe extract %s --delete --func=leaf --alias=nickname -S
; RUN: not bitlathe extract %s --alias=nickname -S
module asm "nop"
@table = internal global ptr blockaddress(@middle, %again)
@limit = private constant i32 3
@nickname = alias i32 (), ptr @leaf

define linkonce_odr i32 @leaf() {
  %limit = load i32, ptr @limit
  ret i32 %limit
}

define internal i32 @middle() {
  br label %again
again:
  %r = call i32 @leaf()
  ret i32 %r
}

define i32 @outer() {
  %a = call i32 @middle()
  %b = call i32 @nickname()
  ret i32 %b
}
