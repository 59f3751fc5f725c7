//! The `bitlathe` command.

// With the unwinder linked in, no start pays for loading libgcc_s. Starting is half of a small link, and this
// together with the release profile's small build of clap gains 7% in `tools/speed command`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static")]
#[allow(unsafe_code)]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    bitlathe_cli::main()
}
