//! The way in for benchmarks of single moves, which no search needs.

use std::sync::Arc;

use hhcore_engine::Rng;

use super::fast::{Model, Move, Roster, Source};
use super::instance::{Compiled, Ward};
use super::period::Duty;

fn on<const N: usize>(
    model: &Arc<Model<N>>,
    duties: &[Duty],
    swaps: bool,
) -> Box<dyn FnMut(&mut Rng) -> i64> {
    let mut roster = Roster::new(model.clone());
    roster.write(duties);
    let (employees, days, width) = (model.employees, model.days, model.width);
    Box::new(move |rng| {
        let (employee, other) = rng.two_below(employees);
        let length = if swaps { 1 + rng.below(days.min(5)) } else { 1 };
        let start = rng.below(days + 1 - length);
        let duty = (usize::from(roster.duty(employee, start)) + 1 + rng.below(width - 1)) % width;
        let source = if swaps { Source::Employee(other) } else { Source::Duty(duty as Duty) };
        let change = Move { employee, start, length, source };
        let linear = roster.linear(change);
        roster.delta(change, linear, i64::MAX / 4).expect("no penalty is that large")
    })
}

impl Ward {
    /// Each call evaluates a random single-cell move, or a vertical swap of up to five days, in
    /// full on `roster`: with no limit to stop at.
    #[doc(hidden)]
    pub fn move_evaluator(&self, roster: &[Duty], swaps: bool) -> Box<dyn FnMut(&mut Rng) -> i64> {
        match &self.compiled {
            Compiled::Months(model) => on(model, roster, swaps),
            Compiled::Quarter(model) => on(model, roster, swaps),
            Compiled::Year(model) => on(model, roster, swaps),
        }
    }
}
