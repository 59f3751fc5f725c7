//! Opens a library once, and links each kernel on a thread of its own: `share-library LIBRARY KERNEL...`.

use std::error::Error;
use std::{env, fs, thread};

use bitlathe::{Input, Job, Library};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [library, kernels @ ..] = &arguments[..] else { return Err("usage: share-library LIBRARY KERNEL...".into()) };

    let library = Library::open(Input::new(library, fs::read(library)?))?;
    let job = Job::new().keep_kernels(true);
    let link = |path: &String| -> Result<()> {
        let linked = job.link([Input::new(path, fs::read(path)?)], [&library])?;
        println!("{path}: {} functions, {} bytes", linked.module.bodies().count(), linked.to_bitcode()?.len());
        Ok(())
    };

    thread::scope(|scope| {
        let threads: Vec<_> = kernels.iter().map(|path| scope.spawn(move || link(path))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a link does not panic"))
    })
}
