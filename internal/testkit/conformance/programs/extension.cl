// Bit fields, dot products of bytes and bfloat16.
// needs: CL2.0 recent
// types: uint
#define BYTE(type, x, n) (int)(type)((x) >> 8 * n)
#define DOT(s, t) (BYTE(s, a, 0) * BYTE(t, b, 0) + BYTE(s, a, 1) * BYTE(t, b, 1) + BYTE(s, a, 2) * BYTE(t, b, 2) + BYTE(s, a, 3) * BYTE(t, b, 3))
KERNEL(test) {
  INPUTS
  uint offset = i % 32, count = i / 32 * 3 % (33 - offset), mask = (1ul << count) - 1 << offset;
  float f = isnan(as_float(x)) ? 1 : as_float(x);
  CASE uint: bitfield_insert(a, x, offset, count) ORACLE a & ~mask | x << offset & mask
  CASE uint: bitfield_extract_unsigned(x, offset, count) ORACLE (x & mask) >> offset
  CASE int: bitfield_extract_signed(x, offset, count) ORACLE count ? (int)(x << 32 - offset - count) >> 32 - count : 0
  CASE uint: bit_reverse(x) ORACLE ({ uint r = 0; for (int k = 0; k < 32; k++) r = 2 * r + (x >> k & 1); r; })
  CASE int: dot(as_[[char uchar]]4(a), as_[[char uchar]]4(b)) ORACLE DOT($1, $2)
  CASE int: dot_acc_sat(as_[[char uchar]]4(a), as_char4(b), (int)c) ORACLE add_sat(DOT($1, char), (int)c)
  CASE ushort: intel_convert_bfloat16_as_ushort(f) ORACLE as_uint(f) + 0x7fff + (as_uint(f) >> 16 & 1) >> 16
  CASE float: intel_convert_as_bfloat16_float((ushort)x) ORACLE as_float(x << 16)
}
