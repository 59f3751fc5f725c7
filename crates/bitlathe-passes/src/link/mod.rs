//! The linker: joins modules by LLVM's rules, and takes from libraries only what is needed.
//!
//! An `Output` is the module being built, with tables that last for the whole link, so that no step looks at more than
//! its own input. An `Input` moves one source into it. Choosing a definition gives it a global at once and queues its
//! body; copying a body binds the globals that it mentions, which may choose more.

mod appending;
mod bind;
mod calls;
mod comdat;
mod debug;
mod describe;
mod file;
mod flags;
mod input;
mod libraries;
mod output;
mod release;
mod resolve;
mod specialize;
mod structs;
mod target;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::{Dialect, GlobalId, IdMap, Module, Source};

use crate::{EntryPoints, Result, Warning};
use output::{FileIndex, Output};

/// Joins modules and libraries into one module.
///
/// Each step takes the linker and gives it back, so after an error there is no half-linked module to use by mistake.
/// Bodies are moved out of a [`Source`], not copied: a source serves one link. To link a library again, make another
/// reader of it, or clone its module.
///
/// Inputs may be of any releases. The result is in the newest, and the others are [raised](crate::raise()) as they are read.
#[must_use]
pub struct Linker {
    /// Boxed, since every step moves the linker.
    output: Box<Output>,
}

/// How [`Linker::add`] treats one input. The default links all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Import {
    only_needed: bool,
    overriding: bool,
    internalize: bool,
}

impl Import {
    /// Links the whole input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes only what is declared so far, and what that needs: llvm-link's `--only-needed`.
    pub fn only_needed(self, only_needed: bool) -> Self {
        Self { only_needed, ..self }
    }

    /// Lets the input's definitions replace earlier ones: llvm-link's `--override`.
    pub fn overriding(self, overriding: bool) -> Self {
        Self { overriding, ..self }
    }

    /// Makes what is taken internal: llvm-link's `--internalize`.
    pub fn internalize(self, internalize: bool) -> Self {
        Self { internalize, ..self }
    }
}

/// The result of a link.
#[derive(Debug)]
#[non_exhaustive]
pub struct Linked {
    /// The module. It is valid if the inputs were and they suit each other; verify it to be sure.
    pub module: Module,
    /// What was suspect, in the order it was met.
    pub warnings: Vec<Warning>,
    /// The input that each global came from.
    pub origins: Origins,
}

/// For each global of a linked module, the input that defined it, or else first declared it.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    files: Vec<String>,
    by_global: IdMap<GlobalId, Option<FileIndex>>,
}

impl Origins {
    /// The input's name. A global that was added after the link has none.
    pub fn of(&self, global: GlobalId) -> Option<&str> {
        Some(self.files.get(self.by_global[global]? as usize)?)
    }
}

impl Linker {
    /// A linker with nothing in it, as llvm-link starts.
    pub fn new() -> Self {
        Self { output: Output::new(Module::new(Dialect::default())).into() }
    }

    /// A linker that starts with `module` as it is, without a copy. `name` stands for it in messages.
    ///
    /// Unlike [`add`](Self::add), this keeps declarations and discardable definitions that nothing uses.
    pub fn from_module(name: &str, module: Module) -> Self {
        Self { output: Output::adopt(name, module).into() }
    }

    /// Refuses, rather than warns, when architectures differ or a call does not suit the definition that it reaches.
    ///
    /// This holds for the steps after it.
    pub fn strict(mut self, strict: bool) -> Self {
        self.output.tables.strict = strict;
        self
    }

    /// Gives functions from libraries the `target-cpu` and `target-features` of the program's, where they have none.
    pub fn inherit_attributes(mut self, inherit: bool) -> Self {
        self.output.tables.inherit_attributes = inherit;
        self
    }

    /// Names the entry points, as for [`keep`](crate::keep()), for the steps after it.
    ///
    /// A whole input then brings them even if they are `linkonce` or local, and nothing uses them.
    pub fn entry_points(mut self, entry_points: EntryPoints) -> Self {
        self.output.tables.entry_points = entry_points;
        self
    }

    /// Links one input, as llvm-link links one file. `name` stands for it in messages.
    ///
    /// # Errors
    /// If the source cannot be read or raised, defines a symbol again, or conflicts in a flag, a comdat or an array.
    pub fn add(mut self, name: &str, source: &mut dyn Source, import: Import) -> Result<Self> {
        file::link(&mut self.output, name, source, import)?;
        Ok(self)
    }

    /// Takes what is undefined from `libraries`, and what that needs in turn, until nothing more resolves.
    ///
    /// Their order matters only when two define one name: the first wins. What is already defined wins over all.
    ///
    /// # Errors
    /// As for [`add`](Self::add), but no definition is a duplicate.
    pub fn add_libraries(mut self, libraries: &mut [(&str, &mut dyn Source)]) -> Result<Self> {
        libraries::link(&mut self.output, libraries)?;
        Ok(self)
    }

    /// For each `(old, new)`, sends the uses so far of the undefined symbol `old` to `new`.
    ///
    /// The pairs apply at once, so their order does not matter. One whose `old` nothing declares does nothing.
    ///
    /// # Errors
    /// If an `old` is defined or has two new names, or a `new` is empty.
    pub fn rename(mut self, pairs: &[(&[u8], &[u8])]) -> Result<Self> {
        specialize::rename(&mut self.output, pairs)?;
        Ok(self)
    }

    /// Defines `name` as a constant, ahead of any later library, if anything that is linked declares it.
    ///
    /// # Errors
    /// Here or from a later step: if it is no integer variable, `value` does not fit, or a whole input defines it.
    pub fn define(mut self, name: impl AsRef<[u8]>, value: i128) -> Result<Self> {
        specialize::define(&mut self.output, name.as_ref(), value)?;
        Ok(self)
    }

    /// Ends the link.
    ///
    /// # Errors
    /// If a [defined](Self::define) name cannot be, or under [`strict`](Self::strict) a call does not suit its callee.
    pub fn finish(mut self) -> Result<Linked> {
        let output = &mut self.output;
        specialize::apply_defines(output)?;
        output.settle();
        output.warn_if_raised_by_text();
        calls::check(output)?;
        specialize::inherit_attributes(output);
        let Output { module, tables } = *self.output;
        let files = tables.files.into_iter().map(|file| file.name).collect();
        let mut origins = Origins { files, by_global: IdMap::default() };
        module.globals().for_each(|id| origins.by_global[id] = Some(tables.index.origins[id]));
        Ok(Linked { module, warnings: tables.warnings, origins })
    }
}

impl Default for Linker {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Linker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Linker").field("inputs", &self.output.tables.files.len()).finish_non_exhaustive()
    }
}
