//! Carrying a state along a list by a traced step.

use std::any::Any;

use hhcore_kit::extremes::{greater, lesser};

use super::program::Program;
use super::table::Table;
use crate::graph::{Bounds, Derivation, Given};
use crate::plan::NONE;

/// A state is kept within this, so that sums of states never meet infinity or NaN.
const LARGEST_STATE: f64 = 1e150;
/// Real bounds beyond this come of compound growth. Sums would be rounded too coarsely by them.
const WIDEST_BOUND: f64 = 1e11;

#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    /// Its inputs are the state's numbers, the previous site, the site, and then the derivation's.
    pub step: Program,
    /// Its width is that of the state.
    pub initial: Table,
    pub starts: Table,
    pub ends: Table,
}

impl Scan {
    /// Adds the state after each site to a column that ends with the one before them.
    #[inline]
    pub fn advance(
        &self,
        inputs: &[f64],
        (mut previous, sites): (u32, impl Iterator<Item = u32>),
        column: &mut Vec<f64>,
        registers: &mut Vec<f64>,
    ) {
        let (width, first) = (self.initial.width, self.step.first_input());
        self.step.prepare(registers, width + 2 + inputs.len())[width + 2..].copy_from_slice(inputs);
        for site in sites {
            let (state, ends) = registers[first..].split_at_mut(width);
            state.iter_mut().zip(&column[column.len() - width..]).for_each(|(own, &x)| *own = x);
            (ends[0], ends[1]) =
                (if previous == NONE { site } else { previous }.into(), site.into());
            self.step.run(registers);
            for &result in &self.step.results {
                column.push(greater(
                    lesser(registers[result as usize], LARGEST_STATE),
                    -LARGEST_STATE,
                ));
            }
            previous = site;
        }
    }

    /// Of the state before each of so many steps, and of that after it. `others` are the bounds of
    /// the two sites and the inputs.
    pub fn reach(
        &self,
        mut state: Vec<Bounds>,
        others: &[Bounds],
        steps: usize,
    ) -> [Vec<Bounds>; 2] {
        let mut before = Vec::new();
        for _ in 0..steps {
            before.clone_from(&state);
            for (own, next) in state.iter_mut().zip(self.step.bounds(&[&before, others].concat())) {
                *own = own.join(next);
                if !own.is_whole {
                    own.low = if own.low < -WIDEST_BOUND { f64::NEG_INFINITY } else { own.low };
                    own.high = if own.high > WIDEST_BOUND { f64::INFINITY } else { own.high };
                }
            }
            if state == before {
                break;
            }
        }
        [before, state]
    }
}

/// The nodes that a step is traced on. Outside a scan they keep these values.
#[derive(Debug)]
pub struct Parameters(pub Vec<f64>);

impl Derivation for Parameters {
    fn compute(&self, _: &Given, _: &mut dyn Any, outputs: &mut Vec<(u32, f64)>) -> usize {
        outputs.extend((0..).zip(self.0.iter().copied()));
        self.0.len()
    }

    fn plain(&self, _: &[u32], _: &[f64]) -> Vec<f64> {
        self.0.clone()
    }
}
