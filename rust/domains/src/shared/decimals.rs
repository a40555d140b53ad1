//! Decimal numbers as whole numbers of one unit, so that their sums are exact.

use crate::Evaluation;
use crate::input::{Error, Result};

/// Up to here a double holds every sum exactly, and tells all decimals apart.
const MAX_TOTAL: f64 = 1e15;

/// Collects numbers, and finds the least power of ten that makes them all whole.
pub struct Decimals {
    /// Reads like "the profits".
    what: &'static str,
    values: Vec<f64>,
    total: f64,
    scale: f64,
}

impl Decimals {
    pub fn new(what: &'static str) -> Self {
        Self { what, values: Vec::new(), total: 0.0, scale: 1.0 }
    }

    /// `value` is finite.
    pub fn push(&mut self, value: f64) -> Result<()> {
        self.total += value.abs();
        if self.total > MAX_TOTAL {
            return Err(Error::new(format!("{} add up to more than 1e15", self.what)));
        }
        let fits = |scale: f64| self.total.max(1e-7) * scale <= MAX_TOTAL;
        // Division rounds correctly, so this ends when `value` is the double nearest to a decimal
        // of that many places.
        while fits(self.scale) && (value * self.scale).round() / self.scale != value {
            self.scale *= 10.0;
        }
        if !fits(self.scale) {
            return Err(Error::new(format!(
                "{} have too many decimals: with {value:?} their sum needs over 15 digits; round them",
                self.what
            )));
        }
        self.values.push(value);
        Ok(())
    }

    pub fn finish(self) -> (Vec<i64>, Unit) {
        let scaled = self.values.into_iter().map(|value| (value * self.scale).round() as i64);
        (scaled.collect(), Unit { scale: self.scale })
    }
}

/// The way back to the numbers of the input.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    scale: f64,
}

impl Unit {
    #[inline]
    pub fn real(self, amount: i64) -> f64 {
        amount as f64 / self.scale
    }

    /// Whole if the input was.
    pub fn number(self, amount: i64) -> serde_json::Value {
        if self.scale == 1.0 { amount.into() } else { self.real(amount).into() }
    }

    pub fn evaluation(self, amount: i64) -> Evaluation {
        if self.scale == 1.0 {
            Evaluation::whole(amount)
        } else {
            Evaluation::real(self.real(amount))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scaled(values: &[f64]) -> Result<Vec<i64>> {
        let mut decimals = Decimals::new("the numbers");
        values.iter().try_for_each(|&value| decimals.push(value))?;
        Ok(decimals.finish().0)
    }

    #[test]
    fn the_unit_is_the_last_decimal_place_in_use() {
        assert_eq!(scaled(&[3.0, -0.1, 0.27]), Ok(vec![300, -10, 27]));
        assert!(scaled(&[6e14, 6e14]).unwrap_err().message.contains("more than 1e15"));
        assert!(scaled(&[0.5, 6e14]).unwrap_err().message.contains("round them"));
        assert!(scaled(&[1e-300]).unwrap_err().message.contains("round them"));
    }
}
