//! The object model: how values, objects and Messages lie in memory, and the heap image that an
//! executable starts with. The Ruby half of Parfait is in `lib/`.

pub mod foreign;
pub mod image;
pub mod layout;
mod literals;
mod packing;
mod space;
#[cfg(feature = "tables")]
pub mod tables;

pub use image::{Address, Image};
pub use layout::Layout;
pub use space::*;
