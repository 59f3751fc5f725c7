//! The tutorial's pass, which puts a bounds check before each store to a kernel's buffer. See `docs/tutorial.md`.
//!
//! `cargo run --example bounds-check -- IN OUT.bc`

use std::error::Error;

use bitlathe::ir::datalayout::TypeLayouts;
use bitlathe::ir::edit::Editor;
use bitlathe::ir::{AttrKind, BinOp, CastOp, Flags, InstId, IntPredicate, Intrinsic, MemoryEffects, Op, Slot};
use bitlathe::ir::{TypeId, Value};
use bitlathe::{Input, Job, Module, Outcome, passes::gpu};

/// Finds the instructions that write through `buffer`, or through an address that is computed from it.
fn find_stores(editor: &mut Editor<'_>, buffer: Value) -> Vec<InstId> {
    let (mut pointers, mut stores) = (vec![buffer], Vec::new());
    while let Some(pointer) = pointers.pop() {
        for used in editor.uses(pointer).collect::<Vec<_>>() {
            let (op, access) = (editor.body().inst(used.user).op, editor.body().as_memory_access(used.user));
            if matches!(op, Op::Gep(_) | Op::Cast(CastOp::BitCast, _)) && used.position == 0 {
                // With `inbounds`, an optimizer could assume that the check never fails.
                editor.inst_mut(used.user).op = op.with_flags(Flags::empty());
                pointers.push(used.user.into());
            } else if access.is_some_and(|access| access.stored.is_some() && access.pointer_position == used.position) {
                stores.push(used.user);
            }
        }
    }
    stores
}

/// Makes `store` trap unless all that it writes lies within the `size` bytes at `buffer`.
fn guard(
    editor: &mut Editor<'_>,
    layouts: &mut TypeLayouts,
    store: InstId,
    [buffer, size]: [Value; 2],
) -> Result<(), Box<dyn Error>> {
    let access = editor.body().as_memory_access(store).ok_or("not a store")?;
    let stored_type = access.value_type(editor.module(), editor.body());
    let layout = layouts.of(editor.module(), stored_type).ok_or("a stored value has no fixed size")?;

    let mut build = editor.before(store);
    let [start, address] = [buffer, access.pointer].map(|pointer| build.cast(CastOp::PtrToInt, pointer, TypeId::I64));
    let offset = build.binary(BinOp::Sub, address, start);
    let (room, width) = (build.binary(BinOp::Sub, size, offset), build.int(TypeId::I64, layout.store_size));
    let (starts_outside, ends_outside) =
        (build.icmp(IntPredicate::Ugt, offset, size), build.icmp(IntPredicate::Ult, room, width));
    let is_outside = build.binary(BinOp::Or, starts_outside, ends_outside);

    let then = editor.insert_if_then(is_outside, store);
    editor.before(then).call_intrinsic(Intrinsic::TRAP, &[], &[])?;
    editor.replace_with_unreachable(then);
    Ok(())
}

/// Checks each kernel, whose first two parameters must be its buffer and the buffer's size in bytes.
fn add_bounds_checks(module: &mut Module) -> Result<(), Box<dyn Error>> {
    let (kernels, mut layouts) = (gpu::kernels(module), TypeLayouts::new(module.data_layout()?));
    for &kernel in &kernels {
        module.edit(kernel, |editor| {
            let [buffer, size] = [Value::arg(0), Value::arg(1)];
            if editor.module().address_space(editor.type_of(buffer)).is_none() || editor.type_of(size) != TypeId::I64 {
                return Err("a kernel's parameters must start with a pointer and an i64".into());
            }
            // Last store first: splitting a block moves the code after the split, which is then always short.
            let mut stores = find_stores(editor, buffer);
            stores.sort();
            stores.into_iter().rev().try_for_each(|store| guard(editor, &mut layouts, store, [buffer, size]))
        })?;
    }
    module.weaken_attrs(kernels, |module, attrs| {
        let attrs = module.without_attr(attrs, Slot::Function, AttrKind::WILLRETURN);
        module.with_more_memory_effects(attrs, MemoryEffects::ANY)
    });
    Ok(())
}

/// Links the inputs, adds the checks, and verifies the result.
pub(crate) fn build(inputs: Vec<Input<'_>>) -> Result<Outcome, Box<dyn Error>> {
    let mut linked = Job::new().link(inputs, [])?;
    add_bounds_checks(&mut linked.module)?;
    Ok(Job::new().finish(linked)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let [input, output] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: bounds-check IN OUT.bc".into());
    };
    let checked = build(vec![Input::new(input, std::fs::read(input)?)])?;
    Ok(std::fs::write(output, checked.to_bitcode()?)?)
}
