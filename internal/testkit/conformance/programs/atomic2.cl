// The atomics of OpenCL C 2.0, with orders and scopes, through generic pointers too.
// needs: CL2.0
// types: int uint
#ifdef REFERENCE
#define atomic_$T $T
#define generic global
#endif
KERNEL(test) {
  INPUTS
  CASE $T: a
  global atomic_$T *own = (global atomic_$T *)&RESULT($T, 1024);
  local atomic_$T each[64];
  $T model = a, old, expected = b;
#ifndef REFERENCE
  atomic_init(each + lid, a);
  atomic_$T *either = i & 1 ? (atomic_$T *)own : (atomic_$T *)(each + lid);
#endif
  CASE $T: atomic_fetch_[[min max]](either, b) ORACLE (old = model, model = $1(model, b), old)
  CASE $T: atomic_fetch_add_explicit(either, c, memory_order_[[relaxed acq_rel]], memory_scope_[[work_group device]]) ORACLE (old = model, model += (uint)c, old)
  CASE $T: atomic_exchange(either, x) ORACLE (old = model, model = x, old)
  CASE $T: (atomic_store(either, a), atomic_load(either)) ORACLE model = a
  CASE int: atomic_compare_exchange_strong(either, &expected, c) ORACLE (old = model == expected, expected = model, model = old ? c : model, old)
  CASE $T: expected
  CASE $T: atomic_load_explicit(either, memory_order_acquire, memory_scope_device) ORACLE model
  CASE $T: (atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device), atomic_store(own, x), x) ORACLE *own = x
  CASE $T: ctz(x) ORACLE popcount(($T)(~x & (x - 1u)))
}
