//! Finding the allocas that can be promoted, and what each instruction does to them.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Editor, Use};
use bitlathe_ir::{DebugRecord, IdMap, InstId, Op, TypeId};
use smallvec::SmallVec;

/// An `alloca` whose address goes nowhere but to loads and stores of the whole value.
pub(super) struct Local {
    pub(super) ty: TypeId,
    /// The `alloca` and then the casts of its address, each after its operand.
    pub(super) addresses: SmallVec<[InstId; 2]>,
    /// The debug info that says which source variables live in it.
    pub(super) declares: SmallVec<[InstId; 1]>,
}

/// What an instruction does to a local.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Load,
    Store,
    /// `llvm.lifetime.start` or `llvm.lifetime.end`, after which the contents are undefined.
    Reset,
}

/// The locals of one function.
#[derive(Default)]
pub(super) struct Promotable {
    pub(super) list: Vec<Local>,
    /// For each instruction that acts on a local, what it does and the index of that local in `list`.
    pub(super) actions: IdMap<InstId, Option<(Action, u32)>>,
}

impl Promotable {
    /// An `alloca` outside the entry block can run many times, so only those of the entry block are considered.
    pub(super) fn find(editor: &Editor<'_>) -> Self {
        let (mut locals, mut actions) = (Self::default(), Vec::new());
        for inst in editor.body().entry().into_iter().flat_map(|entry| editor.body().block_insts(entry)) {
            if let Some(local) = examine(editor, inst, &mut actions) {
                let index = locals.list.len() as u32;
                actions.iter().for_each(|&(user, action)| locals.actions[user] = Some((action, index)));
                locals.list.push(local);
            }
            actions.clear();
        }
        locals
    }
}

/// The local that `inst` allocates, if it is one. The instructions that act on it are added to `actions`.
fn examine(editor: &Editor<'_>, inst: InstId, actions: &mut Vec<(InstId, Action)>) -> Option<Local> {
    let (module, body) = (editor.module(), editor.body());
    let (Op::Alloca(alloca), &[count]) = (body.inst(inst).op, body.operands(inst)) else { return None };
    if alloca.inalloca || alloca.swifterror || module.as_int(count) != Some(1) {
        return None;
    }
    let mut local = Local { ty: alloca.allocated, addresses: smallvec::smallvec![inst], declares: SmallVec::new() };
    let mut examined = 0;
    while let Some(&address) = local.addresses.get(examined) {
        examined += 1;
        for used @ Use { user, position } in editor.uses(address) {
            if let Some(access) = body.as_memory_access(user) {
                let is_whole = access.value_type(module, body) == local.ty && position == access.pointer_position;
                let action = if access.stored.is_some() { Action::Store } else { Action::Load };
                actions.push((is_whole && access.is_simple()).then_some((user, action))?);
            } else if editor.is_metadata_use(used) {
                let variable = body.as_debug_variable(module, user);
                local.declares.extend(variable.filter(|variable| variable.kind == DebugRecord::Declare).map(|_| user));
            } else if is_lifetime_marker(editor, user) {
                actions.push((user, Action::Reset));
            } else {
                local.addresses.push((body.uncast(module, user) == Some(address.into())).then_some(user)?);
            }
        }
    }
    Some(local)
}

fn is_lifetime_marker(editor: &Editor<'_>, inst: InstId) -> bool {
    let site = editor.body().as_call(editor.module(), inst).filter(|site| site.normal_target().is_none());
    site.and_then(|site| site.intrinsic_name()).is_some_and(|name| name.starts_with(b"lifetime."))
}
