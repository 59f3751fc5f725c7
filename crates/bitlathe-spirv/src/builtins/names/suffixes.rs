//! The endings that OpenCL C and the `__spirv_*` functions put on a name.

use spirv::FPRoundingMode;

/// Takes a rounding mode, such as `_rte`, off the end of a name.
pub(super) fn strip_rounding(name: &str) -> (&str, Option<FPRoundingMode>) {
    match name.rsplit_once('_') {
        Some((rest, "rte")) => (rest, Some(FPRoundingMode::RTE)),
        Some((rest, "rtz")) => (rest, Some(FPRoundingMode::RTZ)),
        Some((rest, "rtp")) => (rest, Some(FPRoundingMode::RTP)),
        Some((rest, "rtn")) => (rest, Some(FPRoundingMode::RTN)),
        _ => (name, None),
    }
}

/// Takes `suffix` off the end of a name, and tells whether it was there.
pub(super) fn strip_word<'n>(name: &'n str, suffix: &str) -> (&'n str, bool) {
    name.strip_suffix(suffix).map_or((name, false), |rest| (rest, true))
}

/// Takes the length of a vector off the end of a name, and tells whether there was one.
pub(super) fn strip_lanes(name: &str) -> (&str, bool) {
    let stripped = ["2", "3", "4", "8", "16"].iter().find_map(|lanes| name.strip_suffix(lanes));
    (stripped.unwrap_or(name), stripped.is_some())
}
