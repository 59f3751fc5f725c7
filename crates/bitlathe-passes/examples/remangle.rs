//! Parses each OpenCL C symbol on standard input and prints it mangled again. `tools/check-mangling` runs it.

use std::io::{self, BufRead, BufWriter, Write};

use bitlathe_passes::mangle::{Language, MangledSignature};

fn main() -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    for symbol in io::stdin().lock().lines() {
        match MangledSignature::parse(symbol?.as_bytes(), Language::OpenCl) {
            Ok(signature) => output.write_all(&signature.mangle())?,
            Err(error) => write!(output, "{error}")?,
        }
        writeln!(output)?;
    }
    output.flush()
}
