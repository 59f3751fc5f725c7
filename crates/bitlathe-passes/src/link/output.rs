//! The module that a link builds, and the tables that spare each input a look at all the earlier ones.

use alloc::string::String;
use alloc::vec::Vec;
use core::{fmt, mem};

use bitlathe_ir::{Dialect, Global, GlobalId, IdMap, IdSet, Keyed, Linkage, MetaId, Module, Release, StrId, TypeId};
use hashbrown::{HashMap, HashSet};

use super::appending::Arrays;
use super::calls::Callbacks;
use super::comdat;
use super::debug::OdrTypes;
use super::flags::Flags;
use super::specialize::Defines;
use super::structs::Structs;
use crate::comdats::{Aliasees, ComdatMembers};
use crate::raise::{self, is_newer, joint_dialect, raise_module};
use crate::{EntryPoints, Error, ErrorKind, Result, Warning, WarningKind, lists};

/// The position of an input in [`Tables::files`].
pub(super) type FileIndex = u32;

pub(super) struct File {
    pub(super) name: String,
    pub(super) release: Release,
    /// Whether only what is needed is taken from it.
    pub(super) is_library: bool,
    /// Whether the input's own bytes tell its release, which text's do not.
    tells_release: bool,
}

impl File {
    fn new(name: &str, module: &Module, is_library: bool) -> Self {
        let tells_release = module.header().producer.is_some() || module.header().release_is_inferred;
        Self { name: name.into(), release: module.dialect().release(), is_library, tells_release }
    }
}

pub(super) struct Output {
    pub(super) module: Module,
    pub(super) tables: Tables,
}

#[derive(Default)]
pub(super) struct Tables {
    pub(super) strict: bool,
    pub(super) inherit_attributes: bool,
    pub(super) defines: Defines,
    pub(super) entry_points: EntryPoints,
    pub(super) files: Vec<File>,
    pub(super) warnings: Vec<Warning>,
    pub(super) flags: Flags,
    /// The inputs that gave the triple and the data layout.
    pub(super) triple_origin: FileIndex,
    pub(super) layout_origin: FileIndex,
    pub(super) index: Index,
}

/// The tables that hold ids of the module.
#[derive(Default)]
pub(super) struct Index {
    /// The input that defined each global, or else first declared it.
    pub(super) origins: IdMap<GlobalId, FileIndex>,
    /// Globals that were undefined when they were added here.
    pub(super) wanted: Vec<GlobalId>,
    /// Globals that gave way to one whose address has another type. Their users are changed in one sweep at the end.
    replaced: Vec<(GlobalId, GlobalId)>,
    /// Intrinsics that lost their name to one of another signature.
    pub(super) displaced_intrinsics: HashMap<(StrId, TypeId), GlobalId>,
    /// May also hold former members, and repeats; see [`comdat::members`].
    pub(super) members: ComdatMembers,
    /// What is left of comdats that lost to larger ones.
    pub(super) orphans: Vec<GlobalId>,
    /// What `llvm.used` lists.
    pub(super) used: IdSet<GlobalId>,
    /// Each node under each name of named metadata, once that name has been added to.
    pub(super) listed: HashSet<(StrId, Option<MetaId>)>,
    pub(super) arrays: Arrays,
    pub(super) structs: Structs,
    pub(super) odr_types: OdrTypes,
    pub(super) callbacks: Callbacks,
}

impl Output {
    pub(super) fn new(module: Module) -> Self {
        Self { module, tables: Tables::default() }
    }

    pub(super) fn adopt(name: &str, mut module: Module) -> Self {
        let release = module.dialect().release();
        raise::flags::modernize(&mut module, release);
        let mut tables = Tables { index: Index::of(&module), ..Tables::default() };
        tables.index.callbacks.allow_everywhere(&mut module);
        tables.files.push(File::new(name, &module, false));
        Self { module, tables }
    }

    /// Enters an input, and raises the output if the input is newer.
    pub(super) fn admit(&mut self, name: &str, input: &Module, is_library: bool) -> Result<FileIndex> {
        let (own, other) = (self.module.dialect(), input.dialect());
        let first = self.tables.files.is_empty();
        if first {
            self.module = Module::new(other);
            self.module.header_mut().source_filename.clone_from(&input.header().source_filename);
        } else if joint_dialect(own, other) != own {
            self.raise(joint_dialect(own, other))?;
        }
        let (header, theirs) = (self.module.header_mut(), input.header());
        if first
            || is_newer(other.release(), own.release())
            || (header.release_is_inferred && own.release() == other.release())
        {
            header.producer.clone_from(&theirs.producer);
            header.release_is_inferred = theirs.release_is_inferred;
        }
        self.tables.files.push(File::new(name, input, is_library));
        Ok(self.tables.files.len() as FileIndex - 1)
    }

    /// Raising may renumber everything, so the index is made anew. Only the order of globals carries over.
    fn raise(&mut self, dialect: Dialect) -> Result<()> {
        self.settle();
        let Self { module, tables } = self;
        let named = module.globals().map(|id| (module.global_name(id).to_vec(), tables.index.origins[id]));
        let origins: HashMap<Vec<u8>, FileIndex, Keyed> = named.collect();
        let warning = raise_module(module, dialect).map_err(|error| {
            let origin = error.symbols().next().and_then(|name| origins.get(name)).copied();
            error.in_file(tables.file_name(origin.unwrap_or_default()))
        })?;
        tables.warnings.extend(warning.map(|warning| warning.in_file(tables.file_name(0))));
        tables.index = Index::of(module);
        for id in module.globals() {
            tables.index.origins[id] = origins.get(module.global_name(id)).copied().unwrap_or_default();
        }
        Ok(())
    }

    /// A program in bitcode is meant for its own LLVM, which cannot read it once text has raised it.
    pub(super) fn warn_if_raised_by_text(&mut self) {
        let Tables { files, warnings, .. } = &mut self.tables;
        let told = files.iter().filter(|file| file.tells_release).map(|file| file.release).max();
        if let Some(told) = told.filter(|_| files[0].tells_release)
            && let Some(File { name, release, .. }) = files.iter().find(|file| file.release > told)
        {
            let message = format_args!(
                "it counts as LLVM {release}, and raises the output from {told}; name its release with --llvm=N"
            );
            warnings.push(Warning::new(WarningKind::Release, message).in_file(name));
        }
    }

    /// Does the work that was put off so as to do it once. The module is then whole.
    pub(super) fn settle(&mut self) {
        let Self { module, tables } = self;
        tables.flags.write(module);
        for (id, array) in mem::take(&mut tables.index.arrays) {
            let whole = lists::holding(module, id, array.element, &array.entries);
            tables.index.redefine(module, id, whole);
        }
        tables.index.sweep_replaced(module);
        comdat::delete_unused_orphans(module, &mem::take(&mut tables.index.orphans));
        comdat::follow_renamed_leaders(module);
    }
}

impl Tables {
    pub(super) fn file_name(&self, file: FileIndex) -> &str {
        &self.files[file as usize].name
    }

    pub(super) fn origin(&self, global: GlobalId) -> &File {
        &self.files[self.index.origins[global] as usize]
    }

    pub(super) fn warn(&mut self, kind: WarningKind, message: impl fmt::Display) {
        self.warnings.push(Warning::new(kind, message));
    }

    /// Warns, or in a strict link refuses.
    pub(super) fn object(&mut self, kind: WarningKind, message: String) -> Result<()> {
        if self.strict {
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        self.warn(kind, message);
        Ok(())
    }
}

impl Index {
    fn of(module: &Module) -> Self {
        Self {
            wanted: module.globals().filter(|&id| module.is_declaration(id)).collect(),
            members: Aliasees::default().members(module, module.globals()),
            used: lists::listed_globals(module, lists::USED).collect(),
            structs: Structs::of(module),
            odr_types: OdrTypes::of(module),
            ..Self::default()
        }
    }

    /// Puts `global` in the place of `old`, for all its users. The id stays if the type of the address does.
    pub(super) fn redefine(&mut self, module: &mut Module, old: GlobalId, global: Global) -> GlobalId {
        module.take_body(old);
        module.set_pending(old, false);
        if module.pointer_type(global.value_type(), global.address_space()) == module.global(old).pointer_type() {
            module.set_global(old, global);
            return old;
        }
        module.rename_global(old, StrId::EMPTY);
        let new = module.add_global(global);
        self.origins[new] = self.origins[old];
        self.replace(module, old, new);
        new
    }

    /// Sends the users of `old` to `new`, and deletes `old`, when the link settles.
    pub(super) fn replace(&mut self, module: &mut Module, old: GlobalId, new: GlobalId) {
        module.rename_global(old, StrId::EMPTY);
        module.global_mut(old).comdat = None;
        if self.used.contains(old) {
            self.used.insert(new);
        }
        self.replaced.push((old, new));
    }

    fn sweep_replaced(&mut self, module: &mut Module) {
        let replaced = mem::take(&mut self.replaced);
        // A replacement may have been replaced in turn, which comes later in the list.
        let mut last: IdMap<GlobalId, Option<GlobalId>> = IdMap::default();
        let mut casts = Vec::with_capacity(replaced.len());
        for &(old, new) in replaced.iter().rev() {
            let new = last[new].unwrap_or(new);
            last[old] = Some(new);
            casts.push((old, module.const_pointer_cast(new.into(), module.global(old).pointer_type())));
        }
        module.replace_globals(casts);
        module.delete_globals(replaced.into_iter().map(|(old, _)| old));
    }
}

/// Whether another input's definition would take this one's place: it has none, or only one to inline.
pub(super) fn lacks_definition(module: &Module, id: GlobalId) -> bool {
    module.is_declaration(id) || module.global(id).linkage == Linkage::AvailableExternally
}
