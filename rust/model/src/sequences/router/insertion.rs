//! Finding the best insertion of an item or a pair, and making it.

use hhcore_engine::Rng;
use hhcore_kit::extremes::greater;

use super::gaps::Insertion;
use super::{Manner, Router};
use crate::plan::NONE;
use crate::sequences::measure::Rule;
use crate::sequences::view::{Pricing, Read, Worth};

/// An item is offered to the lists of this many neighbours, and to others only if none is good.
const NEIGHBOURS: usize = 20;
/// At most so many other lists are tried, and so many classes of empty ones.
const MOST_LISTS: usize = 250;
const MOST_CLASSES: usize = 24;
/// Of the insertions that have to be run to be priced, between so many are, by their linear prices.
const FEWEST_TRIALS: usize = 3;
const MOST_TRIALS: usize = 24;

impl Insertion {
    pub(super) fn apply(&self, items: &mut Vec<u32>) -> usize {
        if self.items[1] != NONE {
            items.insert(self.gaps[1], self.items[1]);
        }
        items.insert(self.gaps[0], self.items[0]);
        self.gaps[0]
    }

    pub(super) fn items(&self) -> &[u32] {
        &self.items[..1 + usize::from(self.items[1] != NONE)]
    }
}

impl Router {
    /// The best one below `bar`, in the list `only` if that is given.
    pub(super) fn best_insertion(
        &mut self,
        items: &[u32],
        only: Option<usize>,
        bar: f64,
        manner: &Manner,
        rng: &mut Rng,
    ) -> Option<Insertion> {
        let (shortlist, is_forced) = (&mut self.shortlist, manner.is_forced);
        shortlist.keeps_all = is_forced || self.view.pricing == Pricing::Resumed;
        let is_linear = !shortlist.keeps_all && self.view.pricing == Pricing::Linear;
        shortlist.bar = if is_linear { bar } else { f64::INFINITY };
        (shortlist.is_forced, shortlist.blink) = (is_forced, manner.blink);
        shortlist.pressure = self.prices.pressure;
        shortlist.insertions.clear();
        self.round += 1;
        if !is_forced && !self.view.ties.rivals.items().is_empty() {
            self.pass_over_rivals(items);
        }
        match only {
            Some(list) => self.offer(list as u32, items, manner, rng),
            None => self.offer_around(items, manner, rng),
        }
        let best = match self.shortlist.keeps_all {
            true => self.best_by_trial(manner, rng),
            false => self.shortlist.insertions.last().copied(),
        };
        best.filter(|best| best.price < bar)
    }

    /// Counts the lists that have a rival of these items as looked at.
    fn pass_over_rivals(&mut self, items: &[u32]) {
        for &rival in items.iter().flat_map(|&item| self.view.ties.rivals.of(item as usize)) {
            if let Some(seen) = self.seen.get_mut(self.owners[rival as usize] as usize) {
                *seen = self.round;
            }
            self.scratch.ticks += 1;
        }
    }

    fn offer_around(&mut self, items: &[u32], manner: &Manner, rng: &mut Rng) {
        let (item, busy) = (items[0], self.fleet.busy.len());
        let near = self.lists.near.of(item as usize).len();
        let mut is_served = false;
        if busy > NEIGHBOURS && near >= NEIGHBOURS {
            let neighbour = |own: &Self, rank: usize| own.lists.near.of(item as usize)[rank];
            for rank in 0..NEIGHBOURS {
                self.offer(self.owners[neighbour(self, rank) as usize], items, manner, rng);
            }
            // Unless the best gap is short, one beside a depot or on a long leg may well beat it.
            let radius = self.view.roads(0).leg(item, neighbour(self, NEIGHBOURS - 1));
            is_served = self.shortlist.insertions.iter().rev().any(|own| own.detour <= radius);
            for rank in (NEIGHBOURS..near).take_while(|_| !is_served && busy > MOST_LISTS) {
                self.offer(self.owners[neighbour(self, rank) as usize], items, manner, rng);
            }
            is_served |= busy > MOST_LISTS && !self.shortlist.insertions.is_empty();
            is_served &= self.view.peak.is_none();
        }
        if !is_served {
            let first = rng.below(busy.max(1));
            for place in (first..busy).chain(0..first).take(MOST_LISTS) {
                self.offer(self.fleet.busy[place], items, manner, rng);
            }
        }
        let classes = if busy < manner.most_lists { self.fleet.empty.len() } else { 0 };
        let first = if classes > 1 { rng.below(classes) } else { 0 };
        let mut tried = 0;
        for class in (first..classes).chain(0..first) {
            if tried < MOST_CLASSES && !self.fleet.empty[class].is_empty() {
                self.offer(rng.pick(&self.fleet.empty[class]), items, manner, rng);
                tried += 1;
            }
        }
    }

    /// Where summaries price insertions, only the best of all lists so far stays on the shortlist.
    #[inline]
    fn offer(&mut self, list: u32, items: &[u32], manner: &Manner, rng: &mut Rng) {
        self.scratch.ticks += 1;
        if list == NONE
            || std::mem::replace(&mut self.seen[list as usize], self.round) == self.round
        {
            return;
        }
        let (view, list, shortlist) = (&self.view, list as usize, &mut self.shortlist);
        let known = shortlist.insertions.len();
        let follows = |item: u32, other: u32| view.ties.before.of(item as usize).contains(&other);
        match *items {
            [x, y] => {
                for [x, y] in [[x, y], [y, x]].into_iter().filter(|&[x, y]| !follows(x, y)) {
                    shortlist.offer(view, &self.routes[list], list, &[x, y], rng);
                }
            }
            _ => shortlist.offer(view, &self.routes[list], list, items, rng),
        }
        if view.pricing == Pricing::Summary && !shortlist.keeps_all {
            shortlist.bar = f64::INFINITY;
            let Some(&own) = shortlist.insertions[known..].last() else { return };
            shortlist.insertions.truncate(known);
            let price = self.price_by_summary(&own, manner);
            if price < self.shortlist.insertions.last().map_or(f64::INFINITY, |best| best.price) {
                self.shortlist.insertions.push(Insertion { price, ..own });
            }
        }
    }

    /// Of a route's going from one worth to another.
    pub(super) fn price(&self, old: &Worth, new: &Worth, manner: &Manner) -> f64 {
        if manner.is_strict && new.excess > old.excess {
            return f64::INFINITY;
        }
        let rise =
            self.view.peak.map_or(0.0, |peak| peak.weight * greater(new.peak - self.top, 0.0));
        self.prices.value(new) - self.prices.value(old) + rise
    }

    fn price_by_summary(&mut self, insertion: &Insertion, manner: &Manner) -> f64 {
        let (view, list) = (&self.view, insertion.list);
        let (route, items) = (&self.routes[list], insertion.items());
        let sum = |numbers: &[f64]| items.iter().map(|&item| numbers[item as usize]).sum::<f64>();
        let last = |read: &Read| {
            let column = &view.columns[read.column];
            route.last(view, read)
                + match &column.rule {
                    Rule::Sum(weights) => sum(weights.row(&column.inputs, list)),
                    _ => insertion.detour,
                }
        };
        let first = view.lists[list].limits.first();
        let room =
            first.map(|own| route.rooms[0] - sum(&own.amounts) - own.rate * insertion.detour);
        let summary = self.scratch.summary(view, list, room, last);
        self.scratch.ticks += 10;
        insertion.price + self.price(&route.summary, &summary, manner)
    }

    /// Runs the insertions in the order of their linear prices, until none of the rest seems able to
    /// win. An insertion may end a list's excess, and gain as much beyond that as any so far has.
    fn best_by_trial(&mut self, manner: &Manner, rng: &mut Rng) -> Option<Insertion> {
        let mut insertions = std::mem::take(&mut self.shortlist.insertions);
        if self.view.travel.is_none() {
            rng.shuffle(&mut insertions);
        }
        self.scratch.ticks += 6 * insertions.len();
        insertions.sort_by(|x, y| x.price.total_cmp(&y.price));
        let (mut best, mut least, mut gain, mut trials) = (None, f64::INFINITY, 0.0, 0);
        for insertion in &insertions {
            let route = &self.routes[insertion.list];
            let excess = if route.items.is_empty() { 0.0 } else { route.worth.excess };
            let hope = insertion.price - self.prices.pressure * excess;
            if trials >= FEWEST_TRIALS && hope - gain >= least {
                continue;
            }
            self.scratch.ticks += self.trial.copy_states(route);
            let kept = insertion.apply(&mut self.trial.items);
            self.trial.assess(&self.view, insertion.list, kept, &mut self.scratch);
            let price = self.price(&route.worth, &self.trial.worth, manner);
            if price < least {
                (best, least) = (Some(Insertion { price, ..*insertion }), price);
            }
            (gain, trials) = (greater(gain, hope - price), trials + 1);
            if trials >= MOST_TRIALS {
                break;
            }
        }
        self.shortlist.insertions = insertions;
        best
    }

    pub(super) fn make(&mut self, insertion: &Insertion) {
        insertion.items().iter().for_each(|&item| self.assign(item, insertion.list as u32));
        self.edit(insertion.list, |items, _| insertion.apply(items));
        self.top = greater(self.top, self.routes[insertion.list].worth.peak);
    }
}
