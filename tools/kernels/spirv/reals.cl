// Floating-point idioms that become intrinsics, conversions in every mode, half storage, old atomics and printf.
// RUN-WITH: tally in=-1000..1000
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define PUT(value) (*out = (value), out += get_global_size(0))
#define START size_t i = get_global_id(0); out += i

kernel void idioms(global const float *in, global const uint *bits, global float *out)
{
    START;
    float a = in[i], b = in[i + 1], raw = as_float(bits[i]);
    int exponent;
    PUT(as_float(as_uint(a) & 0x7fffffff));
    PUT(as_float((as_uint(a) & 0x7fffffff) | (as_uint(b) & 0x80000000)));
    PUT((bits[i] & 0x7f800000) == 0x7f800000);
    PUT(raw != raw || raw == INFINITY || raw == -INFINITY);
    PUT(__builtin_isnormal(raw) + 2 * __builtin_isinf(raw) + 4 * !!__builtin_signbit(raw) + 8 * __builtin_isfinite(raw));
    PUT(__builtin_fminf(raw, a) < 1);
    PUT(__builtin_floorf(a) + __builtin_ceilf(b) + __builtin_roundf(a * 3) + __builtin_rintf(b * 5) + __builtin_truncf(a));
    PUT(__builtin_fmodf(a * 9, 1.25f) + __builtin_sqrtf(a * a) + __builtin_powif(a, 3));
    PUT(__builtin_ldexpf(a, bits[i] & 7));
    PUT(frexp(a, &exponent)); PUT(exponent);
    PUT(a * 100 > 127 ? 127 : a * 100 < -128 ? -128 : (char)(a * 100));
    PUT((float)(a > b) - (double)(bool)(int)b + (ulong)fabs(a * 1e15f) % 1000);
}

kernel void conversions(global const long2 *in, global const double2 *reals, global ulong2 *out)
{
    START;
    long2 v = in[i] >> (in[i + 1] & 63);
    ulong2 u = as_ulong2(v);
    double2 x = reals[i] * convert_double2(v);
    PUT(convert_ulong2(as_uint2(convert_float2_rtz(v)) ^ as_uint2(convert_float2_rtp(u))));
    PUT(as_ulong2(convert_double2_rtn(v)) ^ as_ulong2(convert_double2_rte(u)));
    PUT(convert_ulong2(as_uint2(convert_float2_rtp(x)) + as_uint2(convert_float2_rtn(x))));
    PUT(convert_ulong2_sat(x) ^ as_ulong2(convert_long2_sat_rtp(x)));
    PUT(convert_ulong2(convert_char2_sat_rte(x)) ^ convert_ulong2(convert_ushort2_sat_rtn(x)) << 8);
    PUT(convert_ulong2(convert_char2_sat(u)) ^ convert_ulong2(convert_uint2_sat(v)) << 8);
    PUT(convert_ulong2(convert_short2_sat(v)) ^ convert_ulong2(convert_uchar2_sat(u)) << 16);
    PUT(convert_ulong2_sat(convert_char2(v)) ^ as_ulong2(convert_long2_sat(convert_uint2(v))) << 8);
    PUT(convert_ulong2_sat(v) ^ as_ulong2(convert_long2_sat(u)) >> 1);
    PUT(convert_ulong2(convert_int2_sat(convert_uchar2(v))) ^ convert_ulong2(convert_uint2_sat(convert_short2(v))) << 8);
}

kernel void second_results(global const double3 *in, global double3 *out, global int3 *ints, local double3 *shared)
{
    size_t i = get_global_id(0);
    local double3 *slot = shared + get_local_id(0);
    double3 a = in[i], whole;
    int3 signs;
    out[4 * i] = modf(a, &whole) + sincos(a, slot) + fract(a, out + 4 * i + 1);
    out[4 * i + 2] = whole + *slot + lgamma_r(fabs(a) + 1, &signs) + frexp(a, ints + 2 * i) + ldexp(a, 3);
    out[4 * i + 3] = step(0.5, a) + smoothstep(-1.0, 2.0, a) + mix(a, whole, 0.25) + clamp(a, -1.0, 1.0) + min(a, 0.0);
    ints[2 * i + 1] = signs + ilogb(a) + convert_int3(isnan(nan((ulong3)i)));
}

kernel void halves(global const float8 *in, global ushort *packed, global half4 *out, constant ushort *fixed)
{
    size_t i = get_global_id(0);
    global half *row = (global half *)packed + 32 * i;
    ushort own[8];
    vstore_half8(in[i], 0, (half *)own);
    vstore_half2_rtz(convert_double2(in[i].s01), 0, row);
    vstorea_half8_rte(vload_half8(0, (half *)own), 1, row);
    vstore_half3(in[i].s567, 6, row);
    half4 h = convert_half4(in[i].lo), g = vload4(2, row);
    out[i] = select(h * g, fma(h, g, (half4)1), h < g) + (half)(fixed[i] & 3) + convert_half4(isnan(h)) + dot(h, (half4)0.25h);
}

kernel void tally(global const int *in, global int *ints, global uint *uints, global long *longs, global float *reals)
{
    local int least, count;
    local ulong sum;
    size_t i = get_global_id(0);
    if (get_local_id(0) == 0)
        least = INT_MAX, count = 0, sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_min(&least, in[i]);
    in[i] & 1 ? atomic_inc(&count) : atomic_dec(&count);
    atom_add(&sum, (ulong)in[i]);
    atomic_min(uints, (uint)in[i]); atomic_max(uints + 1, (uint)in[i]); atomic_xor(uints + 2, in[i]);
    atom_min(longs, (long)in[i] << 50); atom_sub(longs + 1, (long)in[i]); atom_or(longs + 2, 1L << (in[i] & 63));
    reals[i + 200] = atomic_xchg(reals + i, 1.5f);
    read_mem_fence(CLK_GLOBAL_MEM_FENCE);
    write_mem_fence(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ints[i] = least + count + (int)sum;
    longs[i + 3] = atom_cmpxchg(longs + 200 + i, longs[200 + i], 5L) ^ atom_xchg(longs + 400 + i, 6L);
}

kernel void print(global const int *in, global const float4 *reals)
{
    uint i = get_global_id(0);
    int v = in[i];
    if (i % 40)
        return;
    printf("plain\n");
    printf("%s\n", "only a string");
    printf("%u: %hhd %hu %ld %5o %-4x| %%\n", i, (char)v, (ushort)v, (long)v << 7, v & 511, v & 255);
    printf("%u: %.2v4hlf %v2hhx %v3hd %e %g\n", i, reals[i], as_uchar4(v).xy, (short3)(v, 1, 2), reals[i].x, (double)v);
    if (v & 1)
        printf("%u is odd\n", i);
    else
        printf("%u is even\n", i);
}
