//! Putting the padded twin of a type wherever the type describes memory: in variables, stack slots, address
//! computations, `byval` and its kin, and loads and stores of whole aggregates.

use alloc::vec;
use alloc::vec::Vec;

use bitlathe_ir::edit::GrowthBudget;
use bitlathe_ir::{
    AttachmentsId, Attr, AttrKind, AttrsId, Body, Const, ConstId, Gep, GlobalId, IdMap, InstId, Limits, Module, Op,
    Pointers, Type, TypeId, Value,
};
use bitlathe_passes::Result;

use super::padded::{PaddedTypes, Twin};
use crate::refusal::refusal;

/// The path to one member in an aggregate, the path to the same member in the aggregate's twin, and its type.
type Leaf = (Vec<u64>, Vec<u64>, TypeId);

struct Repadding {
    types: PaddedTypes,
    attrs: IdMap<AttrsId, Option<AttrsId>>,
    budget: GrowthBudget,
}

pub(super) fn use_padded_types(module: &mut Module, types: PaddedTypes, limits: &Limits) -> Result<()> {
    let mut this = Repadding { types, attrs: IdMap::default(), budget: GrowthBudget::new(limits) };
    let steps_over_twin = |module: &Module, id| matches!(module.constant(id), Const::Expr(Op::Gep(gep), _) if !matches!(this.types.twins[gep.source], Twin::Unneeded));
    module.rewrite_constants(steps_over_twin, |module, ty, contents| -> Result<Value> {
        let Const::Expr(Op::Gep(gep), operands) = contents else { return Ok(module.intern_const(ty, contents)) };
        let (gep, operands) = this.address(module, None, gep, operands)?;
        Ok(module.intern_const(ty, Const::Expr(Op::Gep(gep), &operands)))
    })?;
    let initializers = this.padded_constants(module);
    for id in module.globals().collect::<Vec<_>>() {
        let mut global = *module.global(id);
        global.attrs = this.attributes(module, id, global.attrs)?;
        let twin = this.twin(module, Some(id), global.value_type())?;
        if global.is_variable() {
            global.align = global.align.or(this.types.lost_alignment(module, global.value_type()));
            let padded = global.initializer().and_then(|value| initializers[value.as_const()?]);
            global.set_initializer(padded.or(global.initializer()));
        }
        module.set_global(id, global.with_value_type(twin));
    }
    module.change_all_insts(|module, function, body, id| this.instruction(module, function, body, id))
}

impl Repadding {
    fn twin(&self, module: &Module, user: Option<GlobalId>, ty: TypeId) -> Result<TypeId> {
        match self.types.twins[ty] {
            Twin::Unneeded => Ok(ty),
            Twin::Padded(twin, _) if module.dialect().pointers() == Pointers::Opaque => Ok(twin),
            Twin::Padded(..) => {
                let cause = "its data layout would move a field, and types are padded only where pointers are opaque";
                Err(refusal(module, user, cause))
            }
            Twin::Impossible => {
                Err(refusal(module, user, "its data layout gives a type a larger size, or a pointer another width"))
            }
        }
    }

    /// For each constant whose type has a twin, the constant of that twin with the same bytes.
    fn padded_constants(&self, module: &mut Module) -> IdMap<ConstId, Option<Value>> {
        let mut padded = IdMap::<ConstId, Option<Value>>::default();
        for id in module.constants() {
            let ty = module.const_type(id);
            let Twin::Padded(twin, ref positions) = self.types.twins[ty] else { continue };
            let in_memory = |&member: &Value| member.as_const().and_then(|member| padded[member]).unwrap_or(member);
            let members: Vec<Value> = match module.constant(id) {
                Const::Zero | Const::Undef | Const::Poison => {
                    padded[id] = module.self_contained(id).map(|uniform| module.intern_const(twin, uniform));
                    continue;
                }
                Const::Aggregate(members) if module.vector_len(ty).is_none() => members.iter().map(in_memory).collect(),
                _ => vec![id.into()],
            };
            let mut elements = members.clone();
            if let Some(fields) = module.struct_fields(twin).map(<[_]>::to_vec) {
                elements = fields.into_iter().map(|field| module.zero(field)).collect();
                for (index, member) in members.into_iter().enumerate() {
                    elements[positions.get(index).map_or(0, |&position| position as usize)] = member;
                }
            }
            padded[id] = Some(module.intern_const(twin, Const::Aggregate(&elements)));
        }
        padded
    }

    fn attributes(&mut self, module: &mut Module, user: GlobalId, list: AttrsId) -> Result<AttrsId> {
        if let Some(known) = self.attrs[list] {
            return Ok(known);
        }
        let mut sets = module.attrs(list).to_vec();
        for (slot, set) in sets.clone() {
            for attr in module.attr_set(set).to_vec() {
                let Attr::Type(kind, ty) = attr else { continue };
                let mut changed = vec![Attr::Type(kind, self.twin(module, Some(user), ty)?)];
                // Without `align`, the copy that `byval` makes has the alignment of its type.
                if kind == AttrKind::BYVAL && module.find_attr(list, slot, AttrKind::ALIGN).is_none() {
                    let align = self.types.lost_alignment(module, ty);
                    changed.extend(align.map(|align| Attr::Int(AttrKind::ALIGN, align.bytes())));
                }
                sets.push((slot, module.intern_attr_set(&changed)));
            }
        }
        Ok(*self.attrs[list].insert(module.intern_attrs(&sets)))
    }

    /// The `getelementptr` over the twin of its source type that yields the same address.
    fn address(
        &self,
        module: &mut Module,
        user: Option<GlobalId>,
        mut gep: Gep,
        operands: &[Value],
    ) -> Result<(Gep, Vec<Value>)> {
        let (mut ty, mut operands, mut position) = (gep.source, operands.to_vec(), 2);
        (gep.source, gep.in_range_index) = (self.twin(module, user, ty)?, None);
        while let (Some(&index), Twin::Padded(_, positions)) = (operands.get(position), &self.types.twins[ty]) {
            if let Type::Array { element, .. } = module.ty(ty) {
                ty = element;
            } else if let Some(fields) = module.struct_fields(ty) {
                let field = module.as_int(index).or(module.as_splat_int(index)).unwrap_or(0) as usize;
                let Some((&member, &moved)) = fields.get(field).zip(positions.get(field)) else { break };
                (ty, operands[position]) = (member, module.int(module.type_of(index), moved.into()));
            } else {
                operands.insert(position, module.int(TypeId::I32, 0));
                break;
            }
            position += 1;
        }
        Ok((gep, operands))
    }

    fn instruction(&mut self, module: &mut Module, function: GlobalId, body: &mut Body, id: InstId) -> Result<()> {
        let mut inst = *body.inst(id);
        if module.address_space(module.scalar_type(inst.ty)).is_some() {
            self.twin(module, Some(function), inst.ty)?;
        }
        match (&mut inst.op, body.operands(id)) {
            (Op::Alloca(alloca), _) => {
                alloca.align = alloca.align.or(self.types.lost_alignment(module, alloca.allocated));
                alloca.allocated = self.twin(module, Some(function), alloca.allocated)?;
            }
            (Op::Call(call), _) => call.attrs = self.attributes(module, function, call.attrs)?,
            (Op::Gep(gep), operands) if !matches!(self.types.twins[gep.source], Twin::Unneeded) => {
                let (padded, operands) = self.address(module, Some(function), *gep, operands)?;
                *gep = padded;
                body.set_operands(id, &operands);
            }
            (&mut Op::Load(mut access), &[pointer]) => {
                let Some((twin, mut leaves)) = self.leaves(module, function, inst.ty)? else { return Ok(()) };
                let Some(last) = leaves.pop() else { return Ok(()) };
                access.align = access.align.or(self.types.lost_alignment(module, inst.ty));
                let loaded = body.insert_before(id, Op::Load(access), twin, &[pointer]);
                let mut whole = module.intern_const(inst.ty, Const::Undef);
                let mut step = |body: &mut Body, whole, (path, padded_path, ty): Leaf| {
                    let member =
                        body.insert_before(id, Op::ExtractValue(module.intern_words(&padded_path)), ty, &[loaded]);
                    (Op::InsertValue(module.intern_words(&path)), [whole, member])
                };
                for leaf in leaves {
                    let (op, operands) = step(body, whole, leaf);
                    whole = body.insert_before(id, op, inst.ty, &operands);
                }
                let (op, operands) = step(body, whole, last);
                (inst.op, inst.attachments) = (op, AttachmentsId::EMPTY);
                body.set_operands(id, &operands);
            }
            (Op::Store(access), &[value, pointer]) => {
                let ty = body.type_of(module, value);
                let Some((twin, leaves)) = self.leaves(module, function, ty)? else { return Ok(()) };
                access.align = access.align.or(self.types.lost_alignment(module, ty));
                let mut whole = module.intern_const(twin, Const::Undef);
                for (path, padded_path, ty) in leaves {
                    let member = body.insert_before(id, Op::ExtractValue(module.intern_words(&path)), ty, &[value]);
                    whole = body.insert_before(
                        id,
                        Op::InsertValue(module.intern_words(&padded_path)),
                        twin,
                        &[whole, member],
                    );
                }
                body.set_operands(id, &[whole, pointer]);
            }
            _ => {}
        }
        *body.inst_mut(id) = inst;
        Ok(())
    }

    /// The twin of an aggregate that has one, and the largest members that are laid out alike in both.
    fn leaves(&mut self, module: &Module, function: GlobalId, root: TypeId) -> Result<Option<(TypeId, Vec<Leaf>)>> {
        let twin = self.twin(module, Some(function), root)?;
        if twin == root || !matches!(module.ty(root), Type::Array { .. } | Type::Struct { .. } | Type::Named(_)) {
            return Ok(None);
        }
        let (mut leaves, mut pending): (Vec<Leaf>, Vec<Leaf>) = (Vec::new(), vec![(Vec::new(), Vec::new(), root)]);
        while let Some((path, mut padded_path, ty)) = pending.pop() {
            let Twin::Padded(_, positions) = &self.types.twins[ty] else {
                leaves.push((path, padded_path, ty));
                continue;
            };
            let count = match module.ty(ty) {
                Type::Array { len, .. } => len,
                Type::Struct { .. } | Type::Named(_) => positions.len() as u64,
                _ => {
                    padded_path.push(0);
                    leaves.push((path, padded_path, ty));
                    continue;
                }
            };
            self.budget.spend(count.saturating_mul(2 + path.len() as u64))?;
            for index in (0..count).rev() {
                let moved = positions.get(index as usize).map_or(index, |&position| position.into());
                let member = module.member_type(ty, &[index]).unwrap_or(TypeId::VOID);
                pending.push(([&path[..], &[index]].concat(), [&padded_path[..], &[moved]].concat(), member));
            }
        }
        Ok(Some((twin, leaves)))
    }
}
