//! Integers of any size, to and from Python's by way of bytes. PyO3's own conversion is for another `num-bigint`.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt};
use turanga::{BigInt, BigUint};

/// A Python `int`.
pub struct Integer(pub BigInt);

impl<T: Into<BigInt>> From<T> for Integer {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

pub fn integers(values: &[BigInt]) -> Vec<Integer> {
    values.iter().cloned().map(Integer).collect()
}

fn natural<'py>(py: Python<'py>, value: &BigUint) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(word) = u64::try_from(value) {
        return Ok(PyInt::new(py, word).into_any());
    }
    let bytes = PyBytes::new(py, &Vec::from_iter(value.iter_u64_digits().flat_map(u64::to_le_bytes)));
    py.get_type::<PyInt>().call_method1(intern!(py, "from_bytes"), (bytes, intern!(py, "little")))
}

impl<'py> IntoPyObject<'py> for Integer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let magnitude = natural(py, self.0.magnitude())?;
        if self.0 < BigInt::ZERO { magnitude.neg() } else { Ok(magnitude) }
    }
}

impl<'py> FromPyObject<'_, 'py> for Integer {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = value.py();
        let value = value.cast::<PyInt>()?;
        let bits: usize = value.call_method0(intern!(py, "bit_length"))?.extract()?;
        let bytes = value.abs()?.call_method1(intern!(py, "to_bytes"), (bits.div_ceil(8), intern!(py, "little")))?;
        let magnitude = BigInt::from(BigUint::from_bytes_le(bytes.cast::<PyBytes>()?.as_bytes()));
        Ok(Self(if value.lt(0)? { -magnitude } else { magnitude }))
    }
}
