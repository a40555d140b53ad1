//! A search, as strategies and callers see it.

use crate::log::Log;
use crate::team::Member;
use crate::{
    Budget, Clock, Context, Heuristic, HeuristicSet, Improvement, Kind, Monitor, Parameters,
    Quality, Saved, Solution, Stage, Trail,
};

/// Heuristics from outside the domain, such as a user's, which work on saved solutions. Their
/// indices follow the domain's own.
pub trait ExternalHeuristics: Send {
    fn heuristics(&self) -> &[Heuristic];

    /// Returns the new solution. One that fails returns none, and halts the clock.
    fn apply(
        &mut self,
        heuristic: usize,
        parameters: Parameters,
        parents: [&Saved; 2],
        clock: &mut Clock,
    ) -> Option<Solution>;
}

/// Hears of each new best solution, and interrupts the search by returning `false`.
pub type OnBest = Box<dyn FnMut(Improvement, Saved) -> bool + Send>;

pub struct Setup {
    pub seed: u64,
    pub set: HeuristicSet,
    /// The only heuristics of the domain's that the search has. They are numbered anew from 0.
    pub subset: Option<Vec<usize>>,
    pub budget: Budget,
    /// Where to begin. Without it the domain constructs a solution, on the clock.
    pub initial: Option<Solution>,
    pub monitor: Option<Monitor>,
    pub on_best: Option<OnBest>,
    pub external: Option<Box<dyn ExternalHeuristics>>,
    /// The search's place in a team, if it is not alone.
    pub member: Option<Member>,
}

impl Setup {
    pub fn new(seed: u64, budget: Budget) -> Self {
        Self {
            seed,
            set: HeuristicSet::Full,
            subset: None,
            budget,
            initial: None,
            monitor: None,
            on_best: None,
            external: None,
            member: None,
        }
    }
}

/// What one heuristic has done in a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub calls: u64,
    pub ticks: u64,
    /// Calls that were part of an accepted chain.
    pub accepted: u64,
    pub new_bests: u64,
}

/// A search as a strategy sees it. All values are minimised.
///
/// The *current* solution is the last accepted one. The *candidate* is what the moves since then
/// have made of it.
pub trait Search: Send {
    fn heuristics(&self) -> &[Heuristic];
    fn size(&self) -> usize;
    fn context(&mut self) -> &mut Context;
    fn clock(&self) -> &Clock;

    /// Whether the budget allows another call.
    ///
    /// Asked while no move waits for a decision, this is also the one place where the current value
    /// can *jump* without a move: the domain may change its scale, or the team may hand over
    /// another solution. So read the values of a chain after it.
    fn running(&mut self) -> bool;
    /// How far the current value has jumped since this was last asked, if there was a jump. Values
    /// that a strategy remembers from before are then out of date.
    fn take_jump(&mut self) -> Option<f64>;
    /// How many jumps there have been.
    fn jumps(&self) -> u64;
    /// Its number in its team, by which a strategy can search unlike the others. Alone, 0.
    fn member(&self) -> usize;
    /// Leaves the best solution to the team, when the strategy has ended.
    fn retire(&mut self);

    /// Runs a heuristic on the candidate and returns its new value. A crossover without a `mate`
    /// takes the best solution so far. Once the search is over, nothing is run or counted.
    fn apply(&mut self, heuristic: usize, parameters: Parameters, mate: Option<&Saved>) -> f64;
    /// Makes a newly constructed solution the candidate.
    fn restart(&mut self) -> f64;
    /// Makes a saved solution the candidate.
    fn restore(&mut self, saved: &Saved) -> f64;
    /// Makes a solution from outside the candidate.
    fn load(&mut self, solution: &Solution) -> f64;
    fn accept(&mut self);
    fn reject(&mut self);
    /// Counts the candidate as the work of `heuristic`, should it be accepted.
    fn credit(&mut self, heuristic: usize);
    fn run(&mut self, stage: &mut Stage, trail: Option<&mut Trail>);

    fn current(&self) -> f64;
    fn candidate(&self) -> f64;
    fn best(&self) -> f64;
    /// The lowest value that any candidate has had since this was last asked.
    fn take_lowest(&mut self) -> f64;
    /// Whether the candidate is another solution than the current one.
    fn changed(&mut self) -> bool;
    /// How far the candidate is from feasible: 0 if it is.
    fn violation(&self) -> f64;
    /// The candidate's value, objective and violation.
    fn quality(&self) -> Quality;
    /// The value of a saved solution on the present scale.
    fn value_of(&mut self, saved: &Saved) -> f64;

    fn save(&mut self) -> Saved;
    fn saved_best(&self) -> Saved;
    fn usage(&self) -> &[Usage];
    fn trace(&self) -> &[Improvement];
    /// The logs that hear of every move. A search begins with none.
    fn logs(&mut self) -> &mut Vec<Log>;
    /// From now on each heuristic's ticks count so many times, and last a restart's. A strategy then
    /// meets the costs of another implementation of the same heuristics, such as HyFlex.
    fn dilate(&mut self, factors: Vec<f64>);
    /// See [`State::audit`](crate::State::audit).
    fn audit(&self) -> Result<(), String>;

    /// Names the moves from now on in the logs.
    fn begin_phase(&mut self, name: &str) {
        self.logs().iter_mut().for_each(|log| _ = log.begin_phase(name));
    }

    fn indices(&self, kinds: &[Kind]) -> Vec<usize> {
        let all = self.heuristics().iter().enumerate();
        all.filter(|(_, heuristic)| kinds.contains(&heuristic.kind)).map(|(i, _)| i).collect()
    }

    /// All heuristics but the crossovers, unless there is nothing else.
    fn unary(&self) -> Vec<usize> {
        let unary = self.indices(&[Kind::Mutation, Kind::RuinRecreate, Kind::LocalSearch]);
        if unary.is_empty() { self.indices(&[Kind::Crossover]) } else { unary }
    }
}
