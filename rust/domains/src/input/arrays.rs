//! Named numeric arrays: how an instance passes to and from NumPy.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Error, Result};

/// Values in row-major order.
#[derive(Clone, Debug, PartialEq)]
pub enum Array {
    Whole(Vec<i128>),
    Real(Vec<f64>),
}

/// Arrays with their shapes. A single number has no dimensions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrays(pub BTreeMap<String, (Vec<usize>, Array)>);

impl Arrays {
    pub fn with_whole<T: Into<i128>>(
        mut self,
        name: &str,
        shape: &[usize],
        values: impl IntoIterator<Item = T>,
    ) -> Self {
        let values = values.into_iter().map(Into::into).collect();
        self.0.insert(name.to_owned(), (shape.to_vec(), Array::Whole(values)));
        self
    }

    pub fn with_real(
        mut self,
        name: &str,
        shape: &[usize],
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        self.0.insert(name.to_owned(), (shape.to_vec(), Array::Real(values.into_iter().collect())));
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn get<const N: usize>(&self, name: &str) -> Result<([usize; N], &Array)> {
        let (shape, array) =
            self.0.get(name).ok_or_else(|| Error::new(format!("{name} must be given")))?;
        let shape = shape[..].try_into().map_err(|_| match N {
            0 => Error::new(format!("{name} must be a single number")),
            _ => Error::new(format!("{name} must be {N}-dimensional, not of shape {shape:?}")),
        })?;
        Ok((shape, array))
    }

    /// The shape and values of an array of `N` dimensions, all whole and within `range`.
    pub fn whole<const N: usize, T>(
        &self,
        name: &str,
        range: RangeInclusive<T>,
    ) -> Result<([usize; N], Vec<T>)>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let (shape, array) = self.get(name)?;
        let check = |value: Option<i128>, shown: &dyn Display| {
            let value = value.and_then(|value| T::try_from(value).ok());
            value.filter(|value| range.contains(value)).ok_or_else(|| {
                let (low, high) = (range.start(), range.end());
                Error::new(format!(
                    "{name} must be whole numbers from {low} to {high}, not {shown}"
                ))
            })
        };
        let values: Result<_> = match array {
            Array::Whole(values) => values.iter().map(|value| check(Some(*value), value)).collect(),
            Array::Real(values) => values
                .iter()
                .map(|value| check((value.fract() == 0.0).then_some(*value as i128), value))
                .collect(),
        };
        Ok((shape, values?))
    }

    /// The shape and values of an array of `N` dimensions, all finite.
    pub fn real<const N: usize>(&self, name: &str) -> Result<([usize; N], Vec<f64>)> {
        let (shape, array) = self.get(name)?;
        let values = match array {
            Array::Whole(values) => values.iter().map(|&value| value as f64).collect(),
            Array::Real(values) => values.clone(),
        };
        match values.iter().find(|value| !value.is_finite()) {
            Some(value) => Err(Error::new(format!("{name} must be finite, not {value}"))),
            None => Ok((shape, values)),
        }
    }

    /// A single whole number within `range`.
    pub fn one_whole<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: TryFrom<i128> + PartialOrd + Display + Copy,
    {
        self.whole(name, range).map(|([], values)| values[0])
    }

    /// The same, if it is given.
    pub fn optional_whole<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: TryFrom<i128> + PartialOrd + Display + Copy,
    {
        self.has(name).then(|| self.one_whole(name, range)).transpose()
    }

    /// A single finite number.
    pub fn one_real(&self, name: &str) -> Result<f64> {
        self.real(name).map(|([], values)| values[0])
    }
}
