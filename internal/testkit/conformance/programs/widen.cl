// Conversions to double precision.
// needs: double
// types: char ushort int uint long ulong half float long4
KERNEL(test) {
  INPUTS
  CASE double$N: convert_double$N[[_ _rte _rtp _rtn _rtz]](x)
  CASE double$N: convert_double$N(a) [[+ *]] convert_double$N(b)
}
