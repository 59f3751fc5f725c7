//! What CPU mode adds: a function that fills the buffer, and honest attributes for code that loads its address.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Builder, Expansion, GlobalUses};
use bitlathe_ir::{
    Align, AttrKind, AttrsId, Const, Feature, Global, GlobalId, GlobalKind, IdMap, IdSet, Linkage, Module, Op,
    Pointers, Slot, TypeId, Value,
};

use super::layout::Member;
use super::{Block, PASS, require_free};
use crate::lists::CONSTRUCTORS;
use crate::{Error, Result};

const INITIAL_VALUES: &str = "__GPUBlock0";
const INIT: &str = "init";
/// The name of the added function when the module has an `init` of its own.
const INNER_INIT: &str = ".rsov.global_init";

pub(super) fn check(module: &Module) -> Result<()> {
    require_free(module, INITIAL_VALUES)?;
    if let Some(init) = module.find_global(INIT) {
        if module.body(init).and_then(|body| body.insts().next()).is_none() {
            return Err(Error::refused(PASS, INIT.as_bytes(), "it must be a function with a body, or not exist"));
        }
        require_free(module, INNER_INIT)?;
    }
    match module.find_global(CONSTRUCTORS).and_then(|list| module.sequence(module.global(list).value_type())) {
        Some((_, 1..)) => Err(Error::refused(PASS, CONSTRUCTORS, "constructors would run before the buffer exists")),
        _ => Ok(()),
    }
}

/// Makes `@init` fill the buffer before anything else, and returns it.
pub(super) fn add_initialization(
    module: &mut Module,
    block: &Block,
    expansion: &mut Expansion,
    space: u32,
) -> GlobalId {
    let own_init = module.find_global(INIT);
    let initial_values = add_initial_values(module, block, expansion);
    let name = module.intern_str(if own_init.is_some() { INNER_INIT } else { INIT });
    let signature = module.function_type(TypeId::VOID, &[]);
    let fill = module.add_global(Global::function(name, signature).in_address_space(space));
    module.edit(fill, |editor| {
        let entry = editor.append_block();
        let mut build = editor.at_end(entry);
        let buffer = block.load_address(&mut build);
        copy(&mut build, buffer, initial_values.into(), block.buffer.report.size, space);
        store_pointers(&mut build, block, expansion);
        build.ret(None);
    });
    let Some(init) = own_init else { return fill };
    module.edit(init, |editor| {
        let first = editor.body().insts().next();
        first.map(|first| editor.before(first).call(fill, &[]));
    });
    init
}

/// Adds `@__GPUBlock0`. Padding is zero, and so is any field whose initializer mentions a merged variable.
fn add_initial_values(module: &mut Module, block: &Block, expansion: &Expansion) -> GlobalId {
    let value_of = |&member: &Member| {
        let initializer = match member {
            Member::Variable { id, .. } => module.global(id).initializer().filter(|&value| !expansion.covers(value)),
            Member::Padding(_) => None,
        };
        let ty = member.ty(module);
        initializer.unwrap_or_else(|| module.zero(ty))
    };
    let values: Vec<Value> = block.buffer.members.iter().map(value_of).collect();
    let mut global = Global::variable(module.intern_str(INITIAL_VALUES), block.ty);
    global.linkage = Linkage::Internal;
    global.dso_local = true;
    global.align = Align::from_bytes(block.buffer.report.align);
    if let GlobalKind::Variable(variable) = &mut global.kind {
        variable.constant = true;
        variable.initializer = Some(module.intern_const(block.ty, Const::Aggregate(&values)));
    }
    module.add_global(global)
}

/// Stores the initializers that mention a merged variable, so that those pointers lead into the buffer.
fn store_pointers(build: &mut Builder<'_, '_>, block: &Block, expansion: &mut Expansion) {
    for &member in &block.buffer.members {
        if let Member::Variable { id, align } = member
            && let Some(initializer) = build.module().global(id).initializer().filter(|&value| expansion.covers(value))
        {
            let value = expansion.expand_value(build, initializer, |build, variable| block.address(build, variable));
            let field = block.address(build, id);
            build.store(value, field, Align::from_bytes(align));
        }
    }
}

/// Calls `llvm.memcpy` in the form that the module's release has.
fn copy(build: &mut Builder<'_, '_>, to: Value, from: Value, size: u64, space: u32) {
    let dialect = build.module().dialect();
    let mut args = alloc::vec![to, build.pointer_cast(from, build.type_of(to)), build.int(TypeId::I64, size)];
    if !dialect.has(Feature::MemcpyWithoutAlignment) {
        args.push(build.int(TypeId::I32, 1));
    }
    let is_volatile = build.int(TypeId::I1, 0);
    args.push(is_volatile);

    let params: Vec<TypeId> = args.iter().map(|&arg| build.type_of(arg)).collect();
    let module = build.module_mut();
    let signature = module.function_type(TypeId::VOID, &params);
    let name = module.intern_str(match dialect.pointers() {
        Pointers::Typed => "llvm.memcpy.p0i8.p0i8.i64",
        Pointers::Opaque => "llvm.memcpy.p0.p0.i64",
    });
    let declared = module.global_named(name).filter(|&id| module.global(id).value_type() == signature);
    let memcpy =
        declared.unwrap_or_else(|| module.add_global(Global::function(name, signature).in_address_space(space)));
    build.call(memcpy, &args);
}

/// Takes the promises about memory from functions that now read `@__GPUBlock`, from their callers, and from those calls.
pub(super) fn forget_memory_effects(module: &mut Module, uses: &GlobalUses, readers: impl Iterator<Item = GlobalId>) {
    let (mut pending, mut seen) = (readers.collect::<Vec<_>>(), IdSet::default());
    let mut stripped = IdMap::<AttrsId, Option<AttrsId>>::default();
    let mut strip =
        |module: &mut Module, attrs| *stripped[attrs].get_or_insert_with(|| without_memory_effects(module, attrs));
    while let Some(function) = pending.pop() {
        if !seen.insert(function) {
            continue;
        }
        let attrs = module.global(function).attrs;
        module.global_mut(function).attrs = strip(module, attrs);
        for (caller, inst) in uses.calls(module, function) {
            module.edit(caller, |editor| {
                if let Op::Call(mut call) = editor.body().inst(inst).op {
                    call.attrs = strip(editor.module_mut(), call.attrs);
                    editor.inst_mut(inst).op = Op::Call(call);
                }
            });
            pending.push(caller);
        }
    }
}

fn without_memory_effects(module: &mut Module, attrs: AttrsId) -> AttrsId {
    const EFFECTS: [AttrKind; 8] = [
        AttrKind::READNONE,
        AttrKind::READONLY,
        AttrKind::WRITEONLY,
        AttrKind::ARGMEMONLY,
        AttrKind::INACCESSIBLEMEMONLY,
        AttrKind::INACCESSIBLEMEM_OR_ARGMEMONLY,
        AttrKind::MEMORY,
        AttrKind::SPECULATABLE,
    ];
    module.filter_attrs(attrs, |slot, attr| {
        slot != Slot::Function || attr.kind().is_none_or(|kind| !EFFECTS.contains(&kind))
    })
}
