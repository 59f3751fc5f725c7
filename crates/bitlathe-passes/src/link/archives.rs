//! Choosing the members of archives as ld.lld chooses them, and linking those whole.
//!
//! ld.lld reads the members in order, after the program. A member is *extracted* when it is read if it defines a symbol
//! that is needed and undefined. A member that is passed over is not forgotten: if a later member needs one of its
//! symbols, it is extracted then. The order matters only where several members define one name.
//!
//! The choice is made on names alone, so a member that is not extracted has no body decoded.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use bitlathe_ir::{Dialect, GlobalId, GlobalKind, Keyed, Linkage, Module, Select};
use hashbrown::HashMap;

use super::file;
use super::options::{Import, NamedSource};
use super::output::LinkOutput;
use super::resolve::lacks_definition;
use crate::assembly::AssemblySymbols;
use crate::{Error, Result};

/// A position in [`MemberChoice::symbols`].
type SymbolIndex = usize;

#[derive(Clone, Copy, Default)]
struct ArchiveSymbol {
    /// The first member that defines it.
    provider: Option<usize>,
    /// Whether the program or an extracted member defines it.
    is_defined: bool,
    /// Whether the program or an extracted member refers to it, and not weakly.
    is_needed: bool,
}

#[derive(Default)]
struct MemberSymbols {
    defined: Vec<SymbolIndex>,
    needed: Vec<SymbolIndex>,
    is_extracted: bool,
}

/// The symbol tables of the members of all archives, and which members have been extracted.
#[derive(Default)]
struct MemberChoice {
    by_name: HashMap<Vec<u8>, SymbolIndex, Keyed>,
    symbols: Vec<ArchiveSymbol>,
    members: Vec<MemberSymbols>,
    /// How many members have been read. Only those can be extracted to satisfy a new need.
    read: usize,
    /// The members that are extracted but not linked yet, in the order of extraction.
    extracted: Vec<usize>,
}

impl MemberChoice {
    /// Adds a member, given all its globals.
    fn add_member(&mut self, module: &Module, mut globals: Vec<GlobalId>) {
        self.members.push(MemberSymbols::default());
        // The order of the needs decides which of two providers comes first. This is that of LLVM's symbol table.
        globals.sort_by_key(|&id| match module.global(id).kind {
            GlobalKind::Function(_) => 0,
            GlobalKind::Variable(_) => 1,
            _ => 2,
        });
        let assembly = AssemblySymbols::of(module);
        for id in globals {
            let (name, linkage) = (module.global_name(id), module.global(id).linkage);
            let is_symbol = !linkage.is_local() && !name.is_empty() && !name.starts_with(b"llvm.");
            if is_symbol && linkage != Linkage::ExternWeak && !assembly.defines(name) {
                self.add_symbol(name, !lacks_definition(module, id));
            }
        }
        for (name, symbol) in assembly.iter() {
            let is_needed = !symbol.is_defined && !symbol.is_weak && module.find_global(name).is_none();
            if is_needed || (symbol.is_defined && symbol.is_global) {
                self.add_symbol(name, symbol.is_defined);
            }
        }
    }

    /// Adds a definition or a need to the latest member.
    fn add_symbol(&mut self, name: &[u8], is_definition: bool) {
        let symbol = *self.by_name.entry_ref(name).or_insert(self.symbols.len());
        self.symbols.resize(self.by_name.len(), ArchiveSymbol::default());
        let position = self.members.len() - 1;
        if is_definition {
            self.symbols[symbol].provider.get_or_insert(position);
            self.members[position].defined.push(symbol);
        } else {
            self.members[position].needed.push(symbol);
        }
    }

    fn note_defined(&mut self, name: &[u8]) {
        if let Some(&symbol) = self.by_name.get(name) {
            self.symbols[symbol].is_defined = true;
        }
    }

    /// Marks symbols as needed, last first, and extracts their providers among the members that have been read.
    fn satisfy(&mut self, mut needs: Vec<SymbolIndex>) {
        while let Some(symbol) = needs.pop() {
            let symbol = &mut self.symbols[symbol];
            symbol.is_needed = true;
            if let Some(provider) = symbol.provider.filter(|&provider| provider < self.read && !symbol.is_defined) {
                needs.extend(self.extract(provider));
            }
        }
    }

    /// Extracts a member, and returns its needs in reverse.
    fn extract(&mut self, position: usize) -> Vec<SymbolIndex> {
        let member = &mut self.members[position];
        member.is_extracted = true;
        member.defined.iter().for_each(|&symbol| self.symbols[symbol].is_defined = true);
        self.extracted.push(position);
        member.needed.iter().rev().copied().collect()
    }

    fn read_all_members(&mut self) {
        while let Some(member) = self.members.get(self.read) {
            let is_missing = |&symbol: &SymbolIndex| self.symbols[symbol].is_needed && !self.symbols[symbol].is_defined;
            if member.defined.iter().any(is_missing) {
                let needs = self.extract(self.read);
                self.satisfy(needs);
            }
            self.read += 1;
        }
    }
}

/// The members of all the archives of a link.
pub(super) struct Archives<'a> {
    members: Vec<NamedSource<'a>>,
    choice: MemberChoice,
}

impl<'a> Archives<'a> {
    /// Chooses the members for what the output lacks and for the `requested` names. Nothing is linked yet.
    pub(super) fn open(
        output: &mut LinkOutput,
        mut members: Vec<NamedSource<'a>>,
        requested: &[Vec<u8>],
    ) -> Result<Self> {
        let mut choice = MemberChoice::default();
        for (name, source) in &mut members {
            let globals = source.declare(Select::All).map_err(|cause| Error::unreadable(cause).in_file(name))?;
            choice.add_member(source.module(), globals);
        }
        let mut archives = Self { members, choice };
        if !archives.members.is_empty() {
            archives.enter_program(output);
            requested.iter().for_each(|name| archives.need(name));
            archives.choice.read_all_members();
        }
        Ok(archives)
    }

    fn enter_program(&mut self, output: &mut LinkOutput) {
        let LinkOutput { module, state, .. } = output;
        for (name, &symbol) in &self.choice.by_name {
            state.defines.note_known(name);
            self.choice.symbols[symbol].is_defined |= state.defines.contains(name);
        }
        for (name, symbol) in AssemblySymbols::of(module).iter() {
            if symbol.is_defined {
                self.choice.note_defined(name);
            }
        }
        for id in module.globals().filter(|&id| !module.global(id).linkage.is_local()) {
            if !lacks_definition(module, id) {
                self.choice.note_defined(module.global_name(id));
            } else if module.global(id).linkage != Linkage::ExternWeak {
                self.need(module.global_name(id));
            }
        }
    }

    /// Whether any member defines `name`.
    pub(super) fn provide(&self, name: &[u8]) -> bool {
        self.choice.by_name.get(name).is_some_and(|&symbol| self.choice.symbols[symbol].provider.is_some())
    }

    /// Notes a strong reference to `name`, which may extract members.
    pub(super) fn need(&mut self, name: &[u8]) {
        if let Some(&symbol) = self.choice.by_name.get(name) {
            self.choice.satisfy(vec![symbol]);
        }
    }

    /// The dialects of the members that have not been extracted.
    pub(super) fn remaining_dialects(&self) -> impl Iterator<Item = Dialect> {
        let remaining = self.members.iter().zip(&self.choice.members).filter(|(_, member)| !member.is_extracted);
        remaining.map(|((_, source), _)| source.module().dialect())
    }

    /// Links the members that were extracted since the last call, and returns their modules.
    pub(super) fn link_extracted(&mut self, output: &mut LinkOutput) -> Result<Vec<&Module>> {
        let extracted = mem::take(&mut self.choice.extracted);
        for &position in &extracted {
            let (name, source) = &mut self.members[position];
            let file = output.admit(name, source.module(), true)?;
            file::link(output, file, name, *source, Import::new())?;
        }
        Ok(extracted.into_iter().map(|position| self.members[position].1.module()).collect())
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::{String, ToString};

    use crate::Linker;
    use crate::link::testing::{add_all, definitions, search};

    fn taken(program: &[&str], archive: &[&str]) -> String {
        let linker = add_all(Linker::new().keep_unused(true), program).unwrap();
        search(linker, archive, &[]).map_or_else(|error| error.to_string(), |linked| definitions(&linked))
    }

    #[test]
    fn a_member_is_taken_whole_and_may_need_an_earlier_one() {
        let archive = [
            "@b = global i8 0",
            "@spare = global i8 0",
            "@a = global ptr @b  @b = external global i8  @c = global i8 0",
        ];
        assert_eq!(taken(&["@a = external global ptr"], &archive), "a:a2 b:a0 c:a2");
    }

    #[test]
    fn members_are_read_in_order_rather_than_by_need() {
        let program = ["@a = external global i8  @b = external global i8"];
        let archive = ["@b = weak global i8 0  @first = global i8 0", "@a = global i8 0  @b = global i8 0"];
        assert_eq!(taken(&program, &archive), "a:a1 b:a1 first:a0");
    }

    #[test]
    fn only_a_strong_reference_takes_a_member() {
        let (weak, strong) = ("@a = extern_weak global i8  @user = global ptr @a", "@a = external global i8");
        assert_eq!(taken(&[weak], &["@a = global i8 0"]), "user:0.ll");
        assert_eq!(taken(&[weak, strong], &["@a = global i8 0"]), "a:a0 user:0.ll");
    }

    #[test]
    fn any_real_definition_in_the_program_keeps_a_member_out() {
        let user = "@a = external global i8  @user = global ptr @a";
        assert_eq!(taken(&["@a = linkonce global i8 0", user], &["@a = global i8 0"]), "a:0.ll user:1.ll");
        assert_eq!(taken(&["@a = available_externally global i8 0", user], &["@a = global i8 0"]), "a:a0 user:1.ll");
    }

    #[test]
    fn assembly_needs_and_provides_members() {
        let archive = ["@b = global i8 0", r#"module asm ".globl a; a: jmp b"  @beside = global i8 0"#];
        assert_eq!(taken(&[r#"module asm "call a""#], &archive), "b:a0 beside:a1");
    }

    #[test]
    fn a_duplicate_counts_only_in_a_member_that_is_taken() {
        let archive = ["@a = global i8 0  @twice = global i8 0"];
        assert_eq!(taken(&["@twice = global i8 0"], &archive), "twice:0.ll");
        let refusal = taken(&["@twice = global i8 0  @a = external global i8"], &archive);
        assert!(refusal.starts_with("@twice is defined in both 0.ll and a0"));
    }
}
