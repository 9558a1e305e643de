// Calls, with arguments of each kind.
// types: uchar int ulong float
typedef struct { $T first; long second; uchar rest[9]; } Triple;
NOINLINE $T choose($T a, $T b, uint n) {
  if (n & 1) return a;
  for (uint k = 0; k < n % 5; k++) if (k * n == 12) return 12;
  return b;
}
NOINLINE Triple turn(Triple t, uint n) { t.rest[n % 9] = n, t.second ^= n, t.first = choose(t.first, 3, n >> 1); return t; }
NOINLINE $T16 reverse($T16 v, $T16 w, $T16 u, uint n) { return n & 2 ? v.sfedcba9876543210 : n & 4 ? w : u; }
// The functions do not ask for the group's id: to find it, those that 22.43 compiles for PVC overwrite other registers.
NOINLINE void set($T *own, local uint *lent, global uint *to, uint n) { own[n & 3] = n & 63, lent[lid] = n, atomic_add(to, get_local_size(0)); }
NOINLINE uint across(local uint *lent) { barrier(CLK_LOCAL_MEM_FENCE); return lent[63 - lid]; }
#ifdef REFERENCE
static uint fibonacci(uint n) { uint a = 0, b = 1; while (n--) b += a, a = b - a; return a; }
#else
NOINLINE uint fibonacci(uint n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
#endif
KERNEL(test) {
  INPUTS
  uint n = ARRAY(uchar, 3)[i] + i;
  CASE $T: choose(a, b, n)
  CASE $T: n & 4 ? choose(x, c, i) : n & 8 ? choose(a, x, seven) : a
  Triple t = {a, n, {1, 2, 3, 4, 5, 6, 7, 8, 9}};
  for (uint k = 0; k < n % 3; k++) t = turn(t, n + k);
  CASE $T: t.first
  CASE long: t.second + t.rest[i % 9]
  CASE $T4: reverse(vload16(i % 32, ARRAY($T, 3)), a, b, n).s05af
  $T own[4] = {a, b, c, x};
  set(own, lent, totals + (n & 7), n);
  CASE $T: own[i & 3]
  CASE uint: across(lent)
  CASE uint for int: fibonacci(n % 7)
}
