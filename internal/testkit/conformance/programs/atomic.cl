// Atomics whose order cannot matter: many on one word, or one on a word of its own.
// types: int uint long ulong
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define ALL(to) \
  atom_add(to, a), atom_sub(to + 1, x), atom_inc(to + 2), atom_dec(to + 3), atom_min(to + 4, x), atom_max(to + 5, x), \
  atom_or(to + 6, a & b & x), atom_xor(to + 7, x), atom_and(to + 8, a | 5), atom_add(to + 9 + (x & 3), b), x & 4 ? atom_max(to + 13 + (a & 1), c) : 0
#define PLACE_local (each + lid)
#define PLACE_global own
KERNEL(test) {
  INPUTS
  global $T *sums = (global $T *)out;
  ALL(sums);
  CASE $T: a
  global $T *own = &RESULT($T, 1024);
  CASE $T: atom_[[add sub xchg min max and or xor]](own, b)
  CASE $T: atom_[[inc dec]](own)
  CASE $T: atom_cmpxchg(own, [[a b]], c)
  for ($T seen = 0, old; (old = atom_cmpxchg(sums + 20, seen, seen + (x & 255))) != seen;) seen = old;
#if $BITS == 32
  local $T shared[16], each[64];
  if (lid < 16) shared[lid] = lid == 8 ? -1 : 0;
  each[lid] = a;
  barrier(CLK_LOCAL_MEM_FENCE);
  ALL(shared);
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  CASE $T for int,uint: shared[lid & 15]
  CASE $T for int,uint: atomic_[[add sub xchg min max and or xor]](each + lid, b)
  CASE $T for int,uint: atomic_cmpxchg(each + lid, b, c)
  CASE $T for int,uint: atomic_[[inc dec]](each + lid)
  CASE uint for int,uint: as_uint(atomic_xchg(([[local global]] float *)PLACE_$1, 1.5f))
}
