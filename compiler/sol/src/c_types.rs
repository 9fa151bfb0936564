//! What the compiler knows of the `ffi` gem's names for types.

#[derive(Clone, Copy)]
pub struct CType {
    /// How C writes it.
    pub spelling: &'static str,
    /// Which of `Parfait::Runtime`'s conversions serve it in a direct call, if any do.
    pub passage: Option<&'static str>,
}

impl CType {
    pub fn named(name: &str) -> Option<CType> {
        let (spelling, passage) = match name {
            "void" => ("void", "void"),
            "bool" => ("bool", "bool"),
            "char" | "int8" | "int8_t" => ("int8_t", "i8"),
            "uchar" | "uint8" | "uint8_t" => ("uint8_t", "u8"),
            "short" | "int16" | "int16_t" => ("int16_t", "i16"),
            "ushort" | "uint16" | "uint16_t" => ("uint16_t", "u16"),
            "int" => ("int", "i32"),
            "uint" => ("unsigned int", "u32"),
            "int32" | "int32_t" => ("int32_t", "i32"),
            "uint32" | "uint32_t" => ("uint32_t", "u32"),
            "long" | "ssize_t" => ("long", "iword"),
            "ulong" => ("unsigned long", "uword"),
            "size_t" => ("size_t", "uword"),
            "intptr_t" => ("intptr_t", "iword"),
            "uintptr_t" => ("uintptr_t", "uword"),
            "long_long" | "int64" | "int64_t" => ("int64_t", "iword"),
            "ulong_long" | "uint64" | "uint64_t" => ("uint64_t", "uword"),
            "double" => ("double", "double"),
            "pointer" | "buffer_in" | "buffer_out" | "buffer_inout" => ("void *", "pointer"),
            "string" => ("const char *", "string"),
            "float" => return Some(CType { spelling: "float", passage: None }),
            "object" => return Some(CType { spelling: "solder_object", passage: None }),
            _ => return None,
        };
        Some(CType { spelling, passage: Some(passage) })
    }
}
