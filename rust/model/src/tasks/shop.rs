//! Tasks and their rules, as serial generation reads them.

use std::any::Any;
use std::sync::Arc;

use hhcore_kit::extremes::{greater, lesser};
use hhcore_kit::rows::Rows;

use super::calendar::Lanes;
use super::serial::Serial;
use super::steps::Load;
use crate::graph::{Derivation, Derived, Given, Graph, Id};

/// NumPy may compute a real duration in another order, but not get more than this times as much.
const INEXACT: f64 = 1.0 + 1e-13;

/// A task's part in a rule.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part {
    /// The other task of a precedence, the first machine of a `no_overlap`, or a shared resource.
    pub of: u32,
    /// Where the gap, the machine or the demand is among the numbers.
    pub at: u32,
}

impl Part {
    #[inline(always)]
    pub fn machine(self, number: f64) -> Option<usize> {
        (number >= 0.0).then(|| (self.of + number as u32) as usize)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Shop {
    pub tasks: usize,
    pub is_whole: bool,
    /// The durations, the earliest starts and the holds, and then what parts point to.
    pub numbers: Vec<f64>,
    pub nodes: Vec<Id>,
    /// The numbers that depend on decisions, which are the derivation's inputs. They rise.
    pub varying: Vec<u32>,
    pub is_varying: Vec<bool>,
    /// The tasks whose durations may be off by rounding, which shared resources do not tolerate.
    pub inexact: Vec<u32>,
    /// The tasks that start exactly at their earliest.
    pub pinned: Vec<u32>,
    pub is_pinned: Vec<bool>,
    /// By task, whether it is pinned so early that no other can go before it.
    pub is_begun: Vec<bool>,
    /// These four are by task.
    pub predecessors: Rows<Part>,
    pub successors: Rows<Part>,
    pub uses: Rows<Part>,
    pub needs: Rows<Part>,
    /// By machine. Those of all `no_overlap`s are numbered through.
    pub setups: Vec<Option<Arc<[f64]>>>,
    /// By shared resource, where its capacity is among the numbers.
    pub capacities: Vec<u32>,
    /// If the shared resources fit in a calendar.
    pub lanes: Option<Lanes>,
    /// No task starts before the one or after the other. Both are whole.
    pub origin: f64,
    pub latest: f64,
    /// The values of an open hold, and how many make a unit of time, which is a power of ten.
    pub holds: u32,
    pub holds_per_unit: f64,
}

impl Shop {
    /// Those of a graph, each after all that it depends on.
    pub fn all(graph: &Graph) -> impl Iterator<Item = (Arc<Self>, &Derived)> {
        graph.derived.iter().filter_map(|derived| Some((Self::of(derived)?, derived)))
    }

    pub fn of(derived: &Derived) -> Option<Arc<Self>> {
        let any: Arc<dyn Any + Send + Sync> = derived.derivation.clone();
        any.downcast().ok()
    }

    /// Writes the numbers that depend on decisions.
    pub fn fill(&self, numbers: &mut [f64], inputs: impl Iterator<Item = f64>) {
        self.varying.iter().zip(inputs).for_each(|(&at, input)| numbers[at as usize] = input);
        self.inexact.iter().for_each(|&task| numbers[task as usize] *= INEXACT);
    }

    /// The nodes of a task's duration, machines and demands, of those that depend on decisions.
    pub fn levers(&self, task: usize) -> impl Iterator<Item = Id> {
        let parts = self.uses.of(task).iter().chain(self.needs.of(task)).map(|part| part.at);
        let varying = parts.chain([task as u32]).filter(|&at| self.is_varying[at as usize]);
        varying.map(|at| self.nodes[at as usize])
    }

    pub fn machines(&self, task: usize, numbers: &[f64]) -> impl Iterator<Item = u32> {
        let each =
            self.uses.of(task).iter().filter_map(|part| part.machine(numbers[part.at as usize]));
        each.map(|machine| machine as u32)
    }

    /// What a task takes of a shared resource, if anything, and its capacity. A demand above that
    /// takes all of it.
    #[inline(always)]
    pub fn need(&self, part: &Part, numbers: &[f64]) -> Option<(Load, f64)> {
        let capacity = greater(numbers[self.capacities[part.of as usize] as usize], 0.0);
        let demand = lesser(numbers[part.at as usize], capacity);
        (demand > 0.0).then(|| (Load::of(demand), capacity))
    }

    #[inline(always)]
    pub fn setup(&self, machine: usize, before: usize, after: usize) -> f64 {
        self.setups[machine].as_ref().map_or(0.0, |setups| setups[before * self.tasks + after])
    }

    /// The time before which a hold keeps its task from starting. Dividing gives a short decimal
    /// exactly as a user would write it.
    #[inline(always)]
    pub fn held_until(&self, hold: f64) -> f64 {
        match self.holds_per_unit {
            _ if hold == 0.0 => self.origin,
            per_unit if per_unit > 1.0 => (self.origin * per_unit + hold) / per_unit,
            per_unit => self.origin + (hold / per_unit).round(),
        }
    }

    /// The last hold that lets a task start at this time.
    pub fn hold_for(&self, time: f64) -> u32 {
        let nearest = ((time - self.origin) * self.holds_per_unit).round() as u32;
        let hold = nearest.min(self.holds - 1);
        hold.saturating_sub(u32::from(self.held_until(hold.into()) > time))
    }

    /// The first time from this on that a hold can make a task start at.
    pub fn next_hold(&self, time: f64) -> f64 {
        let hold = f64::from(self.hold_for(time));
        greater(time, self.held_until(hold + f64::from(self.held_until(hold) < time)))
    }

    /// The next time at which a task can start.
    pub fn just_after(&self, time: f64) -> f64 {
        if self.is_whole { time + 1.0 } else { time.next_up() }
    }
}

impl Derivation for Shop {
    fn workspace(&self) -> Box<dyn Any + Send> {
        Box::new(Serial::new(self))
    }

    fn compute(
        &self,
        given: &Given,
        workspace: &mut dyn Any,
        outputs: &mut Vec<(u32, f64)>,
    ) -> usize {
        let serial: &mut Serial = workspace.downcast_mut().expect("it made the workspace");
        let ticks =
            serial.read(self, given.inputs.iter().copied()) + serial.forward(self, given.items);
        outputs.extend((0..).zip(serial.starts.iter().copied()));
        ticks
    }

    fn plain(&self, items: &[u32], inputs: &[f64]) -> Vec<f64> {
        super::plain::starts(self, items, inputs)
    }
}
