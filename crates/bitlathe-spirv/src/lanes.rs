//! Reads the mask of a `shufflevector`.

use bitlathe_ir::{Const, Module, Value};
use smallvec::SmallVec;

use crate::refusal::{Written, refuse};

/// For each lane of the result, the lane that it comes from, unless it is undefined.
///
/// The caller has checked that the vector is short.
pub(crate) fn shuffle_mask(module: &Module, mask: Value) -> Written<SmallVec<[Option<u32>; 16]>> {
    let shape = mask.as_const().and_then(|id| module.vector_len(module.const_type(id)));
    let lanes = shape.map_or(0, |(len, _)| len as usize);
    Ok(match module.as_constant(mask) {
        Some(Const::Zero) => SmallVec::from_elem(Some(0), lanes),
        Some(Const::Undef | Const::Poison) => SmallVec::from_elem(None, lanes),
        Some(Const::Int(lane)) => SmallVec::from_elem(Some(lane as u32), lanes),
        Some(Const::Data(bytes)) => {
            module.str(bytes).as_chunks().0.iter().map(|&lane| Some(u32::from_le_bytes(lane))).collect()
        }
        Some(Const::Aggregate(lanes)) => lanes.iter().map(|&lane| module.as_int(lane).map(|it| it as u32)).collect(),
        _ => refuse!("the mask of a shufflevector is not a list of numbers"),
    })
}
