//! Who uses each global, across the whole module.

use alloc::vec::Vec;

use crate::{Const, ConstId, Global, GlobalId, GlobalKind, Id, IdSet, InstId, Module, Op, Value, ValueKind};

/// Something that holds a global, or a constant with a global in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum User {
    /// An operand of an instruction.
    Inst {
        /// The function that it is in.
        function: GlobalId,
        /// The instruction.
        inst: InstId,
        /// The position among its operands. A callee is at 0.
        position: usize,
    },
    /// A constant that has users of its own, which [`GlobalUses::users`] lists.
    Constant(ConstId),
    /// A global, through one of its [operands](Global::operands).
    Global(GlobalId),
}

/// A snapshot of who uses each global. It does not follow later changes, and metadata does not count as a user.
#[derive(Clone, Debug)]
pub struct GlobalUses {
    /// Each use as the used value and its user, sorted by the used value.
    uses: Vec<(Key, User)>,
}

/// Whether a value is a constant rather than a global, and its index.
type Key = (bool, u32);

fn key(value: Value) -> Option<Key> {
    match value.kind() {
        ValueKind::Global(global) => Some((false, global.index() as u32)),
        ValueKind::Const(constant) => Some((true, constant.index() as u32)),
        _ => None,
    }
}

impl Global {
    /// The constants that it holds outside a body: an initializer, aliasee, resolver, personality, prefix or prologue.
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        let held = match self.kind {
            GlobalKind::Function(function) => [function.personality, function.prefix, function.prologue],
            _ => [self.initializer(), None, None],
        };
        held.into_iter().flatten()
    }
}

impl GlobalUses {
    /// Takes the snapshot, in one pass over the module.
    pub fn of(module: &Module) -> Self {
        Self::of_only(module, module.globals())
    }

    /// Takes a snapshot that knows only the uses of `globals`. Where they are few, that is much quicker.
    pub fn of_only(module: &Module, globals: impl IntoIterator<Item = GlobalId>) -> Self {
        let mut finder = UseFinder::new(module, globals.into_iter().collect());
        for global in module.globals() {
            module.global(global).operands().for_each(|value| finder.record(value, User::Global(global)));
        }
        for (function, body) in module.bodies() {
            for inst in body.insts() {
                for (position, &value) in body.operands(inst).iter().enumerate() {
                    finder.record(value, User::Inst { function, inst, position });
                }
            }
        }
        // A constant has a higher id than its operands. Going backwards, each is met after all the constants that use it.
        for constant in (0..module.constants().len()).rev().map(ConstId::from_index) {
            if finder.in_use.contains(constant) {
                module.constant(constant).children().for_each(|child| finder.record(child, User::Constant(constant)));
            }
        }
        finder.uses.sort_by_key(|&(key, _)| key);
        Self { uses: finder.uses }
    }

    /// The direct users of a global, or of a constant with a global in it, once for each mention.
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = User> {
        let wanted = key(value.into());
        let start = self.uses.partition_point(|&(key, _)| Some(key) < wanted);
        self.uses[start..].iter().take_while(move |&&(key, _)| Some(key) == wanted).map(|&(_, user)| user)
    }

    /// Whether anything but metadata uses a global.
    pub fn is_used(&self, global: GlobalId) -> bool {
        self.users(global).next().is_some()
    }

    /// The `call`s, `invoke`s and `callbr`s that name `callee`, under any constant casts, each with its function.
    pub fn calls(&self, module: &Module, callee: GlobalId) -> Vec<(GlobalId, InstId)> {
        self.users_through_casts(module, callee).into_iter().filter_map(|user| as_call(module, user)).collect()
    }

    /// Whether a global has any use other than [`calls`](Self::calls) and the addresses of its blocks.
    pub fn has_address_taken(&self, module: &Module, global: GlobalId) -> bool {
        let is_block_address =
            |user| matches!(user, User::Constant(id) if matches!(module.constant(id), Const::BlockAddress(..)));
        let mut users = self.users_through_casts(module, global).into_iter();
        users.any(|user| as_call(module, user).is_none() && !is_block_address(user))
    }

    fn users_through_casts(&self, module: &Module, global: GlobalId) -> Vec<User> {
        let (mut users, mut forms) = (Vec::new(), alloc::vec![Value::from(global)]);
        while let Some(form) = forms.pop() {
            for user in self.users(form) {
                match user {
                    User::Constant(cast) if module.strip_pointer_casts(cast.into()) == global.into() => {
                        forms.push(cast.into());
                    }
                    _ => users.push(user),
                }
            }
        }
        users
    }
}

impl Module {
    /// Deletes those of `candidates` that nothing but metadata uses. This visits the whole module, unless there are none.
    pub fn delete_unused_globals(&mut self, candidates: &[GlobalId]) {
        if !candidates.is_empty() {
            let uses = GlobalUses::of_only(self, candidates.iter().copied());
            self.delete_globals(candidates.iter().copied().filter(|&global| !uses.is_used(global)));
        }
    }
}

fn as_call(module: &Module, user: User) -> Option<(GlobalId, InstId)> {
    let User::Inst { function, inst, position: 0 } = user else { return None };
    matches!(module.body(function)?.inst(inst).op, Op::Call(_)).then_some((function, inst))
}

/// Collects the uses of some globals, and of the constants that hold one of them at any depth.
struct UseFinder {
    globals: IdSet<GlobalId>,
    with_global: IdSet<ConstId>,
    in_use: IdSet<ConstId>,
    uses: Vec<(Key, User)>,
}

impl UseFinder {
    fn new(module: &Module, globals: IdSet<GlobalId>) -> Self {
        let mut finder = Self { globals, with_global: IdSet::default(), in_use: IdSet::default(), uses: Vec::new() };
        for constant in module.constants() {
            if module.constant(constant).children().any(|child| finder.has_global(child)) {
                finder.with_global.insert(constant);
            }
        }
        finder
    }

    fn has_global(&self, value: Value) -> bool {
        match value.kind() {
            ValueKind::Global(global) => self.globals.contains(global),
            ValueKind::Const(constant) => self.with_global.contains(constant),
            _ => false,
        }
    }

    fn record(&mut self, value: Value, user: User) {
        if let Some(key) = key(value).filter(|_| self.has_global(value)) {
            self.uses.push((key, user));
            if let Some(constant) = value.as_const() {
                self.in_use.insert(constant);
            }
        }
    }
}
