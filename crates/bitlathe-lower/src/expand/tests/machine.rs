//! An interpreter for expanded code, built on the constant folder. A pointer is an `i64` that indexes its memory.

use alloc::vec::Vec;

use bitlathe_ir::analysis::Branch;
use bitlathe_ir::fold::Folder;
use bitlathe_ir::{Body, CastOp, Const, InstId, Limits, Module, Op, TypeId, Value, text};
use hashbrown::HashMap;

use crate::expand::expand;

/// Parses a module and expands everything in it.
pub(super) fn expanded(source: &str) -> Module {
    let mut module = text::parse(source.as_bytes()).unwrap_or_else(|error| panic!("{source}: {error}"));
    expand(&mut module, |_, _| true, &Limits::default()).unwrap();
    module.verify().unwrap_or_else(|faults| panic!("{module}\n{faults}"));
    module
}

pub(super) struct Machine {
    pub(super) module: Module,
    pub(super) memory: Vec<u8>,
    /// A byte that another thread writes just before the first `cmpxchg`, with its address.
    pub(super) interference: Option<(usize, u8)>,
    folder: Folder,
    body: Body,
}

impl Machine {
    /// Prepares to run `@f`, with everything expanded.
    pub(super) fn new(source: &str) -> Self {
        let module = expanded(source);
        let body = module.body(module.find_global("f").unwrap()).unwrap().clone();
        let is_call = |inst| matches!(body.inst(inst).op, Op::Call(_) | Op::FNeg(_) | Op::Freeze);
        assert!(!body.insts().any(is_call), "not expanded: {module}");
        Self { folder: Folder::new(&module), module, memory: Vec::new(), interference: None, body }
    }

    /// The constant of a scalar type with these bits.
    pub(super) fn number(&mut self, ty: TypeId, bits: u128) -> Value {
        let words = [bits as u64, (bits >> 64) as u64];
        let contents = match self.module.float_kind(ty) {
            Some(_) => Const::Float(words),
            None => Const::WideInt(self.module.intern_words(&words)),
        };
        self.module.intern_const(ty, contents)
    }

    pub(super) fn bits(&self, value: Value) -> u128 {
        match self.module.as_constant(value) {
            Some(Const::Float([low, high])) => u128::from(high) << 64 | u128::from(low),
            _ => self.module.as_int(value).expect("a number").into(),
        }
    }

    pub(super) fn param_types(&self) -> Vec<TypeId> {
        self.module.signature(self.body.signature()).unwrap().params.to_vec()
    }

    /// Runs `@f` on scalars with these bits.
    pub(super) fn run_on_bits(&mut self, args: &[u128]) -> Option<Value> {
        let as_number = |ty| if self.module.address_space(ty).is_some() { TypeId::I64 } else { ty };
        let types: Vec<TypeId> = self.param_types().into_iter().map(as_number).collect();
        let args: Vec<Value> = types.into_iter().zip(args).map(|(ty, &bits)| self.number(ty, bits)).collect();
        self.run(&args)
    }

    /// Runs `@f`. It panics at an instruction with an undefined result, so no expansion can rely on one.
    pub(super) fn run(&mut self, args: &[Value]) -> Option<Value> {
        let mut values: HashMap<Value, Value> = (0..).map(Value::arg).zip(args.iter().copied()).collect();
        let (mut previous, mut block) = (None, self.body.entry().unwrap());
        loop {
            for inst in self.body.block_insts(block).collect::<Vec<_>>() {
                let value_of = |value| values.get(&value).copied().unwrap_or(value);
                let operands: Vec<Value> = self.body.operands(inst).iter().copied().map(value_of).collect();
                let result = match self.body.inst(inst).op {
                    Op::Ret => return operands.first().copied(),
                    Op::Br => {
                        let taken = match self.body.as_branch(inst) {
                            Some(Branch::Always(_)) => 0,
                            _ => 2 - self.bits(operands[0]) as usize,
                        };
                        (previous, block) = (Some(block), operands[taken].as_block().unwrap());
                        break;
                    }
                    Op::Phi(_) => value_of(self.body.as_phi(inst).unwrap().value_from(previous.unwrap()).unwrap()),
                    _ => self.step(inst, &operands),
                };
                values.insert(inst.into(), result);
            }
        }
    }

    fn step(&mut self, inst: InstId, operands: &[Value]) -> Value {
        let (op, ty) = (self.body.inst(inst).op, self.body.inst(inst).ty);
        match (op, operands) {
            (Op::Cast(CastOp::PtrToInt | CastOp::BitCast, _), &[pointer])
                if self
                    .module
                    .address_space(self.body.type_of(&self.module, self.body.operands(inst)[0]))
                    .is_some() =>
            {
                pointer
            }
            (Op::Gep(gep), &[base, index]) => {
                let offset = self.module.as_signed_int(index).unwrap() * self.size(gep.source) as i64;
                self.module.int(TypeId::I64, (self.bits(base) as u64).wrapping_add_signed(offset))
            }
            (Op::Load(access), &[pointer]) => {
                assert_eq!(self.bits(pointer) as u64 % access.align.unwrap().bytes(), 0);
                self.load(ty, pointer)
            }
            (Op::Store(access), &[value, pointer]) => {
                assert_eq!(self.bits(pointer) as u64 % access.align.unwrap().bytes(), 0);
                self.store(value, pointer)
            }
            (Op::CmpXchg(_), &[pointer, expected, new]) => {
                self.interference.take().into_iter().for_each(|(address, byte)| self.memory[address] = byte);
                let old = self.load(self.module.type_of(new), pointer);
                self.store(if old == expected { new } else { old }, pointer);
                let succeeded = self.module.int(TypeId::I1, (old == expected).into());
                self.module.intern_const(ty, Const::Aggregate(&[old, succeeded]))
            }
            _ => self.folder.fold(&mut self.module, op, ty, operands).unwrap_or_else(|| {
                // The folder declines arithmetic that gives a NaN. A number with every bit set is one.
                let kind = self.module.float_kind(ty).filter(|_| matches!(op, Op::Binary(..)));
                let kind = kind.unwrap_or_else(|| panic!("{op:?} has no result in {}", self.module));
                self.number(ty, u128::MAX >> (128 - kind.bits()))
            }),
        }
    }

    fn size(&self, ty: TypeId) -> usize {
        self.module.int_bits(ty).unwrap() as usize / 8
    }

    fn load(&mut self, ty: TypeId, pointer: Value) -> Value {
        let bytes = &self.memory[self.bits(pointer) as usize..][..self.size(ty)];
        self.number(ty, bytes.iter().rev().fold(0, |so_far, &byte| so_far << 8 | u128::from(byte)))
    }

    fn store(&mut self, value: Value, pointer: Value) -> Value {
        let (address, bytes) = (self.bits(pointer) as usize, self.bits(value).to_le_bytes());
        let size = self.size(self.module.type_of(value));
        self.memory[address..][..size].copy_from_slice(&bytes[..size]);
        value
    }
}
