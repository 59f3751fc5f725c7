//! A cache from the line of an instruction, without its local names, to what the line means.
//!
//! Without those names, few lines differ: libclc has 14,000 kinds among 830,000. Each kind is parsed once, and the
//! other lines fill in its template. Parsing then takes less than half the time (`tools/speed text`).

use alloc::vec;
use alloc::vec::Vec;

use super::line::InstLine;
use crate::{Id, Inst, TypeId, Value};

/// An instruction with more operands seldom repeats.
const MOST_OPERANDS: usize = 6;
const MOST_SLOTS: usize = 1 << 14;
const TEXT_PER_SLOT: usize = 256;
/// The key of a template that was replaced stays in memory, so the cache starts afresh when keys fill this many words.
const MOST_KEY_WORDS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct InstTemplate {
    pub inst: Inst,
    /// What reading the line took from the budget.
    pub spent: u64,
    count: u8,
    operands: [Value; MOST_OPERANDS],
}

impl InstTemplate {
    /// `local_type` gives the type of an operand that is a local value or a block.
    pub(super) fn new(inst: Inst, spent: u64, given: &[Value], local_type: impl Fn(Value) -> TypeId) -> Option<Self> {
        let mut operands = [Value::arg(0); MOST_OPERANDS];
        for (operand, &value) in operands.get_mut(..given.len())?.iter_mut().zip(given) {
            *operand = if value.is_local() { Value::arg(local_type(value).index() as u32) } else { value };
        }
        Some(Self { inst, spent, count: given.len() as u8, operands })
    }

    /// Fills the empty `operands` with those of the instruction, with a [blank](type_of_blank) for each local one.
    #[inline]
    pub(super) fn copy_operands(&self, operands: &mut Vec<Value>) {
        operands.extend_from_slice(&self.operands);
        operands.truncate(self.count.into());
    }
}

/// If an operand of a template is left blank, the type of the local value that belongs there.
#[inline]
pub(super) fn type_of_blank(operand: Value) -> Option<TypeId> {
    operand.as_arg().map(TypeId::at)
}

#[derive(Clone, Copy)]
struct TemplateSlot {
    /// A range in `InstTemplates::keys`.
    key: (u32, u32),
    template: InstTemplate,
}

/// There is one slot for each hash. A collision replaces the template, so no input can make a lookup slow.
pub(super) struct InstTemplates {
    slots: Vec<Option<TemplateSlot>>,
    keys: Vec<u64>,
}

impl InstTemplates {
    pub(super) fn for_text_of(len: usize) -> Self {
        Self { slots: vec![None; (len / TEXT_PER_SLOT).clamp(64, MOST_SLOTS).next_power_of_two()], keys: Vec::new() }
    }

    #[inline]
    fn position(&self, line: &InstLine) -> usize {
        line.hash & (self.slots.len() - 1)
    }

    #[inline]
    pub(super) fn get(&self, line: &InstLine) -> Option<&InstTemplate> {
        let TemplateSlot { key: (start, end), template } = self.slots[self.position(line)].as_ref()?;
        (self.keys[*start as usize..*end as usize] == *line.key()).then_some(template)
    }

    pub(super) fn insert(&mut self, line: &InstLine, template: InstTemplate) {
        if self.keys.len() > MOST_KEY_WORDS {
            self.keys.clear();
            self.slots.fill(None);
        }
        let (start, position) = (self.keys.len(), self.position(line));
        self.keys.extend_from_slice(line.key());
        self.slots[position] = Some(TemplateSlot { key: (start as u32, self.keys.len() as u32), template });
    }
}
