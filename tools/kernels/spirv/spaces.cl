// OpenCL C 2.0: pointers that are tested for their address space, variables at program scope, blocks, atomics of every
// type, and the work-group functions.
// RUN-WITH: * std=CL2.0
// RUN-WITH: collectives in=-1000..1000 tolerance=1e-4
// RUN-WITH: planes global=8,8,4 local=4,4,2
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
typedef struct Link { struct Link *next; int value; } Link;
typedef struct { int a[5]; float b; } Bundle;

global Link tail = { 0, 30 }, middle = { &tail, 20 };
static Link head = { &middle, 10 };
int *global anywhere[2] = { &tail.value, &middle.value };
static atomic_int tickets = ATOMIC_VAR_INIT(5);
static bool is_ready;

// After inlining, the arm that is not taken casts straight from one named address space to another.
static int tagged(int *p)
{
    if (to_global(p))
        return *(global int *)p + 1;
    if (to_local(p))
        return *(local int *)p + 2;
    return *(private int *)p + 3;
}

static int by_kind(const int *p, int kind) { return kind ? *(local const int *)p : *(global const int *)p; }
__attribute__((noinline)) void copy_bundle(Bundle *to, const Bundle *from) { *to = *from; }
__attribute__((noinline)) void clear(int *p, int n) { for (int k = 0; k < n; k++) p[k] = 0; }

kernel void which_space(global int *in, global int *out)
{
    local int shared[64];
    size_t i = get_global_id(0), lane = get_local_id(0);
    int own = in[i] >> 3, *none = 0;
    in[i] >>= 2;
    shared[lane] = i;
    out[3 * i] = tagged(in + i) ^ tagged(shared + lane) ^ tagged(&own);
    out[3 * i + 1] = by_kind(in + i, lane > 100) ^ by_kind(shared + lane, lane < 100);
    int *p = own & 1 ? &own : none;
    out[3 * i + 2] = (p == NULL) + 2 * (p == &own) + 4 * (get_fence(in + i) == CLK_GLOBAL_MEM_FENCE);
}

kernel void chains(global const int *in, global int *out, global Bundle *bundles)
{
    local Bundle shared[64];
    static int bias[2] = { 7, -7 };
    size_t i = get_global_id(0);
    Link first = { &head, in[i] >> 8 };
    Bundle own;
    int sum = *anywhere[i & 1] + bias[in[i] & 1];
    for (Link *link = &first; link; link = link->next)
        sum = sum * 3 + link->value;
    copy_bundle(&own, bundles + i);
    clear(own.a, in[i] & 3);
    copy_bundle(shared + get_local_id(0), &own);
    copy_bundle(bundles + i, shared + get_local_id(0));
    int (^scaled)(int) = ^(int by) { return (sum >> 4) * by; };
    is_ready = true;
    out[i] = scaled(3) + is_ready + (atomic_fetch_add(&tickets, 1) >= 5);
}

kernel void every_atomic(global const uint *in, global atomic_long *longs, global atomic_ulong *ulongs,
                         global atomic_double *doubles, global atomic_uint *bits)
{
    local atomic_uint mask;
    size_t i = get_global_id(0);
    atomic_store_explicit(&mask, 0, memory_order_relaxed, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    atomic_fetch_or(&mask, 1 << (in[i] & 31));
    atomic_fetch_add(longs, (long)in[i] << 9);
    atomic_fetch_min(longs + 1, (long)(int)in[i] << 32);
    atomic_fetch_max(ulongs, (ulong)in[i] << 32);
    atomic_fetch_xor_explicit(ulongs + 1, in[i], memory_order_release);
    atomic_fetch_and(bits + 200, in[i] | 0xfffff);
    atomic_store(doubles + i, atomic_exchange(doubles + 200 + i, 0.5));
    long old = atomic_load_explicit(longs + 2, memory_order_acquire, memory_scope_device);
    while (!atomic_compare_exchange_weak_explicit(longs + 2, &old, old ^ in[i], memory_order_acq_rel, memory_order_acquire)) {}
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    atomic_init(bits + i, atomic_load(&mask));
}

kernel void collectives(global const int *in, global const float *reals, global long *out, global double *sums)
{
    size_t i = get_global_id(0);
    int v = in[i];
    out[4 * i] = work_group_scan_exclusive_min(v) ^ work_group_scan_exclusive_max((uint)v);
    out[4 * i + 1] = work_group_scan_inclusive_max((long)v << 30) ^ work_group_reduce_add((ulong)v);
    out[4 * i + 2] = work_group_scan_exclusive_add(v) + work_group_reduce_min((ulong)v);
    out[4 * i + 3] = !!work_group_all(v > -990) + 2 * !!work_group_any(v > 990) + 4 * ctz(v);
    sums[i] = work_group_reduce_add(reals[i]) + work_group_scan_inclusive_min((double)reals[i]);
}

kernel void planes(global const float *in, global float *out)
{
    size_t i = get_global_linear_id();
    out[i] = work_group_broadcast(in[i], 1, 2, 1) + get_enqueued_local_size(i % 4) + 8 * get_group_id(i % 5)
             + 32 * get_global_size(7) + 64 * get_local_id(3);
}
