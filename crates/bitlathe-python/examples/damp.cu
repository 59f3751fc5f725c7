// Damps each value exponentially. It includes no CUDA header, so clang compiles it without the CUDA toolkit.
extern "C" __attribute__((device)) float __nv_expf(float);

extern "C" __attribute__((global, launch_bounds(256))) void damp(float *values, float rate, int count)
{
    int index = __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
    if (index < count) values[index] *= __nv_expf(-rate * index);
}
