// Operators, and the functions whose results are exact.
// types: half float double half2 half8 float3 float4 double2
// uniform: half float double float2
TYPED_KERNEL(test, $T) {
  INPUTS
  CASE $T: a [[+ - *]] b
  CASE $T: -fabs(a) [[+ *]] b
  CASE $T ~3 for half,float: a / b
  CASE $T ~3 for half,float: [[($T)1/x x/($T)3 sqrt(x)]]
  CASE $T for double: [[a/b 1/x x/3 sqrt(x)]]
  CASE $T for float,double: fma(a, [[b -b]], c)
  CASE $T for half: fma(a, b, c) ORACLE fma(convert_double$N(a), convert_double$N(b), convert_double$N(c))
  CASE $T: [[- fabs trunc rint sign]](x)
  CASE $T for half,float: [[floor ceil]](x)
  // IGC's code for these loses the sign of a zero: it adds +0, or adds a half with the sign of x < 0.
  CASE $T ~0 for double: [[floor ceil]](x)
  CASE $T ~0: round(x)
  CASE $T ~0: [[fmin fmax maxmag minmag fdim]](a, b)
  CASE $T: [[copysign step]](isnan(a) ? c : a, isnan(b) ? ($T)1 : b)
  CASE $T ~0: clamp(x, ($T)[[0 -2]], ($T)1)
  CASE $T ~0: clamp(a + b, ($T)0, ($T)1)
  CASE $T ~0: isfinite(a) && isfinite(b) ? [[min max]](a, b) : c
  CASE $T: a [[< >= ==]] b ? c : x
  CASE $T: a [[> <= !=]] ($T)0 ? b : c
  CASE $S: a [[< <= > >= == != && ||]] b
  CASE $S: !(a [[< >=]] b)
  CASE $S: [[isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered]](a, b)
  CASE $S: [[isfinite isinf isnan signbit]](x)
  CASE $S for float,double: isnormal(x)
  CASE $T for float,double: [[nextafter(a,b) bitselect(a,b,c) select(a,b,as_$S(c))]]
  CASE $U for float,double: as_$U(x) >> 3
}
