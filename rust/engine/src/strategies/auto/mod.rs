//! hhcore's own strategy: two iterated local searches take turns, one strict and one cooling.
//!
//! The strict one finds out which cheap chains of moves pay, and exploits them. The cooling one
//! descends fully after every perturbation, accepts losses and restarts, as rugged problems need.

mod chains;
mod walker;
mod wheel;

use self::chains::{Chains, Descent};
use self::walker::{Walker, gain};
use self::wheel::{Outcome, Shares, Wheel};
use crate::Search;

/// A turn is this part of the budget, but at most `GROWTH` of the work so far, so that learning
/// starts early.
const TURN: f64 = 0.01;
const GROWTH: f64 = 0.125;
const SHORTEST_TURN: u64 = 20_000;

/// Searches with the `offered` heuristics, and returns the iterations of each walker.
pub fn auto(search: &mut dyn Search, offered: &[usize]) -> Vec<(&'static str, u64)> {
    let walker = |cools, shares, descent| {
        Walker::new(Chains::new(search, offered, shares, descent), cools, search.current())
    };
    let mut walkers = [
        walker(false, Shares { by_success: 0.15, by_gain: 0.75 }, Descent::Learned),
        walker(true, Shares { by_success: 0.7, by_gain: 0.25 }, Descent::Full),
    ];
    let mut turns = Wheel::new(walkers.len(), Shares { by_success: 0.7, by_gain: 0.25 });
    let mut walking = 0;
    while search.running() {
        let (turn, start, best) = (turns.draw(), search.clock().ticks(), search.best());
        if turn != walking {
            walkers[walking].park(search);
            walkers[turn].resume(search);
            walking = turn;
        }
        let part = (TURN / search.clock().used()).min(GROWTH);
        walkers[turn].walk(search, SHORTEST_TURN + (start as f64 * part) as u64);
        // The cooling walker brings records seldom, so it is owed its share without them.
        let (ticks, success) = (search.clock().ticks() - start, turn as f64);
        let outcome = Outcome { ticks, success, gain: gain(best, search.best()), idle: false };
        turns.record(outcome, &mut search.context().rng);
        turns.review();
    }
    vec![("strict", walkers[0].iterations), ("cooling", walkers[1].iterations)]
}
