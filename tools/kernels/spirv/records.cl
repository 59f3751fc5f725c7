// Structs as values: nested, over-aligned, empty, returned, chosen, zeroed, sorted, and copied from constant tables.
// RUN-WITH: settings skip=pocl
typedef struct { float2 low, high; } Box;
typedef struct { char kind; Box box; short marks[3]; long id; } Shape;
typedef struct { ushort key; uchar value; } Entry;
typedef struct { uchar mode; Entry first; float4 tint; int steps[5]; } Settings;
typedef struct { char tag; int wide __attribute__((aligned(32))); } Spaced;
typedef struct __attribute__((packed)) { char tag; float4 colour; short2 at; } Tight;
typedef struct {} Nothing;
typedef struct { bool valid; Nothing nothing; union { int whole; float real; char text[6]; } as; } Variant;
typedef struct { uint count; uint items[]; } List;

constant Variant DEFAULTS[3] = { { true, {}, { .real = 2.5f } }, { false, {}, { .text = "hello" } }, { true } };
constant Tight TIGHT[2] = { { 1, (float4)(1, 2, 3, 4), (short2)(5, 6) }, { 7, (float4)(8), (short2)(-9, 10) } };
constant Spaced SPACED[2] = { { 3, 400 }, { 5, 600 } };
constant int SPARSE[200] = { [2] = 5, [7] = -1 };
constant float3 AXES[3] = { (float3)(1, 0, 0), (float3)(0, 2, 0), (float3)(0, 0, 3) };

__attribute__((noinline)) Box hull(Box a, Box b) { return (Box){ fmin(a.low, b.low), fmax(a.high, b.high) }; }
__attribute__((noinline)) Entry lesser(Entry a, Nothing unused, Entry b) { return a.key < b.key ? a : b; }
__attribute__((noinline)) char signed_byte(char c, ushort u, bool flip) { return flip ? c - u : c >> 1; }

__attribute__((noinline)) Variant bumped(Variant v)
{
    v.valid = !v.valid;
    v.as.text[1]++;
    return v;
}

kernel void shapes(global const Shape *in, global Shape *out)
{
    size_t i = get_global_id(0);
    Shape a = in[i], b = in[i + 1], none = { 0 }, all[3] = { a, none, b };
    Shape chosen = all[(uchar)a.kind % 3];
    chosen.box = hull(chosen.box, hull(a.box, (Box){ -1, 1 }));
    chosen.kind = signed_byte(a.kind, b.marks[1], a.id < b.id) / 3;
    out[i] = b.kind & 1 ? chosen : none;
}

kernel void sort(global const Entry *in, global Entry *out)
{
    size_t i = get_global_id(0);
    Entry row[8];
    for (int k = 0; k < 8; k++) {
        Entry next = in[8 * i + k];
        int at = 0;
        while (at < k && row[at].key <= next.key)
            at++;
        for (int m = k; m > at; m--)
            row[m] = row[m - 1];
        row[at] = next;
    }
    for (int k = 0; k < 8; k++)
        out[8 * i + k] = k & 1 ? row[k] : lesser(row[k], (Nothing){}, in[k]);
}

kernel void settings(Settings s, char small, ulong large, float3 by, global float4 *out)
{
    size_t i = get_global_id(0);
    int *step = &s.steps[i % 5];
    *step += i;
    out[i] = s.tint * (float)(s.steps[2] + s.first.key + s.first.value * s.mode) + (float4)(by, small + large);
}

kernel void layouts(global const uint *in, global int *out, global Tight *tight)
{
    size_t i = get_global_id(0);
    Variant v = bumped(DEFAULTS[in[i] % 3]);
    Spaced spaced[2] = { SPACED[in[i] & 1], { 9, in[i + 1] >> 1 } };
    const short primes[6] = { 2, 3, 5, 7, 11, 13 }, squares[6] = { 0, 1, 4, 9, 16, 25 };
    const short *table = in[i] & 8 ? primes : squares;
    char name[12] = "bitlathe";
    name[in[i] % 11] = '?';
    out[4 * i] = v.valid + 2 * v.as.text[1] + v.as.text[3];
    out[4 * i + 1] = spaced[in[i] >> 1 & 1].wide + (int)((uintptr_t)&spaced[1].wide & 31);
    out[4 * i + 2] = table[in[i + 1] % 6] + SPARSE[in[i] & 7] + name[in[i + 2] % 12] + (int)AXES[in[i] % 3].y;
    out[4 * i + 3] = ((global const List *)in)->items[i];
    tight[i] = TIGHT[in[i] & 1];
    tight[i].colour.z += 1;
}

// The optimiser turns these loops into fills, copies and moves in each address space.
kernel void idioms(global const int *restrict in, constant int *fixed, global int *restrict out, local int *shared, int n)
{
    size_t i = get_global_id(0);
    local int *row = shared + 16 * get_local_id(0);
    int own[32];
    out += 64 * i;
    for (int k = 0; k < 32; k++)
        own[k] = -1;
    for (int k = 0; k < n; k++)
        own[k] = fixed[k + 3];
    for (int k = 0; k < 16; k++)
        row[k] = 0;
    for (int k = 0; k < n / 2; k++)
        row[k] = in[i + k];
    for (int k = 0; k < n; k++)
        out[k] = out[k + 2];
    for (int k = n; k > 0; k--)
        out[k + 1] = out[k];
    for (int k = 0; k < 16; k++)
        out[32 + k] = row[k];
    for (int k = 0; k < 16; k++)
        out[48 + k] = own[k + (in[i] & 15)];
}
