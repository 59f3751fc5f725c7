//! The tools with which a rule rewrites one call.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Builder, Editor};
use bitlathe_ir::{
    AttachmentsId, Attr, AttrsId, Call, CastOp, Const, Dialect, Flags, Global, GlobalId, IdSet, Inst, InstId,
    Intrinsic, Module, Op, Pointers, Release, ReleaseRange, Signature, Slot, StrId, Type, TypeId, Value,
};
use hashbrown::HashMap;

use crate::raise::local_names::FreshNames;

/// What the new call takes over from the old one, besides its debug location. Each rule keeps what LLVM keeps.
#[derive(Clone, Copy)]
pub(in crate::raise) struct Carried {
    pub(in crate::raise) name: bool,
    pub(in crate::raise) attributes: bool,
    /// The attachments, and whether it is a tail call.
    pub(in crate::raise) hints: bool,
}

impl Carried {
    pub(in crate::raise) const NOTHING: Self = Self { name: false, attributes: false, hints: false };
    pub(in crate::raise) const NAME: Self = Self { name: true, ..Self::NOTHING };
    pub(in crate::raise) const EVERYTHING: Self = Self { name: true, attributes: true, hints: true };
}

/// The release from which LLVM gives the calls that replace an old one its fast-math flags.
const KEEPS_FAST_MATH: Release = Release::major(23);

/// The declarations that rules have asked for.
#[derive(Default)]
pub(in crate::raise) struct Declarations {
    pub(in crate::raise) by_name: HashMap<StrId, GlobalId>,
    /// New declarations and their names. They stay nameless until the body is done, because a lazy source may have a
    /// declaration of that name which it has not decoded yet.
    pub(in crate::raise) unnamed: Vec<(GlobalId, StrId)>,
    pub(in crate::raise) added: IdSet<GlobalId>,
}

impl Declarations {
    pub(in crate::raise) fn was_added(&self, id: GlobalId) -> bool {
        self.added.contains(id)
    }
}

/// What the calls of one body share while they are rewritten.
pub(in crate::raise) struct BodyRewrite<'d> {
    pub(in crate::raise) target: Dialect,
    pub(in crate::raise) declarations: &'d mut Declarations,
    pub(in crate::raise) names: FreshNames,
    /// The calls that gave way to another value. All are replaced at once, which takes linear time even along a chain.
    pub(in crate::raise) replaced: Vec<(InstId, Value)>,
}

/// One call of an old intrinsic. New instructions go in front of it.
pub(in crate::raise) struct Rewriter<'r, 'm> {
    editor: &'r mut Editor<'m>,
    target: Dialect,
    declarations: &'r mut Declarations,
    names: &'r mut FreshNames,
    replaced: &'r mut Vec<(InstId, Value)>,
    inst: InstId,
    call: Call,
    old: GlobalId,
    old_name: StrId,
    /// The arguments and the signature that [`finish_as_call`](Self::finish_as_call) will use. They start as the old.
    pub(in crate::raise) args: Vec<Value>,
    pub(in crate::raise) params: Vec<TypeId>,
    pub(in crate::raise) result: TypeId,
    variadic: bool,
    /// The attributes of the call, which move along when arguments are removed.
    attrs: AttrsId,
}

/// Looking at the call.
impl<'r, 'm> Rewriter<'r, 'm> {
    /// Returns `None` unless `inst` is a plain call that suits the signature of `old`.
    pub(in crate::raise) fn new(
        editor: &'r mut Editor<'m>,
        body: &'r mut BodyRewrite<'_>,
        inst: InstId,
        (old, old_name): (GlobalId, StrId),
    ) -> Option<Self> {
        let (Op::Call(call), module) = (editor.body().inst(inst).op, editor.module()) else { return None };
        let Signature { result, params, variadic } = module.signature(call.signature)?;
        let args = editor.body().call_args(module, inst).to_vec();
        let is_plain = call.form.successor_count() == 0 && call.signature == module.global(old).value_type();
        if !is_plain || args.len() < params.len() || result != editor.body().inst(inst).ty {
            return None;
        }
        let (params, attrs, target) = (params.to_vec(), call.attrs, body.target);
        let (declarations, names, replaced) = (&mut *body.declarations, &mut body.names, &mut body.replaced);
        Some(Self {
            editor,
            target,
            declarations,
            names,
            replaced,
            inst,
            call,
            old,
            old_name,
            args,
            params,
            result,
            variadic,
            attrs,
        })
    }

    pub(in crate::raise) fn module(&mut self) -> &mut Module {
        self.editor.module_mut()
    }

    pub(in crate::raise) fn editor(&mut self) -> &mut Editor<'m> {
        self.editor
    }

    /// Whether the call is raised to one of `releases`.
    pub(in crate::raise) fn reaches(&self, releases: ReleaseRange) -> bool {
        releases.contains(self.target.release())
    }

    pub(in crate::raise) fn old_name(&self) -> &[u8] {
        self.editor.module().str(self.old_name)
    }

    pub(in crate::raise) fn name_contains(&self, part: &str) -> bool {
        self.old_name().windows(part.len()).any(|window| window == part.as_bytes())
    }

    pub(in crate::raise) fn arg(&self, position: usize) -> Option<Value> {
        self.args.get(position).copied()
    }

    /// The value of an argument that must be an integer constant.
    pub(in crate::raise) fn literal(&self, position: usize) -> Option<u64> {
        self.editor.module().as_int(self.arg(position)?)
    }

    pub(in crate::raise) fn is_used(&self) -> bool {
        self.editor.uses(self.inst).next().is_some()
    }
}

/// Adding instructions.
impl<'m> Rewriter<'_, 'm> {
    pub(in crate::raise) fn build(&mut self) -> Builder<'_, 'm> {
        self.editor.before(self.inst)
    }

    /// Converts a value. The conversion of a constant is a constant, as it is for LLVM's builder.
    pub(in crate::raise) fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        match (op, self.editor.module().as_int(value)) {
            _ if self.editor.type_of(value) == ty => value,
            (CastOp::ZExt | CastOp::Trunc, Some(number)) => self.module().int(ty, number),
            (CastOp::BitCast | CastOp::AddrSpaceCast, _) if value.is_constant() => {
                self.module().intern_const(ty, Const::Expr(Op::Cast(op, Flags::empty()), &[value]))
            }
            (CastOp::FpExt | CastOp::FpTrunc, _) => {
                let op = Op::Cast(op, self.fast_math_flags(ty));
                self.build().insert(op, ty, &[value]).into()
            }
            _ => self.build().cast(op, value, ty),
        }
    }

    /// `pointer` as a pointer to `pointee`. A cast is needed only if pointers will stay typed.
    pub(in crate::raise) fn pointer_to(&mut self, pointee: TypeId, pointer: Value) -> Option<Value> {
        let space = self.editor.module().address_space(self.editor.type_of(pointer))?;
        let ty = self.module().pointer_type(pointee, space);
        Some(if self.target.pointers() == Pointers::Typed { self.cast(CastOp::BitCast, pointer, ty) } else { pointer })
    }

    /// Gives a new instruction the name that LLVM gives it.
    pub(in crate::raise) fn named(&mut self, value: Value, stem: &str) -> Value {
        // A cast that had nothing to do gives back an argument, which keeps its name.
        if !self.args.contains(&value) {
            self.names.give(self.editor, value, stem);
        }
        value
    }

    /// The full name of the intrinsic `llvm.{stem}` when it is overloaded on `types`.
    pub(in crate::raise) fn mangle(&self, stem: &str, types: &[TypeId]) -> Vec<u8> {
        let mut name = [b"llvm.", stem.as_bytes()].concat();
        for &ty in types {
            name.push(b'.');
            match self.editor.module().address_space(ty).filter(|_| self.target.pointers() == Pointers::Opaque) {
                Some(space) => name.extend(alloc::format!("p{space}").bytes()),
                None => _ = self.editor.module().mangle_type(ty, &mut name),
            }
        }
        name
    }

    /// Adds a call of the intrinsic `llvm.{stem}`, overloaded on `overloads`.
    pub(in crate::raise) fn call(&mut self, stem: &str, overloads: &[TypeId], result: TypeId, args: &[Value]) -> Value {
        let params: Vec<TypeId> = args.iter().map(|&arg| self.editor.type_of(arg)).collect();
        let signature = self.module().function_type(result, &params);
        let callee = self.declare(&self.mangle(stem, overloads), signature);
        let call = self.plain_call(signature, result);
        self.build().call_with(call, callee.into(), args)
    }

    fn plain_call(&self, signature: TypeId, result: TypeId) -> Call {
        let mut call = Call::new(signature);
        call.flags = self.fast_math_flags(result);
        call
    }

    /// The flags that a new instruction with a result of type `ty` takes over from the call.
    fn fast_math_flags(&self, ty: TypeId) -> Flags {
        let is_float = self.editor.module().float_kind(self.editor.module().scalar_type(ty)).is_some();
        if is_float && self.target.release() >= KEEPS_FAST_MATH { self.call.flags } else { Flags::empty() }
    }

    /// The table of intrinsics has no attributes for those of targets, so these keep what the old declaration had.
    fn declare(&mut self, name: &[u8], signature: TypeId) -> GlobalId {
        let (module, text) = (self.editor.module_mut(), name);
        let (name, old) = (module.intern_str(text), *module.global(self.old));
        *self.declarations.by_name.entry(name).or_insert_with(|| {
            let mut new = Global::function(StrId::EMPTY, signature).in_address_space(old.address_space());
            new.attrs = match Intrinsic::from_name(text).and_then(|known| known.attrs(self.target.release())) {
                Some(attrs) => {
                    attrs.into_iter().fold(AttrsId::EMPTY, |list, (slot, attr)| module.with_attrs(list, slot, &[attr]))
                }
                None => {
                    module.filter_attrs(old.attrs, |slot, _| slot == Slot::Function || signature == old.value_type())
                }
            };
            let id = module.add_global(new);
            self.declarations.added.insert(id);
            self.declarations.unnamed.push((id, name));
            id
        })
    }
}

/// Changing the arguments.
impl Rewriter<'_, '_> {
    /// The attributes of the later arguments do not move along, so the new call must not keep them.
    pub(in crate::raise) fn insert_zero(&mut self, position: usize, ty: TypeId) {
        let zero = self.module().zero(ty);
        self.args.insert(position, zero);
        self.params.insert(position, ty);
    }

    pub(in crate::raise) fn remove_argument(&mut self, position: usize) -> Option<()> {
        self.params.get(position)?;
        self.args.remove(position);
        self.params.remove(position);
        let (module, removed) = (self.editor.module_mut(), position as u32);
        let moved = module.attrs(self.attrs).iter().take(self.args.len() + 3).filter_map(|&(slot, set)| match slot {
            Slot::Param(position) if position == removed => None,
            Slot::Param(position) if position > removed => Some((Slot::Param(position - 1), set)),
            _ => Some((slot, set)),
        });
        self.attrs = module.intern_attrs(&moved.collect::<Vec<_>>());
        Some(())
    }
}

/// Ending the rewrite. Each of these returns `Some`, so that a rule can end with it.
impl Rewriter<'_, '_> {
    /// Makes this a call of `name`, with the arguments and the signature as they now are, and with `attrs` added.
    ///
    /// If the type of the result has changed, the users get a cast back to the old type.
    pub(in crate::raise) fn finish_as_call(
        &mut self,
        name: &[u8],
        carried: Carried,
        attrs: &[(Slot, Attr)],
    ) -> Option<()> {
        let signature = Signature { result: self.result, params: &self.params, variadic: self.variadic };
        let signature = self.editor.module_mut().intern_type(Type::Function(signature));
        let callee = self.declare(name, signature);
        let mut call = self.plain_call(signature, self.result);
        if carried.attributes {
            call.attrs = self.attrs;
        }
        if carried.hints && carried.attributes {
            (call.conv, call.flags) = (self.call.conv, self.call.flags);
        }
        if carried.hints {
            call.form = self.call.form;
        }
        for &(slot, attr) in attrs {
            call.attrs = self.module().with_attrs(call.attrs, slot, &[attr]);
        }
        // A bundle can carry meaning, such as the convergence token of a barrier, so it stays where LLVM would drop it.
        call.bundles = self.call.bundles;
        let bundled = self.editor.module().call_operands(&self.call, self.editor.body().operands(self.inst))?.bundled;
        let operands = [&[callee.into()], &self.args[..], bundled].concat();

        let Inst { ty: old_result, attachments, .. } = *self.editor.body().inst(self.inst);
        let own_name = self.editor.module().str(self.editor.body().name(self.inst.into())).to_vec();
        self.editor.set_name(self.inst, "");
        let new = if self.result == old_result {
            self.editor.inst_mut(self.inst).op = Op::Call(call);
            self.editor.set_operands(self.inst, &operands);
            self.inst
        } else {
            let result = self.result;
            self.build().insert(Op::Call(call), result, &operands)
        };
        self.editor.inst_mut(new).attachments = if carried.hints { attachments } else { AttachmentsId::EMPTY };
        if carried.name && self.result != TypeId::VOID {
            self.editor.set_name(new, own_name);
        }
        if new != self.inst && self.result != TypeId::VOID {
            let is_pointer = self.editor.module().address_space(old_result).is_some();
            let op = if is_pointer { CastOp::AddrSpaceCast } else { CastOp::BitCast };
            let old_form = self.cast(op, new.into(), old_result);
            return self.finish_as(old_form);
        }
        Some(())
    }

    /// Gives the users of the call another value, and erases the call.
    pub(in crate::raise) fn finish_as(&mut self, value: Value) -> Option<()> {
        (self.editor.type_of(value) == self.editor.body().inst(self.inst).ty)
            .then(|| self.replaced.push((self.inst, value)))
    }

    /// Moves the name of the call to an instruction that replaces it.
    pub(in crate::raise) fn pass_name_to(&mut self, value: Value) {
        let name = self.editor.module().str(self.editor.body().name(self.inst.into())).to_vec();
        self.editor.set_name(self.inst, "");
        self.editor.set_name(value, name);
    }

    pub(in crate::raise) fn erase(&mut self) -> Option<()> {
        self.editor.erase(self.inst);
        Some(())
    }
}
