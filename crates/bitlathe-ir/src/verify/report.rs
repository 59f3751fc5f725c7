//! The public form of faults: each is put into words, with a quotation of its instruction or node.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::cause::{CauseDetail, FaultCause, FaultLists, FaultSeverity, FaultSite, MAX_LISTED};
#[cfg(feature = "text")]
use crate::text::Excerpts;
use crate::{Escaped, GlobalId, IdMap, InstId, Misfit, Module, StrId, ValueKind};

const MAX_QUOTED_BYTES: usize = 400;

/// What is wrong with a module. Its `Display` lists the faults, the fatal ones first.
///
/// Its `Debug` form is one line, with the count and the first fault, since that is what `main` shows for an error.
#[derive(Clone)]
pub struct Faults {
    listed: Vec<Fault>,
    count: usize,
}

/// One broken rule. Its `Display` gives the place and the message, then the instruction or node on indented lines.
///
/// Control characters in its text are escaped.
#[derive(Clone)]
pub struct Fault {
    severity: FaultSeverity,
    site: FaultSite,
    symbol: Option<Arc<[u8]>>,
    /// How the message refers to the global, such as `@f`.
    place: Option<String>,
    message: String,
    excerpts: Vec<String>,
}

impl Faults {
    /// The first 1,000 fatal faults, then the first 1,000 in debug info.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Fault> {
        self.listed.iter()
    }

    /// How many faults were found, listed or not. There is at least one.
    #[expect(clippy::len_without_is_empty, reason = "it is never empty")]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether stripping the debug info would leave a valid module. LLVM then does so, with a warning.
    pub fn only_debug_info(&self) -> bool {
        self.listed.iter().all(Fault::is_debug_info)
    }

    /// Puts the findings into words, if there are any.
    pub(super) fn describe(module: &Module, findings: FaultLists) -> Result<(), Self> {
        if findings.is_empty() {
            return Ok(());
        }
        let FaultLists { data_layout, misfits, fatal, debug_info } = findings;
        let mut listed = Vec::from_iter(data_layout.map(|error| Fault {
            severity: FaultSeverity::Fatal,
            site: FaultSite::default(),
            symbol: None,
            place: None,
            message: error.to_string(),
            excerpts: Vec::new(),
        }));
        let count = listed.len() + misfits.len() + fatal.count + debug_info.count;
        let mut wording = Wording { module, excerpts: Excerpts::new(module), symbols: IdMap::default() };
        listed.extend(misfits.iter().take(MAX_LISTED).map(|misfit| wording.misfit(misfit)));
        let fatal = fatal.listed.into_iter().take(MAX_LISTED.saturating_sub(listed.len()));
        listed.extend(fatal.map(|(site, cause)| wording.fault(FaultSeverity::Fatal, site, cause)));
        listed.extend(
            debug_info.listed.into_iter().map(|(site, cause)| wording.fault(FaultSeverity::DebugInfo, site, cause)),
        );
        Err(Self { listed, count })
    }
}

impl Fault {
    /// Whether the fault is in debug info, so that stripping the debug info removes it.
    pub fn is_debug_info(&self) -> bool {
        self.severity == FaultSeverity::DebugInfo
    }

    /// The function or other global that holds the fault. For faulty metadata, the first global that refers to it.
    pub fn global(&self) -> Option<GlobalId> {
        self.site.global
    }

    /// The name of [`global`](Self::global), without the `@`, unless that global has no name.
    pub fn symbol(&self) -> Option<&[u8]> {
        self.symbol.as_deref()
    }

    /// The instruction, in the body of [`global`](Self::global).
    pub fn inst(&self) -> Option<InstId> {
        self.site.inst
    }

    /// What is wrong, without the place. The wording may change between versions.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Writes the place and the message, without the excerpts.
    fn write_headline(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "in {place}: ")?;
        }
        write!(f, "{}{}", if self.is_debug_info() { "debug info: " } else { "" }, self.message)
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.listed.iter().enumerate() {
            write!(f, "{}{fault}", if index == 0 { "" } else { "\n" })?;
        }
        match self.count - self.listed.len() {
            0 => Ok(()),
            unlisted => write!(f, "\nand {unlisted} more"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_headline(f)?;
        self.excerpts.iter().try_for_each(|excerpt| write!(f, "\n    {}", excerpt.trim_start()))
    }
}

impl fmt::Debug for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Faults(")?;
        self.listed.iter().take(1).try_for_each(|first| first.write_headline(f))?;
        if self.count > 1 {
            write!(f, "; and {} more", self.count - 1)?;
        }
        f.write_str(")")
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Fault(")?;
        self.write_headline(f)?;
        f.write_str(")")
    }
}

impl core::error::Error for Faults {}
impl core::error::Error for Fault {}

struct Wording<'m> {
    module: &'m Module,
    excerpts: Excerpts<'m>,
    /// The faults of one global share its name, which can be very long.
    symbols: IdMap<GlobalId, Option<Arc<[u8]>>>,
}

impl Wording<'_> {
    fn fault(&mut self, severity: FaultSeverity, site: FaultSite, cause: FaultCause) -> Fault {
        let mut message = String::new();
        let mut details = cause.details.into_iter().flatten();
        for piece in cause.text.split("{}") {
            message += piece;
            message.extend(details.next().map(|detail| self.detail(site, detail)));
        }
        self.placed(severity, site, message)
    }

    fn misfit(&mut self, misfit: &Misfit) -> Fault {
        let site = FaultSite { global: misfit.global, inst: misfit.inst, node: None };
        let message = format!("{misfit}, but the module is for LLVM {}", self.module.dialect().release());
        self.placed(FaultSeverity::Fatal, site, message)
    }

    /// Adds the name of the global, and quotations of the instruction and the node.
    fn placed(&mut self, severity: FaultSeverity, site: FaultSite, message: String) -> Fault {
        let inst = site.global.zip(site.inst).map(|(function, inst)| self.excerpts.inst(function, inst));
        let excerpts = inst.into_iter().chain(site.node.map(|node| self.excerpts.node(node))).collect();
        let named = site.global.filter(|&global| !self.module.global_name(global).is_empty());
        let symbol = named.map(|id| self.symbols[id].get_or_insert_with(|| self.module.global_name(id).into()).clone());
        Fault { severity, site, symbol, place: site.global.map(|global| self.global(global)), message, excerpts }
    }

    fn detail(&mut self, site: FaultSite, detail: CauseDetail) -> String {
        match detail {
            CauseDetail::Type(ty) => self.excerpts.ty(ty),
            CauseDetail::Str(text) => self.quote(text),
            CauseDetail::Word(word) => word.into(),
            CauseDetail::Releases(releases) if releases.last().is_none() => {
                format!("LLVM {} or later", releases.first())
            }
            CauseDetail::Releases(releases) => releases.to_string(),
            CauseDetail::Number(number) => number.to_string(),
            CauseDetail::Value(value) => match (value.kind(), site.global) {
                (ValueKind::Global(global), _) => self.global(global),
                (ValueKind::Const(_), _) => format!("`{}`", self.excerpts.value(value)),
                (ValueKind::Inst(inst), Some(function)) => {
                    format!("`{}`", self.excerpts.inst(function, inst).trim_start())
                }
                _ => "an operand".into(),
            },
        }
    }

    fn global(&self, id: GlobalId) -> String {
        match self.module.global(id).name() {
            StrId::EMPTY => "an unnamed global".into(),
            name => format!("@{}", self.quote(name)),
        }
    }

    fn quote(&self, text: StrId) -> String {
        match self.module.str(text).split_at_checked(MAX_QUOTED_BYTES) {
            Some((head, [_, ..])) => format!("{}...", Escaped(head)),
            _ => Escaped(self.module.str(text)).to_string(),
        }
    }
}

#[cfg(not(feature = "text"))]
use bare::IdExcerpts as Excerpts;

/// Without the feature `text` there is no printer, so messages show ids in place of IR.
#[cfg(not(feature = "text"))]
mod bare {
    use alloc::format;
    use alloc::string::String;

    use crate::{GlobalId, InstId, MetaId, Module, Type, TypeId, Value};

    pub(super) struct IdExcerpts<'m>(&'m Module);

    impl<'m> IdExcerpts<'m> {
        pub(super) fn new(module: &'m Module) -> Self {
            Self(module)
        }

        pub(super) fn ty(&mut self, ty: TypeId) -> String {
            match self.0.ty(ty) {
                Type::Void => "void".into(),
                Type::Int(bits) => format!("i{bits}"),
                Type::Float(kind) => kind.keyword().into(),
                _ => format!("{ty:?}"),
            }
        }

        pub(super) fn value(&mut self, value: Value) -> String {
            format!("{value:?}")
        }

        pub(super) fn inst(&mut self, function: GlobalId, inst: InstId) -> String {
            format!("{}, {inst:?}", self.0.body(function).map_or("", |body| body.inst(inst).op.mnemonic()))
        }

        pub(super) fn node(&mut self, node: MetaId) -> String {
            format!("!{}, {node:?}", self.0.node(node).map_or("", |node| node.kind().keyword()))
        }
    }
}
