//! Kernels, symbols and reports as JSON. In a name, a backslash or a byte that is not UTF-8 is written `\XX`, as in IR text.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::inspect::SymbolTable;
use crate::names::{escape, steers_a_terminal};
use crate::passes::gpu::{self, BufferLayout};
use crate::{Error, Limit, Limits, Module, Report, Result};

/// Closes a kernel's list of arguments, and the kernel.
const END_OF_KERNEL: &str = "]}";

/// No argument is encoded in fewer bytes than this.
const SHORTEST_ARGUMENT: &str =
    r#"{"name":"","type":"","address_space":0,"access":"","qualifiers":"","size":0,"align":0,"offset":0}"#;

#[derive(Serialize)]
struct KernelJson<'m> {
    index: usize,
    name: Cow<'m, str>,
    work_group_size: Option<[u64; 3]>,
    shared_memory: Option<u64>,
    dynamic_shared_memory: Option<bool>,
    max_threads: Option<u64>,
    /// This stays empty and comes last. The arguments are encoded one by one, and put before [`END_OF_KERNEL`].
    arguments: [(); 0],
}

#[derive(Serialize)]
struct ArgumentJson<'m> {
    name: Option<Cow<'m, str>>,
    #[serde(rename = "type")]
    type_name: Option<Cow<'m, str>>,
    address_space: Option<u32>,
    access: Option<Cow<'m, str>>,
    qualifiers: Option<Cow<'m, str>>,
    size: Option<u64>,
    align: Option<u64>,
    offset: Option<u64>,
}

#[derive(Serialize)]
struct TableJson<'t> {
    member: Option<Cow<'t, str>>,
    symbols: Vec<SymbolJson<'t>>,
}

#[derive(Serialize)]
struct SymbolJson<'t> {
    name: Cow<'t, str>,
    letter: char,
    defined: bool,
    external: bool,
}

#[derive(Serialize)]
struct ReportJson<'r> {
    #[serde(rename = "merge-globals", skip_serializing_if = "Option::is_none")]
    merged_globals: Option<BufferJson<'r>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    why: Vec<WhyJson<'r>>,
}

#[derive(Serialize)]
struct WhyJson<'r> {
    name: Cow<'r, str>,
    chain: Vec<Cow<'r, str>>,
}

#[derive(Serialize)]
struct BufferJson<'r> {
    size: u64,
    align: u64,
    fields: Vec<FieldJson<'r>>,
}

#[derive(Serialize)]
struct FieldJson<'r> {
    name: Cow<'r, str>,
    index: u32,
    offset: u64,
    size: u64,
}

/// An array with an object for each kernel.
///
/// A kernel has an `index`, `name`, `work_group_size`, `shared_memory`, `dynamic_shared_memory`, `max_threads` and
/// `arguments`. An argument has a `name`, `type`, `address_space`, `access`, `qualifiers`, `size`, `align` and
/// `offset`. [`gpu::Kernel`] says what each means. What is not known is `null`.
///
/// # Errors
/// If the text would exceed [`Limit::TextSize`]. Any number of kernels can share one signature or one long name.
pub fn kernels(module: &Module, limits: &Limits) -> Result<String> {
    let mut json = String::with_capacity(measure_kernels(module, limits)?);
    write_kernels(module, |text| -> Result<()> {
        json.push_str(text);
        Ok(())
    })?;
    Ok(json)
}

/// Gives `sink` the text of [`kernels`] in small parts, so that the whole text is never in memory.
///
/// # Errors
/// If `sink` fails, or if the text would exceed [`Limit::TextSize`]. In the second case `sink` is never called.
pub fn stream_kernels<E: From<Error>>(
    module: &Module,
    limits: &Limits,
    sink: impl FnMut(&str) -> Result<(), E>,
) -> Result<(), E> {
    measure_kernels(module, limits)?;
    write_kernels(module, sink)
}

/// The length of the text, if it is within the limit.
fn measure_kernels(module: &Module, limits: &Limits) -> Result<usize> {
    // Counting the arguments refuses most oversized modules without encoding anything.
    let signatures = gpu::kernels(module).into_iter().filter_map(|id| module.signature(module.global(id).value_type()));
    let argument_count: u64 = signatures.map(|signature| signature.params.len() as u64).sum();
    limits.check(Limit::TextSize, argument_count.saturating_mul(SHORTEST_ARGUMENT.len() as u64))?;

    let mut length = 0_usize;
    write_kernels(module, |text| {
        length = length.saturating_add(text.len());
        limits.check(Limit::TextSize, length as u64)
    })?;
    Ok(length)
}

fn write_kernels<E>(module: &Module, mut sink: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
    let separator = |position| if position == 0 { "" } else { "," };
    sink("[")?;
    for (index, kernel) in gpu::describe_each_kernel(module).enumerate() {
        let head = encode(&KernelJson {
            index,
            name: text(kernel.name),
            work_group_size: kernel.work_group_size,
            shared_memory: kernel.shared_memory,
            dynamic_shared_memory: kernel.dynamic_shared_memory,
            max_threads: kernel.max_threads,
            arguments: [],
        });
        sink(separator(index))?;
        sink(head.trim_end_matches(END_OF_KERNEL))?;
        for (position, argument) in kernel.arguments.iter().enumerate() {
            sink(separator(position))?;
            sink(&encode(&ArgumentJson {
                name: argument.name.map(text),
                type_name: argument.type_name.map(text),
                address_space: argument.address_space,
                access: argument.access.map(text),
                qualifiers: argument.qualifiers.map(text),
                size: argument.size,
                align: argument.align,
                offset: argument.offset,
            }))?;
        }
        sink(END_OF_KERNEL)?;
    }
    sink("]")
}

/// An array with an object for each table, which has the archive's `member` and its `symbols`.
///
/// A symbol has a `name`, the `letter` that `nm` shows, and whether it is `defined` and `external`.
pub fn symbols(tables: &[SymbolTable]) -> String {
    encode(&tables.iter().map(symbol_table).collect::<Vec<_>>())
}

fn symbol_table(table: &SymbolTable) -> TableJson<'_> {
    let symbols = table.symbols.iter().map(|symbol| SymbolJson {
        name: text(&symbol.name),
        letter: symbol.letter,
        defined: symbol.is_defined(),
        external: symbol.is_external(),
    });
    TableJson { member: table.member.as_ref().map(|member| text(member.as_bytes())), symbols: symbols.collect() }
}

/// An object with a key for each part that the report has: `merge-globals` and `why`.
pub fn report(report: &Report) -> String {
    let why = report.reasons.iter().map(|reason| WhyJson {
        name: text(&reason.name),
        chain: reason.chain.iter().map(|name| text(name)).collect(),
    });
    encode(&ReportJson { merged_globals: report.merged_globals.as_ref().map(buffer), why: why.collect() })
}

fn buffer(layout: &BufferLayout) -> BufferJson<'_> {
    let fields = layout.fields.iter().map(|field| FieldJson {
        name: text(&field.name),
        index: field.index,
        offset: field.offset,
        size: field.size,
    });
    BufferJson { size: layout.size, align: layout.align, fields: fields.collect() }
}

fn text(name: &[u8]) -> Cow<'_, str> {
    escape(name, |letter| letter == '\\')
}

/// JSON allows some characters in a string that a terminal would act on, so those are escaped as well.
fn encode(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("numbers, strings and lists always serialize");
    if !json.contains(steers_a_terminal) {
        return json;
    }
    json.chars().fold(String::with_capacity(json.len()), |mut safe, letter| {
        if steers_a_terminal(letter) {
            safe += &format!("\\u{:04x}", letter as u32)
        } else {
            safe.push(letter)
        }
        safe
    })
}

#[cfg(all(test, feature = "text"))]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn kernels_are_refused_exactly_past_the_limit_and_before_any_output() {
        let text = br#"target triple = "nvptx64" define ptx_kernel void @a(i8 %x, ptr) { ret void }
            define ptx_kernel void @"]}"() { ret void }"#;
        let module = crate::read(text).unwrap();
        let expected = concat!(
            r#"[{"index":0,"name":"a","work_group_size":null,"shared_memory":0,"dynamic_shared_memory":false,"#,
            r#""max_threads":null,"arguments":["#,
            r#"{"name":"x","type":null,"address_space":null,"access":null,"qualifiers":null,"#,
            r#""size":1,"align":1,"offset":0},"#,
            r#"{"name":null,"type":null,"address_space":0,"access":null,"qualifiers":null,"#,
            r#""size":8,"align":8,"offset":8}]},"#,
            r#"{"index":1,"name":"]}","work_group_size":null,"shared_memory":0,"dynamic_shared_memory":false,"#,
            r#""max_threads":null,"arguments":[]}]"#,
        );
        let limits = |highest: usize| Limits::default().with(Limit::TextSize, highest as u64);
        assert_eq!(kernels(&module, &limits(expected.len())).unwrap(), expected);
        let refusal =
            stream_kernels::<Error>(&module, &limits(expected.len() - 1), |_| panic!("output before a refusal"));
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Limit(Limit::TextSize));
    }
}
