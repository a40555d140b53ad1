//! Solutions apart from their search. Each is only valid for the instance that it came from.

use std::any::Any;
use std::sync::Arc;

use crate::{Score, State};

/// Measuring a distance, for each unit of the problem's size.
pub(crate) const DISTANCE_TICKS: usize = 3;
const OWN_DOMAIN: &str = "a solution stays within its domain";

/// A domain's snapshot that no search has valued yet: one from a file, or from a user's code.
#[derive(Clone)]
pub struct Solution(Arc<dyn Any + Send + Sync>);

impl Solution {
    pub fn new<Snapshot: Any + Send + Sync>(snapshot: Snapshot) -> Self {
        Self(Arc::new(snapshot))
    }

    /// # Panics
    /// If it is another domain's.
    pub fn snapshot<Snapshot: Any>(&self) -> &Snapshot {
        self.0.downcast_ref().expect(OWN_DOMAIN)
    }
}

/// What a solution was worth when it was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// What strategies minimise, on the scale of that moment.
    pub value: f64,
    /// In the problem's own sense.
    pub objective: f64,
    pub violation: f64,
}

impl Quality {
    pub fn is_feasible(&self) -> bool {
        self.violation == 0.0
    }
}

/// A [`Saved`] with its types, which only the search that made it knows.
pub(crate) struct Scored<S: State> {
    pub snapshot: S::Snapshot,
    pub score: Score<S::Cost>,
    pub quality: Quality,
}

impl<S: State> Scored<S> {
    pub fn new(state: &S, snapshot: S::Snapshot) -> Self {
        Self { snapshot, score: state.score(), quality: quality_of(state) }
    }
}

pub(crate) fn quality_of(state: &impl State) -> Quality {
    let violation = state.score().violation;
    Quality { value: state.value(), objective: state.objective(), violation }
}

trait Erased: Any + Send + Sync {
    fn snapshot(&self) -> &dyn Any;
    fn quality(&self) -> Quality;
    fn beats(&self, other: &dyn Any) -> bool;
    fn distance(&self, other: &dyn Any) -> usize;
}

impl<S: State> Erased for Scored<S> {
    fn snapshot(&self) -> &dyn Any {
        &self.snapshot
    }

    fn quality(&self) -> Quality {
        self.quality
    }

    fn beats(&self, other: &dyn Any) -> bool {
        self.score < other.downcast_ref::<Self>().expect(OWN_DOMAIN).score
    }

    fn distance(&self, other: &dyn Any) -> usize {
        S::distance(&self.snapshot, &other.downcast_ref::<Self>().expect(OWN_DOMAIN).snapshot)
    }
}

/// A solution that a search has put aside. Strategies can compare it, and cannot look inside.
/// Clones share the solution. Two are equal if their distance is 0.
#[derive(Clone)]
pub struct Saved(Arc<dyn Erased>);

impl Saved {
    pub(crate) fn new<S: State>(scored: Arc<Scored<S>>) -> Self {
        Self(scored)
    }

    /// # Panics
    /// If it is another domain's, as do all comparisons.
    pub fn snapshot<Snapshot: Any>(&self) -> &Snapshot {
        self.0.snapshot().downcast_ref().expect(OWN_DOMAIN)
    }

    pub fn quality(&self) -> Quality {
        self.0.quality()
    }

    /// Whether it is strictly better by the exact [`Score`], which no change of scale affects.
    pub fn beats(&self, other: &Self) -> bool {
        self.0.beats(&*other.0)
    }

    /// See [`State::distance`].
    pub fn distance(&self, other: &Self) -> usize {
        if self.is(other) { 0 } else { self.0.distance(&*other.0) }
    }

    /// Whether one is a clone of the other, which takes no work to tell.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Saved {
    fn eq(&self, other: &Self) -> bool {
        self.distance(other) == 0
    }
}
