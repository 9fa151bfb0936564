//! The code of a body, which is decoded only when it is first looked at. A program meets few of the
//! library's thousands of bodies.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Expr;

#[derive(Clone, Debug)]
pub struct Deferred {
    encoded: Box<[u8]>,
    decoded: OnceLock<Box<Expr>>,
}

impl From<Expr> for Deferred {
    fn from(code: Expr) -> Deferred {
        Deferred { encoded: Box::default(), decoded: Box::new(code).into() }
    }
}

impl Deref for Deferred {
    type Target = Expr;

    fn deref(&self) -> &Expr {
        self.decoded.get_or_init(|| postcard::from_bytes(&self.encoded).expect("it was encoded by this compiler"))
    }
}

impl Serialize for Deferred {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&postcard::to_stdvec::<Expr>(self).map_err(serde::ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for Deferred {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Deferred, D::Error> {
        Ok(Deferred { encoded: <&[u8]>::deserialize(deserializer)?.into(), decoded: OnceLock::new() })
    }
}
