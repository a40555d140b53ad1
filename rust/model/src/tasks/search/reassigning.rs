//! Changes of a critical task's machine, after Mastrolilli and Gambardella (2000).

use hhcore_engine::Rng;
use hhcore_kit::extremes::greater;

use super::choice::{Change, Choice, Insertion};
use super::stepper::Stepper;
use crate::plan::NONE;
use crate::tasks::shape::Schedule;

/// An estimate rises by this share of what a mode adds to the duration, which other paths pay for.
const THRIFT: f64 = 0.5;

impl Stepper {
    /// Offers the best place for each other mode of a task that differs in at most one machine.
    pub fn reassign(
        &self,
        schedule: &Schedule,
        task: usize,
        choice: &mut Choice,
        rng: &mut Rng,
    ) -> usize {
        let (graph, shop, [before, after]) = (&self.graph, &*schedule.shop, &self.graph.sides);
        let (slots, mut ticks) = (task * graph.width..(task + 1) * graph.width, 0);
        for (number, mode) in
            schedule.modes.all[task].iter().enumerate().filter(|own| own.0 != self.modes[task])
        {
            let wanted =
                |slot: usize| mode.machines.get(slot - slots.start).copied().unwrap_or(NONE);
            let mut changed = slots.clone().filter(|&slot| wanted(slot) != graph.machines[slot]);
            let (slot, None) = (changed.next().unwrap_or(slots.start), changed.next()) else {
                continue;
            };
            let (machine, ready, rest) =
                (wanted(slot), before.apart(task, slot), after.apart(task, slot));
            let (mut place, mut least) = (NONE, ready + rest);
            if machine == graph.machines[slot] {
                (place, least) =
                    (before.machine[slot].slot, before.ready(task) + after.ready(task));
            } else if machine != NONE {
                let setup = |first: usize, second: usize| match first.max(second) < shop.tasks {
                    true => shop.setup(machine as usize, first, second),
                    false => 0.0,
                };
                let (mut last, mut next) = ((NONE, shop.tasks), graph.firsts[machine as usize]);
                least = f64::INFINITY;
                loop {
                    let other = if next == NONE { shop.tasks } else { graph.task(next) };
                    let is_begun = next != NONE && shop.is_begun[other];
                    let ends_later = !is_begun && before.reach[other] > ready;
                    let goes_further = is_begun || after.reach[other] > rest;
                    if ends_later || !goes_further {
                        let near = greater(ready, before.reach[last.1] + setup(last.1, task));
                        let through = near + greater(rest, setup(task, other) + after.reach[other]);
                        (place, least) =
                            if through < least { (last.0, through) } else { (place, least) };
                    }
                    ticks += 3;
                    if next == NONE || (ends_later && !goes_further) {
                        break;
                    }
                    (last, next) = ((next, other), after.machine[next as usize].slot);
                }
            }
            let bridge = before.reach[before.machine[slot].task as usize]
                + after.reach[after.machine[slot].task as usize];
            let longer = mode.duration - graph.durations[task];
            let estimate = greater(least + mode.duration, bridge) + THRIFT * longer;
            let insertion = Insertion {
                slot: slot as u32,
                machine,
                before: place,
                change: Change::Mode(number),
            };
            choice.offer(insertion, estimate, || self.tabu.forbids(task, shop.tasks + number), rng);
            ticks += 12;
        }
        ticks
    }
}
