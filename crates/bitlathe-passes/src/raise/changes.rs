//! The table of changes that releases made to the IR, each with the function that converts the old form.
//!
//! Steps of one kind run in the order of the table. A row for a family of changes, such as the data layouts, carries
//! the first release that made one of them, and its file has a table with the release of each.

use bitlathe_ir::{Feature, GlobalId, MetaId, Module, Release, Source};

use super::state::Raising;
use super::{
    alignment, attributes, branch_protection, callbr, constants, debug, expansion, flags, intrinsics, layout, pointees,
    refusals, tail_calls, types,
};
use crate::Result;

/// One change to the IR.
pub(super) struct Change {
    /// The release that made it.
    pub(super) since: Release,
    pub(super) occasion: Occasion,
    pub(super) step: Conversion,
    /// Whether a module that is all in memory may hold the old form. This decides whether the step runs for printing. A
    /// row needs no finder if the release's text parser accepts the old form and gives it the right meaning.
    pub(super) finds: Option<Finder>,
}

/// Looks for an old form, given the release that the module is to have. A false alarm only costs a copy of the module.
pub(super) type Finder = fn(&Module, Release) -> bool;

/// When a step runs, provided that the target release has the change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    /// Only if the input is older than the change.
    Crossing,
    /// Whenever the input's dialect is not the target's. The step tells the old form from the new by itself.
    Raising,
    /// As for `Raising`, and also within one dialect if `finds` sees the old form in the header or the named metadata.
    /// Two forms of one thing must not meet in a link, and a file may hold an older form than its release would write.
    Found,
    /// For every input. The step changes its source only when it has to, so that a library can keep what it decoded.
    Always,
    /// Only for printing.
    Printing,
}

/// A conversion, by the part of a module that it works on. They are listed in the order in which they run.
#[derive(Clone, Copy)]
pub(super) enum Conversion {
    /// Refuses a module by its header or named metadata.
    CheckModule(fn(&Module) -> Result<()>),
    /// Converts the header or named metadata, or notes what later steps need to know.
    Module(fn(&mut Raising, &mut dyn Source)),
    /// Converts one piece of metadata, as soon as it is decoded.
    Metadata(fn(&mut Raising, &mut Module, MetaId)),
    /// Converts the name, section or attributes of a global. The linker copies these before it loads the definition.
    Declaration(fn(&mut Raising, &mut Module, GlobalId)),
    /// Refuses a global by its body or initializer.
    CheckDefinition(fn(&mut Raising, &Module, GlobalId) -> Result<()>),
    /// Converts the body, initializer or attachments of a global.
    Definition(fn(&mut Raising, &mut dyn Source, GlobalId) -> Result<()>),
    /// Ends the work on a whole module. A link has no use for these, because its copy into the output does the same.
    Finish(fn(&mut Raising, &mut Module)),
}

const fn change(since: Release, occasion: Occasion, step: Conversion) -> Change {
    Change { since, occasion, step, finds: None }
}

impl Change {
    const fn found_by(self, finds: Finder) -> Self {
        Self { finds: Some(finds), ..self }
    }
}

const fn llvm(major: u8) -> Release {
    Release::major(major)
}

#[rustfmt::skip]
pub(super) static CHANGES: &[Change] = {
    use Occasion::{Always, Crossing, Found, Printing, Raising};
    use Conversion::{CheckDefinition, CheckModule, Declaration, Definition, Finish, Metadata, Module};
    const OLDEST: Release = Release::OLDEST;
    &[
        change(llvm(9), Crossing, CheckModule(refusals::objective_c_runtime_calls)),
        change(llvm(23), Crossing, CheckModule(refusals::cfi_function_list)),

        change(OLDEST, Always, Module(debug::version::prepare)),
        // This must see the data layout before it is upgraded.
        change(Feature::ElementType.since(), Crossing, Module(alignment::keep_layout_for_atomics)),
        change(alignment::STATED, Crossing, Module(alignment::keep_layout)),
        change(layout::FIRST_EDIT, Raising, Module(layout::upgrade)).found_by(layout::is_outdated),
        change(OLDEST, Found, Module(flags::upgrade)).found_by(flags::any_is_outdated),
        change(llvm(5), Found, Module(flags::list_linker_options)).found_by(flags::hold_linker_options),
        change(branch_protection::BY_ATTRIBUTES, Found, Module(branch_protection::read_flags))
            .found_by(branch_protection::is_in_flags),
        change(Feature::VariableAttachments.since(), Crossing, Module(debug::variables::wrap_in_expressions))
            .found_by(debug::variables::any_is_bare),
        change(debug::locals::FIRST_MOVE, Raising, Module(debug::locals::move_to_subprograms))
            .found_by(debug::locals::any_is_in_a_unit),

        change(Release::new(3, 5), Crossing, Metadata(debug::nodes::rename_loop_hint)),
        change(llvm(5), Raising, Metadata(debug::expressions::upgrade)),
        change(expansion::FIRST_REMOVAL, Raising, Metadata(expansion::clear_in_metadata))
            .found_by(expansion::any_is_in_metadata),
        change(llvm(23), Crossing, Metadata(debug::nodes::give_subprogram_a_type)),

        change(llvm(8), Crossing, Declaration(intrinsics::names::rename_arc_use)),
        change(Feature::TypedByVal.since(), Raising, Declaration(pointees::annotate_function)),
        change(attributes::FIRST_CHANGE, Raising, Declaration(attributes::upgrade_function))
            .found_by(attributes::any_string_is_outdated),
        change(attributes::CHECKED_AGAINST_TYPES, Crossing, Declaration(attributes::fit_to_signature)),
        change(branch_protection::BY_ATTRIBUTES, Found, Declaration(branch_protection::mark_function))
            .found_by(branch_protection::is_in_flags),

        change(OLDEST, Raising, CheckDefinition(intrinsics::calls::refuse_lost)),
        change(expansion::FIRST_REMOVAL, Raising, CheckDefinition(refusals::removed_expression)),
        change(llvm(23), Crossing, CheckDefinition(refusals::signed_constructors)),

        change(OLDEST, Always, Definition(debug::version::strip)),
        change(Feature::VariableAttachments.since(), Crossing, Definition(debug::variables::attach))
            .found_by(debug::variables::any_is_bare),
        change(Feature::AddrSpaceCast.since(), Crossing, Definition(constants::split_bitcast_instructions)),
        change(Feature::AddrSpaceCast.since(), Raising, Definition(constants::rewrite))
            .found_by(constants::any_is_outdated),
        change(Feature::TypedByVal.since(), Raising, Definition(pointees::annotate_calls))
            .found_by(pointees::any_call_may_lack_one),
        change(attributes::FIRST_CHANGE, Raising, Definition(attributes::upgrade_body))
            .found_by(attributes::any_string_is_outdated),
        change(llvm(11), Crossing, Definition(attributes::replace_stray_strictfp)),
        change(alignment::STATED, Raising, Definition(alignment::state)),
        change(attributes::CHECKED_AGAINST_TYPES, Crossing, Definition(attributes::fit_to_arguments)),
        change(llvm(15), Raising, Definition(callbr::use_label_constraints)).found_by(callbr::any_may_pass_addresses),
        change(llvm(23), Crossing, Definition(tail_calls::return_directly)),
        // Expansion comes before the intrinsics, as in LLVM, whose numbering of local names depends on the order.
        change(expansion::FIRST_REMOVAL, Raising, Definition(expansion::expand)).found_by(expansion::any_is_in_code),
        change(OLDEST, Always, Definition(intrinsics::calls::convert)).found_by(intrinsics::calls::any_is_outdated),
        change(llvm(5), Raising, Definition(debug::expressions::drop_deref_from_declares)),
        change(Feature::DebugRecords.since(), Raising, Definition(debug::records::convert_calls)),

        change(OLDEST, Always, Finish(intrinsics::calls::delete_outdated)).found_by(intrinsics::calls::any_is_outdated),
        change(Feature::ConstructorKeys.since(), Raising, Finish(types::widen_constructor_lists)),
        change(OLDEST, Raising, Finish(types::replace_removed)).found_by(types::any_is_removed),
        change(Feature::OpaquePointers.since(), Printing, Finish(intrinsics::names::remangle))
            .found_by(intrinsics::names::any_is_outdated),
    ]
};
