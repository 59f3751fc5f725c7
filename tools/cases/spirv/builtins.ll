; LLVM: 22
; Builtins whose arguments or results are renumbered, reordered or reshaped give on a driver what their source gives.
; The second module has opaque pointers from clang 15, where only metadata and mangled names tell an image's type.
; RUN: split-file %s %t && cd %t
; RUN: clang -target spir64 -cl-std=CL2.0 -O2 -emit-llvm -c all.cl -o new.bc
; RUN: /opt/llvm/15/bin/clang -target spir64 -cl-std=CL2.0 -O0 -Xclang -opaque-pointers -emit-llvm -c all.cl -o opaque.bc
; RUN: for name in new opaque; do bitlathe opt $name.bc --to=spirv -o $name.spv && /opt/opencl/tools/bin/spirv-val $name.spv || exit 1; done
; RUN: run-spirv all.cl new.spv opaque.spv

;--- all.cl
// RUN-WITH: * std=CL2.0
// RUN-WITH: pictures global=8,8 local=4,4
// RUN-WITH: orders order=2 scope=2

kernel void spaces(global int *out, uint axis)
{
    local int shared;
    int own;
    size_t i = get_global_id(0);
    int *places[3] = { out, &shared, &own }, *p = places[i % 3];
    out[4 * i] = !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p);
    out[4 * i + 1] = get_enqueued_local_size(0) + 100 * get_num_groups(i % 3);
    out[4 * i + 2] = get_global_linear_id() + 1000 * get_local_linear_id();
    mem_fence(axis & 3);
}

kernel void orders(global atomic_int *sums, global atomic_float *reals, global int *words, global int *out,
                   global ulong *wide, int order, int scope)
{
    size_t i = get_global_id(0);
    atomic_fetch_add_explicit(sums, i, (memory_order)order, (memory_scope)scope);
    float expected = i & 1 ? atomic_load(&reals[i]) : 9;
    out[4 * i] = atomic_compare_exchange_strong(&reals[i], &expected, 2.5f);
    out[4 * i + 1] = as_int(expected);
    global atomic_flag *flags = (global atomic_flag *)words;
    atomic_flag_clear(&flags[i]);
    out[4 * i + 2] = atomic_flag_test_and_set(&flags[i]) + 2 * atomic_flag_test_and_set(&flags[i]);
    out[4 * i + 3] = atomic_cmpxchg(&out[4 * i + 2], 2, 7) + work_group_any(i == 3) + 2 * work_group_all(i < 70);
    atom_max(wide, wide[i + 1]);
}

kernel void halves(global const float4 *in, global ushort *halves, global float4 *out, global int4 *whole)
{
    size_t i = get_global_id(0);
    global half *own = (global half *)halves + 16 * i;
    vstore_half4_rtp(in[i], 0, own);
    vstorea_half3_rtz(in[i].xyz, 1, own);
    vstore_half_rtn(in[i].w, 9, own);
    out[i] = shuffle2(vload_half4(0, own), vloada_half3(1, own).xyzz, (uint4)(7, 0, 5, 2)) + vload_half(9, own);
    int4 v = whole[i];
    whole[i] = convert_int4(convert_ushort4_sat(v)) + convert_int4_sat(as_uint4(v)) / 4 + convert_int4_sat_rtn(in[i] * 1e9f) / 4;
}

kernel void strides(global const int3 *in, global int3 *out)
{
    local int3 first[64], second[64];
    event_t events[2];
    events[0] = async_work_group_strided_copy(first, in, 64, 3, 0);
    events[1] = async_work_group_copy(second, in + 5, 64, 0);
    wait_group_events(2, events);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = first[get_local_id(0)] ^ second[63 - get_local_id(0)];
}

float4 fetch(read_only image2d_array_t layers, sampler_t how, float4 at) { return read_imagef(layers, how, at); }

kernel void pictures(read_only image2d_array_t layers, read_only image3d_t volume, read_only image1d_array_t rows,
                     sampler_t given, write_only image2d_t out, global int4 *sizes)
{
    const sampler_t exact = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 place = (float4)(convert_float2(at) / 8, 3, 0);
    write_imagef(out, at, fetch(layers, given, place) + fetch(layers, exact, place) + read_imagef(rows, at));
    sizes[0] = get_image_dim(volume);
    sizes[1] = (int4)(get_image_dim(layers), get_image_array_size(layers), get_image_array_size(rows));
    sizes[2] = (int4)(get_image_width(rows), get_image_height(layers), get_image_depth(volume), get_image_width(out));
}
