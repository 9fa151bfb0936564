mod interpreter;
mod text;
mod verifier;
