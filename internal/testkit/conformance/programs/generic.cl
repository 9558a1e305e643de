// Generic pointers, variables of the program, and work-group functions.
// needs: CL2.0
// types: int uint long float
#ifdef REFERENCE
#define add(a, b) ((a) + (b))
#define FOLD(f, from, to) ({ $T r = from; for (uint k = 0; k < (to); k++) r = f(r, small(in, i - lid + k)); r; })
#else
global $T cells[512] = {1, 2, 3};
global $T *global pointers[2] = {cells + 2, cells};
NOINLINE $T swap($T *p, $T with) { $T old = *p; *p = with; return old; }
#endif
static $T small(global const uchar *in, uint n) { return ARRAY(uchar, 3)[n] + n % 5; }
KERNEL(test) {
  INPUTS
  local $T shared[64];
  $T own = a, mine = small(in, i);
  shared[lid] = b;
  CASE $T: c
#ifndef REFERENCE
  $T *any = i % 3 == 0 ? ($T *)&own : i % 3 == 1 ? ($T *)(shared + lid) : ($T *)&RESULT($T, 1024);
#endif
  CASE $T: swap(any, c) ORACLE i % 3 == 0 ? a : i % 3 == 1 ? b : c
  CASE $T: *any ORACLE c
  // The IGC of 22.43 does not tag private pointers, and so cannot tell them from global ones.
  CASE int: to_local(any) != 0 ORACLE i % 3 == 1
  CASE $T: swap(pointers[1] + i, x) ORACLE i < 3 ? i + 1 : 0
  CASE $T: cells[i] ORACLE x
  CASE $T: work_group_reduce_[[add max]](mine) ORACLE FOLD($1, 0, 64)
  CASE $T: work_group_reduce_min(mine) ORACLE FOLD(min, 999, 64)
  CASE $T: work_group_scan_inclusive_[[add max]](mine) ORACLE FOLD($1, 0, lid + 1)
  CASE $T: work_group_scan_exclusive_add(mine) ORACLE FOLD(add, 0, lid)
  CASE $T: work_group_broadcast(mine, [[0 37 seven]]) ORACLE small(in, i - lid + $1)
  CASE int: work_group_any(mine > 257) != 0 ORACLE FOLD(max, 0, 64) > 257
  CASE int: work_group_all(mine > 0) != 0 ORACLE FOLD(min, 999, 64) > 0
  CASE ulong: get_global_linear_id() + get_local_linear_id() + get_enqueued_local_size(0) ORACLE i + lid + 64
}
