// Geometric functions, on numbers of a size that cannot overflow.
// types: float2 float3 float4 double3 half4
TYPED_KERNEL(test, $T) {
  INPUTS
  $T p = fabs(a) < ($T)4 && fabs(a) > ($T)0.125f ? a : ($T)1.5f, q = fabs(x) < ($T)4 && fabs(x) > ($T)0.125f ? x : ($T)-0.75f;
  CASE $E ~4 +1e-5 for float,double: [[dot distance]](p, q)
  CASE $E ~4 +0.1 for half: [[dot distance]](p, q)
  CASE $E ~4: length(q)
  CASE $T ~6: normalize(q)
  CASE $E3 ~4 +1e-5 for float,double: cross(p.xyx, q.yxx)
  CASE $E ~8192 for float: [[fast_length(q) fast_distance(p,q)]]
  CASE $T ~8192 for float: fast_normalize(q)
}
