//! What an apprentice knows of the search as a whole. Nothing in it has a domain's units.

use super::Step;
use crate::scale::Scale;

pub const SITUATION: [&str; 12] = [
    "moves_in_chain",
    "last_was_perturbation",
    "last_was_local_search",
    "last_was_crossover",
    "last_change",
    "failed_local_searches",
    "chain_restarted",
    "loss",
    "above_best",
    "rejections",
    "stagnation",
    "used",
];

/// Losses are cut off here, so that an infinite one is a number too.
const LARGEST_LOSS: f64 = 1e6;

#[derive(Default)]
pub struct Situation {
    local_searches: f32,
    moves_in_chain: u32,
    last: Option<Step>,
    /// 1 if the last move raised the value, and -1 if it lowered it.
    last_change: f32,
    /// The local searches that have failed in a row.
    failures: f32,
    has_restarted: bool,
    scale: Scale,
    rejections: f32,
    /// The share of the budget at which the last new best came.
    improved_at: f64,
}

impl Situation {
    pub fn new(local_searches: usize) -> Self {
        Self { local_searches: local_searches.max(1) as f32, ..Self::default() }
    }

    pub fn moves_in_chain(&self) -> u32 {
        self.moves_in_chain
    }

    pub fn last(&self) -> Option<Step> {
        self.last
    }

    /// In the order of [`SITUATION`]. Losses are in mean improvements.
    #[inline]
    pub fn features(
        &self,
        [current, candidate, best]: [f64; 3],
        used: f64,
    ) -> [f32; SITUATION.len()] {
        let loss = |from: f64| match candidate == from {
            true => 0.0,
            false => ((candidate - from) / self.scale.unit()).clamp(-LARGEST_LOSS, LARGEST_LOSS),
        };
        let was = |step| f32::from(self.last == Some(step));
        [
            self.moves_in_chain as f32,
            was(Step::Perturbation),
            was(Step::LocalSearch),
            was(Step::Crossover),
            self.last_change,
            self.failures / self.local_searches,
            f32::from(self.has_restarted),
            loss(current) as f32,
            loss(best) as f32,
            self.rejections,
            if used > 0.0 { 1.0 - self.improved_at / used } else { 0.0 } as f32,
            used as f32,
        ]
    }

    #[inline]
    pub fn on_move(&mut self, step: Step, before: f64, after: f64, is_new_best: bool, used: f64) {
        self.moves_in_chain += 1;
        self.last = Some(step);
        self.last_change = f32::from(after > before) - f32::from(after < before);
        let has_failed = step == Step::LocalSearch && after >= before;
        self.failures = if has_failed { self.failures + 1.0 } else { 0.0 };
        self.has_restarted |= step == Step::Restart;
        if is_new_best {
            self.improved_at = used;
        }
    }

    #[inline]
    pub fn on_decision(&mut self, current: f64, candidate: f64, accepted: bool) {
        self.scale.observe(current, candidate);
        self.rejections = if accepted { 0.0 } else { self.rejections + 1.0 };
        (self.moves_in_chain, self.failures, self.has_restarted) = (0, 0.0, false);
    }
}
