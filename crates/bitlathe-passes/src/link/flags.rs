//! Merging module flags by their behaviours.
//!
//! The flags are kept in a table during the link and written to the module once, so that an input costs time for its
//! own flags only.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{Escaped, Feature, FlagBehavior, Keyed, Meta, MetaId, Module, Node, Shape};
use hashbrown::{HashMap, HashSet};

use super::describe;
use super::files::{FileIndex, LinkedFiles};
use crate::module_flags::{FLAGS, Flag, integer};
use crate::{Error, ErrorKind, Result, WarningKind};

/// The output's flags. While this has entries, the module's own `!llvm.module.flags` is out of date.
#[derive(Default)]
pub(super) struct MergedFlags {
    entries: Vec<FlagEntry>,
    /// The position of the entry for each key. Requirements are not in here, since several may have one key.
    positions: HashMap<MetaId, usize>,
    /// The values of the requirements, each a pair of a key and the value that it must have.
    requirements: HashSet<Option<MetaId>>,
    /// For each key, the requirements on it that held when they were last checked.
    met_requirements: HashMap<MetaId, Vec<usize>>,
    /// The requirements that are new, or whose key has changed its value.
    unchecked_requirements: Vec<usize>,
    /// The `Min` entries whose key has been in every input since the one that added the entry.
    unbroken_minimums: Vec<usize>,
    /// The origin of each key when the flags were last written. It goes by name, since raising may renumber metadata.
    earlier_origins: HashMap<Vec<u8>, FileIndex, Keyed>,
}

struct FlagEntry {
    flag: Flag,
    /// The input that gave the flag its value.
    origin: FileIndex,
    /// The flag's node, unless the flag has changed since it was read.
    node: Option<MetaId>,
    /// The operands of the value of a flag that has been appended to, as a list and as a set.
    items: Option<(Vec<FlagItem>, HashSet<FlagItem>)>,
}

type FlagItem = Option<MetaId>;

impl MergedFlags {
    /// Merges the flags of one input, which have been copied into `module` as `nodes`.
    pub(super) fn merge(
        &mut self,
        module: &mut Module,
        nodes: &[MetaId],
        file: FileIndex,
        files: &mut LinkedFiles,
    ) -> Result<()> {
        FlagMerger { flags: self, module, files, file }.run(nodes)
    }

    /// Puts the flags back in the module.
    pub(super) fn write(&mut self, module: &mut Module) {
        if self.entries.is_empty() {
            return;
        }
        let entries = mem::take(self).entries;
        let mut keys = HashSet::new();
        for entry in entries.iter().filter(|entry| entry.origin != 0 && keys.insert(entry.flag.key)) {
            self.earlier_origins.insert(entry.flag.name(module).into(), entry.origin);
        }
        let nodes = entries.into_iter().map(|entry| entry.into_node(module)).collect();
        let name = module.intern_str(FLAGS);
        *module.named_metadata_mut(name) = nodes;
    }

    fn push(&mut self, flag: Flag, node: MetaId, origin: FileIndex) {
        let position = self.entries.len();
        if flag.behavior != FlagBehavior::Require {
            self.positions.insert(flag.key, position);
        } else if self.requirements.insert(flag.value) {
            self.unchecked_requirements.push(position);
        } else {
            return;
        }
        if flag.behavior == FlagBehavior::Min {
            self.unbroken_minimums.push(position);
        }
        self.entries.push(FlagEntry { flag, origin, node: Some(node), items: None });
    }

    fn set(&mut self, position: usize, flag: Flag) {
        let entry = &mut self.entries[position];
        if flag != entry.flag {
            if flag.behavior == FlagBehavior::Min && entry.flag.behavior != FlagBehavior::Min {
                self.unbroken_minimums.push(position);
            }
            *entry = FlagEntry { flag, origin: entry.origin, node: None, items: None };
            self.unchecked_requirements.extend(self.met_requirements.remove(&flag.key).unwrap_or_default());
        }
    }
}

impl FlagEntry {
    fn into_node(mut self, module: &mut Module) -> MetaId {
        let Some((items, _)) = self.items else { return self.node.unwrap_or_else(|| self.flag.to_node(module)) };
        let distinct = module.dialect().has(Feature::DistinctAppendedFlags);
        let tuple = |module: &mut Module, operands: &[Option<MetaId>]| {
            let words: Vec<u64> = operands.iter().copied().map(MetaId::to_word).collect();
            module.add_meta(Meta::Node(Node::new(Shape::TUPLE, distinct, &words)))
        };
        self.flag.value = Some(tuple(module, &items));
        let operands = self.flag.operands(module);
        tuple(module, &operands)
    }
}

/// Merges the flags of the input `file`.
struct FlagMerger<'a> {
    flags: &'a mut MergedFlags,
    module: &'a mut Module,
    files: &'a mut LinkedFiles,
    file: FileIndex,
}

impl FlagMerger<'_> {
    fn run(mut self, nodes: &[MetaId]) -> Result<()> {
        self.read_flags_of_output()?;
        let output_has_flags = !self.flags.entries.is_empty();
        let mut in_both = HashSet::new();
        for &node in nodes {
            let flag = self.parse(node, self.file)?;
            match self.flags.positions.get(&flag.key).copied().filter(|_| flag.behavior != FlagBehavior::Require) {
                Some(position) => {
                    in_both.insert(position);
                    self.combine(position, flag)?;
                }
                None => self.flags.push(flag, node, self.file),
            }
        }
        // As in LLVM, the first flags are taken as they are.
        if output_has_flags {
            self.zero_one_sided_minimums(&in_both);
            self.check_requirements()?;
        }
        Ok(())
    }

    /// Fills the table from the module, if the module was adopted or the table has been written back.
    fn read_flags_of_output(&mut self) -> Result<()> {
        if self.flags.entries.is_empty() {
            let mut origins = HashMap::new();
            for &node in self.module.find_named_metadata(FLAGS).unwrap_or_default() {
                let flag = self.parse(node, 0)?;
                let by_name = || self.flags.earlier_origins.get(flag.name(self.module)).copied().unwrap_or_default();
                let origin = *origins.entry(flag.key).or_insert_with(by_name);
                self.flags.push(flag, node, origin);
            }
        }
        Ok(())
    }

    fn parse(&self, node: MetaId, file: FileIndex) -> Result<Flag> {
        Flag::parse(self.module, node).ok_or_else(|| {
            let found = describe::metadata(self.module, Some(node));
            let message = format_args!("the module flag {found} is not a behaviour, a name and a value");
            Error::new(ErrorKind::Malformed, message).in_file(self.files.name(file))
        })
    }

    /// Merges `new` into the entry at `position`, which has the same key.
    fn combine(&mut self, position: usize, new: Flag) -> Result<()> {
        use FlagBehavior::{Append, AppendUnique, Max, Min, Override, Warning};
        let old = self.flags.entries[position].flag;
        let differ = old.value != new.value;
        let behavior = match (old.behavior, new.behavior) {
            (Override, Override) | (FlagBehavior::Error, FlagBehavior::Error) if differ => {
                return Err(self.conflict(position, new));
            }
            (Override, _) => return Ok(()),
            (_, Override) => Override,
            (Warning, bound @ (Min | Max)) | (bound @ (Min | Max), Warning) => bound,
            (old, new) if old == new => old,
            _ => return Err(self.conflict(position, new)),
        };
        if differ && behavior != Override && (old.behavior == Warning || new.behavior == Warning) {
            self.files.warn(WarningKind::ModuleFlag, self.difference(position, new));
        }
        let wins = match (behavior, integer(self.module, old.value), integer(self.module, new.value)) {
            (Override, ..) => true,
            (Max, Some(old), Some(new)) => new > old,
            (Min, Some(old), Some(new)) => new < old,
            (Max | Min, ..) => return Err(self.conflict(position, new)),
            (Append | AppendUnique, ..) => return self.append(position, new),
            _ => false,
        };
        self.flags.set(position, Flag { behavior, ..if wins { new } else { old } });
        if wins {
            self.flags.entries[position].origin = self.file;
        }
        Ok(())
    }

    fn append(&mut self, position: usize, new: Flag) -> Result<()> {
        let old = self.flags.entries[position].flag;
        let list = |flag: Flag| Some(self.module.node(flag.value?)?.operands());
        let (Some(first), Some(more)) = (list(old), list(new)) else { return Err(self.conflict(position, new)) };
        let entry = &mut self.flags.entries[position];
        let (items, seen) = entry.items.get_or_insert_with(|| (first.clone().collect(), first.collect()));
        items.extend(more.filter(|&item| new.behavior == FlagBehavior::Append || seen.insert(item)));
        Ok(())
    }

    /// Sets to 0 each `Min` flag that only one side has, since a module without such a flag counts as having it at 0.
    fn zero_one_sided_minimums(&mut self, in_both: &HashSet<usize>) {
        for position in mem::take(&mut self.flags.unbroken_minimums) {
            let flag = self.flags.entries[position].flag;
            if in_both.contains(&position) {
                self.flags.unbroken_minimums.push(position);
            } else if flag.behavior == FlagBehavior::Min
                && let Some(value) = flag.value.and_then(|value| self.module.meta_value(value))
            {
                let zero = self.module.zero(self.module.type_of(value));
                self.flags.set(position, Flag { value: Some(self.module.add_meta(Meta::Value(zero))), ..flag });
            }
        }
    }

    fn check_requirements(&mut self) -> Result<()> {
        for position in mem::take(&mut self.flags.unchecked_requirements) {
            let requirement = &self.flags.entries[position];
            let Some(pair) = requirement.flag.value.and_then(|pair| self.module.node(pair)) else { continue };
            let Some(key) = pair.operand(0) else { continue };
            let actual = self.flags.positions.get(&key).map(|&position| &self.flags.entries[position]);
            if actual.is_none_or(|actual| actual.flag.value != pair.operand(1)) {
                let found = actual.map_or("no input has it".into(), |actual| {
                    let value = describe::metadata(self.module, actual.flag.value);
                    format!("it is {value} in {}", self.files.shown(actual.origin))
                });
                let message = format!(
                    "{} requires the module flag '{}' to be {}, but {found}",
                    self.files.shown(requirement.origin),
                    Escaped(self.module.meta_str(key).unwrap_or_default()),
                    describe::metadata(self.module, pair.operand(1)),
                );
                return Err(Error::new(ErrorKind::Conflict, message));
            }
            self.flags.met_requirements.entry(key).or_default().push(position);
        }
        Ok(())
    }

    fn conflict(&self, position: usize, new: Flag) -> Error {
        Error::new(ErrorKind::Conflict, self.difference(position, new))
    }

    fn difference(&self, position: usize, new: Flag) -> String {
        let FlagEntry { flag: old, origin, .. } = self.flags.entries[position];
        let show = |flag: Flag| match describe::metadata(self.module, flag.value) {
            value if old.behavior == new.behavior => value,
            value => format!("{value} with behaviour {:?}", flag.behavior),
        };
        let (name, first, second) =
            (Escaped(old.name(self.module)), self.files.shown(origin), self.files.shown(self.file));
        format!("the module flag '{name}' is {} in {first}, but {} in {second}", show(old), show(new))
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;
    use crate::link::testing::{link, refusal};

    /// One module for each list of flags. A flag is written as the operands of its node.
    fn modules(inputs: &[&[&str]]) -> Vec<String> {
        let module = |flags: &&[&str]| {
            let list: Vec<String> = (0..flags.len()).map(|position| format!("!{position}")).collect();
            let nodes: String = list.iter().zip(*flags).map(|(id, flag)| format!("{id} = !{{{flag}}}\n")).collect();
            format!("!llvm.module.flags = !{{{}}}\n{nodes}", list.join(", "))
        };
        inputs.iter().map(module).collect()
    }

    /// The merged value of the flag `k`, and the number of warnings.
    fn merged(inputs: &[&[&str]]) -> (String, usize) {
        let linked = link(&modules(inputs).iter().map(String::as_str).collect::<Vec<_>>());
        (describe::metadata(&linked.module, linked.module.module_flag("k")), linked.warnings.len())
    }

    fn refused(inputs: &[&[&str]]) -> String {
        refusal(&modules(inputs).iter().map(String::as_str).collect::<Vec<_>>())
    }

    #[test]
    fn each_behaviour_merges_two_values() {
        let table = [
            (2, "i32 1", 2, "i32 2", "i32 1", 1),
            (1, "i32 1", 4, "i32 2", "i32 2", 0),
            (7, "i32 1", 7, "i32 2", "i32 2", 0),
            (8, "i32 3", 8, "i32 2", "i32 2", 0),
            (2, "i32 1", 7, "i32 2", "i32 2", 1),
            (5, "!{i8 1}", 5, "!{i8 1, i8 2}", "!{i8 1, i8 1, i8 2}", 0),
            (6, "!{i8 1}", 6, "!{i8 1, i8 2}", "!{i8 1, i8 2}", 0),
        ];
        for (old_behavior, old, new_behavior, new, value, warnings) in table {
            let (old, new) =
                (format!("i32 {old_behavior}, !\"k\", {old}"), format!("i32 {new_behavior}, !\"k\", {new}"));
            assert_eq!(merged(&[&[&old], &[&new]]), (value.into(), warnings), "{old}, then {new}");
        }
    }

    #[test]
    fn a_minimum_is_zero_once_any_input_with_flags_lacks_it() {
        let (has, lacks): (&[&str], &[&str]) = (&[r#"i32 8, !"k", i32 2"#], &[r#"i32 1, !"other", i32 1"#]);
        assert_eq!(merged(&[has, has, has]).0, "i32 2");
        for position in 0..3 {
            let mut inputs = vec![has; 3];
            inputs[position] = lacks;
            assert_eq!(merged(&inputs).0, "i32 0", "input {position} lacks it");
        }
    }

    #[test]
    fn a_conflict_names_the_input_that_gave_the_value() {
        let message = refused(&[&[r#"i32 7, !"k", i32 1"#], &[r#"i32 4, !"k", i32 2"#], &[r#"i32 4, !"k", i32 3"#]]);
        assert_eq!(message, "the module flag 'k' is i32 2 in 1.ll, but i32 3 in 2.ll");
    }

    #[test]
    fn a_requirement_that_was_met_is_checked_again_when_its_flag_changes() {
        let (one, two) = (r#"i32 7, !"k", i32 1"#, r#"i32 7, !"k", i32 2"#);
        let message = refused(&[&[one, r#"i32 3, !"r", !{!"k", i32 1}"#], &[one], &[two]]);
        assert_eq!(message, "0.ll requires the module flag 'k' to be i32 1, but it is i32 2 in 2.ll");
    }
}
