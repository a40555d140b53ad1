//! A k-d tree (Bentley 1990). Distances are squared throughout.

use std::ops::Range;

use crate::extremes::{greater, lesser};

/// A point of the plane has a third coordinate of 0.
pub type Place = [f64; 3];

/// The most points in a leaf.
const BUCKET: usize = 12;
const NONE: u32 = u32::MAX;
const NODE_TICKS: usize = 14;
const POINT_TICKS: usize = 3;

#[inline(always)]
pub fn square_distance(from: Place, to: Place) -> f64 {
    let (dx, dy, dz) = (from[0] - to[0], from[1] - to[1], from[2] - to[2]);
    dx * dx + dy * dy + dz * dz
}

/// The tightest box around a node's points, so that coincident points are pruned together.
#[derive(Clone, Copy, Default)]
struct Bounds {
    low: Place,
    high: Place,
}

impl Bounds {
    fn of(points: &[(Place, u32)]) -> Self {
        let empty = Self { low: [f64::INFINITY; 3], high: [f64::NEG_INFINITY; 3] };
        points.iter().fold(empty, |Self { low, high }, (place, _)| Self {
            low: std::array::from_fn(|axis| lesser(place[axis], low[axis])),
            high: std::array::from_fn(|axis| greater(place[axis], high[axis])),
        })
    }

    #[inline]
    fn square_distance(&self, from: Place) -> f64 {
        let clamp = |axis: usize| lesser(greater(from[axis], self.low[axis]), self.high[axis]);
        square_distance(from, [clamp(0), clamp(1), clamp(2)])
    }
}

/// A complete binary tree: the root is node 1, and the children of `i` are `2i` and `2i + 1`.
pub struct KdTree {
    /// With their numbers, leaf by leaf, and by number within a leaf.
    points: Vec<(Place, u32)>,
    bounds: Vec<Bounds>,
    /// Also the index of the first leaf.
    leaves: usize,
}

impl KdTree {
    /// Points are numbered from 0 in the order given.
    pub fn new(places: impl IntoIterator<Item = Place>) -> Self {
        let points: Vec<_> = places.into_iter().zip(0..).collect();
        let leaves = points.len().div_ceil(BUCKET).next_power_of_two();
        let mut tree = Self { points, bounds: vec![Bounds::default(); 2 * leaves], leaves };
        tree.build(1);
        tree
    }

    fn build(&mut self, node: usize) {
        let span = self.span(node);
        self.bounds[node] = Bounds::of(&self.points[span.clone()]);
        if node >= self.leaves {
            self.points[span].sort_unstable_by_key(|point| point.1);
            return;
        }
        let Bounds { low, high } = self.bounds[node];
        let width = |axis: usize| high[axis] - low[axis];
        let axis = (1..3).fold(0, |wide, axis| if width(axis) > width(wide) { axis } else { wide });
        let middle = self.span(2 * node).len();
        // The order is total, so the tree does not depend on how the library selects.
        self.points[span].select_nth_unstable_by(middle, |a, b| {
            a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
        });
        self.build(2 * node);
        self.build(2 * node + 1);
    }

    #[inline]
    fn span(&self, node: usize) -> Range<usize> {
        let depth = node.ilog2();
        let edge = |index: usize| ((index as u64 * self.points.len() as u64) >> depth) as usize;
        let index = node - (1 << depth);
        edge(index)..edge(index + 1)
    }

    /// Every point with its number, near ones mostly together: the quickest order to query in.
    pub fn points(&self) -> &[(Place, u32)] {
        &self.points
    }

    /// Calls `visit` with the number and distance of each point that is strictly within `reach`,
    /// roughly from near to far. `visit` returns the reach from then on. Returns the ticks spent.
    pub fn search(
        &self,
        from: Place,
        mut reach: f64,
        mut visit: impl FnMut(u32, f64) -> f64,
    ) -> usize {
        self.descend(1, from, &mut reach, &mut visit)
    }

    fn descend(
        &self,
        node: usize,
        from: Place,
        reach: &mut f64,
        visit: &mut impl FnMut(u32, f64) -> f64,
    ) -> usize {
        if node >= self.leaves {
            let points = &self.points[self.span(node)];
            for &(place, number) in points {
                let distance = square_distance(from, place);
                if distance < *reach {
                    *reach = visit(number, distance);
                }
            }
            return POINT_TICKS * points.len();
        }
        let child = |child: usize| (self.bounds[child].square_distance(from), child);
        let (left, right) = (child(2 * node), child(2 * node + 1));
        let mut ticks = NODE_TICKS;
        for (distance, child) in if right.0 < left.0 { [right, left] } else { [left, right] } {
            if distance < *reach {
                ticks += self.descend(child, from, reach, visit);
            }
        }
        ticks
    }

    /// The `K` points nearest to `from` other than `except`, nearest first. Where there are too
    /// few, `except` fills the rest.
    pub fn nearest<const K: usize>(&self, from: Place, except: u32) -> [u32; K] {
        let mut found = [(f64::INFINITY, except); K];
        self.search(from, f64::INFINITY, |number, distance| {
            if number != except {
                let mut slot = K - 1;
                while slot > 0 && found[slot - 1].0 > distance {
                    found[slot] = found[slot - 1];
                    slot -= 1;
                }
                found[slot] = (distance, number);
            }
            found[K - 1].0
        });
        found.map(|(_, number)| number)
    }
}

/// The points of a tree that have not been removed yet.
pub struct Remaining<'a> {
    tree: &'a KdTree,
    present: Vec<bool>,
    /// For each node, a number that none of its remaining points is below, or `NONE` if it is
    /// known to be empty. Searches tighten these as they go, so that removing costs nothing.
    lowest: Vec<u32>,
}

impl<'a> Remaining<'a> {
    pub fn all(tree: &'a KdTree) -> Self {
        Self { tree, present: vec![true; tree.points.len()], lowest: vec![0; tree.bounds.len()] }
    }

    #[inline]
    pub fn remove(&mut self, number: u32) {
        self.present[number as usize] = false;
    }

    /// The nearest remaining point, the lowest number among equals, and the ticks spent.
    pub fn nearest(&mut self, from: Place) -> (Option<u32>, usize) {
        let mut best = (f64::INFINITY, NONE);
        let ticks = self.descend(1, from, &mut best);
        ((best.1 != NONE).then_some(best.1), ticks)
    }

    fn descend(&mut self, node: usize, from: Place, best: &mut (f64, u32)) -> usize {
        let tree = self.tree;
        if node >= tree.leaves {
            let points = &tree.points[tree.span(node)];
            self.lowest[node] = NONE;
            for &(place, number) in points.iter().filter(|point| self.present[point.1 as usize]) {
                self.lowest[node] = self.lowest[node].min(number);
                let found = (square_distance(from, place), number);
                if found < *best {
                    *best = found;
                }
            }
            return POINT_TICKS * points.len();
        }
        let child =
            |child: usize| ((tree.bounds[child].square_distance(from), self.lowest[child]), child);
        let (left, right) = (child(2 * node), child(2 * node + 1));
        let mut ticks = NODE_TICKS;
        for (bound, child) in if right.0 < left.0 { [right, left] } else { [left, right] } {
            if bound.1 != NONE && bound < *best {
                ticks += self.descend(child, from, best);
            }
        }
        self.lowest[node] = self.lowest[2 * node].min(self.lowest[2 * node + 1]);
        ticks
    }
}

#[cfg(test)]
mod tests {
    use hhcore_engine::Rng;

    use super::*;

    /// On a small grid, so that ties and coincident points abound.
    fn places(count: usize) -> Vec<Place> {
        let mut rng = Rng::new(count as u64);
        (0..count).map(|_| [9, 9, 2].map(|side| rng.below(side) as f64)).collect()
    }

    #[test]
    fn the_nearest_points_are_those_of_a_full_scan() {
        let places = places(200);
        let tree = KdTree::new(places.clone());
        for (&from, number) in places.iter().zip(0..) {
            let distance = |other: u32| square_distance(from, places[other as usize]);
            let mut all: Vec<_> = (0..200).filter(|&other| other != number).map(distance).collect();
            all.sort_by(f64::total_cmp);
            assert_eq!(tree.nearest::<5>(from, number).map(distance), all[..5]);
        }
        assert_eq!(KdTree::new([[0.0; 3]; 2]).nearest([0.0; 3], 1), [0, 1, 1]);
    }

    #[test]
    fn points_leave_by_distance_and_then_by_number() {
        let places = places(300);
        let tree = KdTree::new(places.clone());
        let mut remaining = Remaining::all(&tree);
        let mut left: Vec<u32> = (0..300).collect();
        for &from in &places {
            left.sort_by_key(|&other| {
                (square_distance(from, places[other as usize]) as u32, other)
            });
            assert_eq!(remaining.nearest(from).0, Some(left[0]));
            remaining.remove(left.remove(0));
        }
        assert_eq!(remaining.nearest([0.0; 3]).0, None);
    }

    #[test]
    fn coincident_points_are_not_all_visited() {
        let tree = KdTree::new(vec![[1.0; 3]; 5000]);
        let mut remaining = Remaining::all(&tree);
        let mut ticks = 0;
        for number in 0..5000 {
            let (nearest, spent) = remaining.nearest([0.0; 3]);
            assert_eq!(nearest, Some(number));
            remaining.remove(number);
            ticks += spent;
        }
        assert!(ticks < 5000 * 500, "{ticks}");
    }
}
