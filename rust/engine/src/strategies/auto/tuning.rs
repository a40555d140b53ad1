//! What the pair's searches favour, which depends on the kind of heuristics that they have.

use super::scheduler::Shares;
use crate::Search;

pub struct Tuning {
    /// Among the chains of the strict search and of the cooling one, and between the two searches.
    pub strict: Shares,
    pub cooling: Shares,
    pub turns: Shares,
    /// The success of a turn of the strict search that finds a new best. One of the cooling search
    /// counts as 1.
    pub strict_best: f64,
    /// The success of any other turn of the cooling search, which needs its share between new bests.
    pub cooling_wait: f64,
    /// At the start and the end of the budget, in mean improvements. The mean is over the whole run,
    /// which keeps the search warm enough for the rare large steps.
    pub temperatures: [f64; 2],
    /// Whether some heuristic is a whole search. Written for its domain, it does the job of restarts
    /// and of challengers far faster, and it keeps its calls within the budget at any depth.
    pub has_whole_search: bool,
}

/// One whole search usually brings nearly all the gains, and should get nearly all the work.
const WHOLE_SEARCHES: Tuning = Tuning {
    strict: Shares { by_success: 0.15, by_gain: 0.75 },
    cooling: Shares { by_success: 0.7, by_gain: 0.25 },
    turns: Shares { by_success: 0.7, by_gain: 0.25 },
    strict_best: 0.0,
    cooling_wait: 1.0,
    temperatures: [1.5, 0.4],
    has_whole_search: true,
};

/// Small moves need each other, and which of them makes a rare record is largely chance.
const SMALL_MOVES: Tuning = Tuning {
    strict: Shares { by_success: 0.45, by_gain: 0.45 },
    cooling: Shares { by_success: 0.5, by_gain: 0.45 },
    turns: Shares { by_success: 0.65, by_gain: 0.3 },
    strict_best: 1.0,
    cooling_wait: 0.2,
    temperatures: [0.9, 0.25],
    has_whole_search: false,
};

impl Tuning {
    pub fn of(search: &dyn Search, moves: &[usize]) -> &'static Self {
        match moves.iter().any(|&index| search.heuristics()[index].whole_search) {
            true => &WHOLE_SEARCHES,
            false => &SMALL_MOVES,
        }
    }
}
