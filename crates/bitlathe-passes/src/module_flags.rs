//! One entry of `!llvm.module.flags`.

use bitlathe_ir::{FlagBehavior, MetaId, Module, TypeId};

pub(crate) const FLAGS: &str = "llvm.module.flags";

/// `!{i32 behavior, !"key", value}`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flag {
    pub(crate) behavior: FlagBehavior,
    pub(crate) key: MetaId,
    pub(crate) value: Option<MetaId>,
}

impl Flag {
    pub(crate) fn parse(module: &Module, node: MetaId) -> Option<Self> {
        let node = module.node(node).filter(|node| node.operands().len() == 3)?;
        let behavior = FlagBehavior::from_code(integer(module, node.operand(0))?)?;
        let key = node.operand(1).filter(|&key| module.meta_str(key).is_some())?;
        Some(Self { behavior, key, value: node.operand(2) })
    }

    pub(crate) fn name(self, module: &Module) -> &[u8] {
        module.meta_str(self.key).unwrap_or_default()
    }

    pub(crate) fn operands(self, module: &mut Module) -> [Option<MetaId>; 3] {
        [Some(module.add_meta_int(TypeId::I32, self.behavior.code())), Some(self.key), self.value]
    }

    pub(crate) fn to_node(self, module: &mut Module) -> MetaId {
        let operands = self.operands(module);
        module.add_tuple(operands)
    }
}

/// The integer that metadata wraps.
pub(crate) fn integer(module: &Module, meta: Option<MetaId>) -> Option<u64> {
    module.meta_int(meta?)
}
