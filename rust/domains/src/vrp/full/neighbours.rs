//! The places where each customer is likeliest to fit.

use hhcore_engine::Clock;
use hhcore_kit::extremes::greater;

use super::map::{MAX_TABLE_CUSTOMERS, Map};
use crate::vrp::network::Network;
use crate::vrp::ticks;

/// The gaps in a list, which are up to two for each other customer.
const WIDTH: usize = 80;
/// What waiting counts for, against travel and lateness.
const WAITING: f64 = 0.2;
/// On a large instance, the neighbours are chosen from so many of the nearest customers.
const NEAREST: usize = 40;
const NEAREST_WITH_WINDOWS: usize = 80;

/// The gap on one side of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Beside(u32);

impl Beside {
    pub fn after(node: u32) -> Self {
        Self(2 * node)
    }

    pub fn before(node: u32) -> Self {
        Self(2 * node + 1)
    }

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 / 2
    }

    #[inline(always)]
    pub fn is_before(self) -> bool {
        self.0 % 2 == 1
    }
}

#[derive(Clone, Copy)]
pub struct Neighbour {
    pub gap: Beside,
    /// The edge to or from it, plus the waiting and lateness that must come of that edge (Vidal,
    /// Crainic, Gendreau and Prins 2013).
    pub remoteness: f32,
}

/// A list for each customer, by rising remoteness.
pub struct Neighbours {
    lists: Vec<Neighbour>,
    width: usize,
    listed: u32,
}

impl Neighbours {
    pub fn new(map: &Map) -> Self {
        let width = WIDTH.min(2 * (map.customers() - 1));
        Self { lists: Vec::with_capacity(width * map.customers()), width, listed: 0 }
    }

    #[inline(always)]
    pub fn of(&self, customer: u32) -> &[Neighbour] {
        &self.lists[customer as usize * self.width..][..self.width]
    }

    /// Makes lists until the tick `deadline`, and returns whether all are made.
    pub fn complete(&mut self, map: &Map, deadline: u64, clock: &mut Clock) -> bool {
        let mut keys = Vec::new();
        while self.listed < map.depot && clock.ticks() < deadline && !clock.interrupted() {
            let customer = self.listed;
            keys.clear();
            for other in candidates(map, customer, clock) {
                let sides = [
                    (remoteness(map, other, customer), Beside::after(other)),
                    (remoteness(map, customer, other), Beside::before(other)),
                ];
                // The bits of floats that are not negative are in the order of their values.
                keys.extend(
                    sides.map(|(far, gap)| u64::from(far.to_bits()) << 32 | u64::from(gap.0)),
                );
            }
            clock.spend(ticks::list_neighbours(keys.len(), self.width));
            if keys.len() > self.width {
                keys.select_nth_unstable(self.width);
                keys.truncate(self.width);
            }
            keys.sort_unstable();
            self.lists.extend(keys.iter().map(|&key| Neighbour {
                gap: Beside(key as u32),
                remoteness: f32::from_bits((key >> 32) as u32),
            }));
            self.listed += 1;
        }
        self.listed == map.depot
    }
}

/// Whether every other customer is a candidate, and not only the nearest.
fn tries_all(network: &Network) -> bool {
    let customers = network.customers();
    network.points.is_empty()
        || customers <= NEAREST_WITH_WINDOWS
        || (network.has_deadlines && customers <= MAX_TABLE_CUSTOMERS)
}

/// About the work of making all lists.
pub fn listing_ticks(network: &Network) -> usize {
    let customers = network.customers();
    let (others, finding) = match tries_all(network) {
        true => (customers, 0),
        false => (NEAREST, ticks::NEAREST_BY_TREE * NEAREST),
    };
    customers * (finding + ticks::list_neighbours(2 * others, WIDTH.min(2 * others)))
}

fn candidates(map: &Map, customer: u32, clock: &mut Clock) -> Vec<u32> {
    let network = &map.vrp.network;
    let Some(tree) = map.tree.as_ref().filter(|_| !tries_all(network)) else {
        return (0..map.depot).filter(|&other| other != customer).collect();
    };
    let (place, number) = tree.points()[customer as usize];
    let nearest = match network.has_deadlines {
        true => tree.nearest::<NEAREST_WITH_WINDOWS>(place, number).to_vec(),
        false => tree.nearest::<NEAREST>(place, number).to_vec(),
    };
    clock.spend(ticks::NEAREST_BY_TREE * nearest.len());
    nearest.into_iter().map(|other| map.inner[other as usize + 1]).collect()
}

#[inline(always)]
fn remoteness(map: &Map, from: u32, to: u32) -> f32 {
    let (first, second) = (map.site(from), map.site(to));
    let edge = map.distance(from, to);
    let wait = second.ready - (first.due + first.service + edge);
    let warp = first.ready + first.service + edge - second.due;
    (edge + WAITING * greater(wait, 0.0) + greater(warp, 0.0)) as f32
}
