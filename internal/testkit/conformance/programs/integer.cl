// Operators and integer functions. Arithmetic that could overflow is unsigned.
// types: char uchar short ushort int uint long ulong char4 uchar16 short3 ushort8 int2 uint4 long2 ulong3
// uniform: char ushort int uint long ulong uchar4
#define LEAST (($T)(($E)1 << ($BITS - 1)))
#define WRAP(x) as_$T(($U)(x))
TYPED_KERNEL(test, $T) {
  INPUTS
  $U ua = as_$U(a), ub = as_$U(b), uc = as_$U(c);
  $T divisor = b == ($T)0 || (a == LEAST && b == ($T)-1) ? ($T)3 : b;
  CASE $T: WRAP(ua [[+ -]] ub)
  CASE $T: WRAP(ua * ($U)1u * ub [[_ +uc -uc]])
  CASE $T: WRAP(ua + ub [[+ -]] uc)
  CASE $T: WRAP(-as_$U(x))
  CASE $T: a [[& | ^ &~ |~ ^~ << >>]] b
  CASE $T: (a [[& ^]] b) [[| ^]] ~c
  CASE $T: a [[/ %]] divisor
  CASE $T: x [[/ %]] ($T)[[3 7 16 100]]
  CASE $T: x [[<< >>]] [[1 7 ($BITS-1)]]
  CASE $T: x >> 3 & ($T)15
  CASE $S: a [[< <= > >= == != && ||]] b
  CASE $S: !x
  CASE $T: a < b ? c : x
  CASE $U: abs(x)
  CASE $U: abs_diff(a, b) ORACLE a > b ? ($U)(ua - ub) : ($U)(ub - ua)
  CASE $T: [[hadd min max mul_hi rotate]](a, b)
  CASE $T: [[mad_hi bitselect]](a, b, c)
  CASE $T for char,uchar,short,ushort,int,uint: [[add_sat(a,b) sub_sat(a,b) rhadd(a,b) mad_sat(a,b,c)]]
  // IGC's library misses the carry in rhadd(ULONG_MAX, ULONG_MAX), and the overflows of sub_sat(0, LONG_MIN)
  // and of a negative addend in mad_sat. In 22.43 it also has the wrong sign for add_sat(LONG_MIN, LONG_MIN),
  // and takes zero times a negative number for an overflow.
  CASE $T for ulong: [[add_sat(a,b) sub_sat(a,b) rhadd(a,a==b?b/2:b) mad_sat(a,b,c)]]
  CASE $T for long: [[add_sat(a,a==b?b/2:b) sub_sat(a==0?a+1:a,b) rhadd(a,b) mad_sat(a|1,b|1,c&255)]]
  CASE $T: select(a, b, [[as_$S(c) uc]])
  CASE $T: clamp(a, min(b, c), max(b, c))
  CASE $T: [[clz popcount]](x)
  CASE $T: rotate(x, ($T)[[1 5]])
  CASE int for char,short,int,long: [[any all]](x)
  CASE $T for int,uint: mul24(a >> 8, b >> [[8 24]])
  CASE $T for int,uint: mad24(a >> 8, b >> 24, c >> 8)
  CASE short$N for char: upsample(a, ub)
  CASE uint$N for ushort: upsample(a, ub)
  CASE long$N for int: upsample(a, ub)
  CASE long$N for char,uchar,short,ushort,int: convert_long$N(a) [[* + -]] convert_long$N(b)
  CASE ulong$N for uint: convert_ulong$N(a) * convert_ulong$N(b) + convert_ulong$N(c)
}
