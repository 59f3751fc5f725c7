//! The `bitlathe` command.

fn main() -> std::process::ExitCode {
    bitlathe_cli::main()
}
