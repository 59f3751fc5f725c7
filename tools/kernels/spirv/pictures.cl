// Images of every shape, and samplers and events that are passed, chosen and kept in variables.
// RUN-WITH: * global=16,16 local=8,8
// RUN-WITH: whole_numbers counts=uint levels=int totals=uint
// RUN-WITH: staged global=128 local=64
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

const sampler_t MIRROR = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
const sampler_t BORDER = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
const sampler_t INSIDE = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

__attribute__((noinline)) float4 tap(read_only image2d_t from, sampler_t how, float2 at) { return read_imagef(from, how, at); }
__attribute__((noinline)) void put(write_only image2d_t to, int2 at, float4 colour) { write_imagef(to, at, colour); }
__attribute__((noinline)) int ignore(read_only image3d_t unused, sampler_t also_unused) { return 1; }

// The optimiser merges the two arms into one read of a chosen image through a chosen sampler.
kernel void either(read_only image2d_t first, read_only image2d_t second, read_only image3d_t idle, sampler_t given,
                   write_only image2d_t out, int mode)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 uv = convert_float2(at) / 11 - 0.2f;
    float4 sum;
    if (mode & 1)
        sum = read_imagef(first, MIRROR, uv);
    else
        sum = read_imagef(second, given, uv);
    for (int k = -1; k <= 1; k++)
        sum += tap(first, BORDER, convert_float2(at + k)) * ignore(idle, given);
    put(out, at, sum);
}

kernel void shapes(read_only image1d_t line, read_only image1d_array_t lines, read_only image2d_array_t layers,
                   read_only image3d_t volume, write_only image3d_t volume_out)
{
    int x = get_global_id(0), y = get_global_id(1);
    int4 at = (int4)(x, y, (x + y) & 15, 0);
    float4 a = read_imagef(line, MIRROR, x / 7.0f) + read_imagef(line, INSIDE, y) + read_imagef(line, x);
    float4 b = read_imagef(lines, BORDER, at.xy - (int2)(1, 0)) + read_imagef(layers, at.yxzw);
    float4 c = read_imagef(volume, MIRROR, convert_float4(at) / 9) + read_imagef(volume, at);
    write_imagef(volume_out, at, a + b + c + get_image_depth(volume_out) + get_image_width(line));
}

kernel void whole_numbers(read_only image2d_t counts, read_only image3d_t levels, write_only image2d_t totals)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    uint4 count = read_imageui(counts, BORDER, convert_float2(at) + 1.5f) / 3 + read_imageui(counts, at) / 2;
    int4 level = read_imagei(levels, INSIDE, (int4)(at, 2, 0)) >> 7;
    write_imageui(totals, at, count ^ as_uint4(level) ^ (get_image_channel_data_type(levels) == CLK_SIGNED_INT32));
}

__attribute__((noinline)) event_t fetch(local float4 *to, global const float4 *from, event_t earlier)
{
    return async_work_group_copy(to, from, 64, earlier);
}

kernel void staged(global const float4 *in, global float4 *out, global const uchar *bytes, global uchar *spread)
{
    local float4 tiles[2][64];
    local uchar row[64];
    size_t lane = get_local_id(0), start = 256 * get_group_id(0);
    float4 sum = 0;
    prefetch(in + start, 256);
    event_t pending = fetch(tiles[0], in + start, 0);
    pending = async_work_group_strided_copy(row, bytes + start, 64, 2, pending);
    for (int k = 0; k < 4; k++) {
        wait_group_events(1, &pending);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (k < 3)
            pending = fetch(tiles[~k & 1], in + start + 64 * (k + 1), 0);
        sum += tiles[k & 1][63 - lane] * (float)row[k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    tiles[0][lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done[2] = { async_work_group_copy(out + start, tiles[0], 64, 0),
                        async_work_group_strided_copy(spread + start, row, 64, 3, 0) };
    wait_group_events(2, done);
}
