//! How long the parts of a walk last, so that the last one ends with the budget.

use hhcore_engine::Clock;

/// The share of the budget at which the last part ends, which leaves time to polish.
const END: f64 = 0.99;

/// It ends after its ticks or after its share of the budget, whichever comes first.
#[derive(Clone, Copy)]
pub struct Stretch {
    began: (u64, f64),
    ticks: f64,
    share: f64,
}

impl Stretch {
    /// Of so many ticks, or so large a part of the budget that is left.
    pub fn within(clock: &Clock, ticks: f64, part: f64) -> Self {
        let left = END - clock.used();
        let share = if left > 0.0 { part * left } else { 1.0 };
        Self { began: (clock.ticks(), clock.used()), ticks, share }
    }

    /// It is over at 1.
    pub fn progress(&self, clock: &Clock) -> f64 {
        self.progress_after(clock.ticks() - self.began.0, clock)
    }

    /// The same for a walk that counts only its own ticks, and not other heuristics'.
    pub fn progress_after(&self, spent: u64, clock: &Clock) -> f64 {
        (spent as f64 / self.ticks).max((clock.used() - self.began.1) / self.share)
    }
}

/// Whether the last part is still to end.
pub fn is_early(clock: &Clock) -> bool {
    clock.used() < END
}

/// The ticks that the budget seems to have left, which is infinite if it has no end.
pub fn ticks_left(clock: &Clock) -> f64 {
    clock.forecast(f64::INFINITY) * (END - clock.used()).max(1.0 - END)
}
