; Each function up to @kept returns an argument or a constant. The instructions of @kept only look as simple.
; RUN: bitlathe opt %s --passes=instsimplify,dce -S
declare void @use(...)

define <2 x i32> @lanes(<2 x i32> %x, <2 x i32> %y) {
  %times = mul <2 x i32> splat (i32 1), %x
  %masked = and <2 x i32> %times, splat (i32 -1)
  %more = add <2 x i32> %masked, %y
  %back = sub <2 x i32> %more, %y
  ret <2 x i32> %back
}

define i1 @truth(i1 %c) {
  %wide = zext i1 %c to i32
  %low = and i32 %wide, 255
  %holds = icmp ne i32 %low, 0
  %same = select i1 %holds, i1 true, i1 false
  ret i1 %same
}

define i1 @bounded(i8 %x) {
  %wide = sext i8 %x to i32
  %small = icmp slt i32 %wide, 128
  ret i1 %small
}

define float @member(float %x, i32 %y) {
  %first = insertvalue { float, i32 } poison, float %x, 0
  %both = insertvalue { float, i32 } %first, i32 %y, 1
  %got = extractvalue { float, i32 } %both, 0
  %negated = fneg float %got
  %back = fneg float %negated
  ret float %back
}

define void @kept(float %real, i8 %byte, i128 %wide, <2 x i8> %pair, i32 %index) {
  %may_be_nan = fmul float %real, 1.0
  %extended = sext i8 %byte to i32
  %may_be_negative = icmp ult i32 %extended, 128
  %low_half = and i128 %wide, 18446744073709551615
  %one_lane = add <2 x i8> %pair, <i8 0, i8 1>
  %somewhere = insertelement <2 x i8> %pair, i8 %byte, i32 %index
  %first = extractelement <2 x i8> %somewhere, i32 0
  call void (...) @use(float %may_be_nan, i1 %may_be_negative, i128 %low_half, <2 x i8> %one_lane, i8 %first)
  ret void
}
