//! Simulated annealing over single moves.
//!
//! Each option is a heuristic at one intensity, repeated under Metropolis's rule for a while. That
//! is a heuristic *wrapped* in the sense of Sobotka and others (2025), though not their algorithm.

use super::scheduler::{Outcome, Scheduler, Shares};
use super::thermostat::Thermostat;
use super::trajectory::improvement;
use crate::{Kind, Parameters, Saved, Search};

pub const NAME: &str = "annealing";

const INTENSITIES: [f64; 3] = [0.0, 0.2, 0.45];
/// The work goes to the moves whose losses are taken: those suit the temperature. Moves that only
/// gain would quench the search, and those that are never taken waste it.
const SHARES: Shares = Shares { by_success: 0.2, by_gain: 0.75 };
/// The share of the losses that is taken falls geometrically between these.
const FIRST_RATE: f64 = 0.2;
const LAST_RATE: f64 = 3e-4;
/// The last rate is higher where a whole cooling at it would take fewer losses than this.
const FEWEST_TAKEN: f64 = 30.0;
/// A cooling reviews its options and its temperature so many times.
const STAGES: f64 = 200.0;
/// The temperature is also adjusted after this part of a stage, once so many losses were due.
const SOONEST: f64 = 0.1;
const ENOUGH_TAKEN: f64 = 50.0;
/// An option is repeated for so many ticks, which makes the cost of choosing it small.
const BURST_TICKS: u64 = 2000;
/// Choosing an option and looking at the schedule, apart from a tick for each option.
const CHOICE_TICKS: usize = 60;
const JUDGING_TICKS: usize = 3;

pub struct Annealer {
    options: Vec<(usize, Parameters)>,
    scheduler: Scheduler,
    thermostat: Thermostat,
    first: Saved,
    judged: u64,
}

impl Annealer {
    /// None without a perturbation. Every cooling will begin at the current solution.
    pub fn new(search: &mut dyn Search, moves: &[usize]) -> Option<Self> {
        let mut options = Vec::new();
        for &index in moves {
            let heuristic = &search.heuristics()[index];
            if heuristic.kind != Kind::LocalSearch {
                let count = if heuristic.uses_intensity { INTENSITIES.len() } else { 1 };
                let at = |&intensity| (index, Parameters { intensity, depth: 0.0 });
                options.extend(INTENSITIES[..count].iter().map(at));
            }
        }
        let (scheduler, thermostat) =
            (Scheduler::new(options.len(), SHARES), Thermostat::default());
        (!options.is_empty()).then(|| Self {
            options,
            scheduler,
            thermostat,
            first: search.save(),
            judged: 0,
        })
    }

    /// How many moves it has judged.
    pub fn judged(&self) -> u64 {
        self.judged
    }

    /// Makes one whole cooling, which ends when that share of the budget is spent.
    pub fn cool_until(&mut self, search: &mut dyn Search, end: f64) {
        if !search.running() {
            return;
        }
        search.begin_phase(NAME);
        search.restore(&self.first);
        search.accept();
        let begin = search.clock().used();
        // In stages: when the options were last reviewed, and the temperature last adjusted.
        let (mut reviewed, mut adjusted) = (0.0, 0.0);
        let (mut rate, mut losses) = (FIRST_RATE, 0.0);
        while search.running() && search.clock().used() < end {
            self.burst(search);
            let progress = (search.clock().used() - begin) / (end - begin);
            let stage = progress * STAGES;
            let is_due = stage >= reviewed + 1.0;
            if is_due || stage >= adjusted + SOONEST && self.thermostat.due(rate) >= ENOUGH_TAKEN {
                losses += self.thermostat.losses();
                let last = (FEWEST_TAKEN * progress / losses).clamp(LAST_RATE, FIRST_RATE);
                rate = FIRST_RATE * libm::pow(last / FIRST_RATE, progress);
                self.thermostat.adjust(rate, &mut search.context().clock);
                adjusted = stage;
            }
            if is_due {
                self.scheduler.review();
                reviewed = stage;
            }
        }
    }

    fn burst(&mut self, search: &mut dyn Search) {
        let began = search.clock().ticks();
        search.context().clock.spend(CHOICE_TICKS + self.scheduler.options());
        let (heuristic, parameters) = self.options[self.scheduler.choose()];
        let (mut calls, mut steps, mut taken) = (0_u32, 0, 0.0);
        while calls == 0 || search.clock().ticks() < began + BURST_TICKS && search.running() {
            let (current, candidate) =
                (search.current(), search.apply(heuristic, parameters, None));
            search.context().clock.spend(JUDGING_TICKS);
            calls += 1;
            if candidate <= current || self.thermostat.takes(candidate - current, search.context())
            {
                search.accept();
                steps += u32::from(candidate != current);
                taken += improvement(candidate, current);
            } else {
                search.reject();
            }
        }
        self.judged += u64::from(calls);
        let (ticks, success) =
            (search.clock().ticks() - began, f64::from(steps) / f64::from(calls));
        let outcome = Outcome { ticks, success, gain: taken, idle: false };
        self.scheduler.record(outcome, &mut search.context().rng);
    }
}
