//! The structures that searches are built from, each written once. None knows a domain.

pub mod bitset;
pub mod components;
pub mod cooling;
pub mod distance;
pub mod extremes;
pub mod hash;
pub mod journal;
pub mod neighbours;
pub mod permutation;
pub mod rows;
pub mod scale;
pub mod segment_tree;
pub mod simd;
pub mod sparse_set;
pub mod spatial;
pub mod stretch;
pub mod walk;
pub mod worklist;
