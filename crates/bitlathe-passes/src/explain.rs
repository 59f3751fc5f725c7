//! Questions about a linked module: what is still undefined, and why a symbol is there.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::iter;

use bitlathe_ir::{Escaped, GlobalId, IdMap, Linkage, Module, Reach, TypeId};

use crate::assembly::AssemblySymbols;
use crate::dead_globals::{definitions, mark_live, roots};
use crate::triple::Triple;
use crate::{Error, ErrorKind, Pattern, PatternSet, Result, nearest};

/// The address space of CUDA's `__shared__` and OpenCL's `local`.
const SHARED_MEMORY: u32 = 3;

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

/// The declarations that a definition uses and that still need a definition, in module order.
///
/// These need none: intrinsics, `extern_weak` symbols, symbols that module assembly defines, a GPU's `extern __shared__`
/// arrays, which get their size at launch, and names that a pattern in `allowed` matches.
pub fn undefined_symbols(module: &Module, allowed: &[Pattern]) -> Vec<Undefined> {
    let mut used = Reach::default();
    let others = definitions(module).filter(|&id| !module.global(id).is_function());
    module.bodies().map(|(id, _)| id).chain(others).for_each(|id| used.scan(module, id));

    let (allowed, assembly) = (PatternSet::from_iter(allowed.iter().cloned()), AssemblySymbols::of(module));
    let has_shared_memory = Triple(&module.header().triple).has_shared_memory();
    let needs_definition = |&id: &GlobalId| {
        let (global, name) = (module.global(id), module.global_name(id));
        let is_sized_at_launch = has_shared_memory
            && global.address_space() == SHARED_MEMORY
            && is_unsized_array(module, global.value_type());
        let is_excused = module.is_intrinsic(id) || global.linkage == Linkage::ExternWeak || is_sized_at_launch;
        !(is_excused || assembly.defines(name) || allowed.matches(name))
    };
    let mut names = IdMap::<GlobalId, Option<Arc<[u8]>>>::default();
    let mut name_of = |user| names[user].get_or_insert_with(|| module.global_name(user).into()).clone();
    let missing = module.globals().filter(|&id| module.is_declaration(id)).filter(needs_definition);
    missing
        .filter_map(|id| Some(Undefined { user: name_of(used.referrer(id)?), name: module.global_name(id).into() }))
        .collect()
}

/// Whether `ty` is what C's `T name[]` becomes.
fn is_unsized_array(module: &Module, ty: TypeId) -> bool {
    module.sequence(ty).is_some_and(|(_, length)| length == 0)
}

/// A shortest chain of references that keeps `name`: a symbol that other modules can use first, and `name` last.
///
/// If no such symbol reaches `name`, the chain starts at another definition, or is `name` alone.
/// To ask about many names, use [`KeepChains`].
///
/// # Errors
/// [`ErrorKind::NotFound`] if the module has no such symbol.
pub fn why(module: &Module, name: impl AsRef<[u8]>) -> Result<Vec<GlobalId>> {
    KeepChains::new(module).to(name)
}

/// Answers [`why`] for any number of names, and follows the module's references only for the first.
///
/// ```
/// use bitlathe_passes::KeepChains;
/// # use bitlathe_ir::text::parse;
///
/// let module = parse(b"@a = global ptr @b  @b = internal global ptr @c  @c = internal global i8 0")?;
/// let chains = KeepChains::new(&module);
/// assert_eq!((chains.to("b")?.len(), chains.to("c")?.len()), (2, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct KeepChains<'m> {
    module: &'m Module,
    live: OnceCell<Reach>,
    /// The first and the last definition that uses each global. One of the two may be the global itself.
    users: OnceCell<[Reach; 2]>,
}

impl<'m> KeepChains<'m> {
    /// Prepares to ask about `module`. This does no work yet.
    pub fn new(module: &'m Module) -> Self {
        Self { module, live: OnceCell::new(), users: OnceCell::new() }
    }

    /// The chain that [`why`] gives for `name`.
    ///
    /// # Errors
    /// [`ErrorKind::NotFound`] if the module has no such symbol.
    pub fn to(&self, name: impl AsRef<[u8]>) -> Result<Vec<GlobalId>> {
        let (target, live) = (find_symbol(self.module, name)?, self.live());
        if !live.contains(target) {
            return Ok(self.other_user(target).into_iter().chain([target]).collect());
        }
        let mut chain: Vec<GlobalId> = iter::successors(Some(target), |&id| live.referrer(id)).collect();
        chain.reverse();
        Ok(chain)
    }

    /// The global before `global` in its chain. There is none for a symbol that is kept for its own sake, nor for one
    /// that no such symbol reaches. So these links form a forest.
    pub fn keeper(&self, global: GlobalId) -> Option<GlobalId> {
        self.live().referrer(global)
    }

    fn live(&self) -> &Reach {
        self.live.get_or_init(|| mark_live(self.module, roots(self.module)))
    }

    fn other_user(&self, target: GlobalId) -> Option<GlobalId> {
        let users = self.users.get_or_init(|| {
            let (mut first, mut last) = (Reach::default(), Reach::default());
            definitions(self.module).for_each(|id| first.scan(self.module, id));
            definitions(self.module).rev().for_each(|id| last.scan(self.module, id));
            [first, last]
        });
        users.iter().filter_map(|users| users.referrer(target)).find(|&user| user != target)
    }
}

/// The global that a user has named.
///
/// # Errors
/// [`ErrorKind::NotFound`] if the module has no such symbol. The message offers the nearest name that is one.
pub fn find_symbol(module: &Module, name: impl AsRef<[u8]>) -> Result<GlobalId> {
    let name = name.as_ref();
    module.find_global(name).ok_or_else(|| {
        let hint = nearest::hint(name, module.globals().map(|id| module.global_name(id)));
        Error::new(ErrorKind::NotFound, format_args!("the module has no symbol '{}'{hint}", Escaped(name))).about(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::module;

    #[test]
    fn assembly_and_the_launch_define_symbols_too() {
        let module = module(
            r#"target triple = "amdgcn-amd-amdhsa"
            module asm "defined: s_branch mentioned"
            @tile = external addrspace(3) global [0 x float]
            @sized = external addrspace(3) global [4 x float]
            @table = external addrspace(1) global [0 x float]
            @user = global { ptr addrspace(3), ptr addrspace(3), ptr addrspace(1), ptr, ptr }
              { ptr addrspace(3) @tile, ptr addrspace(3) @sized, ptr addrspace(1) @table, ptr @defined, ptr @mentioned }
            declare void @defined()
            declare void @mentioned()"#,
        );
        let undefined = undefined_symbols(&module, &[]);
        assert_eq!(undefined.iter().map(Undefined::name).collect::<Vec<_>>(), [&b"sized"[..], b"table", b"mentioned"]);
    }

    #[test]
    fn a_dead_symbol_that_uses_itself_is_explained_by_another_user() {
        let module = module("@a = internal global ptr @a  @b = internal global ptr @a  @c = internal global ptr @c");
        let chain = |name| why(&module, name).unwrap().iter().map(|&id| module.global_name(id)).collect::<Vec<_>>();
        assert_eq!(chain("a"), [b"b", b"a"]);
        assert_eq!(chain("c"), [b"c"]);
    }
}
