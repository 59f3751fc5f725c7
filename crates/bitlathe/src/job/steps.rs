//! What a job does to a module once it has one: passes, pruning and checks.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::error::InFile;
use crate::names::describe;
use crate::passes::{self, gpu};
use crate::{Error, ErrorKind, Input, Job, Module, Outcome, Pass, Reason, Result, Warning, ir};

impl Job {
    /// [Reads](Self::read) an input and [finishes](Self::finish) it, as `bitlathe opt` does.
    pub fn rewrite(&self, input: Input<'_>) -> Result<Outcome> {
        self.finish(self.read(input)?)
    }

    /// Runs the passes, keeps what is to be kept, looks for undefined symbols, and verifies.
    pub fn finish(&self, mut outcome: Outcome) -> Result<Outcome> {
        self.run_steps(&mut outcome).in_file(&outcome.name)?;
        Ok(outcome)
    }

    pub(super) fn prunes(&self) -> bool {
        self.keep_kernels || !self.keep.is_empty()
    }

    fn run_steps(&self, outcome: &mut Outcome) -> Result<()> {
        let linked: Vec<_> = self.why.iter().map(|name| outcome.module.find_global(name)).collect();
        if self.strip_debug {
            passes::strip_debug(&mut outcome.module);
        }
        if let Some(triple) = &self.triple {
            passes::set_triple(&mut outcome.module, triple);
        }
        for pass in &self.passes {
            self.run_pass(pass, outcome)?;
        }
        if self.prunes() {
            passes::keep(&mut outcome.module, self.keep_kernels, &self.keep)?;
        }
        if self.no_undefined {
            self.refuse_undefined(&outcome.module)?;
        }
        for (name, linked) in self.why.iter().zip(linked) {
            if linked.is_some_and(|id| outcome.module.is_deleted(id)) {
                let message = format_args!("nothing keeps {}: it was linked, and then deleted", describe(name));
                return Err(Error::new(ErrorKind::NotFound, message).about([&name[..]].into_iter()));
            }
            let chain = passes::why(&outcome.module, name)?.into_iter().map(|id| outcome.module.global_name(id).into());
            outcome.report.reasons.push(Reason { chain: chain.collect() });
        }
        if self.skip_verify { Ok(()) } else { verify(outcome) }
    }

    fn run_pass(&self, pass: &Pass, outcome: &mut Outcome) -> Result<()> {
        let (module, limits) = (&mut outcome.module, &self.reading.limits);
        match pass {
            Pass::Verify => verify(outcome)?,
            Pass::Internalize => {
                passes::internalize(module, |name| self.public_api.iter().any(|api| api.matches(name)))
            }
            Pass::GlobalDce => passes::eliminate_dead_globals(module),
            Pass::StripDeadPrototypes => passes::strip_dead_prototypes(module),
            Pass::ExpandConstExprs => ir::edit::expand_constant_expressions(module, limits)?,
            Pass::MergeGlobals(mode) => {
                outcome.report.merged_globals = Some(gpu::merge_globals(module, *mode, limits)?)
            }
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
        if undefined.is_empty() {
            return Ok(());
        }
        let lines = undefined.iter().map(|it| format!("\n  {}, used by {}", describe(it.name()), describe(it.user())));
        let message = format!("undefined symbols:{}", lines.collect::<String>());
        Err(Error::new(ErrorKind::Undefined, message).about(undefined.iter().map(|symbol| symbol.name())))
    }
}

fn verify(outcome: &mut Outcome) -> Result<()> {
    match outcome.module.verify() {
        Err(faults) if faults.only_debug_info() => {
            passes::strip_debug(&mut outcome.module);
            outcome.warnings.push(Warning::debug_info_stripped(&faults));
            Ok(outcome.module.verify()?)
        }
        verdict => Ok(verdict?),
    }
}
