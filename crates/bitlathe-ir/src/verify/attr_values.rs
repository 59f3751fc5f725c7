//! The rules on the argument of one attribute, such as the number in `align 8` or the value of `"frame-pointer"`.

use super::cause::{Check, ensure};
use super::context::VerifyContext;
use super::release::{Allowance, Rule};
use crate::{Attr, AttrKind as K, AttrPayload, Pointers, StrId};

pub(super) fn check_payload(cx: &VerifyContext<'_>, attr: Attr) -> Check {
    let (kind, fits) = match attr {
        Attr::String(key, value) => return check_string(cx, key, value),
        Attr::Flag(kind) => {
            let pointer_has_type =
                kind.payload() == AttrPayload::Type && cx.module.dialect().pointers() == Pointers::Typed;
            (
                kind,
                kind.payload() == AttrPayload::Flag
                    || matches!(kind, K::UWTABLE | K::DEAD_ON_RETURN)
                    || pointer_has_type,
            )
        }
        Attr::Int(kind, number) => (kind, kind.payload() == AttrPayload::Int && is_valid_number(cx, kind, number)),
        Attr::Type(kind, _) => (kind, kind.payload() == AttrPayload::Type),
        Attr::Ranges(kind, words) => {
            let ranges = cx.module.ranges(words).iter();
            let count = ranges.len();
            let bounds = ranges.flat_map(|(lower, upper)| [lower[0] as i64, upper[0] as i64]);
            let fits = match kind.payload() {
                AttrPayload::Range => count == 1,
                payload => payload == AttrPayload::RangeList && count > 0 && bounds.is_sorted_by(|a, b| a < b),
            };
            (kind, fits)
        }
    };
    ensure!(fits, "`{}` has an invalid argument", kind);
    Ok(())
}

fn is_valid_number(cx: &VerifyContext<'_>, kind: K, number: u64) -> bool {
    match kind {
        K::ALIGN => number < 1 << 33,
        K::NOFPCLASS => (1..1 << 10).contains(&number),
        K::ALLOCKIND => {
            const FREE: u64 = 4;
            let (family, contents, modifiers) = (number & 7, number >> 3 & 3, number >> 3 & 7);
            family.is_power_of_two() && contents != 3 && (family != FREE || modifiers == 0)
        }
        K::VSCALE_RANGE => {
            let (least, most) = ((number >> 32) as u32, number as u32);
            let are_powers = least.is_power_of_two() && (most == 0 || most.is_power_of_two());
            (most == 0 || least <= most)
                && (least != 0 || !cx.enforces(Rule::VscaleStartsAtOne))
                && (are_powers || !cx.enforces(Rule::VscaleIsPowerOfTwo))
        }
        _ => true,
    }
}

fn check_string(cx: &VerifyContext<'_>, key: StrId, value: StrId) -> Check {
    let text = cx.module.str(value);
    let mut items = text.split(|&byte| byte == b',');
    let is_number = || str::from_utf8(text).is_ok_and(|text| text.parse::<u32>().is_ok() && !text.starts_with('+'));
    let is_boolean = matches!(text, b"" | b"true" | b"false");
    let (rule, valid) = match cx.module.str(key) {
        // LLVM 23 dropped the first two attributes, and replaced the others with `denormal_fpenv`.
        b"no-infs-fp-math" | b"no-nans-fp-math" | b"denormal-fp-math" | b"denormal-fp-math-f32"
            if cx.allows(Allowance::UncheckedFloatStrings) =>
        {
            return Ok(());
        }
        b"frame-pointer" if cx.enforces(Rule::StringAttributesAreChecked) && text == b"reserved" => {
            return cx.require(Allowance::ReservedFramePointer, "\"frame-pointer\"=\"reserved\"");
        }
        b"frame-pointer" if cx.enforces(Rule::StringAttributesAreChecked) && text == b"non-leaf-no-reserve" => {
            return cx.require(Allowance::UnreservedFramePointer, "\"frame-pointer\"=\"non-leaf-no-reserve\"");
        }
        b"less-precise-fpmad"
        | b"no-infs-fp-math"
        | b"no-nans-fp-math"
        | b"no-signed-zeros-fp-math"
        | b"no-jump-tables"
        | b"no-inline-line-tables"
        | b"profile-sample-accurate"
        | b"use-sample-profile" => (Rule::BooleanAttributesAreChecked, is_boolean),
        b"frame-pointer" => (Rule::StringAttributesAreChecked, matches!(text, b"all" | b"non-leaf" | b"none")),
        b"patchable-function-entry" | b"patchable-function-prefix" => (Rule::StringAttributesAreChecked, is_number()),
        b"warn-stack-size" => (Rule::StackSizeIsNumber, is_number()),
        b"sign-return-address" => (Rule::ReturnSigningIsChecked, matches!(text, b"all" | b"non-leaf" | b"none")),
        b"sign-return-address-key" => (Rule::ReturnSigningIsChecked, matches!(text, b"a_key" | b"b_key")),
        b"branch-target-enforcement" | b"branch-protection-pauth-lr" | b"guarded-control-stack" => {
            (Rule::ReturnSigningIsChecked, is_boolean)
        }
        b"denormal-fp-math" | b"denormal-fp-math-f32" => {
            let is_mode =
                |mode: &[u8]| matches!(mode, b"" | b"ieee" | b"preserve-sign" | b"positive-zero" | b"dynamic");
            (Rule::DenormalModesAreChecked, text.splitn(2, |&byte| byte == b',').all(is_mode))
        }
        b"target-features" => {
            (Rule::FeaturesAreNotEmpty, text.is_empty() || items.all(|feature| matches!(feature, [b'+' | b'-', ..])))
        }
        _ => return Ok(()),
    };
    ensure!(valid || !cx.enforces(rule), "the attribute \"{}\" cannot be \"{}\"", key, value);
    Ok(())
}
