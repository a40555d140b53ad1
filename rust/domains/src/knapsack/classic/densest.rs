//! Filling the sack, each time with the item that leaves it densest.
//!
//! The candidates are the leaves of a tree in order of weight. A subtree's least weight and highest
//! profit bound the density that any of its items can give, so a search passes over most of them.

use hhcore_engine::Clock;

use super::each;
use crate::knapsack::domain::Packer;

#[derive(Clone, Copy)]
struct Bound {
    weight: f64,
    profit: f64,
}

impl Bound {
    /// Too heavy for any sack.
    const NONE: Self = Self { weight: f64::INFINITY, profit: 0.0 };

    fn of(left: Self, right: Self) -> Self {
        Self { weight: left.weight.min(right.weight), profit: left.profit.max(right.profit) }
    }
}

/// The children of node `k` are `2k` and `2k + 1`.
struct Tree {
    nodes: Vec<Bound>,
    leaves: usize,
    /// Nodes still to be looked into, with their densities.
    pending: Vec<(usize, f64)>,
}

impl Tree {
    fn refresh(&mut self, node: usize) {
        self.nodes[node] = Bound::of(self.nodes[2 * node], self.nodes[2 * node + 1]);
    }

    fn densest(&mut self, packer: &Packer, clock: &mut Clock) -> Option<usize> {
        let (profit, weight) = (packer.sack.profit as f64, packer.sack.weight as f64);
        let room = packer.room() as f64;
        let bounded = |node: usize| {
            let bound = self.nodes[node];
            let density = (profit + bound.profit) / (weight + bound.weight).max(f64::EPSILON);
            (node, if bound.weight <= room { density } else { -1.0 })
        };
        let (mut best, mut found) = (-1.0, None);
        self.pending.push(bounded(1));
        while let Some((node, density)) = self.pending.pop() {
            if density <= best {
                continue;
            }
            clock.spend(8);
            if node >= self.leaves {
                (best, found) = (density, Some(node));
                continue;
            }
            let (left, right) = (bounded(2 * node), bounded(2 * node + 1));
            self.pending.extend(if left.1 >= right.1 { [right, left] } else { [left, right] });
        }
        found
    }
}

pub fn fill(packer: &mut Packer, lightest: &[u32], clock: &mut Clock) {
    let candidates: Vec<_> = each(lightest).filter(|&item| packer.can_take(item)).collect();
    let leaves = candidates.len().next_power_of_two();
    let mut tree = Tree { nodes: vec![Bound::NONE; 2 * leaves], leaves, pending: Vec::new() };
    for (node, &item) in tree.nodes[leaves..].iter_mut().zip(&candidates) {
        *node = Bound {
            weight: packer.items.weights[item] as f64,
            profit: packer.items.profits[item] as f64,
        };
    }
    (1..leaves).rev().for_each(|node| tree.refresh(node));
    clock.spend(40 + 2 * lightest.len() + 3 * leaves);

    while !clock.interrupted()
        && let Some(leaf) = tree.densest(packer, clock)
    {
        packer.toggle(candidates[leaf - leaves], clock);
        tree.nodes[leaf] = Bound::NONE;
        (1..=leaves.ilog2()).for_each(|level| tree.refresh(leaf >> level));
        clock.spend(4 * leaves.ilog2() as usize);
    }
}
