//! A domain's table of heuristics.

use hhcore_engine::Heuristic;

/// The classic heuristics at their indices, and then those that only the full set has.
pub const fn full_set<const N: usize>(classic: &[Heuristic], more: &[Heuristic]) -> [Heuristic; N] {
    assert!(classic.len() + more.len() == N);
    let (mut all, mut index) = ([classic[0]; N], 0);
    while index < N {
        let is_classic = index < classic.len();
        all[index] =
            if is_classic { classic[index] } else { more[index - classic.len()].full_only() };
        index += 1;
    }
    all
}

/// From `low` at a parameter of 0 to `high` at 1, in equal ratios.
pub fn geometric(parameter: f64, low: f64, high: f64) -> f64 {
    low * libm::pow(high / low, parameter)
}

/// How HyFlex's extension domains turn a parameter into a count: `scale` times it, rounded up, and
/// at least 1.
#[inline]
pub fn scaled_count(parameter: f64, scale: usize) -> usize {
    ((parameter * scale as f64).ceil() as usize).max(1)
}
