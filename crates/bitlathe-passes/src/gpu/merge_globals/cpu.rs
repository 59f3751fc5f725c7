//! What CPU mode adds: a function that fills the buffer with the variables' initial values.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Builder, Expansion};
use bitlathe_ir::{Align, Const, Global, GlobalId, GlobalKind, Intrinsic, Linkage, Module, TypeId, Value};

use super::buffer::{MergedBuffer, require_free};
use super::layout::{BufferMember, PASS};
use crate::lists::CONSTRUCTORS;
use crate::{Error, ErrorKind, Result};

const INITIAL_VALUES: &str = "__GPUBlock0";
const INIT: &str = "init";
/// The name of the added function when the module has an `init` of its own.
const INNER_INIT: &str = ".rsov.global_init";

/// Refuses a module in which the initialization could not be added, or would come too late.
pub(super) fn check(module: &mut Module) -> Result<()> {
    require_free(module, INITIAL_VALUES)?;
    let bytes = module.pointer_type(TypeId::I8, 0);
    let overloads = [bytes, bytes, TypeId::I64];
    let signature = module.intrinsic_signature(Intrinsic::MEMCPY, &overloads).ok();
    let name = module.intrinsic_name(Intrinsic::MEMCPY, &overloads).unwrap_or_default();
    if module.find_global(&name).is_some_and(|holder| Some(module.global(holder).value_type()) != signature) {
        return Err(Error::refused(PASS, &name, "the pass calls this intrinsic, but the module gives it another type"));
    }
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
    buffer: &MergedBuffer,
    expansion: &mut Expansion,
    space: u32,
) -> Result<GlobalId> {
    let own_init = module.find_global(INIT);
    let initial_values = add_initial_values(module, buffer, expansion);
    let name = module.intern_str(if own_init.is_some() { INNER_INIT } else { INIT });
    let signature = module.function_type(TypeId::VOID, &[]);
    let fill = module.add_global(Global::function(name, signature).in_address_space(space));
    module.edit(fill, |editor| {
        let entry = editor.append_block();
        let mut build = editor.at_end(entry);
        let (address, size) = (buffer.load_address(&mut build), build.int(TypeId::I64, buffer.plan.report.size));
        build
            .memcpy(address, initial_values.into(), size)
            .map_err(|error| Error::new(ErrorKind::Unsupported, error))?;
        store_remaining_values(&mut build, buffer, expansion);
        Ok::<_, Error>(build.ret(None))
    })?;
    let Some(init) = own_init else { return Ok(fill) };
    module.edit(init, |editor| {
        let first = editor.body().insts().next();
        first.map(|first| editor.before(first).call(fill, &[]));
    });
    Ok(init)
}

/// Adds `@__GPUBlock0`, which holds the initial values. Padding is zero, as are the fields that `store_remaining_values` sets.
fn add_initial_values(module: &mut Module, buffer: &MergedBuffer, expansion: &Expansion) -> GlobalId {
    let value_of = |&member: &BufferMember| {
        let initializer = match member {
            BufferMember::Variable { id, untyped_size: None, .. } => {
                module.global(id).initializer().filter(|&value| !expansion.covers(value))
            }
            _ => None,
        };
        let ty = member.ty(module);
        initializer.unwrap_or_else(|| module.zero(ty))
    };
    let values: Vec<Value> = buffer.plan.members.iter().map(value_of).collect();
    let mut global = Global::variable(module.intern_str(INITIAL_VALUES), buffer.ty);
    global.linkage = Linkage::Internal;
    global.dso_local = true;
    global.align = Align::from_bytes(buffer.plan.report.align);
    if let GlobalKind::Variable(variable) = &mut global.kind {
        variable.constant = true;
        variable.initializer = Some(module.intern_const(buffer.ty, Const::Aggregate(&values)));
    }
    module.add_global(global)
}

/// Stores the initializers that `@__GPUBlock0` cannot hold. Those that mention a merged variable must lead into the
/// buffer, whose address is known only now. The others belong to fields that are stored as plain bytes, because their
/// type's layout differs between releases.
fn store_remaining_values(build: &mut Builder<'_, '_>, buffer: &MergedBuffer, expansion: &mut Expansion) {
    for &member in &buffer.plan.members {
        if let BufferMember::Variable { id, align, untyped_size } = member
            && let Some(initializer) = build.module().global(id).initializer()
            && (expansion.covers(initializer) || (untyped_size.is_some() && !build.module().is_zero(initializer)))
        {
            let value = expansion.expand_value(build, initializer, |build, variable| buffer.address(build, variable));
            let field = buffer.address(build, id);
            build.store(value, field, Align::from_bytes(align));
        }
    }
}
