//! Measures how fast the files named on the command line are parsed.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use solder_syntax::{Options, parse};

fn main() -> Result<(), Box<dyn Error>> {
    let sources = env::args_os().skip(1).map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let start = Instant::now();
    for source in &sources {
        parse(source, &Options::default())?;
    }
    let seconds = start.elapsed().as_secs_f64();
    let megabytes = sources.iter().map(Vec::len).sum::<usize>() as f64 / 1e6;
    println!("{} files, {megabytes:.1} MB in {seconds:.2} s: {:.1} MB/s", sources.len(), megabytes / seconds);
    Ok(())
}
