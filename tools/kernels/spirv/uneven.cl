// OpenCL C 2.0 lets the last group be smaller than the others. No builtin here says that the language is 2.0.
// RUN-WITH: * std=CL2.0 global=100 local=64
kernel void sizes(global int *out)
{
    out[get_global_id(0)] = get_local_size(0) + 100 * get_num_groups(0);
}
