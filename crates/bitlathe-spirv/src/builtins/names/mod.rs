//! Tells from a symbol which builtin it is.

mod intrinsics;
mod opencl;
mod spirv_friendly;
mod suffixes;
mod symbol;
mod unsupported;

pub(super) use intrinsics::for_intrinsic;
pub(super) use symbol::{plain_name, source_signature};

use super::families::Family;
use symbol::FirstParameter;

/// What a symbol stands for.
pub(super) enum Meaning {
    Builtin(Family),
    /// A builtin that is refused. The reason continues the words "calls @name, ".
    Unsupported(&'static str),
    /// The user's own function or variable.
    Ordinary,
}

pub(super) fn look_up(symbol: &[u8]) -> Meaning {
    let Some((name, is_mangled)) = plain_name(symbol) else { return Meaning::Ordinary };
    if let Some(intrinsic) = name.strip_prefix("llvm.spv.") {
        return intrinsics::for_target_intrinsic(intrinsic).map_or(Meaning::Ordinary, Meaning::Builtin);
    }
    // The prefix is reserved, and SYCL declares these as templates, so the rest of the mangled name does not matter.
    if let Some(instruction) = name.strip_prefix("__spirv_") {
        let unsupported = || Meaning::Unsupported(unsupported::spirv_reason(instruction));
        return spirv_friendly::find(instruction, symbol).map_or_else(unsupported, Meaning::Builtin);
    }
    if let Some(reason) = unsupported::reason(name, is_mangled) {
        return Meaning::Unsupported(reason);
    }
    let family = match is_mangled {
        true => FirstParameter::of(symbol).and_then(|first| opencl::find(name, first)),
        false => opencl::find_unmangled(name),
    };
    family.map_or(Meaning::Ordinary, Meaning::Builtin)
}
