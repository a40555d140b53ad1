//! Annealing the queues of machines, in cycles that each begin from the best solution.
//!
//! The temperature is steered so that a set share of the moves that lose is accepted, which needs
//! no knowledge of the costs' scale.

use std::sync::Arc;

use hhcore_engine::{Context, Rng};
use hhcore_kit::cooling::Cooling;
use hhcore_kit::stretch::Stretch;

use super::lineup::{Lineup, Worth};
use crate::Model;
use crate::heuristics::walks::{Method, Surroundings, Walk, Walker};
use crate::tasks::shape::Schedule;

/// It prices all of the model, and many times as quickly as the evaluator.
const MERIT: f64 = 200.0;
/// The share of losing moves that is accepted at the start of a cycle, and at its end.
const FIRST_SHARE: f64 = 0.1;
const LAST_SHARE: f64 = 0.001;
/// A cycle with fewer moves for each task accepts less, by the root of its length.
const LONG_CYCLE: f64 = 2e4;
/// An accepted loss lowers the temperature by a share within these, so that a cycle at its first
/// share could lower the logarithm by the third.
const STEERING: (f64, f64) = (0.003, 0.3);
const AUTHORITY: f64 = 300.0;
/// The ticks of the first cycle for each task, and how many times as long each next one is.
const FIRST_TICKS: f64 = 2e4;
const GROWTH: f64 = 4.0;
/// Until this share of the budget is used, a cycle takes that much at most. Then one takes the rest.
const EARLY: f64 = 0.03;
/// After so many moves the pressure rises by this factor if the queues break a constraint, and falls
/// otherwise. It stays within so many times the first cost, either way.
const BURST: usize = 64;
const PRESSURE_STEP: f64 = 1.003;
const PRESSURE_RANGE: f64 = 1e6;
/// Changes below this share of the cost are rounding errors.
const NOISE: f64 = 1e-13;

pub const QUEUEING: Method =
    Method { name: "anneal-queues", begin: |walker, model| Box::new(Queueing::new(walker, model)) };

pub fn suits(schedule: &Schedule) -> bool {
    schedule.queues.is_some()
}

struct Queueing {
    walker: Walker,
    schedule: Arc<Schedule>,
    lineup: Lineup,
    worth: Worth,
    /// The best of this cycle, its cells, and whether the evaluator has yet to see those.
    record: Worth,
    cells: Vec<u32>,
    is_pending: bool,
    /// None between cycles.
    stretch: Option<Stretch>,
    cycles: i32,
    /// Those of this cycle so far.
    moves: usize,
    /// It is 0 until a move has lost.
    temperature: f64,
    /// What a unit of excess is worth.
    pressure: f64,
    first_pressure: f64,
    /// It gives allowances at a temperature of 1.
    unit: Cooling,
}

impl Queueing {
    fn new(walker: Walker, model: &Model) -> Self {
        let schedule =
            model.lore.schedules.iter().find(|own| suits(own)).expect("it was added for one");
        let mut lineup = Lineup::new(schedule, &walker.evaluator);
        let worth = lineup.worth();
        Self {
            cells: walker.evaluator.cells().to_vec(),
            walker,
            schedule: schedule.clone(),
            lineup,
            worth,
            record: worth,
            is_pending: false,
            stretch: None,
            cycles: 0,
            moves: 0,
            temperature: 0.0,
            pressure: 1.0 + worth.cost.abs(),
            first_pressure: 1.0 + worth.cost.abs(),
            unit: Cooling::new(1.0, 1.0, 1),
        }
    }

    fn begin(&mut self, around: &Surroundings, context: &Context) -> Stretch {
        self.hand_over();
        if around.score < self.walker.record {
            self.walker.restart_from(around.candidate, around.score);
        }
        self.walker.evaluator.revert();
        self.cells.copy_from_slice(self.walker.evaluator.cells());
        self.lineup = Lineup::new(&self.schedule, &self.walker.evaluator);
        self.worth = self.lineup.worth();
        (self.record, self.cycles, self.moves) = (self.worth, self.cycles + 1, 0);
        let ticks = FIRST_TICKS * self.schedule.shop.tasks as f64 * GROWTH.powi(self.cycles - 1);
        match context.clock.used() < EARLY {
            true => Stretch::within(&context.clock, ticks, EARLY),
            false => Stretch::within(&context.clock, f64::INFINITY, 1.0),
        }
    }

    fn hand_over(&mut self) {
        if std::mem::take(&mut self.is_pending) {
            self.walker.evaluator.load(&self.cells);
            self.walker.note();
        }
    }

    fn burst(&mut self, progress: f64, rng: &mut Rng) {
        self.moves += BURST;
        let length = self.moves as f64 / progress.max(f64::EPSILON);
        let shortness = (length / self.schedule.shop.tasks as f64 / LONG_CYCLE).sqrt().min(1.0);
        let share = shortness * FIRST_SHARE * libm::pow(LAST_SHARE / FIRST_SHARE, progress);
        let steering =
            (AUTHORITY / (length * shortness * FIRST_SHARE)).clamp(STEERING.0, STEERING.1);
        (0..BURST).for_each(|_| self.try_move(share, steering, rng));
        let factor = if self.worth.excess > 0.0 { PRESSURE_STEP } else { 1.0 / PRESSURE_STEP };
        self.pressure = (factor * self.pressure)
            .max(self.first_pressure / PRESSURE_RANGE)
            .min(self.first_pressure * PRESSURE_RANGE);
    }

    /// `share` is that of losing moves which should be accepted.
    fn try_move(&mut self, share: f64, steering: f64, rng: &mut Rng) {
        if !self.lineup.draw(rng) {
            return;
        }
        let (old, new) = (self.worth, self.lineup.worth());
        let loss = new.cost - old.cost + self.pressure * (new.excess - old.excess);
        if loss > NOISE * old.cost.abs() {
            if self.temperature == 0.0 {
                self.temperature = share * loss;
            }
            if loss > self.temperature * self.unit.allowance(rng) {
                self.temperature *= 1.0 + steering * share;
                return;
            }
            self.temperature *= 1.0 - steering;
        }
        self.lineup.make();
        self.worth = new;
        if (new.excess, new.cost) < (self.record.excess, self.record.cost) {
            self.lineup.write(&mut self.cells);
            (self.record, self.is_pending) = (new, true);
        }
    }
}

impl Walk for Queueing {
    fn walker(&mut self) -> &mut Walker {
        &mut self.walker
    }

    fn resume(&mut self, around: &Surroundings, context: &mut Context) {
        while context.clock.ticks() < around.deadline {
            let stretch = self.stretch.unwrap_or_else(|| self.begin(around, context));
            let progress = stretch.progress(&context.clock).min(1.0);
            self.stretch = (progress < 1.0).then_some(stretch);
            self.burst(progress, &mut context.rng);
            context.clock.spend(std::mem::take(&mut self.lineup.ticks));
            let is_solved =
                self.record.excess == 0.0 && self.walker.evaluator.plan.levels.is_empty();
            if self.walker.evaluator.charge(&mut context.clock) || is_solved {
                break;
            }
        }
        self.hand_over();
    }

    fn merit(&self) -> f64 {
        MERIT
    }
}
