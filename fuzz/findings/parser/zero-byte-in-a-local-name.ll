define void @f(i8 %"\00") {
  ret void
}
