//! Passing `half` as `i16`, and integers of odd widths as wider ones.
//!
//! For GPUs before Blackwell, libNVVM leaves out the store of every `half` that is passed or returned, even inside a
//! vector or a `byval` struct, and says nothing. It refuses to pass an integer such as `i24`. Kernels are not affected,
//! because they only load their parameters. This step needs typed pointers.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Builder, Editor, GrowthBudget, ValueMap};
use bitlathe_ir::{
    AttrKind, AttrsId, Body, CastOp, Const, GlobalId, IdSet, InstId, Limits, Module, NamedStruct, Op, Signature, Slot,
    Type, TypeId, Value,
};
use bitlathe_passes::Result;
use bitlathe_passes::gpu::kernels;
use hashbrown::HashMap;

use super::rewriting::lacks;

/// How deeply the type of a parameter may nest.
const DEEPEST_TYPE: u32 = 64;

struct SignatureRewriter {
    /// Each type with `i16` in place of `half`, and how deeply it nests.
    twins: HashMap<TypeId, (TypeId, u32)>,
    budget: GrowthBudget,
}

pub(super) fn pass_halves_as_integers(module: &mut Module, limits: &Limits) -> Result<()> {
    let mut rewriter = SignatureRewriter { twins: HashMap::new(), budget: GrowthBudget::new(limits) };
    let kernels: IdSet<GlobalId> = kernels(module).into_iter().collect();
    let is_ordinary = |&function: &GlobalId| !module.is_intrinsic(function) && !kernels.contains(function);
    let (mut replacements, mut moves) = (Vec::new(), Vec::new());
    for old in module.functions().filter(is_ordinary).collect::<Vec<_>>() {
        let global = *module.global(old);
        let signature = rewriter.signature(module, old, global.value_type(), global.attrs)?;
        if signature != global.value_type() {
            module.vacate_name(old);
            let new = module.add_global(global.with_value_type(signature));
            let old_type = module.type_of(old.into());
            replacements.push((old, module.const_pointer_cast(new.into(), old_type)));
            moves.push((old, new));
        }
    }
    for &(old, new) in &moves {
        if module.body(old).is_some() {
            rewriter.copy_body(module, old, new)?;
        }
    }
    if !moves.is_empty() {
        module.replace_globals(replacements);
        module.delete_globals(moves.into_iter().map(|(old, _)| old));
    }
    let is_ordinary_call = |module: &Module, body: &Body, inst| {
        body.as_call(module, inst).is_some_and(|call| call.intrinsic_name().is_none() && !call.is_inline_asm())
    };
    module.rewrite_insts(is_ordinary_call, |editor, inst| rewriter.rewrite_call(editor, inst))
}

impl SignatureRewriter {
    /// `None` if the type nests more than `allowed` levels deep. That also bounds the recursion of `convert`.
    fn twin(&mut self, module: &mut Module, ty: TypeId, allowed: u32) -> Option<TypeId> {
        if let Some(&(twin, depth)) = self.twins.get(&ty) {
            return (depth <= allowed).then_some(twin);
        }
        let (allowed, mut deepest) = (allowed.checked_sub(1)?, 0);
        let mut member = |module: &mut Module, member| {
            let twin = self.twin(module, member, allowed)?;
            deepest = deepest.max(self.twins[&member].1);
            Some(twin)
        };
        let twin = match module.ty(ty) {
            _ if module.scalar_type(ty) == TypeId::HALF => module.shaped_like(ty, TypeId::I16),
            Type::Array { len, element } => {
                let element = member(module, element)?;
                module.intern_type(Type::Array { len, element })
            }
            Type::Struct { packed, .. } | Type::Named(NamedStruct { packed, .. }) => {
                let old = module.struct_fields(ty).unwrap_or_default().to_vec();
                let fields: Vec<TypeId> = old.iter().map(|&field| member(module, field)).collect::<Option<_>>()?;
                if fields == old { ty } else { module.intern_type(Type::Struct { fields: &fields, packed }) }
            }
            _ => ty,
        };
        self.twins.insert(ty, (twin, deepest + 1));
        Some(twin)
    }

    fn passed_type(&mut self, module: &mut Module, ty: TypeId, is_byval: bool) -> Option<TypeId> {
        match module.ty(ty) {
            Type::Int(bits @ 2..128) => Some(module.intern_type(Type::Int(bits.next_power_of_two().max(8)))),
            Type::Pointer { pointee: Some(pointee), space } if is_byval => {
                let twin = self.twin(module, pointee, DEEPEST_TYPE)?;
                Some(module.pointer_type(twin, space))
            }
            _ => self.twin(module, ty, DEEPEST_TYPE),
        }
    }

    fn signature(&mut self, module: &mut Module, function: GlobalId, ty: TypeId, attrs: AttrsId) -> Result<TypeId> {
        let Some(Signature { result, params, variadic }) = module.signature(ty) else { return Ok(ty) };
        let slots = (0..).map(Slot::Param).zip(params.to_vec()).chain([(Slot::Return, result)]);
        let passed = slots.map(|(slot, ty)| {
            let is_byval = module.find_attr(attrs, slot, AttrKind::BYVAL).is_some();
            self.passed_type(module, ty, is_byval)
        });
        let passed: Option<Vec<TypeId>> = passed.collect();
        let Some((&result, params)) = passed.as_deref().and_then(<[_]>::split_last) else {
            return Err(lacks(module, function, "parameter whose type nests this deeply"));
        };
        Ok(module.intern_type(Type::Function(Signature { result, params, variadic })))
    }

    /// Converts between a type and the one that it is passed as, in either direction.
    fn convert(&mut self, build: &mut Builder<'_, '_>, value: Value, ty: TypeId, signed: bool) -> Result<Value> {
        if build.type_of(value) == ty {
            return Ok(value);
        }
        let count = match build.module().ty(ty) {
            Type::Int(_) if build.module().int_bits(build.type_of(value)).is_some() => {
                return Ok(if signed { build.sext_or_trunc(value, ty) } else { build.zext_or_trunc(value, ty) });
            }
            Type::Array { len, .. } => len,
            Type::Struct { .. } | Type::Named(_) => build.module().struct_fields(ty).map_or(0, <[_]>::len) as u64,
            _ => return Ok(build.cast(CastOp::BitCast, value, ty)),
        };
        self.budget.spend(count.saturating_mul(3))?;
        let empty = build.module_mut().intern_const(ty, Const::Undef);
        (0..count).try_fold(empty, |so_far, index| {
            let member_type = build.module().member_type(ty, &[index]).unwrap_or(TypeId::VOID);
            let member = build.extract_value(value, &[index]);
            let member = self.convert(build, member, member_type, false)?;
            Ok(build.insert_value(so_far, member, &[index]))
        })
    }

    /// Gives `function` the code of `old`, with conversions for the parameters and the result.
    fn copy_body(&mut self, module: &mut Module, old: GlobalId, function: GlobalId) -> Result<()> {
        let (signature, attrs) = (module.global(function).value_type(), module.global(function).attrs);
        let old_params = module.params_of(old).to_vec();
        let result = module.signature(signature).map_or(TypeId::VOID, |new| new.result);
        let signed = module.find_attr(attrs, Slot::Return, AttrKind::SIGNEXT).is_some();
        let mut same_args = ValueMap::default();
        (0..old_params.len() as u32).map(Value::arg).for_each(|arg| same_args.insert(arg, arg));
        module.edit(function, |editor| {
            editor.copy_body(old, &mut same_args, None);
            let insts: Vec<InstId> = editor.body().insts().collect();
            for (arg, old_type) in (0..).map(Value::arg).zip(old_params) {
                let uses: Vec<_> = editor.uses(arg).collect();
                let converted = self.convert(&mut editor.before(insts[0]), arg, old_type, false)?;
                uses.into_iter().for_each(|used| editor.set_operand(used.user, used.position, converted));
            }
            for inst in insts {
                if let (Op::Ret, &[value]) = (editor.body().inst(inst).op, editor.body().operands(inst)) {
                    let converted = self.convert(&mut editor.before(inst), value, result, signed)?;
                    editor.set_operand(inst, 0, converted);
                }
            }
            Ok(())
        })
    }

    fn rewrite_call(&mut self, editor: &mut Editor<'_>, inst: InstId) -> Result<Option<Value>> {
        let (original, function) = (*editor.body().inst(inst), editor.function());
        let Op::Call(mut call) = original.op else { return Ok(None) };
        // A call need not repeat the `byval` of its callee.
        let callee = editor.body().direct_callee(editor.module(), inst).map(|callee| editor.module().global(callee));
        let attrs = callee.filter(|callee| callee.is_function()).map_or(call.attrs, |callee| callee.attrs);
        let signature = self.signature(editor.module_mut(), function, call.signature, attrs)?;
        if signature == call.signature {
            return Ok(None);
        }
        call.signature = signature;
        let params = editor.module().signature(signature).map_or(Vec::new(), |new| new.params.to_vec());
        let mut operands = editor.body().operands(inst).to_vec();
        let mut build = editor.before(inst);
        for ((position, arg), ty) in (0..).zip(&mut operands[1..]).zip(params) {
            let signed = build.module().find_attr(attrs, Slot::Param(position), AttrKind::SIGNEXT).is_some();
            *arg = self.convert(&mut build, *arg, ty, signed)?;
        }
        let space = build.module().address_space(build.type_of(operands[0])).unwrap_or(0);
        let pointer = build.module_mut().pointer_type(signature, space);
        let callee = match operands[0].is_constant() {
            true => build.module_mut().const_pointer_cast(operands[0], pointer),
            false => build.pointer_cast(operands[0], pointer),
        };
        let result = build.call_with(call, callee, &operands[1..]);
        self.convert(&mut build, result, original.ty, false).map(Some)
    }
}
