//! Vertices in buckets by their gain (Fiduccia and Mattheyses 1982), for the best in constant time.

use hhcore_engine::Rng;

/// Beyond this, neighbouring gains share a bucket.
const MOST_BUCKETS: i64 = 1024;
const ABSENT: u32 = u32::MAX;

pub struct Buckets {
    buckets: Vec<Vec<u32>>,
    /// Each vertex's bucket and its place there.
    slots: Vec<(u32, u32)>,
    /// No bucket above this one holds a vertex.
    top: usize,
    reach: i64,
    shift: u32,
}

impl Buckets {
    /// Gains are told apart up to `reach` either way.
    pub fn new(vertices: usize, reach: i64) -> Self {
        let shift = (2 * reach / MOST_BUCKETS).checked_ilog2().map_or(0, |bits| bits + 1);
        let buckets = vec![Vec::new(); ((2 * reach) >> shift) as usize + 1];
        Self { buckets, slots: vec![(ABSENT, 0); vertices], top: 0, reach, shift }
    }

    /// Does nothing if the vertex is there.
    #[inline]
    pub fn insert(&mut self, vertex: usize, gain: i64) {
        if self.slots[vertex].0 == ABSENT {
            let bucket =
                ((gain.clamp(-self.reach, self.reach) + self.reach) >> self.shift) as usize;
            self.slots[vertex] = (bucket as u32, self.buckets[bucket].len() as u32);
            self.buckets[bucket].push(vertex as u32);
            self.top = self.top.max(bucket);
        }
    }

    /// Returns whether the vertex was there.
    #[inline]
    pub fn remove(&mut self, vertex: usize) -> bool {
        let (bucket, place) = self.slots[vertex];
        let Some(members) = self.buckets.get_mut(bucket as usize) else { return false };
        self.slots[members[members.len() - 1] as usize].1 = place;
        members.swap_remove(place as usize);
        self.slots[vertex].0 = ABSENT;
        true
    }

    /// Any vertex of the highest bucket.
    #[inline]
    pub fn best(&mut self, rng: &mut Rng) -> Option<usize> {
        self.top = self.buckets[..=self.top].iter().rposition(|members| !members.is_empty())?;
        Some(rng.pick(&self.buckets[self.top]) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_has_the_highest_gain_within_a_bucket_s_width() {
        for (reach, width) in [(5, 1), (511, 1), (1_000_000, 2048)] {
            let (mut rng, mut buckets, mut gains) =
                (Rng::new(1), Buckets::new(20, reach), [None; 20]);
            for _ in 0..5000 {
                let vertex = rng.below(20);
                assert_eq!(buckets.remove(vertex), gains[vertex].is_some());
                gains[vertex] =
                    rng.chance(0.2).then(|| rng.below(2 * reach as usize + 1) as i64 - reach);
                gains[vertex].inspect(|&gain| buckets.insert(vertex, gain));
                match (buckets.best(&mut rng), gains.iter().flatten().max()) {
                    (Some(best), Some(highest)) => assert!(highest - gains[best].unwrap() < width),
                    (best, highest) => assert_eq!((best, highest), (None, None)),
                }
            }
        }
    }
}
