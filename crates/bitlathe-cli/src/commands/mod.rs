//! The subcommands, a file each.

mod assemble;
mod completions;
mod dis;
mod dump;
mod extract;
mod kernels;
mod link;
mod nm;
mod opt;
mod verify;

use anyhow::Result;
use bitlathe::Release;
use clap::{CommandFactory, Parser, Subcommand};

/// Links, rewrites and inspects LLVM bitcode, without LLVM
#[derive(Parser)]
#[command(name = "bitlathe", version = &*version().leak(), propagate_version = true, args_override_self = true, after_help = AFTER_HELP)]
// These settings make the help read the same, whichever of clap's features other crates in the build turn on.
#[command(term_width = 0)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: AnyCommand,
}

const AFTER_HELP: &str = "\
Example:
  bitlathe link kernel.bc --lib libclc.bc --keep-kernels -o out.bc

An input is bitcode, IR text, an archive, or an object file with embedded bitcode; `-` is standard input or output.
Long flags take one dash or two, and @FILE reads more arguments.
The exit status is 0 on success, 1 on a refusal and 2 on wrong usage.";

fn version() -> String {
    let newest = Release::NEWEST;
    format!(
        "{}\nbitcode of LLVM {} to {newest}, IR text of LLVM 14 to {newest}",
        env!("CARGO_PKG_VERSION"),
        Release::OLDEST
    )
}

#[derive(Subcommand)]
enum AnyCommand {
    Link(Box<link::Link>),
    Opt(opt::Opt),
    Kernels(kernels::Kernels),
    Extract(extract::Extract),
    Verify(verify::Verify),
    Dis(dis::Dis),
    As(assemble::Assemble),
    Nm(nm::Nm),
    Dump(dump::Dump),
    Completions(completions::Completions),
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        match self.command {
            AnyCommand::Link(command) => command.run(),
            AnyCommand::Opt(command) => command.run(),
            AnyCommand::Kernels(command) => command.run(),
            AnyCommand::Extract(command) => command.run(),
            AnyCommand::Verify(command) => command.run(),
            AnyCommand::Dis(command) => command.run(),
            AnyCommand::As(command) => command.run(),
            AnyCommand::Nm(command) => command.run(),
            AnyCommand::Dump(command) => command.run(),
            AnyCommand::Completions(command) => command.run(Self::command()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_subcommand_shows_an_example_that_parses() {
        let grammar = Cli::command();
        for command in grammar.get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> = help.lines().filter(|line| line.starts_with("  bitlathe ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let words = example.split_whitespace().take_while(|&word| word != ">");
                assert_eq!(
                    Cli::try_parse_from(words.map(|word| word.trim_matches('\''))).err().map(|e| e.to_string()),
                    None
                );
            }
        }
    }
}
