//! Writing sums of packs in WGSL, with a reduction wherever one more term could overflow.

use std::fmt;

/// How many reduced values may be added before their sum is reduced.
pub const HEADROOM: usize = 10;
/// How many of them a negated multiple counts for.
pub const SHIFT_TERMS: usize = 2;

/// An expression, and a bound on the reduced values that it has added since its last reduction.
#[derive(Clone, Debug)]
pub struct Sum {
    code: String,
    terms: usize,
}

impl Sum {
    pub fn new(code: String, terms: usize) -> Self {
        Self { code, terms }
    }

    /// The sum of reduced values, or `None` if there are none.
    pub fn of(values: impl IntoIterator<Item = String>) -> Option<Self> {
        values.into_iter().map(|code| Self::new(code, 1)).reduce(Self::plus)
    }

    pub fn zero() -> Self {
        Self::new("Pack()".into(), 0)
    }

    pub fn plus(self, other: Self) -> Self {
        match self.terms + other.terms {
            terms @ ..=HEADROOM => Self::new(format!("add({self}, {other})"), terms),
            _ if self.terms >= other.terms => self.reduced().plus(other),
            _ => self.plus(other.reduced()),
        }
    }

    pub fn reduced(self) -> Self {
        Self::new(format!("reduce({self})"), 1)
    }

    /// This value as the variable `name`, once that is bound to it.
    pub fn named(&self, name: String) -> Self {
        Self::new(name, self.terms)
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_eleventh_term_waits_for_a_reduction() {
        let reductions = |terms| Sum::of(vec!["x".to_string(); terms]).unwrap().to_string().matches("reduce").count();
        assert_eq!([10, 11, 19, 20].map(reductions), [0, 1, 1, 2]);
    }
}
