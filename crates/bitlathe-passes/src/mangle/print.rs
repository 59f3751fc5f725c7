//! Writes a signature as a mangled name.

use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;

use super::signature::{Builtin, MangledSignature, Parameter, ParameterId, Qualifiers};

impl MangledSignature {
    /// The mangled name. Each repeated type is written as a substitution.
    pub fn mangle(&self) -> Vec<u8> {
        let numbers = vec![None; self.types.len()];
        let mut mangler = Mangler { signature: self, text: b"_Z".to_vec(), numbers, numbered: 0 };
        if self.is_static {
            mangler.text.push(b'L');
        }
        mangler.source_name(&self.name);
        if self.parameters.is_empty() {
            mangler.text.extend(Builtin::Void.code());
        }
        for &parameter in &self.parameters {
            mangler.parameter(parameter);
        }
        mangler.text.extend(&self.suffix);
        mangler.text
    }
}

struct Mangler<'s> {
    signature: &'s MangledSignature,
    text: Vec<u8>,
    /// The substitution number of each type that has been written in full, by the type's id.
    numbers: Vec<Option<usize>>,
    numbered: usize,
}

impl Mangler<'_> {
    fn parameter(&mut self, outermost: ParameterId) {
        let mut written = Vec::new();
        let mut next = Some(outermost);
        while let Some(id) = next {
            if let Some(number) = self.numbers[id.0] {
                self.substitution(number);
                break;
            }
            let layer = self.signature.get(id);
            if !matches!(layer, Parameter::Builtin(_)) {
                written.push(id);
            }
            next = self.layer(layer);
        }
        // Types are numbered as they are completed: inner before outer.
        for id in written.into_iter().rev() {
            self.numbers[id.0] = Some(self.numbered);
            self.numbered += 1;
        }
    }

    /// Writes the outermost layer of a type, and returns the type within.
    fn layer(&mut self, layer: &Parameter) -> Option<ParameterId> {
        match layer {
            Parameter::Builtin(builtin) => self.text.extend(builtin.code()),
            Parameter::Named(name) => self.source_name(name),
            Parameter::Pointer(_) => self.text.push(b'P'),
            Parameter::Reference(_) => self.text.push(b'R'),
            Parameter::Atomic(_) => self.text.extend(b"U7_Atomic"),
            Parameter::Vector { length, .. } => self.dimension("Dv", *length),
            Parameter::Array { length, .. } => self.dimension("A", *length),
            Parameter::Qualified(qualifiers, _) => self.qualifiers(qualifiers),
        }
        match *layer {
            Parameter::Builtin(_) | Parameter::Named(_) => None,
            Parameter::Pointer(inner)
            | Parameter::Reference(inner)
            | Parameter::Atomic(inner)
            | Parameter::Vector { element: inner, .. }
            | Parameter::Array { element: inner, .. }
            | Parameter::Qualified(_, inner) => Some(inner),
        }
    }

    fn source_name(&mut self, name: &[u8]) {
        self.text.extend(name.len().to_string().bytes());
        self.text.extend(name);
    }

    fn dimension(&mut self, code: &str, length: u64) {
        self.text.extend(alloc::format!("{code}{length}_").bytes());
    }

    fn qualifiers(&mut self, qualifiers: &Qualifiers) {
        if let Some(address_space) = qualifiers.address_space.as_ref().filter(|spelling| !spelling.is_empty()) {
            self.text.push(b'U');
            self.source_name(address_space);
        }
        let codes = [(qualifiers.is_restrict, b'r'), (qualifiers.is_volatile, b'V'), (qualifiers.is_const, b'K')];
        self.text.extend(codes.into_iter().filter_map(|(present, code)| present.then_some(code)));
    }

    /// `S_` for the first type, then `S0_`, `S1_` and on in base 36.
    fn substitution(&mut self, number: usize) {
        const DIGITS: &[u8; 36] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        self.text.push(b'S');
        let start = self.text.len();
        let mut rest = number.checked_sub(1);
        while let Some(value) = rest {
            self.text.insert(start, DIGITS[value % 36]);
            rest = (value >= 36).then_some(value / 36);
        }
        self.text.push(b'_');
    }
}
