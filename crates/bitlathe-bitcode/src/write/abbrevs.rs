//! The abbreviations of the BLOCKINFO block. A record that none of them can hold is written unabbreviated.

use bitlathe_bitstream::Encoding::{self, Char6, Fixed, Vbr};
use bitlathe_bitstream::{Abbrev, Defined, Writer};

use super::numbering::Numbering;
use crate::codes::{block, constant, function};

pub(super) const NAME_ID_WIDTH: u32 = 3;
pub(super) const CONSTANT_ID_WIDTH: u32 = 4;
/// Four bits leave room for twelve abbreviations. A fifth bit on every instruction would cost more than further
/// abbreviations save.
pub(super) const FUNCTION_ID_WIDTH: u32 = 4;

pub(super) struct Abbrevs {
    pub(super) names: [Defined; 2],
    set_type: [Defined; 1],
    integer: [Defined; 1],
    float: [Defined; 1],
    constant_cast: [Defined; 1],
    no_operands: [Defined; 1],
    aggregate: [Defined; 1],
    text: [Defined; 3],
    load: [Defined; 1],
    store: [Defined; 1],
    binary: [Defined; 2],
    cast: [Defined; 1],
    gep: [Defined; 1],
    call: [Defined; 1],
    location: [Defined; 1],
    same_location: [Defined; 1],
    /// For any record of one, two or three operands. These save the bits of its length.
    short: [Defined; 3],
}

impl Abbrevs {
    /// Writes the BLOCKINFO block.
    pub(super) fn share(out: &mut Writer, numbering: &Numbering) -> Self {
        let ty = Encoding::fixed_up_to(numbering.types.len() as u64);
        let node = Encoding::fixed_up_to(numbering.metadata.len() as u64);
        // The extra 256 ids are for the constants of a body, whose ids follow the module's.
        let absolute = Encoding::fixed_up_to(numbering.value_count() + 256);
        let any_code = |width, operands: &[Encoding]| Abbrev::new(0, operands).with_code(Fixed(width));
        let value = Vbr(6);
        out.block_info(|share| {
            let names =
                [Char6, Fixed(8)].map(|text| share(block::VALUE_NAMES, any_code(2, &[Vbr(8)]).with_array(text)));
            let mut constants = |abbrev| share(block::CONSTANTS, abbrev);
            let set_type = [constants(Abbrev::new(constant::SET_TYPE, &[ty]))];
            let integer = [constants(Abbrev::new(constant::INTEGER, &[Vbr(8)]))];
            let float = [constants(Abbrev::new(constant::FLOAT, &[Fixed(32)]))];
            let constant_cast = [constants(Abbrev::new(constant::CAST, &[Fixed(4), ty, Vbr(8)]))];
            let no_operands = [constants(any_code(5, &[]))];
            let aggregate = [constants(Abbrev::new(constant::AGGREGATE, &[]).with_array(absolute))];
            let text = [Char6, Fixed(7), Fixed(8)].map(|text| constants(any_code(4, &[]).with_array(text)));
            let mut insts = |abbrev| share(block::FUNCTION, abbrev);
            Self {
                names,
                set_type,
                integer,
                float,
                constant_cast,
                no_operands,
                aggregate,
                text,
                load: [insts(Abbrev::new(function::LOAD, &[value, ty, Vbr(4), Fixed(1)]))],
                store: [insts(Abbrev::new(function::STORE, &[value, value, Vbr(4), Fixed(1)]))],
                binary: [
                    insts(Abbrev::new(function::BINARY, &[value, value, Fixed(4)])),
                    insts(Abbrev::new(function::BINARY, &[value, value, Fixed(4), Fixed(8)])),
                ],
                cast: [insts(Abbrev::new(function::CAST, &[value, ty, Fixed(4)]))],
                gep: [insts(Abbrev::new(function::GEP, &[Fixed(3), ty]).with_array(value))],
                call: [insts(Abbrev::new(function::CALL, &[Vbr(6), Fixed(18)]).with_array(value))],
                location: [insts(Abbrev::new(function::LOCATION, &[Vbr(8), Vbr(6), node, Vbr(6)]))],
                same_location: [insts(Abbrev::new(function::SAME_LOCATION, &[]))],
                short: [1, 2, 3].map(|len| insts(any_code(5, &[value; 3][..len]))),
            }
        })
    }

    #[inline]
    pub(super) fn for_constant(&self, code: u32) -> &[Defined] {
        match code {
            constant::SET_TYPE => &self.set_type,
            constant::INTEGER => &self.integer,
            constant::FLOAT => &self.float,
            constant::CAST => &self.constant_cast,
            constant::NULL | constant::UNDEF | constant::POISON => &self.no_operands,
            constant::AGGREGATE => &self.aggregate,
            constant::STRING | constant::C_STRING => &self.text,
            _ => &[],
        }
    }

    #[inline(always)]
    pub(super) fn for_instruction(&self, code: u32, len: usize) -> &[Defined] {
        match (code, len) {
            (function::LOAD, _) => &self.load,
            (function::STORE, _) => &self.store,
            (function::BINARY, 3) => &self.binary[..1],
            (function::BINARY, _) => &self.binary[1..],
            (function::CAST, 3) => &self.cast,
            (function::GEP, _) => &self.gep,
            (function::CALL, _) => &self.call,
            (function::LOCATION, _) => &self.location,
            (function::SAME_LOCATION, _) => &self.same_location,
            (0..=31, 1..=3) => &self.short[len - 1..len],
            _ => &[],
        }
    }
}
