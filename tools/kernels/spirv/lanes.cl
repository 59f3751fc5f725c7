// Vectors of every length: swizzles, casts between them, selects, shuffles, loads and stores, and integer builtins.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef union { long16 longs; int16 ints[2]; uchar16 bytes[8]; float8 reals[4]; } Block;
typedef union { float3 point; uint words[4]; ushort8 shorts; ulong2 pair; } Cell;

kernel void swizzles(global const int16 *in, global int16 *out)
{
    size_t i = get_global_id(0);
    int16 v = in[i];
    int3 three = v.s07e;
    v.even = v.hi ^ v.odd;
    v.s159 = three.zxy >> three.xxy;
    v.lo.hi = (int4)(three.hi.x, three);
    v[in[i + 1].s0 & 15] = v[in[i + 1].s1 & 15];
    out[i] = v.sfedcba9876543210 < 0 ? v : ~v;
}

kernel void casts(global const uint8 *in, global uint *out)
{
    size_t i = get_global_id(0);
    uint8 v = in[i];
    out += 8 * i;
    out[0] = as_uchar16(v.hi).sb + as_ushort16(v).s9;
    out[1] = (uint)(as_ulong4(v).z >> 24);
    out[2] = (uchar)v.s5 + (ushort)(v.s6 >> 16) + (uchar)(v.s7 >> 8);
    out[3] = as_uint(as_uchar4(v.s0).wzyx);
    out[4] = as_char3(v.s1).z + as_short3(v.s23).y;
    out[5] = as_uint3(as_float4(v.lo).xyz).z;
    out[6] = as_uint(convert_uchar4(v.hi)) + (uchar)as_ulong4(v).w;
    out[7] = (v.s0 == 1 & v.s1 == 1 & v.s2 == 1) + 2 * (v.s4 > 9 | v.s5 > 9 | v.s6 > 9);
}

kernel void unions(global const long16 *in, global int16 *out, global float3 *points)
{
    size_t i = get_global_id(0);
    Block b = { in[i] };
    Cell c;
    b.bytes[3] += b.bytes[6];
    b.ints[1].s3 ^= b.bytes[0].s5;
    out[i] = b.ints[0] ^ b.ints[1] ^ (int)b.longs.s7;
    c.pair = as_ulong2(b.bytes[2]) & 0x3fffffff3fffffff;
    c.shorts.s2 = c.words[0];
    points[i] = c.point;
}

kernel void choices(global const char8 *in, global const float8 *reals, global char8 *out, global double8 *wide)
{
    size_t i = get_global_id(0);
    char8 a = in[i], b = in[i + 1];
    float8 x = reals[i], y = reals[i + 1];
    out[4 * i] = (a && b) + (!a || b > (char)3) * (char)2 + select(a, b, a ^ b);
    out[4 * i + 1] = bitselect(a, b, in[i + 2]) ^ (any(a) ? a : b) ^ (char8)(all(a | b));
    out[4 * i + 2] = shuffle(a.lo, as_uchar8(b)) ^ shuffle2(a, b, as_uchar8(in[i + 2]));
    out[4 * i + 3] = convert_char8(x < y) ^ a / (b & (char)63 | (char)1) ^ a << b;
    wide[i] = select(convert_double8(x), (double8)(y.s3), convert_long8(a)) + convert_double8(a.s0 ? x : -y);
}

kernel void integers(global const short3 *in, global short3 *out, global ulong3 *wide)
{
    size_t i = get_global_id(0);
    short3 a = in[i], b = in[i + 1], c = in[i + 2];
    ushort3 u = as_ushort3(a), v = as_ushort3(b);
    out[4 * i] = add_sat(a, b) ^ sub_sat(b, c) ^ hadd(a, c) ^ rhadd(a, b) ^ mad_sat(a, b, c) ^ mad_hi(a, b, c);
    out[4 * i + 1] = as_short3(abs(a) ^ abs_diff(a, b) ^ add_sat(u, v) ^ mul_hi(u, v) ^ hadd(u, v) ^ min(u, v.x));
    out[4 * i + 2] = clamp(a, (short)-99, (short)700) ^ rotate(a, b) ^ clz(b) ^ popcount(c) ^ max(a, c.y);
    out[4 * i + 3] = upsample(convert_char3(a), convert_uchar3(b)) ^ convert_short3(mad24(convert_int3(a), 77, 5));
    wide[i] = mul_hi(wide[i], upsample(upsample(u, v), upsample(v, u))) ^ convert_ulong3_sat(a);
}

kernel void transfers(global const short *in, constant uchar *fixed, global short *out, local short *shared)
{
    size_t i = get_global_id(0), lane = get_local_id(0);
    short own[19];
    vstore16(vload16(0, in + i), 0, own + 1);
    vstore3(vload3(i, in), lane, shared);
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore8(vload8(0, own + 1 + (i & 7)) ^ convert_short8(vload8(lane, fixed + 1)), 2 * i, out);
    vstore3(vload3(63 - lane, shared) ^ vload2(3, own).xyx, 0, out + 16 * i + 9);
}
