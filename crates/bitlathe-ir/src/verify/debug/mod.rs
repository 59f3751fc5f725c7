//! The one walk of all metadata in use, and the faults in debug info that make LLVM strip it.
//!
//! A faulty node is fatal if something other than debug info leads to it, because stripping would leave it there.

mod chains;
mod expression;
mod functions;
mod nodes;
mod sorts;

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::cause::{Check, Findings, Severity, Site, cause, ensure};
use super::constants::Holds;
use super::context::Context;
use super::release::Rule;
use crate::{Feature, Field, GlobalId, GlobalKind, IdSet, Meta, MetaId, Module, Node, NodeKind, Shape, ValueKind};
pub(super) use functions::Tracker;
use nodes::NodeChecker;

pub(super) fn is_checked(module: &Module) -> bool {
    module.has_current_debug_version() && module.dialect().has(Feature::DebugNodes)
}

pub(super) fn attached_subprogram(module: &Module, id: GlobalId) -> Option<MetaId> {
    let attached =
        module.find_attachment(module.global(id).attachments, "dbg").filter(|_| module.global(id).is_function());
    attached.filter(|&node| module.node(node).is_some_and(|node| node.kind() == NodeKind::Subprogram))
}

/// What the workers met that has to be judged for the module as a whole.
#[derive(Default)]
pub(super) struct Roots {
    fatal: RootList,
    debug_info: RootList,
    /// Each use of a `DIAssignID`, and whether a record makes it.
    assignments: Vec<(MetaId, Site, bool)>,
    has_records: bool,
    first_debug_call: Option<Site>,
}

#[derive(Default)]
struct RootList {
    /// Each with its first use.
    roots: Vec<(MetaId, Site)>,
    seen: IdSet<MetaId>,
}

impl Roots {
    #[inline]
    pub(super) fn add(&mut self, id: MetaId, site: Site, severity: Severity) {
        let list = if severity == Severity::Fatal { &mut self.fatal } else { &mut self.debug_info };
        if list.seen.insert(id) {
            list.roots.push((id, site));
        }
    }

    pub(super) fn append(&mut self, mut later: Self) {
        self.fatal.roots.append(&mut later.fatal.roots);
        self.debug_info.roots.append(&mut later.debug_info.roots);
        self.assignments.append(&mut later.assignments);
        self.has_records |= later.has_records;
        self.first_debug_call = self.first_debug_call.or(later.first_debug_call);
    }
}

pub(super) fn check(cx: &Context<'_>, roots: Roots, findings: &mut Findings) {
    if let Some(site) = roots.first_debug_call.filter(|_| roots.has_records) {
        findings.fatal(site, Err(cause!("a module cannot have both debug records and calls of debug intrinsics")));
    }
    let units = cx.module.find_named_metadata("llvm.dbg.cu").unwrap_or_default();
    let nodes = NodeChecker::new(cx, units);
    let mut walk = Walk { cx, nodes, seen: IdSet::default(), pending: Vec::new(), strays: Vec::new(), findings };
    walk.all(&roots.fatal, Severity::Fatal);
    walk.report_strays(&roots);
    if !cx.checks_debug_info {
        return;
    }
    walk.all(&roots.debug_info, Severity::DebugInfo);
    check_lists(cx, units, findings);
    check_assignments(&roots.assignments, findings);
    let mut owners = HashMap::new();
    for id in cx.module.globals() {
        findings.note(Severity::DebugInfo, Site::global(id), check_description(cx, id, &mut owners));
    }
}

struct Walk<'a> {
    cx: &'a Context<'a>,
    nodes: NodeChecker<'a>,
    seen: IdSet<MetaId>,
    pending: Vec<MetaId>,
    /// The nodes that hold a location, and were first met where only debug info may lead to one.
    strays: Vec<(MetaId, Site)>,
    findings: &'a mut Findings,
}

impl Walk<'_> {
    fn all(&mut self, list: &RootList, severity: Severity) {
        let module = self.cx.module;
        for (name, nodes) in module.named_metadata() {
            let is_debug_info = module.str(name) == b"llvm.gcov" || module.str(name).starts_with(b"llvm.dbg.");
            if is_debug_info != (severity == Severity::DebugInfo) {
                continue;
            }
            for &id in nodes {
                if module.node(id).is_none() {
                    self.findings.fatal(Site::node(id), Err(cause!("!{} can list only nodes", name)));
                }
                self.visit(id, Site::default(), severity);
            }
        }
        for &(id, site) in &list.roots {
            self.visit(id, site, severity);
        }
    }

    fn confines_locations(&self, site: Site) -> bool {
        self.cx.enforces(Rule::LocationsAreConfined) && site.global.is_some_and(|id| self.cx.module.body(id).is_some())
    }

    /// LLVM judges a node by whichever use it meets first, so one that debug info also leads to is let pass.
    fn report_strays(&mut self, roots: &Roots) {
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
            self.findings.fatal(Site { inst: None, node: Some(id), ..site }, Err(fault));
        }
    }

    fn visit(&mut self, root: MetaId, site: Site, severity: Severity) {
        let confines = severity == Severity::Fatal && self.confines_locations(site);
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
                    self.pending.extend(node.references().filter(|&child| self.seen.insert(child)));
                    let is_location =
                        |child| self.cx.module.node(child).is_some_and(|it| it.kind() == NodeKind::Location);
                    if confines && node.references().any(is_location) {
                        self.strays.push((id, site));
                    }
                    self.nodes.check(id, node)
                }
            };
            // Only the root is plainly the instruction's own.
            self.findings.note(
                severity,
                Site { inst: site.inst.filter(|_| id == root), node: Some(id), ..site },
                check,
            );
            next = self.pending.pop();
        }
    }
}

fn check_lists(cx: &Context<'_>, units: &[MetaId], findings: &mut Findings) {
    let module = cx.module;
    for (name, _) in module.named_metadata() {
        if module.str(name).strip_prefix(b"llvm.dbg.").is_some_and(|rest| rest != b"cu") {
            findings.note(Severity::DebugInfo, Site::default(), Err(cause!("!{} is not a known list", name)));
        }
    }
    for &unit in units {
        if module.node(unit).is_none_or(|node| node.kind() != NodeKind::CompileUnit) {
            findings.note(
                Severity::DebugInfo,
                Site::node(unit),
                Err(cause!("!llvm.dbg.cu can list only compile units")),
            );
        }
    }
}

/// A record and the instruction that it describes must be in one function.
fn check_assignments(uses: &[(MetaId, Site, bool)], findings: &mut Findings) {
    let homes: HashMap<MetaId, Option<GlobalId>> =
        uses.iter().filter(|(.., is_record)| *is_record).map(|&(id, site, _)| (id, site.global)).collect();
    for &(id, site, is_record) in uses {
        if !is_record && homes.get(&id).is_some_and(|&home| home != site.global) {
            findings.note(Severity::DebugInfo, site, Err(cause!("another function describes this assignment")));
        }
    }
}

/// Checks the `!dbg` attachments of a global.
fn check_description(cx: &Context<'_>, id: GlobalId, owners: &mut HashMap<MetaId, GlobalId>) -> Check {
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
        // LLVM reads any definition as distinct.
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
