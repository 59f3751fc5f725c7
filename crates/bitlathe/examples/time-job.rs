//! Times one job inside a process, and prints the median in milliseconds. `tools/speed` runs it beside libLLVM.
//!
//! ```text
//! time-job cold      RUNS OUT KERNEL LIBRARY   open the library, link, prune, write
//! time-job warm      RUNS OUT KERNEL LIBRARY   the same with the library opened beforehand
//! time-job roundtrip RUNS OUT MODULE           read everything, write everything
//! ```
//!
//! Like `tools/llvm-peer.cpp`, it starts with the files in memory and does not verify.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use bitlathe::{Input, Job, Library};

fn main() -> Result<(), Box<dyn Error>> {
    let usage = "usage: time-job cold|warm|roundtrip RUNS OUT MODULE [LIBRARY]";
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [mode, runs, out, paths @ ..] = &arguments[..] else { return Err(usage.into()) };
    let files = paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;

    let job = Job::new().keep_kernels(true).verify(false);
    let open = |bytes| Library::open(Input::new("library", bytes));
    let link = |kernel, library: &Library| job.link([Input::new("kernel", kernel)], [library])?.to_bitcode();
    let (median, output) = match (mode.as_str(), &files[..]) {
        ("cold", [kernel, library]) => time(runs.parse()?, || link(kernel, &open(library)?))?,
        ("warm", [kernel, library]) => {
            let library = open(library)?;
            time(runs.parse()?, || link(kernel, &library))?
        }
        ("roundtrip", [module]) => time(runs.parse()?, || bitlathe::write(&bitlathe::read(module)?))?,
        _ => return Err(usage.into()),
    };
    fs::write(out, output)?;
    println!("{median:.3}");
    Ok(())
}

/// The median milliseconds of `job`, and its last output.
fn time(runs: usize, job: impl Fn() -> bitlathe::Result<Vec<u8>>) -> bitlathe::Result<(f64, Vec<u8>)> {
    let (mut times, mut output) = (Vec::new(), Vec::new());
    for _ in 0..runs.max(1) {
        let start = Instant::now();
        output = job()?;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    Ok((times[times.len() / 2], output))
}
