//! `bitlathe kernels`: what a runtime may launch.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bitlathe::passes::gpu::{self, Kernel, KernelArgument};
use bitlathe::{Limit, Outcome, json, printable};
use clap::Args;

use crate::flags::{ReadFlags, until_exit};
use crate::output::Output;
use crate::paths::shown;

/// List the kernels, one a line
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe kernels in.bc --json")]
pub(crate) struct Kernels {
    /// The module
    #[arg(default_value = "-", value_name = "IN")]
    input: PathBuf,
    /// Also print what a launch needs: bounds, shared memory, and the place of each argument
    #[arg(long, conflicts_with = "json")]
    long: bool,
    /// Print the same as JSON, with each kernel's index and OpenCL's facts about its arguments
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Kernels {
    pub(crate) fn run(self) -> Result<()> {
        let read = until_exit(self.reading.read(&self.input)?);
        let mut output = Output::stdout();
        if self.json {
            json::stream_kernels(&read.module, read.limits(), |text| output.put(text))
                .with_context(|| shown(&read.name))?;
            output.put("\n")?;
        } else if self.long {
            print_launch_data(read, &mut output).with_context(|| shown(&read.name))?;
        } else {
            for kernel in gpu::kernels(&read.module) {
                output.put(format!("{}\n", printable(read.module.global_name(kernel))))?;
            }
        }
        output.commit()
    }
}

/// Prints a line for each kernel, followed by an indented line for each of its arguments.
fn print_launch_data(read: &Outcome, output: &mut Output) -> Result<()> {
    let mut length = 0;
    for kernel in gpu::describe_each_kernel(&read.module) {
        let arguments =
            kernel.arguments.iter().enumerate().map(|(position, argument)| argument_line(position, argument));
        for line in [kernel_line(&kernel)].into_iter().chain(arguments) {
            length += line.len() as u64;
            read.limits().check(Limit::TextSize, length)?;
            output.put(line)?;
        }
    }
    Ok(())
}

fn kernel_line(kernel: &Kernel<'_>) -> String {
    let facts = [
        fact("work_group_size", kernel.work_group_size.map(|[x, y, z]| format!("{x},{y},{z}"))),
        fact("max_threads", kernel.max_threads),
        fact("shared_memory", kernel.shared_memory),
        fact("dynamic_shared_memory", kernel.dynamic_shared_memory),
    ];
    format!("{}{}\n", printable(kernel.name), facts.concat())
}

fn argument_line(position: usize, argument: &KernelArgument<'_>) -> String {
    let facts = [
        fact("offset", argument.offset),
        fact("size", argument.size),
        fact("align", argument.align),
        fact("name", argument.name.map(printable)),
        fact("type", argument.type_name.map(printable)),
    ];
    format!("  {position}{}\n", facts.concat())
}

/// ` key=value`, or nothing if the value is not known.
fn fact(key: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!(" {key}={value}")).unwrap_or_default()
}
