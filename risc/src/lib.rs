//! risc: the typed SSA instruction set between Sol and machine code.

pub mod allocation;
mod blame;
pub mod builder;
pub mod file_test;
pub mod function;
pub mod instruction;
pub mod interpreter;
pub mod passes;
pub mod rename;
mod standalone;
pub mod syscall;
pub mod text;
pub mod verifier;

pub use blame::{InternalError, blaming};
pub use builder::Builder;
pub use function::*;
pub use instruction::*;
pub use standalone::Standalone;
pub use syscall::Syscall;
pub use verifier::{VerifyError, verify};
