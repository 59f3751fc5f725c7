//! Reads the named metadata that has an entry for each kernel. Nothing here assumes that the metadata is well formed.

use bitlathe_ir::{GlobalId, IdSet, MetaId, Module};

/// The global that an operand of a node names, under any casts.
pub(crate) fn global_in(module: &Module, operand: Option<MetaId>) -> Option<GlobalId> {
    module.metadata(operand?).as_global()
}

/// The entries of a named list whose first operand is a function, each with that function. A repeated entry comes once.
pub(super) fn entries<'m>(module: &'m Module, list: &str) -> impl Iterator<Item = (MetaId, GlobalId)> + use<'m> {
    let mut seen = IdSet::default();
    let listed = module.find_named_metadata(list).unwrap_or_default().iter();
    listed.filter(move |&&entry| seen.insert(entry)).filter_map(|&entry| {
        let global = global_in(module, module.node(entry)?.operand(0))?;
        module.global(global).is_function().then_some((entry, global))
    })
}

/// Each `!"key", i32 value` pair of `!nvvm.annotations`, with the function that it is about.
pub(super) fn nvvm_annotations(module: &Module) -> impl Iterator<Item = (GlobalId, &[u8], u64)> {
    entries(module, "nvvm.annotations").flat_map(move |(entry, function)| {
        let pairs = operands(module, entry).zip(operands(module, entry).skip(1));
        pairs.filter_map(move |(key, value)| Some((function, text(module, key)?, number(module, value)?)))
    })
}

pub(super) fn operands(module: &Module, tuple: MetaId) -> impl Iterator<Item = Option<MetaId>> {
    module.node(tuple).into_iter().flat_map(|node| node.operands())
}

pub(super) fn number(module: &Module, operand: Option<MetaId>) -> Option<u64> {
    module.meta_int(operand?)
}

pub(super) fn text(module: &Module, operand: Option<MetaId>) -> Option<&[u8]> {
    module.meta_str(operand?)
}

/// The sizes of a work-group in x, y and z, if `sizes` is exactly three numbers.
pub(super) fn dimensions(module: &Module, mut sizes: impl Iterator<Item = Option<MetaId>>) -> Option<[u64; 3]> {
    let mut next = || number(module, sizes.next()?);
    let dimensions = [next()?, next()?, next()?];
    sizes.next().is_none().then_some(dimensions)
}
