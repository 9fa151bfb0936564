mod blame;
mod interpreter;
mod random;
mod text;
mod verifier;
