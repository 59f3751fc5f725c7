//! The verifier: [`Module::verify`] lists the faults for which LLVM would refuse a module or strip its debug info.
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
//! [`Module::verify_function`] checks one function, for a pass that wants to check its own work as it goes.
//!
//! # How it works
//! 1. Each type, global and constant is examined once, and the results go into tables that later checks only read.
//! 2. Each global is checked, with its body. With the `parallel` feature, a large module is shared among threads.
//! 3. The rules that span the module are checked, and all metadata that step 2 met is walked once.

mod aliases;
mod asm;
mod attachments;
mod attr_kinds;
mod attr_values;
mod attributes;
mod body;
mod calls;
mod cause;
mod checker;
mod constant_facts;
mod constants;
mod context;
mod conventions;
mod debug;
mod flow;
mod funclets;
mod globals;
mod intrinsics;
mod known_intrinsics;
mod memory;
mod mentions;
mod misfits;
mod module_flags;
mod node_contents;
mod operations;
mod pads;
mod position;
mod prepare;
mod release;
mod report;
mod type_facts;
mod types;

use alloc::vec::Vec;

pub use report::{Fault, Faults};

use crate::{Body, GlobalId, Module, parallel};
use cause::{FaultLists, FaultSite};
use checker::GlobalChecker;
use context::VerifyContext;
use debug::roots::MetadataRoots;

impl Module {
    /// Checks the module by the rules of its release, in time near-linear in its size.
    ///
    /// Debug info is checked only at `Debug Info Version` 3, since LLVM drops any other version without checking it.
    ///
    /// # Errors
    /// Lists the faults. See [`Faults::only_debug_info`] for those that need not be fatal.
    pub fn verify(&self) -> Result<(), Faults> {
        let mut findings = FaultLists::default();
        let cx = prepare::for_module(self, &mut findings);

        let globals: Vec<GlobalId> = self.globals().collect();
        let work = |&id: &GlobalId| self.body(id).map_or(0, Body::inst_count);
        let mut roots = MetadataRoots::default();
        for (found, met) in parallel::map_runs(&globals, work, |run| check_globals(&cx, run)) {
            findings.append(found);
            roots.append(met);
        }

        aliases::check_cycles(self, &mut findings);
        module_flags::check(&cx, &mut findings);
        debug::walk::check_module(&cx, roots, &mut findings);
        misfits::check_module(&cx, &mut findings);
        Faults::describe(self, findings)
    }

    /// Checks one function: its header, its body, and the types, constants and metadata that it uses.
    ///
    /// Only what the function mentions is examined, so this is cheap enough to call after each change to a function.
    /// It leaves out the rules that span the module, such as those on module flags, and the debug info behind the
    /// function's own locations and variables, such as their types. [`verify`](Self::verify) checks those.
    ///
    /// ```
    /// # #[cfg(feature = "text")] {
    /// let module = bitlathe_ir::text::parse(b"
    ///     define i32 @good() { ret i32 0 }
    ///     define i32 @bad() { ret void }")?;
    /// module.verify_function(module.find_global("good").unwrap())?;
    ///
    /// let faults = module.verify_function(module.find_global("bad").unwrap()).unwrap_err();
    /// assert_eq!(format!("{faults:?}"), "Faults(in @bad: the returned value has type void, not i32)");
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Lists the faults, as [`verify`](Self::verify) does.
    pub fn verify_function(&self, function: GlobalId) -> Result<(), Faults> {
        let mut findings = FaultLists::default();
        let cx = prepare::for_global(self, function, &mut findings);
        let (found, roots) = check_globals(&cx, &[function]);
        findings.append(found);
        debug::walk::check_function(&cx, function, &roots, &mut findings);
        findings.misfits.iter_mut().for_each(|misfit| misfit.global = Some(function));
        Faults::describe(self, findings)
    }
}

/// Checks some globals with their bodies. Gives the faults, and the metadata that is still to be checked.
fn check_globals(cx: &VerifyContext<'_>, globals: &[GlobalId]) -> (FaultLists, MetadataRoots) {
    let mut checker = GlobalChecker::new(cx);
    for &id in globals {
        checker.note_global_misfits(id);
        let check = checker.check_global(id);
        checker.findings.fatal(FaultSite::global(id), check);
        checker.check_global_attachments(id);
        if let Some(body) = cx.module.body(id) {
            checker.check_body(id, body);
        }
    }
    checker.findings.note_misfit(FaultSite::default(), checker.attributes.misfit);
    (checker.findings, checker.debug.roots)
}
