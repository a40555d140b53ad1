//! The benchmark functions of runtime theory, on bit strings. All are maximised.

mod domain;
mod families;
mod formats;
mod instance;
mod landscape;
mod mutation;
pub mod runtime;
mod string;

pub use families::{Cliff, Jump, LeadingOnes, OneMax, RoyalRoad, Unitation};
pub use instance::Function;
