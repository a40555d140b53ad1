//! When to give up a run and restart, by the rule of Fair-Share ILS.

/// Throughout, `used` is the share of the budget that is spent.
pub struct Patience {
    /// How many times as long as Fair-Share ILS it waits.
    length: f64,
    /// The iterations since this run's last new best, and the longest wait that ever ended in one.
    wait: f64,
    longest_wait: f64,
    /// The share of the budget at which this run began.
    began: f64,
    /// The best value of all runs, and the least share of the budget that one needed for it.
    record: (f64, f64),
}

impl Patience {
    pub fn new(value: f64, length: f64) -> Self {
        Self { length, wait: 0.0, longest_wait: 1.0, began: 0.0, record: (value, 0.0) }
    }

    pub fn on_new_run(&mut self, used: f64) {
        (self.wait, self.began) = (0.0, used);
    }

    pub fn on_iteration(&mut self) {
        self.wait += 1.0;
    }

    pub fn on_new_best(&mut self, value: f64, used: f64) {
        self.longest_wait = self.longest_wait.max(std::mem::take(&mut self.wait));
        if (value, used - self.began) < self.record {
            self.record = (value, used - self.began);
        }
    }

    pub fn is_exhausted(&self, used: f64) -> bool {
        self.wait / self.length * used > self.longest_wait && 1.0 - used >= self.record.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patience_shrinks_with_the_budget_and_spares_the_end() {
        let mut patience = Patience::new(9.0, 1.0);
        for (wait, value, used) in [(100, 5.0, 0.3), (7, 5.0, 0.2), (7, 6.0, 0.1)] {
            (0..wait).for_each(|_| patience.on_iteration());
            patience.on_new_best(value, used);
        }
        let mut is_exhausted_after = |wait, used| {
            patience.on_new_run(0.0);
            (0..wait).for_each(|_| patience.on_iteration());
            patience.is_exhausted(used)
        };
        assert!(!is_exhausted_after(999, 0.1) && is_exhausted_after(1001, 0.1));
        assert!(is_exhausted_after(135, 0.75) && !is_exhausted_after(100_000, 0.85));
    }
}
