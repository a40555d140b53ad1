//! Rows of whole numbers held as floats, which processors multiply faster than integers.
//!
//! Every value stays within the float's exact range, so no result depends on the vector width.

use std::ops::{Add, AddAssign, Mul, Sub};

pub const LANES: usize = 8;
pub type Chunk<T> = [T; LANES];

pub trait Exact:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + AddAssign
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Send
    + 'static
{
    const ZERO: Self;
    const INFINITY: Self;
    /// What a pass over a chunk costs, in quarter ticks.
    const EFFORT: usize;

    fn of(whole: i64) -> Self;
    fn whole(self) -> i64;
}

macro_rules! exact {
    ($float:ty, $effort:expr) => {
        impl Exact for $float {
            const ZERO: Self = 0.0;
            const INFINITY: Self = Self::INFINITY;
            const EFFORT: usize = $effort;

            #[inline(always)]
            fn of(whole: i64) -> Self {
                whole as Self
            }

            #[inline(always)]
            fn whole(self) -> i64 {
                self as i64
            }
        }
    };
}
exact!(f32, 2);
exact!(f64, 4);

/// A square matrix, whose rows are padded with zeros to whole chunks.
#[derive(Clone)]
pub struct Square<T> {
    chunks: Vec<Chunk<T>>,
    /// In chunks.
    width: usize,
}

impl<T: Exact> Square<T> {
    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> i64) -> Self {
        let width = size.div_ceil(LANES);
        let mut chunks = vec![[T::ZERO; LANES]; size * width];
        for (i, row) in chunks.chunks_mut(width).enumerate() {
            row.as_flattened_mut()[..size]
                .iter_mut()
                .enumerate()
                .for_each(|(j, cell)| *cell = T::of(entry(i, j)));
        }
        Self { chunks, width }
    }

    #[inline(always)]
    pub fn row(&self, i: usize) -> &[Chunk<T>] {
        &self.chunks[i * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn at(&self, i: usize, j: usize) -> T {
        self.chunks.as_flattened()[i * self.width * LANES + j]
    }

    /// Adds `column[i] × row[j]` to every entry.
    #[inline(always)]
    pub fn add_product(&mut self, column: &[Chunk<T>], row: &[Chunk<T>]) {
        for (own, &factor) in self.chunks.chunks_exact_mut(self.width).zip(column.as_flattened()) {
            if factor != T::ZERO {
                for (own, other) in own.iter_mut().zip(row) {
                    let (old, other) = (*own, *other);
                    *own = std::array::from_fn(|lane| old[lane] + factor * other[lane]);
                }
            }
        }
    }
}

/// What it costs to add an outer product to a square. Large ones come from further down the memory.
pub fn product_ticks<T: Exact>(size: usize) -> usize {
    let effort = T::EFFORT * (1 + usize::from(size * size * size_of::<T>() > 1 << 19));
    20 + size * (4 + size.div_ceil(LANES) * effort) / 4
}

#[inline(always)]
pub fn subtract<T: Exact>(into: &mut [Chunk<T>], left: &[Chunk<T>], right: &[Chunk<T>]) {
    for ((into, left), right) in into.iter_mut().zip(left).zip(right) {
        *into = std::array::from_fn(|lane| left[lane] - right[lane]);
    }
}

#[inline(always)]
pub fn dot<T: Exact>(left: &[Chunk<T>], right: &[Chunk<T>]) -> T {
    let mut sums = [T::ZERO; LANES];
    for (left, right) in left.iter().zip(right) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.into_iter().fold(T::ZERO, T::add)
}

#[inline(always)]
pub fn lower<T: Exact>(a: T, b: T) -> T {
    if a < b { a } else { b }
}
