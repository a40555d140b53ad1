//! How a walk cools.

/// A cycle begins at the loss of this quantile, if it has so many steps for each item. A shorter one
/// begins cooler, by this power of its length.
const HOT_QUANTILE: f64 = 0.5;
const LONG_CYCLE: f64 = 3000.0;
const SHORTNESS_POWER: f64 = 0.3;
/// It ends at this share of the loss of this quantile, and at least so many times cooler than it began.
const COLD_SHARE: f64 = 0.06;
const COLD_QUANTILE: f64 = 0.15;
const LEAST_COOLING: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Temperatures {
    hot: f64,
    cold: f64,
}

impl Temperatures {
    /// `losses` are those of some steps that made a good solution worse. A short cycle begins cooler.
    pub fn new(losses: &mut [f64], steps_per_item: f64) -> Self {
        losses.sort_by(f64::total_cmp);
        let quantile =
            |share: f64| losses.get((share * losses.len() as f64) as usize).copied().unwrap_or(0.0);
        let length = libm::pow(steps_per_item / LONG_CYCLE, SHORTNESS_POWER).min(1.0);
        let hot = quantile(HOT_QUANTILE) * length;
        Self { hot, cold: (COLD_SHARE * quantile(COLD_QUANTILE)).min(hot / LEAST_COOLING) }
    }

    pub fn at(self, progress: f64) -> f64 {
        if self.hot > 0.0 {
            self.hot * libm::pow(self.cold / self.hot, progress.min(1.0))
        } else {
            0.0
        }
    }
}
