// Everything that the driver has to link or supply. Built with -cl-std=CL2.0, and where the name
// says indirect with -igc_opts 'FunctionControl=4', which calls each function through a relocation.

constant int table[4] = {10, 20, 30, 40};
global int counter = 5;
global int *global pointer = &counter;
global int zeros[64];

// Recursion needs a stack, and these ids then come from the implicit arguments.
__attribute__((noinline)) int descend(int depth) {
    if (depth == 0) return get_global_offset(0) + 16 * get_group_id(0) + get_local_id(0) + 100 * get_local_id(1) + 1000 * get_local_size(0) + 10000 * get_num_groups(0);
    return (descend(depth - 1) ^ 1) + table[depth & 3];
}

__attribute__((noinline)) int twice(int x) { return 2 * x; }
__attribute__((noinline)) int negated(int x) { return -x; }

kernel void linked(global int4 *out, global int *absent) {
    int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1);
    out[y * get_global_size(0) + x] = (int4)(descend(x % 3), x & 1 ? twice(x) : negated(x), *pointer + zeros[x] + (absent != 0), get_enqueued_local_size(0));
    if (x == 0) printf("%d\n", y);
}
