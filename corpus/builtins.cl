// A small library of OpenCL builtins for NVIDIA GPUs. It is a test input, not a conforming implementation.

#define BUILTIN __attribute__((overloadable, noinline))

#define BY_DIMENSION(name, reg)                       \
    BUILTIN size_t name(uint dimension)               \
    {                                                 \
        switch (dimension) {                          \
        case 0: return __nvvm_read_ptx_sreg_##reg##_x(); \
        case 1: return __nvvm_read_ptx_sreg_##reg##_y(); \
        default: return __nvvm_read_ptx_sreg_##reg##_z(); \
        }                                             \
    }

BY_DIMENSION(get_local_id, tid)
BY_DIMENSION(get_local_size, ntid)
BY_DIMENSION(get_group_id, ctaid)
BY_DIMENSION(get_num_groups, nctaid)

BUILTIN size_t get_global_id(uint d) { return get_group_id(d) * get_local_size(d) + get_local_id(d); }
BUILTIN size_t get_global_size(uint d) { return get_num_groups(d) * get_local_size(d); }

BUILTIN float mad(float a, float b, float c) { return a * b + c; }
BUILTIN float sqrt(float x) { return __builtin_sqrtf(x); }
BUILTIN float floor(float x) { return __builtin_floorf(x); }
BUILTIN float clamp(float x, float low, float high) { return x < low ? low : x > high ? high : x; }
BUILTIN float mix(float x, float y, float a) { return mad(y - x, a, x); }

BUILTIN float smoothstep(float from, float to, float x)
{
    float t = clamp((x - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

BUILTIN float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
BUILTIN float length(float4 v) { return sqrt(dot(v, v)); }
BUILTIN float distance(float4 a, float4 b) { return length(a - b); }
BUILTIN float4 normalize(float4 v) { return v / length(v); }

static constant float quarter_powers[5] = {1.0f, 1.189207f, 1.414214f, 1.681793f, 2.0f};

BUILTIN float exp2(float x)
{
    float whole = floor(x), quarters = 4.0f * (x - whole);
    int step = (int)quarters;
    float fraction = mix(quarter_powers[step], quarter_powers[step + 1], quarters - step);
    return fraction * as_float(((int)whole + 127) << 23);
}
