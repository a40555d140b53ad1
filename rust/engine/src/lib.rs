//! Selection hyper-heuristics above the domain barrier.
//!
//! This crate cannot name a problem. It sees a [`Domain`] through objective values, heuristic
//! kinds and costs, and drives it through a [`Search`].

pub mod accept;
mod clock;
mod domain;
mod heuristic;
pub mod log;
mod ranked;
mod rng;
mod running;
mod saved;
mod scale;
mod search;
pub mod select;
mod stage;
pub mod strategies;
mod table;
pub mod team;
mod trace;
mod trail;

pub use clock::{Budget, Clock, Limits, Monitor, Progress, Stop, TICKS_PER_WORK};
pub use domain::{Context, Domain, Score, State};
pub use heuristic::{Heuristic, HeuristicSet, Kind, Law, Parameters};
pub use ranked::{MOST_OBJECTIVES, Ranked, Scalarisation};
pub use rng::Rng;
pub use running::start;
pub use saved::{Quality, Saved, Solution};
pub use search::{ExternalHeuristics, OnBest, Search, Setup, Usage};
pub use stage::{Proposal, Span, Stage};
pub use table::{Call, Table};
pub use trace::Improvement;
pub use trail::Trail;
