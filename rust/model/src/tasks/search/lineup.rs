//! The queue of each machine, with its times and what it is worth up to each task.

use std::ops::Range;
use std::sync::Arc;

use hhcore_engine::Rng;
use hhcore_kit::extremes::greater;

use crate::evaluator::Evaluator;
use crate::neighbourhoods::short;
use crate::plan::NONE;
use crate::tasks::shape::{Queues, Role, Schedule, Way};

/// The share of moves that go to any place of a queue, and not to about the same time.
const ANYWHERE: f64 = 0.15;
/// The share of moves between two queues that are of single tasks, and the share of the others that
/// trade all that follows a place in each.
const SINGLES: f64 = 0.5;
const TAILS: f64 = 0.15;
/// The share of moves that try any way of their task, and not the shorter of two.
const ANY_WAY: f64 = 0.3;
/// The share of moves that keep its way.
const SAME_WAY: f64 = 0.25;
const LONGEST_RUN: usize = 4;
const DRAW_TICKS: usize = 45;
const TASK_TICKS: usize = 5;

#[derive(Clone, Copy)]
pub struct Worth {
    pub cost: f64,
    /// The degrees of constraints, and how far tasks run into pinned ones.
    pub excess: f64,
    peak: f64,
}

const NOTHING: Worth = Worth { cost: 0.0, excess: 0.0, peak: f64::NEG_INFINITY };

#[derive(Clone, Copy)]
struct Entry {
    task: u32,
    /// Among the ways of all tasks.
    way: u32,
    end: f64,
    /// With those before it.
    worth: Worth,
}

/// What would follow the first `kept` tasks of a queue.
#[derive(Default)]
struct Trial {
    queue: usize,
    kept: usize,
    entries: Vec<Entry>,
}

pub struct Lineup {
    schedule: Arc<Schedule>,
    queues: Vec<Vec<Entry>>,
    /// By task, its queue and its place in that.
    places: Vec<(usize, usize)>,
    /// Of the move that was last drawn, which has so many.
    trials: [Trial; 2],
    changed: usize,
    registers: Vec<f64>,
    pub ticks: usize,
}

fn shape_of(schedule: &Schedule) -> &Queues {
    schedule.queues.as_ref().expect("it suits")
}

impl Lineup {
    /// Of the evaluator's solution.
    pub fn new(schedule: &Arc<Schedule>, evaluator: &Evaluator) -> Self {
        let (shape, shop) = (shape_of(schedule), &schedule.shop);
        let mut queues = vec![Vec::new(); shop.setups.len() + 1];
        let mut list = evaluator.items(schedule.order).to_vec();
        if !shop.pinned.is_empty() {
            // A task that is listed before a pinned one may not have fitted in there.
            let starts = schedule.starts(evaluator);
            list.sort_by(|&x, &y| starts[x as usize].total_cmp(&starts[y as usize]));
        }
        for task in list {
            let (value, ways) = (
                evaluator.cells().get(shape.cells[task as usize] as usize),
                shape.ways.of(task as usize),
            );
            // A user's solution may have a mode that is not allowed.
            let at = ways.iter().position(|way| Some(&way.value) == value).unwrap_or(0);
            let way = (shape.ways.span(task as usize).start + at) as u32;
            queues[ways[at].queue as usize].push(Entry { task, way, end: 0.0, worth: NOTHING });
        }
        let mut own = Self {
            schedule: schedule.clone(),
            queues: vec![Vec::new(); queues.len()],
            places: vec![(0, 0); shop.tasks],
            trials: Default::default(),
            changed: 1,
            registers: Vec::new(),
            ticks: 0,
        };
        for (queue, entries) in queues.into_iter().enumerate() {
            own.trials[0] = Trial { queue, kept: 0, entries };
            own.run(0);
            own.make();
        }
        own
    }

    /// Writes the list and the modes.
    pub fn write(&mut self, cells: &mut [u32]) {
        let shape = shape_of(&self.schedule);
        for (entry, place) in self.queues.iter().flatten().zip(self.schedule.first_place..) {
            cells[place] = entry.task;
            if shape.cells[entry.task as usize] != NONE {
                cells[shape.cells[entry.task as usize] as usize] = self.way(entry).value;
            }
        }
        self.ticks += 3 * self.places.len();
    }

    #[inline(always)]
    fn way(&self, entry: &Entry) -> &Way {
        &shape_of(&self.schedule).ways.items()[entry.way as usize]
    }

    /// Of all queues, as the move that was last drawn would leave them. The cost has the peak in it.
    pub fn worth(&mut self) -> Worth {
        let shape = shape_of(&self.schedule);
        let mut total = Worth { peak: shape.peak_floor, ..NOTHING };
        for (queue, entries) in self.queues.iter().enumerate() {
            let last = match self.trials[..self.changed].iter().find(|own| own.queue == queue) {
                Some(trial) => trial.entries.last().or(entries[..trial.kept].last()),
                None => entries.last(),
            };
            let own = last.map_or(NOTHING, |last| last.worth);
            total.cost += own.cost;
            total.excess += own.excess;
            total.peak = greater(total.peak, own.peak);
        }
        self.ticks += 2 * self.queues.len();
        if shape.peak_weight > 0.0 {
            total.cost += shape.peak_weight * total.peak;
        }
        total
    }

    /// Finds the times and the worths of a trial.
    fn run(&mut self, trial: usize) {
        let (shop, shape) = (&*self.schedule.shop, shape_of(&self.schedule));
        let Trial { queue, kept, entries } = &mut self.trials[trial];
        let mut last = self.queues[*queue][..*kept].last().copied();
        for entry in entries {
            let (task, way) = (entry.task as usize, &shape.ways.items()[entry.way as usize]);
            let mut start = shop.numbers[shop.tasks + task];
            let mut worth = last.map_or(NOTHING, |last| last.worth);
            if let Some(last) = last.filter(|_| *queue < shop.setups.len()) {
                let free = last.end + shop.setup(*queue, last.task as usize, task);
                if shop.is_pinned[task] {
                    worth.excess += greater(free - start, 0.0);
                } else {
                    start = greater(start, free);
                }
            }
            for (program, role) in &shape.terms[task] {
                program.prepare(&mut self.registers, 2).copy_from_slice(&[start, way.decided]);
                let value = program.run(&mut self.registers);
                match role {
                    Role::Cost(by) => worth.cost += by * value,
                    Role::Constraint => worth.excess += value,
                    Role::Peak => worth.peak = greater(worth.peak, value),
                }
                self.ticks += 3 + 2 * program.ticks();
            }
            (entry.end, entry.worth) = (start + way.duration, worth);
            last = Some(*entry);
            self.ticks += TASK_TICKS;
        }
    }

    /// Makes the move that was last drawn.
    pub fn make(&mut self) {
        for trial in &self.trials[..self.changed] {
            self.queues[trial.queue].truncate(trial.kept);
            self.queues[trial.queue].extend(&trial.entries);
            for (entry, place) in trial.entries.iter().zip(trial.kept..) {
                self.places[entry.task as usize] = (trial.queue, place);
            }
            self.ticks += 4 + 2 * trial.entries.len();
        }
    }

    /// Draws a move of a random task, and returns whether there was one.
    pub fn draw(&mut self, rng: &mut Rng) -> bool {
        self.ticks += DRAW_TICKS;
        let task = rng.below(self.places.len());
        let (shape, (from, place)) = (shape_of(&self.schedule), self.places[task]);
        let [mut way, other] =
            [(); 2].map(|()| shape.ways.span(task).start + rng.below(shape.ways.of(task).len()));
        let [own, others] = [way, other].map(|way| shape.ways.items()[way]);
        if rng.chance(SAME_WAY) {
            way = self.queues[from][place].way as usize;
        } else if others.duration < own.duration
            && !self.is_idle(others.queue as usize)
            && !rng.chance(ANY_WAY)
        {
            way = other;
        }
        let to = shape.ways.items()[way].queue as usize;
        let gap = self.gap_near(&self.queues[from][place], to, rng);
        let is_drawn = if from == to {
            self.shift(from, (place, way as u32), gap, rng)
        } else {
            self.trade([from, to], [place, gap], rng).is_some()
        };
        (0..self.changed).filter(|_| is_drawn).for_each(|trial| self.run(trial));
        is_drawn
    }

    /// Whether it has the tasks without a machine, whose order is of no account.
    fn is_idle(&self, queue: usize) -> bool {
        queue + 1 == self.queues.len()
    }

    fn gap_near(&self, entry: &Entry, queue: usize, rng: &mut Rng) -> usize {
        let entries = &self.queues[queue];
        if entries.is_empty() || self.is_idle(queue) {
            return entries.len();
        }
        if rng.chance(ANYWHERE) {
            return rng.below(entries.len() + 1);
        }
        let near = entries.partition_point(|own| own.end < entry.end);
        let by = short(entries.len(), rng) - 1;
        if rng.coin() { near.saturating_sub(by) } else { entries.len().min(near + 1 + by) }
    }

    /// Within a queue, a task takes a way, and goes to a gap with a run or trades places.
    fn shift(
        &mut self,
        queue: usize,
        (place, way): (usize, u32),
        gap: usize,
        rng: &mut Rng,
    ) -> bool {
        let (is_idle, entries, trial) =
            (self.is_idle(queue), &self.queues[queue], &mut self.trials[0]);
        (trial.queue, trial.kept, self.changed) = (queue, place.min(gap), 1);
        trial.entries.clear();
        trial.entries.extend(&entries[trial.kept..]);
        let (own, run) = (place - trial.kept, short(LONGEST_RUN, rng));
        let is_new = std::mem::replace(&mut trial.entries[own].way, way) != way;
        let apart = place.abs_diff(gap) + usize::from(gap < place);
        if apart < 2 || is_idle {
            return is_new;
        }
        let part = &mut trial.entries[..apart];
        match rng.below(3) {
            0 => part.swap(0, apart - 1),
            _ if gap > place => part.rotate_left(run.min(apart - 1)),
            _ => part.rotate_right(run.min(apart - 1)),
        }
        true
    }

    /// Two queues trade the runs that begin at these places. The second run may be empty.
    fn trade(&mut self, queues: [usize; 2], places: [usize; 2], rng: &mut Rng) -> Option<()> {
        let lengths = if self.is_idle(queues[0]) {
            [1, rng.below(3)]
        } else if rng.chance(SINGLES) {
            [1, rng.below(2)]
        } else if rng.chance(TAILS) {
            [self.places.len(); 2]
        } else {
            [short(LONGEST_RUN, rng), short(LONGEST_RUN, rng) - usize::from(rng.coin())]
        };
        let runs: [Range<usize>; 2] = [0, 1].map(|side| {
            places[side]..self.queues[queues[side]].len().min(places[side] + lengths[side])
        });
        let ways = &shape_of(&self.schedule).ways;
        for (side, trial) in self.trials.iter_mut().enumerate() {
            (trial.queue, trial.kept) = (queues[side], places[side]);
            trial.entries.clear();
            for entry in &self.queues[queues[1 - side]][runs[1 - side].clone()] {
                let span = ways.span(entry.task as usize);
                let first = span.start + rng.below(span.len());
                self.ticks += TASK_TICKS + span.len() / 2;
                let mut each = (first..span.end).chain(span.start..first);
                let way = each.find(|&way| ways.items()[way].queue as usize == queues[side])?;
                trial.entries.push(Entry { way: way as u32, ..*entry });
            }
            trial.entries.extend(&self.queues[queues[side]][runs[side].end..]);
        }
        self.changed = 2;
        Some(())
    }
}
