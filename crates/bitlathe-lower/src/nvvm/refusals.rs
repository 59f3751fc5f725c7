//! What has no form in NVVM IR. libNVVM would refuse most of it later, and take the rest for something else.

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{Escaped, FloatKind, GlobalId, IdSet, Module, Op, Type, TypeId};
use bitlathe_passes::{Error, ErrorKind, Result};

use super::math::is_native;
use super::rewriting::lacks;
use crate::membars;

/// Generic, global, shared, constant and local memory, and that of a kernel's parameters.
const ADDRESS_SPACES: [u32; 6] = [0, 1, 3, 4, 5, 101];

pub(super) fn check_target(module: &Module) -> Result<()> {
    let triple = &module.header().triple;
    if !triple.starts_with(b"nvptx64") {
        let message = format_args!("NVVM IR is only for nvptx64, but the triple is \"{}\"", Escaped(triple));
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    let layout = module.data_layout()?;
    match ADDRESS_SPACES[..5].iter().find(|&&space| layout.pointer_bits(space) != 64) {
        Some(space) => Err(Error::new(
            ErrorKind::Unsupported,
            format_args!("NVVM IR has only 64-bit pointers, but the data layout has others in address space {space}"),
        )),
        None => Ok(()),
    }
}

pub(super) fn check_atomics(module: &Module) -> Result<()> {
    let mut layouts = TypeLayouts::new(module.data_layout().unwrap_or_default());
    for (function, body) in module.bodies() {
        if body.insts().any(|inst| membars::has_no_relaxed_form(module, body, inst, &mut layouts)) {
            return Err(lacks(module, function, "atomic access that is misaligned or wider than 64 bits"));
        }
    }
    Ok(())
}

pub(super) fn check_code(module: &Module) -> Result<()> {
    let is_lacking = |&id: &GlobalId| module.intrinsic(id).is_some_and(|intrinsic| !is_native(module, intrinsic, id));
    let lacking: IdSet<GlobalId> = module.functions().filter(is_lacking).collect();
    for (function, body) in module.bodies() {
        for inst in body.insts() {
            if let Some(callee) = body.direct_callee(module, inst).filter(|&callee| lacking.contains(callee)) {
                return Err(lacks(module, function, Escaped(module.global_name(callee))));
            }
            if body.inst(inst).op == Op::IndirectBr {
                return Err(lacks(module, function, "indirectbr"));
            }
            let operand_types = body.operands(inst).iter().map(|&operand| body.type_of(module, operand));
            operand_types.chain([body.inst(inst).ty]).try_for_each(|ty| check_type(module, function, ty))?;
        }
    }
    Ok(())
}

fn check_type(module: &Module, function: GlobalId, ty: TypeId) -> Result<()> {
    match module.ty(module.scalar_type(ty)) {
        Type::Float(FloatKind::Half | FloatKind::Float | FloatKind::Double) => Ok(()),
        Type::Float(kind) => Err(lacks(module, function, kind.keyword())),
        Type::Pointer { space, .. } if !ADDRESS_SPACES.contains(&space) => {
            Err(lacks(module, function, format_args!("address space {space}")))
        }
        _ => Ok(()),
    }
}
