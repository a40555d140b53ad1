//! An instance: flows between facilities, and distances between locations.

use crate::input::{Error, Result};

pub const MAX_FACILITIES: usize = 2000;
/// Below this a double holds every cost, and every step towards the cost of a swap, exactly.
const MAX_COST: u128 = 1_000_000_000_000_000;

#[derive(Debug)]
pub struct Qap {
    pub(super) size: usize,
    /// Both row by row.
    pub(super) flows: Vec<u32>,
    pub(super) distances: Vec<u32>,
    pub(super) hyflex: bool,
}

impl Qap {
    pub(super) fn new(
        size: usize,
        flows: Vec<u32>,
        distances: Vec<u32>,
        objective: Option<&str>,
    ) -> Result<Self> {
        let sum = |matrix: &[u32]| matrix.iter().map(|&entry| u128::from(entry)).sum::<u128>();
        let top = |matrix: &[u32]| u128::from(matrix.iter().copied().max().unwrap_or(0));
        if sum(&flows) * top(&distances) > MAX_COST {
            return Err(Error::new(
                "costs could overflow: the sum of the flows times the longest distance is over 1e15",
            ));
        }
        Ok(Self { size, flows, distances, hyflex: objective == Some("hyflex") })
    }

    /// `places` is a permutation: the location of each facility.
    pub(super) fn cost(&self, places: &[usize]) -> i64 {
        let from = |(flows, &place): (&[u32], &usize)| -> i64 {
            let distances = &self.distances[place * self.size..][..self.size];
            flows
                .iter()
                .zip(places)
                .map(|(&flow, &to)| i64::from(flow) * i64::from(distances[to]))
                .sum()
        };
        self.flows.chunks(self.size).zip(places).map(from).sum()
    }

    pub(super) fn is_symmetric(&self, matrix: &[u32]) -> bool {
        let n = self.size;
        (0..n).all(|i| (0..i).all(|j| matrix[i * n + j] == matrix[j * n + i]))
    }
}

pub fn inverse(permutation: &[usize]) -> Vec<usize> {
    let mut inverse = vec![0; permutation.len()];
    permutation.iter().enumerate().for_each(|(from, &to)| inverse[to] = from);
    inverse
}
