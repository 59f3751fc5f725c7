//! `bitlathe completions`: tab completion for a shell.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use crate::output;

/// Print a shell's script for completing subcommands and flags
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe completions bash > ~/.local/share/bash-completion/completions/bitlathe")]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, mut grammar: Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut grammar, "bitlathe", &mut script);
        output::print(script)
    }
}
