//! Routes as linked lists that may be overloaded, late or too long, with undo.
//!
//! An edit costs as many nodes as it changes the times of, however long its route is.

use std::hint::select_unpredictable;

use hhcore_kit::extremes::greater;

use super::map::Map;
use super::neighbours::Beside;
use super::undoable::Undoable;
use crate::vrp::network::Units;
use crate::vrp::ticks;

/// A customer, or the depot of one route, which is both its first and its last stop.
///
/// A customer in no route, and the depot of an empty one, is linked to itself by a leg of minus
/// infinity, so that a detour from there is never the least.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub struct Node {
    pub next: u32,
    pub previous: u32,
    pub slot: u32,
    /// To the next node.
    pub leg: f64,
    /// The earliest end of service, and the time warp up to then.
    pub departure: f64,
    pub warp_before: f64,
    /// The latest arrival that adds no time warp, and the warp from then on.
    pub latest: f64,
    pub warp_after: f64,
}

/// What a unit of overload, and one of time warp or excess length, costs in distance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prices {
    pub load: f64,
    pub time: f64,
}

impl Prices {
    /// At these, the least violation costs more than `AFFORDABLE`, and no distance does.
    pub const PROHIBITIVE: Self = Self { load: 1e40, time: 1e40 };
    pub const AFFORDABLE: f64 = 1e38;
}

/// Of one route, with its own prices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums {
    pub customers: u32,
    pub load: i64,
    pub length: Units,
    pub warp: f64,
    pub prices: Prices,
}

impl Sums {
    #[inline(always)]
    pub fn overload(&self, map: &Map) -> f64 {
        (self.load - map.capacity).max(0) as f64
    }

    #[inline(always)]
    pub fn overtime(&self, map: &Map) -> f64 {
        self.warp + greater(self.length as f64 - map.max_length, 0.0)
    }

    #[inline(always)]
    pub fn is_broken(&self, map: &Map) -> bool {
        self.overload(map) + self.overtime(map) > 0.0
    }

    #[inline(always)]
    fn penalty(&self, map: &Map) -> f64 {
        self.prices.load * self.overload(map) + self.prices.time * self.overtime(map)
    }
}

/// Sums over the routes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub routes: usize,
    pub broken: usize,
    pub distance: Units,
}

/// The depot of the route in slot `s` is the node `map.depot + s`.
#[derive(Default)]
pub struct Links {
    pub nodes: Undoable<Node>,
    pub sums: Undoable<Sums>,
    /// As it was at the last decision.
    pub tally: Tally,
    /// Those that are not empty, at present.
    pub routes: usize,
    /// Every slot that was empty at the last decision, and perhaps others.
    spare: Vec<u32>,
    is_spare: Vec<bool>,
    /// The prices of a new slot.
    prices: Prices,
    /// Work that is yet to be charged.
    pub ticks: usize,
}

fn absent(node: u32) -> Node {
    Node { next: node, previous: node, leg: f64::NEG_INFINITY, ..Node::default() }
}

impl Links {
    pub fn new<'a>(map: &Map, routes: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut links = Self::default();
        (0..map.depot).for_each(|customer| links.nodes.push(absent(customer)));
        for route in routes {
            let slot = links.add_slot(map);
            links.rewrite(map, slot, route.iter().map(|&site| map.inner[site as usize]));
        }
        links.accept(map);
        links
    }

    fn add_slot(&mut self, map: &Map) -> u32 {
        let slot = self.sums.all().len() as u32;
        let (depot, latest) = (map.depot + slot, map.site(map.depot).due);
        self.nodes.push(Node { slot, latest, ..absent(depot) });
        self.sums.push(Sums { prices: self.prices, ..Sums::default() });
        self.spare.push(slot);
        self.is_spare.push(true);
        slot
    }

    pub fn empty_slot(&mut self, map: &Map) -> u32 {
        let empty = self.spare.iter().rev().find(|&&slot| self.sums[slot].customers == 0);
        empty.copied().unwrap_or_else(|| self.add_slot(map))
    }

    /// For all routes, between steps.
    pub fn set_prices(&mut self, map: &Map, prices: Prices) {
        self.prices = prices;
        self.slots().for_each(|slot| self.sums[slot].prices = prices);
        self.accept(map);
    }

    pub fn slots(&self) -> std::ops::Range<u32> {
        0..self.sums.all().len() as u32
    }

    #[inline(always)]
    pub fn is_absent(&self, customer: u32) -> bool {
        self.nodes[customer].next == customer
    }

    /// The node that the gap follows.
    #[inline(always)]
    pub fn start_of(&self, gap: Beside) -> u32 {
        select_unpredictable(gap.is_before(), self.nodes[gap.node()].previous, gap.node())
    }

    /// The customers from `node` to the end of its route.
    #[inline(always)]
    pub fn onward(&self, map: &Map, node: u32) -> impl Iterator<Item = u32> {
        let nodes = std::iter::successors(Some(node), |&node| Some(self.nodes[node].next));
        nodes.take_while(|&node| node < map.depot)
    }

    pub fn customers(&self, map: &Map, slot: u32) -> impl Iterator<Item = u32> {
        self.onward(map, self.nodes[map.depot + slot].next)
    }

    /// Returns the leg.
    #[inline(always)]
    fn link(&mut self, map: &Map, from: u32, to: u32) -> Units {
        let leg = if from == to { f64::NEG_INFINITY } else { map.distance(from, to) };
        let node = &mut self.nodes[from];
        (node.next, node.leg) = (to, leg);
        self.nodes[to].previous = from;
        greater(leg, 0.0) as Units
    }

    /// Moves the `count` customers after the node `before` to `removed`.
    #[inline(always)]
    pub fn remove(&mut self, map: &Map, before: u32, count: usize, removed: &mut Vec<u32>) {
        let Node { next: mut after, slot, leg, .. } = self.nodes[before];
        let (mut length, mut load) = (leg as Units, 0);
        for _ in 0..count {
            let node = std::mem::replace(&mut self.nodes[after], absent(after));
            removed.push(after);
            length += node.leg as Units;
            load += map.site(after).demand;
            after = node.next;
        }
        let bridge = self.link(map, before, after);
        let sums = &mut self.sums[slot];
        sums.customers -= count as u32;
        sums.load -= load;
        sums.length += bridge - length;
        self.routes -= usize::from(sums.customers == 0);
        self.ticks += ticks::remove_string(count);
        self.reschedule(map, before, after);
    }

    #[inline(always)]
    pub fn insert(&mut self, map: &Map, before: u32, customer: u32) {
        let Node { next: after, slot, leg, .. } = self.nodes[before];
        let legs = self.link(map, before, customer) + self.link(map, customer, after);
        self.nodes[customer].slot = slot;
        let sums = &mut self.sums[slot];
        self.routes += usize::from(sums.customers == 0);
        sums.customers += 1;
        sums.load += map.site(customer).demand;
        sums.length += legs - greater(leg, 0.0) as Units;
        self.ticks += ticks::INSERT;
        self.reschedule(map, before, after);
    }

    /// Gives a route other customers. The caller sees to those that it had, and to their old routes.
    pub fn rewrite(&mut self, map: &Map, slot: u32, customers: impl Iterator<Item = u32>) {
        let (depot, old) = (map.depot + slot, self.sums[slot]);
        let (mut last, mut sums) = (depot, Sums { prices: old.prices, ..Sums::default() });
        for customer in customers {
            sums.length += self.link(map, last, customer);
            sums.load += map.site(customer).demand;
            sums.customers += 1;
            // No time equals this, so that `reschedule` passes through all.
            let node = &mut self.nodes[customer];
            (node.slot, last) = (slot, customer);
            if map.is_timed {
                (node.departure, node.latest) = (f64::NAN, f64::NAN);
            }
        }
        sums.length += self.link(map, last, depot);
        self.routes += usize::from(sums.customers > 0);
        self.routes -= usize::from(old.customers > 0);
        self.sums[slot] = sums;
        self.ticks += ticks::rewrite(sums.customers as usize, map.edge_ticks());
        self.reschedule(map, depot, depot);
    }

    /// Brings the times up to date after a change between two nodes of a route.
    #[inline(always)]
    fn reschedule(&mut self, map: &Map, before: u32, after: u32) {
        if !map.is_timed {
            return;
        }
        let mut visited = 0;
        // Each pass ends at the first old customer whose times stay, since all beyond it then do.
        let Node { mut departure, warp_before: mut warp, mut leg, next: mut here, slot, .. } =
            self.nodes[before];
        let mut is_old = false;
        while here < map.depot {
            let (leaves, late) = map.site(here).serve(departure + leg);
            (departure, warp) = (leaves, warp + late);
            let node = &mut self.nodes[here];
            is_old |= here == after;
            if is_old & (node.departure == departure) & (node.warp_before == warp) {
                break;
            }
            (node.departure, node.warp_before) = (departure, warp);
            (leg, here) = (node.leg, node.next);
            visited += 1;
        }
        let Node { mut latest, warp_after: mut warp, previous: mut here, .. } = self.nodes[after];
        is_old = false;
        while here < map.depot {
            let node = &mut self.nodes[here];
            let (arrives, early) = map.site(here).serve_by(latest - node.leg);
            (latest, warp) = (arrives, warp + early);
            is_old |= here == before;
            if is_old & (node.latest == latest) & (node.warp_after == warp) {
                break;
            }
            (node.latest, node.warp_after) = (latest, warp);
            here = node.previous;
            visited += 1;
        }
        let head = &self.nodes[before];
        self.sums[slot].warp = self.warp_by(head, head.leg, head.next);
        self.ticks += ticks::reschedule_links(visited);
    }

    /// The time warp of the route that goes up to `head`, and by `leg` on from the node `tail`.
    #[inline(always)]
    pub fn warp_by(&self, head: &Node, leg: f64, tail: u32) -> f64 {
        let tail = &self.nodes[tail];
        head.warp_before + tail.warp_after + greater(head.departure + leg - tail.latest, 0.0)
    }

    /// What the edits since the last decision have added to the cost, with penalties.
    #[inline(always)]
    pub fn change(&self, map: &Map) -> f64 {
        let of_route = |&slot: &u32| {
            let (new, old) = (&self.sums[slot], self.sums.accepted(slot));
            (new.length - old.length) as f64 + (new.penalty(map) - old.penalty(map))
        };
        let opened = self.routes as f64 - self.tally.routes as f64;
        self.sums.touched().iter().map(of_route).sum::<f64>() + opened * map.vehicle_charge
    }

    pub fn has_broken_a_route(&self, map: &Map) -> bool {
        self.sums.touched().iter().any(|&slot| self.sums[slot].is_broken(map))
    }

    pub fn accept(&mut self, map: &Map) {
        for &slot in self.sums.touched() {
            let (new, old) = (&self.sums[slot], self.sums.accepted(slot));
            self.tally.distance += new.length - old.length;
            self.tally.broken += usize::from(new.is_broken(map));
            self.tally.broken -= usize::from(old.is_broken(map));
            if new.customers == 0 && !std::mem::replace(&mut self.is_spare[slot as usize], true) {
                self.spare.push(slot);
            }
        }
        while let Some(slot) = self.spare.pop_if(|slot| self.sums[*slot].customers > 0) {
            self.is_spare[slot as usize] = false;
        }
        self.tally.routes = self.routes;
        self.ticks += ticks::settle(self.nodes.settle(true) + self.sums.settle(true));
    }

    pub fn reject(&mut self) {
        self.routes = self.tally.routes;
        self.ticks += ticks::settle(self.nodes.settle(false) + self.sums.settle(false));
    }
}
