#ifndef RIGHT
#define RIGHT 0.25f
#endif

kernel void blur(global const float *in, global float *out, int n) {
    int i = get_global_id(0);
    float left = 0.25f * in[max(i - 1, 0)];
    float right = RIGHT * sqrt(fabs(in[min(i + 1, n)]));
    out[i] = fmax(left + 0.5f * in[i], right);
}
