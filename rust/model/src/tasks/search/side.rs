//! The links of a disjunctive graph towards one end of time, and the longest paths from there.

use hhcore_kit::extremes::greater;
use hhcore_kit::rows::Rows;

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

#[derive(Clone, Copy, Default)]
pub struct Link {
    /// The number of tasks stands for none.
    pub task: u32,
    pub slot: u32,
    pub gap: f64,
}

#[derive(Default)]
pub struct Side {
    /// By slot.
    pub machine: Vec<Link>,
    /// By task: its first precedence, and the others.
    pub first: Vec<Link>,
    pub others: Rows<Link>,
    /// By task: its earliest start, or its own tail.
    pub bounds: Vec<f64>,
    /// By task, the longest path from this side to its far end. That of no task is -∞.
    pub reach: Vec<f64>,
    /// Whether any task has several slots or several precedences.
    pub is_wide: bool,
    pub width: usize,
}

impl Side {
    #[inline(always)]
    pub fn via(&self, link: Link) -> f64 {
        self.reach[link.task as usize] + link.gap
    }

    /// Visits the links of a task, but for that of one slot.
    #[inline(always)]
    pub fn for_links(&self, task: usize, but: usize, mut visit: impl FnMut(Link)) {
        visit(self.first[task]);
        if self.is_wide {
            self.others.of(task).iter().copied().for_each(&mut visit);
            let slots = (task * self.width..(task + 1) * self.width).filter(|&slot| slot != but);
            slots.for_each(|slot| visit(self.machine[slot]));
        }
    }

    /// The longest path to a task's near end that does not come through one of its slots.
    #[inline(always)]
    pub fn apart(&self, task: usize, slot: usize) -> f64 {
        let mut longest = self.bounds[task];
        self.for_links(task, slot, |link| longest = greater(longest, self.via(link)));
        longest
    }

    #[inline(always)]
    pub fn ready(&self, task: usize) -> f64 {
        greater(self.apart(task, task * self.width), self.via(self.machine[task * self.width]))
    }
}
