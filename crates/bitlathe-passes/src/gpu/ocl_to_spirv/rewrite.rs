//! Carries out a plan: declares the new callees, and changes the calls.

use alloc::format;
use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{
    AttrsId, CallConv, CallForm, Global, GlobalId, GlobalKind, InstId, Keyed, Module, Op, Slot, TypeId, Value,
};
use hashbrown::HashMap;

use super::barrier;
use super::plan::{NewCallee, RewriteStep};

pub(super) struct CallRewriter {
    /// Each new callee, and how many arguments carry over to it.
    callees: Vec<(GlobalId, usize)>,
}

impl CallRewriter {
    pub(super) fn declare(module: &mut Module, callees: Vec<NewCallee>) -> Self {
        let mut families: HashMap<&[u8], SymbolFamily, Keyed> = HashMap::default();
        let mut declared = Vec::new();
        for callee in &callees {
            declared.push((families.entry(&callee.symbol).or_default().find_or_declare(module, callee), callee.kept));
        }
        Self { callees: declared }
    }

    pub(super) fn apply(&self, editor: &mut Editor<'_>, steps: &[RewriteStep]) {
        for step in steps {
            match *step {
                RewriteStep::Call { inst, model, callee } => {
                    let args = editor.body().call_args(editor.module(), model)[..self.callees[callee].1].to_vec();
                    self.redirect(editor, inst, model, callee, &args);
                }
                RewriteStep::Barrier { inst, callee } => {
                    let old_args = editor.body().call_args(editor.module(), inst).to_vec();
                    let args = barrier::arguments(&mut editor.before(inst), &old_args);
                    self.redirect(editor, inst, inst, callee, &args);
                }
                RewriteStep::Erase { .. } => {}
            }
        }
        // Erasing comes last, because an erased call may be the model of other calls.
        let mut replaced = Vec::new();
        for step in steps {
            match *step {
                RewriteStep::Erase { inst, replacement: Some(replacement) } => {
                    replaced.push((inst, replacement.into()))
                }
                RewriteStep::Erase { inst, replacement: None } => editor.erase(inst),
                RewriteStep::Call { .. } | RewriteStep::Barrier { .. } => {}
            }
        }
        editor.replace_all(replaced);
    }

    /// Makes `inst` a call of a new callee, with the attributes, bundles and attachments of `model`.
    fn redirect(&self, editor: &mut Editor<'_>, inst: InstId, model: InstId, callee: usize, args: &[Value]) {
        let ((callee, kept), made_like) = (self.callees[callee], *editor.body().inst(model));
        let Op::Call(mut call) = made_like.op else { return };
        let bundled = editor.module().call_operands(&call, editor.body().operands(model)).map(|split| split.bundled);
        let operands = [&[callee.into()], args, bundled.unwrap_or_default()].concat();

        let global = *editor.module().global(callee);
        call.signature = global.value_type();
        call.conv = global.as_function().map_or(CallConv::SPIR_FUNC, |function| function.conv);
        call.attrs = kept_attrs(editor.module_mut(), call.attrs, kept);
        if call.form == CallForm::MustTail {
            // A `musttail` call must have the caller's own signature, which the new callee may not have.
            call.form = CallForm::Tail;
        }
        editor.inst_mut(inst).op = Op::Call(call);
        editor.inst_mut(inst).attachments = made_like.attachments;
        editor.set_operands(inst, &operands);
    }
}

/// The functions named `symbol`, `symbol.1`, `symbol.2` and so on, up to the first suffix not yet looked at.
///
/// Overloads that differ only in their result have one mangled name, so all but the first need a suffix.
#[derive(Default)]
struct SymbolFamily {
    by_type: HashMap<TypeId, GlobalId>,
    next_suffix: usize,
}

impl SymbolFamily {
    fn find_or_declare(&mut self, module: &mut Module, callee: &NewCallee) -> GlobalId {
        let signature = module.function_type(callee.overload.result, &callee.overload.params);
        loop {
            if let Some(&known) = self.by_type.get(&signature) {
                return known;
            }
            let name = match self.next_suffix {
                0 => callee.symbol.clone(),
                suffix => [&callee.symbol, format!(".{suffix}").as_bytes()].concat(),
            };
            self.next_suffix += 1;
            let holder = module.find_global(&name).unwrap_or_else(|| declare(module, &name, signature, callee));
            if module.global(holder).is_function() {
                self.by_type.entry(module.global(holder).value_type()).or_insert(holder);
            }
        }
    }
}

fn declare(module: &mut Module, name: &[u8], signature: TypeId, callee: &NewCallee) -> GlobalId {
    let old = *module.global(callee.old);
    let mut global = Global::function(module.intern_str(name), signature).in_address_space(old.address_space());
    if let GlobalKind::Function(function) = &mut global.kind {
        function.conv = CallConv::SPIR_FUNC;
    }
    // A call through a cast may have other types than the old callee, whose attributes might not be valid for them.
    let fits = module.signature(old.value_type()).is_some_and(|old| {
        old.result == callee.overload.result && old.params.iter().zip(&callee.overload.params).all(|(a, b)| a == b)
    });
    global.attrs = match fits {
        true => kept_attrs(module, old.attrs, callee.kept),
        false => module.filter_attrs(old.attrs, |slot, _| slot == Slot::Function),
    };
    module.add_global(global)
}

/// The attributes of the function, the result and the first `kept` parameters.
fn kept_attrs(module: &mut Module, attrs: AttrsId, kept: usize) -> AttrsId {
    module.filter_attrs(attrs, |slot, _| !matches!(slot, Slot::Param(position) if position as usize >= kept))
}
