//! Moves within a critical block of one machine, each with an estimate of the span after it.
//!
//! They are N7 (Zhang, Li, Guan and Rao 2007), with the estimates of Balas and Vazacopoulos (1998).
//! With set-up times the inside of a block matters too, so any task may go anywhere in it.

use hhcore_engine::Rng;
use hhcore_kit::extremes::greater;

use super::choice::{Change, Choice, Insertion};
use super::side::{AFTER, BEFORE};
use super::stepper::Stepper;
use crate::tasks::shape::Schedule;

/// Of a longer block, about so many tasks are tried in a step.
const MOST_SLID: usize = 24;

/// A task of a block, with the longest paths to it from each side that avoid the block's machine.
#[derive(Clone, Copy)]
pub struct Member {
    pub slot: u32,
    pub task: usize,
    pub apart: [f64; 2],
}

/// A pair of tasks in the order that passing towards `side` gives them.
fn passed(task: usize, other: usize, side: usize) -> (usize, usize) {
    if side == AFTER { (other, task) } else { (task, other) }
}

impl Stepper {
    /// `block` comes from its last task to its first. Returns the ticks spent.
    pub fn slide_all(
        &self,
        schedule: &Schedule,
        block: &mut [Member],
        choice: &mut Choice,
        rng: &mut Rng,
    ) -> usize {
        let (length, machine) = (block.len(), self.graph.machines[block[0].slot as usize]);
        let has_setups = schedule.shop.setups[machine as usize].is_some();
        // Nothing is gained at an end of a block that is as near to that end of time as can be.
        let is_open =
            [(BEFORE, block[length - 1].task), (AFTER, block[0].task)].map(|(side, task)| {
                has_setups || self.graph.sides[side].ready(task) > self.least[side]
            });
        let mut ticks = 4 * length;
        for side in [BEFORE, AFTER] {
            for from in 0..length - 1 {
                let is_free = has_setups || (from == 0 && is_open[1 - side]);
                let is_drawn = from == 0 || length <= MOST_SLID || rng.below(length) < MOST_SLID;
                if (is_free || is_open[side]) && is_drawn {
                    ticks += self.slide(schedule, &block[from..], side, is_free, choice, rng);
                }
            }
            block.reverse();
        }
        ticks
    }

    /// Offers that the first of `run` passes all the others, or if `is_free` any number of them.
    #[inline(always)]
    fn slide(
        &self,
        schedule: &Schedule,
        run: &[Member],
        side: usize,
        is_free: bool,
        choice: &mut Choice,
        rng: &mut Rng,
    ) -> usize {
        let (graph, shop, own) = (&self.graph, &*schedule.shop, run[0]);
        let (ahead, behind, machine) =
            (&graph.sides[side], &graph.sides[1 - side], graph.machines[own.slot as usize]);
        let setups = shop.setups[machine as usize].as_deref();
        let setup = |from: usize, to: usize| match setups {
            Some(setups) if from.max(to) < shop.tasks => {
                setups[if side == AFTER { from * shop.tasks + to } else { to * shop.tasks + from }]
            }
            _ => 0.0,
        };
        let mut last = behind.machine[own.slot as usize].task as usize;
        let (mut reach, mut longest) = (behind.reach[last], f64::NEG_INFINITY);
        for (count, other) in run.iter().enumerate().skip(1) {
            let mut is_cyclic = false;
            ahead.for_links(own.task, own.slot as usize, |link| {
                is_cyclic |= graph.may_lead(link.task as usize, other.task, side);
            });
            reach = greater(other.apart[1 - side], reach + setup(last, other.task))
                + graph.durations[other.task];
            (longest, last) = (greater(longest, reach + other.apart[side]), other.task);
            if is_cyclic || longest > choice.estimate {
                return 4 + 7 * count;
            }
            if is_free || count + 1 == run.len() {
                let next = ahead.machine[other.slot as usize];
                let near = greater(own.apart[1 - side], reach + setup(last, own.task));
                let far = greater(
                    own.apart[side],
                    setup(own.task, next.task as usize) + ahead.reach[next.task as usize],
                );
                let before = if side == AFTER { other.slot } else { next.slot };
                let change = Change::Pass { last: other.slot, side };
                let is_tabu = || {
                    let mut pairs =
                        run[1..=count].iter().map(|other| passed(own.task, other.task, side));
                    pairs.any(|(first, second)| self.tabu.forbids(first, second))
                };
                let estimate = greater(longest, near + graph.durations[own.task] + far);
                choice.offer(
                    Insertion { slot: own.slot, machine, before, change },
                    estimate,
                    is_tabu,
                    rng,
                );
            }
        }
        4 + 7 * run.len()
    }
}
