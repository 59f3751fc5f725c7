//! The walk over all metadata that is in use, and the rules on debug info that span the module.
//!
//! A faulty node is fatal if anything other than debug info leads to it, because stripping the debug info would leave
//! the node in the module. So the walk starts with those roots, and visits the roots of debug info afterwards.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::nodes::NodeChecker;
use super::roots::{MetadataRoots, RootList};
use super::sorts;
use crate::verify::cause::{Check, FaultLists, FaultSeverity, FaultSite, cause, ensure};
use crate::verify::constant_facts::Holds;
use crate::verify::context::VerifyContext;
use crate::verify::release::Rule;
use crate::{Field, GlobalId, GlobalKind, IdSet, Meta, MetaId, Misfit, Node, NodeKind, Shape, ValueKind};

/// Checks all the metadata that `roots` and the module's named metadata lead to.
pub(in crate::verify) fn check_module(cx: &VerifyContext<'_>, roots: MetadataRoots, findings: &mut FaultLists) {
    if let Some(site) = roots.first_debug_call.filter(|_| roots.has_records) {
        findings.fatal(site, Err(cause!("a module cannot have both debug records and calls of debug intrinsics")));
    }
    let units = listed_units(cx);
    let mut walk = MetadataWalk::new(cx, |_| true, findings);
    walk.all(&roots.fatal, FaultSeverity::Fatal);
    walk.report_strays(&roots);
    if !cx.checks_debug_info {
        return;
    }
    walk.all(&roots.debug_info, FaultSeverity::DebugInfo);
    check_lists(cx, units, findings);
    check_assignments(&roots.assignments, findings);
    let mut owners = HashMap::new();
    for id in cx.module.globals() {
        findings.note(FaultSeverity::DebugInfo, FaultSite::global(id), check_description(cx, id, &mut owners));
    }
}

/// Checks the metadata of one function: the nodes that it refers to, and the lists, locations and scopes behind them.
///
/// The walk does not go on from other nodes. A subprogram or a variable leads to the types and the compile unit, and so
/// to most of the module's debug info.
pub(in crate::verify) fn check_function(
    cx: &VerifyContext<'_>,
    id: GlobalId,
    roots: &MetadataRoots,
    findings: &mut FaultLists,
) {
    let is_local = |kind| {
        matches!(kind, NodeKind::Tuple | NodeKind::Location | NodeKind::LexicalBlock | NodeKind::LexicalBlockFile)
    };
    let mut walk = MetadataWalk::new(cx, is_local, findings);
    walk.visit_roots(&roots.fatal, FaultSeverity::Fatal);
    if cx.checks_debug_info {
        walk.visit_roots(&roots.debug_info, FaultSeverity::DebugInfo);
        findings.note(FaultSeverity::DebugInfo, FaultSite::global(id), check_description(cx, id, &mut HashMap::new()));
    }
}

fn listed_units<'m>(cx: &VerifyContext<'m>) -> &'m [MetaId] {
    cx.module.find_named_metadata("llvm.dbg.cu").unwrap_or_default()
}

struct MetadataWalk<'a> {
    /// Whether the walk goes on to the operands of a node of this kind.
    enters: fn(NodeKind) -> bool,
    cx: &'a VerifyContext<'a>,
    nodes: NodeChecker<'a>,
    seen: IdSet<MetaId>,
    pending: Vec<MetaId>,
    /// The nodes that hold a `DILocation` but were reached from an attachment that is not debug info.
    strays: Vec<(MetaId, FaultSite)>,
    findings: &'a mut FaultLists,
}

impl<'a> MetadataWalk<'a> {
    fn new(cx: &'a VerifyContext<'a>, enters: fn(NodeKind) -> bool, findings: &'a mut FaultLists) -> Self {
        let nodes = NodeChecker::new(cx, listed_units(cx));
        Self { enters, cx, nodes, seen: IdSet::default(), pending: Vec::new(), strays: Vec::new(), findings }
    }

    /// Visits the named metadata and the roots of one severity.
    fn all(&mut self, list: &RootList, severity: FaultSeverity) {
        let module = self.cx.module;
        for (name, nodes) in module.named_metadata() {
            let is_debug_info = module.str(name) == b"llvm.gcov" || module.str(name).starts_with(b"llvm.dbg.");
            if is_debug_info != (severity == FaultSeverity::DebugInfo) {
                continue;
            }
            for &id in nodes {
                if module.node(id).is_none() {
                    self.findings.fatal(FaultSite::node(id), Err(cause!("!{} can list only nodes", name)));
                }
                self.visit(id, FaultSite::default(), severity);
            }
        }
        self.visit_roots(list, severity);
    }

    fn visit_roots(&mut self, list: &RootList, severity: FaultSeverity) {
        for &(id, site) in &list.roots {
            self.visit(id, site, severity);
        }
    }

    fn confines_locations(&self, site: FaultSite) -> bool {
        self.cx.enforces(Rule::LocationsAreConfined) && site.global.is_some_and(|id| self.cx.module.body(id).is_some())
    }

    /// Reports the `strays`. LLVM judges a node by the first use that it meets, but this walk meets the uses in another
    /// order. So a node is accepted if it is also reached from any use where a location is allowed.
    fn report_strays(&mut self, roots: &MetadataRoots) {
        if self.strays.is_empty() {
            return;
        }
        let module = self.cx.module;
        let attached = roots.fatal.roots.iter().filter(|(_, site)| !self.confines_locations(*site));
        let mut pending: Vec<MetaId> = attached.chain(&roots.debug_info.roots).map(|&(id, _)| id).collect();
        let mut excused: IdSet<MetaId> = pending.iter().copied().collect();
        while let Some(id) = pending.pop() {
            pending
                .extend(module.node(id).into_iter().flat_map(Node::references).filter(|&child| excused.insert(child)));
        }
        for (id, site) in self.strays.drain(..).filter(|&(id, _)| !excused.contains(id)) {
            let fault = cause!("only debug info and !llvm.loop may lead to a DILocation");
            self.findings.fatal(FaultSite { inst: None, node: Some(id), ..site }, Err(fault));
        }
    }

    fn visit(&mut self, root: MetaId, site: FaultSite, severity: FaultSeverity) {
        let confines = severity == FaultSeverity::Fatal && self.confines_locations(site);
        let mut next = self.seen.insert(root).then_some(root);
        while let Some(id) = next {
            let check = match self.cx.module.meta(id) {
                Meta::String(_) => Ok(()),
                Meta::Value(value) => match value.kind() {
                    ValueKind::Const(constant) => self.cx.constants.check(constant, Holds::MALFORMED),
                    ValueKind::Global(_) => Ok(()),
                    _ => Err(cause!("metadata outside a function can wrap only a constant")),
                },
                Meta::Node(node) => {
                    if (self.enters)(node.kind()) {
                        self.pending.extend(node.references().filter(|&child| self.seen.insert(child)));
                    }
                    let is_location =
                        |child| self.cx.module.node(child).is_some_and(|it| it.kind() == NodeKind::Location);
                    if confines && node.references().any(is_location) {
                        self.strays.push((id, site));
                    }
                    self.findings.note_misfit(site, Misfit::of_node(node, self.cx.newest_allowed));
                    self.nodes.check(id, node)
                }
            };
            // Deeper nodes may be shared by many instructions, so the instruction is quoted only for its own node.
            self.findings.note(
                severity,
                FaultSite { inst: site.inst.filter(|_| id == root), node: Some(id), ..site },
                check,
            );
            next = self.pending.pop();
        }
    }
}

fn check_lists(cx: &VerifyContext<'_>, units: &[MetaId], findings: &mut FaultLists) {
    let module = cx.module;
    for (name, _) in module.named_metadata() {
        if module.str(name).strip_prefix(b"llvm.dbg.").is_some_and(|rest| rest != b"cu") {
            findings.note(FaultSeverity::DebugInfo, FaultSite::default(), Err(cause!("!{} is not a known list", name)));
        }
    }
    for &unit in units {
        if module.node(unit).is_none_or(|node| node.kind() != NodeKind::CompileUnit) {
            findings.note(
                FaultSeverity::DebugInfo,
                FaultSite::node(unit),
                Err(cause!("!llvm.dbg.cu can list only compile units")),
            );
        }
    }
}

/// Requires a `#dbg_assign` and the instruction that shares its `DIAssignID` to be in the same function.
fn check_assignments(uses: &[(MetaId, FaultSite, bool)], findings: &mut FaultLists) {
    let homes: HashMap<MetaId, Option<GlobalId>> =
        uses.iter().filter(|(.., is_record)| *is_record).map(|&(id, site, _)| (id, site.global)).collect();
    for &(id, site, is_record) in uses {
        if !is_record && homes.get(&id).is_some_and(|&home| home != site.global) {
            findings.note(FaultSeverity::DebugInfo, site, Err(cause!("another function describes this assignment")));
        }
    }
}

/// Checks the `!dbg` attachments of a global.
fn check_description(cx: &VerifyContext<'_>, id: GlobalId, owners: &mut HashMap<MetaId, GlobalId>) -> Check {
    let (module, global) = (cx.module, cx.module.global(id));
    let attached =
        module.attachments(global.attachments).iter().filter(|attachment| module.str(attachment.kind) == b"dbg");
    for (index, attachment) in attached.enumerate() {
        let Some(node) = module.node(attachment.node) else { continue };
        if let GlobalKind::Variable(_) = global.kind {
            let describes =
                node.kind() == NodeKind::GlobalVariableExpression || node.shape() == Shape::GLOBAL_VARIABLE_3_7;
            ensure!(describes, "a variable's !dbg must be a DIGlobalVariableExpression");
            continue;
        }
        ensure!(index == 0 && node.kind() == NodeKind::Subprogram, "a function's !dbg must be one DISubprogram");
        // LLVM's reader makes every subprogram that is a definition distinct.
        let is_distinct = node.is_distinct() || sorts::is_definition(node);
        if module.is_declaration(id) {
            ensure!(!is_distinct, "a declaration's DISubprogram cannot be distinct");
        } else {
            ensure!(
                is_distinct || node.number(Field::SpFlags).is_none() || !cx.enforces(Rule::DefinitionsAreDistinct),
                "a definition's DISubprogram must be distinct"
            );
            let owner = *owners.entry(attachment.node).or_insert(id);
            ensure!(
                owner == id || !cx.enforces(Rule::SubprogramsHaveOneFunction),
                "{} has the same DISubprogram",
                owner
            );
        }
    }
    Ok(())
}
