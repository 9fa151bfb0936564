//! Prints the trees of many sources, for tools/compare_with_prism.rb.
//!
//! Each source comes on standard input as its length on a line and then its bytes. Each answer is
//! one line: the tree with its offsets, or `error LINE message`.

use std::error::Error;
use std::io::{self, BufRead, Read, Write};

use solder_syntax::{Options, parse};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut length = String::new();
    while input.read_line(&mut length)? > 0 {
        let mut source = vec![0; length.trim().parse()?];
        input.read_exact(&mut source)?;
        length.clear();
        match parse(&source, &Options::default()) {
            Ok(program) => writeln!(
                output,
                "{}",
                format!("{program:#}").lines().map(str::trim_start).collect::<Vec<_>>().join(" ")
            )?,
            Err(error) => {
                let line = 1 + source[..error.span.start as usize].iter().filter(|&&byte| byte == b'\n').count();
                writeln!(output, "error {line} {}", error.message.escape_debug())?;
            }
        }
    }
    Ok(())
}
