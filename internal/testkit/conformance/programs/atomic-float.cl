// Atomics on floats, each on a word of its own.
// needs: CL2.0 recent
// types: float double
#define BY_add(a, b) (a + b)
#define BY_sub(a, b) (a - b)
#define BY_min fmin
#define BY_max fmax
KERNEL(test) {
  INPUTS
  $T p = isnan(a) ? 1 : a, q = isnan(b) ? 2 : b;
  CASE $T: p
#ifndef REFERENCE
  local atomic_$T each[64];
  atomic_init(each + lid, p);
  global atomic_$T *own = (global atomic_$T *)&RESULT($T, 1024);
#endif
  CASE $T ~0: (atomic_store([[own each+lid]], q), atomic_fetch_[[add sub min max]]($1, p), atomic_exchange($1, p)) ORACLE BY_$2(q, p)
}
