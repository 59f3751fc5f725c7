//! The names of globals and of a body's values, and the numbers of those that have none.

use alloc::format;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::{Printer, Result};
use crate::text::syntax::escape::push_name;
use crate::text::syntax::integer::push_unsigned;
use crate::{BlockId, Body, GlobalId, GlobalKind, Id, IdMap, Module, StrId, TypeId, Value, ValueKind};

const NO_NUMBER: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Names<'m> {
    /// The numbers of the globals, once one without a name is printed.
    globals: Option<IdMap<GlobalId, u32>>,
    /// The body being printed.
    pub locals: Locals<'m>,
    /// The other bodies that a `blockaddress` names.
    others: HashMap<GlobalId, Locals<'m>>,
    /// For each name, the last numbering that met it.
    met: IdMap<StrId, u32>,
    numberings: u32,
}

/// How the arguments, blocks and instructions of one body are called.
#[derive(Default)]
pub(super) struct Locals<'m> {
    pub function: Option<GlobalId>,
    pub body: Option<&'m Body>,
    args: Vec<u32>,
    blocks: Vec<u32>,
    insts: Vec<u32>,
    /// The new names of those whose own was taken.
    renamed: HashMap<Value, Vec<u8>>,
}

impl Locals<'_> {
    /// Appends the name or number, without its `%`.
    #[inline]
    pub(super) fn push(&self, out: &mut Vec<u8>, module: &Module, value: Value) {
        let number = match value.kind() {
            ValueKind::Inst(id) => self.insts.get(id.index()),
            ValueKind::Arg(position) => self.args.get(position as usize),
            ValueKind::Block(id) => self.blocks.get(id.index()),
            _ => None,
        };
        match number {
            Some(&number) if number != NO_NUMBER => push_unsigned(out, number.into()),
            _ => self.push_name(out, module, value),
        }
    }

    fn push_name(&self, out: &mut Vec<u8>, module: &Module, value: Value) {
        match self.body.map_or(StrId::EMPTY, |body| body.name(value)) {
            StrId::EMPTY => out.extend_from_slice(b"<badref>"),
            name => push_name(out, self.renamed.get(&value).map_or(module.str(name), Vec::as_slice)),
        }
    }
}

impl<'m> Names<'m> {
    /// Fills `locals` for a function, reusing its allocations.
    fn number(&mut self, module: &'m Module, function: GlobalId, mut locals: Locals<'m>) -> Locals<'m> {
        (locals.function, locals.body, locals.renamed) = (Some(function), module.body(function), HashMap::new());
        let Locals { args, blocks, insts, .. } = &mut locals;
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
        let mut suffixes = 1u64..;
        for value in repeats {
            let candidate = |suffix| [module.str(body.name(value)), format!(".{suffix}").as_bytes()].concat();
            let is_free = |name: &Vec<u8>| module.find_str(name).is_none_or(|id| self.met[id] != self.numberings);
            locals.renamed.extend(suffixes.by_ref().map(candidate).find(is_free).map(|name| (value, name)));
        }
        locals
    }
}

/// The place of a global's kind in text.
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

fn number_globals(module: &Module) -> IdMap<GlobalId, u32> {
    let mut numbers = IdMap::filled(NO_NUMBER);
    for (number, id) in (0..).zip(globals_in_order(module).filter(|&id| module.global(id).name().is_empty())) {
        numbers[id] = number;
    }
    numbers
}

impl Printer<'_> {
    /// Makes `function` the one whose values are printed.
    pub(super) fn enter(&mut self, function: GlobalId) {
        if self.names.locals.function != Some(function) {
            let spare = core::mem::take(&mut self.names.locals);
            self.names.locals = self.names.number(self.module, function, spare);
        }
    }

    #[inline]
    pub(super) fn local(&mut self, value: Value) {
        self.out.bytes.push(b'%');
        self.names.locals.push(&mut self.out.bytes, self.module, value);
    }

    /// A block of any function.
    pub(super) fn block_of(&mut self, function: GlobalId, block: BlockId) {
        if !self.names.others.contains_key(&function) {
            let locals = self.names.number(self.module, function, Locals::default());
            self.names.others.insert(function, locals);
        }
        self.put("%");
        self.names.others[&function].push(&mut self.out.bytes, self.module, block.into());
    }

    /// `sigil` and then a name, in quotes if it needs them.
    pub(super) fn name(&mut self, sigil: &str, name: StrId) {
        self.put(sigil);
        push_name(&mut self.out.bytes, self.module.str(name));
    }

    #[inline]
    pub(super) fn global_name(&mut self, id: GlobalId) -> Result {
        self.cached(
            |printer| &mut printer.global_texts,
            id,
            |printer| {
                let module = printer.module;
                match module.global(id).name() {
                    StrId::EMPTY => match { &*printer.names.globals.get_or_insert_with(|| number_globals(module)) }[id]
                    {
                        NO_NUMBER => printer.put("@<badref>"),
                        number => printer.number("@", number),
                    },
                    name => printer.name("@", name),
                }
                Ok(())
            },
        )
    }
}
