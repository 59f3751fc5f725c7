//! The rules on aliases and ifuncs: what they may point to, and that aliases form no cycle.

use alloc::vec;

use hashbrown::HashMap;

use super::cause::{Check, FaultLists, FaultSite, cause, ensure, same_type};
use super::constant_facts::Holds;
use super::context::VerifyContext;
use super::release::{Allowance, Rule};
use super::type_facts::TypeClass;
use crate::{Const, GlobalId, GlobalKind, Linkage, Module, Value, ValueKind};

/// How many aliases are followed from an ifunc to its resolver. A longer chain is accepted unchecked, because following
/// it for every ifunc could take quadratic time. Real chains have one alias at most.
const MAX_ALIASES_TO_RESOLVER: usize = 16;

impl VerifyContext<'_> {
    pub(super) fn check_alias(&self, id: GlobalId, target: Option<Value>) -> Check {
        let (module, alias) = (self.module, self.module.global(id));
        let target = target.ok_or_else(|| cause!("the alias has no target"))?;
        ensure!(alias.linkage != Linkage::ExternWeak, "an alias cannot be `extern_weak`");
        self.check_initializer(target)?;
        same_type("the target", module.type_of(target), alias.pointer_type())?;
        let is_copy = alias.linkage == Linkage::AvailableExternally;
        if is_copy {
            self.require(Allowance::AvailableExternallyAliases, "an `available_externally` alias")?;
        }
        let is_defined = match target.kind() {
            ValueKind::Global(target) => {
                let global = module.global(target);
                let is_weak_alias = matches!(global.kind, GlobalKind::Alias(_)) && global.linkage.is_interposable();
                ensure!(
                    !(is_weak_alias && self.enforces(Rule::AliasesNeedDefinitions)),
                    "an alias cannot point to {}, which a link may replace",
                    target
                );
                ensure!(
                    !is_copy || global.linkage == Linkage::AvailableExternally,
                    "an `available_externally` alias needs a target of that linkage"
                );
                is_copy || !self.is_defined_elsewhere(target)
            }
            ValueKind::Const(target) if matches!(module.constant(target), Const::Expr(..)) => {
                is_copy || !self.constants.holds(target).contains(Holds::DECLARATION)
            }
            _ => return Err(cause!("an alias must point to a global or an expression")),
        };
        ensure!(is_defined || !self.enforces(Rule::AliasesNeedDefinitions), "an alias must point to a definition");
        Ok(())
    }

    pub(super) fn check_ifunc(&self, id: GlobalId, resolver: Option<Value>) -> Check {
        let (module, ifunc) = (self.module, self.module.global(id));
        let resolver = resolver.ok_or_else(|| cause!("the ifunc has no resolver"))?;
        self.check_initializer(resolver)?;
        if !self.enforces(Rule::ResolversAreFunctions) {
            return Ok(());
        }
        ensure!(
            module.address_space(module.type_of(resolver)) == Some(ifunc.address_space()),
            "the resolver must be in the ifunc's address space"
        );
        let mut chain =
            core::iter::successors(Some(resolver), |&value| aliasee(module, module.strip_pointer_casts(value)));
        let Some(end) = chain.by_ref().take(MAX_ALIASES_TO_RESOLVER).last().filter(|_| chain.next().is_none()) else {
            return Ok(());
        };
        let function = module.strip_pointer_casts(end).as_global().filter(|&id| module.global(id).is_function());
        if function.is_none() && end.as_const().is_some() && !self.enforces(Rule::ResolversAreNoExpressions) {
            return Ok(());
        }
        let function = function.ok_or_else(|| cause!("the resolver must be a function"))?;
        if self.enforces(Rule::ResolversAreDefined) {
            ensure!(
                !matches!(ifunc.linkage, Linkage::ExternWeak | Linkage::AvailableExternally),
                "an ifunc cannot be `{}`",
                ifunc.linkage.keyword()
            );
            ensure!(!self.is_defined_elsewhere(function), "the resolver must be a definition");
        }
        let returns_pointer = module
            .signature(module.global(function).value_type())
            .is_some_and(|signature| self.types[signature.result].is_scalar(TypeClass::Pointer));
        ensure!(returns_pointer || !self.enforces(Rule::ResolversReturnPointers), "the resolver must return a pointer");
        Ok(())
    }
}

fn aliasee(module: &Module, value: Value) -> Option<Value> {
    match module.global(value.as_global()?).kind {
        GlobalKind::Alias(target) => target,
        _ => None,
    }
}

enum SearchStep {
    Enter(Value),
    Leave(Value),
}

/// Finds cycles of aliases, with one depth-first search through all aliases and the constant expressions between them.
pub(super) fn check_cycles(module: &Module, findings: &mut FaultLists) {
    let mut is_open: HashMap<Value, bool> = HashMap::new();
    for root in module.globals().filter(|&id| aliasee(module, id.into()).is_some()) {
        let mut steps = vec![SearchStep::Enter(root.into())];
        let mut has_cycle = false;
        while let Some(step) = steps.pop() {
            match step {
                SearchStep::Leave(value) => _ = is_open.insert(value, false),
                SearchStep::Enter(value) => match is_open.get(&value) {
                    Some(&open) => has_cycle |= open,
                    None => {
                        is_open.insert(value, true);
                        steps.push(SearchStep::Leave(value));
                        let operands = module.as_constant(value).map_or(&[][..], |constant| constant.operands());
                        steps
                            .extend(aliasee(module, value).iter().chain(operands).map(|&next| SearchStep::Enter(next)));
                    }
                },
            }
        }
        if has_cycle {
            findings.fatal(FaultSite::global(root), Err(cause!("aliases form a cycle")));
        }
    }
}
