//! hhcore's own strategy: two iterated local searches take turns, one strict and one cooling.
//!
//! The strict one finds out which cheap chains of moves pay, and exploits them. The cooling one
//! descends fully after every kick, accepts losses and restarts, as rugged problems need. Each takes
//! up a new best that the other has found.

mod chains;
mod salvage;
mod scheduler;
mod trajectory;
mod variation;

use self::chains::{Chains, Descent};
use self::salvage::Salvage;
use self::scheduler::{Outcome, Scheduler, Shares};
use self::trajectory::{Acceptance, Trajectory, improvement};
use super::Report;
use crate::{Parameters, Search};

/// A turn is this part of the budget, but at most `GROWTH` of the work so far, so that learning
/// starts early.
const TURN: f64 = 0.01;
const GROWTH: f64 = 0.125;
const SHORTEST_TURN: u64 = 20_000;

/// The strict search gives its work to the chains that bring new bests. Those are rare for the
/// cooling one, which gives it to the chains that are accepted.
const STRICT_SHARES: Shares = Shares { by_success: 0.15, by_gain: 0.75 };
const COOLING_SHARES: Shares = Shares { by_success: 0.7, by_gain: 0.25 };
/// Between the two. Every turn of the cooling one counts as a success, so that it has its share
/// without new bests.
const TURN_SHARES: Shares = Shares { by_success: 0.7, by_gain: 0.25 };

const STRICT: usize = 0;
const COOLING: usize = 1;
const NAMES: [&str; 2] = ["strict", "cooling"];

/// Searches with the `offered` heuristics, and reports the chains that each trajectory judged.
pub fn auto(search: &mut dyn Search, offered: &[usize]) -> Report {
    let moves: Vec<_> =
        search.unary().into_iter().filter(|index| offered.contains(index)).collect();
    let moves = &variation::repertoire(search, &moves);
    construct(search, moves);
    let strict = Chains::new(search, moves, STRICT_SHARES, Descent::Learned);
    let cooling = Chains::new(search, moves, COOLING_SHARES, Descent::Full);
    let mut trajectories = [
        Trajectory::new(
            strict,
            Acceptance::Strict,
            Salvage::new(search, offered),
            search.current(),
        ),
        Trajectory::new(
            cooling,
            Acceptance::Cooling,
            Salvage::new(search, offered),
            search.current(),
        ),
    ];
    let mut turns = Scheduler::new(trajectories.len(), TURN_SHARES);
    // Invariant: the search's current solution is that of the `active` trajectory.
    let mut active = STRICT;
    while search.running() {
        let (next, began, best) = (turns.choose(), search.clock().ticks(), search.best());
        search.begin_phase(NAMES[next]);
        if next != active {
            trajectories[active].suspend(search);
            trajectories[next].resume(search);
            active = next;
        }
        let (jumps, length) = (search.jumps(), turn_length(began, search.clock().used()));
        trajectories[active].take_turn(search, length);
        let outcome = Outcome {
            ticks: search.clock().ticks() - began,
            success: f64::from(active == COOLING),
            // What a jump does to the best value is not the trajectory's doing.
            gain: if search.jumps() == jumps { improvement(best, search.best()) } else { 0.0 },
            idle: false,
        };
        turns.record(outcome, &mut search.context().rng);
        turns.review();
    }
    NAMES.into_iter().zip(trajectories.iter().map(Trajectory::chains)).collect()
}

/// On a large instance the budget can end before every heuristic has had a call, so those that build
/// a good solution go first.
fn construct(search: &mut dyn Search, moves: &[usize]) {
    search.begin_phase("construction");
    for &heuristic in moves {
        if search.heuristics()[heuristic].constructive && search.running() {
            match search.apply(heuristic, Parameters::default(), None) <= search.current() {
                true => search.accept(),
                false => search.reject(),
            }
        }
    }
}

/// In ticks, when `ticks` have spent the share `used` of the budget.
fn turn_length(ticks: u64, used: f64) -> u64 {
    SHORTEST_TURN + (ticks as f64 * (TURN / used).min(GROWTH)) as u64
}
