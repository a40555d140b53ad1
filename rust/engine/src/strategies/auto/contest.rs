//! Finding out whether another method suits the problem better than the pair does.
//!
//! Methods that share their solutions cannot be told apart, since each gains from the other's work.
//! So a challenger starts afresh, and has to catch up.

use super::pair::Pair;
use crate::{Saved, Search};

/// The shares of the budget after which the pair's best is the mark for a first trial, and after
/// which the trials begin. Challengers gain more from a long run, so the first mark is an easy one.
const EARLY: f64 = 0.03;
const LATE: f64 = 0.1;
/// If the pair has judged fewer chains by then, calls are too dear to start afresh.
const FEWEST_CHAINS: u64 = 40;

/// A method that does without the solutions of the others.
pub trait Challenger {
    /// The shares of the budget for its first trial and its second.
    fn trials(&self) -> [f64; 2];
    /// Searches until the share `end` of the budget is spent, and returns its best solution.
    fn search_until(&mut self, search: &mut dyn Search, end: f64) -> Option<Saved>;
}

/// Runs the pair and the trials. A second trial must beat the best solution so far, and the last
/// challenger to do so is returned.
pub fn winner<'a>(
    search: &mut dyn Search,
    pair: &mut Pair,
    challengers: Vec<&'a mut dyn Challenger>,
) -> Option<&'a mut dyn Challenger> {
    pair.search_until(search, EARLY);
    let early = search.saved_best();
    pair.search_until(search, LATE);
    if pair.judged() < FEWEST_CHAINS {
        return None;
    }
    let mut leader = None;
    for challenger in challengers {
        let ([first, second], best) = (challenger.trials(), search.saved_best());
        let mut beats = |share: f64, mark: &Saved| {
            let end = search.clock().used() + share;
            challenger.search_until(search, end).is_some_and(|own| own.beats(mark))
        };
        if beats(first, &early) && beats(second, &best) {
            leader = Some(challenger);
        }
    }
    leader
}
