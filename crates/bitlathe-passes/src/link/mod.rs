//! The linker: joins modules by LLVM's rules, and takes from libraries only what is needed.
//!
//! A `LinkOutput` is the module being built. Its tables last for the whole link, so that no step has to look at more
//! than its own input. An `Importer` moves one input into the output. When the linker chooses a definition, it gives the
//! definition a global in the output at once and queues its body. Copying a body resolves the globals that the body
//! mentions, which may choose more definitions.
//!
//! The files are in layers, and each uses only those in its own row and above.
//!
//! | Layer | Files |
//! |---|---|
//! | Rules and tables that need no input | `resolve`, `structs`, `odr_types`, `local_types`, `units`, `flags`, `target`, `calls`, `defines`, `cleanup`, `files`, `describe`, `options` |
//! | The output | `index`, `output` |
//! | Copying from one input | `bindings`, `bind`, `metadata`, `importer` |
//! | Choosing what to copy | `comdat`, `appending`, `file`, `archives`, `libraries`, `search` |
//! | Other steps of a link | `rename`, `inherit` |

mod appending;
mod archives;
mod bind;
mod bindings;
mod calls;
mod cleanup;
mod comdat;
mod defines;
mod describe;
mod file;
mod files;
mod flags;
mod importer;
mod index;
mod inherit;
mod libraries;
mod local_types;
mod metadata;
mod odr_types;
mod options;
mod output;
mod rename;
mod resolve;
mod search;
mod structs;
mod target;
#[cfg(test)]
mod testing;
mod units;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use bitlathe_ir::{Limits, Module, Release, Source};

use crate::{EntryPoints, Result, Warning};
pub use files::Origins;
pub use options::{Import, SearchedLibrary};
use output::LinkOutput;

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
    output: Box<LinkOutput>,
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

impl Linker {
    /// A linker with nothing in it, as llvm-link starts.
    pub fn new() -> Self {
        Self { output: LinkOutput::empty().into() }
    }

    /// A linker that starts with `module` as it is, without a copy. `name` stands for it in messages.
    ///
    /// Unlike [`add`](Self::add), this keeps declarations and discardable definitions that nothing uses.
    pub fn from_module(name: &str, module: Module) -> Self {
        Self { output: LinkOutput::adopt(name, module).into() }
    }

    /// Refuses, rather than warns, when architectures differ or a call does not suit the definition that it reaches.
    ///
    /// This holds for the steps after it.
    pub fn strict(mut self, strict: bool) -> Self {
        self.output.state.files.strict = strict;
        self
    }

    /// Gives functions from libraries the `target-cpu` and `target-features` of the program's, where they have none.
    pub fn inherit_attributes(mut self, inherit: bool) -> Self {
        self.output.state.settings.inherit_attributes = inherit;
        self
    }

    /// Names the entry points, as for [`keep`](crate::keep()), for the steps after it.
    ///
    /// A whole input then brings them even if they are `linkonce` or local, and nothing uses them. Libraries are searched
    /// for each one that has a plain name, as under ld.lld's `-u`.
    pub fn entry_points(mut self, entry_points: EntryPoints) -> Self {
        self.output.state.settings.entry_points = entry_points;
        self
    }

    /// Sets whether debug-info types that have the same identifier become one, which they do by default.
    ///
    /// Turning this off is llvm-link's `--disable-debug-info-type-map`.
    pub fn debug_type_map(mut self, merges: bool) -> Self {
        self.output.state.settings.skip_debug_type_map = !merges;
        self
    }

    /// Lets every symbol of the inputs take part in resolution, as a native linker does. A link that will search an
    /// archive [by member](SearchedLibrary::by_member) needs this to choose the members that ld.lld chooses.
    ///
    /// llvm-link drops an input's declarations and `linkonce` definitions at once if that input does not use them. With
    /// this set, they stay until [`finish`](Self::finish), which deletes every declaration and discardable definition
    /// that is still unused. A symbol also stays `extern_weak` only if every input refers to it weakly.
    pub fn keep_unused(mut self, keep_unused: bool) -> Self {
        self.output.state.settings.keep_unused = keep_unused;
        self
    }

    /// Has [`finish`](Self::finish) [raise](crate::raise()) the output to `release`.
    pub fn release(mut self, release: Release) -> Self {
        self.output.state.settings.release = Some(release);
        self
    }

    /// Sets the limits for raising, in the steps after it. A source reads within the limits that it was opened with.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.output.state.settings.limits = limits;
        self
    }

    /// Links one input, as llvm-link links one file. `name` stands for it in messages.
    ///
    /// # Errors
    /// If the source cannot be read or raised, defines a symbol again, or conflicts in a flag, a comdat or an array.
    pub fn add(mut self, name: &str, source: &mut dyn Source, import: Import) -> Result<Self> {
        self.output.prepare()?;
        let file = self.output.admit(name, source.module(), import.only_needed)?;
        file::link(&mut self.output, file, name, source, import)?;
        Ok(self)
    }

    /// Takes what is undefined from `libraries`, and what that needs in turn, until nothing more resolves.
    ///
    /// Their order matters only when two define one name: the first wins. What is already defined wins over all.
    /// This is [`search`](Self::search) for libraries of one module each.
    ///
    /// # Errors
    /// As for [`add`](Self::add), but no definition is a duplicate.
    pub fn add_libraries(self, libraries: &mut [(&str, &mut dyn Source)]) -> Result<Self> {
        self.search(
            libraries.iter_mut().map(|(name, source)| SearchedLibrary::by_symbol([(*name, &mut **source as _)])),
        )
    }

    /// Takes what is undefined from libraries and archives, and what that needs in turn, until nothing more resolves.
    ///
    /// What is already defined is not searched for. A name that any archive defines is left to the archives. Any other
    /// name comes from the first library that defines it.
    ///
    /// ```
    /// use bitlathe_passes::{Linker, SearchedLibrary};
    /// # use bitlathe_ir::{Limits, Source, text::parse};
    ///
    /// let program = parse(b"@needed = external global i8  @entry = global ptr @needed")?;
    /// let mut first = parse(b"@spare = global i8 1")?;
    /// let mut second = parse(b"@needed = global i8 2  @neighbour = global i8 3")?;
    /// let archive = SearchedLibrary::by_member([("1.o", &mut first as &mut dyn Source), ("2.o", &mut second)]);
    ///
    /// let linked = Linker::from_module("main.o", program).keep_unused(true).search([archive])?.finish()?;
    /// assert!(linked.module.find_global("neighbour").is_some());
    /// assert!(linked.module.find_global("spare").is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`add`](Self::add). Only a member that is linked whole can hold a duplicate definition.
    pub fn search<'a>(mut self, libraries: impl IntoIterator<Item = SearchedLibrary<'a>>) -> Result<Self> {
        self.output.prepare()?;
        search::search(&mut self.output, libraries.into_iter().collect())?;
        Ok(self)
    }

    /// For each `(old, new)`, sends the uses so far of the undefined symbol `old` to `new`.
    ///
    /// The pairs apply at once, so their order does not matter. One whose `old` nothing declares does nothing.
    ///
    /// # Errors
    /// If an `old` is defined or has two new names, or a `new` is empty.
    pub fn rename(mut self, pairs: &[(&[u8], &[u8])]) -> Result<Self> {
        self.output.prepare()?;
        rename::rename(&mut self.output, pairs)?;
        Ok(self)
    }

    /// Defines `name` as a constant, ahead of any later library, if anything that is linked declares it.
    ///
    /// # Errors
    /// If `name` was given another value before. [`finish`](Self::finish) refuses if the symbol is not an integer
    /// variable, if `value` does not fit it, or if an input that is linked whole defines it.
    pub fn define(mut self, name: impl AsRef<[u8]>, value: i128) -> Result<Self> {
        self.output.state.defines.insert(name.as_ref(), value)?;
        Ok(self)
    }

    /// Ends the link.
    ///
    /// # Errors
    /// If a name cannot be [defined](Self::define), or under [`strict`](Self::strict) a call does not suit its callee.
    /// Also if the output cannot be raised to the [release](Self::release) that was asked for.
    pub fn finish(self) -> Result<Linked> {
        let mut output = *self.output;
        output.prepare()?;
        let LinkOutput { module, state, .. } = &mut output;
        state.defines.apply(module, &state.index.origins, &mut state.files)?;
        output.settle();

        let LinkOutput { module, state, .. } = &mut output;
        if state.settings.keep_unused {
            cleanup::delete_unused(module, &state.settings.entry_points);
        }
        if state.settings.release.is_none() {
            state.files.warn_if_raised_by_text();
        }
        calls::check(module, &state.index.origins, &mut state.files)?;
        if state.settings.inherit_attributes {
            inherit::inherit_attributes(&mut output);
        }
        if let Some(release) = output.state.settings.release {
            output.raise_to(release)?;
        }

        let LinkOutput { module, state, .. } = output;
        let (origins, warnings) = state.files.finish(module.globals().map(|id| (id, state.index.origins[id])));
        Ok(Linked { module, warnings, origins })
    }
}

impl Default for Linker {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Linker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Linker").field("inputs", &self.output.state.files.len()).finish_non_exhaustive()
    }
}
