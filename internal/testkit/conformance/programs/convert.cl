// Conversions. One from a float that is out of range is defined only with saturation.
// types: char uchar short ushort int uint long ulong half float double char8 ushort4 int2 long2 half4 float4
// uniform: uchar short int ulong half float double
KERNEL(test) {
  INPUTS
  ushort16 halves;
  CASE [[char uchar short ushort int uint long ulong]]$N for char,uchar,short,ushort,int,uint,long,ulong: convert_$1$N[[_ _sat]](x)
  CASE [[char uchar short ushort int uint]]$N for half,float,double: convert_$1$N_sat[[_ _rte _rtp _rtn _rtz]](x)
  CASE [[long ulong]]$N for float,double: convert_$1$N_sat[[_ _rte _rtp _rtn _rtz]](x)
  // The IGC of 22.43 converts a half through 32 bits, which is wrong for an infinity.
  CASE [[long ulong]]$N for half: convert_$1$N_sat[[_ _rte _rtp _rtn _rtz]](isinf(x) ? ($T)9 : x)
  CASE [[char short int long]]$N for half,float,double: convert_$1$N[[_ _rte _rtp _rtn]](fabs(x) < ($T)127 ? x : ($T)0)
  CASE [[uchar ushort uint ulong]]$N for half,float,double: convert_$1$N[[_ _rte _rtp _rtn]](fabs(x) < ($T)255 ? fabs(x) : ($T)0)
  CASE float$N: convert_float$N[[_ _rte _rtp _rtn _rtz]](x)
  CASE half$N: convert_half$N[[_ _rte _rtp _rtn _rtz]](x) ORACLE (vstore_half$N$1(convert_double$N(x), 0, (half *)&halves), vload_half$N(0, (half *)&halves))
}
