//! How a function treats denormal numbers, in each spelling that the releases have had.

use crate::{Attr, AttrKind, AttrSetId, Module};

const DYNAMIC: u64 = 3;
const FLUSHES_FLOATS: u64 = 0b0101 << 4;

/// Whether a function flushes denormal results and operands to zero, for `float` and for the other types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DenormalModes {
    /// As in `denormal_fpenv`: two bits for results and two for operands, and then the same four for `float`.
    word: u64,
}

impl DenormalModes {
    /// The modes as the attribute `"denormal-fp-math"` spells them, in the order of their numbers in `denormal_fpenv`.
    pub const NAMES: [&'static [u8]; 4] = [b"ieee", b"preserve-sign", b"positive-zero", b"dynamic"];

    /// Reads `results,operands`, or one mode for both, as four bits of `denormal_fpenv`.
    pub fn parse_pair(text: &[u8]) -> Option<u64> {
        let number = |mode: &[u8]| Self::NAMES.iter().position(|known| *known == mode).or(mode.is_empty().then_some(0));
        let mut modes = text.splitn(2, |&byte| byte == b',');
        let results = number(modes.next()?)?;
        let operands = modes.next().filter(|mode| !mode.is_empty()).map_or(Some(results), number)?;
        Some((operands << 2 | results) as u64)
    }

    /// The modes that the attributes of a function state. One that cannot be read counts as `dynamic`.
    pub fn of(module: &Module, attrs: AttrSetId) -> Self {
        let parse = |text| Self::parse_pair(text).unwrap_or(DYNAMIC << 2 | DYNAMIC);
        let mut word = 0;
        // A set is sorted, so the modes for all types come before those for `float`.
        for attr in module.attr_set(attrs) {
            word = match *attr {
                Attr::Int(AttrKind::DENORMAL_FPENV, stated) => stated,
                Attr::String(key, value) => match (module.str(key), module.str(value)) {
                    (b"denormal-fp-math", text) => parse(text) * 0x11,
                    (b"denormal-fp-math-f32", text) => word & 0xF | parse(text) << 4,
                    (b"nvptx-f32ftz", b"true") => word & 0xF | FLUSHES_FLOATS,
                    _ => continue,
                },
                _ => continue,
            };
        }
        Self { word }
    }

    /// Whether denormal numbers are certain to be kept.
    pub fn is_ieee(self) -> bool {
        self.word == 0
    }

    /// Whether code with these modes computes the same in a function with the modes `host`. Each mode must be the same
    /// there, or be `dynamic` here, which takes whatever mode it runs in.
    pub fn suit(self, host: Self) -> bool {
        [0, 2, 4, 6].into_iter().all(|shift| [DYNAMIC, host.word >> shift & 3].contains(&(self.word >> shift & 3)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_denormal_mode_is_the_other_or_ieee() {
        assert_eq!(DenormalModes::parse_pair(b"preserve-sign"), Some(0b01_01));
        assert_eq!(DenormalModes::parse_pair(b"positive-zero,dynamic"), Some(0b11_10));
        assert_eq!(DenormalModes::parse_pair(b",dynamic"), Some(0b11_00));
        assert_eq!(DenormalModes::parse_pair(b"flush"), None);
    }
}
