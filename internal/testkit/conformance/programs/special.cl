// The rest of the math functions.
// types: half float double
// uniform: float
#ifdef REFERENCE
#define T double
#else
#define T $T
#endif
KERNEL(test) {
  INPUTS
  T p = a, q = b, y = x, part, small = fabs(y) < 8 && fabs(y) > 0.01f ? y : 1;
  int n = (int)(i % 41) - 20, k;
  CASE $T ~16: [[erf erfc]](y)
  CASE $T ~16 for half,float: tgamma(y)
  // The IGC of 22.43 is hundreds of ulps out for large and tiny doubles.
  CASE $T ~16 for double: tgamma(fabs(small) / 4 + 1)
  CASE $T ~16: [[pow powr]](p, q)
  CASE $T ~16: [[pown rootn]](y, n)
  CASE $T ~16 +1e-2: lgamma(small)
  CASE $T: [[fmod remainder]](p, q)
  CASE $T: remquo(p, q, &k)
  CASE $T: ldexp(y, n * [[1 60]])
  CASE $T: logb(y)
  CASE int: isfinite(y) && y != 0 ? ilogb(y) : 0
  // IGC's frexp of -0 is the constant +0, and its floor of a double adds +0.
  CASE $T ~0: frexp(y, &k)
  CASE int: isfinite(y) ? k : 0
  CASE $T: modf(y, &part)
  CASE $T: part
  CASE $T ~1: fract(y, &part)
  CASE $T ~0: part
  CASE $T: nan(($U)i) ORACLE NAN
  CASE $T ~4 +1e-2: [[mad(small,small,small) mix(small,(T)2,(T)0.25f) smoothstep((T)-1,(T)4,small)]]
  CASE $T ~8192 +1e-3 for float: [[native half]]_[[sin cos exp exp2 exp10 recip]]((float)small)
  CASE $T ~8192 +1e-3 for float: [[native half]]_[[log log2 log10 sqrt rsqrt]](fabs((float)small))
  CASE $T ~8192 +1e-3 for float: [[native half]]_[[divide powr]](fabs((float)small), 1.5f)
}
