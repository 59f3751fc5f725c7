//! Prints a `!DIExpression`. As in LLVM, operations print by name if the expression is well formed, and as numbers if
//! not.

use super::output::Result;
use super::printer::Printer;
use crate::debug_info::dwarf::{OP_ARG, OP_CONVERT, OP_FRAGMENT};
use crate::debug_info::expression_elements;
use crate::text::syntax::dwarf::{NumberNames, OPERATIONS};
use crate::{Node, Vocabulary};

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
            Some(("stack_value", _)) => matches!(rest, [] | [OP_FRAGMENT, ..]),
            Some(("swap", _)) => elements.len() > 1,
            Some(("LLVM_entry_value", arguments)) => matches!(before, [] | [OP_ARG, 0]) && arguments == [1],
            Some(_) => true,
        };
        if !fits {
            return false;
        }
    }
    true
}

impl Printer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> Result {
        let elements = expression_elements(node);
        let (mut rest, named) = (&elements[..], is_well_formed(&elements));
        self.put("!DIExpression(");
        while let Some(&first) = rest.first() {
            self.put_if(rest.len() < elements.len(), ", ");
            match named.then(|| take_operation(&mut rest)).flatten() {
                Some((name, arguments)) => self.expression_operation(name, first == OP_CONVERT, arguments),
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
