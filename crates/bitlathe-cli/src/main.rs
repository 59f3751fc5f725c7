//! The `bitlathe` command.

fn main() {}
