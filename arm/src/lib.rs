//! Turns risc into ARM machine code, and that into an ELF executable.
