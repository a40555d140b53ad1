//! The 0-1 knapsack problem.

mod classic;
mod domain;
mod formats;
mod full;
mod generate;
mod instance;
mod items;

pub use items::Knapsack;
