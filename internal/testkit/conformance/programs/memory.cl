// Address spaces, private arrays, structs and the work-item functions.
// types: uchar short uint long float
typedef struct { char tag; $T value; ushort list[3]; } Item;
typedef struct __attribute__((packed)) { char tag; $T value; long wide; } Packed;
typedef union { $T value; uchar bytes[8]; ulong whole; } Bits;
constant Item items[3] = {{1, 2, {3, 4, 5}}, {-6, 7, {8, 9, 10}}, {11, 12, {13, 14, 65535}}};
constant char text[] = "conformance";
KERNEL(test) {
  INPUTS
  uint n = ARRAY(uchar, 3)[i] + i;
  $T few[4] = {a, b, c, x}, some[24], many[300], grid[5][6];
  for (int k = 0; k < 24; k++) some[k] = ARRAY($T, 3)[(i + k) & 511];
  for (int k = 0; k < 300; k++) many[k] = k & 127;
  for (int k = 0; k < 30; k++) grid[k / 6][k % 6] = k + lid;
  few[n & 3] = x, some[n % 24] = a, some[seven] = b, many[n % 300] = c, grid[n % 5][seven - 3] = x;
  CASE $T: [[few[i&3] some[i%24] some[seven+1] many[i%300] many[n%300] grid[i%5][n%6] ]]
  Item own[3] = {items[n % 3], items[1], {n, x, {n, i, 2}}}, zeroed[8] = {0};
  own[i % 3].list[n % 3] = i;
  zeroed[n & 7] = own[n % 3];
  CASE $T: [[own[n%3] items[i%3] zeroed[i&7] ]].value
  CASE int: [[own[n%3] items[i%3] zeroed[i&7] ]].list[i % 3] + $1.tag
  CASE $T: ARRAY(Packed, 3)[i % 100].value
  CASE long: ARRAY(Packed, 3)[i % 100].wide
  Bits bits = {.whole = 0x0123456789abcdef};
  bits.bytes[n & 7] = i;
  CASE ulong: bits.whole
  CASE long: [[record.c record.s record.n record.l record.bytes[n%5] record.v.z text[n%12] table[n&15] ]]
  local Item shared[64];
  local $T copied[64];
  shared[lid] = own[2];
  lent[lid] = n;
  event_t done = async_work_group_copy(copied, ARRAY($T, 3) + get_group_id(0), 64, 0);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE);
  CASE $T: [[shared[n&63].value copied[n&63] ]]
  CASE uint: lent[63 - lid] + shared[lid ^ 1].list[n % 3]
  barrier(CLK_LOCAL_MEM_FENCE);
  done = async_work_group_strided_copy(copied, ARRAY($T, 1), 50, 3, 0);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE);
  prefetch(ARRAY($T, 2) + i, 4);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  CASE $T: copied[lid]
  CASE $T: *(n & 1 ? ARRAY($T, 0) + i : ARRAY($T, 3) + lid)
  CASE ulong: get_[[global_id local_id group_id global_size local_size num_groups global_offset]]([[0 1 n%3]])
  CASE uint: get_work_dim()
}
