//! Sharing work among the options of one decision.

use crate::Rng;

/// When new gains come, old ones keep this much of their weight, and at most `OLD_GAINS` times the
/// new ones'. So the large gains of the first descent are soon forgotten.
const GAIN_MEMORY: f64 = 0.85;
const OLD_GAINS: f64 = 16.0;
/// At each review, the successes of an option with more than a few draws keep this much weight.
const SUCCESS_MEMORY: f64 = 0.9;
const FEW_DRAWS: f64 = 8.0;
/// So many idle draws in a row halve a share, which keeps at least `IDLE_FLOOR` of itself.
const IDLE_DRAWS: f64 = 50.0;
const IDLE_FLOOR: f64 = 0.03;
/// A widening scheduler begins with so many options. Each wait is `WAIT_GROWTH` times the last.
const FIRST_OPEN: usize = 2;
const WAIT_GROWTH: u64 = 4;

/// The parts of the work that follow successes and gains. The rest is spread evenly.
#[derive(Clone, Copy)]
pub struct Shares {
    pub by_success: f64,
    pub by_gain: f64,
}

/// What a chain of moves cost and brought. Every decision that shaped it gets the same account.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub ticks: u64,
    /// From 0 to 1: how far it moved the search on, record or not.
    pub success: f64,
    /// What it took off the record.
    pub gain: f64,
    /// Whether it ended at the solution it began with.
    pub idle: bool,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The work that it has had, divided by its share. The least goes next.
    pass: f64,
    /// One over its share.
    stride: f64,
    draws: f64,
    successes: f64,
    new_gain: f64,
    old_gain: f64,
    /// How many of its last draws were idle.
    idle: f64,
}

/// Stride scheduling (Waldspurger and Weihl 1995): each option gets its share of the work exactly,
/// whether a draw costs nanoseconds or seconds.
pub struct Scheduler {
    slots: Vec<Slot>,
    /// The option that has been chosen, until its outcome is recorded.
    chosen: Option<usize>,
    shares: Shares,
    /// How many of the first options may be chosen. One more may when `draws` reaches `wait`.
    open: usize,
    draws: u64,
    wait: u64,
}

impl Scheduler {
    pub fn new(options: usize, shares: Shares) -> Self {
        let slot = Slot { stride: options as f64, ..Slot::default() };
        Self { slots: vec![slot; options], chosen: None, shares, open: options, draws: 0, wait: 0 }
    }

    /// Progressive widening: it begins with two options, and opens the next after `wait` draws. That
    /// suits options of rising cost, of which a short budget cannot afford even one trial.
    pub fn widening(self, wait: u64) -> Self {
        Self { open: FIRST_OPEN.min(self.options()), wait, ..self }
    }

    pub fn options(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn chosen(&self) -> Option<usize> {
        self.chosen
    }

    /// Untried options come first, in their order.
    #[inline]
    pub fn choose(&mut self) -> usize {
        let (mut least, mut choice) = (f64::INFINITY, 0);
        for (option, slot) in self.slots[..self.open].iter().enumerate() {
            if slot.pass < least {
                (least, choice) = (slot.pass, option);
            }
        }
        self.chosen = Some(choice);
        choice
    }

    /// Books the last draw. The jitter keeps schedulers whose options cost the same out of lockstep.
    #[inline]
    pub fn record(&mut self, outcome: Outcome, rng: &mut Rng) {
        let slot = &mut self.slots[self.chosen.take().expect("an outcome follows a choice")];
        slot.pass += outcome.ticks as f64 * slot.stride * (0.5 + rng.unit());
        slot.draws += 1.0;
        slot.idle = if outcome.idle { slot.idle + 1.0 } else { 0.0 };
        slot.successes += outcome.success;
        slot.new_gain += outcome.gain;
        self.draws += 1;
        if self.draws == self.wait && self.open < self.slots.len() {
            self.slots[self.open].pass = self.least_pass();
            (self.open, self.wait) = (self.open + 1, self.wait * WAIT_GROWTH);
        }
    }

    fn least_pass(&self) -> f64 {
        self.slots[..self.open].iter().map(|slot| slot.pass).fold(f64::INFINITY, f64::min)
    }

    /// Sets the shares anew. Gains fade only when new ones come, so in a drought the work stays
    /// with whatever last brought a record.
    pub fn review(&mut self) {
        let sum = |slots: &[Slot], part: fn(&Slot) -> f64| slots.iter().map(part).sum::<f64>();
        let (new, old) = (sum(&self.slots, |s| s.new_gain), sum(&self.slots, |s| s.old_gain));
        let kept = if new > 0.0 { GAIN_MEMORY.min(OLD_GAINS * new / old) } else { 1.0 };
        for slot in &mut self.slots {
            slot.old_gain = kept * slot.old_gain + std::mem::take(&mut slot.new_gain);
            if slot.draws > FEW_DRAWS {
                slot.draws *= SUCCESS_MEMORY;
                slot.successes *= SUCCESS_MEMORY;
            }
        }
        let rate: fn(&Slot) -> f64 = |slot| slot.successes / (1.0 + slot.draws);
        let (rates, gains) = (sum(&self.slots, rate), sum(&self.slots, |s| s.old_gain));
        let even = 1.0 / self.slots.len() as f64;
        let part = |own: f64, all: f64| if all > 0.0 { own / all } else { even };
        let floor = self.least_pass();
        let Shares { by_success, by_gain } = self.shares;
        for slot in &mut self.slots[..self.open] {
            let share = (1.0 - by_success - by_gain) * even
                + by_success * part(rate(slot), rates)
                + by_gain * part(slot.old_gain, gains);
            let share = share * (IDLE_DRAWS / (IDLE_DRAWS + slot.idle)).max(IDLE_FLOOR);
            // What an option is ahead of the last one by stays the same amount of work.
            slot.pass = (slot.pass - floor) / (slot.stride * share);
            slot.stride = 1.0 / share;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The part of the work that option 0 gets, if a draw of each option has this outcome.
    fn share_of_the_first(outcomes: [Outcome; 2]) -> f64 {
        let mut scheduler = Scheduler::new(2, Shares { by_success: 0.2, by_gain: 0.6 });
        let (mut rng, mut work) = (Rng::new(1), [0.0; 2]);
        for draw in 1..=100_000 {
            let option = scheduler.choose();
            work[option] += outcomes[option].ticks as f64;
            scheduler.record(outcomes[option], &mut rng);
            if draw % 1000 == 0 {
                scheduler.review();
            }
        }
        work[0] / (work[0] + work[1])
    }

    const FAILURE: Outcome = Outcome { ticks: 10, success: 0.0, gain: 0.0, idle: false };

    #[test]
    fn work_is_shared_and_not_draws() {
        let share = share_of_the_first([FAILURE, Outcome { ticks: 1000, ..FAILURE }]);
        assert!((share - 0.5).abs() < 0.03, "{share}");
    }

    #[test]
    fn later_options_open_after_growing_waits_and_owe_nothing() {
        let mut scheduler =
            Scheduler::new(4, Shares { by_success: 0.0, by_gain: 0.0 }).widening(10);
        let mut rng = Rng::new(1);
        let mut draw = |_| {
            let option = scheduler.choose();
            scheduler.record(FAILURE, &mut rng);
            option
        };
        let draws: Vec<_> = (0..80).map(&mut draw).collect();
        let first = |option| draws.iter().position(|&drawn| drawn == option).unwrap();
        assert!((10..13).contains(&first(2)) && (40..44).contains(&first(3)), "{draws:?}");
        assert!(draws.iter().filter(|&&option| option == 3).count() < 14, "{draws:?}");
    }

    #[test]
    fn the_option_that_gains_gets_all_but_the_even_part() {
        let share = share_of_the_first([Outcome { success: 1.0, gain: 3.0, ..FAILURE }, FAILURE]);
        assert!((share - 0.9).abs() < 0.02, "{share}");
    }

    #[test]
    fn an_option_that_changes_nothing_is_starved_but_not_dropped() {
        let share = share_of_the_first([Outcome { idle: true, ..FAILURE }, FAILURE]);
        assert!(0.01 < share && share < 0.06, "{share}");
    }
}
