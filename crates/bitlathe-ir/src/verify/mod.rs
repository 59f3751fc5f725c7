//! The verifier: [`Module::verify`] lists what LLVM would refuse in a module, or strip its debug info for.
//!
//! ```
//! use bitlathe_ir::{Body, Dialect, Global, Inst, Module, Op, TypeId};
//!
//! let mut module = Module::new(Dialect::default());
//! let (name, signature) = (module.intern_str("f"), module.function_type(TypeId::I32, &[]));
//! let function = module.add_global(Global::function(name, signature));
//! let mut body = Body::new(signature);
//! let entry = body.append_block();
//! let ret = body.append(entry, Inst::new(Op::Ret, TypeId::VOID), &[]);
//! module.set_body(function, body);
//!
//! let faults = module.verify().unwrap_err();
//! let fault = faults.iter().next().unwrap();
//! assert_eq!(fault.message(), "the returned value has type void, not i32");
//! assert_eq!((fault.global(), fault.inst()), (Some(function), Some(ret)));
//! ```
//!
//! The work has three steps. `context` sums up each type, global and constant once. Workers then check globals and
//! their bodies against it, in parallel where that is enabled. Last come the rules that span the module, and one walk
//! of the metadata that the workers met.

mod aliases;
mod asm;
mod attachments;
mod attributes;
mod body;
mod calls;
mod cause;
mod constants;
mod context;
mod conventions;
mod debug;
mod dominators;
mod flags;
mod flow;
mod globals;
mod intrinsics;
mod memory;
mod operations;
mod pads;
mod release;
mod report;
mod types;
mod worker;

use alloc::vec::Vec;

pub use report::{Fault, Faults};

use crate::{Body, GlobalId, Module, parallel};
use cause::Findings;
use context::Context;
use worker::Worker;

impl Module {
    /// Checks the module by the rules of its release, in time near-linear in its size.
    ///
    /// Debug info is checked only at `Debug Info Version` 3, since LLVM drops any other unread.
    ///
    /// # Errors
    /// Lists the faults. See [`Faults::only_debug_info`] for those that need not be fatal.
    pub fn verify(&self) -> Result<(), Faults> {
        let mut findings = Findings::default();
        let cx = Context::new(self, &mut findings);

        let globals: Vec<GlobalId> = self.globals().collect();
        let work = |&id: &GlobalId| self.body(id).map_or(0, Body::inst_count);
        let mut roots = debug::Roots::default();
        for (found, met) in parallel::map_runs(&globals, work, |run| Worker::run(&cx, run)) {
            findings.append(found);
            roots.append(met);
        }

        aliases::check_cycles(self, &mut findings);
        flags::check(&cx, &mut findings);
        debug::check(&cx, roots, &mut findings);
        if findings.is_empty() { Ok(()) } else { Err(Faults::describe(self, findings)) }
    }

    /// Checks one function: its header, its body, and the constants that the body uses.
    ///
    /// # Errors
    /// Lists the faults, as [`verify`](Self::verify) does.
    pub fn verify_function(&self, function: GlobalId) -> Result<(), Faults> {
        let mut findings = Findings::default();
        let cx = Context::new(self, &mut findings);
        findings.append(Worker::run(&cx, &[function]).0);
        if findings.is_empty() { Ok(()) } else { Err(Faults::describe(self, findings)) }
    }
}
