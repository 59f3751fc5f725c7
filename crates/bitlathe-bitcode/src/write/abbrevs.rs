//! The abbreviations of the BLOCKINFO block. A record that none of them can hold is written unabbreviated.

use bitlathe_bitstream::Encoding::{self, Char6, Fixed, Literal, Vbr};
use bitlathe_bitstream::{RecordLayout, Writer};

use super::numbering::Numbering;
use crate::codes::{block, constant, function};
use crate::record::from_bytes;

pub(super) const NAME_ID_WIDTH: u32 = 3;
pub(super) const CONSTANT_ID_WIDTH: u32 = 4;
/// Four bits leave room for twelve abbreviations. A fifth bit on every instruction would cost more than further
/// abbreviations save.
pub(super) const FUNCTION_ID_WIDTH: u32 = 4;

/// Any number, and the encoding that is quickest to write.
pub(super) const NUMBER: Encoding = Vbr(6);
/// A number that is likely to use all 64 bits, as a `double` does.
const WIDE_NUMBER: Encoding = Vbr(17);

#[inline(always)]
const fn name_layout(id: u64, letter: Encoding) -> RecordLayout<1> {
    RecordLayout::new(id, NAME_ID_WIDTH, Fixed(2), [Vbr(8)]).with_array(letter)
}

#[inline(always)]
const fn constant_layout<const N: usize>(id: u64, code: Encoding, singles: [Encoding; N]) -> RecordLayout<N> {
    RecordLayout::new(id, CONSTANT_ID_WIDTH, code, singles)
}

#[inline(always)]
const fn inst_layout<const N: usize>(id: u64, code: Encoding, singles: [Encoding; N]) -> RecordLayout<N> {
    RecordLayout::new(id, FUNCTION_ID_WIDTH, code, singles)
}

#[inline(always)]
pub(super) const fn only(code: u32) -> Encoding {
    Literal(code as u64)
}

/// How many bits the ids of one module take, which is all that differs between the abbreviations of two files.
#[derive(Clone, Copy)]
pub(super) struct Abbrevs {
    type_bits: u8,
    node_bits: u8,
    value_bits: u8,
}

/// Declares a method for each layout, and `share`, which writes them all. They are methods rather than a table so that
/// the compiler knows their encodings wherever a record is written.
macro_rules! layouts {
    ($own:ident; $($block:ident { $($name:ident: $singles:literal = $layout:expr;)* })*) => {
        impl Abbrevs {
            $($(
                #[inline(always)]
                pub(super) fn $name($own) -> RecordLayout<$singles> {
                    $layout
                }
            )*)*

            /// Writes the BLOCKINFO block.
            pub(super) fn share(self, out: &mut Writer) {
                out.block_info_of_layouts(|info| {
                    $($(info.share(block::$block, self.$name());)*)*
                });
            }
        }
    };
}

layouts! {
    self;
    VALUE_NAMES {
        plain_name: 1 = name_layout(4, Char6);
        any_name: 1 = name_layout(5, Fixed(8));
    }
    CONSTANTS {
        set_type: 1 = constant_layout(4, only(constant::SET_TYPE), [self.ty()]);
        integer: 1 = constant_layout(5, only(constant::INTEGER), [NUMBER]);
        float: 1 = constant_layout(6, only(constant::FLOAT), [Fixed(32)]);
        double: 1 = constant_layout(7, only(constant::FLOAT), [WIDE_NUMBER]);
        constant_cast: 3 = constant_layout(8, only(constant::CAST), [Fixed(4), self.ty(), Vbr(8)]);
        no_operands: 0 = constant_layout(9, Fixed(5), []);
        aggregate: 0 = constant_layout(10, only(constant::AGGREGATE), []).with_array(bits(self.value_bits));
        floats: 0 = constant_layout(11, only(constant::DATA), []).with_array(Fixed(32));
        doubles: 0 = constant_layout(12, only(constant::DATA), []).with_array(WIDE_NUMBER);
        plain_text: 0 = constant_layout(13, Fixed(4), []).with_array(Char6);
        ascii_text: 0 = constant_layout(14, Fixed(4), []).with_array(Fixed(7));
        any_text: 0 = constant_layout(15, Fixed(4), []).with_array(Fixed(8));
    }
    FUNCTION {
        load: 4 = inst_layout(4, only(function::LOAD), [NUMBER, self.ty(), Fixed(4), Fixed(1)]);
        store: 4 = inst_layout(5, only(function::STORE), [NUMBER, NUMBER, Fixed(4), Fixed(1)]);
        binary: 3 = inst_layout(6, only(function::BINARY), [NUMBER, NUMBER, Fixed(4)]);
        flagged_binary: 4 = inst_layout(7, only(function::BINARY), [NUMBER, NUMBER, Fixed(4), Fixed(8)]);
        cast: 3 = inst_layout(8, only(function::CAST), [NUMBER, self.ty(), Fixed(4)]);
        gep: 2 = inst_layout(9, only(function::GEP), [Fixed(3), self.ty()]).with_array(NUMBER);
        call: 4 = inst_layout(10, only(function::CALL), [NUMBER, Fixed(18), NUMBER, NUMBER]).with_array(NUMBER);
        location: 4 = inst_layout(11, only(function::LOCATION), [NUMBER, NUMBER, bits(self.node_bits), NUMBER]);
        same_location: 0 = inst_layout(12, only(function::SAME_LOCATION), []);
        // These are for any record of one, two or three operands, and save the bits of its length.
        any_one: 1 = inst_layout(13, Fixed(5), [NUMBER]);
        any_two: 2 = inst_layout(14, Fixed(5), [NUMBER; 2]);
        any_three: 3 = inst_layout(15, Fixed(5), [NUMBER; 3]);
    }
}

/// Ids have fewer than 32 bits. Saying so lets the compiler leave out checks that a record still fits one word.
#[inline(always)]
fn bits(width: u8) -> Encoding {
    Fixed(u32::from(width) % 32)
}

impl Abbrevs {
    pub(super) fn new(numbering: &Numbering) -> Self {
        let bits_up_to = |highest: u64| highest.max(1).ilog2() as u8 + 1;
        Self {
            type_bits: bits_up_to(numbering.types.len() as u64),
            node_bits: bits_up_to(numbering.metadata.len() as u64),
            // The extra 256 ids are for the constants of a body, whose ids follow the module's.
            value_bits: bits_up_to(numbering.value_count() + 256),
        }
    }

    /// The encoding of a type's id.
    #[inline(always)]
    pub(super) fn ty(self) -> Encoding {
        bits(self.type_bits)
    }

    /// Writes a record of a block of names.
    pub(super) fn write_name(self, out: &mut Writer, code: u32, id: u64, name: &[u8]) {
        let is_written = out.try_record_with(self.plain_name(), code, [id], from_bytes(name))
            || out.try_record_with(self.any_name(), code, [id], from_bytes(name));
        debug_assert!(is_written, "any name fits");
    }

    /// Writes a record of a constants block.
    #[inline]
    pub(super) fn write_constant(self, out: &mut Writer, code: u32, words: &[u64]) {
        let is_written = match (code, words) {
            (constant::SET_TYPE, &[ty]) => out.try_record(self.set_type(), code, [ty]),
            (constant::INTEGER, &[value]) => out.try_record(self.integer(), code, [value]),
            (constant::FLOAT, &[bits]) => {
                out.try_record(self.float(), code, [bits]) || out.try_record(self.double(), code, [bits])
            }
            (_, []) => out.try_record(self.no_operands(), code, []),
            _ => self.try_long_constant(out, code, words),
        };
        if !is_written {
            out.record(code, words);
        }
    }

    fn try_long_constant(self, out: &mut Writer, code: u32, words: &[u64]) -> bool {
        let all = || words.iter().copied();
        match (code, words) {
            (constant::CAST, &[op, ty, value]) => out.try_record(self.constant_cast(), code, [op, ty, value]),
            (constant::AGGREGATE, _) => out.try_record_with(self.aggregate(), code, [], all()),
            // Large numbers at both ends are most likely the bits of floating-point numbers.
            (constant::DATA, &[first, .., last]) if first.min(last) >> 25 != 0 => {
                out.try_record_with(self.floats(), code, [], all())
                    || out.try_record_with(self.doubles(), code, [], all())
            }
            (constant::STRING | constant::C_STRING, _) => {
                out.try_record_with(self.plain_text(), code, [], all())
                    || out.try_record_with(self.ascii_text(), code, [], all())
                    || out.try_record_with(self.any_text(), code, [], all())
            }
            _ => false,
        }
    }

    /// Writes a record of a function block.
    pub(super) fn write_inst(self, out: &mut Writer, code: u32, words: &[u64]) {
        use function::*;
        let is_written = match (code, words) {
            (LOAD, &[a, b, c, d]) => out.try_record(self.load(), code, [a, b, c, d]),
            (STORE, &[a, b, c, d]) => out.try_record(self.store(), code, [a, b, c, d]),
            (BINARY, &[a, b, c]) => out.try_record(self.binary(), code, [a, b, c]),
            (BINARY, &[a, b, c, d]) => out.try_record(self.flagged_binary(), code, [a, b, c, d]),
            (CAST, &[a, b, c]) => out.try_record(self.cast(), code, [a, b, c]),
            (GEP, &[a, b, ref rest @ ..]) => out.try_record_with(self.gep(), code, [a, b], rest.iter().copied()),
            (CALL, &[a, b, c, d, ref rest @ ..]) => {
                out.try_record_with(self.call(), code, [a, b, c, d], rest.iter().copied())
            }
            (LOCATION, &[a, b, c, d]) => out.try_record(self.location(), code, [a, b, c, d]),
            (SAME_LOCATION, []) => out.try_record(self.same_location(), code, []),
            (0..=31, &[a]) => out.try_record(self.any_one(), code, [a]),
            (0..=31, &[a, b]) => out.try_record(self.any_two(), code, [a, b]),
            (0..=31, &[a, b, c]) => out.try_record(self.any_three(), code, [a, b, c]),
            _ => false,
        };
        if !is_written {
            out.record(code, words);
        }
    }
}
