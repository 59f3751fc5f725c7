//! Searching all libraries and archives at once, until nothing more resolves.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdSet, Linkage, Module};

use super::archives::Archives;
use super::libraries::{AdmittedMember, SymbolLibraries};
use super::options::SearchedLibrary;
use super::output::LinkOutput;
use super::resolve::{Strength, lacks_definition};
use crate::Result;
use crate::assembly::AssemblySymbols;

pub(super) fn search(output: &mut LinkOutput, libraries: Vec<SearchedLibrary<'_>>) -> Result<()> {
    let (by_member, by_symbol): (Vec<_>, Vec<_>) =
        libraries.into_iter().partition(|library| library.takes_whole_members);
    if by_member.is_empty() && by_symbol.is_empty() {
        return Ok(());
    }
    let mut by_name = NamesOutsideIr::default();
    by_name.requested.extend(output.state.settings.entry_points.patterns.plain_names().map(Vec::from));
    by_name.add_assembly(&output.module);
    by_name.requested.retain(|name| is_missing(&output.module, name));

    let members = by_member.into_iter().flat_map(|archive| archive.members).collect();
    let mut archives = Archives::open(output, members, &by_name.requested)?;
    archives.link_extracted(output)?.into_iter().for_each(|member| by_name.add_assembly(member));

    // An open library is raised to the dialect that the output has when it is opened, so that dialect must be final.
    // The members of archives count too, as a library's function may yet need any of them.
    let mut admitted = Vec::new();
    for (library, SearchedLibrary { members, .. }) in by_symbol.into_iter().enumerate() {
        for source in members {
            by_name.add_assembly(source.1.module());
            admitted.push(AdmittedMember { file: output.admit(source.0, source.1.module(), true)?, source, library });
        }
    }
    if admitted.is_empty() {
        return Ok(());
    }
    archives.remaining_dialects().try_for_each(|dialect| output.raise_to_hold(dialect))?;
    let libraries = SymbolLibraries::open(output, admitted)?;
    LibrarySearch { archives, libraries, by_name, searched: IdSet::default() }.run(output)
}

/// Whether the output has no real definition of this name, not even a local one.
fn is_missing(module: &Module, name: &[u8]) -> bool {
    module.find_global(name).is_none_or(|id| lacks_definition(module, id))
}

/// The needs and the definitions that do not show in the IR.
#[derive(Default)]
struct NamesOutsideIr {
    /// The entry points that have a plain name, and the names that module assembly uses.
    requested: Vec<Vec<u8>>,
    /// All the assembly that the output has or will get.
    assembly: AssemblySymbols,
}

impl NamesOutsideIr {
    fn add_assembly(&mut self, module: &Module) {
        let symbols = AssemblySymbols::of(module);
        let needed = symbols.iter().filter(|(_, symbol)| !symbol.is_defined && !symbol.is_weak);
        self.requested.extend(needed.map(|(name, _)| name.into()));
        self.assembly.add(module);
    }
}

struct LibrarySearch<'a> {
    archives: Archives<'a>,
    libraries: SymbolLibraries<'a>,
    by_name: NamesOutsideIr,
    /// The `available_externally` globals for which the libraries have nothing better.
    searched: IdSet<GlobalId>,
}

impl LibrarySearch<'_> {
    /// Each step can add work for the steps before it, so the loop starts again after any step that did something.
    fn run(mut self, output: &mut LinkOutput) -> Result<()> {
        let (mut next_wanted, mut next_requested) = (0, 0);
        loop {
            while let Some(&wanted) = output.state.index.wanted.get(next_wanted) {
                next_wanted += 1;
                self.resolve_global(output, wanted)?;
            }
            while let Some(name) = self.by_name.requested.get(next_requested).cloned() {
                next_requested += 1;
                self.resolve_name(output, &name)?;
            }
            if self.libraries.copy_definitions(output)? {
                continue;
            }
            // Members are linked only while no library has a definition waiting to be copied.
            let members = self.archives.link_extracted(output)?;
            members.iter().for_each(|member| self.by_name.add_assembly(member));
            if members.is_empty() && !self.libraries.pin_aliases(output) {
                return self.libraries.close(output, &self.by_name.requested);
            }
        }
    }

    fn resolve_global(&mut self, output: &mut LinkOutput, wanted: GlobalId) -> Result<()> {
        let (module, name) = (&output.module, output.module.global_name(wanted));
        let strength = Strength::of(module, wanted);
        if strength > Strength::ForInlining || module.is_intrinsic(wanted) || self.is_off_limits(output, name) {
            return Ok(());
        }
        if self.archives.provide(name) {
            if module.global(wanted).linkage != Linkage::ExternWeak {
                self.archives.need(name);
            }
        } else if (strength == Strength::Declared || self.searched.insert(wanted))
            && let Some(found) = self.libraries.find(name)?.filter(|found| found.strength > strength)
        {
            self.libraries.take(output, found);
        }
        Ok(())
    }

    fn resolve_name(&mut self, output: &mut LinkOutput, name: &[u8]) -> Result<()> {
        if !is_missing(&output.module, name) || self.is_off_limits(output, name) {
            return Ok(());
        }
        if self.archives.provide(name) {
            self.archives.need(name);
        } else if let Some(found) = self.libraries.find(name)?.filter(|found| found.strength > Strength::ForInlining) {
            self.libraries.take(output, found);
        }
        Ok(())
    }

    /// Whether no library may define `name`, because the caller or module assembly does.
    fn is_off_limits(&self, output: &LinkOutput, name: &[u8]) -> bool {
        name.is_empty() || output.state.defines.contains(name) || self.by_name.assembly.defines(name)
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::string::{String, ToString};
    use alloc::vec;
    use alloc::vec::Vec;

    use crate::link::testing::{add_all, definitions, search};
    use crate::{EntryPoints, Linker, Pattern};

    const NEEDS_A: &str = "@a = external global ptr  @main = global ptr @a";

    fn taken(linker: Linker, program: &str, archive: &[&str], libraries: &[&[&str]]) -> String {
        definitions(&search(add_all(linker, &[program]).unwrap(), archive, libraries).unwrap())
    }

    #[test]
    fn strength_decides_within_a_library_and_order_between_libraries() {
        let (weak, strong) = ("@a = weak global i8 0", "@a = global i8 0");
        assert_eq!(taken(Linker::new(), NEEDS_A, &[], &[&[weak, strong, strong]]), "a:l0.1 main:0.ll");
        assert_eq!(taken(Linker::new(), NEEDS_A, &[], &[&[weak, weak], &[strong]]), "a:l0.0 main:0.ll");
    }

    #[test]
    fn the_rules_are_the_same_once_the_members_have_been_listed() {
        let mut program: String =
            (0..1000).map(|n| format!("@u{n} = external global i8  @p{n} = global ptr @u{n}\n")).collect();
        program += NEEDS_A;
        let mut members = vec!["@a = weak global i8 0"; 40];
        members.push("@a = global i8 0");
        assert!(taken(Linker::new(), &program, &[], &[&members]).starts_with("a:l0.40 "));
    }

    #[test]
    fn a_real_definition_replaces_the_programs_body_for_inlining() {
        let program = "@a = available_externally global i8 0  @main = global ptr @a";
        let libraries: [&[&str]; 2] = [&["@a = available_externally global i8 1"], &["@a = linkonce global i8 2"]];
        assert_eq!(taken(Linker::new(), program, &[], &libraries), "a:l1.0 main:0.ll");
    }

    #[test]
    fn a_plain_entry_point_is_searched_for_and_a_glob_is_not() {
        let names = ["a", "b*", "c"].map(|name| Pattern::new(name).unwrap());
        let linker = Linker::new().entry_points(names.into_iter().fold(EntryPoints::new(), EntryPoints::matching));
        let library = "@a = global i8 0  @b = global i8 0";
        assert_eq!(taken(linker, "", &["@c = global i8 0"], &[&[library]]), "a:l0.0 c:a0");
    }

    #[test]
    fn assembly_takes_what_it_uses_and_keeps_out_what_it_defines() {
        let program = format!(r#"module asm "a: jmp b"  {NEEDS_A}"#);
        assert_eq!(taken(Linker::new(), &program, &[], &[&["@a = global i8 0  @b = global i8 0"]]), "b:l0.0 main:0.ll");
    }

    #[test]
    fn libraries_and_archives_serve_each_other_and_an_archive_comes_first() {
        let library = "@a = global ptr @b  @b = global i8 0  @c = global i8 0  @spare = global i8 0";
        let archive = ["@b = global ptr @c  @c = external global i8"];
        assert_eq!(
            taken(Linker::new().keep_unused(true), NEEDS_A, &archive, &[&[library]]),
            "a:l0.0 b:a0 c:l0.0 main:0.ll"
        );
    }

    #[test]
    fn a_constructor_does_not_make_its_own_member_needed() {
        let member = |name: &str| {
            format!(
                "define void @{name}() {{ ret void }}
                @llvm.global_ctors = appending global [1 x {{ i32, ptr, ptr }}]
                  [{{ i32, ptr, ptr }} {{ i32 1, ptr @{name}, ptr null }}]"
            )
        };
        let linker = add_all(Linker::new(), &[NEEDS_A]).unwrap();
        let linked = search(linker, &[], &[&[&member("stray"), "@quiet = global i8 0", &member("a")]]).unwrap();
        let warnings: Vec<String> = linked.warnings.iter().map(ToString::to_string).collect();
        assert!(matches!(&warnings[..], [only] if only.starts_with("l0.0: nothing needs this module")), "{warnings:?}");
    }
}
