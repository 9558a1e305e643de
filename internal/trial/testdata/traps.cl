// Built for xe2 by ocloc 26.27 with -cl-kernel-arg-info: old.bin with -DV=1 -DK=-5, and new.bin with -DV=9 -DK=100.

// The fourth lane of a float3 is padding only if the kernel takes it for that.
kernel void fourth_lane(global float3 *p, global const float *q) {
    int i = get_global_id(0);
    ((global float *)p)[i] = q[i] + (i % 4 == 3 ? V : 1);
}

// One guess gives n the value 100.
kernel void endless(global int *out, int n) {
    volatile global int *p = out + get_global_id(0);
    do *p = 7; while (n == K);
}
