//! Exchanging a packed item for an unpacked one, in time linear in the number of items.

use hhcore_engine::{Clock, Context};

use super::{Rankings, cyclic, each};
use crate::knapsack::domain::Packer;

pub fn random(packer: &mut Packer, Context { rng, clock }: &mut Context) {
    clock.spend(10);
    if packer.sack.inside().is_empty() || packer.sack.outside().is_empty() {
        return;
    }
    let (out, into) =
        (rng.pick(packer.sack.inside()) as usize, rng.pick(packer.sack.outside()) as usize);
    if packer.items.weights[into] <= packer.room() + packer.items.weights[out] {
        packer.toggle(out, clock);
        packer.toggle(into, clock);
    }
}

/// The packed items that an exchange can improve on, by the merit `profit - price × weight`.
pub struct Partners {
    price: f64,
    /// Each with the most that it can gain.
    gains: Vec<(usize, f64)>,
}

impl Partners {
    pub fn by_profit(packer: &Packer, rankings: &Rankings, clock: &mut Clock) -> Self {
        Self::new(0.0, packer, rankings, clock)
    }

    /// An exchange raises the density just if it gains at that price.
    pub fn by_density(packer: &Packer, rankings: &Rankings, clock: &mut Clock) -> Self {
        let density = packer.sack.profit as f64 / packer.sack.weight.max(1) as f64;
        Self::new(density, packer, rankings, clock)
    }

    /// The heavier the item that leaves, the more items can enter, so one sweep finds the best.
    fn new(price: f64, packer: &Packer, rankings: &Rankings, clock: &mut Clock) -> Self {
        let mut partners = Self { price, gains: Vec::new() };
        let (weights, packed, room) = (&packer.items.weights, &packer.sack.packed, packer.room());
        let (mut entering, mut best) = (each(&rankings.lightest).peekable(), f64::NEG_INFINITY);
        for out in each(&rankings.lightest).filter(|&item| packed[item]) {
            while let Some(item) = entering.next_if(|&item| weights[item] <= room + weights[out]) {
                let merit = if packed[item] { best } else { partners.merit(packer, item) };
                best = if merit > best { merit } else { best };
            }
            let gain = best - partners.merit(packer, out);
            if gain > 0.0 {
                partners.gains.push((out, gain));
            }
        }
        clock.spend(20 + packer.items.len() + 5 * packer.sack.inside().len());
        partners
    }

    #[inline]
    fn merit(&self, packer: &Packer, item: usize) -> f64 {
        packer.items.profits[item] as f64 - self.price * packer.items.weights[item] as f64
    }

    /// Exchanges `out` for the first item from `start` on that fits and whose gain `suffices`.
    fn exchange(
        &self,
        packer: &mut Packer,
        out: usize,
        start: usize,
        suffices: impl Fn(f64) -> bool,
        clock: &mut Clock,
    ) {
        let (old, count) = (self.merit(packer, out), packer.items.len());
        packer.toggle(out, clock);
        let serves = |&(_, item): &(usize, usize)| {
            packer.can_take(item) && suffices(self.merit(packer, item) - old)
        };
        let (looked, item) = cyclic(start, count).enumerate().find(serves).expect("it has a gain");
        packer.toggle(item, clock);
        clock.spend(2 * looked + self.gains.len());
    }

    /// Makes the first-found exchange that gains, and returns whether there was one.
    pub fn first(&self, packer: &mut Packer, Context { rng, clock }: &mut Context) -> bool {
        let count = packer.items.len();
        let start = rng.below(count);
        let first = self.gains.iter().map(|gain| gain.0).min_by_key(|&out| (out < start, out));
        first
            .inspect(|&out| self.exchange(packer, out, rng.below(count), |gain| gain > 0.0, clock))
            .is_some()
    }

    pub fn best(&self, packer: &mut Packer, clock: &mut Clock) {
        let best = self.gains.iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)));
        if let Some(&(out, most)) = best {
            self.exchange(packer, out, 0, |gain| gain == most, clock);
        }
    }
}
