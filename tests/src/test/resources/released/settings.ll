define void @hold(ptr %from, ptr %to) {
  %row = load volatile <640 x float>, ptr %from
  store volatile <640 x float> %row, ptr %to
  ret void
}
