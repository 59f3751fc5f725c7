//! A metadata node that the parser has started and not yet finished.

use super::lexer::{Lexer, Token};
use crate::Shape;

/// Where to go on in the text once the definition of node `number`, which ends at `end`, has been read.
pub(super) struct Detour<'t> {
    pub number: u32,
    pub end: usize,
    pub resume: (Lexer<'t>, Token<'t>),
}

/// A node whose operands are being read.
pub(super) struct OpenNode<'t> {
    pub shape: Shape,
    pub distinct: bool,
    pub offset: usize,
    /// Where its words start in `Parser::words`.
    pub first: usize,
    /// A bit for each field that has been given.
    pub given: u64,
    /// Whether the next field or element is the first, and so has no comma before it.
    pub fresh: bool,
    /// Whether this is within `{ }`, where operands are appended.
    pub in_list: bool,
    /// Outside `{ }`, the position of the word that receives the operand being read.
    pub target: usize,
    /// The offsets of the wide integers. They are read last, because their width depends on fields that may follow
    /// them.
    pub wide: [Option<usize>; 2],
    pub detour: Option<Detour<'t>>,
}
