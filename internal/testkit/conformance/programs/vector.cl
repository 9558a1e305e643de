// Swizzles, shuffles, reinterpretation, and loads and stores of vectors at any alignment.
// types: char ushort int float ulong
KERNEL(test) {
  global const $T *from = ARRAY($T, 3) + i % 400;
  $T16 v = vload16(0, from), w = vload16(i % 32, ARRAY($T, 1));
  $U16 mask = vload16(i % 32, ARRAY($U, 2));
  $T own[20];
  local $T shared[64 * 17];
  CASE $T[[2 4 8 16]]: vload$1(1, from)
  CASE $T4: vload3(1, from).zxyx
  CASE $T8: v.[[lo hi even odd s01fe3377]]
  CASE $T4: ($T4)(v.s3, w.s21, v.sf)
  CASE $T4: shuffle([[v v.lo v.s01]], mask.s0123)
  CASE $T16: shuffle(v.s0123, mask)
  CASE $T8: shuffle2(v.[[lo s01]], w.$1, mask.lo)
  CASE $T2: shuffle2(v, w, mask.s01)
  CASE $T: v[i & 15]
  CASE $T: v[seven]
  // On Xe2, IGC reads an index of 64 bits with the stride of 32.
  w[ARRAY(uchar, 2)[i] & 15] = v.s1;
  w[seven] = v.s2;
  CASE $T16: w
  CASE [[uchar16 short8 uint4 long2]] for char: as_$1(v)
  CASE [[uchar16 short8 uint4 long2]] for ushort: as_$1(v.lo)
  CASE [[uchar16 short8 uint4 long2]] for int,float: as_$1(v.s0123)
  CASE [[uchar16 short8 uint4 long2]] for ulong: as_$1(v.s01)
  for (int k = 0; k < 20; k++) own[k] = k;
  vstore[[2(v.s01 3(v.s234 4(v.s5678 8(v.hi]], i & 1, own + (mask.s1 & 3));
  CASE $T16: vload16(0, own + (i & 3))
  vstore16(v, 0, shared + 17 * lid);
  vstore3(w.s012, 1, shared + 17 * lid);
  barrier(CLK_LOCAL_MEM_FENCE);
  CASE $T[[2 4 8 16]]: vload$1(0, shared + 17 * (63 - lid))
  // The IGC of 22.43 would merge the next load with those, and lose it.
  barrier(CLK_LOCAL_MEM_FENCE);
  CASE $T4: vload3(1, shared + 17 * (63 - lid)).zxyx
  CASE ushort4: vload4(0, table + i % 12)
  if (i < 7) vstore[[2(v.s01 3(v.s234 8(v.hi 16(w]], 0, (global $T *)out + 17 * i + 1);
}
