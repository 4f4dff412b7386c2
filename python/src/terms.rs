//! A sequence's terms, as the package hands them over.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use turanga::Result;
use turanga::guess::Terms;

use crate::error::{invalid, under};
use crate::integer::Integer;
use crate::keywords::Keywords;

#[derive(FromPyObject)]
pub enum Given {
    File(PyBackedBytes),
    Integers(Vec<Integer>),
    Fractions(Vec<(Integer, Integer)>),
}

impl Given {
    /// With the keywords `offset` and `mod`.
    pub fn into_terms(self, keywords: &Keywords) -> Result<Terms> {
        let terms = match self {
            Self::File(file) => Terms::read(&*file),
            Self::Integers(values) => Ok(Terms::new(0, values.into_iter().map(|value| value.0))),
            Self::Fractions(pairs) => Terms::fractions(0, pairs.into_iter().map(|(above, below)| (above.0, below.0))),
        };
        let mut terms = terms.map_err(|cause| under("terms", cause))?;
        if let Some(offset) = keywords.text("offset") {
            let wrong = |_| invalid("offset", "it is a whole number between -2**31 and 2**31");
            terms = terms.with_first(offset.trim().parse().map_err(wrong)?);
        }
        if let Some(prime) = keywords.modulus()? {
            terms = terms.modulo(prime).map_err(|cause| under("mod", cause))?;
        }
        Ok(terms)
    }
}
