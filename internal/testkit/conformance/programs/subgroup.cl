// Sub-group functions. PoCL works out each from the inputs of the other work-items.
// needs: CL2.0
// types: uchar short int uint long half float double
// sub-groups: 8 16 32
#define lane (i % SIMD)
#define add(a, b) ((a) + (b))
#define OF(n) small(in, i - lane + (n))
#define FOLD(f, from, to) ({ $T r = from; for (uint k = 0; k < (to); k++) r = f(r, OF(k)); r; })
#define ODD(f, from) ({ $T r = from; for (uint k = 1; k < SIMD; k += 2) r = f(r, OF(k)); r; })
#define WORD(n) ARRAY(uint, 0)[i - lane + (n)]
static $T small(global const uchar *in, uint n) { return (ARRAY(uchar, 3)[n] + n * n) % 7; }
KERNEL(test) {
  $T mine = small(in, i), other = small(in, i + 1);
  uint to = (i * 5 + i / 7) % SIMD;
  CASE uint: get_sub_group_local_id() + 64 * get_sub_group_id() ORACLE lane + 64 * (lid / SIMD)
  CASE uint: get_sub_group_size() + 64 * get_num_sub_groups() + 1024 * get_max_sub_group_size() ORACLE SIMD + 64 * (64 / SIMD) + 1024 * SIMD
  CASE $T: sub_group_reduce_[[add max]](mine) ORACLE FOLD($1, 0, SIMD)
  CASE $T: sub_group_reduce_min(mine) ORACLE FOLD(min, 99, SIMD)
  CASE $T: sub_group_scan_inclusive_[[add max]](mine) ORACLE FOLD($1, 0, lane + 1)
  CASE $T: sub_group_scan_exclusive_add(mine) ORACLE FOLD(add, 0, lane)
  CASE $T: sub_group_broadcast(mine, [[3 seven]]) ORACLE OF($1)
  CASE $T: sub_group_shuffle(mine, to) ORACLE OF(to)
  CASE $T: sub_group_shuffle_xor(mine, [[1 5 seven]]) ORACLE OF(lane ^ $1)
  CASE $T for int,uint,float: intel_sub_group_shuffle_down(mine, other, [[3 to]]) ORACLE lane + $1 < SIMD ? OF(lane + $1) : OF(lane + $1 - SIMD + 1)
  CASE $T for int,uint,float: intel_sub_group_shuffle_up(other, mine, [[3 to]]) ORACLE lane >= $1 ? OF(lane - $1) : OF(lane - $1 + SIMD + 1)
  CASE int: sub_group_any(mine > 5) != 0 ORACLE FOLD(max, 0, SIMD) > 5
  CASE int: sub_group_all(mine > 0) != 0 ORACLE FOLD(min, 99, SIMD) > 0
  // With stack calls on DG2, IGC leaves stale flags above the sub-group's bits.
  CASE uint: sub_group_ballot(mine > 2).x & ~0u >> (32 - SIMD) ORACLE ({ uint r = 0; for (uint k = 0; k < SIMD; k++) r |= (uint)(OF(k) > 2) << k; r; })
  CASE $T: i & 1 ? sub_group_non_uniform_reduce_[[add max]](mine) : ($T)0 ORACLE i & 1 ? ODD($1, 0) : 0
  CASE $T: i & 1 ? sub_group_broadcast_first(mine) : ($T)0 ORACLE i & 1 ? OF(1) : 0
  CASE int: i & 2 ? sub_group_elect() != 0 : 0 ORACLE lane == 2
  CASE $T: sub_group_clustered_reduce_add(mine, 4) ORACLE OF(lane & ~3) + OF((lane & ~3) + 1) + OF((lane & ~3) + 2) + OF(lane | 3)
  CASE uint for uint: intel_sub_group_block_read(&WORD(0)) ORACLE WORD(lane)
  CASE uint4 for uint: intel_sub_group_block_read4(&WORD(0)) ORACLE (uint4)(WORD(lane), WORD(lane + SIMD), WORD(lane + 2 * SIMD), WORD(lane + 3 * SIMD))
  CASE ushort for short: intel_sub_group_block_read_us2(ARRAY(ushort, 3) + i - lane).y ORACLE ARRAY(ushort, 3)[i + SIMD]
  CASE int for uint: (i < 256 ? intel_sub_group_block_write(totals + i - lane, to) : (void)0, 0) ORACLE (i < 256 ? totals[i] = to : 0, 0)
  CASE uint: (lent[lid] = to, sub_group_barrier(CLK_LOCAL_MEM_FENCE), lent[lid ^ 1]) ORACLE ((i ^ 1) * 5 + (i ^ 1) / 7) % SIMD
}
