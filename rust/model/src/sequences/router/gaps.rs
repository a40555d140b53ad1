//! The gaps of a route that an item or a pair fits in, by its limits and windows, with linear prices.

use std::ops::Range;

use hhcore_engine::Rng;
use hhcore_kit::extremes::{greater, lesser};

use super::route::Route;
use crate::plan::NONE;
use crate::sequences::table::Roads;
use crate::sequences::view::{Gauge, MOST_WINDOWS, View};

/// Finding whether a list has room, and then making ready to try its gaps.
const OFFER_TICKS: usize = 4;
const OPENING_TICKS: usize = 8;
/// Taking a window past one item.
const WINDOW_TICKS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Insertion {
    pub price: f64,
    pub detour: f64,
    pub list: usize,
    /// In their order. The second is `NONE` if there is only one.
    pub items: [u32; 2],
    /// For each item, in the route as it is.
    pub gaps: [usize; 2],
}

/// The insertions that are found below a bar.
#[derive(Default)]
pub struct Shortlist {
    pub insertions: Vec<Insertion>,
    pub bar: f64,
    /// Otherwise each lowers the bar to its price.
    pub keeps_all: bool,
    /// Whether limits, windows and bars on items are disregarded.
    pub is_forced: bool,
    /// The chance that an insertion is overlooked.
    pub blink: f64,
    /// What a unit of excess is worth.
    pub pressure: f64,
    pub ticks: usize,
}

/// The states of the windows at an item, or at the start.
#[derive(Clone, Copy)]
struct Cursor {
    item: u32,
    states: [f64; MOST_WINDOWS],
}

/// A route that has room for some items.
struct Host<'a> {
    view: &'a View,
    route: &'a Route,
    list: usize,
    roads: Roads<'a>,
    /// The travel up to each place. Empty if there is none.
    travelled: &'a [f64],
    gauges: &'a [Gauge<'a>],
    /// The price is `base`, and `rate` times a detour of at most `room`.
    base: f64,
    rate: f64,
    room: f64,
}

impl Host<'_> {
    #[inline(always)]
    fn cursor(&self, gap: usize) -> Cursor {
        let item = gap.checked_sub(1).map_or(NONE, |place| self.route.items[place]);
        let mut cursor = Cursor { item, states: [0.0; MOST_WINDOWS] };
        for (state, window) in cursor.states.iter_mut().zip(&self.view.windows) {
            *state = self.route.columns[window.column][gap];
        }
        cursor
    }

    /// None if the item would break its window.
    #[inline(always)]
    fn advanced(&self, mut cursor: Cursor, item: u32) -> Option<Cursor> {
        for ((state, gauge), window) in
            cursor.states.iter_mut().zip(self.gauges).zip(&self.view.windows)
        {
            *state = greater(*state + gauge.lapse(cursor.item, item), gauge.earliest(item));
            (*state <= window.dues[item as usize]).then_some(())?;
        }
        Some(Cursor { item, ..cursor })
    }

    /// Whether the item, and then all that follows the gap, keep their windows.
    #[inline(always)]
    fn admits(&self, cursor: Cursor, item: u32, gap: usize) -> bool {
        let next = self.route.items.get(gap).copied().unwrap_or(NONE);
        self.advanced(cursor, item).is_some_and(|cursor| {
            let mut all = cursor.states.iter().zip(self.gauges).zip(&self.route.latest);
            all.all(|((state, gauge), latest)| state + gauge.lapse(item, next) <= latest[gap])
        })
    }

    /// The sites on either side of a gap, and the leg between them.
    #[inline(always)]
    fn sides(&self, gap: usize) -> (u32, u32, f64) {
        let items = &self.route.items;
        let leg = self.travelled.get(gap + 1).map_or(0.0, |after| after - self.travelled[gap]);
        let before = gap.checked_sub(1).map_or(self.roads.start, |place| items[place]);
        (before, items.get(gap).copied().unwrap_or(self.roads.end), leg)
    }

    #[inline(always)]
    fn detour(&self, item: u32, gap: usize) -> f64 {
        let (before, after, leg) = self.sides(gap);
        // One row of a large matrix stays in the cache, and a column does not.
        let (from, to) =
            if self.view.guidance.is_symmetric { (item, before) } else { (before, item) };
        self.roads.leg(from, to) + self.roads.leg(item, after) - leg
    }

    /// The gaps that the item's precedences allow, and its first window if that is of times.
    #[inline(always)]
    fn range(&self, item: u32) -> Range<usize> {
        let (items, ties) = (&self.route.items, &self.view.ties);
        let mut range =
            if self.view.guidance.is_orderless { items.len() } else { 0 }..items.len() + 1;
        if !ties.after.items().is_empty() {
            let place = |other: &u32| items.iter().position(|own| own == other);
            let [before, after] =
                [&ties.before, &ties.after].map(|rows| rows.of(item as usize).iter());
            range.start = before.filter_map(place).map(|place| place + 1).max().unwrap_or(0);
            range.end = 1 + after.filter_map(place).min().unwrap_or(items.len());
        }
        if let Some(gauge) = self.gauges.first().filter(|gauge| gauge.earliest(item).is_finite()) {
            // Both the states and their latest values rise along a route.
            let window = &self.view.windows[0];
            let states = &self.route.columns[window.column][..=items.len()];
            let first =
                self.route.latest[0].partition_point(|&latest| latest < gauge.earliest(item));
            let end = states.partition_point(|&state| state <= window.dues[item as usize]);
            range = range.start.max(first)..range.end.min(end);
        }
        range
    }
}

impl Shortlist {
    /// Lists the insertions of one or two items, in this order, into a route.
    #[inline]
    pub fn offer(&mut self, view: &View, route: &Route, list: usize, items: &[u32], rng: &mut Rng) {
        let (own, mut room) = (&view.lists[list], f64::INFINITY);
        let sum = |numbers: &[f64]| items.iter().map(|&item| numbers[item as usize]).sum::<f64>();
        self.ticks += OFFER_TICKS;
        for (limit, left) in own.limits.iter().zip(&route.rooms).filter(|_| !self.is_forced) {
            match left - sum(&limit.amounts) {
                left if limit.rate > 0.0 => room = lesser(room, left / limit.rate),
                ..0.0 => return,
                _ => {}
            }
        }
        let mut base = if own.tolls.is_empty() { 0.0 } else { sum(&own.tolls) };
        match base {
            f64::INFINITY if self.is_forced => base = self.pressure,
            f64::INFINITY => return,
            _ => {}
        }
        if route.items.is_empty() {
            base += own.fixed - own.idle.cost - self.pressure * own.idle.excess;
        }
        let mut gauges = [Gauge::default(); MOST_WINDOWS];
        let windows = if self.is_forced { &[] } else { &view.windows[..] };
        gauges
            .iter_mut()
            .zip(windows)
            .for_each(|(gauge, window)| *gauge = view.gauge(window, list));
        self.ticks += OPENING_TICKS * (1 + windows.len());
        let host = Host {
            view,
            route,
            list,
            roads: view.roads(list),
            travelled: view.travel.map_or(&[], |travel| &route.columns[travel]),
            gauges: &gauges[..windows.len()],
            base,
            rate: own.rate + view.guidance.rate,
            room,
        };
        match *items {
            [item] => self.offer_one(&host, item, rng),
            _ => self.offer_two(&host, [items[0], items[1]], rng),
        }
    }

    #[inline(always)]
    fn is_promising(&self, host: &Host, detour: f64) -> bool {
        (host.base + host.rate * detour < self.bar) & (detour <= host.room)
    }

    #[inline(always)]
    fn add(&mut self, host: &Host, detour: f64, items: [u32; 2], gaps: [usize; 2], rng: &mut Rng) {
        self.ticks += 4;
        if !rng.chance(self.blink) {
            let price = host.base + host.rate * detour;
            self.insertions.push(Insertion { price, detour, list: host.list, items, gaps });
            self.bar = if self.keeps_all { self.bar } else { price };
        }
    }

    fn offer_one(&mut self, host: &Host, item: u32, rng: &mut Rng) {
        let range = host.range(item);
        self.ticks += range.len();
        for gap in range {
            let detour = host.detour(item, gap);
            if self.is_promising(host, detour) {
                self.ticks += 2 * WINDOW_TICKS * host.gauges.len();
                if host.gauges.is_empty() || host.admits(host.cursor(gap), item, gap) {
                    self.add(host, detour, [item, NONE], [gap; 2], rng);
                }
            }
        }
    }

    /// The second item is taken to add no less than nothing, as the triangle inequality has it.
    fn offer_two(&mut self, host: &Host, items @ [first, second]: [u32; 2], rng: &mut Rng) {
        let (firsts, seconds) = (host.range(first), host.range(second));
        let step = 1 + WINDOW_TICKS * host.gauges.len();
        for gap in firsts.start..firsts.end.min(seconds.end) {
            let own = host.detour(first, gap);
            self.ticks += 2;
            if host.rate >= 0.0 && !self.is_promising(host, own) {
                continue;
            }
            let mut cursor = host.advanced(host.cursor(gap), first);
            self.ticks += step;
            for later in gap..seconds.end {
                let Some(here) = cursor else { break };
                if later >= seconds.start {
                    let (roads, after) = (&host.roads, host.sides(gap).1);
                    let detour = own
                        + if later > gap {
                            host.detour(second, later)
                        } else {
                            roads.leg(first, second) + roads.leg(second, after)
                                - roads.leg(first, after)
                        };
                    if self.is_promising(host, detour) {
                        self.ticks += 2 * step;
                        if host.admits(here, second, later) {
                            self.add(host, detour, items, [gap, later], rng);
                        }
                    }
                }
                cursor = host.route.items.get(later).and_then(|&item| host.advanced(here, item));
                self.ticks += step;
            }
        }
    }
}
