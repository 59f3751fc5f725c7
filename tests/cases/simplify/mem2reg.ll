; A variable gets a phi only where it is live, even behind a cast. An alloca stays if its address escapes, if it is
; accessed as another type, or if an access is volatile or atomic.
; RUN: bitlathe opt %s --passes=mem2reg -S
target datalayout = "A5"
declare void @escape(ptr addrspace(5))

define i32 @sum(i32 %count) {
entry:
  %total = alloca i32, addrspace(5)
  %scratch = alloca i32, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %total to ptr
  store i32 0, ptr %generic
  br label %loop
loop:
  %old = load i32, ptr %generic
  %new = add i32 %old, %count
  store i32 %new, ptr addrspace(5) %scratch
  %copy = load i32, ptr addrspace(5) %scratch
  store i32 %copy, ptr %generic
  %again = icmp ult i32 %copy, 100
  br i1 %again, label %loop, label %done
never:
  %unseen = load i32, ptr %generic
  store i32 %unseen, ptr %generic
  br label %loop
done:
  %result = load i32, ptr addrspace(5) %total
  ret i32 %result
}

define void @kept() {
  %escapes = alloca i32, addrspace(5)
  %punned = alloca i32, addrspace(5)
  %volatile = alloca i32, addrspace(5)
  %atomic = alloca i32, addrspace(5)
  call void @escape(ptr addrspace(5) %escapes)
  store i8 0, ptr addrspace(5) %punned
  store volatile i32 0, ptr addrspace(5) %volatile
  store atomic i32 0, ptr addrspace(5) %atomic monotonic, align 4
  ret void
}
