// Loops that are unrolled whole or marked for vectorising. The vectorisers then make vectors of 32 lanes and more,
// vectors of pointers, and integers that are as wide as a vector.
// RUN-WITH: marked* in=-1000..1000
#define PUT(value) (*out = (value), out += get_global_size(0))
#define START size_t i = get_global_id(0); out += i
#define EACH(count) _Pragma("unroll") for (int k = 0; k < count; k++)
typedef struct { global const uint *first, *last; } Range;

kernel void sums(global const uint *in, global uint *out)
{
    START;
    global const uint *row = in + 64 * i;
    uint sum = 0, dot = 0, mixed = 0, most = 0, odd = 0;
    EACH(32) sum += row[k];
    PUT(sum);
    EACH(64) dot += row[k] * row[k + 64];
    PUT(dot);
    EACH(48) mixed ^= row[k + 1] >> (k & 7);
    PUT(mixed);
    EACH(24) most = row[k + 2] > most ? row[k + 2] : most;
    PUT(most);
    EACH(7) odd |= row[k + 3] << k;
    PUT(odd);
}

kernel void blocks(global const uchar *a, global const uchar *b, global uint *out)
{
    START;
    uint distance = 0, equal = 0, mask = 0, long_sum = 0;
    bool same = true, any_high = false;
    a += i, b += i;
    EACH(64) distance += a[k] > b[k] ? a[k] - b[k] : b[k] - a[k];
    PUT(distance);
    EACH(32) equal += a[k + 1] == b[k + 1];
    PUT(equal);
    EACH(32) same &= (a[k + 2] & 1) <= (b[k + 2] | 1);
    PUT(same);
    EACH(64) any_high |= a[k + 3] == 77;
    PUT(any_high);
    EACH(32) mask |= (uint)(a[k + 4] > 127) << k;
    PUT(mask);
    EACH(256) long_sum += a[k + 5];
    PUT(long_sum);
    equal = 0;
    EACH(256) equal += a[k + 6] < b[k + 6];
    PUT(equal);
}

kernel void reals(global const float *in, global float *out)
{
#pragma clang fp reassociate(on)
    START;
    float energy = 0;
    EACH(32) energy += __builtin_fabsf(in[i + k]) * in[i + k + 1] * in[i + k + 1];
    PUT(energy);
}

kernel void ranges(global const uint *in, global uint *out)
{
    START;
    Range r[4];
    global const uint *p[8];
    uint sum = 0, count = 0;
    EACH(4) r[k] = (Range){ in + (in[i + k] & 15), in + (in[i + k + 4] & 31) };
    EACH(8) p[k] = in + (in[i + k] & 3);
    for (uint turn = in[i] & 7; turn; turn--) {
        EACH(8) count += p[k] == in + turn;
        EACH(4) sum += r[k].first < r[k].last, r[k].first += 2, r[k].last++;
    }
    PUT(sum + *r[in[i] & 3].first + *p[in[i] & 7]);
    PUT(count);
    PUT((r[0].first != r[0].last) & (r[1].first != r[1].last) & (r[2].first != r[2].last) & (r[3].first != r[3].last));
}

kernel void marked(global const int *restrict in, global int *restrict out, int n)
{
    size_t i = get_global_id(0);
    global const int *places[32];
    int sum = 0, last = -1;
    out += 64 * i;
#pragma clang loop vectorize_width(4) interleave_count(2)
    for (int k = 0; k < n; k++)
        if (in[i + k] > 0)
            out[k] = 1000 / in[i + k];
#pragma clang loop vectorize_width(32)
    for (int k = 0; k < 4 * n; k++)
        sum += in[k + i] * k, last = in[k + i] > 900 ? k : last;
#pragma clang loop vectorize_width(4)
    for (int k = 0; k < n; k++)
        places[k] = in + 3 * k;
    out[40] = sum + last + *places[i & 7];
}
