// Replaces each value by the mean of its neighbours. The loop's length is only known at launch.
kernel void blur(global const float *in, global float *out, int radius)
{
    int here = get_global_id(0), last = get_global_size(0) - 1;
    float sum = 0;
    for (int offset = -radius; offset <= radius; offset++) sum += in[clamp(here + offset, 0, last)];
    out[here] = sum / (2 * radius + 1);
}
