//! The `bitlathe` command.

// With the unwinder linked in, no start pays for loading libgcc_s. Starting is half of a small link in
// `tools/speed command`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static")]
#[allow(unsafe_code)]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    bitlathe_cli::main()
}
