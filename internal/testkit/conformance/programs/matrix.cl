// Products of matrices in the systolic array. Each work-item has a column of the right factor,
// and a slice of each row of the left. The floats are small integers, whose sums are exact.
// needs: recent systolic
// types: uint
// sub-groups: 8 16
#define WORD(array, item) ARRAY(uint, array)[item]
#define COLUMN(item, k) WORD(3, ((item) * 3 + (k) * 41) & 511)
#define ROW(item, row) WORD(3, (item + 97 * row) * 5 & 511)
#ifdef REFERENCE
static int field(uint word, int n, int bits, bool sign) { return sign ? (int)(word << 32 - bits * (n + 1)) >> 32 - bits : word >> bits * n & (1 << bits) - 1; }
static int2 product(global const uchar *in, int bits, bool signedLeft, bool signedRight, bool small) {
  int2 sums = 0;
  int each = 32 / bits, slice = each * 8 / SIMD;
  for (int k = 0; k < 8 * each; k++) {
    int b = field(COLUMN(i, k / each), k % each, bits, signedRight);
    int2 a = (int2)(field(ROW(i - i % SIMD + k / slice, 0), k % slice, bits, signedLeft), field(ROW(i - i % SIMD + k / slice, 1), k % slice, bits, signedLeft));
    sums += small ? a % 7 * (b % 7) : a * b;
  }
  return sums;
}
#else
#if SIMD == 8
#define SLICE(sign) as_##sign##int2
#define HALVES(v) (int2)(halves(v.x), halves(v.y))
#else
#define SLICE(sign) convert_##sign##short2
#define HALVES(v) convert_short2((int2)(halves(v.x), halves(v.y)))
#endif
static int halves(uint word) { return as_int(convert_half2(convert_int2(as_short2(word)) % 7)); }
#endif
KERNEL(test) {
  uint2 a = (uint2)(ROW(i, 0), ROW(i, 1));
  uint8 b = (uint8)(COLUMN(i, 0), COLUMN(i, 1), COLUMN(i, 2), COLUMN(i, 3), COLUMN(i, 4), COLUMN(i, 5), COLUMN(i, 6), COLUMN(i, 7));
  int2 sums = (int2)(i, -7);
  CASE int2: intel_sub_group_i8_i8_matrix_mad_k32(SLICE()(a), as_int8(b), sums) ORACLE sums + product(in, 8, 1, 1, 0)
  CASE int2: intel_sub_group_u8_i8_matrix_mad_k32(SLICE(u)(a), as_int8(b), sums) ORACLE sums + product(in, 8, 0, 1, 0)
  CASE int2: intel_sub_group_i8_u8_matrix_mad_k32(SLICE()(a), b, sums) ORACLE sums + product(in, 8, 1, 0, 0)
  CASE int2: intel_sub_group_i4_u4_matrix_mad_k64(SLICE()(a), b, sums) ORACLE sums + product(in, 4, 1, 0, 0)
  CASE float2 ~0: intel_sub_group_f16_f16_matrix_mad_k16(HALVES(a), (int8)(halves(b.s0), halves(b.s1), halves(b.s2), halves(b.s3), halves(b.s4), halves(b.s5), halves(b.s6), halves(b.s7)), convert_float2(sums)) ORACLE sums + product(in, 16, 1, 1, 1)
}
