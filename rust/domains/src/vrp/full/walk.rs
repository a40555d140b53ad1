//! A search that goes on from call to call, in cycles.
//!
//! A cycle begins at the best solution that the walk knows. It tries to do with fewer vehicles where
//! that pays, and then anneals.

use std::sync::Arc;

use hhcore_engine::{Clock, Context};
use hhcore_kit::stretch::{Stretch, ticks_left};

use super::annealing::Annealing;
use super::links::{Links, Prices};
use super::map::Map;
use super::record::Record;
use super::router::Router;
use super::savings::savings;
use super::shrinking::{Shrinking, could_save_a_vehicle};
use crate::vrp::domain::Snapshot;
use crate::vrp::plan::Plan;
use crate::vrp::{Vrp, partition};

/// The clock is read after so many steps.
const BATCH: usize = 16;
/// About what a step costs.
pub const STEP_TICKS: f64 = 1500.0;
/// The steps for each customer of the first cycle. Each is `GROWTH` times as long as the last while
/// it takes at most `EARLY_PART` of the budget, so that a search that is stopped early has a result.
const FIRST_STEPS: f64 = 30.0;
const GROWTH: f64 = 8.0;
const EARLY_PART: f64 = 0.03;
/// A small instance gains more from several cycles than from one of more steps than this for each
/// pair of customers.
const MOST_STEPS_PER_PAIR: f64 = 20.0;
/// Prices need so many steps for each customer to adapt.
const FEWEST_SOFT_STEPS: f64 = 100.0;
/// What is left of the budget is shared by two coolings only if it has so many steps for each customer.
const SHORTEST_OF_TWO: f64 = 300.0;
/// The share of a cycle that may go to saving vehicles, and the same while the fleet is exceeded.
const SHRINKING: f64 = 0.3;
const NEEDED_SHRINKING: f64 = 0.8;

enum Phase {
    Preparing,
    /// Each with the ticks that the walk itself has spent on it.
    Shrinking(Shrinking, Stretch, u64),
    Annealing(Box<Annealing>, Stretch, u64),
}

pub struct Walk {
    router: Router,
    phase: Phase,
    /// The best point of this phase.
    record: Record,
    /// The best solution that it has found or been shown.
    pub best: Plan,
    cycles: i32,
    /// Whether the last cooling could break limits.
    was_soft: bool,
    /// Whether a cooling has had its length from the budget.
    has_been_long: bool,
}

impl Walk {
    pub fn new(vrp: &Arc<Vrp>, clock: &mut Clock) -> Self {
        let router = Router::new(Map::new(vrp, clock));
        Self {
            router,
            phase: Phase::Preparing,
            record: Record::default(),
            best: Plan::default(),
            cycles: 0,
            was_soft: false,
            has_been_long: false,
        }
    }

    /// Goes on until the tick `deadline`.
    pub fn resume(&mut self, deadline: u64, Context { rng, clock }: &mut Context) {
        while clock.ticks() < deadline && !clock.interrupted() {
            let Self { router, record, .. } = self;
            match &mut self.phase {
                Phase::Preparing => {
                    if router.neighbours.complete(&router.map, deadline, clock) {
                        let routes = savings(&router.map, &router.neighbours, clock);
                        self.offer(&routes, clock);
                        self.begin_cycle(clock);
                    }
                }
                Phase::Shrinking(shrinking, stretch, spent) => {
                    let has_saved = shrinking.step(router, record, rng);
                    *spent += charge(router, clock) as u64;
                    let network = &router.map.vrp.network;
                    if stretch.progress_after(*spent, clock) >= 1.0
                        || (has_saved && !could_save_a_vehicle(network, record.tally.routes))
                    {
                        let routes = record.routes(&router.map);
                        self.load(&routes, clock);
                        self.begin_annealing(clock);
                    }
                }
                Phase::Annealing(annealing, stretch, spent) => {
                    annealing.run(
                        (router, record),
                        BATCH,
                        stretch.progress_after(*spent, clock).min(1.0),
                        rng,
                    );
                    *spent += charge(router, clock) as u64;
                    if stretch.progress_after(*spent, clock) >= 1.0 {
                        self.cycles += 1;
                        self.begin_cycle(clock);
                    }
                }
            }
        }
        self.collect(clock);
    }

    /// Crosses feasible routes with the best solution.
    fn offer(&mut self, routes: &Snapshot, clock: &mut Clock) {
        let network = &self.router.map.vrp.network;
        let (mut offered, mut mate) = (Plan::default(), Snapshot::default());
        routes.routes().for_each(|route| offered.open(network, route, clock));
        debug_assert!(offered.routes().all(|route| !route.is_late_or_long(network)));
        // A child is sure to be no worse than the first parent only.
        if offered.totals().value(network) < self.best.totals().value(network) {
            std::mem::swap(&mut self.best, &mut offered);
        }
        mate.fill(offered.routes().map(|route| route.customers()));
        partition::crossover(network, &mut self.best, &mate, clock);
        self.best.accept(clock);
    }

    fn collect(&mut self, clock: &mut Clock) {
        if std::mem::take(&mut self.record.is_new) {
            self.offer(&self.record.routes(&self.router.map), clock);
        }
    }

    fn load(&mut self, routes: &Snapshot, clock: &mut Clock) {
        self.collect(clock);
        self.router.links = Links::new(&self.router.map, routes.routes());
        self.record = Record::new(&self.router.links);
        self.record.is_new = false;
        charge(&mut self.router, clock);
    }

    /// The ticks of this cycle, and the part of the remaining budget that it may take.
    fn length(&self, clock: &Clock) -> (f64, f64) {
        let customers = self.router.map.customers() as f64;
        let longest = STEP_TICKS * customers * (customers * MOST_STEPS_PER_PAIR).max(FIRST_STEPS);
        let early = (STEP_TICKS * customers * FIRST_STEPS * libm::pow(GROWTH, self.cycles.into()))
            .min(longest);
        let left = ticks_left(clock);
        if early <= EARLY_PART * left {
            return (early, 1.0);
        }
        // Where vehicles cost, a soft cooling often saves some, and a firm one must follow it.
        let needs_two = self.router.map.vehicle_charge > 0.0
            && !self.has_been_long
            && SHORTEST_OF_TWO * STEP_TICKS * customers < left;
        (f64::INFINITY, 1.0 / (left / longest).round().max(if needs_two { 2.0 } else { 1.0 }))
    }

    fn begin_cycle(&mut self, clock: &mut Clock) {
        self.collect(clock);
        let mut routes = Snapshot::default();
        routes.fill(self.best.routes().map(|route| route.customers()));
        self.load(&routes, clock);
        let (ticks, part) = self.length(clock);
        let Router { map, links, .. } = &mut self.router;
        if could_save_a_vehicle(&map.vrp.network, links.routes) {
            links.set_prices(map, Prices::PROHIBITIVE);
            let is_needed = self.best.totals().excess(&map.vrp.network) > 0;
            let share = if is_needed { NEEDED_SHRINKING } else { SHRINKING };
            let stretch = Stretch::within(clock, share * ticks, share * part);
            self.phase = Phase::Shrinking(Shrinking::new(&self.router), stretch, 0);
        } else {
            self.begin_annealing(clock);
        }
    }

    fn begin_annealing(&mut self, clock: &mut Clock) {
        let (ticks, part) = self.length(clock);
        let steps =
            ticks.min(part * ticks_left(clock)) / STEP_TICKS / self.router.map.customers() as f64;
        // A broken route can always be mended by a new one. If that is dear, the cycle may end with
        // nothing to show, which only one of several can afford.
        let (network, routes) = (&self.router.map.vrp.network, self.router.links.routes);
        let is_dear =
            network.vehicle_charge > 0 || network.fleet.is_some_and(|fleet| routes >= fleet);
        let can_fail = (ticks.is_finite() || part < 1.0) && !self.was_soft;
        let is_soft = steps > FEWEST_SOFT_STEPS && (!is_dear || can_fail);
        (self.was_soft, self.has_been_long) = (is_soft, self.has_been_long || ticks.is_infinite());
        let annealing = Annealing::new(&mut self.router, steps, is_soft);
        self.phase = Phase::Annealing(Box::new(annealing), Stretch::within(clock, ticks, part), 0);
    }
}

/// Returns the ticks.
fn charge(router: &mut Router, clock: &mut Clock) -> usize {
    let ticks = std::mem::take(&mut router.links.ticks);
    clock.spend(ticks);
    ticks
}
