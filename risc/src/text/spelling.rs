//! The words of the text form, shared by the printer and the parser.

use crate::{Binary, Checked, FloatBinary, Region, Repr, Test, Unary, Width};

pub trait Spelled: Sized {
    fn spelling(self) -> &'static str;
    fn spelled(word: &str) -> Option<Self>;
}

macro_rules! spellings {
    ($type:ident { $($variant:ident $word:literal,)* } $($other:pat => $other_word:literal)?) => {
        impl Spelled for $type {
            fn spelling(self) -> &'static str {
                match self { $($type::$variant => $word,)* $($other => $other_word)? }
            }

            fn spelled(word: &str) -> Option<Self> {
                match word { $($word => Some($type::$variant),)* _ => None }
            }
        }
    };
}

spellings!(Repr { Value "value", Word "word", Double "double", });
spellings!(Width { U8 "u8", U16 "u16", U32 "u32", Word "word", Value "value", Double "double", });
spellings!(Region { Slot "slot", Element "element", Data "data", Fixed "fixed", Raw "raw", });
spellings!(Checked { Add "checked_add", Sub "checked_sub", Mul "checked_mul", });
spellings!(FloatBinary { Add "float_add", Sub "float_sub", Mul "float_mul", Div "float_div", });

spellings!(Binary {
    Add "add",
    Sub "sub",
    Mul "mul",
    MulHigh "mul_high",
    MulHighUnsigned "mul_high_unsigned",
    Div "div",
    DivUnsigned "div_unsigned",
    And "and",
    Or "or",
    Xor "xor",
    ShiftLeft "shift_left",
    ShiftRight "shift_right",
    ShiftRightUnsigned "shift_right_unsigned",
});

spellings!(Unary {
    Tag "tag",
    Untag "untag",
    Bits "bits",
    FromBits "from_bits",
    LeadingZeros "leading_zeros",
    BoxFloat "box_float",
    UnboxFloat "unbox_float",
    FloatNegate "float_negate",
    FloatAbs "float_abs",
    FloatSqrt "float_sqrt",
    WordToDouble "word_to_double",
    DoubleToWord "double_to_word",
    DoubleHigh "double_high",
    DoubleLow "double_low",
});

spellings!(Test {
    Equal "equal",
    Less "less",
    Below "below",
    NoBits "no_bits",
    FloatEqual "float_equal",
    FloatLess "float_less",
    FloatLessOrEqual "float_less_or_equal",
    Truthy "truthy",
    Small "small",
    Float "float",
} Test::Is(_) => "is");
