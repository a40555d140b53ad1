//! Lists that are changed by taking items out and putting them back, and are priced by a view.

#[cfg(test)]
mod audit;
mod fleet;
mod gaps;
mod insertion;
mod recreate;
mod route;
mod ruin;

use std::sync::Arc;

use hhcore_engine::Rng;
use hhcore_kit::extremes::greater;

use self::fleet::Fleet;
use self::gaps::Shortlist;
pub use self::recreate::Manner;
use self::route::{Route, Scratch};
pub use self::ruin::MEAN_REMOVED;
use super::moves::Lists;
use super::view::{View, Worth};
use crate::evaluator::Evaluator;
use crate::plan::NONE;

/// At first a unit of excess is worth so many poor insertions.
const FIRST_PRESSURE: f64 = 100.0;
/// Lists guide down to this share below the peak. At the peak, all of them together have this share
/// of its slope.
const GUIDED_DEPTH: f64 = 0.5;
const GUIDED_SLOPE: f64 = 0.5;
/// Reading a view, for each node of the graph.
const READING_TICKS: usize = 25;

/// What turns a worth into one number.
#[derive(Clone, Copy, Default)]
struct Prices {
    pressure: f64,
    /// A peak is flat but for one list. So each list guides by this, times the square of how far its
    /// own peak is above `base`.
    balance: f64,
    base: f64,
}

impl Prices {
    #[inline(always)]
    fn guide(self, worth: &Worth) -> f64 {
        let above = greater(worth.peak - self.base, 0.0);
        worth.guide + self.balance * above * above
    }

    #[inline(always)]
    fn value(self, worth: &Worth) -> f64 {
        worth.cost + self.guide(worth) + self.pressure * worth.excess
    }
}

/// Over all routes, and without the peak.
#[derive(Clone, Copy, Default)]
struct Totals {
    cost: f64,
    guide: f64,
    value: f64,
    /// The routes that have an excess.
    broken: usize,
}

pub struct Router {
    pub view: View,
    pub lists: Arc<Lists>,
    /// The solution whose other decisions the view was read with.
    read_with: Vec<u32>,
    is_cautious: bool,
    /// Whether every other view freezes its [feedback](View::has_feedback). Frozen windows guide
    /// insertions, but bar those that would move them. Without windows, freezing is not worth its time.
    pub alternates: bool,
    freezes: bool,
    routes: Vec<Route>,
    /// By item, its list or `NONE`.
    owners: Vec<u32>,
    /// The first item of each group that is needed and in no list.
    pub absent: Vec<u32>,
    /// Those of the groups that the next recreation tries besides.
    waiting: Vec<u32>,
    pub fleet: Fleet,
    prices: Prices,
    totals: Totals,
    /// The most of the routes' peaks, as of the last insertion.
    top: f64,
    /// Since the last decision: the lists that have changed, and the old owners of items.
    pub touched: Vec<usize>,
    moved: Vec<(u32, u32)>,
    /// As of the last decision. The routes are those of `touched`, followed by spare ones.
    saved: Vec<Route>,
    kept: (Totals, Vec<u32>),
    /// By list, the last round in which it was looked at.
    seen: Vec<u64>,
    round: u64,
    shortlist: Shortlist,
    trial: Route,
    scratch: Scratch,
}

impl Router {
    pub fn new(lists: Arc<Lists>, evaluator: &Evaluator) -> Self {
        let (cells, layout) = (evaluator.cells(), lists.layout);
        let mut view = View::new(evaluator, lists.decision, false, true);
        let alternates = view.has_feedback && !view.windows.is_empty();
        if view.has_feedback && !alternates {
            view = View::new(evaluator, lists.decision, false, false);
        }
        let mut scratch = Scratch::default();
        scratch.ticks = READING_TICKS * evaluator.graph.node_count();
        Self {
            fleet: Fleet::new(&view, &mut scratch),
            prices: Prices { pressure: FIRST_PRESSURE * view.guidance.scale, ..Prices::default() },
            view,
            lists,
            read_with: cells.to_vec(),
            is_cautious: false,
            alternates,
            freezes: alternates,
            routes: (0..layout.lists).map(|_| Route::default()).collect(),
            owners: vec![NONE; layout.items],
            absent: Vec::new(),
            waiting: Vec::new(),
            totals: Totals::default(),
            top: 0.0,
            touched: Vec::new(),
            moved: Vec::new(),
            saved: Vec::new(),
            kept: Default::default(),
            seen: vec![0; layout.lists],
            round: 0,
            shortlist: Shortlist::default(),
            trial: Route::default(),
            scratch,
        }
    }

    /// Reads the view again if what it holds still has changed, or the [caution](View::new). Lists must
    /// then be loaded.
    pub fn follow(&mut self, evaluator: &Evaluator, is_cautious: bool) {
        let (graph, cells) = (&evaluator.graph, evaluator.cells());
        let own = graph.decisions[self.lists.decision].cells.clone();
        if std::mem::replace(&mut self.is_cautious, is_cautious) != is_cautious
            || cells[..own.start] != self.read_with[..own.start]
            || cells[own.end..] != self.read_with[own.end..]
            || self.alternates
        {
            self.freezes ^= self.alternates;
            self.view = View::new(evaluator, self.lists.decision, is_cautious, self.freezes);
            self.fleet = Fleet::new(&self.view, &mut self.scratch);
            self.read_with.copy_from_slice(cells);
            self.scratch.ticks += READING_TICKS * graph.node_count();
        }
    }

    /// Takes the evaluator's solution, without the items that break a tie, a limit or a window.
    pub fn load(&mut self, evaluator: &Evaluator, rng: &mut Rng) {
        self.load_lists(&self.view.layout.split(evaluator.items(self.lists.decision)), rng);
    }

    /// The same for some lists, which may lack items.
    pub fn load_lists(&mut self, lists: &[Vec<u32>], rng: &mut Rng) {
        let (view, mut places) = (&self.view, vec![0; self.owners.len()]);
        self.owners.fill(NONE);
        for (items, list) in lists[..self.routes.len()].iter().zip(0..) {
            for (place, &item) in items.iter().enumerate() {
                (self.owners[item as usize], places[item as usize]) = (list, place);
            }
        }
        for group in view.ties.groups.iter() {
            let owner = self.owners[group[0] as usize];
            let is_sound = |&item: &u32| {
                let precedes = |&other: &u32| {
                    self.owners[other as usize] == NONE
                        || places[item as usize] < places[other as usize]
                };
                self.owners[item as usize] == owner
                    && view.ties.after.of(item as usize).iter().all(precedes)
            };
            if !group.iter().all(is_sound) {
                group.iter().for_each(|&item| self.owners[item as usize] = NONE);
            }
        }
        for (list, (route, items)) in self.routes.iter_mut().zip(lists).enumerate() {
            route.items.clear();
            route.items.extend(items.iter().filter(|&&item| self.owners[item as usize] != NONE));
            route.refresh(view, list, 0, &mut self.scratch);
            self.fleet.note(list, route.items.is_empty());
        }
        self.scratch.ticks += 6 * self.owners.len();
        self.reprice(self.prices.pressure);
        for list in 0..self.routes.len() {
            self.relieve(list, rng);
            self.accept();
        }
        let groups = self.view.ties.groups.iter().zip(&self.view.is_needed);
        let needed = groups.filter(|group| *group.1).map(|group| group.0[0]);
        self.absent = needed.filter(|&item| self.owners[item as usize] == NONE).collect();
        self.waiting.clear();
        self.accept();
    }

    /// Gives the evaluator these items for each list.
    pub fn store_lists<'a>(
        &self,
        lists: impl Iterator<Item = &'a [u32]>,
        evaluator: &mut Evaluator,
    ) {
        evaluator.load(&self.joined(lists, evaluator));
        evaluator.ticks += self.owners.len();
    }

    pub fn store(&self, evaluator: &mut Evaluator) {
        self.store_lists(self.all_items(), evaluator);
    }

    /// The evaluator's cells, with those of the order's places from these lists.
    pub fn joined<'a>(
        &self,
        lists: impl Iterator<Item = &'a [u32]>,
        evaluator: &Evaluator,
    ) -> Vec<u32> {
        let (mut cells, order) = (evaluator.cells().to_vec(), evaluator.order(self.lists.decision));
        self.view.layout.join(lists, &mut cells[order.first..][..order.items]);
        cells
    }

    pub fn items(&self, list: usize) -> &[u32] {
        &self.routes[list].items
    }

    pub fn all_items(&self) -> impl Iterator<Item = &[u32]> {
        self.routes.iter().map(|route| &route.items[..])
    }

    pub fn take_ticks(&mut self) -> usize {
        std::mem::take(&mut self.scratch.ticks) + std::mem::take(&mut self.shortlist.ticks)
    }

    pub fn pressure(&self) -> f64 {
        self.prices.pressure
    }

    /// Sets the prices, and adds up the totals anew. Call it only right after a decision.
    pub fn reprice(&mut self, pressure: f64) {
        self.prices.pressure = pressure;
        if let Some(peak) = self.view.peak {
            let top = Some(self.peak()).filter(|top| top.is_finite()).unwrap_or(0.0);
            let depth = if top == 0.0 { 1.0 } else { GUIDED_DEPTH * top.abs() };
            self.prices.base = top - depth;
            self.prices.balance =
                GUIDED_SLOPE * peak.weight / (2.0 * depth * self.routes.len() as f64);
        }
        self.totals = Totals::default();
        (0..self.routes.len()).for_each(|list| self.book(list, true));
        self.kept.0 = self.totals;
        self.scratch.ticks += 2 * self.routes.len();
    }

    fn peak(&self) -> f64 {
        let floor = self.view.peak.map_or(0.0, |peak| peak.floor);
        self.routes.iter().fold(floor, |top, route| greater(top, route.worth.peak))
    }

    fn cost_of_peak(&self) -> f64 {
        self.view.peak.map_or(0.0, |peak| peak.weight * greater(self.peak(), -f64::MAX.sqrt()))
    }

    /// The objectives as the evaluator weighs them, if the view is complete and no group is absent.
    pub fn cost(&self) -> f64 {
        self.view.constant + self.totals.cost + self.cost_of_peak()
    }

    /// With the penalties and the guides.
    pub fn value(&self) -> f64 {
        self.view.constant + self.totals.value + self.cost_of_peak()
    }

    /// The part of the value that only guides.
    pub fn guide(&self) -> f64 {
        self.totals.guide
    }

    /// The value as of the last decision, but with the present peak.
    pub fn kept_value(&self) -> f64 {
        self.value() - self.totals.value + self.kept.0.value
    }

    /// How many routes have an excess.
    pub fn broken(&self) -> usize {
        self.totals.broken
    }

    pub fn is_feasible(&self) -> bool {
        self.totals.broken == 0 && self.absent.is_empty()
    }

    #[inline(always)]
    fn book(&mut self, list: usize, is_added: bool) {
        let (worth, sign) = (&self.routes[list].worth, if is_added { 1.0 } else { -1.0 });
        self.totals.cost += sign * worth.cost;
        self.totals.guide += sign * self.prices.guide(worth);
        self.totals.value += sign * self.prices.value(worth);
        if worth.excess > 0.0 {
            self.totals.broken =
                if is_added { self.totals.broken + 1 } else { self.totals.broken - 1 };
        }
    }

    /// Changes the items of a list, which `change` does. It returns how many at the start it has left.
    #[inline(always)]
    fn edit(&mut self, list: usize, change: impl FnOnce(&mut Vec<u32>, &[u32]) -> usize) {
        if !self.touched.contains(&list) {
            if self.saved.len() == self.touched.len() {
                self.saved.push(Route::default());
            }
            self.scratch.ticks += self.saved[self.touched.len()].copy(&self.routes[list]);
            self.touched.push(list);
        }
        self.book(list, false);
        let route = &mut self.routes[list];
        let kept = change(&mut route.items, &self.owners);
        route.refresh(&self.view, list, kept, &mut self.scratch);
        self.fleet.note(list, route.items.is_empty());
        self.book(list, true);
        self.scratch.ticks += 12;
    }

    #[inline(always)]
    fn assign(&mut self, item: u32, owner: u32) {
        self.moved.push((item, std::mem::replace(&mut self.owners[item as usize], owner)));
    }

    pub fn accept(&mut self) {
        self.touched.clear();
        self.moved.clear();
        self.kept.0 = self.totals;
        self.kept.1.clone_from(&self.absent);
    }

    pub fn reject(&mut self) {
        for (list, saved) in self.touched.drain(..).zip(&mut self.saved) {
            std::mem::swap(&mut self.routes[list], saved);
            self.fleet.note(list, self.routes[list].items.is_empty());
            self.scratch.ticks += 6;
        }
        self.moved.drain(..).rev().for_each(|(item, owner)| self.owners[item as usize] = owner);
        self.totals = self.kept.0;
        self.absent.clone_from(&self.kept.1);
    }
}
