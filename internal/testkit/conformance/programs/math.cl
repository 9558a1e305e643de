// Math functions, within the errors that OpenCL allows. PoCL works in double precision.
// types: half float double
// uniform: float double
#ifdef REFERENCE
#define T double
#else
#define T $T
#endif
KERNEL(test) {
  INPUTS
  T p = a, q = b, y = x, part;
  int n = (int)(i % 41) - 20, k;
  CASE $T ~2: [[cbrt rsqrt log1p]](y)
  CASE $T ~3: [[exp exp2 exp10 expm1 log log2 log10]](y)
  CASE $T ~4: [[sin cos sinpi cospi asin acos sinh cosh asinh acosh]](y)
  CASE $T ~5: [[tan atan tanh atanh asinpi acospi atanpi]](y)
  CASE $T ~6: tanpi(y)
  CASE $T ~4: sincos(y, &part)
  CASE $T ~4: part
  CASE $T ~4: hypot(p, q)
  CASE $T ~6: [[atan2 atan2pi]](p, q)
  CASE $T ~2: [[degrees radians]](y)
}
