//! The builtins that are refused. Without this list they would be imported, and the driver would find no definition.

const PIPES: &str = "which belongs to pipes, and those are not supported";
const ENQUEUE: &str = "which belongs to device-side enqueue, and that is not supported";
const EXTENSION: &str = "which belongs to an extension that is not supported";

/// The starts of the names that Clang gives, without mangling, to the functions of pipes.
const PIPE_PREFIXES: &[&str] = &[
    "__read_pipe_",
    "__write_pipe_",
    "__reserve_read_pipe",
    "__reserve_write_pipe",
    "__commit_read_pipe",
    "__commit_write_pipe",
    "__get_pipe_",
    "__work_group_reserve_",
    "__work_group_commit_",
    "__sub_group_reserve_",
    "__sub_group_commit_",
];

/// The starts of the names of the overloaded builtins of extensions.
const EXTENSION_PREFIXES: &[&str] = &[
    "amd_",
    "arm_",
    "img_",
    "intel_",
    "qcom_",
    "sub_group_",
    "get_sub_group_",
    "clock_read_",
    "dot_4x8packed_",
    "dot_acc_sat",
    "bitfield_extract_",
    "async_work_group_copy_",
    "named_barrier_",
    "work_group_named_barrier",
];

/// Why a builtin of OpenCL C is refused, or `None` if the name is not that of such a builtin.
pub(super) fn reason(name: &str, is_mangled: bool) -> Option<&'static str> {
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    if !is_mangled {
        return match name {
            _ if starts_with_any(PIPE_PREFIXES) => Some(PIPES),
            _ if starts_with_any(&["__enqueue_kernel_", "__get_kernel_"]) => Some(ENQUEUE),
            _ => None,
        };
    }
    match name {
        "read_pipe"
        | "write_pipe"
        | "reserve_read_pipe"
        | "reserve_write_pipe"
        | "commit_read_pipe"
        | "commit_write_pipe"
        | "get_pipe_num_packets"
        | "get_pipe_max_packets"
        | "is_valid_reserve_id" => Some(PIPES),
        _ if starts_with_any(&["work_group_reserve_", "work_group_commit_"]) => Some(PIPES),

        "enqueue_kernel"
        | "enqueue_marker"
        | "get_default_queue"
        | "ndrange_1D"
        | "ndrange_2D"
        | "ndrange_3D"
        | "create_user_event"
        | "is_valid_event"
        | "retain_event"
        | "release_event"
        | "set_user_event_status"
        | "capture_event_profiling_info"
        | "get_kernel_work_group_size"
        | "get_kernel_preferred_work_group_size_multiple" => Some(ENQUEUE),

        "get_num_sub_groups"
        | "get_enqueued_num_sub_groups"
        | "get_max_sub_group_size"
        | "bit_reverse"
        | "bitfield_insert"
        | "get_image_num_mip_levels"
        | "get_image_num_samples" => Some(EXTENSION),
        _ if starts_with_any(EXTENSION_PREFIXES) => Some(EXTENSION),
        // The core language reduces and scans only by `add`, `min` and `max`.
        _ if starts_with_any(&["work_group_reduce_", "work_group_scan_"]) => {
            matches!(name.rsplit('_').next(), Some("mul" | "and" | "or" | "xor")).then_some(EXTENSION)
        }
        _ => None,
    }
}

/// Why a `__spirv_*` function that is in no table is refused. The `instruction` is its name without that prefix.
pub(super) fn spirv_reason(instruction: &str) -> &'static str {
    let mentions_any = |words: &str| words.split(' ').any(|word| instruction.contains(word));
    match instruction {
        _ if mentions_any("Pipe ReserveId") => PIPES,
        _ if mentions_any("Enqueue Event GetKernel NDRange Queue") => ENQUEUE,
        _ => "which stands for an instruction that belongs to an extension or is not supported",
    }
}
