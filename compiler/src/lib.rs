//! Compiles Ruby programs.
