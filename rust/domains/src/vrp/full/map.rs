//! The instance as a walk reads it: in floats, and numbered so that near customers are near in memory.
//!
//! Distances and times are whole numbers of the network's units. Those that can decide whether a
//! route is in time are below `2^53`, so floats hold them exactly.

use std::sync::Arc;

use hhcore_engine::Clock;
use hhcore_kit::extremes::{greater, lesser};
use hhcore_kit::spatial::KdTree;

use crate::vrp::{Vrp, ticks};

/// Above this many customers, distances are not kept.
pub const MAX_TABLE_CUSTOMERS: usize = 1500;

pub fn table_bytes(customers: usize) -> usize {
    if customers <= MAX_TABLE_CUSTOMERS { size_of::<f64>() * (customers + 1).pow(2) } else { 0 }
}

#[derive(Clone, Copy)]
pub struct Site {
    pub ready: f64,
    pub due: f64,
    pub service: f64,
    pub demand: i64,
}

/// The customers are the sites from 0, and the depot is the site after them.
pub struct Map {
    pub vrp: Arc<Vrp>,
    pub depot: u32,
    pub sites: Vec<Site>,
    /// The network's number of each site, and the reverse.
    pub outer: Vec<u32>,
    pub inner: Vec<u32>,
    /// Of the customers, each by one less than the network's number. None for a matrix.
    pub tree: Option<KdTree>,
    pub capacity: i64,
    /// Infinite if there is no limit.
    pub max_length: f64,
    pub vehicle_charge: f64,
    /// Whether a route can be late.
    pub is_timed: bool,
    /// True only if it is known.
    pub is_symmetric: bool,
    table: Vec<f64>,
}

impl Map {
    pub fn new(vrp: &Arc<Vrp>, clock: &mut Clock) -> Self {
        let network = &vrp.network;
        let (count, scale) = (network.customers(), network.scale);
        let places = network.points.iter().skip(1).map(|&[x, y]| [x, y, 0.0]);
        let tree = (!network.points.is_empty()).then(|| KdTree::new(places));
        let mut outer: Vec<u32> = match &tree {
            Some(tree) => tree.points().iter().map(|point| point.1 + 1).collect(),
            None => (1..=count as u32).collect(),
        };
        outer.push(0);
        let mut inner = vec![0; count + 1];
        outer.iter().zip(0..).for_each(|(&site, number)| inner[site as usize] = number);
        let site = |&site: &u32| {
            let site = network.site(site);
            let [ready, due, service] = [site.ready, site.due, site.service].map(|t| t as f64);
            Site { ready, due, service, demand: site.demand }
        };
        let mut table = Vec::new();
        if count <= MAX_TABLE_CUSTOMERS {
            table.reserve_exact(outer.len() * outer.len());
            for &from in &outer {
                table.extend(outer.iter().map(|&to| network.distance(from, to) as f64));
            }
        }
        let cell = |from: usize, to: usize| table[from * outer.len() + to];
        let is_mirrored = |from| (0..from).all(|to| cell(from, to) == cell(to, from));
        let never = scale.units(f64::INFINITY);
        clock.spend(ticks::map(count, table.len()));
        Self {
            vrp: vrp.clone(),
            depot: count as u32,
            sites: outer.iter().map(site).collect(),
            capacity: network.capacity,
            max_length: match network.max_length < never {
                true => network.max_length as f64,
                false => f64::INFINITY,
            },
            vehicle_charge: network.vehicle_charge as f64 * scale.per_one as f64,
            is_timed: network.has_deadlines || scale.units(vrp.data.window(0)[1]) < never,
            is_symmetric: tree.is_some() || (!table.is_empty() && (0..=count).all(is_mirrored)),
            outer,
            inner,
            tree,
            table,
        }
    }

    #[inline(always)]
    pub fn customers(&self) -> usize {
        self.depot as usize
    }

    #[inline(always)]
    pub fn site(&self, customer: u32) -> &Site {
        &self.sites[customer as usize]
    }

    /// Any number from the depot's on stands for the depot.
    #[inline(always)]
    pub fn distance(&self, from: u32, to: u32) -> f64 {
        let (from, to) = (from.min(self.depot) as usize, to.min(self.depot) as usize);
        match self.table.is_empty() {
            true => self.vrp.network.distance(self.outer[from], self.outer[to]) as f64,
            false => self.table[from * self.sites.len() + to],
        }
    }

    /// The distances between a customer and each site, if they are kept and are the same both ways.
    #[inline(always)]
    pub fn row(&self, customer: u32) -> Option<&[f64]> {
        let width = self.sites.len();
        let start = customer as usize * width;
        self.table.get(start..start + width).filter(|_| self.is_symmetric)
    }

    /// What one distance costs to get.
    pub fn edge_ticks(&self) -> usize {
        if self.table.is_empty() { ticks::UNKEPT_EDGE } else { 0 }
    }
}

impl Site {
    /// The departure after this arrival, and the *time warp*: a late vehicle goes back in time to
    /// the due time, and pays for that (Nagata, Bräysy and Dullaert 2010).
    #[inline(always)]
    pub fn serve(&self, arrival: f64) -> (f64, f64) {
        let start = lesser(greater(arrival, self.ready), self.due);
        (start + self.service, greater(arrival - self.due, 0.0))
    }

    /// The latest arrival if the vehicle must leave by `departure`, and the time warp.
    #[inline(always)]
    pub fn serve_by(&self, departure: f64) -> (f64, f64) {
        let start = departure - self.service;
        (lesser(greater(start, self.ready), self.due), greater(self.ready - start, 0.0))
    }
}
