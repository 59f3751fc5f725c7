//! Where code comes from: locations, scopes, subprograms, files and compile units.

use super::metadata::Metadata;
use super::types::Type;
use super::variables::Variable;
use super::view::view;
use crate::{Field, GlobalId, Inst, Module, NodeKind};

/// Reading where code comes from.
impl Module {
    /// Where an instruction is in the source.
    pub fn location_of(&self, inst: &Inst) -> Option<Location<'_>> {
        Location::new(self.metadata(inst.location?))
    }

    /// The source function that a function was made from.
    pub fn subprogram_of(&self, function: GlobalId) -> Option<Subprogram<'_>> {
        // In release 3.7, the subprogram points to the function.
        let listed = self.compile_units().flat_map(|unit| unit.0.list(Field::Subprograms));
        let mut pointing =
            listed.filter(|node| node.field(Field::Function).and_then(Metadata::as_global) == Some(function));
        let attached = self.attached(self.global(function).attachments, "dbg").find_map(Subprogram::new);
        attached.or_else(|| pointing.find_map(Subprogram::new))
    }

    /// The translation units that the module was made from.
    pub fn compile_units(&self) -> impl Iterator<Item = Unit<'_>> {
        self.listed("llvm.dbg.cu").filter_map(Unit::new)
    }
}

view! {
    /// A position in the source.
    Location = Location
}

impl<'m> Location<'m> {
    /// The line, from 1. Code that belongs to no line has 0.
    pub fn line(self) -> u32 {
        self.0.small(Field::Line)
    }

    /// The column, from 1, or 0 if it is not known.
    pub fn column(self) -> u32 {
        self.0.small(Field::Column)
    }

    /// The file that the line is in.
    pub fn file(self) -> Option<File<'m>> {
        self.scope()?.file()
    }

    /// The innermost block or subprogram.
    pub fn scope(self) -> Option<Scope<'m>> {
        Scope::new(self.0.field(Field::Scope)?)
    }

    /// The source function that the line is in. After inlining, that is not the instruction's function.
    pub fn subprogram(self) -> Option<Subprogram<'m>> {
        self.scope()?.subprogram()
    }

    /// The call that this code was inlined at.
    pub fn inlined_at(self) -> Option<Self> {
        Self::new(self.0.field(Field::InlinedAt)?)
    }

    /// This location and then each call that it was inlined at, as a backtrace lists them.
    pub fn frames(self) -> impl Iterator<Item = Self> {
        self.0.chain(|location| location.field(Field::InlinedAt)).map_while(Self::new)
    }
}

view! {
    /// Something that holds declarations: a block, subprogram, type, namespace, module, file or unit.
    Scope = LexicalBlock | LexicalBlockFile | Subprogram | CompositeType | DerivedType | Namespace | Module | CommonBlock | File | CompileUnit
}

impl<'m> Scope<'m> {
    /// Which of those it is.
    pub fn kind(self) -> NodeKind {
        self.0.node().map_or(NodeKind::Tuple, |node| node.kind())
    }

    /// Its name. Blocks, files and units have none.
    pub fn name(self) -> &'m [u8] {
        self.0.text(Field::Name)
    }

    /// The file that it is in.
    pub fn file(self) -> Option<File<'m>> {
        File::new(self.0).or_else(|| File::of(self.0))
    }

    /// The line that it starts on, or 0.
    pub fn line(self) -> u32 {
        self.0.small(Field::Line)
    }

    /// This scope and those around it, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        self.0.chain(|scope| scope.type_field(Field::Scope)).map_while(Self::new)
    }

    /// The subprogram that it is, or is in.
    pub fn subprogram(self) -> Option<Subprogram<'m>> {
        self.ancestors().find_map(|scope| Subprogram::new(scope.0))
    }
}

view! {
    /// A function in the source.
    Subprogram = Subprogram
}

impl<'m> Subprogram<'m> {
    /// Its name in the source, without the scopes around it.
    pub fn name(self) -> &'m [u8] {
        self.0.text(Field::Name)
    }

    /// Its mangled name, or empty if that is the same.
    pub fn linkage_name(self) -> &'m [u8] {
        self.0.text(Field::LinkageName)
    }

    /// The unit that defines it.
    pub fn unit(self) -> Option<Unit<'m>> {
        let lists_it = |unit: &Unit<'_>| unit.0.list(Field::Subprograms).any(|listed| listed == self.0);
        self.0.field(Field::Unit).and_then(Unit::new).or_else(|| self.0.module().compile_units().find(lists_it))
    }

    /// Its type, which gives the result and the parameters.
    pub fn ty(self) -> Option<Type<'m>> {
        Type::new(self.0.field(Field::Type)?)
    }

    /// The variables that it keeps on record even if optimisation removes them. [`Module::variables_of`] finds all.
    pub fn retained_variables(self) -> impl Iterator<Item = Variable<'m>> {
        self.0.list(Field::RetainedNodes).filter_map(Variable::new)
    }
}

view! {
    /// A source file.
    File = File
}

impl<'m> File<'m> {
    pub(super) fn of(owner: Metadata<'m>) -> Option<Self> {
        Self::new(owner.field(Field::File)?)
    }

    /// Its path, absolute or relative to [`directory`](Self::directory).
    pub fn name(self) -> &'m [u8] {
        self.0.text(Field::Filename)
    }

    /// The folder that the compiler ran in.
    pub fn directory(self) -> &'m [u8] {
        self.0.text(Field::Directory)
    }

    /// Its text, if the compiler embedded that.
    pub fn source(self) -> Option<&'m [u8]> {
        self.0.field(Field::Source)?.as_bytes()
    }
}

view! {
    /// A translation unit.
    Unit = CompileUnit
}

impl<'m> Unit<'m> {
    /// Its main source file.
    pub fn file(self) -> Option<File<'m>> {
        File::of(self.0)
    }

    /// The compiler, as it names itself.
    pub fn producer(self) -> &'m [u8] {
        self.0.text(Field::Producer)
    }

    /// Whether it was compiled with optimisation.
    pub fn is_optimized(self) -> bool {
        self.0.small(Field::IsOptimized) != 0
    }

    /// Its global and static variables.
    pub fn globals(self) -> impl Iterator<Item = Variable<'m>> {
        self.0.list(Field::Globals).filter_map(Variable::described_by)
    }
}
