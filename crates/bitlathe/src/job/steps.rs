//! What a job does to a module once it has one: passes, pruning and checks.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

use crate::error::InFile;
use crate::ir::GlobalId;
use crate::names::describe;
use crate::passes::{self, gpu};
use crate::{Error, ErrorKind, Input, Job, Module, Outcome, Pass, Reason, Result, ir, verification};

impl Job {
    /// [Reads](Self::read) an input and [finishes](Self::finish) it, as `bitlathe opt` does.
    pub fn rewrite(&self, input: Input<'_>) -> Result<Outcome> {
        self.finish(self.read(input)?)
    }

    /// Runs every step that follows linking, in the order that [`Job`] lists: from binding arguments to verifying and
    /// lowering.
    pub fn finish(&self, mut outcome: Outcome) -> Result<Outcome> {
        self.run_steps(&mut outcome).in_file(&outcome.name)?;
        Ok(outcome)
    }

    pub(super) fn prunes(&self) -> bool {
        !self.entry_points.is_empty()
    }

    fn simplifies(&self) -> bool {
        #[cfg(feature = "simplify")]
        return self.simplify || self.passes.iter().any(|pass| matches!(pass, Pass::Simplify(_)));
        #[cfg(not(feature = "simplify"))]
        false
    }

    fn run_steps(&self, outcome: &mut Outcome) -> Result<()> {
        // The names given to `--why` are looked up before any pass runs, to tell a symbol that was deleted from one
        // that was never linked.
        let asked_about: Vec<_> = self.why.iter().map(|name| outcome.module.find_global(name)).collect();
        // Simplifying can turn invalid code into valid code of an arbitrary meaning, which no later check would notice.
        if self.verify_each || (self.simplifies() && !self.skip_verify) {
            verify(outcome)?;
        }
        self.transform(outcome)?;
        if self.no_undefined {
            self.refuse_undefined(&outcome.module)?;
        }
        outcome.report.reasons.extend(self.explain(&outcome.module, &asked_about)?);
        if !self.skip_verify {
            verify(outcome)?;
        }
        #[cfg(feature = "lower")]
        self.lower(outcome)?;
        Ok(())
    }

    #[cfg(feature = "lower")]
    fn lower(&self, outcome: &mut Outcome) -> Result<()> {
        let (module, limits) = (&mut outcome.module, &self.reading.limits);
        let warnings = match self.target {
            Some(crate::Target::Llvm(release)) => crate::lower::lower(module, release, limits)?,
            Some(crate::Target::Nvvm) => crate::lower::lower_to_nvvm(module, limits)?,
            _ => return Ok(()),
        };
        outcome.warnings.extend(warnings);
        // A change of release may have given the globals new ids.
        outcome.origins = Default::default();
        if self.skip_verify { Ok(()) } else { module.verify().map_err(|faults| Error::broken_by("lowering", faults)) }
    }

    /// The steps that change the module.
    fn transform(&self, outcome: &mut Outcome) -> Result<()> {
        self.strip_and_retarget(&mut outcome.module);
        #[cfg(feature = "simplify")]
        if !self.bindings.is_empty() {
            crate::simplify::bind(&mut outcome.module, &self.bindings)?;
            self.verify_after("bind", &outcome.module)?;
        }
        for pass in &self.passes {
            self.run_pass(pass, outcome)?;
            self.verify_after(pass, &outcome.module)?;
        }
        if self.prunes() {
            passes::keep(&mut outcome.module, &self.entry_points)?;
            self.verify_after("keep", &outcome.module)?;
        }
        #[cfg(feature = "simplify")]
        if self.simplify {
            crate::simplify::simplify(&mut outcome.module, &self.entry_points, &self.reading.limits)?;
            self.verify_after("simplify", &outcome.module)?;
        }
        Ok(())
    }

    fn strip_and_retarget(&self, module: &mut Module) {
        if self.strip_debug {
            passes::strip_debug(module);
        }
        if let Some(triple) = &self.triple {
            passes::set_triple(module, triple);
        }
    }

    /// The steps of [`Job::link_only`].
    pub(super) fn run_linking_steps(&self, module: &mut Module) -> Result<()> {
        self.strip_and_retarget(module);
        if self.prunes() {
            passes::keep(module, &self.entry_points)?;
        }
        if self.no_undefined { self.refuse_undefined(module) } else { Ok(()) }
    }

    /// A step that the job asks for and [`Job::link_only`] leaves out.
    pub(super) fn step_beyond_linking(&self) -> Option<&'static str> {
        let steps = [
            (!self.passes.is_empty(), "run passes"),
            #[cfg(feature = "simplify")]
            (self.simplify || !self.bindings.is_empty(), "bind or simplify"),
            #[cfg(feature = "lower")]
            (self.target.is_some(), "write for a target"),
            (!self.why.is_empty(), "answer `why`"),
            (self.verify_each || !self.skip_verify, "verify"),
        ];
        steps.into_iter().find_map(|(is_asked_for, step)| is_asked_for.then_some(step))
    }

    /// Answers each [`Job::why`]. `linked` has the global that each name meant before any was deleted.
    fn explain(&self, module: &Module, linked: &[Option<GlobalId>]) -> Result<Vec<Reason>> {
        if self.why.is_empty() {
            return Ok(Vec::new());
        }
        let (chains, mut reasons) = (passes::KeepChains::new(module), Vec::new());
        for (name, linked) in self.why.iter().zip(linked) {
            if linked.is_some_and(|id| module.is_deleted(id)) {
                let message = format_args!("nothing keeps {}: it was linked, and then deleted", describe(name));
                return Err(Error::new(ErrorKind::NotFound, message).about([&name[..]].into_iter()));
            }
            let chain = chains.to(name)?.into_iter().map(|id| module.global_name(id).into());
            reasons.push(Reason { name: name.clone(), chain: chain.collect() });
        }
        Ok(reasons)
    }

    fn verify_after(&self, step: impl Display, module: &Module) -> Result<()> {
        if self.verify_each { module.verify().map_err(|faults| Error::broken_by(step, faults)) } else { Ok(()) }
    }

    fn run_pass(&self, pass: &Pass, outcome: &mut Outcome) -> Result<()> {
        let (module, limits) = (&mut outcome.module, &self.reading.limits);
        match pass {
            Pass::Verify => verify(outcome)?,
            Pass::Internalize => passes::internalize(module, |name| self.public_api.matches(name)),
            Pass::Strip => passes::strip_symbols(module),
            Pass::GlobalDce if self.prunes() => {
                passes::eliminate_dead_globals_except(module, &self.entry_points.kept_in(module))
            }
            Pass::GlobalDce => passes::eliminate_dead_globals(module),
            Pass::StripDeadPrototypes => passes::strip_dead_prototypes(module),
            Pass::ExpandConstExprs => ir::edit::expand_constant_expressions(module, limits)?,
            Pass::MergeGlobals(mode) => {
                let layout = gpu::merge_globals(module, *mode, limits)?;
                // If the pass runs twice, the second run finds nothing to merge. The host needs the first layout.
                if outcome.report.merged_globals.is_none() || !layout.fields.is_empty() {
                    outcome.report.merged_globals = Some(layout);
                }
            }
            #[cfg(feature = "simplify")]
            Pass::Simplify(pass) => pass.run(module, &self.entry_points, limits)?,
            Pass::Custom(custom) => custom.run(module)?,
            Pass::LowerSamplers => gpu::lower_samplers(module)?,
            Pass::OclToSpirv => gpu::ocl_to_spirv(module)?,
            Pass::NvvmReflect(answers) => {
                let answers: Vec<_> = answers.iter().map(|(key, value)| (key.as_bytes(), *value)).collect();
                gpu::nvvm_reflect(module, &answers)?;
            }
        }
        Ok(())
    }

    fn refuse_undefined(&self, module: &Module) -> Result<()> {
        let undefined = passes::undefined_symbols(module, &self.allow_undefined);
        #[cfg(feature = "spirv")]
        let undefined = {
            let is_supplied = |name: &[u8]| self.target == Some(crate::Target::Spirv) && crate::spirv::is_builtin(name);
            undefined.into_iter().filter(|symbol| !is_supplied(symbol.name())).collect::<Vec<_>>()
        };
        if undefined.is_empty() {
            return Ok(());
        }
        let lines = undefined.iter().map(|it| format!("\n  {}, used by {}", describe(it.name()), describe(it.user())));
        let message = format!("undefined symbols:{}", lines.collect::<String>());
        Err(Error::new(ErrorKind::Undefined, message).about(undefined.iter().map(|symbol| symbol.name())))
    }
}

fn verify(outcome: &mut Outcome) -> Result<()> {
    verification::verify(&mut outcome.module, &mut outcome.warnings, |global| outcome.origins.of(global))
}
