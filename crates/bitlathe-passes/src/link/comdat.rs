//! Choosing between an input's comdat and the output's comdat of the same name.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::{ComdatId, ComdatSelection, Escaped, Feature, GlobalId, IdMap, IdSet, Linkage, Mapper, Value};
use hashbrown::HashSet;

use super::bindings::ImportMode;
use super::importer::Importer;
use super::output::LinkOutput;
use super::resolve::declaration_of;
use crate::comdats::{Aliasees, ComdatMembers, is_alias, next_address};
use crate::{Error, ErrorKind, Result};

/// Whose members the output gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Winner {
    Output,
    Input,
    /// Both comdats are `nodeduplicate`.
    Both,
}

/// The winner for each comdat of one input.
#[derive(Default)]
pub(super) struct ComdatChoices {
    winners: IdMap<ComdatId, Option<Winner>>,
    aliasees: Aliasees,
    /// The addresses in the input that have been followed to their object, with every alias on the way loaded.
    followed: HashSet<Value>,
}

impl ComdatChoices {
    /// Decides each comdat that one of the `candidates` belongs to, and evicts the output's members where the input wins.
    pub(super) fn make(input: &mut Importer, output: &mut LinkOutput, candidates: &[GlobalId]) -> Result<Self> {
        let mut choices = Self::default();
        let is_whole = input.bindings.mode == ImportMode::Whole;
        if is_whole && input.module().comdats().len() == 0 {
            return Ok(choices);
        }
        let (mut members, mut aliased, mut contested) = (ComdatMembers::default(), IdSet::default(), Vec::new());
        for &id in candidates {
            let Some(object) = choices.object_of(input, id)? else { continue };
            let Some(comdat) = input.module().global(object).comdat else { continue };
            if object != id {
                aliased.insert(object);
            }
            if members[comdat].is_empty() {
                contested.push(comdat);
            }
            members[comdat].push(id);
        }
        for comdat in contested {
            let winner = choices.contest(input, output, comdat)?;
            choices.winners[comdat] = Some(winner);
            if winner == Winner::Output && output.module.dialect().has(Feature::DropsPrivateComdatLosers) {
                let droppable = members[comdat].iter().filter(|&&member| !aliased.contains(member));
                droppable.for_each(|&member| drop_if_private(input, member));
            }
        }
        input.comdat_members = is_whole.then_some(members);
        Ok(choices)
    }

    /// The winner for the comdat of a candidate, if it is in one.
    pub(super) fn winner(&mut self, input: &Importer, candidate: GlobalId) -> Option<Winner> {
        self.winners[self.aliasees.comdat(input.module(), candidate)?]
    }

    /// The function or variable that a global is or points into. A lazy input has to load each alias on the way.
    fn object_of(&mut self, input: &mut Importer, id: GlobalId) -> Result<Option<GlobalId>> {
        let mut next = is_alias(input.module(), id).then(|| Value::from(id));
        while let Some(address) = next.filter(|&address| self.followed.insert(address)) {
            if let Some(alias) = address.as_global().filter(|&global| is_alias(input.module(), global)) {
                input.load(alias)?;
            }
            next = next_address(input.module(), address);
        }
        Ok(self.aliasees.object(input.module(), id))
    }

    fn contest(&mut self, input: &mut Importer, output: &mut LinkOutput, comdat: ComdatId) -> Result<Winner> {
        use ComdatSelection::{Any, ExactMatch, Largest, NoDeduplicate, SameSize};
        let new = input.module().comdat(comdat);
        let Some(rival) = output.module.find_comdat(input.module().str(new.name)) else { return Ok(Winner::Input) };
        let Some(rival_member) = output.state.index.comdat_member(&output.module, rival) else {
            return Ok(Winner::Input);
        };
        let file = input.file();
        let conflict = |output: &LinkOutput, fault: &str| {
            let name = output.module.str(output.module.comdat(rival).name);
            let (first, second) = (output.state.shown_origin(rival_member), output.state.files.shown(file));
            let message = format_args!("the comdats ${} of {first} and {second} {fault}", Escaped(name));
            Err(Error::new(ErrorKind::Conflict, message).about(name))
        };

        let selection = match (output.module.comdat(rival).selection, new.selection) {
            (Any, Any) => return Ok(Winner::Output),
            (NoDeduplicate, NoDeduplicate) => return Ok(Winner::Both),
            (Any | Largest, Any | Largest) => Largest,
            (old, new) if old == new => old,
            (old, new) => return conflict(output, &format!("are selected by '{old}' and by '{new}'")),
        };
        let Some((source, existing)) = self.leaders(input, output, rival)? else {
            return conflict(output, &format!("need a variable of that name to be selected by '{selection}'"));
        };
        if selection == ExactMatch {
            input.load(source)?;
            let mut mover = input.mover(output);
            let contents = mover.from.global(source).initializer().map(|value| mover.value(value));
            let is_same = contents == output.module.global(existing).initializer();
            return if is_same { Ok(Winner::Output) } else { conflict(output, "must match exactly, but differ") };
        }
        let old = output.state.index.sizes.of(&output.module, existing)?;
        let mover = input.mover(output);
        let new = mover.policy.input.sizes.of(mover.from, source)?;
        if selection == SameSize && old != new {
            return conflict(output, &format!("must have one size, but take {old} and {new} bytes"));
        }
        if new > old {
            evict(output, rival);
            return Ok(Winner::Input);
        }
        Ok(Winner::Output)
    }

    /// The variable of the input and the variable of the output that have the comdat's name. Their sizes or contents
    /// decide between the comdats.
    fn leaders(
        &mut self,
        input: &mut Importer,
        output: &mut LinkOutput,
        rival: ComdatId,
    ) -> Result<Option<(GlobalId, GlobalId)>> {
        let (module, name) = (&output.module, output.module.comdat(rival).name);
        let Some(source) = input.find(module.str(name))? else { return Ok(None) };
        let source = self.object_of(input, source)?.filter(|&id| input.module().global(id).is_variable());
        let existing = module.global_named(name).and_then(|id| output.state.index.aliasees.object(module, id));
        Ok(source.zip(existing.filter(|&id| module.global(id).is_variable())))
    }
}

/// Makes a private member of a comdat that lost `available_externally`, so that no code is generated for it.
fn drop_if_private(input: &mut Importer, member: GlobalId) {
    let global = input.module_mut().global_mut(member);
    if global.linkage == Linkage::Private && global.comdat.is_some() {
        (global.linkage, global.comdat, global.dso_local) = (Linkage::AvailableExternally, None, true);
    }
}

/// Turns every member of one of the output's comdats into a declaration, for the winner's members to define.
fn evict(output: &mut LinkOutput, comdat: ComdatId) {
    let LinkOutput { module, state, .. } = output;
    for id in state.index.comdat_members(module, comdat).to_vec() {
        let mut declaration = declaration_of(module, *module.global(id));
        if is_alias(module, id) {
            declaration.dso_local = declaration.is_implicitly_dso_local();
        }
        state.index.redefine(module, id, declaration);
        state.index.wanted.push(id);
        state.index.evicted.push(id);
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::string::String;

    use crate::link::testing::{definitions, link, refusal};

    /// A comdat whose leader is an integer, with a second member.
    fn group(selection: &str, leader: &str, member: &str) -> String {
        format!("$c = comdat {selection}  @c = weak global {leader}, comdat  @{member} = weak global i8 0, comdat($c)")
    }

    #[test]
    fn a_comdat_wins_or_loses_whole() {
        let table = [
            ("any", "any", "i64 0", "c:0.ll old:0.ll"),
            ("largest", "largest", "i8 0", "c:0.ll old:0.ll"),
            ("any", "largest", "i64 0", "c:1.ll new:1.ll"),
            ("samesize", "samesize", "float 0.0", "c:0.ll old:0.ll"),
            ("exactmatch", "exactmatch", "i32 1", "c:0.ll old:0.ll"),
            ("nodeduplicate", "nodeduplicate", "i32 2", ":1.ll c:0.ll new:1.ll old:0.ll"),
        ];
        for (old, new, leader, expected) in table {
            let linked = link(&[&group(old, "i32 1", "old"), &group(new, leader, "new")]);
            assert_eq!(definitions(&linked), expected, "{old}, then {new}");
        }
    }

    #[test]
    fn comdats_that_disagree_are_refused() {
        let table = [
            ("any", "samesize", "are selected by 'any' and by 'samesize'"),
            ("samesize", "samesize", "must have one size, but take 4 and 1 bytes"),
            ("exactmatch", "exactmatch", "must match exactly, but differ"),
        ];
        for (old, new, fault) in table {
            let message = refusal(&[&group(old, "i32 1", "old"), &group(new, "i8 1", "new")]);
            assert_eq!(message, format!("the comdats $c of 0.ll and 1.ll {fault}"));
        }
    }

    #[test]
    fn a_leader_that_is_an_alias_is_measured_by_its_current_object() {
        let group = |object: &str, ty: &str| {
            format!("$c = comdat largest  @{object} = global {ty} 0, comdat($c)  @c = alias i8, ptr @{object}")
        };
        let linked = link(&[&group("a", "i16"), &group("b", "i8"), &group("d", "i64"), &group("e", "i32")]);
        assert_eq!(definitions(&linked), "c:2.ll d:2.ll");
    }
}
