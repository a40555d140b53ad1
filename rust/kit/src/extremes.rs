//! The lesser and the greater of two floats in one instruction. `f64::min` and `f64::max` pay for
//! handling NaN, which no search holds.

#[inline(always)]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
