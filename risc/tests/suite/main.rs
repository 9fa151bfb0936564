mod text;
mod verifier;
