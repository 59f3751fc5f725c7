//! Cutting a linked module down to its entry points, and asking what is left and why.

use alloc::sync::Arc;
use alloc::vec::Vec;

use bitlathe_ir::{Escaped, GlobalId, IdMap, IdSet, Linkage, Module, Reach};

use crate::dead_globals::{delete_unless, drop_empty_constructors, mark_live, roots};
use crate::internalize::internalize_except;
use crate::{Error, ErrorKind, Pattern, Result, gpu, nearest};

/// The definitions that a module is kept for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct EntryPoints {
    kernels: bool,
    patterns: Vec<Pattern>,
}

impl EntryPoints {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether every kernel is one.
    pub fn kernels(self, kernels: bool) -> Self {
        Self { kernels, ..self }
    }

    /// Adds the definitions whose names match.
    pub fn matching(mut self, names: Pattern) -> Self {
        self.patterns.push(names);
        self
    }

    /// Whether nothing is named.
    pub fn is_empty(&self) -> bool {
        !self.kernels && self.patterns.is_empty()
    }

    pub(crate) fn in_module(&self, module: &Module) -> IdSet<GlobalId> {
        let kernels = if self.kernels { gpu::kernels(module) } else { Vec::new() };
        let is_named = |&id: &GlobalId| self.patterns.iter().any(|pattern| pattern.matches(module.global_name(id)));
        module.globals().filter(is_named).chain(kernels).collect()
    }
}

/// Makes everything internal but the entry points, then deletes what those do not reach.
///
/// They themselves stay, whatever their linkage.
///
/// # Errors
/// [`ErrorKind::NotFound`] if there is no kernel to keep, or a pattern matches no definition. The module is then unchanged.
pub fn keep(module: &mut Module, entry_points: &EntryPoints) -> Result<()> {
    let mut kept = IdSet::default();
    if entry_points.kernels {
        kept = gpu::kernels(module).into_iter().collect();
        if kept.is_empty() {
            return Err(Error::new(
                ErrorKind::NotFound,
                "there is no kernel to keep; name the entry points with --keep",
            ));
        }
    }
    for pattern in &entry_points.patterns {
        let matches = definitions(module).filter(|&id| pattern.matches(module.global_name(id)));
        if matches.map(|id| kept.insert(id)).count() == 0 {
            let names = definitions(module).map(|id| module.global_name(id));
            let hint = nearest::hint(pattern.as_str().trim_matches('*').as_bytes(), names);
            return Err(Error::new(ErrorKind::NotFound, format_args!("no definition matches '{pattern}'{hint}")));
        }
    }
    internalize_except(module, |_, id| kept.contains(id));
    drop_empty_constructors(module);
    let live = mark_live(module, roots(module).chain(kept.iter()));
    delete_unless(module, |_, id| live.contains(id));
    Ok(())
}

fn definitions(module: &Module) -> impl Iterator<Item = GlobalId> {
    module.globals().filter(|&id| !module.is_declaration(id))
}

/// Refuses `name` as no symbol of the module, offering the nearest that is.
pub(crate) fn no_such_symbol(module: &Module, name: &[u8]) -> Error {
    let hint = nearest::hint(name, module.globals().map(|id| module.global_name(id)));
    Error::new(ErrorKind::NotFound, format_args!("the module has no symbol '{}'{hint}", Escaped(name))).about(name)
}

/// A symbol that is used but not defined.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Undefined {
    name: Vec<u8>,
    /// Shared, since one function with a long name may use any number of symbols.
    user: Arc<[u8]>,
}

impl Undefined {
    /// Its name.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// The name of a function that uses it, or of a variable or an alias if no function does.
    pub fn user(&self) -> &[u8] {
        &self.user
    }
}

/// The declarations that a definition uses, in module order, apart from intrinsics, `extern_weak` symbols and those
/// that a pattern in `allowed` matches.
pub fn undefined_symbols(module: &Module, allowed: &[Pattern]) -> Vec<Undefined> {
    let mut used = Reach::default();
    let others = definitions(module).filter(|&id| !module.global(id).is_function());
    module.bodies().map(|(id, _)| id).chain(others).for_each(|id| used.scan(module, id));
    let missing = module.globals().filter(|&id| {
        module.is_declaration(id) && !module.is_intrinsic(id) && module.global(id).linkage != Linkage::ExternWeak
    });
    let mut names = IdMap::<GlobalId, Option<Arc<[u8]>>>::default();
    let mut name_of = |user| names[user].get_or_insert_with(|| module.global_name(user).into()).clone();
    missing
        .filter_map(|id| Some((module.global_name(id), used.referrer(id)?)))
        .filter(|(name, _)| !allowed.iter().any(|pattern| pattern.matches(name)))
        .map(|(name, user)| Undefined { name: name.into(), user: name_of(user) })
        .collect()
}

/// A shortest chain of references that keeps `name`: a symbol that other modules can use first, and `name` last.
///
/// If no such symbol reaches `name`, the chain starts at another definition, or is `name` alone.
///
/// # Errors
/// [`ErrorKind::NotFound`] if the module has no such symbol.
pub fn why(module: &Module, name: impl AsRef<[u8]>) -> Result<Vec<GlobalId>> {
    let name = name.as_ref();
    let target = module.find_global(name).ok_or_else(|| no_such_symbol(module, name))?;
    let mut live = mark_live(module, roots(module));
    if !live.contains(target) {
        live = mark_live(module, definitions(module).filter(|&id| id != target));
    }
    let mut chain: Vec<GlobalId> = core::iter::successors(Some(target), |&id| live.referrer(id)).collect();
    chain.reverse();
    Ok(chain)
}
