//! What the descent by pairs of reversals does at one city. The module `chained` describes the
//! pairs, and names their cities.

use std::hint::select_unpredictable;

use super::ranks::Ranks;
use super::ring::Edge;
use super::sketch::length;
use super::vectors::{Floats, Vectors};
use super::visits::{EDGES, Edges, Reversal, Visitor};
use crate::tsp::lanes::{LANES, Lanes};
use crate::tsp::ticks;

/// The first reversals from one city, which are only imagined. There is a lane for each.
struct Firsts {
    onward: Edges,
    /// The length of the new edge from the city.
    joined: Floats,
    /// A second reversal may make the pair a gain only if its change is below this.
    limits: Floats,
    /// After the reversal, the cities whose ranks are at most `spans` above `low` face against the
    /// positions, and the others with them.
    low: u32,
    spans: Lanes<u32>,
}

impl<V: Vectors, R: Ranks> Visitor<'_, V, R> {
    #[inline(always)]
    pub fn improve_chained(&mut self, city: u32) -> bool {
        let behind = 1 - self.ring.ahead(city);
        let into = self.ring.edges[city as usize][behind];
        let pair = self.find_pair(city, behind, into);
        self.ring.edges[city as usize][behind] = into;
        let Some(pair) = pair else { return false };
        for [first, last] in pair {
            self.reverse(first, last);
        }
        true
    }

    #[inline(always)]
    fn ranks(&self, cities: &Lanes<u32>) -> Lanes<u32> {
        let mut ranks = [0; LANES];
        for lane in 0..LANES {
            ranks[lane] = self.ring.ranks.of(cities[lane]);
        }
        ranks
    }

    /// Overwrites the edge `into`, on the side `behind` of `city`, by the one that each first
    /// reversal would put there.
    #[inline(always)]
    fn find_pair(&mut self, city: u32, behind: usize, into: Edge) -> Option<[[u32; 2]; 2]> {
        let Self { vectors, sketch, .. } = *self;
        let near = &sketch.neighbours[city as usize];
        let (before, into_before) = (into.city(), *self.ring.previous(into.city()));
        let (ranks, mirror) = (self.ranks(&near.cities), self.ring.mirror);
        let onward = self.gather(near, ranks.map(|rank| (rank ^ mirror) as usize));
        let inward = self.gather(near, ranks.map(|rank| !(rank ^ mirror) as usize));
        if R::IS_LARGE {
            // Reading the lists now lets their cache misses overlap.
            let mut read = 0;
            for inner in inward.cities {
                let list = &sketch.neighbours[inner as usize];
                read ^= list.cities[0] ^ list.ys[0].to_bits();
            }
            std::hint::black_box(read);
        }
        let doubt = [2.0 * EDGES * sketch.error; LANES];
        // Under a mirror it is the rest of the tour that will face against the positions.
        let low = self.ring.ranks.of(city).wrapping_sub(mirror);
        let firsts = Firsts {
            joined: self.lengths(sketch.points[city as usize], onward.xs, onward.ys),
            limits: vectors.subtract(doubt, self.changes(city, &into, near, &onward)),
            onward,
            low,
            spans: ranks.map(|rank| rank.wrapping_add(mirror).wrapping_sub(low)),
        };
        let allowed = !(vectors.equal(near.cities, city)
            | vectors.equal(near.cities, before)
            | vectors.equal(near.cities, into_before.city()));
        // By the triangle inequality, a reversal gains at most twice any edge that it breaks.
        let reach = vectors.add(vectors.add(inward.lengths, inward.lengths), doubt);
        let from_inner = vectors.below([0.0; LANES], vectors.add(firsts.limits, reach)) & allowed;
        let from_before = self.promising_from_before(city, &into, &into_before, &firsts) & allowed;
        self.ticks += ticks::SKETCH_PAIRS;

        let mut open = from_inner | from_before;
        while open != 0 {
            let lane = open.trailing_zeros() as usize % LANES;
            open &= open - 1;
            let Edges { xs, ys, cities: afters, .. } = &firsts.onward;
            let (last, inner, after) = (near.cities[lane], inward.cities[lane], afters[lane]);
            self.ring.edges[city as usize][behind] =
                Edge::new(after, [xs[lane], ys[lane]], firsts.joined[lane]);
            let first = ([before, city, last, after], inner, lane);
            let into_inner = Edge::new(last, [near.xs[lane], near.ys[lane]], inward.lengths[lane]);
            if from_inner >> lane & 1 == 1
                && let Some(end) = self.find_second(&firsts, first, inner, &into_inner)
            {
                return Some([[city, last], [inner, end]]);
            }
            if from_before >> lane & 1 == 1
                && let Some(end) = self.find_second(&firsts, first, before, &into_before)
            {
                return Some([[city, last], [before, end]]);
            }
        }
        None
    }

    /// A bit for each first reversal after which a second one from `before` may make a gain. Those
    /// are the same for all, but for which way their last cities face.
    #[inline(always)]
    fn promising_from_before(
        &self,
        city: u32,
        into: &Edge,
        into_before: &Edge,
        firsts: &Firsts,
    ) -> u32 {
        let Self { vectors, sketch, .. } = *self;
        let (before, near) = (into.city(), &sketch.neighbours[into.city() as usize]);
        let ranks = self.ranks(&near.cities);
        let with = self.gather(near, ranks.map(|rank| rank as usize));
        let against = self.gather(near, ranks.map(|rank| !rank as usize));
        let with = self.changes(before, into_before, near, &with);
        let against = self.changes(before, into_before, near, &against);
        let (at_city, at_outer) =
            (vectors.equal(near.cities, city), vectors.equal(near.cities, into_before.city()));
        let mut promising = 0;
        for lane in 0..LANES {
            let (limit, turned) = (
                [firsts.limits[lane]; LANES],
                vectors.within(ranks, firsts.low, firsts.spans[lane]),
            );
            let ends =
                vectors.below(with, limit) & !turned | vectors.below(against, limit) & turned;
            promising |= u32::from(ends & !(at_city | at_outer) != 0) << lane;
        }
        // One that ends at `city` breaks the new edge there. One that ends at `outer` changes nothing.
        let shortcut =
            length(into_before.point(), sketch.points[city as usize]) - into_before.length();
        let onward = self.lengths(into.point(), firsts.onward.xs, firsts.onward.ys);
        let moving = vectors.add(vectors.subtract(onward, firsts.joined), [shortcut; LANES]);
        promising
            | select_unpredictable(at_city != 0, vectors.below(moving, firsts.limits), 0)
            | select_unpredictable(at_outer != 0, vectors.below([0.0; LANES], firsts.limits), 0)
    }

    /// The first neighbour of `start` to which a second reversal makes the pair a gain. The first
    /// reversal is given with its city `inner` and its lane.
    #[inline(always)]
    fn find_second(
        &mut self,
        firsts: &Firsts,
        (first, inner, lane): (Reversal, u32, usize),
        start: u32,
        into: &Edge,
    ) -> Option<u32> {
        let Self { vectors, sketch, .. } = *self;
        let (near, span, limit) =
            (&sketch.neighbours[start as usize], firsts.spans[lane], firsts.limits[lane]);
        let mut sides = [0; LANES];
        for (side, &city) in sides.iter_mut().zip(&near.cities) {
            let rank = self.ring.ranks.of(city);
            *side = rank as usize + usize::from(rank.wrapping_sub(firsts.low) <= span);
        }
        let onward = self.gather(near, sides);
        let changes = self.changes(start, into, near, &onward);
        self.ticks += ticks::SKETCH_REVERSALS;
        let [before, _, last, _] = first;
        let barred = vectors.equal(near.cities, before)
            | vectors.equal(near.cities, last)
            | vectors.equal(near.cities, inner);
        // Reversing the whole tour changes nothing, whatever the formula says.
        let whole = vectors.equal(near.cities, into.city());
        let if_idle = if limit > 0.0 { whole } else { 0 };
        let mut promising = (vectors.below(changes, [limit; LANES]) & !whole | if_idle) & !barred;
        while promising != 0 {
            let lane = promising.trailing_zeros() as usize % LANES;
            promising &= promising - 1;
            let change = if whole >> lane & 1 == 1 { 0.0 } else { changes[lane] };
            let second = [into.city(), start, near.cities[lane], onward.cities[lane]];
            if change < limit - 4.0 * EDGES * sketch.error
                || self.price(first) + self.price(second) < -self.metric.noise
            {
                return Some(near.cities[lane]);
            }
        }
        None
    }
}
