//! Says where the compiler was when it panicked.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Does one pass's work on one method. `method` names that, and is called only after a panic.
pub fn blaming<S, T>(
    pass: &str,
    state: &mut S,
    method: impl FnOnce(&S) -> String,
    work: impl FnOnce(&mut S) -> T,
) -> T {
    catch_unwind(AssertUnwindSafe(|| work(state))).unwrap_or_else(|_| {
        resume_unwind(Box::new(InternalError(format!("internal error in pass `{pass}` on {}", method(state)))))
    })
}

/// What a panic becomes on its way out of a pass.
pub struct InternalError(pub String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_names_the_pass_and_the_method() {
        let panic = catch_unwind(|| blaming("fold", &mut "Vec3#dot", |name| name.to_string(), |_| panic!("broken")));
        assert_eq!(
            panic.unwrap_err().downcast::<InternalError>().unwrap().0,
            "internal error in pass `fold` on Vec3#dot"
        );
    }
}
