//! The module under construction: its ids, its sections, and the tables that declare each type and constant once.

use alloc::vec::Vec;

use hashbrown::HashMap;
use smallvec::SmallVec;
use spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ImageFormat, LinkageType, MemoryModel, Op, StorageClass, Word,
};

use super::section::{WordSection, string_words};
use super::types::{SpirvType, SpirvValue};
use super::universal_limits::{IDS, INSTRUCTION_WORDS};
use crate::refusal::{Written, refuse};

/// Version 1.0, which the most drivers read.
const VERSION: Word = 0x0001_0000;

/// Builds a module. Types declare the capabilities that they need; instructions do not.
#[derive(Debug)]
pub(crate) struct Assembler {
    pointer_bits: u32,
    next_id: Word,
    capabilities: Vec<Capability>,
    opencl_std: Option<Word>,
    pub(crate) entry_points: WordSection,
    pub(crate) execution_modes: WordSection,
    pub(crate) names: WordSection,
    decorations: WordSection,
    /// Types, constants and variables, each after those that it mentions.
    pub(crate) declarations: WordSection,
    /// Functions without a body, which must all come before those with one.
    pub(crate) imports: WordSection,
    pub(crate) code: WordSection,
    type_ids: HashMap<SpirvType, Word>,
    types: HashMap<Word, SpirvType>,
    /// The types that are `half` or a vector of it.
    half_types: SmallVec<[Word; 6]>,
    /// Constants and function types, by their opcode and operands.
    interned: HashMap<SmallVec<[Word; 4]>, Word>,
    builtin_variables: Vec<(BuiltIn, SpirvValue)>,
}

impl Assembler {
    /// An empty module for pointers of 32 or 64 bits.
    pub(crate) fn new(pointer_bits: u32) -> Self {
        Self {
            pointer_bits,
            next_id: 1,
            capabilities: alloc::vec![Capability::Addresses, Capability::Kernel],
            opencl_std: None,
            entry_points: WordSection::default(),
            execution_modes: WordSection::default(),
            names: WordSection::default(),
            decorations: WordSection::default(),
            declarations: WordSection::default(),
            imports: WordSection::default(),
            code: WordSection::default(),
            type_ids: HashMap::new(),
            types: HashMap::new(),
            half_types: SmallVec::new(),
            interned: HashMap::new(),
            builtin_variables: Vec::new(),
        }
    }

    /// An id that nothing has yet.
    #[inline]
    pub(crate) fn new_id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id - 1
    }

    /// A new id for a value of type `ty`.
    #[inline]
    pub(crate) fn new_value(&mut self, ty: Word) -> SpirvValue {
        // `Float16Buffer` allows only pointers to `half`.
        if self.half_types.contains(&ty) {
            self.require(Capability::Float16);
        }
        SpirvValue { id: self.new_id(), ty }
    }

    /// Declares a capability, once.
    pub(crate) fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    /// The id of the instruction set `OpenCL.std`.
    pub(crate) fn opencl_std(&mut self) -> Word {
        let id = self.opencl_std.unwrap_or_else(|| self.new_id());
        *self.opencl_std.insert(id)
    }

    pub(crate) fn decorate(&mut self, target: Word, decoration: Decoration, operands: &[Word]) {
        self.decorations.push(Op::Decorate, &[target, decoration as Word], operands);
    }

    /// States the alignment of a variable, in bytes.
    pub(crate) fn align(&mut self, variable: Word, bytes: u64) -> Written<()> {
        let Ok(bytes) = Word::try_from(bytes) else { refuse!("an alignment of {bytes} bytes is too large") };
        self.decorate(variable, Decoration::Alignment, &[bytes]);
        Ok(())
    }

    /// Makes `target` an import or an export called `name`.
    pub(crate) fn link(&mut self, target: Word, name: &str, linkage: LinkageType) {
        self.require(Capability::Linkage);
        let operands: SmallVec<[Word; 16]> = string_words(name).chain([linkage as Word]).collect();
        self.decorate(target, Decoration::LinkageAttributes, &operands);
    }

    /// Gives `target` a name for people and debuggers.
    pub(crate) fn name(&mut self, target: Word, name: &str) {
        self.names.push(Op::Name, &[target], &string_words(name).collect::<SmallVec<[Word; 16]>>());
    }

    /// The `Input` variable that holds `builtin`. It must always be asked for with the same type.
    pub(crate) fn builtin_variable(&mut self, builtin: BuiltIn, ty: Word) -> SpirvValue {
        if let Some(&(_, variable)) = self.builtin_variables.iter().find(|(known, _)| *known == builtin) {
            return variable;
        }
        let pointer = self.ty(SpirvType::Pointer(StorageClass::Input, ty));
        let variable = self.new_value(pointer);
        self.declarations.push(Op::Variable, &[pointer, variable.id, StorageClass::Input as Word], &[]);
        self.decorate(variable.id, Decoration::BuiltIn, &[builtin as Word]);
        self.decorate(variable.id, Decoration::Constant, &[]);
        // Drivers that are built on the Khronos translator recognise the variable by this name.
        self.link(variable.id, &alloc::format!("__spirv_BuiltIn{builtin:?}"), LinkageType::Import);
        self.builtin_variables.push((builtin, variable));
        variable
    }
}

/// Types.
impl Assembler {
    /// The id of a type other than [`SpirvType::Listed`].
    pub(crate) fn ty(&mut self, ty: SpirvType) -> Word {
        if let Some(&id) = self.type_ids.get(&ty) {
            return id;
        }
        let (op, operands): (Op, &[Word]) = match ty {
            SpirvType::Void => (Op::TypeVoid, &[]),
            SpirvType::Bool => (Op::TypeBool, &[]),
            SpirvType::Int(bits) => (Op::TypeInt, &[bits, 0]),
            SpirvType::Float(bits) => (Op::TypeFloat, &[bits]),
            SpirvType::Vector(lane, lanes) => (Op::TypeVector, &[lane, lanes]),
            SpirvType::Array(element, length) => (Op::TypeArray, &[element, length]),
            SpirvType::Pointer(class, pointee) => (Op::TypePointer, &[class as Word, pointee]),
            SpirvType::Image(image) => {
                let (void, format) = (self.ty(SpirvType::Void), ImageFormat::Unknown as Word);
                let (depth, arrayed) = (image.depth.into(), image.arrayed.into());
                (Op::TypeImage, &[void, image.dim as Word, depth, arrayed, 0, 0, format, image.access as Word])
            }
            SpirvType::SampledImage(image) => (Op::TypeSampledImage, &[image]),
            SpirvType::Sampler => (Op::TypeSampler, &[]),
            SpirvType::Event => (Op::TypeEvent, &[]),
            SpirvType::Listed => (Op::TypeStruct, &[]),
        };
        let id = self.new_id();
        self.declarations.push(op, &[id], operands);
        ty.capabilities().for_each(|capability| self.require(capability));
        self.type_ids.insert(ty, id);
        self.types.insert(id, ty);
        if self.type_of_id(self.lane_type(id)) == SpirvType::Float(16) {
            self.half_types.push(id);
        }
        id
    }

    /// The structure of the type with this id.
    pub(crate) fn type_of_id(&self, id: Word) -> SpirvType {
        self.types.get(&id).copied().unwrap_or(SpirvType::Listed)
    }

    /// A new struct, which differs from every other.
    pub(crate) fn struct_type(&mut self, members: &[Word], packed: bool) -> Word {
        let id = self.new_id();
        self.declarations.push(Op::TypeStruct, &[id], members);
        if packed {
            self.decorate(id, Decoration::CPacked, &[]);
        }
        id
    }

    pub(crate) fn function_type(&mut self, result: Word, params: &[Word]) -> Word {
        self.intern(Op::TypeFunction, result, params, |id| [id, result])
    }

    /// The width of a pointer and of `size_t`.
    pub(crate) fn pointer_bits(&self) -> u32 {
        self.pointer_bits
    }

    /// `size_t`
    pub(crate) fn size_type(&mut self) -> Word {
        self.ty(SpirvType::Int(self.pointer_bits))
    }

    /// The type of a vector's lanes, or else `ty` itself.
    pub(crate) fn lane_type(&self, ty: Word) -> Word {
        if let SpirvType::Vector(lane, _) = self.type_of_id(ty) { lane } else { ty }
    }

    /// The number of a vector's lanes, or else 1.
    pub(crate) fn lane_count(&self, ty: Word) -> u32 {
        if let SpirvType::Vector(_, lanes) = self.type_of_id(ty) { lanes } else { 1 }
    }

    /// A vector of `lane` as long as the vector `shape`, or `lane` itself if `shape` is no vector.
    pub(crate) fn shaped_like(&mut self, shape: Word, lane: SpirvType) -> Word {
        let (lane, lanes) = (self.ty(lane), self.lane_count(shape));
        if lanes == 1 { lane } else { self.ty(SpirvType::Vector(lane, lanes)) }
    }
}

/// Constants.
impl Assembler {
    /// Any constant instruction, such as `OpConstantComposite`, `OpConstantSampler` or `OpUndef`.
    pub(crate) fn constant(&mut self, op: Op, ty: Word, operands: &[Word]) -> SpirvValue {
        if self.half_types.contains(&ty) {
            self.require(Capability::Float16);
        }
        SpirvValue { id: self.intern(op, ty, operands, |id| [ty, id]), ty }
    }

    /// The boolean, integer or float with these bits, cut to the width of `ty`. A vector has it in every lane.
    pub(crate) fn number(&mut self, ty: Word, bits: u64) -> SpirvValue {
        match self.type_of_id(ty) {
            SpirvType::Bool => self.constant(if bits & 1 == 1 { Op::ConstantTrue } else { Op::ConstantFalse }, ty, &[]),
            SpirvType::Int(64) | SpirvType::Float(64) => {
                self.constant(Op::Constant, ty, &[bits as Word, (bits >> 32) as Word])
            }
            SpirvType::Int(width) | SpirvType::Float(width) => {
                self.constant(Op::Constant, ty, &[bits as Word & Word::MAX >> (32 - width)])
            }
            SpirvType::Vector(lane, lanes) => {
                let lane = self.number(lane, bits).id;
                self.constant(Op::ConstantComposite, ty, &[lane; 16][..lanes as usize])
            }
            _ => self.constant(Op::ConstantNull, ty, &[]),
        }
    }

    /// A 32-bit integer, as scopes, memory semantics and the indices of members are.
    pub(crate) fn uint(&mut self, value: u32) -> SpirvValue {
        let ty = self.ty(SpirvType::Int(32));
        self.constant(Op::Constant, ty, &[value])
    }

    /// Declares an instruction unless an equal one is there. `head` puts its id and `ty` in the opcode's order.
    fn intern(&mut self, op: Op, ty: Word, operands: &[Word], head: impl FnOnce(Word) -> [Word; 2]) -> Word {
        let mut key = SmallVec::from_slice(&[op as Word, ty]);
        key.extend_from_slice(operands);
        *self.interned.entry(key).or_insert_with(|| {
            let id = self.next_id;
            self.next_id += 1;
            self.declarations.push(op, &head(id), operands);
            id
        })
    }
}

/// Finishing.
impl Assembler {
    /// Refuses if the module so far has too many ids, or an instruction that is too long.
    pub(crate) fn check_limits(&self) -> Written<()> {
        IDS.check(self.next_id as usize)?;
        self.sections().iter().try_for_each(|section| INSTRUCTION_WORDS.check(section.too_long))
    }

    fn sections(&self) -> [&WordSection; 7] {
        let Self { entry_points, execution_modes, names, decorations, declarations, imports, code, .. } = self;
        [entry_points, execution_modes, names, decorations, declarations, imports, code]
    }

    /// The bytes of the file, in little-endian order. `language` is the version of OpenCL C, as `OpSource` has it.
    pub(crate) fn finish(mut self, language: Option<Word>) -> Vec<u8> {
        // A module without entry points is valid only as a library.
        if self.entry_points.words.is_empty() {
            self.require(Capability::Linkage);
        }
        // Intel's CPU driver has the work-item functions of OpenCL C 2.0, and its groups of unequal sizes, only for a
        // module that names that language. The instruction belongs just after the execution modes.
        let since_2_0 = [BuiltIn::GlobalLinearId, BuiltIn::LocalInvocationIndex, BuiltIn::EnqueuedWorkgroupSize];
        let needs_2_0 = self.builtin_variables.iter().any(|(builtin, _)| since_2_0.contains(builtin));
        if let Some(version) = language.max(needs_2_0.then_some(200_000)) {
            self.execution_modes.push(Op::Source, &[spirv::SourceLanguage::OpenCL_C as Word, version], &[]);
        }
        let mut start = WordSection::default();
        start.words.extend([spirv::MAGIC_NUMBER, VERSION, 0, self.next_id, 0]);
        for &capability in &self.capabilities {
            start.push(Op::Capability, &[capability as Word], &[]);
        }
        if let Some(id) = self.opencl_std {
            start.push(Op::ExtInstImport, &[id], &string_words("OpenCL.std").collect::<Vec<_>>());
        }
        let addressing =
            if self.pointer_bits == 64 { AddressingModel::Physical64 } else { AddressingModel::Physical32 };
        start.push(Op::MemoryModel, &[addressing as Word, MemoryModel::OpenCL as Word], &[]);

        let sections = || [&start].into_iter().chain(self.sections());
        let mut words = Vec::with_capacity(sections().map(|section| section.words.len()).sum());
        for section in sections() {
            words.extend(section.words.iter().map(|word| word.to_le_bytes()));
        }
        words.into_flattened()
    }
}
