//! Replacing constants wherever they are used: in other constants, in globals, in code and in metadata.

use alloc::vec::Vec;

use crate::{Const, ConstId, GlobalId, IdMap, Mapper, Meta, MetaId, Module, TypeId, Value};

impl Module {
    /// Replaces each constant that `is_affected` picks, and each that holds such a one, wherever it is used.
    ///
    /// `rebuild` gets the type and the contents of a picked constant, whose operands are already replaced, and gives a
    /// constant of that type.
    ///
    /// ```
    /// use bitlathe_ir::Const;
    ///
    /// let mut module = bitlathe_ir::text::parse(b"@pair = global { i8, i8 } { i8 1, i8 undef }")?;
    /// module.rewrite_constants(
    ///     |module, id| module.constant(id) == Const::Undef,
    ///     |module, ty, _| Ok::<_, core::convert::Infallible>(module.zero(ty)),
    /// )?;
    /// assert!(module.to_string().contains("{ i8 1, i8 0 }"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `rebuild`. No use has been replaced then.
    pub fn rewrite_constants<E>(
        &mut self,
        is_affected: impl FnMut(&Self, ConstId) -> bool,
        rebuild: impl FnMut(&mut Self, TypeId, Const<'_>) -> Result<Value, E>,
    ) -> Result<(), E> {
        let mut map = ConstantMap::default();
        map.rebuild(self, self.constants(), is_affected, rebuild)?;
        if !map.is_empty() {
            map.apply_to_metadata(self, self.metas());
            self.globals().collect::<Vec<_>>().into_iter().for_each(|global| map.apply_to_global(self, global));
        }
        Ok(())
    }
}

/// Says what stands for each constant that has changed. Its methods are the steps of [`Module::rewrite_constants`], for a
/// pass that takes them a part of the module at a time.
#[derive(Clone, Debug, Default)]
pub struct ConstantMap {
    replacements: IdMap<ConstId, Option<Value>>,
    has_any: bool,
}

impl ConstantMap {
    /// Whether nothing is replaced.
    pub fn is_empty(&self) -> bool {
        !self.has_any
    }

    /// Makes `new` stand for `old`.
    pub fn insert(&mut self, old: ConstId, new: Value) {
        self.replacements[old] = Some(new);
        self.has_any = true;
    }

    /// What stands for `value`, which is `value` itself unless it is a constant that has changed.
    #[inline]
    pub fn get(&self, value: Value) -> Value {
        value.as_const().and_then(|id| self.replacements[id]).unwrap_or(value)
    }

    /// Finds the replacements of `constants`. They must come in the order of their ids, which puts operands first.
    ///
    /// # Errors
    /// The first error of `rebuild`.
    pub fn rebuild<E>(
        &mut self,
        module: &mut Module,
        constants: impl Iterator<Item = ConstId>,
        mut is_affected: impl FnMut(&Module, ConstId) -> bool,
        mut rebuild: impl FnMut(&mut Module, TypeId, Const<'_>) -> Result<Value, E>,
    ) -> Result<(), E> {
        let mut buffer = Vec::new();
        for id in constants {
            let is_picked = is_affected(module, id);
            if is_picked || (self.has_any && module.const_operands(id).iter().any(|&part| self.get(part) != part)) {
                let (ty, contents) = (module.const_type(id), module.constant(id).map_refs(self, &mut buffer));
                self.insert(
                    id,
                    if is_picked { rebuild(module, ty, contents)? } else { module.intern_const(ty, contents) },
                );
            }
        }
        Ok(())
    }

    /// Puts the new constants into those of `metas` that wrap the old ones.
    pub fn apply_to_metadata(&self, module: &mut Module, metas: impl Iterator<Item = MetaId>) {
        for id in metas {
            if let Some(new) = module.meta_value(id).and_then(|old| self.replacements[old.as_const()?]) {
                module.set_meta(id, Meta::Value(new));
            }
        }
    }

    /// Puts the new constants into the [operands](crate::Global::operands) and the body of a global.
    pub fn apply_to_global(&mut self, module: &mut Module, global: GlobalId) {
        module.global_mut(global).kind = module.global(global).map_refs(self).kind;
        if let Some(body) = module.body_mut(global) {
            body.map_refs(self);
        }
    }
}

impl Mapper for ConstantMap {
    #[inline]
    fn value(&mut self, value: Value) -> Value {
        self.get(value)
    }
}
