//! What a module says about itself: its target, its source file, its assembly and its producer.

use alloc::vec::Vec;

use crate::model::release::range::releases;
use crate::{ReleaseRange, Skipped};

/// What a module says about itself, and about the file it came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// `source_filename`
    pub source_filename: Option<Vec<u8>>,
    /// `target triple`, or empty.
    pub triple: Vec<u8>,
    /// `target datalayout`, or empty.
    pub data_layout: Vec<u8>,
    /// `module asm`: whole lines, each ending in a newline.
    ///
    /// From LLVM 23, a piece of this text can have [properties](AsmProperties). Lines that you append to this field
    /// have no properties. If you change or move a piece by editing this field, the piece loses its properties. To keep
    /// them, use [`asm_pieces`](Self::asm_pieces), [`clear_asm`](Self::clear_asm) and [`push_asm`](Self::push_asm).
    pub asm: Vec<u8>,
    /// The libraries that a module of release 3.2 asks for. Later releases ignore them.
    pub dependent_libraries: Vec<Vec<u8>>,
    /// The program that wrote the file, such as `LLVM19.1.7`. It is written back while the release stays the same.
    pub producer: Option<Vec<u8>>,
    /// Whether the input named no release. The module then has the oldest release that could have written the input.
    pub release_is_inferred: bool,
    /// The CPU type in the Darwin wrapper, if the file has one. It is written back.
    pub wrapper_cpu: Option<u32>,
    /// Whether the file held a ThinLTO summary. Any edit would make the summary stale, so it is not kept.
    pub had_summary: bool,
    /// The kinds of unknown blocks and records that the reader left out. A lazy reader adds to this as it decodes
    /// bodies.
    pub skipped: Vec<Skipped>,
    /// The pieces of `asm` that have properties, in order.
    marked_asm: Vec<MarkedAsm>,
}

/// What a piece of module assembly is assembled for, from LLVM 23. The default is a piece without properties.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AsmProperties {
    /// `target_features`, or empty.
    pub target_features: Vec<u8>,
    /// `target_cpu`, or empty.
    pub target_cpu: Vec<u8>,
}

static NO_PROPERTIES: AsmProperties = AsmProperties { target_features: Vec::new(), target_cpu: Vec::new() };

impl AsmProperties {
    /// The name and the value of each property that is set, in the order that LLVM writes them.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &[u8])> {
        let all = [("target_features", &self.target_features[..]), ("target_cpu", &self.target_cpu[..])];
        all.into_iter().filter(|(_, value)| !value.is_empty())
    }

    /// Sets the property with this name. Returns false, and changes nothing, if there is no such property.
    #[must_use]
    pub fn set(&mut self, name: &[u8], value: &[u8]) -> bool {
        match name {
            b"target_features" => self.target_features = value.into(),
            b"target_cpu" => self.target_cpu = value.into(),
            _ => return false,
        }
        true
    }

    /// Whether no property is set.
    pub fn is_empty(&self) -> bool {
        *self == NO_PROPERTIES
    }

    /// The releases that can hold these properties.
    pub fn releases(&self) -> ReleaseRange {
        if self.is_empty() { ReleaseRange::ALL } else { releases!(23..) }
    }
}

/// A piece of [`Header::asm`] that has properties.
#[derive(Clone, Debug, PartialEq, Eq)]
struct MarkedAsm {
    start: usize,
    /// Anyone may change `Header::asm`. This copy shows whether the piece is still there, so that its properties never
    /// pass to other text.
    text: Vec<u8>,
    properties: AsmProperties,
}

impl Header {
    /// The module assembly in order, as pieces of text with their properties. No piece is empty.
    ///
    /// ```
    /// use bitlathe_ir::{AsmProperties, Header};
    ///
    /// let (mut header, mut vector) = (Header::default(), AsmProperties::default());
    /// vector.target_features = b"+v".to_vec();
    /// header.push_asm(b"nop", &AsmProperties::default());
    /// header.push_asm(b"vsetvli t0, a0, e8", &vector);
    /// header.push_asm(b"ret", &vector);
    ///
    /// assert_eq!(header.asm, b"nop\nvsetvli t0, a0, e8\nret\n");
    /// assert_eq!(header.asm_pieces().last(), Some((&b"vsetvli t0, a0, e8\nret\n"[..], &vector)));
    /// ```
    pub fn asm_pieces(&self) -> impl Iterator<Item = (&[u8], &AsmProperties)> {
        let (mut pieces, mut end) = (Vec::new(), 0);
        for marked in &self.marked_asm {
            if self.asm.get(marked.start..).is_some_and(|rest| rest.starts_with(&marked.text)) {
                pieces.push((&self.asm[end..marked.start], &NO_PROPERTIES));
                pieces.push((&marked.text[..], &marked.properties));
                end = marked.start + marked.text.len();
            }
        }
        pieces.into_iter().chain([(&self.asm[end..], &NO_PROPERTIES)]).filter(|(text, _)| !text.is_empty())
    }

    /// Appends module assembly, and a newline if it lacks its last one. Text with the same properties as the piece
    /// before it becomes part of that piece.
    pub fn push_asm(&mut self, text: &[u8], properties: &AsmProperties) {
        let start = self.asm.len();
        // Pieces that were cut off the end of `asm` are forgotten, which keeps the list in order.
        while self.marked_asm.pop_if(|last| last.start + last.text.len() > start).is_some() {}
        self.asm.extend_from_slice(text);
        self.asm.extend(text.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        let added = &self.asm[start..];
        match self.marked_asm.last_mut() {
            _ if added.is_empty() || properties.is_empty() => {}
            Some(last) if last.start + last.text.len() == start && last.properties == *properties => {
                last.text.extend_from_slice(added);
            }
            _ => self.marked_asm.push(MarkedAsm { start, text: added.into(), properties: properties.clone() }),
        }
    }

    /// Removes all module assembly.
    pub fn clear_asm(&mut self) {
        self.asm.clear();
        self.marked_asm.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn properties_do_not_pass_to_text_that_replaces_theirs() {
        let (mut header, mut properties) = (Header::default(), AsmProperties::default());
        assert!(properties.set(b"target_cpu", b"x280"));
        header.push_asm(b"old", &properties);
        header.asm = b"new\n".to_vec();
        assert_eq!(header.asm_pieces().collect::<Vec<_>>(), [(&b"new\n"[..], &NO_PROPERTIES)]);
    }
}
