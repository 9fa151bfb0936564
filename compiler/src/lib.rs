//! Compiles Ruby programs. `docs/architecture.md` is the map.

mod archive;
mod binder;
mod cache;
mod error;
mod exports;
mod facts;
mod handwritten;
mod infer;
pub mod inspect;
mod library;
mod link;
mod lower;
mod missing;
mod plan;
mod preamble;
mod primitives;
mod program;
mod regexps;
mod rehearsal;
mod world;

use error::Error;
pub use error::Failure;
pub use exports::{ForC, HEADER_START, Packaging};
pub use handwritten::Handwritten;
pub use library::Sources;
pub use program::{Built, Options, Program};

/// The source files as line tables name them.
fn file_names(sol: &solder_sol::Sol) -> Vec<String> {
    sol.files
        .iter()
        .map(|file| if file.library { format!("parfait/lib/{}", file.path) } else { file.path.clone() })
        .collect()
}

fn describe_fault(sol: &solder_sol::Sol, fault: &solder_risc::interpreter::Fault) -> String {
    let names = file_names(sol);
    format!("internal error: {}", fault.describe(&|file| names[file as usize].clone()))
}
