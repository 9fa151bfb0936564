//! Parses Ruby source into a syntax tree.
