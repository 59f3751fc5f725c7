//! Merging module flags by their behaviours. They are kept apart during the link, and written once.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{Escaped, Keyed, Meta, MetaId, Module, Node, Shape};
use hashbrown::{HashMap, HashSet};

use super::bind::Moving;
use super::describe;
use super::output::{FileIndex, Tables};
use super::release::Rule;
use crate::module_flags::{Behavior, FLAGS, Flag, integer};
use crate::{Error, ErrorKind, Result, WarningKind};

/// The output's flags. While there are entries, they stand for the module's own list.
#[derive(Default)]
pub(super) struct Flags {
    entries: Vec<Entry>,
    /// The entry for each key, apart from requirements, of which a key may have several.
    positions: HashMap<MetaId, usize>,
    requirements: HashSet<Option<MetaId>>,
    /// The input that gave each key its value. By name, so that it survives raising the output.
    origins: HashMap<Vec<u8>, FileIndex, Keyed>,
}

struct Entry {
    flag: Flag,
    /// The node, while it still says what `flag` does.
    node: Option<MetaId>,
    /// The value of a flag that has been appended to, and the same as a set.
    items: Option<(Vec<Item>, HashSet<Item>)>,
}

type Item = Option<MetaId>;

impl Entry {
    fn set(&mut self, flag: Flag) {
        if flag != self.flag {
            *self = Self { flag, node: None, items: None };
        }
    }
}

impl Flags {
    /// Puts the flags back in the module.
    pub(super) fn write(&mut self, module: &mut Module) {
        let entries = mem::take(&mut self.entries);
        self.positions.clear();
        self.requirements.clear();
        if !entries.is_empty() {
            let nodes = entries.into_iter().map(|entry| node_of(module, entry)).collect();
            let name = module.intern_str(FLAGS);
            *module.named_metadata_mut(name) = nodes;
        }
    }

    fn push(&mut self, flag: Flag, node: MetaId) {
        if flag.behavior != Behavior::Require {
            self.positions.insert(flag.key, self.entries.len());
        } else if !self.requirements.insert(flag.value) {
            return;
        }
        self.entries.push(Entry { flag, node: Some(node), items: None });
    }
}

fn node_of(module: &mut Module, mut entry: Entry) -> MetaId {
    let Some((items, _)) = entry.items else { return entry.node.unwrap_or_else(|| entry.flag.to_node(module)) };
    let distinct = Rule::DistinctAppendedFlags.holds_in(module);
    let tuple = |module: &mut Module, operands: &[Option<MetaId>]| {
        let words: Vec<u64> = operands.iter().copied().map(MetaId::to_word).collect();
        module.add_meta(Meta::Node(Node::new(Shape::TUPLE, distinct, &words)))
    };
    entry.flag.value = Some(tuple(module, &items));
    let operands = entry.flag.operands(module);
    tuple(module, &operands)
}

/// Merges the input's flags into the output's.
pub(super) fn merge(mover: &mut Moving) -> Result<()> {
    let Some(nodes) = mover.from.find_named_metadata(FLAGS) else { return Ok(()) };
    let nodes: Vec<MetaId> = nodes.iter().filter_map(|&node| mover.meta(node)).collect();
    let mut merger = Merger { module: mover.to, tables: mover.policy.tables, file: mover.policy.input.file };
    merger.read_own()?;
    let earlier = merger.tables.flags.entries.len();
    let mut shared = HashSet::new();
    for node in nodes {
        let flag = merger.parse(node, merger.file)?;
        let flags = &mut merger.tables.flags;
        match flags.positions.get(&flag.key).copied().filter(|_| flag.behavior != Behavior::Require) {
            Some(position) => {
                shared.insert(position);
                merger.combine(position, flag)?;
            }
            None => {
                flags.origins.insert(flag.name(merger.module).into(), merger.file);
                flags.push(flag, node);
            }
        }
    }
    if earlier > 0 {
        merger.zero_one_sided_minimums(&shared);
        merger.check_requirements()?;
    }
    Ok(())
}

struct Merger<'a> {
    module: &'a mut Module,
    tables: &'a mut Tables,
    file: FileIndex,
}

impl Merger<'_> {
    fn read_own(&mut self) -> Result<()> {
        if self.tables.flags.entries.is_empty() {
            for &node in self.module.find_named_metadata(FLAGS).unwrap_or_default() {
                let flag = self.parse(node, 0)?;
                self.tables.flags.push(flag, node);
            }
        }
        Ok(())
    }

    fn parse(&self, node: MetaId, file: FileIndex) -> Result<Flag> {
        Flag::parse(self.module, node).ok_or_else(|| {
            let found = describe::metadata(self.module, Some(node));
            let message = format_args!("the module flag {found} is not a behaviour, a name and a value");
            Error::new(ErrorKind::Malformed, message).in_file(self.tables.file_name(file))
        })
    }

    fn combine(&mut self, position: usize, new: Flag) -> Result<()> {
        use Behavior::{Append, AppendUnique, Max, Min, Override, Warning};
        let old = self.tables.flags.entries[position].flag;
        let differ = old.value != new.value;
        let behavior = match (old.behavior, new.behavior) {
            (Override, Override) | (Behavior::Error, Behavior::Error) if differ => return Err(self.conflict(old, new)),
            (Override, _) => return Ok(()),
            (_, Override) => Override,
            (Warning, bound @ (Min | Max)) | (bound @ (Min | Max), Warning) => bound,
            (old, new) if old == new => old,
            _ => return Err(self.conflict(old, new)),
        };
        if differ && behavior != Override && (old.behavior == Warning || new.behavior == Warning) {
            self.tables.warn(WarningKind::ModuleFlag, self.both(old, new));
        }
        let wins = match (behavior, integer(self.module, old.value), integer(self.module, new.value)) {
            (Override, ..) => true,
            (Max, Some(old), Some(new)) => new > old,
            (Min, Some(old), Some(new)) => new < old,
            (Max | Min, ..) => return Err(self.conflict(old, new)),
            (Append | AppendUnique, ..) => return self.append(position, new),
            _ => false,
        };
        let flags = &mut self.tables.flags;
        flags.entries[position].set(Flag { behavior, ..if wins { new } else { old } });
        if wins {
            flags.origins.insert(new.name(self.module).into(), self.file);
        }
        Ok(())
    }

    fn append(&mut self, position: usize, new: Flag) -> Result<()> {
        let old = self.tables.flags.entries[position].flag;
        let list = |flag: Flag| Some(self.module.node(flag.value?)?.operands());
        let (Some(first), Some(more)) = (list(old), list(new)) else { return Err(self.conflict(old, new)) };
        let entry = &mut self.tables.flags.entries[position];
        let (items, seen) = entry.items.get_or_insert_with(|| (first.clone().collect(), first.collect()));
        items.extend(more.filter(|&item| new.behavior == Behavior::Append || seen.insert(item)));
        Ok(())
    }

    /// A module without a flag whose least value wins counts as having it at 0.
    fn zero_one_sided_minimums(&mut self, shared: &HashSet<usize>) {
        for (position, entry) in self.tables.flags.entries.iter_mut().enumerate() {
            if entry.flag.behavior == Behavior::Min
                && !shared.contains(&position)
                && let Some(value) = entry.flag.value.and_then(|value| self.module.meta_value(value))
            {
                let zero = self.module.zero(self.module.type_of(value));
                entry.set(Flag { value: Some(self.module.add_meta(Meta::Value(zero))), ..entry.flag });
            }
        }
    }

    fn check_requirements(&self) -> Result<()> {
        let flags = &self.tables.flags;
        for requirement in
            flags.entries.iter().map(|entry| entry.flag).filter(|flag| flag.behavior == Behavior::Require)
        {
            let Some(pair) = requirement.value.and_then(|pair| self.module.node(pair)) else { continue };
            let Some(key) = pair.operand(0) else { continue };
            let actual = flags.positions.get(&key).map(|&position| flags.entries[position].flag);
            if actual.is_none_or(|actual| actual.value != pair.operand(1)) {
                let found = actual.map_or("no input has it".into(), |actual| {
                    format!("it is {} in {}", describe::metadata(self.module, actual.value), self.origin(actual))
                });
                let message = format!(
                    "{} requires the module flag '{}' to be {}, but {found}",
                    self.origin(requirement),
                    Escaped(self.module.meta_str(key).unwrap_or_default()),
                    describe::metadata(self.module, pair.operand(1)),
                );
                return Err(Error::new(ErrorKind::Conflict, message));
            }
        }
        Ok(())
    }

    fn origin(&self, flag: Flag) -> &str {
        self.tables.file_name(self.tables.flags.origins.get(flag.name(self.module)).copied().unwrap_or_default())
    }

    fn conflict(&self, old: Flag, new: Flag) -> Error {
        Error::new(ErrorKind::Conflict, self.both(old, new))
    }

    fn both(&self, old: Flag, new: Flag) -> String {
        let show = |flag: Flag| match describe::metadata(self.module, flag.value) {
            value if old.behavior == new.behavior => value,
            value => format!("{value} with behaviour {:?}", flag.behavior),
        };
        let (name, second) = (Escaped(old.name(self.module)), self.tables.file_name(self.file));
        format!("the module flag '{name}' is {} in {}, but {} in {second}", show(old), self.origin(old), show(new))
    }
}
