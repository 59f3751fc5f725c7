//! The rules for two globals of one name: which definition is stronger, and which properties the result gets.

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{AttachmentsId, Escaped, Global, GlobalId, GlobalKind, Linkage, Module, Visibility};

use crate::{Error, ErrorKind, Result};

/// The rank of a global among others of its name. A higher rank replaces a lower one, and of equals the first stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    Declared,
    /// An `available_externally` body, which may be inlined but yields no code of its own.
    ForInlining,
    LinkOnce,
    Weak,
    Common,
    Strong,
}

impl Strength {
    pub(super) fn of(module: &Module, id: GlobalId) -> Self {
        match module.global(id).linkage {
            _ if module.is_declaration(id) => Self::Declared,
            Linkage::AvailableExternally => Self::ForInlining,
            Linkage::LinkOnce | Linkage::LinkOnceOdr => Self::LinkOnce,
            Linkage::Weak | Linkage::WeakOdr => Self::Weak,
            Linkage::Common => Self::Common,
            _ => Self::Strong,
        }
    }
}

/// Whether a global still needs a definition from elsewhere: it has none, or only one to inline.
pub(super) fn lacks_definition(module: &Module, id: GlobalId) -> bool {
    Strength::of(module, id) <= Strength::ForInlining
}

/// Measures the variables of one module. The data layout is parsed once, and each type is laid out once.
#[derive(Default)]
pub(super) struct VariableSizes(Option<TypeLayouts>);

impl VariableSizes {
    /// The bytes that a variable takes.
    pub(super) fn of(&mut self, module: &Module, id: GlobalId) -> Result<u64> {
        let layouts = match &mut self.0 {
            Some(layouts) => layouts,
            unset => {
                let layout = module.data_layout().map_err(|fault| Error::new(ErrorKind::Malformed, fault))?;
                unset.insert(TypeLayouts::new(layout))
            }
        };
        let name = module.global_name(id);
        let size = layouts.of(module, module.global(id).value_type()).map(|layout| layout.size);
        size.ok_or_else(|| Error::new(ErrorKind::Malformed, format_args!("@{} has no size", Escaped(name))).about(name))
    }
}

/// Merges the properties that must hold for both globals, whichever wins: the narrower visibility, the weaker
/// `unnamed_addr`, the larger alignment of two `common` variables, and `constant` only if both declarations say so.
///
/// `existing` is changed in place. The input's global is returned with the same changes.
pub(super) fn merge_properties(from: &Module, source: GlobalId, to: &mut Module, existing: GlobalId) -> Global {
    let both_declared = from.is_declaration(source) && to.is_declaration(existing);
    let (mut new, old) = (*from.global(source), to.global_mut(existing));
    if let (GlobalKind::Variable(new), GlobalKind::Variable(old), true) = (&new.kind, &mut old.kind, both_declared) {
        old.constant &= new.constant;
    }
    if new.linkage == Linkage::Common && old.linkage == Linkage::Common {
        old.align = old.align.max(new.align);
        new.align = old.align;
    }
    let visibility = match (new.visibility, old.visibility) {
        (Visibility::Hidden, _) | (_, Visibility::Default) => new.visibility,
        _ => old.visibility,
    };
    let unnamed_addr = new.unnamed_addr.min(old.unnamed_addr);
    for global in [&mut new, old] {
        global.visibility = visibility;
        global.unnamed_addr = unnamed_addr;
        global.dso_local |= global.is_implicitly_dso_local();
    }
    new
}

/// The declaration that stands for a global. An alias or an ifunc becomes a function or a variable.
pub(super) fn declaration_of(module: &Module, global: Global) -> Global {
    let mut global = without_contents(global);
    if !global.is_function() && !global.is_variable() {
        global.kind = match module.signature(global.value_type()) {
            Some(_) => GlobalKind::Function(Default::default()),
            None => GlobalKind::Variable(Default::default()),
        };
    }
    if global.linkage != Linkage::ExternWeak {
        global.linkage = Linkage::External;
    }
    global.comdat = None;
    global
}

/// A global without the parts that can mention other globals. A [`Source`](bitlathe_ir::Source) loads those later.
pub(super) fn without_contents(mut global: Global) -> Global {
    global.attachments = AttachmentsId::EMPTY;
    global.set_initializer(None);
    if let GlobalKind::Function(function) = &mut global.kind {
        (function.personality, function.prefix, function.prologue) = (None, None, None);
    }
    global
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use crate::link::testing::{definitions, lines, link, refusal};

    #[test]
    fn the_stronger_definition_wins_in_either_order_and_of_equals_the_first() {
        let ranked = ["available_externally", "linkonce_odr", "weak", "common", ""];
        let user = "@user = global ptr @x";
        for (old_rank, old) in ranked.iter().enumerate() {
            for (new_rank, new) in ranked.iter().enumerate().filter(|(_, new)| !(new.is_empty() && old.is_empty())) {
                let linked = link(&[&format!("@x = {old} global i8 0  {user}"), &format!("@x = {new} global i8 0")]);
                let winner = usize::from(new_rank > old_rank);
                assert_eq!(definitions(&linked), format!("user:0.ll x:{winner}.ll"), "{old}, then {new}");
            }
        }
    }

    #[test]
    fn two_strong_definitions_are_refused_with_both_files() {
        assert!(refusal(&["@x = global i8 0", "@x = global i8 0"]).starts_with("@x is defined in both 0.ll and 1.ll"));
    }

    #[test]
    fn the_larger_common_variable_wins_with_the_larger_alignment() {
        let linked = link(&["@x = common global i8 0, align 16", "@x = common global i32 0, align 4"]);
        assert_eq!(lines(&linked, "@x"), ["@x = common global i32 0, align 16"]);
    }

    #[test]
    fn sizes_follow_a_data_layout_that_a_later_input_brings() {
        let (pointer, six_bytes) = ("@x = common global ptr null", "@x = common global [6 x i8] zeroinitializer");
        let linked = link(&[pointer, pointer, &format!("target datalayout = \"p:32:32\" {six_bytes}")]);
        assert_eq!(definitions(&linked), "x:2.ll");
    }

    #[test]
    fn the_winner_gets_the_narrower_visibility_and_the_weaker_promise() {
        let linked = link(&["@x = weak hidden local_unnamed_addr global i8 0", "@x = unnamed_addr global i8 1"]);
        assert_eq!(lines(&linked, "@x"), ["@x = hidden local_unnamed_addr global i8 1"]);
    }
}
