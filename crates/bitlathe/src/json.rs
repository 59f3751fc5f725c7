//! Kernels and reports as JSON. In a name, a backslash or a byte that is not UTF-8 is written `\XX`, as in IR text.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::names::{escape, steers_a_terminal};
use crate::passes::gpu::{self, BufferLayout};
use crate::{Limit, Limits, Module, Report, Result};

#[derive(Serialize)]
struct Kernel<'m> {
    index: usize,
    name: Cow<'m, str>,
    work_group_size: Option<[u64; 3]>,
    arguments: Vec<Argument<'m>>,
}

#[derive(Serialize)]
struct Argument<'m> {
    name: Option<Cow<'m, str>>,
    #[serde(rename = "type")]
    type_name: Option<Cow<'m, str>>,
    address_space: Option<u32>,
    access: Option<Cow<'m, str>>,
    qualifiers: Option<Cow<'m, str>>,
}

#[derive(Serialize)]
struct Findings<'r> {
    #[serde(rename = "merge-globals", skip_serializing_if = "Option::is_none")]
    merged_globals: Option<Buffer<'r>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    why: Vec<Why<'r>>,
}

#[derive(Serialize)]
struct Why<'r> {
    name: Cow<'r, str>,
    chain: Vec<Cow<'r, str>>,
}

#[derive(Serialize)]
struct Buffer<'r> {
    size: u64,
    align: u64,
    fields: Vec<Field<'r>>,
}

#[derive(Serialize)]
struct Field<'r> {
    name: Cow<'r, str>,
    index: u32,
    offset: u64,
    size: u64,
}

/// An array with each kernel's `index`, `name`, `work_group_size` and `arguments`.
///
/// An argument has a `name`, `type`, `address_space`, `access` and `qualifiers`. What the module does not say is `null`.
///
/// # Errors
/// If the text would pass [`Limit::TextSize`]. Any number of arguments can share one long name.
pub fn kernels(module: &Module, limits: &Limits) -> Result<String> {
    let kernels = gpu::describe_kernels(module);
    let arguments = kernels.iter().flat_map(|kernel| &kernel.arguments);
    let names = arguments.flat_map(|it| [it.name, it.type_name, it.access, it.qualifiers]).flatten();
    limits.check(Limit::TextSize, names.map(|name| name.len() as u64).sum())?;

    let kernels = kernels.into_iter().enumerate().map(|(index, kernel)| {
        let arguments = kernel.arguments.iter().map(|argument| Argument {
            name: argument.name.map(text),
            type_name: argument.type_name.map(text),
            address_space: argument.address_space,
            access: argument.access.map(text),
            qualifiers: argument.qualifiers.map(text),
        });
        Kernel {
            index,
            name: text(kernel.name),
            work_group_size: kernel.work_group_size,
            arguments: arguments.collect(),
        }
    });
    let json = encode(&kernels.collect::<Vec<_>>());
    limits.check(Limit::TextSize, json.len() as u64)?;
    Ok(json)
}

/// An object with a key for each part that the report has: `merge-globals` and `why`.
pub fn report(report: &Report) -> String {
    let why = report
        .reasons
        .iter()
        .map(|reason| Why { name: text(&reason.name), chain: reason.chain.iter().map(|name| text(name)).collect() });
    encode(&Findings { merged_globals: report.merged_globals.as_ref().map(buffer), why: why.collect() })
}

fn buffer(layout: &BufferLayout) -> Buffer<'_> {
    let fields = layout.fields.iter().map(|field| Field {
        name: text(&field.name),
        index: field.index,
        offset: field.offset,
        size: field.size,
    });
    Buffer { size: layout.size, align: layout.align, fields: fields.collect() }
}

fn text(name: &[u8]) -> Cow<'_, str> {
    escape(name, |letter| letter == '\\')
}

/// JSON lets a string hold more control characters than a terminal should see, so those are escaped too.
fn encode(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("numbers, strings and lists always serialize");
    json.chars().fold(String::with_capacity(json.len()), |mut safe, letter| {
        if steers_a_terminal(letter) {
            safe += &format!("\\u{:04x}", letter as u32)
        } else {
            safe.push(letter)
        }
        safe
    })
}
