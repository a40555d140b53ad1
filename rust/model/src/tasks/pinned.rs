//! Serial generation around tasks whose starts are pinned.
//!
//! Those are placed first, whatever they overlap, for which the tracer states constraints. A machine
//! has *passed* one of them once the list has reached it, or once a task did not fit in before it.

use hhcore_kit::extremes::greater;

use super::serial::Serial;
use super::shop::Shop;
use crate::plan::NONE;

/// Placing a pinned task, and trying a start for another.
const PIN_TICKS: usize = 12;
const TRY_TICKS: usize = 4;
/// Sorting the sequence, for each task.
const SORT_TICKS: usize = 6;

impl Serial {
    pub(super) fn place_pinned(&mut self, shop: &Shop) {
        self.ahead.resize_with(shop.setups.len(), Vec::new);
        self.ahead.iter_mut().for_each(Vec::clear);
        let mut pinned = shop.pinned.clone();
        let numbers = &self.numbers;
        super::exchange::sort_by_time(&mut pinned, |t| numbers[shop.tasks + t], |t| numbers[t]);
        for &task in pinned.iter().rev() {
            let machines = shop.machines(task as usize, numbers);
            machines.for_each(|machine| self.ahead[machine as usize].push(task));
        }
        for task in pinned.into_iter().map(|task| task as usize) {
            self.occupy(shop, task, self.numbers[shop.tasks + task]);
        }
        self.ticks += PIN_TICKS * shop.pinned.len();
    }

    /// Tasks that are listed later then come after this pinned one on its machines.
    pub(super) fn pass(&mut self, shop: &Shop, task: usize) {
        for machine in shop.machines(task, &self.numbers).map(|machine| machine as usize) {
            if let Some(place) = self.ahead[machine].iter().rposition(|&own| own as usize == task) {
                self.ahead[machine].truncate(place);
                self.lasts[machine] = task as u32;
            }
        }
    }

    pub(super) fn place_around_pinned(&mut self, shop: &Shop, task: usize, ready: f64) {
        let start = loop {
            let machines = || shop.machines(task, &self.numbers).map(|machine| machine as usize);
            let free = machines().filter(|&machine| self.lasts[machine] != NONE);
            let free = free.map(|machine| self.free::<true>(shop, machine, task));
            let start = self.first_fit(shop, task, free.fold(ready, greater));
            self.ticks += TRY_TICKS;
            let mut machines = shop.machines(task, &self.numbers).map(|machine| machine as usize);
            let Some(machine) = machines.find(|&own| self.hinders(shop, own, task, start)) else {
                break start;
            };
            self.lasts[machine] = self.ahead[machine].pop().expect("it was hindered");
        };
        shop.machines(task, &self.numbers).for_each(|own| self.lasts[own as usize] = task as u32);
        self.occupy(shop, task, start);
    }

    /// Whether a task with this start would be in the way of the machine's next pinned one.
    fn hinders(&self, shop: &Shop, machine: usize, task: usize, start: f64) -> bool {
        self.ahead[machine].last().map(|&next| next as usize).is_some_and(|next| {
            let free = start + self.numbers[task] + shop.setup(machine, task, next);
            // At one moment, the lower number would count as the earlier task.
            let is_tied = shop.setups[machine].is_some() && start == self.ends[next] && next < task;
            free > self.starts[next] || is_tied
        })
    }

    /// Searches read each machine's order from the sequence. Ties stay as they are, which keeps the
    /// precedences.
    pub(super) fn sort_sequence(&mut self) {
        let starts = &self.starts;
        self.sequence.sort_by(|&x, &y| starts[x as usize].total_cmp(&starts[y as usize]));
        self.ticks += SORT_TICKS * starts.len();
    }
}
