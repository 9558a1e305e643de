#pragma OPENCL FP_CONTRACT OFF
#ifndef REFERENCE
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#if defined SIMD && !defined REFERENCE
#define WIDTH __attribute__((intel_reqd_sub_group_size(SIMD)))
#else
#define WIDTH
#endif
#ifdef REFERENCE
#define NOINLINE static
#else
#define NOINLINE __attribute__((noinline))
#endif

typedef struct { char c; short s; int n; long l; uchar bytes[5]; uint4 v; } Record;

#define TYPED_KERNEL(name, type) WIDTH kernel void name(global const uchar *in, global type *results, local uint *lent, uint seven, Record record)
#define KERNEL(name) TYPED_KERNEL(name, uchar)
#define out ((global uchar *)results)
#define i get_global_id(0)
#define lid get_local_id(0)
#define totals ((global uint *)out)
#define ARRAY(type, n) ((global const type *)(in + 4096 * n))
#define INPUT(type, n) ARRAY(type, n)[i % (512 / vec_step(type))]
#define INPUT_HALVES(lanes, n) vload_half##lanes(i % (512 / vec_step(float##lanes)), ARRAY(half, n))
#define RESULT(type, offset) ((global type *)(out + offset))[i]

constant ushort table[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 65535};
