//! Variable neighbourhood descent, in random order.

use crate::Search;

/// Applies hill climbers until none of them lowers the candidate, or the tick `deadline` is past.
/// `untried` is only a buffer, and `climb` returns whether a climber lowered the candidate.
#[inline]
pub fn descend(
    search: &mut dyn Search,
    climbers: impl Iterator<Item = usize> + Clone,
    deadline: u64,
    untried: &mut Vec<usize>,
    mut climb: impl FnMut(usize, &mut dyn Search) -> bool,
) {
    untried.clear();
    untried.extend(climbers.clone());
    // Invariant: each of `climbers` that is not untried has failed on the present candidate.
    while !untried.is_empty() && search.running() {
        let place = search.context().rng.below(untried.len());
        if climb(untried[place], search) {
            untried.clear();
            untried.extend(climbers.clone());
        } else {
            untried.swap_remove(place);
        }
        if search.clock().ticks() > deadline {
            return;
        }
    }
}
