//! What a module says about one variable, function, alias or ifunc, apart from a function's body.

use crate::model::storage::entity::id;
use crate::model::storage::keyword::keywords;
use crate::{Align, AttachmentsId, AttrsId, CallConv, StrId, TypeId, Value};

id! {
    /// A variable, function, alias or ifunc.
    GlobalId
}

id! {
    /// A comdat: a group of globals that a linker keeps or drops together.
    ComdatId
}

/// A variable, function, alias or ifunc.
///
/// The name and the type are changed through the [`Module`](crate::Module), which keeps tables of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Global {
    pub(crate) name: StrId,
    pub(crate) value_type: TypeId,
    pub(crate) address_space: u32,
    pub(crate) pointer_type: TypeId,
    /// What kind of global this is, with the parts that only that kind has.
    pub kind: GlobalKind,
    /// How it links.
    pub linkage: Linkage,
    /// Whether other shared objects see it.
    pub visibility: Visibility,
    /// `dllimport` or `dllexport`.
    pub dll_storage: Option<DllStorage>,
    /// The model, if it is thread-local.
    pub thread_local: Option<TlsModel>,
    /// Where its address carries no meaning.
    pub unnamed_addr: Option<UnnamedAddr>,
    /// `dso_local` as stated; see [`Global::is_implicitly_dso_local`].
    pub dso_local: bool,
    /// The alignment, if stated.
    pub align: Option<Align>,
    /// The section, or empty.
    pub section: StrId,
    /// The partition, or empty.
    pub partition: StrId,
    /// The comdat that it belongs to.
    pub comdat: Option<ComdatId>,
    /// The attributes. Those of a variable are in [`Slot::Function`](crate::Slot::Function).
    pub attrs: AttrsId,
    /// The metadata attachments, `!dbg` included.
    pub attachments: AttachmentsId,
}

/// The kind of a global, with the parts that only that kind has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GlobalKind {
    /// A variable.
    Variable(Variable),
    /// A function.
    Function(Function),
    /// An alias, with its target once that is known.
    Alias(Option<Value>),
    /// An ifunc, with its resolver once that is known.
    IFunc(Option<Value>),
}

/// The parts that only a variable has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// The initial value, which makes it a definition.
    pub initializer: Option<Value>,
    /// `constant` rather than `global`.
    pub constant: bool,
    /// `externally_initialized`
    pub externally_initialized: bool,
    /// What sanitizers do with it.
    pub sanitizer: Sanitizer,
    /// `code_model`
    pub code_model: Option<CodeModel>,
}

/// The parts that only a function has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// The calling convention.
    pub conv: CallConv,
    /// The garbage collector's name, or empty.
    pub gc: StrId,
    /// `personality`
    pub personality: Option<Value>,
    /// `prefix`
    pub prefix: Option<Value>,
    /// `prologue`
    pub prologue: Option<Value>,
    /// `prefalign`, from LLVM 23: an alignment that is wanted but, unlike [`Global::align`], not needed.
    pub preferred_align: Option<Align>,
}

impl Global {
    /// An external global in address space 0, to give to [`Module::add_global`](crate::Module::add_global).
    pub fn new(name: StrId, value_type: TypeId, kind: GlobalKind) -> Self {
        Self {
            name,
            value_type,
            address_space: 0,
            pointer_type: TypeId::VOID,
            kind,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dll_storage: None,
            thread_local: None,
            unnamed_addr: None,
            dso_local: false,
            align: None,
            section: StrId::EMPTY,
            partition: StrId::EMPTY,
            comdat: None,
            attrs: AttrsId::EMPTY,
            attachments: AttachmentsId::EMPTY,
        }
    }

    /// The declaration of a variable.
    pub fn variable(name: StrId, value_type: TypeId) -> Self {
        Self::new(name, value_type, GlobalKind::Variable(Variable::default()))
    }

    /// The declaration of a function.
    pub fn function(name: StrId, signature: TypeId) -> Self {
        Self::new(name, signature, GlobalKind::Function(Function::default()))
    }

    /// A copy with another name, to add to a module.
    #[must_use]
    pub fn with_name(self, name: StrId) -> Self {
        Self { name, ..self }
    }

    /// A copy with another value type, to add to a module.
    #[must_use]
    pub fn with_value_type(self, value_type: TypeId) -> Self {
        Self { value_type, ..self }
    }

    /// A copy in another address space, to add to a module.
    #[must_use]
    pub fn in_address_space(self, address_space: u32) -> Self {
        Self { address_space, ..self }
    }

    /// The name, empty if it is only numbered.
    #[inline]
    pub fn name(&self) -> StrId {
        self.name
    }

    /// The type of what is stored there; for a function, its signature.
    #[inline]
    pub fn value_type(&self) -> TypeId {
        self.value_type
    }

    /// The address space.
    pub fn address_space(&self) -> u32 {
        self.address_space
    }

    /// The type of its address, once it is in a module.
    #[inline]
    pub fn pointer_type(&self) -> TypeId {
        self.pointer_type
    }

    /// The parts of a variable.
    pub fn as_variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The parts of a function.
    pub fn as_function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// Whether this is a variable.
    pub fn is_variable(&self) -> bool {
        self.as_variable().is_some()
    }

    /// Whether this is a function.
    pub fn is_function(&self) -> bool {
        self.as_function().is_some()
    }

    /// A variable's initializer, an alias's target or an ifunc's resolver.
    pub fn initializer(&self) -> Option<Value> {
        match self.kind {
            GlobalKind::Variable(variable) => variable.initializer,
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => target,
            GlobalKind::Function(_) => None,
        }
    }

    /// Sets a variable's initializer, an alias's target or an ifunc's resolver.
    ///
    /// # Panics
    /// If the global is a function and the value is not `None`.
    pub fn set_initializer(&mut self, value: Option<Value>) {
        match &mut self.kind {
            GlobalKind::Variable(variable) => variable.initializer = value,
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => *target = value,
            GlobalKind::Function(_) => assert!(value.is_none(), "a function has no initializer"),
        }
    }

    /// Whether linkage or visibility make it `dso_local`, whatever is stated.
    pub fn is_implicitly_dso_local(&self) -> bool {
        self.linkage.is_local() || (self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak)
    }

    /// Whether a linker or the dynamic loader may put a different definition in its place. If so, a pass must not rely
    /// on its body or initializer.
    ///
    /// `semantic_interposition` is the answer of [`has_semantic_interposition`](crate::Module::has_semantic_interposition),
    /// which searches the module flags and so is best asked once.
    pub fn is_interposable(&self, semantic_interposition: bool) -> bool {
        self.linkage.is_interposable() || (semantic_interposition && !self.dso_local && !self.is_implicitly_dso_local())
    }
}

keywords! {
    /// How a global joins others of its name in a link.
    Linkage {
        External = "external",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Appending = "appending",
        Internal = "internal",
        Private = "private",
        ExternWeak = "extern_weak",
        Common = "common",
    }
}

impl Linkage {
    /// Whether only its own module can name it.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }

    /// `linkonce` or `linkonce_odr`.
    pub fn is_link_once(self) -> bool {
        matches!(self, Self::LinkOnce | Self::LinkOnceOdr)
    }

    /// `weak` or `weak_odr`.
    pub fn is_weak(self) -> bool {
        matches!(self, Self::Weak | Self::WeakOdr)
    }

    /// Whether a definition may be deleted when nothing in its module uses it.
    pub fn is_discardable(self) -> bool {
        self.is_local() || self.is_link_once() || self == Self::AvailableExternally
    }

    /// Whether a link may replace a definition that has this linkage with a different one.
    pub fn is_interposable(self) -> bool {
        matches!(self, Self::LinkOnce | Self::Weak | Self::ExternWeak | Self::Common)
    }
}

keywords! {
    /// Whether other shared objects see a global.
    Visibility { Default = "default", Hidden = "hidden", Protected = "protected" }
}

keywords! {
    /// How a global crosses the boundary of a Windows DLL.
    DllStorage { Import = "dllimport", Export = "dllexport" }
}

keywords! {
    /// How a thread-local variable is reached.
    TlsModel {
        GeneralDynamic = "generaldynamic",
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

keywords! {
    /// Where the address of a global carries no meaning. `Local`, the weaker promise, compares as less than `Global`.
    #[derive(PartialOrd, Ord)]
    UnnamedAddr { Local = "local_unnamed_addr", Global = "unnamed_addr" }
}

keywords! {
    /// How far from the code a variable may lie.
    CodeModel { Tiny = "tiny", Small = "small", Kernel = "kernel", Medium = "medium", Large = "large" }
}

bitflags::bitflags! {
    /// What sanitizers do with a variable.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Sanitizer: u16 {
        /// `no_sanitize_address`
        const NO_ADDRESS = 1 << 0;
        /// `no_sanitize_hwaddress`
        const NO_HWADDRESS = 1 << 1;
        /// `sanitize_memtag`
        const MEMTAG = 1 << 2;
        /// `sanitize_address_dyninit`
        const ADDRESS_DYNINIT = 1 << 3;
    }
}

/// A comdat. One that no global belongs to is not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comdat {
    /// Its name.
    pub name: StrId,
    /// How a linker chooses among comdats of this name.
    pub selection: ComdatSelection,
}

keywords! {
    /// How a linker chooses among comdats of one name.
    ComdatSelection {
        Any = "any",
        ExactMatch = "exactmatch",
        Largest = "largest",
        NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}
