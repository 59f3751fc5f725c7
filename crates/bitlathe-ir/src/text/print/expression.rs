//! Prints a `!DIExpression`. As in LLVM, operations print by name if the expression is well formed, and as numbers if
//! not.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::output::Result;
use super::printer::Printer;
use crate::text::syntax::dwarf::{NumberNames, OPERATIONS};
use crate::{Node, Vocabulary};

const DEREF: u64 = 0x06;
const CONSTU: u64 = 0x10;
const MINUS: u64 = 0x1C;
const PLUS: u64 = 0x22;
const PLUS_UCONST: u64 = 0x23;
const BIT_PIECE: u64 = 0x9D;
const FRAGMENT: u64 = 0x1000;
const CONVERT: u64 = 0x1001;
const ARG: u64 = 0x1005;

/// How many arguments an operation takes, if LLVM allows it.
fn argument_count(name: &str) -> Option<usize> {
    Some(match name {
        "LLVM_convert" | "LLVM_fragment" | "LLVM_extract_bits_sext" | "LLVM_extract_bits_zext" | "bregx" => 2,
        "constu" | "consts" | "deref_size" | "plus_uconst" | "regx" => 1,
        "LLVM_tag_offset" | "LLVM_entry_value" | "LLVM_arg" => 1,
        "plus" | "minus" | "mul" | "div" | "mod" | "or" | "and" | "xor" | "shl" | "shr" | "shra" | "not" | "neg" => 0,
        "abs" | "eq" | "ne" | "gt" | "ge" | "lt" | "le" | "dup" | "over" | "swap" | "rot" | "lit0" => 0,
        "deref" | "xderef" | "stack_value" | "push_object_address" | "LLVM_implicit_pointer" => 0,
        _ if name.starts_with("breg") => 1,
        _ if name.starts_with("reg") && name != "regval_type" => 0,
        _ => return None,
    })
}

/// Takes the first operation off `elements`, and gives its name and its arguments.
fn take_operation<'a>(elements: &mut &'a [u64]) -> Option<(&'static str, &'a [u64])> {
    let name = OPERATIONS.name(*elements.split_off_first()?)?;
    Some((name, elements.split_off(..argument_count(name)?)?))
}

fn is_well_formed(elements: &[u64]) -> bool {
    let mut rest = elements;
    while !rest.is_empty() {
        let before = &elements[..elements.len() - rest.len()];
        let fits = match take_operation(&mut rest) {
            None => false,
            Some(("LLVM_fragment", _)) => rest.is_empty(),
            Some(("stack_value", _)) => matches!(rest, [] | [FRAGMENT, ..]),
            Some(("swap", _)) => elements.len() > 1,
            Some(("LLVM_entry_value", arguments)) => matches!(before, [] | [ARG, 0]) && arguments == [1],
            Some(_) => true,
        };
        if !fits {
            return false;
        }
    }
    true
}

/// The elements of an expression, with the operations of versions before LLVM 5 rewritten as LLVM rewrites them.
fn current_elements<'m>(node: Node<'m>) -> Cow<'m, [u64]> {
    let version = node.words().first().map_or(0, |flags| flags >> 1);
    let (mut rest, mut elements) = (node.tail(), Vec::new());
    if version >= 3 {
        return rest.into();
    }
    // In versions 0 and 1, a `DW_OP_deref` at the start took effect at the end.
    let deref = version < 2 && rest.first() == Some(&DEREF);
    rest = &rest[usize::from(deref)..];
    loop {
        let (taken, current): (_, &[u64]) = match *rest {
            [] | [BIT_PIECE | FRAGMENT, _, _] => break,
            [PLUS, offset, ..] => (2, &[PLUS_UCONST, offset]),
            [MINUS, offset, ..] => (2, &[CONSTU, offset, MINUS]),
            [CONSTU, _, ..] => (2, &rest[..2]),
            [_, ..] => (1, &rest[..1]),
        };
        elements.extend_from_slice(current);
        rest = &rest[taken..];
    }
    elements.extend(deref.then_some(DEREF));
    if let [_, offset, size] = *rest {
        elements.extend([FRAGMENT, offset, size]);
    }
    elements.into()
}

impl Printer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> Result {
        let elements = current_elements(node);
        let (mut rest, named) = (&elements[..], is_well_formed(&elements));
        self.put("!DIExpression(");
        while let Some(&first) = rest.first() {
            self.put_if(rest.len() < elements.len(), ", ");
            match named.then(|| take_operation(&mut rest)).flatten() {
                Some((name, arguments)) => self.expression_operation(name, first == CONVERT, arguments),
                None => self.number("", rest.split_off_first().map_or(first, |&element| element)),
            }
            self.out.pause()?;
        }
        self.put(")");
        Ok(())
    }

    fn expression_operation(&mut self, name: &str, converts: bool, arguments: &[u64]) {
        self.put(OPERATIONS.prefix);
        self.put(name);
        match *arguments {
            [bits, encoding] if converts => {
                self.number(", ", bits);
                self.put(", ");
                self.named_number(NumberNames::of(Vocabulary::Encodings), encoding);
            }
            _ => arguments.iter().for_each(|&argument| self.number(", ", argument)),
        }
    }
}
