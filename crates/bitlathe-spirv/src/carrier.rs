//! How values of the types that SPIR-V lacks are held.
//!
//! A value of such a type travels in a *carrier*, a type that SPIR-V has. Whatever only moves values, such as a phi,
//! a call or `extractvalue`, works on the carrier unchanged. Legalising rewrites every other operation, until the only
//! ones left are those that each variant of [`Carrier`] lists. The result is still valid IR with the same meaning.

use bitlathe_ir::{Module, Type, TypeId};

/// What holds a value of some IR type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Carrier {
    /// The type needs no carrier, or it has none and will be refused.
    Itself,
    /// `i1`, or a vector of it, is a boolean. It has `and`, `or`, `xor`, equality, `trunc`, `zext` and `sext`.
    Bool,
    /// An integer of another width below 64, or a vector of it, is held in the next wider type with the upper bits
    /// zero. It has `and`, `or`, `xor`, `trunc`, `zext`, `switch` and whatever reads it as unsigned.
    Padded,
    /// An integer of 65 to 128 bits is held in `<2 x i64>` with the upper bits zero. It has `trunc` and `zext` among
    /// those widths, and `i128` has `bitcast` to and from `<2 x i64>`.
    TwoWords,
    /// A vector of one lane is held as that lane. It has `extractelement` and `insertelement` at a constant index.
    OneLane,
    /// A vector of a length that SPIR-V lacks, of pointers, or of integers over 64 bits is held as an array. It has the
    /// same two.
    Array,
}

/// The longest vector that is taken apart. The vectoriser makes one lane for each term of a sum that is unrolled whole.
const MAX_LANES: u32 = 1024;

impl Carrier {
    #[inline]
    pub(crate) fn of(module: &Module, ty: TypeId) -> Self {
        match module.ty(ty) {
            Type::Int(bits) => Self::of_integer(bits),
            Type::Vector { len: len @ ..=MAX_LANES, element, scalable: false } => {
                match module.int_bits(element).map_or(Self::Itself, Self::of_integer) {
                    _ if len == 1 => Self::OneLane,
                    _ if module.address_space(element).is_some() => Self::Array,
                    lane if lane == Self::TwoWords || !is_vector_length(len) => Self::Array,
                    lane => lane,
                }
            }
            _ => Self::Itself,
        }
    }

    fn of_integer(bits: u32) -> Self {
        match bits {
            1 => Self::Bool,
            8 | 16 | 32 | 64 | 129.. => Self::Itself,
            65..=128 => Self::TwoWords,
            _ => Self::Padded,
        }
    }

    /// Whether this carries a vector, but is not a vector of SPIR-V.
    pub(crate) fn has_separate_lanes(self) -> bool {
        matches!(self, Self::OneLane | Self::Array)
    }
}

/// Whether SPIR-V has vectors of this many lanes.
pub(crate) fn is_vector_length(lanes: u32) -> bool {
    matches!(lanes, 2 | 3 | 4 | 8 | 16)
}

/// The width of the narrowest integer of SPIR-V that holds `bits` bits, up to 64.
pub(crate) fn padded_bits(bits: u32) -> u32 {
    bits.next_power_of_two().max(8)
}
