//! Long Array literals of plain data. They lie in the image and are copied by a loop, since code for each element
//! would be slow to compile and many times as large.

use solder_parfait::Address;
use solder_parfait::layout::{FALSE, NIL, TRUE, small_integer};
use solder_sol::{Expr, Kind};

use super::Unit;
use super::values::Val;

/// Whether each String is frozen, and whether it is chilled.
type Thaw = (bool, bool);

impl Unit<'_, '_> {
    /// `None` if the literal is not such a one.
    pub(super) fn table(&mut self, expression: &Expr, items: &[Expr]) -> Option<Option<Val>> {
        if self.activation().library || !items.iter().all(Expr::is_plain_data) {
            return None;
        }
        let mut thaw = None;
        let template = self.template(items, &mut thaw)?;
        let (frozen, chilled) = thaw.unwrap_or_default();
        let operands = [self.object(template), self.boolean(frozen), self.boolean(chilled)];
        self.mark(expression.line);
        let array = self.helper("Runtime", "copy_table", &operands);
        Some(array.map(|array| Val::of_type(array.value, self.world().core.array)))
    }

    /// A Storage, with another for each inner Array. `None` if the Strings are not all of one sort.
    fn template(&mut self, items: &[Expr], thaw: &mut Option<Thaw>) -> Option<Address> {
        let word = |item: &Expr| {
            let world = &mut *self.shared.world;
            Some(match &item.kind {
                Kind::Nil => NIL,
                Kind::True => TRUE,
                Kind::False => FALSE,
                Kind::Integer(number) => match world.small((*number).into()) {
                    Some(small) => small_integer(small),
                    None => world.space.big_integer(*number < 0, &number.unsigned_abs().to_le_bytes()).bits(),
                },
                Kind::Float(number) => world.space.float(*number).bits(),
                Kind::Symbol(name) => world.symbol(self.sol, *name, false).bits(),
                Kind::String { bytes, encoding, frozen, chilled } => {
                    let is_alike = *thaw.get_or_insert((*frozen, *chilled)) == (*frozen, *chilled);
                    is_alike.then(|| world.space.string(bytes, *encoding as u8).bits())?
                }
                Kind::Array(inner) => self.template(inner, thaw)?.bits(),
                _ => return None,
            })
        };
        let words: Vec<i64> = items.iter().map(word).collect::<Option<_>>()?;
        Some(self.shared.world.space.list(&words))
    }
}
