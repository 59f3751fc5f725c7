//! Global variables and their initializers.

use alloc::vec::Vec;

use bitlathe_ir::{Const, Escaped, GlobalId, Linkage, TypeId, Value, ValueKind};
use hashbrown::HashSet;
use spirv::{Decoration, LinkageType, Op, StorageClass, Word};

use super::module::ModuleEmitter;
use super::types::storage_class_of;
use crate::assembler::{SpirvType, SpirvValue, universal_limits};
use crate::carrier::Carrier;
use crate::refusal::{Written, literal_name, refuse};

/// Bounds the initializers that are written byte by byte, since a run of zeros takes almost no room in the input.
const MAX_SPELLED_BYTES: usize = 1 << 22;

impl ModuleEmitter<'_> {
    /// Whether other modules can use this module's definition of `global`.
    pub(crate) fn is_exported(&self, global: GlobalId) -> bool {
        let linkage = self.module.global(global).linkage;
        !linkage.is_local() && linkage != Linkage::AvailableExternally && !self.module.is_declaration(global)
    }

    /// The address of a variable. It is declared now if need be, after all those that its initializer points to.
    pub(crate) fn variable(&mut self, root: GlobalId) -> Written<SpirvValue> {
        if let Some(known) = self.variables[root] {
            return Ok(known);
        }
        let module = self.module;
        // Chains of variables can be of any length, so this walk keeps its own stack. A value is visited on the way
        // down and again on the way up, and it is in `open` in between.
        let (mut stack, mut open, mut done) = (alloc::vec![(Value::from(root), false)], HashSet::new(), HashSet::new());
        let mut last = SpirvValue::default();
        while let Some((value, is_leaving)) = stack.pop() {
            if is_leaving {
                done.insert(value);
                if let Some(global) = value.as_global() {
                    last = self.declare_variable(global).map_err(|reason| reason.in_variable(module, global))?;
                    self.variables[global] = Some(last);
                }
                continue;
            }
            let initializer;
            let inside = match value.kind() {
                ValueKind::Global(global) if !module.global(global).is_variable() => {
                    refuse!("the address of @{} is taken, but SPIR-V has no function pointers", self.shown(global))
                }
                ValueKind::Global(global) if self.variables[global].is_none() => {
                    initializer = module.global(global).initializer();
                    initializer.as_slice()
                }
                ValueKind::Const(id) if self.constants[id].is_none() && !module.const_operands(id).is_empty() => {
                    module.const_operands(id)
                }
                _ => continue,
            };
            if done.contains(&value) {
                continue;
            }
            if !open.insert(value) {
                refuse!("the initializer of @{} leads to a cycle of addresses", self.shown(root));
            }
            stack.push((value, true));
            stack.extend(inside.iter().map(|&part| (part, false)));
        }
        Ok(last)
    }

    fn shown(&self, global: GlobalId) -> Escaped<'_> {
        Escaped(self.module.global_name(global))
    }

    fn declare_variable(&mut self, id: GlobalId) -> Written<SpirvValue> {
        let (global, name) = (self.module.global(id), self.module.global_name(id));
        let is_constant = global.as_variable().is_some_and(|variable| variable.constant);
        if global.thread_local.is_some() {
            refuse!("SPIR-V has no thread-local variables");
        }
        if name.starts_with(b"__spirv_BuiltIn") {
            refuse!("a builtin variable can only be loaded");
        }
        self.variable_count += 1;
        universal_limits::GLOBAL_VARIABLES.check(self.variable_count)?;
        let class = match storage_class_of(global.address_space())? {
            // The optimiser puts its lookup tables there. Each use that needs a private pointer is refused.
            StorageClass::Function if is_constant && global.linkage.is_local() => StorageClass::UniformConstant,
            StorageClass::Function | StorageClass::Generic => {
                refuse!("a global variable must be in global, constant or local memory")
            }
            class => class,
        };
        let stored = self.variable_type(global.value_type(), 1)?;
        let initializer = match global.initializer() {
            // SPIR 1.2 writes zero where it means no initializer.
            Some(value) if class == StorageClass::Workgroup => match self.module.as_constant(value) {
                Some(Const::Undef | Const::Poison) => None,
                _ if self.module.is_zero(value) => None,
                _ => refuse!("a variable in local memory cannot have an initializer"),
            },
            Some(value) if self.has_same_layout(global.value_type()) => Some(self.member_constant(value)?.id),
            Some(value) => Some(self.as_bytes(value, stored)?),
            None => None,
        };

        let pointer = self.out.ty(SpirvType::Pointer(class, stored));
        let variable = self.out.new_value(pointer);
        self.out.declarations.push(Op::Variable, &[pointer, variable.id, class as Word], initializer.as_slice());
        let alignment = global.align.map_or_else(|| self.default_alignment(global.value_type()), |it| it.bytes());
        self.out.align(variable.id, alignment)?;
        if is_constant {
            self.out.decorate(variable.id, Decoration::Constant, &[]);
        }
        if self.module.is_declaration(id) {
            self.out.link(variable.id, literal_name(name)?, LinkageType::Import);
        } else if self.is_exported(id) {
            self.out.link(variable.id, literal_name(name)?, LinkageType::Export);
        } else if let Ok(name) = literal_name(name) {
            self.out.name(variable.id, name);
        }
        self.out.check_limits()?;
        Ok(variable)
    }

    /// The initializer of a variable that has become the array of bytes `array`.
    fn as_bytes(&mut self, value: Value, array: Word) -> Written<Word> {
        let size = self.size_of(self.module.type_of(value))? as usize;
        if size == 0 || matches!(self.module.as_constant(value), Some(Const::Zero | Const::Undef | Const::Poison)) {
            return Ok(self.out.constant(Op::ConstantNull, array, &[]).id);
        }
        universal_limits::INSTRUCTION_WORDS.check(size)?;
        self.spelled_bytes += size;
        if self.spelled_bytes > MAX_SPELLED_BYTES {
            refuse!("the initializers that SPIR-V cannot lay out hold more than {MAX_SPELLED_BYTES} bytes in all");
        }
        let (module, mut bytes, mut pending) = (self.module, alloc::vec![0; size], alloc::vec![(value, 0)]);
        while let Some((value, start)) = pending.pop() {
            let ty = module.type_of(value);
            let place = bytes.get_mut(start..).unwrap_or_default().iter_mut().take(self.size_of(ty)? as usize);
            match module.as_constant(value) {
                _ if place.len() == 0 => {}
                Some(Const::Zero | Const::Undef | Const::Poison) => {}
                Some(Const::Data(data)) => place.zip(module.str(data)).for_each(|(to, &from)| *to = from),
                Some(number @ (Const::Int(_) | Const::Float(_) | Const::WideInt(_))) if self.is_scalar(ty)? => {
                    let source = self.bits_of(number).into_iter().flat_map(u64::to_le_bytes);
                    place.zip(source).for_each(|(to, from)| *to = from);
                }
                Some(Const::Aggregate(members)) if module.vector_len(ty).is_none() => {
                    for (position, &member) in members.iter().enumerate() {
                        let offset = match self.layouts.offsets(module, ty) {
                            Some(offsets) => offsets.get(position).copied().unwrap_or(0),
                            None => position as u64 * self.size_of(module.type_of(member))?,
                        };
                        pending.push((member, start + offset as usize));
                    }
                }
                _ => refuse!("the initializer has an address or a vector in a type that SPIR-V cannot lay out"),
            }
        }
        let byte = self.out.ty(SpirvType::Int(8));
        let members: Vec<Word> = bytes.into_iter().map(|bits| self.out.number(byte, bits.into()).id).collect();
        Ok(self.out.constant(Op::ConstantComposite, array, &members).id)
    }

    /// Whether `ty` is one number of at most 128 bits.
    fn is_scalar(&mut self, ty: TypeId) -> Written<bool> {
        Ok(Carrier::of(self.module, ty) == Carrier::OneLane
            || (self.module.vector_len(ty).is_none() && self.size_of(ty)? <= 16))
    }
}
