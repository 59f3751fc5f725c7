//! Module flags, and the other named metadata whose shape LLVM fixes.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::cause::{Check, FaultLists, FaultSite, cause, ensure};
use super::context::VerifyContext;
use super::release::Rule;
use crate::{FlagBehavior, IdMap, Meta, MetaId, Node, StrId};

pub(super) fn check(cx: &VerifyContext<'_>, findings: &mut FaultLists) {
    let listed = |name| cx.module.find_named_metadata(name).unwrap_or_default().iter().copied();
    let command_lines = cx.enforces(Rule::CommandLinesAreText).then_some("llvm.commandline");
    for name in ["llvm.ident"].into_iter().chain(command_lines) {
        for entry in listed(name) {
            let is_text = cx
                .module
                .node(entry)
                .is_some_and(|node| node.operands().len() == 1 && cx.meta_str(node.operand(0)).is_some());
            if !is_text {
                findings.fatal(FaultSite::node(entry), Err(cause!("an entry of !{} must hold one string", name)));
            }
        }
    }
    if cx.enforces(Rule::ErrnoTypesAreChecked) {
        let mut scalars = IdMap::default();
        for tag in listed("llvm.errno.tbaa") {
            findings.fatal(FaultSite::node(tag), check_access_tag(cx, tag, &mut scalars));
        }
    }
    let mut flags = FlagChecker { cx, values: HashMap::new(), requirements: Vec::new() };
    for flag in listed("llvm.module.flags") {
        findings.fatal(FaultSite::node(flag), flags.add(flag));
    }
    for &(flag, key, value) in &flags.requirements {
        if flags.values.get(&key) != Some(&value) {
            findings.fatal(
                FaultSite::node(flag),
                Err(cause!("the module flag \"{}\" lacks the value that another requires", key)),
            );
        }
    }
    let [has_platform, has_version] = ["aarch64-elf-pauthabi-platform", "aarch64-elf-pauthabi-version"]
        .map(|key| cx.module.module_flag(key).is_some());
    if has_platform != has_version {
        findings.fatal(
            FaultSite::default(),
            Err(cause!("the pointer authentication ABI needs both a platform and a version")),
        );
    }
}

/// Checks a TBAA access tag, which is `!{base type, accessed type, offset, ...}`.
fn check_access_tag(cx: &VerifyContext<'_>, tag: MetaId, scalars: &mut IdMap<MetaId, Option<bool>>) -> Check {
    let operand = |id, position| cx.module.node(id)?.operand(position);
    let is_node = |&id: &MetaId| cx.module.node(id).is_some();
    let (Some(_), Some(accessed)) = (operand(tag, 0).filter(is_node), operand(tag, 1).filter(is_node)) else {
        return Err(cause!("an access tag needs two types"));
    };
    ensure!(cx.meta_int(operand(tag, 2)).is_some(), "an access tag needs an offset");
    // In the newer TBAA format a type starts with its parent and not with a name, and any type may be accessed.
    let is_newer = operand(accessed, 0).filter(is_node).is_some();
    ensure!(is_newer || is_scalar_type(cx, accessed, scalars), "the accessed type is not a scalar type");
    Ok(())
}

/// Whether this is a scalar TBAA type: `!{name, parent}` or `!{name, parent, i64 0}`, whose parents lead to a root.
fn is_scalar_type(cx: &VerifyContext<'_>, mut id: MetaId, known: &mut IdMap<MetaId, Option<bool>>) -> bool {
    let parent_of = |id| {
        let node = cx.module.node(id).filter(|node| cx.meta_str(node.operand(0)).is_some())?;
        let len = if cx.meta_int(node.operand(2)) == Some(0) { 3 } else { 2 };
        node.operand(1).filter(|_| node.operands().len() == len)
    };
    let mut chain = Vec::new();
    let is_scalar = loop {
        let (None, Some(parent)) = (known[id], parent_of(id)) else { break known[id] == Some(true) };
        // If the chain comes back to this node, it finds `false` and ends.
        known[id] = Some(false);
        chain.push(id);
        if cx.module.node(parent).is_some_and(|root| root.operands().len() < 2) {
            break true;
        }
        id = parent;
    };
    chain.into_iter().for_each(|id| known[id] = Some(is_scalar));
    is_scalar
}

struct FlagChecker<'c> {
    cx: &'c VerifyContext<'c>,
    values: HashMap<StrId, Option<MetaId>>,
    /// For each flag with the behaviour `Require`: its node, and the key and the value that it requires.
    requirements: Vec<(MetaId, StrId, Option<MetaId>)>,
}

impl<'c> FlagChecker<'c> {
    fn tuple(&self, id: Option<MetaId>, len: usize) -> Option<Node<'c>> {
        self.cx.module.node(id?).filter(|node| node.operands().len() == len)
    }

    fn string(&self, id: Option<MetaId>) -> Option<StrId> {
        match self.cx.module.meta(id?) {
            Meta::String(text) => Some(text),
            _ => None,
        }
    }

    fn add(&mut self, id: MetaId) -> Check {
        let (cx, module) = (self.cx, self.cx.module);
        let flag =
            self.tuple(Some(id), 3).ok_or_else(|| cause!("a module flag needs a behaviour, a key and a value"))?;
        let behaviour = cx.meta_int(flag.operand(0)).and_then(FlagBehavior::from_code);
        let behaviour = behaviour.ok_or_else(|| cause!("a module flag's behaviour must be a number from 1 to 8"))?;
        let key = self.string(flag.operand(1)).ok_or_else(|| cause!("a module flag's key must be a string"))?;
        let value = flag.operand(2);
        if behaviour == FlagBehavior::Require {
            let required =
                self.tuple(value, 2).and_then(|pair| Some((id, self.string(pair.operand(0))?, pair.operand(1))));
            self.requirements
                .push(required.ok_or_else(|| cause!("the module flag \"{}\" must require a key and a value", key))?);
            return Ok(());
        }
        ensure!(self.values.insert(key, value).is_none(), "the module flag \"{}\" is repeated", key);

        let number = value.and_then(|value| module.as_signed_int(module.meta_value(value)?));
        let list = value.and_then(|value| module.node(value));
        let suits_behaviour = match behaviour {
            FlagBehavior::Append | FlagBehavior::AppendUnique => list.is_some(),
            FlagBehavior::Max => number.is_some(),
            FlagBehavior::Min => number >= Some(0),
            _ => true,
        };
        let suits_key = match module.str(key) {
            b"wchar_size" | b"PIC Level" | b"PIE Level" => number.is_some(),
            b"SemanticInterposition" => number.is_some() || !Rule::InterpositionIsNumber.holds_in(module),
            b"CG Profile" => list.is_some_and(|list| list.operands().all(|edge| self.is_profile_edge(edge))),
            _ => true,
        };
        ensure!(suits_behaviour && suits_key, "the module flag \"{}\" has the wrong kind of value", key);
        Ok(())
    }

    /// Whether this is an entry of "CG Profile": a caller, a callee and a count. A deleted function has left a null.
    fn is_profile_edge(&self, edge: Option<MetaId>) -> bool {
        let module = self.cx.module;
        let is_function = |end: MetaId| {
            let global = module.meta_value(end).and_then(|value| module.strip_pointer_casts(value).as_global());
            global.is_some_and(|id| module.global(id).is_function())
        };
        self.tuple(edge, 3).is_some_and(|edge| {
            edge.operands().take(2).flatten().all(is_function) && self.cx.meta_int(edge.operand(2)).is_some()
        })
    }
}
