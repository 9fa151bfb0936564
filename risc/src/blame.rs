//! Says where the compiler was when it panicked.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Does one pass's work on one method. `method` names that, and is called only after a panic.
pub fn blaming<S, T>(
    pass: &str,
    state: &mut S,
    method: impl FnOnce(&S) -> String,
    work: impl FnOnce(&mut S) -> T,
) -> T {
    catch_unwind(AssertUnwindSafe(|| work(state))).unwrap_or_else(|panic| {
        if panic.is::<InternalError>() {
            resume_unwind(panic);
        }
        resume_unwind(Box::new(InternalError(format!("internal error in pass `{pass}` on {}", method(state)))))
    })
}

/// What a panic becomes on its way out of a pass.
pub struct InternalError(pub String);
