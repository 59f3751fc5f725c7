// Hashes, checksums and multiword arithmetic, in which the optimiser finds wide products, carries and narrow vectors.
#define PUT(value) (*out = (value), out += get_global_size(0))
#define START size_t i = get_global_id(0); out += i
typedef struct { uchar r, g, b; } Pixel;
typedef struct { ushort x, y, z; } Voxel;
typedef struct { ulong low, high; } Wide;

static ulong high_product(ulong a, ulong b)
{
    ulong a0 = (uint)a, a1 = a >> 32, b0 = (uint)b, b1 = b >> 32;
    ulong first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (uint)first;
    return a1 * b1 + (first >> 32) + (second >> 32);
}

static Wide wide_sum(Wide a, Wide b)
{
    Wide sum = { a.low + b.low, a.high + b.high };
    sum.high += sum.low < a.low;
    return sum;
}

kernel void multiword(global const Wide *in, global ulong *out)
{
    START;
    Wide a = in[i], b = in[i + 1], sum = wide_sum(a, b);
    long s;
    PUT(high_product(a.low, b.high));
    PUT(sum.low ^ sum.high);
    PUT(a.high != b.high ? a.high < b.high : a.low < b.low);
    PUT(__builtin_mul_overflow((long)a.low, (long)b.low >> (a.high & 63), &s)); PUT(s);
    PUT(__builtin_mul_overflow(a.low, (long)b.low >> (a.high & 63), &s)); PUT(s);
    PUT(__builtin_sub_overflow(a.low, (long)b.low, &s)); PUT(s);
    PUT(a.low / (b.low >> 9 | 1) + (long)a.high % 1000003);
}

kernel void series(global const uint *in, global ulong *out)
{
    START;
    uint n = in[i] & 255;
    uchar tiny = 0;
    ushort small = 1;
    ulong cubes = 0, fourths = 0;
    for (uchar k = 0; k < n; k++)
        tiny += k * k;
    for (ushort k = 0; k < n; k++)
        small += k * k * k;
    for (ulong k = 0; k < n; k++)
        cubes += k * k * k, fourths += k * k * k * k;
    PUT(tiny); PUT(small); PUT(cubes); PUT(fourths);
}

kernel void bit_loops(global const uint *in, global uint *out)
{
    START;
    uint v = in[i], ones = 0, length = 0, mirrored = 0, crc = in[i + 1];
    uchar b = v, small = v >> 8;
    for (uint w = v; w; w &= w - 1)
        ones++;
    for (uint w = v; w; w >>= 1)
        length++;
    for (int k = 0; k < 32; k++)
        mirrored |= (v >> k & 1) << (31 - k);
    for (int k = 0; k < 8; k++)
        crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    for (int k = 0; k < 8; k++)
        small = small << 1 ^ (small & 0x80 ? 7 : 0);
    b = b << 4 | b >> 4;
    b = (b & 0x33) << 2 | (b >> 2 & 0x33);
    b = (b & 0x55) << 1 | (b >> 1 & 0x55);
    PUT(ones); PUT(length); PUT(mirrored); PUT(crc); PUT(small); PUT(b);
    PUT((v & 1) << 3 | (v & 2) << 1 | (v & 4) >> 1 | (v & 8) >> 3);
    PUT((ushort)(v << 8) | (uchar)(v >> 8));
    PUT((v & 255) << 16 | (v & 0xff00) | (v >> 16 & 255));
    PUT((ushort)((ushort)v << 3 | (ushort)v >> 13));
    PUT((int)(v << 20) >> 20);
    PUT((v ^ v >> 1 ^ v >> 2 ^ v >> 3) & 1);
}

kernel void pixels(global const Pixel *in, global Pixel *out, global Voxel *voxels)
{
    size_t i = get_global_id(0);
    Pixel a = in[i], b = in[i + 1], kept = a.r > b.g ? a : b;
    Voxel v = voxels[2 * i];
    kept.g = (a.g + b.g + 1) >> 1;
    kept.b = a.b + b.b > 255 ? 255 : a.b + b.b;
    out[i] = kept;
    voxels[2 * i] = voxels[2 * i + 1];
    v.y += a.r;
    voxels[2 * i + 1] = v;
}

// Loops over bytes and shorts fit the 32-bit registers that the vectorisers assume for this target.
kernel void narrow_loops(global const uchar *restrict in, global uchar *restrict out, global short *restrict sums, int n)
{
    size_t i = get_global_id(0);
    uchar most = 0, parity = 0, differ = 0;
    short sum = 0;
    bool any_zero = false;
    in += 32 * i, out += 64 * i;
    for (int k = 0; k < n; k++)
        out[k] = in[k] > in[k + 1] ? in[k] - in[k + 1] : in[k + 1] - in[k];
    for (int k = 0; k < n; k++)
        out[63 - k] = in[2 * k] + in[2 * k + 1];
    for (int k = 0; k < n; k++)
        most = in[k] > most ? in[k] : most, parity ^= in[k], differ += in[k] != in[k + 2];
    for (int k = 0; k < n; k++)
        sum += (char)in[k] * 3, any_zero |= !in[k];
    sums[2 * i] = sum + any_zero;
    sums[2 * i + 1] = most + 256 * (parity ^ differ);
}

kernel void gather_bytes(global const uchar *in, global ulong *out)
{
    START;
    global const uchar *p = in + 8 * i;
    ulong five = 0, seven = 0;
    __builtin_memcpy(&five, p, 5);
    for (int k = 0; k < 7; k++)
        seven = seven << 8 | p[k];
    PUT(five); PUT(seven);
    PUT(p[0] | p[1] << 8 | p[2] << 16);
    PUT(p[0] == p[8] && p[1] == p[9] && p[2] == p[10]);
    PUT((p[0] > p[1]) - (p[0] < p[1]));
}
