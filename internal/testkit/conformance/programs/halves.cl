// Halves as a format of storage.
// types: float double
KERNEL(test) {
  INPUTS
  ushort16 own = 0;
  global const half *from = ARRAY(half, 3);
  CASE float[[_ 2 4 8 16]]: vload_half$1(i % 60, from + 1)
  CASE float[[2 4 8]]: vloada_half$1(i % 60, from)
  CASE float4: [[vload vloada]]_half3(i % 60, from).xyzx
  CASE float: (vstore_half[[_ _rte _rtz _rtp _rtn]](x, 0, (half *)&own), vload_half(0, (half *)&own))
  CASE float4: (vstore_half4[[_ _rtz _rtp _rtn]](($T4)(a, b, c, x), 1, (half *)&own), vload_half4(1, (half *)&own))
  CASE float2: (vstorea_half2[[_ _rtp]](($T2)(a, x), i & 3, (half *)&own), vloada_half2(i & 3, (half *)&own))
  vstore_half_rtz(isnan(x) ? 0 : x, i, (global half *)out);
}
