// Each work-group reverses its part of data.
kernel void reverse(global float *data, local float *tile) {
    int i = get_local_id(0), last = get_local_size(0) - 1;
    tile[i] = data[get_global_id(0)];
#ifndef RACY
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    data[get_global_id(0)] = tile[last - i];
}
