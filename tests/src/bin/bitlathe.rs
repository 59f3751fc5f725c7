//! The `bitlathe` command, for the tests of this package.

fn main() -> std::process::ExitCode {
    bitlathe_cli::main()
}
