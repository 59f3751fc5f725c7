//! Instructions other than calls. The module may not be valid, so an instruction prints with any number of operands.

use super::output::Result;
use super::printer::Printer;
use crate::{Access, Align, Alloca, Atomic, Body, InstId, Op, Ordering, Type, TypeId, Value};

impl<'m> Printer<'m> {
    /// Prints an instruction, without its indentation.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn inst(&mut self, body: &'m Body, id: InstId) -> Result {
        let (inst, operands) = (body.inst(id), body.operands(id));
        if let Some((record, operands)) = self.as_record(&inst.op, operands) {
            return self.debug_record(body, record, operands, inst.location);
        }
        if inst.ty != TypeId::VOID {
            self.local(id.into());
            self.put(" = ");
        }
        match &inst.op {
            Op::Call(call) => self.call(body, call, operands)?,
            op => {
                self.operation(op);
                self.after_operation(body, op, inst.ty, operands)?;
            }
        }
        self.inst_attachments(inst)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn after_operation(&mut self, body: &'m Body, op: &Op, ty: TypeId, operands: &[Value]) -> Result {
        match *op {
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) => self.alike_operands(operands),
            Op::Cast(..) => self.operands_then_type(operands, " to ", ty),
            Op::VaArg => self.operands_then_type(operands, ", ", ty),
            Op::Gep(gep) => self.type_then_operands(gep.source, operands),
            Op::Load(access) => self.memory(&access, true, Some(ty), operands, None),
            Op::Store(access) => self.memory(&access, true, None, operands, None),
            Op::CmpXchg(exchange) => {
                self.put_if(exchange.weak, " weak");
                self.memory(&exchange.access, false, None, operands, Some(exchange.failure))
            }
            Op::AtomicRmw(operation, access) => {
                self.put_if(access.volatile, " volatile");
                self.put_if(access.elementwise, " elementwise");
                self.word(operation.keyword());
                self.memory(&Access { volatile: false, ..access }, false, None, operands, None)
            }
            Op::Fence(atomic) => {
                self.atomic(atomic);
                Ok(())
            }
            Op::Alloca(alloca) => self.alloca(&alloca, ty, operands),
            Op::Phi(_) => self.phi(ty, operands),
            Op::ShuffleVector if operands.len() == 3 => {
                self.operands(&operands[..2])?;
                self.put(", ");
                self.mask(operands[2])
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.operands(operands)?;
                self.module.words(path).iter().for_each(|&index| self.number(", ", index));
                Ok(())
            }
            Op::Ret if operands.is_empty() => {
                self.put(" void");
                Ok(())
            }
            Op::Switch => self.switch(operands),
            Op::IndirectBr if !operands.is_empty() => {
                self.operands(&operands[..1])?;
                self.bracketed(", [", &operands[1..])
            }
            Op::LandingPad { cleanup } => self.landing_pad(cleanup, ty, operands),
            Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad | Op::CatchRet | Op::CleanupRet => {
                self.funclet(body, op, operands)
            }
            _ => self.operands(operands),
        }
    }

    /// Prints each operand with its type, starting with a space.
    #[inline(never)]
    fn operands(&mut self, operands: &[Value]) -> Result {
        for (index, &operand) in operands.iter().enumerate() {
            self.put_if(index > 0, ",");
            self.typed_after(" ", operand)?;
            self.out.pause()?;
        }
        Ok(())
    }

    pub(super) fn bracketed(&mut self, open: &str, operands: &[Value]) -> Result {
        self.put(open);
        self.join(", ", operands, |printer, &operand| printer.typed(operand))?;
        self.put("]");
        Ok(())
    }

    /// Prints two operands of the same type, and the type only once.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn alike_operands(&mut self, operands: &[Value]) -> Result {
        match *operands {
            [left, right] if self.type_of(left) == self.type_of(right) => {
                self.typed_after(" ", left)?;
                self.put(", ");
                self.value(right)
            }
            _ => self.operands(operands),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn operands_then_type(&mut self, operands: &[Value], separator: &str, ty: TypeId) -> Result {
        self.operands(operands)?;
        self.put(separator);
        self.ty(ty)
    }

    fn type_then_operands(&mut self, ty: TypeId, operands: &[Value]) -> Result {
        self.put(" ");
        self.ty(ty)?;
        self.put(",");
        self.operands(operands)
    }

    fn memory(
        &mut self,
        access: &Access,
        says_atomic: bool,
        loaded: Option<TypeId>,
        operands: &[Value],
        failure: Option<Ordering>,
    ) -> Result {
        self.put_if(says_atomic && access.atomic.is_some(), " atomic");
        self.put_if(access.volatile, " volatile");
        match loaded {
            Some(ty) => self.type_then_operands(ty, operands)?,
            None => self.operands(operands)?,
        }
        access.atomic.into_iter().for_each(|atomic| self.atomic(atomic));
        failure.into_iter().for_each(|ordering| self.word(ordering.keyword()));
        self.alignment(access.align);
        Ok(())
    }

    fn atomic(&mut self, atomic: Atomic) {
        if !atomic.scope.is_empty() {
            self.string(" syncscope(", self.module.str(atomic.scope));
            self.put(")");
        }
        self.word(atomic.ordering.keyword());
    }

    fn alignment(&mut self, align: Option<Align>) {
        align.into_iter().for_each(|align| self.number(", align ", align.bytes()));
    }

    fn alloca(&mut self, alloca: &Alloca, ty: TypeId, operands: &[Value]) -> Result {
        self.put_if(alloca.inalloca, " inalloca");
        self.put_if(alloca.swifterror, " swifterror");
        if matches!(*operands, [count] if self.type_of(count) == TypeId::I32 && self.module.as_int(count) == Some(1)) {
            self.put(" ");
            self.ty(alloca.allocated)?;
        } else {
            self.type_then_operands(alloca.allocated, operands)?;
        }
        self.alignment(alloca.align);
        let space = self.module.address_space(ty).unwrap_or(0);
        self.put_if(space != 0, ",");
        self.address_space(space, false);
        Ok(())
    }

    fn phi(&mut self, ty: TypeId, operands: &[Value]) -> Result {
        self.put(" ");
        self.ty(ty)?;
        self.put(" ");
        self.join(", ", operands.chunks(2), |printer, pair| {
            printer.put("[ ");
            printer.join(", ", pair, |printer, &operand| printer.value(operand))?;
            printer.put(" ]");
            Ok(())
        })
    }

    fn switch(&mut self, operands: &[Value]) -> Result {
        let (head, cases) = operands.split_at(operands.len().min(2));
        self.operands(head)?;
        self.put(" [");
        for case in cases.chunks(2) {
            self.put("\n   ");
            self.operands(case)?;
        }
        self.put("\n  ]");
        Ok(())
    }

    fn landing_pad(&mut self, cleanup: bool, ty: TypeId, clauses: &[Value]) -> Result {
        self.put(" ");
        self.ty(ty)?;
        self.put_if(cleanup, "\n          cleanup");
        for &clause in clauses {
            let is_filter = matches!(self.module.ty(self.type_of(clause)), Type::Array { .. });
            self.put(if is_filter { "\n          filter" } else { "\n          catch" });
            self.operands(&[clause])?;
        }
        Ok(())
    }

    /// Prints the rest of a funclet pad, `catchswitch`, `catchret` or `cleanupret`. The first operand of each is a pad.
    fn funclet(&mut self, body: &'m Body, op: &Op, operands: &[Value]) -> Result {
        let Some((&pad, rest)) = operands.split_first() else { return Ok(()) };
        self.put(if matches!(op, Op::CatchRet | Op::CleanupRet) { " from " } else { " within " });
        self.value(pad)?;
        let unwind = match *op {
            Op::CleanupRet => rest,
            Op::CatchSwitch { unwinds } => {
                let (handlers, unwind) = rest.split_at(rest.len().saturating_sub(unwinds.into()));
                self.bracketed(" [", handlers)?;
                unwind
            }
            Op::CatchRet => {
                self.put(" to");
                return self.operands(rest);
            }
            _ => {
                self.put(" [");
                self.join(", ", rest, |printer, &operand| printer.extra_argument(body, operand))?;
                self.put("]");
                return Ok(());
            }
        };
        self.put(if unwind.is_empty() { " unwind to caller" } else { " unwind" });
        self.operands(unwind)
    }
}
