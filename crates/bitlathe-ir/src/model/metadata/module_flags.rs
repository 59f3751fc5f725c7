//! Module flags: the nodes `!{i32 behavior, !"key", value}` that `!llvm.module.flags` lists.

use crate::model::storage::keyword::dated_keywords;
use crate::{Meta, MetaId, Module, TypeId};

const LIST_NAME: &str = "llvm.module.flags";

dated_keywords! {
    /// What a link does when two modules have a flag with the same key.
    FlagBehavior {
        /// refuses two different values.
        Error = "error",
        /// warns of two different values, and keeps the first.
        Warning = "warning",
        /// demands that another flag has a certain value.
        Require = "require",
        /// wins over the other module's flag.
        Override = "override",
        /// joins two lists.
        Append = "append" (3.3..),
        /// joins two lists, and drops repeats.
        AppendUnique = "append-unique" (3.3..),
        /// keeps the greater number.
        Max = "max" (5..),
        /// keeps the lesser number.
        Min = "min" (15..),
    }
}

impl FlagBehavior {
    /// The behavior that a flag's first operand names.
    pub fn from_code(code: u64) -> Option<Self> {
        Self::ALL.get(usize::try_from(code).ok()?.checked_sub(1)?).copied()
    }

    /// The number in a flag's first operand.
    pub fn code(self) -> u64 {
        self as u64 + 1
    }
}

/// Module flags.
impl Module {
    /// The value of the module flag with this key.
    pub fn module_flag(&self, key: impl AsRef<[u8]>) -> Option<MetaId> {
        let mut flags = self.find_named_metadata(LIST_NAME)?.iter().filter(|&&flag| self.has_key(flag, key.as_ref()));
        flags.find_map(|&flag| self.node(flag)?.operand(2))
    }

    /// The value of the module flag with this key, if that is an integer.
    pub fn module_flag_int(&self, key: impl AsRef<[u8]>) -> Option<u64> {
        self.as_int(self.meta_value(self.module_flag(key)?)?)
    }

    /// Whether the module flag `SemanticInterposition` lets the dynamic loader replace any global that is not
    /// `dso_local`. See [`Global::is_interposable`](crate::Global::is_interposable).
    pub fn has_semantic_interposition(&self) -> bool {
        self.module_flag_int("SemanticInterposition").is_some_and(|flag| flag != 0)
    }

    /// Sets a module flag. A flag with the same key is replaced where it stands.
    pub fn set_module_flag(&mut self, behavior: FlagBehavior, key: impl AsRef<[u8]>, value: MetaId) {
        let flags = self.find_named_metadata(LIST_NAME).unwrap_or_default();
        let position = flags.iter().position(|&flag| self.has_key(flag, key.as_ref()));
        let code = self.int(TypeId::I32, behavior.code());
        let operands = [self.add_meta(Meta::Value(code)), self.add_meta_str(key), value];
        let (flag, name) = (self.add_tuple(operands.map(Some)), self.intern_str(LIST_NAME));
        match position {
            Some(position) => self.named_metadata_mut(name)[position] = flag,
            None => self.named_metadata_mut(name).push(flag),
        }
    }

    /// Sets a module flag to an `i32`.
    ///
    /// ```
    /// use bitlathe_ir::{Dialect, FlagBehavior, Module};
    ///
    /// let mut module = Module::new(Dialect::default());
    /// module.set_module_flag_int(FlagBehavior::Override, "nvvm-reflect-ftz", 0);
    /// module.set_module_flag_int(FlagBehavior::Override, "nvvm-reflect-ftz", 1);
    /// assert_eq!(module.module_flag_int("nvvm-reflect-ftz"), Some(1));
    ///
    /// module.remove_module_flag("nvvm-reflect-ftz");
    /// assert_eq!(module.module_flag("nvvm-reflect-ftz"), None);
    /// ```
    pub fn set_module_flag_int(&mut self, behavior: FlagBehavior, key: impl AsRef<[u8]>, value: u32) {
        let value = self.int(TypeId::I32, value.into());
        let value = self.add_meta(Meta::Value(value));
        self.set_module_flag(behavior, key, value);
    }

    /// Removes every module flag with this key.
    pub fn remove_module_flag(&mut self, key: impl AsRef<[u8]>) {
        let Some(flags) = self.find_named_metadata(LIST_NAME) else { return };
        let kept = flags.iter().copied().filter(|&flag| !self.has_key(flag, key.as_ref())).collect();
        let name = self.intern_str(LIST_NAME);
        *self.named_metadata_mut(name) = kept;
    }

    fn has_key(&self, flag: MetaId, key: &[u8]) -> bool {
        self.node(flag).and_then(|flag| self.meta_str(flag.operand(1)?)) == Some(key)
    }
}
