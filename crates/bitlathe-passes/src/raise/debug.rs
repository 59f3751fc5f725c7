//! Raising debug info: intrinsics to records, old expressions to version 3, and stripping what is older still.

use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{
    Body, DebugForm, DebugRecord, Feature, Global, GlobalId, Id, InstId, Meta, MetaId, Module, Node, NodeKind, Op,
    Shape, StrId, TypeId, Value,
};
use smallvec::SmallVec;

use super::flags;
use super::release::{Change, Span};
use crate::module_flags::integer;
use crate::strip_debug::Stripper;
use crate::{Warning, WarningKind};

const VERSION_FLAG: &str = "Debug Info Version";
const VERSION: u64 = 3;

const DEREF: u64 = 0x06;
const CONSTU: u64 = 0x10;
const MINUS: u64 = 0x1c;
const PLUS: u64 = 0x22;
const PLUS_UCONST: u64 = 0x23;
const BIT_PIECE: u64 = 0x9d;
const FRAGMENT: u64 = 0x1000;

pub(super) struct DebugRaiser {
    span: Span,
    form: DebugForm,
    /// Present if the newer release cannot read this debug info at all.
    stripper: Option<Stripper>,
    search: Search,
    /// How many of the module's metadata have been looked at for old expressions.
    metas_seen: usize,
    /// Whether there was an expression from before declares implied a `deref`.
    declares_deref: bool,
    /// The declarations of `llvm.dbg.value` with an offset, and without.
    value_declarations: Option<(GlobalId, GlobalId)>,
}

impl DebugRaiser {
    pub(super) fn new(module: &mut Module, span: Span, form: DebugForm) -> Self {
        let wrong_version =
            span.to.has(Feature::DebugNodes) && integer(module, module.module_flag(VERSION_FLAG)) != Some(VERSION);
        let too_old = span.goes_up() && !Change::LastingDebugLayouts.is_in(span.from);
        let mut stripper = (wrong_version || too_old).then(Stripper::default);
        if let Some(stripper) = &mut stripper {
            stripper.strip_named_metadata(module);
        }
        if wrong_version && module.module_flag(VERSION_FLAG).is_some() {
            flags::remove(module, VERSION_FLAG);
        }
        Self {
            span,
            form,
            stripper,
            search: Search::default(),
            metas_seen: 0,
            declares_deref: false,
            value_declarations: None,
        }
    }

    pub(super) fn strip_if_too_old(&mut self, module: &mut Module, id: GlobalId) {
        if let Some(stripper) = &mut self.stripper
            && self.search.finds_debug_info(module)
        {
            stripper.strip_global(module, id);
        }
    }

    /// Whether debug info was stripped, or now would be from whatever is loaded next.
    pub(super) fn strips_any(&mut self, module: &Module) -> bool {
        self.stripper.is_some() && (self.warning().is_some() || self.search.finds_debug_info(module))
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        let message = format_args!("debug info is left out, because LLVM {} does not read its version", self.span.to);
        self.stripper
            .as_ref()
            .filter(|stripper| stripper.changed)
            .map(|_| Warning::new(WarningKind::DebugInfo, message))
    }

    /// Whether this global was made here, so that the source knows nothing of it.
    pub(super) fn added(&self, id: GlobalId) -> bool {
        self.value_declarations.is_some_and(|(_, new)| new == id)
    }

    pub(super) fn retired(&self) -> Option<GlobalId> {
        self.value_declarations.map(|(old, _)| old)
    }

    /// One old expression would make LLVM's reader rewrite the declares of the whole module, new ones included.
    pub(super) fn raise_expressions(&mut self, module: &mut Module) {
        // The record says its version: builds from within a release's development wrote older ones.
        if !Change::ExpressionVersion3.is_in(self.span.to) {
            return;
        }
        let count = module.metas().len();
        for id in (self.metas_seen..count).map(MetaId::from_index) {
            if let Some(node) = module.node(id).filter(|node| node.shape() == Shape::EXPRESSION)
                && let [flags @ 0..6, elements @ ..] = node.words()
            {
                self.declares_deref |= flags >> 1 < 2;
                let words = expression_words(&modern_elements(flags >> 1, elements));
                module.set_meta(id, Meta::Node(Node::new(Shape::EXPRESSION, node.is_distinct(), &words)));
            }
        }
        self.metas_seen = count;
    }

    /// Converts `inst` if it is a call to a debug intrinsic.
    pub(super) fn raise_call(&mut self, module: &mut Module, body: &mut Body, inst: InstId) {
        let Op::Call(mut call) = body.inst(inst).op else { return };
        let Some((callee, args)) = body.operands(inst).split_first() else { return };
        let Some(callee) = callee.as_global().filter(|_| call.form.successor_count() == 0) else { return };
        let name = if Some(callee) == self.retired() { b"llvm.dbg.value" } else { module.global_name(callee) };
        let Some(name) = name.strip_prefix(b"llvm.dbg.") else { return };
        let records = self.form == DebugForm::Records;
        let drops_offset = Change::DebugValueWithoutOffset.is_in(self.span.to);
        let mut args: SmallVec<[Value; 8]> = args.into();
        let record = match (name, args.len()) {
            (b"value", 4) if drops_offset => {
                // LLVM has no meaning for another offset either, and drops the call.
                if !module.is_zero(args.remove(1)) {
                    return body.erase(inst);
                }
                DebugRecord::Value
            }
            (b"value", 3) if records => DebugRecord::Value,
            (b"addr", 3) if records => {
                args[2] =
                    edit_expression(module, args[2], |elements| elements.insert(before_fragment(elements), DEREF));
                DebugRecord::Value
            }
            (b"declare", 3) => {
                if self.declares_deref && args[0].as_arg().is_some() {
                    args[2] = edit_expression(module, args[2], drop_leading_deref);
                }
                DebugRecord::Declare
            }
            (b"assign", 6) if records => DebugRecord::Assign,
            (b"label", 1) if records => DebugRecord::Label,
            _ => return,
        };
        if records {
            body.inst_mut(inst).op = Op::DebugRecord(record);
            body.inst_mut(inst).attachments = bitlathe_ir::AttachmentsId::EMPTY;
        } else {
            let callee = if record == DebugRecord::Value { self.value_declaration(module, callee) } else { callee };
            call.signature = module.global(callee).value_type();
            body.inst_mut(inst).op = Op::Call(call);
            args.insert(0, callee.into());
        }
        body.set_operands(inst, &args);
    }

    /// LLVM knows `llvm.dbg.value` by its exact name, so the old declaration must give that up.
    fn value_declaration(&mut self, module: &mut Module, old: GlobalId) -> GlobalId {
        let (_, new) = *self.value_declarations.get_or_insert_with(|| {
            let signature = module.function_type(TypeId::VOID, &[TypeId::METADATA; 3]);
            let new: Global = module.global(old).with_value_type(signature);
            module.rename_global(old, StrId::EMPTY);
            (old, module.add_global(new))
        });
        new
    }
}

/// Most modules without a debug version have no debug info either, and their bodies need no look.
#[derive(Default)]
struct Search {
    metas_seen: usize,
    found: bool,
}

impl Search {
    /// Looks at what has been decoded since the last call. Even the oldest debug info has locations or intrinsics.
    fn finds_debug_info(&mut self, module: &Module) -> bool {
        let count = module.metas().len();
        let mut fresh = (mem::replace(&mut self.metas_seen, count)..count).map(MetaId::from_index);
        self.found = self.found
            || fresh.any(|id| module.node(id).is_some_and(|node| node.kind() != NodeKind::Tuple))
            || ["llvm.dbg.declare", "llvm.dbg.value"].iter().any(|name| module.find_global(name).is_some());
        self.found
    }
}

fn expression_words(elements: &[u64]) -> Vec<u64> {
    [&[VERSION << 1], elements].concat()
}

fn edit_expression(module: &mut Module, expression: Value, edit: impl FnOnce(&mut Vec<u64>)) -> Value {
    let node = expression.as_meta().and_then(|id| module.node(id)).filter(|node| node.shape() == Shape::EXPRESSION);
    let Some(mut elements) = node.map(|node| node.tail().to_vec()) else { return expression };
    edit(&mut elements);
    module.add_meta(Meta::Node(Node::new(Shape::EXPRESSION, false, &expression_words(&elements)))).into()
}

/// Old front ends said that an argument is passed by reference with a `deref`, which a declare now implies.
fn drop_leading_deref(elements: &mut Vec<u64>) {
    if elements.first() == Some(&DEREF) {
        elements.remove(0);
    }
}

/// Where the operations end: a fragment is always last.
fn before_fragment(elements: &[u64]) -> usize {
    match elements {
        [operations @ .., FRAGMENT, _, _] => operations.len(),
        _ => elements.len(),
    }
}

/// Version 1 renamed `bit_piece`, 2 moved a leading `deref` to the end, and 3 took the operand from `plus` and `minus`.
fn modern_elements(version: u64, old: &[u64]) -> Vec<u64> {
    let mut old = old.to_vec();
    if let (0, [.., piece @ BIT_PIECE, _, _]) = (version, &mut old[..]) {
        *piece = FRAGMENT;
    }
    if version < 2 && old.first() == Some(&DEREF) {
        let end = before_fragment(&old);
        old[..end].rotate_left(1);
    }
    let (mut rest, mut modern) = (&old[..], Vec::new());
    loop {
        let (operation, taken): (&[u64], _) = match *rest {
            [] => return modern,
            [PLUS, offset, ..] => (&[PLUS_UCONST, offset], 2),
            [MINUS, offset, ..] => (&[CONSTU, offset, MINUS], 2),
            [CONSTU, _, ..] => (&rest[..2], 2),
            [FRAGMENT, _, _, ..] => (&rest[..3], 3),
            _ => (&rest[..1], 1),
        };
        modern.extend(operation);
        rest = &rest[taken..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_expressions_mean_the_same_in_version_3() {
        assert_eq!(modern_elements(0, &[DEREF, PLUS, 8, BIT_PIECE, 0, 32]), [PLUS_UCONST, 8, DEREF, FRAGMENT, 0, 32]);
        assert_eq!(modern_elements(1, &[MINUS, PLUS]), [CONSTU, PLUS, MINUS]);
        assert_eq!(modern_elements(2, &[DEREF, CONSTU, MINUS]), [DEREF, CONSTU, MINUS]);
    }
}
