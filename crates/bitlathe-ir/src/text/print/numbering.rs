//! The numbers that text gives to what has no name: globals, the values and blocks of a body, and metadata nodes.

use alloc::format;
use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::text::syntax::escape::push_name;
use crate::text::syntax::integer::{push_start, push_unsigned};
use crate::{Body, GlobalId, GlobalKind, Id, IdMap, MetaId, Module, StrId, TypeId, Value, ValueKind};

pub(super) const NO_NUMBER: u32 = u32::MAX;
const SPELLED_NUMBERS: u32 = 100_000;

#[derive(Default)]
pub(super) struct ValueNames<'m> {
    /// The numbers of the unnamed globals. They are worked out when the first such global is printed.
    pub globals: Option<IdMap<GlobalId, u32>>,
    /// The body being printed.
    pub locals: LocalNumbers<'m>,
    /// The other bodies that a `blockaddress` names.
    pub others: HashMap<GlobalId, LocalNumbers<'m>>,
    /// For each name, the value that `numberings` had when a body last used the name. If that is still the current
    /// value, the body uses the name twice.
    met: IdMap<StrId, u32>,
    /// How many bodies have been numbered.
    numberings: u32,
}

/// The names and numbers of the arguments, blocks and instructions of one body.
#[derive(Default)]
pub(super) struct LocalNumbers<'m> {
    pub function: Option<GlobalId>,
    pub body: Option<&'m Body>,
    args: Vec<u32>,
    blocks: Vec<u32>,
    insts: Vec<u32>,
    /// The texts `%0`, `%1`, `%2` and so on, each with its length in the last byte. Most of what a body prints is these
    /// (`tools/speed text`).
    texts: Vec<[u8; 8]>,
    /// Edits may give two values of a body the same name. The later value prints with a suffix, which is kept here.
    renamed: HashMap<Value, Vec<u8>>,
}

impl LocalNumbers<'_> {
    /// Appends the name or number, with its `%`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn push(&self, out: &mut Vec<u8>, module: &Module, value: Value) {
        match self.number(value).and_then(|number| self.texts.get(number as usize)) {
            Some(text) => push_start(out, text, usize::from(text[7] & 7)),
            None => self.push_after("%", out, module, value),
        }
    }

    /// Appends `sigil` and then the name or number.
    #[inline(never)]
    pub(super) fn push_after(&self, sigil: &str, out: &mut Vec<u8>, module: &Module, value: Value) {
        out.extend(sigil.bytes());
        if let Some(number) = self.number(value).filter(|&number| number != NO_NUMBER) {
            return push_unsigned(out, number.into());
        }
        match self.body.map_or(StrId::EMPTY, |body| body.name(value)) {
            StrId::EMPTY => out.extend_from_slice(b"<badref>"),
            name => push_name(out, self.renamed.get(&value).map_or(module.str(name), Vec::as_slice)),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn number(&self, value: Value) -> Option<u32> {
        match value.kind() {
            ValueKind::Inst(id) => self.insts.get(id.index()).copied(),
            ValueKind::Arg(position) => self.args.get(position as usize).copied(),
            ValueKind::Block(id) => self.blocks.get(id.index()).copied(),
            _ => None,
        }
    }

    fn spell_numbers_below(&mut self, end: u32) {
        let mut text = Vec::new();
        self.texts.extend((self.texts.len() as u64..end.min(SPELLED_NUMBERS).into()).map(|number| {
            text.splice(.., [b'%']);
            push_unsigned(&mut text, number);
            core::array::from_fn(|place| text.get(place).copied().unwrap_or(text.len() as u8))
        }));
    }
}

impl<'m> ValueNames<'m> {
    /// Fills `locals` for a function, reusing its allocations.
    pub(super) fn number(
        &mut self,
        module: &'m Module,
        function: GlobalId,
        mut locals: LocalNumbers<'m>,
    ) -> LocalNumbers<'m> {
        (locals.function, locals.body, locals.renamed) = (Some(function), module.body(function), HashMap::new());
        let LocalNumbers { args, blocks, insts, .. } = &mut locals;
        [&mut *args, blocks, insts].into_iter().for_each(Vec::clear);
        let Some(body) = module.body(function) else { return locals };
        self.numberings += 1;
        let (mut next, mut repeats) = (0, Vec::new());
        let mut number = |value: Value| match body.name(value) {
            StrId::EMPTY => {
                next += 1;
                next - 1
            }
            name => {
                repeats.extend(
                    (core::mem::replace(&mut self.met[name], self.numberings) == self.numberings).then_some(value),
                );
                NO_NUMBER
            }
        };
        let count = module.signature(body.signature()).map_or(0, |signature| signature.params.len());
        args.extend((0..count as u32).map(|position| number(Value::arg(position))));
        blocks.resize(body.block_count(), NO_NUMBER);
        insts.resize(body.inst_count(), NO_NUMBER);
        for block in body.blocks() {
            blocks[block.index()] = number(block.into());
            for inst in body.block_insts(block).filter(|&inst| body.inst(inst).ty != TypeId::VOID) {
                insts[inst.index()] = number(inst.into());
            }
        }
        locals.spell_numbers_below(next);
        let mut suffixes = 1u64..;
        for value in repeats {
            let candidate = |suffix| [module.str(body.name(value)), format!(".{suffix}").as_bytes()].concat();
            let is_free = |name: &Vec<u8>| module.find_str(name).is_none_or(|id| self.met[id] != self.numberings);
            locals.renamed.extend(suffixes.by_ref().map(candidate).find(is_free).map(|name| (value, name)));
        }
        locals
    }
}

/// Where this kind of global comes in the text: variables, then aliases, ifuncs and functions.
pub(super) fn section_of(kind: &GlobalKind) -> usize {
    match kind {
        GlobalKind::Variable(_) => 0,
        GlobalKind::Alias(_) => 1,
        GlobalKind::IFunc(_) => 2,
        GlobalKind::Function(_) => 3,
    }
}

/// The globals in the order they print.
pub(super) fn globals_in_order(module: &Module) -> impl Iterator<Item = GlobalId> {
    (0..4).flat_map(move |section| module.globals().filter(move |&id| section_of(&module.global(id).kind) == section))
}

pub(super) fn number_globals(module: &Module) -> IdMap<GlobalId, u32> {
    let mut numbers = IdMap::filled(NO_NUMBER);
    for (number, id) in (0..).zip(globals_in_order(module).filter(|&id| module.global(id).name().is_empty())) {
        numbers[id] = number;
    }
    numbers
}

#[derive(Default)]
pub(super) struct NodeNumbers {
    pub numbers: IdMap<MetaId, Option<u32>>,
    pub in_order: Vec<MetaId>,
    pub stack: Vec<MetaId>,
    /// The order of the attachment kinds that LLVM defines. It is worked out when first needed.
    pub kinds: Option<IdMap<StrId, Option<u8>>>,
}
