//! Choosing between two comdats of one name, and tidying up after the loser.

use alloc::format;
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{
    ComdatId, ComdatSelection, Escaped, GlobalId, GlobalKind, IdMap, IdSet, Linkage, Mapper, Module, Reach, Select,
};
use smallvec::SmallVec;

use super::bind::{Mode, declaration_of};
use super::input::Input;
use super::output::Output;
use super::release::Rule;
use super::resolve::size_of;
use crate::comdats::{Aliasees, ComdatMembers, base};
use crate::triple::Triple;
use crate::{Error, ErrorKind, Result};

/// Whose members the output gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Winner {
    Output,
    Input,
    Both,
}

/// What is known of one input's comdats.
#[derive(Default)]
pub(super) struct SourceComdats {
    aliasees: Aliasees,
    loaded_aliases: IdSet<GlobalId>,
    winners: IdMap<ComdatId, Option<Winner>>,
    /// The members of them all, once listed.
    members: Option<ComdatMembers>,
    /// How many were listed one at a time.
    lookups: u32,
}

impl Input<'_> {
    /// Decides each comdat that a candidate belongs to, and clears the output of those that lose.
    pub(super) fn choose_comdats(&mut self, output: &mut Output, candidates: &[GlobalId]) -> Result<()> {
        if self.module().comdats().len() == 0 && self.bindings.mode == Mode::Whole {
            return Ok(());
        }
        let (mut members, mut aliased, mut contested) = (ComdatMembers::default(), IdSet::default(), Vec::new());
        for &id in candidates {
            let Some(object) = self.object_of(id)? else { continue };
            let Some(comdat) = self.module().global(object).comdat else { continue };
            if object != id {
                aliased.insert(object);
            }
            if members[comdat].is_empty() {
                contested.push(comdat);
            }
            members[comdat].push(id);
        }
        let mut aliasees = Aliasees::default();
        for comdat in contested {
            let winner = self.contest(output, comdat, &mut aliasees)?;
            self.comdats.winners[comdat] = Some(winner);
            if winner == Winner::Output && Rule::DropPrivateLosers.holds_in(&output.module) {
                for &member in members[comdat].iter().filter(|&&member| !aliased.contains(member)) {
                    let global = self.module_mut().global_mut(member);
                    if global.linkage == Linkage::Private && global.comdat.is_some() {
                        (global.linkage, global.comdat, global.dso_local) = (Linkage::AvailableExternally, None, true);
                    }
                }
            }
        }
        self.comdats.members = (self.bindings.mode == Mode::Whole).then_some(members);
        Ok(())
    }

    /// The outcome for the comdat of a candidate, if it has one.
    pub(super) fn comdat_winner(&mut self, id: GlobalId) -> Option<Winner> {
        let mut aliasees = mem::take(&mut self.comdats.aliasees);
        let comdat = aliasees.comdat(self.module(), id);
        self.comdats.aliasees = aliasees;
        self.comdats.winners[comdat?]
    }

    /// A source may look at every global to list one comdat, so after a few they are all listed at once.
    pub(super) fn comdat_members(&mut self, comdat: ComdatId) -> Result<SmallVec<[GlobalId; 2]>> {
        const SINGLE_LOOKUPS: u32 = 64;
        if self.comdats.members.is_none() {
            if self.comdats.lookups < SINGLE_LOOKUPS {
                self.comdats.lookups += 1;
                return Ok(self.declare(Select::Comdat(comdat))?.into());
            }
            let all = self.declare(Select::InComdats)?;
            self.comdats.members = Some(Aliasees::default().members(self.module(), all.into_iter()));
        }
        Ok(self.comdats.members.iter().flat_map(|members| members[comdat].iter().copied()).collect())
    }

    /// The function or variable that a global is or points into, which takes loading every alias on the way.
    fn object_of(&mut self, id: GlobalId) -> Result<Option<GlobalId>> {
        let mut next = Some(id);
        while let Some(alias) = next
            && matches!(self.module().global(alias).kind, GlobalKind::Alias(_))
            && self.comdats.loaded_aliases.insert(alias)
        {
            self.load(alias)?;
            next = self.module().global(alias).initializer().and_then(|target| base(self.module(), target));
        }
        let mut aliasees = mem::take(&mut self.comdats.aliasees);
        let object = aliasees.object(self.module(), id);
        self.comdats.aliasees = aliasees;
        Ok(object)
    }

    fn contest(&mut self, output: &mut Output, comdat: ComdatId, aliasees: &mut Aliasees) -> Result<Winner> {
        use ComdatSelection::{Any, ExactMatch, Largest, NoDeduplicate, SameSize};
        let new = self.module().comdat(comdat);
        let rival = output.module.find_comdat(self.module().str(new.name));
        let Some(rival) = rival.filter(|&rival| has_members(output, rival, aliasees)) else { return Ok(Winner::Input) };
        let selection = match (output.module.comdat(rival).selection, new.selection) {
            (Any, Any) => return Ok(Winner::Output),
            (NoDeduplicate, NoDeduplicate) => return Ok(Winner::Both),
            (Any | Largest, Any | Largest) => Largest,
            (old, new) if old == new => old,
            (old, new) => return Err(self.conflict(output, rival, &format!("are selected by '{old}' and by '{new}'"))),
        };
        let Some((source, existing)) = self.leaders(output, rival, aliasees)? else {
            return Err(self.conflict(
                output,
                rival,
                &format!("need a variable of that name to be selected by '{selection}'"),
            ));
        };
        if selection == ExactMatch {
            self.load(source)?;
            let mut mover = self.mover(output);
            let contents = mover.from.global(source).initializer().map(|value| mover.value(value));
            let same = contents == output.module.global(existing).initializer();
            return if same {
                Ok(Winner::Output)
            } else {
                Err(self.conflict(output, rival, "must match exactly, but differ"))
            };
        }
        match (size_of(&output.module, existing)?, size_of(self.module(), source)?) {
            (old, new) if selection == SameSize && old != new => {
                Err(self.conflict(output, rival, &format!("must have one size, but take {old} and {new} bytes")))
            }
            (old, new) if new > old => {
                evict(output, rival, aliasees);
                Ok(Winner::Input)
            }
            _ => Ok(Winner::Output),
        }
    }

    /// The variables, of the input and of the output, that bear the comdat's name.
    fn leaders(
        &mut self,
        output: &Output,
        rival: ComdatId,
        aliasees: &mut Aliasees,
    ) -> Result<Option<(GlobalId, GlobalId)>> {
        let (module, name) = (&output.module, output.module.comdat(rival).name);
        let Some(source) = self.find(module.str(name))? else { return Ok(None) };
        let source = self.object_of(source)?.filter(|&id| self.module().global(id).is_variable());
        let existing = module.global_named(name).and_then(|id| aliasees.object(module, id));
        Ok(source.zip(existing.filter(|&id| module.global(id).is_variable())))
    }

    fn conflict(&self, output: &Output, rival: ComdatId, fault: &str) -> Error {
        let (tables, name) = (&output.tables, output.module.str(output.module.comdat(rival).name));
        let first = tables.index.members[rival].last().map_or(0, |&member| tables.index.origins[member]);
        let (first, second) = (tables.file_name(first), tables.file_name(self.file()));
        Error::new(ErrorKind::Conflict, format_args!("the comdats ${} of {first} and {second} {fault}", Escaped(name)))
            .about(name)
    }
}

fn has_members(output: &Output, comdat: ComdatId, aliasees: &mut Aliasees) -> bool {
    output.tables.index.members[comdat].iter().any(|&id| aliasees.comdat(&output.module, id) == Some(comdat))
}

/// The members of a comdat of the output, after forgetting those that have left it.
pub(super) fn members<'o>(output: &'o mut Output, comdat: ComdatId, aliasees: &mut Aliasees) -> &'o [GlobalId] {
    let members = &mut output.tables.index.members[comdat];
    members.retain(|&mut id| aliasees.comdat(&output.module, id) == Some(comdat));
    members.sort_unstable();
    members.dedup();
    members
}

/// Turns every member into a declaration, for the winner's to take its place.
fn evict(output: &mut Output, comdat: ComdatId, aliasees: &mut Aliasees) {
    for id in members(output, comdat, aliasees).to_vec() {
        let Output { module, tables } = output;
        let mut declaration = declaration_of(module, *module.global(id));
        if let GlobalKind::Alias(_) = module.global(id).kind {
            declaration.dso_local = declaration.is_implicitly_dso_local();
        }
        tables.index.redefine(module, id, declaration);
        tables.index.wanted.push(id);
        tables.index.orphans.push(id);
    }
}

/// Deletes the evicted members that the winner did not define again, and that nothing uses.
pub(super) fn delete_unused_orphans(module: &mut Module, orphans: &[GlobalId]) {
    if !orphans.is_empty() {
        let mut used = Reach::default();
        module.globals().for_each(|id| used.scan(module, id));
        let unused: Vec<_> =
            orphans.iter().copied().filter(|&id| module.is_declaration(id) && !used.contains(id)).collect();
        module.delete_globals(unused);
    }
}

/// On COFF a comdat must bear a member's name, so it follows a local leader that had to take a suffix.
pub(super) fn follow_renamed_leaders(module: &mut Module) {
    if !Triple(&module.header().triple).is_coff() {
        return;
    }
    let members = Aliasees::default().members(module, module.globals());
    for comdat in module.comdats() {
        let (old, members) = (module.comdat(comdat), &members[comdat]);
        let suffix = |id: GlobalId| module.global_name(id).strip_prefix(module.str(old.name));
        let was_leader = |&id: &GlobalId| matches!(suffix(id), Some([b'.', rest @ ..]) if rest.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.')));
        let leader =
            members.iter().copied().find(was_leader).filter(|_| members.iter().all(|&id| suffix(id) != Some(b"")));
        let Some(leader) = leader else { continue };
        let new = module.intern_comdat(module.global(leader).name());
        module.set_comdat_selection(new, old.selection);
        for &member in members {
            let global = module.global_mut(member);
            global.comdat = global.comdat.and(Some(new));
        }
    }
}
