//! Serial schedule generation: each task of a list in turn starts as early as it can.
//!
//! A task comes after all that are already on its machines, and may fill a gap in a shared resource.
//! Listing any feasible schedule by its start times therefore gives one in which no task is later,
//! and in which every machine has the same sequence, whatever the set-up times are.

use hhcore_kit::extremes::greater;

use super::calendar::Calendar;
use super::shop::{Part, Shop};
use super::steps::Steps;
use crate::plan::NONE;

/// The end of a task that has not been placed.
const UNPLACED: f64 = f64::INFINITY;

const TASK_TICKS: usize = 3;
const MACHINE_TICKS: usize = 2;
const CALENDAR_TICKS: usize = 9;
/// So many times of a calendar are passed in a tick.
const TIMES_PER_TICK: usize = 2;
/// Finding and splitting the steps of one resource.
const STEPS_TICKS: usize = 30;

pub struct Serial {
    pub numbers: Vec<f64>,
    pub starts: Vec<f64>,
    pub ends: Vec<f64>,
    /// The tasks as they were placed.
    pub sequence: Vec<u32>,
    /// By machine.
    pub(super) lasts: Vec<u32>,
    /// By machine, the pinned tasks that it has yet to pass. The next is the last.
    pub(super) ahead: Vec<Vec<u32>>,
    /// Tasks that wait for a predecessor, each with how many of those it has looked at.
    waiting: Vec<(usize, usize)>,
    calendar: Calendar,
    steps: Vec<Steps>,
    pub(super) ticks: usize,
}

impl Serial {
    pub fn new(shop: &Shop) -> Self {
        let mut calendar = Calendar::default();
        shop.lanes.iter().for_each(|lanes| calendar.read(shop, lanes, &shop.numbers));
        Self {
            numbers: shop.numbers.clone(),
            starts: vec![0.0; shop.tasks],
            ends: vec![0.0; shop.tasks],
            sequence: Vec::new(),
            lasts: vec![NONE; shop.setups.len()],
            ahead: Vec::new(),
            waiting: Vec::new(),
            calendar,
            steps: vec![Steps::default(); shop.capacities.len()],
            ticks: 0,
        }
    }

    /// Takes the numbers that depend on decisions, and returns the ticks spent.
    pub fn read(&mut self, shop: &Shop, inputs: impl Iterator<Item = f64>) -> usize {
        shop.fill(&mut self.numbers, inputs);
        let has_varying_rules =
            shop.varying.last().is_some_and(|&at| at as usize >= 3 * shop.tasks);
        let Some(lanes) = shop.lanes.as_ref().filter(|_| has_varying_rules) else {
            return shop.varying.len() / 4;
        };
        self.calendar.read(shop, lanes, &self.numbers);
        shop.varying.len() / 4 + shop.needs.items().len()
    }

    /// A task that is listed before a predecessor brings that forward. Returns the ticks spent.
    pub fn forward(&mut self, shop: &Shop, list: &[u32]) -> usize {
        match shop.pinned.is_empty() {
            true => self.generate::<true, false>(shop, list, &[]),
            false => self.generate::<true, true>(shop, list, &[]),
        }
    }

    /// The same with time running backwards, in which the tasks start from `floors` on. Those must
    /// be times that a task could start at. It knows no pins.
    pub fn backward(&mut self, shop: &Shop, list: &[u32], floors: &[f64]) -> usize {
        self.generate::<false, false>(shop, list, floors)
    }

    fn generate<const FORWARD: bool, const PINNED: bool>(
        &mut self,
        shop: &Shop,
        list: &[u32],
        floors: &[f64],
    ) -> usize {
        self.ends.fill(UNPLACED);
        self.lasts.fill(NONE);
        self.sequence.clear();
        self.calendar.clear();
        self.steps.iter_mut().for_each(Steps::clear);
        let arcs = if FORWARD { &shop.predecessors } else { &shop.successors };
        self.ticks = TASK_TICKS * shop.tasks
            + MACHINE_TICKS * shop.uses.items().len()
            + (arcs.items().len() + self.lasts.len() / 8) / 2;
        if PINNED {
            self.place_pinned(shop);
        }
        for &listed in list {
            let (mut task, mut seen) = (listed as usize, 0);
            if PINNED && shop.is_pinned[task] {
                self.pass(shop, task);
            }
            while self.ends[task] == UNPLACED {
                let own = arcs.of(task);
                let is_unplaced = |arc: &Part| self.ends[arc.of as usize] == UNPLACED;
                let ready = if seen == 0 || !own[seen..].iter().any(is_unplaced) {
                    self.ready::<FORWARD>(shop, task, own, floors)
                } else {
                    UNPLACED
                };
                if ready < UNPLACED {
                    if PINNED {
                        self.place_around_pinned(shop, task, ready);
                    } else {
                        self.place::<FORWARD>(shop, task, ready);
                    }
                    (task, seen) = self.waiting.pop().unwrap_or((task, 0));
                } else {
                    seen += own[seen..].iter().position(is_unplaced).expect("times are finite");
                    self.waiting.push((task, seen + 1));
                    (task, seen) = (own[seen].of as usize, 0);
                    self.ticks += 2 * TASK_TICKS;
                }
            }
        }
        if PINNED {
            self.sort_sequence();
        }
        self.ticks
    }

    #[inline(always)]
    fn ready<const FORWARD: bool>(
        &self,
        shop: &Shop,
        task: usize,
        arcs: &[Part],
        floors: &[f64],
    ) -> f64 {
        let floor = if FORWARD {
            let hold = shop.held_until(self.numbers[2 * shop.tasks + task]);
            greater(self.numbers[shop.tasks + task], hold)
        } else {
            floors[task]
        };
        let each =
            arcs.iter().map(|arc| self.ends[arc.of as usize] + self.numbers[arc.at as usize]);
        each.fold(floor, greater)
    }

    #[inline(always)]
    fn place<const FORWARD: bool>(&mut self, shop: &Shop, task: usize, mut start: f64) {
        let duration = self.numbers[task];
        for part in shop.uses.of(task) {
            let Some(machine) = part.machine(self.numbers[part.at as usize]) else { continue };
            if self.lasts[machine] != NONE {
                start = greater(start, self.free::<FORWARD>(shop, machine, task));
            }
            self.lasts[machine] = task as u32;
        }
        if !self.steps.is_empty() && duration > 0.0 {
            start = self.first_fit(shop, task, start);
            match shop.lanes {
                Some(_) => self.calendar.book(task, whole(start - shop.origin), whole(duration)),
                None => self.book_steps(shop, task, start),
            }
        }
        (self.starts[task], self.ends[task]) = (start, start + duration);
        self.sequence.push(task as u32);
    }

    /// Gives a task this start and its shared resources, whether or not it fits.
    pub(super) fn occupy(&mut self, shop: &Shop, task: usize, start: f64) {
        let duration = self.numbers[task];
        match shop.lanes {
            _ if duration <= 0.0 => {}
            Some(_) => self.calendar.force(task, whole(start - shop.origin), whole(duration)),
            None => self.book_steps(shop, task, start),
        }
        (self.starts[task], self.ends[task]) = (start, start + duration);
        self.sequence.push(task as u32);
    }

    /// When a machine that has had a task is ready for this one.
    #[inline(always)]
    pub(super) fn free<const FORWARD: bool>(
        &self,
        shop: &Shop,
        machine: usize,
        task: usize,
    ) -> f64 {
        let last = self.lasts[machine] as usize;
        let Some(setups) = &shop.setups[machine] else { return self.ends[last] };
        let (before, after) = if FORWARD { (last, task) } else { (task, last) };
        let free = self.ends[last] + setups[before * shop.tasks + after];
        // At one moment, the lower number would count as the earlier task.
        let is_tied = free + self.numbers[task] == self.starts[last] && after < before;
        if is_tied { shop.just_after(free) } else { free }
    }

    /// The first time from `ready` on at which the shared resources have room for a task.
    #[inline(always)]
    pub(super) fn first_fit(&mut self, shop: &Shop, task: usize, ready: f64) -> f64 {
        let duration = self.numbers[task];
        if duration <= 0.0 {
            ready
        } else if shop.lanes.is_some() {
            let (ready, length) = (whole(ready - shop.origin), whole(duration));
            let start = self.calendar.first_fit(task, ready, length);
            self.ticks += CALENDAR_TICKS + (start - ready + length) / TIMES_PER_TICK;
            shop.origin + f64::from(start as u32)
        } else {
            self.first_fit_in_steps(shop, task, ready)
        }
    }

    #[inline(never)]
    fn first_fit_in_steps(&mut self, shop: &Shop, task: usize, mut start: f64) -> f64 {
        let (needs, duration, mut agreed) = (shop.needs.of(task), self.numbers[task], 0);
        for part in needs.iter().cycle() {
            let steps = &self.steps[part.of as usize];
            let fit = shop
                .need(part, &self.numbers)
                .map_or(start, |need| steps.first_fit(start, duration, need, &mut self.ticks));
            (agreed, start) = (if fit == start { agreed + 1 } else { 1 }, fit);
            self.ticks += STEPS_TICKS / 3;
            if agreed == needs.len() {
                break;
            }
        }
        start
    }

    #[inline(never)]
    fn book_steps(&mut self, shop: &Shop, task: usize, start: f64) {
        let end = start + self.numbers[task];
        for part in shop.needs.of(task) {
            if let Some((load, _)) = shop.need(part, &self.numbers) {
                self.ticks += STEPS_TICKS + self.steps[part.of as usize].book(start, end, load) / 4;
            }
        }
    }
}

#[inline(always)]
fn whole(time: f64) -> usize {
    time as u32 as usize
}
