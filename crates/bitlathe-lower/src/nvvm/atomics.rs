//! Relaxed `atomicrmw` and `cmpxchg`, with their scope kept and in the widths that libNVVM takes.
//!
//! For GPUs before Blackwell, libNVVM makes every atomic operation one of the device, which is not atomic with the host
//! or another GPU. So one of the system is written as inline PTX. `atom.sys` needs sm_60, and a single file must serve
//! older GPUs too, so the PTX goes in a small function that asks libNVVM for the architecture.

use alloc::format;
use alloc::string::String;

use bitlathe_ir::edit::{Builder, Editor};
use bitlathe_ir::{
    Access, Align, Atomic, Attr, AttrKind, BinOp, Body, CastOp, Const, Flags, Global, GlobalId, GlobalKind, InstId,
    IntPredicate, Linkage, Module, Op, Ordering, RmwOp, Slot, Type, TypeId, Value,
};
use bitlathe_passes::Result;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::rewriting::{GENERIC_SPACE, GLOBAL_SPACE, SHARED_SPACE, call_ptx, lacks, register_class};
use crate::library_calls::call_by_name;
use crate::membars::ThreadScope;
use crate::release::TARGETS;

/// What `__nvvm_reflect` answers for sm_60, the first GPU with scopes and with an atomic sum of doubles.
const FIRST_WITH_SCOPES: u64 = 600;
/// How many casts and offsets are followed to learn the address space behind a generic pointer.
const LONGEST_TRACE: usize = 16;

/// The operation of PTX's `atom`, with the letter of its type. Any other `atomicrmw` needs a loop around `cmpxchg`.
pub(super) fn mnemonic(op: RmwOp, ty: TypeId) -> Option<&'static str> {
    Some(match (op, ty) {
        (RmwOp::FAdd, TypeId::FLOAT | TypeId::DOUBLE) => "add.f",
        (RmwOp::UIncWrap, TypeId::I32) => "inc.u",
        (RmwOp::UDecWrap, TypeId::I32) => "dec.u",
        _ if ty != TypeId::I32 && ty != TypeId::I64 => return None,
        (RmwOp::Add | RmwOp::Sub, _) => "add.u",
        (RmwOp::Xchg, _) => "exch.b",
        (RmwOp::And, _) => "and.b",
        (RmwOp::Or, _) => "or.b",
        (RmwOp::Xor, _) => "xor.b",
        (RmwOp::Max, _) => "max.s",
        (RmwOp::Min, _) => "min.s",
        (RmwOp::UMax, _) => "max.u",
        (RmwOp::UMin, _) => "min.u",
        _ => return None,
    })
}

/// A relaxed operation that gives the old value. Its operands are a pointer into `space`, and one or two values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RelaxedOperation {
    /// `None` stands for a comparison and exchange.
    op: Option<RmwOp>,
    ty: TypeId,
    space: u32,
    is_of_system: bool,
}

#[derive(Default)]
struct AtomicHelpers {
    functions: HashMap<RelaxedOperation, GlobalId>,
    /// The string `__CUDA_ARCH`.
    question: Option<Value>,
}

pub(super) fn rewrite(module: &mut Module) -> Result<()> {
    let mut helpers = AtomicHelpers::default();
    let is_atomic = |_: &Module, body: &Body, inst| matches!(body.inst(inst).op, Op::AtomicRmw(..) | Op::CmpXchg(_));
    module.rewrite_insts(is_atomic, |editor, inst| rewrite_one(editor, inst, &mut helpers).map(Some))
}

fn rewrite_one(editor: &mut Editor<'_>, inst: InstId, helpers: &mut AtomicHelpers) -> Result<Value> {
    let refuse = |what| lacks(editor.module(), editor.function(), what);
    let (original, mut operands) =
        (*editor.body().inst(inst), SmallVec::<[Value; 3]>::from(editor.body().operands(inst)));
    let memory = editor.body().as_memory_access(inst).ok_or_else(|| refuse("malformed atomic operation"))?;
    let stored = memory.value_type(editor.module(), editor.body());
    let ty = if editor.module().address_space(stored).is_some() { TypeId::I64 } else { stored };
    let op = match (original.op, ty) {
        (Op::CmpXchg(_), TypeId::I8 | TypeId::I16 | TypeId::I32 | TypeId::I64) => None,
        (Op::AtomicRmw(op, _), _) if mnemonic(op, ty).is_some() => Some(op),
        _ => return Err(refuse("atomic operation on this type")),
    };
    let space = traced_space(editor, memory.pointer);
    if ![GENERIC_SPACE, GLOBAL_SPACE, SHARED_SPACE].contains(&space) {
        return Err(refuse("atomic operation outside global and shared memory"));
    }
    let scope = memory.access.atomic.map(|atomic| ThreadScope::named(editor.module(), atomic.scope));
    // Only one block can reach its shared memory.
    let is_of_system = scope == Some(ThreadScope::System) && space != SHARED_SPACE;

    let mut build = editor.before(inst);
    let pointer_type = build.module_mut().pointer_type(ty, space);
    operands[0] = build.pointer_cast(memory.pointer, pointer_type);
    operands[1..].iter_mut().for_each(|value| *value = build.cast(CastOp::PtrToInt, *value, ty));
    let old = helpers.emit(&mut build, RelaxedOperation { op, ty, space, is_of_system }, &operands)?;
    let old_value = build.cast(CastOp::IntToPtr, old, stored);
    if op.is_some() {
        return Ok(old_value);
    }
    let succeeded = build.icmp(IntPredicate::Eq, old, operands[1]);
    let pair = build.module_mut().intern_const(original.ty, Const::Undef);
    let pair = build.insert_value(pair, old_value, &[0]);
    Ok(build.insert_value(pair, succeeded, &[1]))
}

/// The address space of a pointer, or shared memory if it is a generic pointer that plainly comes from there.
fn traced_space(editor: &Editor<'_>, pointer: Value) -> u32 {
    let source = |&value: &Value| {
        let (op, operands) = editor.body().definition(editor.module(), value)?;
        operands
            .first()
            .copied()
            .filter(|_| matches!(op, Op::Gep(_) | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _)))
    };
    let space_of = |value| editor.module().address_space(editor.type_of(value)).unwrap_or(GENERIC_SPACE);
    let mut spaces = core::iter::successors(Some(pointer), source).take(LONGEST_TRACE).map(space_of);
    spaces.find(|&space| space != GENERIC_SPACE).filter(|&space| space == SHARED_SPACE).unwrap_or(space_of(pointer))
}

impl RelaxedOperation {
    fn bits(self) -> u64 {
        match self.ty {
            TypeId::I8 => 8,
            TypeId::I16 => 16,
            TypeId::I32 | TypeId::FLOAT => 32,
            _ => 64,
        }
    }

    /// Its name in PTX, such as `atom.sys.global.add.u32`.
    fn ptx_name(self) -> String {
        let scope = if self.is_of_system { ".sys" } else { "" };
        let space = match self.space {
            GLOBAL_SPACE => ".global",
            SHARED_SPACE => ".shared",
            _ => "",
        };
        format!("atom{scope}{space}.{}{}", self.op.and_then(|op| mnemonic(op, self.ty)).unwrap_or("cas.b"), self.bits())
    }

    fn emit_as_ptx(self, build: &mut Builder<'_, '_>, operands: &[Value]) -> Value {
        let mut operands = SmallVec::<[Value; 3]>::from(operands);
        if self.op == Some(RmwOp::Sub) {
            let zero = build.int(self.ty, 0);
            operands[1] = build.binary(BinOp::Sub, zero, operands[1]);
        }
        let (name, class) = (self.ptx_name(), register_class(build.module(), self.ty));
        let (text, constraints) = match self.op {
            Some(_) => (format!("{name} $0, [$1], $2;"), format!("={class},l,{class}")),
            None => (format!("{name} $0, [$1], $2, $3;"), format!("={class},l,{class},{class}")),
        };
        call_ptx(build, (&text, &constraints), false, self.ty, &operands)
    }

    /// The instruction for the scope of the device. The general lowering makes a loop of one that LLVM 7 lacks.
    fn emit_as_instruction(self, build: &mut Builder<'_, '_>, operands: &[Value]) -> Value {
        let atomic = Atomic::new(Ordering::Monotonic, build.module_mut().intern_str("device"));
        match self.op {
            Some(op) => build.atomic_rmw(op, operands[0], operands[1], atomic),
            None => {
                let pair = build.cmpxchg(operands[0], operands[1], operands[2], atomic, Ordering::Monotonic);
                build.extract_value(pair, &[0])
            }
        }
    }
}

impl AtomicHelpers {
    fn emit(&mut self, build: &mut Builder<'_, '_>, operation: RelaxedOperation, operands: &[Value]) -> Result<Value> {
        if operation.bits() < 32 || operation.is_of_system || operation.ty == TypeId::DOUBLE {
            let helper = self.function_for(build.module_mut(), operation)?;
            return Ok(build.call(helper, operands));
        }
        Ok(match operation.op {
            Some(op) if !op.releases().contains(TARGETS.first()) => operation.emit_as_ptx(build, operands),
            _ => operation.emit_as_instruction(build, operands),
        })
    }

    fn function_for(&mut self, module: &mut Module, operation: RelaxedOperation) -> Result<GlobalId> {
        if let Some(&function) = self.functions.get(&operation) {
            return Ok(function);
        }
        let params = [module.pointer_type(operation.ty, operation.space), operation.ty, operation.ty];
        let params = &params[..if operation.op.is_some() { 2 } else { 3 }];
        let name = format!("__bitlathe_{}", operation.ptx_name().replace('.', "_"));
        let function = module.declare_function(name, operation.ty, params);
        let args: SmallVec<[Value; 3]> = (0..params.len() as u32).map(Value::arg).collect();
        module.edit(function, |editor| match operation.bits() {
            ..32 => self.define_narrow_exchange(editor, operation),
            _ => self.define_by_architecture(editor, operation, &args),
        })?;
        module.global_mut(function).linkage = Linkage::Internal;
        module.global_mut(function).dso_local = true;
        for kind in [AttrKind::ALWAYSINLINE, AttrKind::NOUNWIND] {
            module.add_attr(function, Slot::Function, Attr::Flag(kind));
        }
        self.functions.insert(operation, function);
        Ok(function)
    }

    fn define_by_architecture(
        &mut self,
        editor: &mut Editor<'_>,
        operation: RelaxedOperation,
        args: &[Value],
    ) -> Result<()> {
        let question = *self.question.get_or_insert_with(|| architecture_question(editor.module_mut()));
        let [entry, newer, older] = [(); 3].map(|()| editor.append_block());
        let mut build = editor.at_end(entry);
        let bytes = build.module_mut().pointer_type(TypeId::I8, GENERIC_SPACE);
        let question = build.module_mut().const_pointer_cast(question, bytes);
        let architecture = call_by_name(&mut build, "__nvvm_reflect", TypeId::I32, &[question])?;
        let first = build.int(TypeId::I32, FIRST_WITH_SCOPES);
        let is_newer = build.icmp(IntPredicate::Uge, architecture, first);
        build.cond_br(is_newer, newer, older);

        let old = operation.emit_as_ptx(&mut editor.at_end(newer), args);
        editor.at_end(newer).ret(Some(old));
        let old = operation.emit_as_instruction(&mut editor.at_end(older), args);
        editor.at_end(older).ret(Some(old));
        Ok(())
    }

    /// Exchanges 8 or 16 bits by exchanging the word around them, and tries again if only its other bits had changed.
    fn define_narrow_exchange(&mut self, editor: &mut Editor<'_>, operation: RelaxedOperation) -> Result<()> {
        let ([pointer, expected, new], word) = ([0, 1, 2].map(Value::arg), TypeId::I32);
        let [entry, compare, exchange, done] = [(); 4].map(|()| editor.append_block());
        let mut build = editor.at_end(entry);
        let [zero, three] = [0, 3].map(|number| build.int(word, number));
        let address = build.cast(CastOp::PtrToInt, pointer, word);
        let offset = build.binary(BinOp::And, address, three);
        let (back, shift) = (build.binary(BinOp::Sub, zero, offset), build.binary(BinOp::Shl, offset, three));
        let [bytes, words] =
            [TypeId::I8, word].map(|pointee| build.module_mut().pointer_type(pointee, operation.space));
        let pointer = build.pointer_cast(pointer, bytes);
        let pointer = build.gep_with_flags(TypeId::I8, Flags::empty(), pointer, &[back]);
        let pointer = build.pointer_cast(pointer, words);
        let change = build.binary(BinOp::Xor, expected, new);
        let change = build.cast(CastOp::ZExt, change, word);
        let change = build.binary(BinOp::Shl, change, shift);
        let mut relaxed = Access::new(Align::from_bytes(4));
        relaxed.volatile = true;
        let first = build.insert(Op::Load(relaxed), word, &[pointer]).into();
        build.br(compare);

        let mut build = editor.at_end(compare);
        let before = build.phi(word, &[(first, entry)]);
        let old = build.binary(BinOp::LShr, before, shift);
        let old = build.cast(CastOp::Trunc, old, operation.ty);
        let is_expected = build.icmp(IntPredicate::Eq, old, expected);
        build.cond_br(is_expected, exchange, done);

        let mut build = editor.at_end(exchange);
        let after = build.binary(BinOp::Xor, before, change);
        let found = self.emit(&mut build, RelaxedOperation { ty: word, ..operation }, &[pointer, before, after])?;
        let succeeded = build.icmp(IntPredicate::Eq, found, before);
        build.cond_br(succeeded, done, compare);
        editor.add_incoming(before, found, exchange);
        editor.at_end(done).ret(Some(old));
        Ok(())
    }
}

fn architecture_question(module: &mut Module) -> Value {
    const QUESTION: &str = "__CUDA_ARCH\0";
    let ty = module.intern_type(Type::Array { len: QUESTION.len() as u64, element: TypeId::I8 });
    let mut variable =
        Global::variable(module.intern_str("__bitlathe_architecture"), ty).in_address_space(GLOBAL_SPACE);
    let text = module.intern_str(QUESTION);
    variable.set_initializer(Some(module.intern_const(ty, Const::Data(text))));
    (variable.linkage, variable.dso_local) = (Linkage::Private, true);
    if let GlobalKind::Variable(variable) = &mut variable.kind {
        variable.constant = true;
    }
    module.add_global(variable).into()
}
