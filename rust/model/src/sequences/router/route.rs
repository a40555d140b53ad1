//! One list, with the summaries of its beginnings and ends (Vidal and others 2014).

use hhcore_kit::extremes::{greater, lesser};

use crate::plan::NONE;
use crate::sequences::view::{Read, Term, View, Worth};

#[derive(Default)]
pub struct Scratch {
    registers: Vec<f64>,
    /// By item, its place in the list that was last assessed with it.
    places: Vec<u32>,
    /// By item. All are false between calls.
    is_met: Vec<bool>,
    pub ticks: usize,
}

/// A *place* counts from 1, so that 0 is the list's start. The *gap* `g` follows the place `g`.
#[derive(Default)]
pub struct Route {
    pub items: Vec<u32>,
    /// By the view's columns.
    pub columns: Vec<Vec<f64>>,
    /// By window and gap, the most that the state after the gap can be if all later ones are to fit.
    pub latest: Vec<Vec<f64>>,
    /// By limit, what is left of it.
    pub rooms: Vec<f64>,
    /// By place, the terms of the items so far. Empty if items have none.
    accrued: Vec<Worth>,
    pub worth: Worth,
    /// The part of it that is the list's own terms and its packing.
    pub summary: Worth,
    /// Whether it breaks a limit or a window, or has a barred item or two rivals.
    pub is_overfull: bool,
}

impl Scratch {
    #[inline(always)]
    fn add(&mut self, term: &Term, read: impl Fn(&Read) -> f64, worth: &mut Worth) {
        let inputs = term.program.prepare(&mut self.registers, term.reads.len());
        inputs.iter_mut().zip(&term.reads).for_each(|(input, own)| *input = read(own));
        worth.add(term.role, term.program.run(&mut self.registers));
        self.ticks += 4 + term.program.ticks();
    }

    /// The pairs of rivals among some items.
    fn clashes(&mut self, view: &View, items: &[u32]) -> usize {
        self.is_met.resize(view.layout.items, false);
        let mut count = 0;
        for &item in items {
            let rivals = view.ties.rivals.of(item as usize);
            count += rivals.iter().filter(|&&rival| self.is_met[rival as usize]).count();
            self.is_met[item as usize] = true;
            self.ticks += 3 + rivals.len() / 2;
        }
        items.iter().for_each(|&item| self.is_met[item as usize] = false);
        count
    }

    /// Of a list that has items, these states at its end, and this much room in its first limit.
    pub fn summary(
        &mut self,
        view: &View,
        list: usize,
        room: Option<f64>,
        last: impl Fn(&Read) -> f64,
    ) -> Worth {
        let (own, mut worth) = (&view.lists[list], Worth::default());
        own.terms.iter().for_each(|term| self.add(term, &last, &mut worth));
        if let Some(room) =
            room.filter(|_| view.guidance.packing > 0.0 && own.limits[0].bound > 0.0)
        {
            let fill = lesser(1.0 - room / own.limits[0].bound, 1.0);
            worth.guide = -view.guidance.packing * (own.fixed - own.idle.cost) * fill * fill;
        }
        worth
    }
}

impl Route {
    /// Copies what [`assess`](Self::assess) resumes from.
    pub fn copy_states(&mut self, other: &Self) -> usize {
        self.items.clone_from(&other.items);
        self.columns.clone_from(&other.columns);
        self.accrued.clone_from(&other.accrued);
        (2 + self.columns.len()) * (3 + self.items.len() / 16)
    }

    pub fn copy(&mut self, other: &Self) -> usize {
        self.latest.clone_from(&other.latest);
        self.rooms.clone_from(&other.rooms);
        (self.worth, self.summary) = (other.worth, other.summary);
        self.is_overfull = other.is_overfull;
        self.copy_states(other) + 3 * self.latest.len()
    }

    /// One number of a column's state at the list's end.
    #[inline(always)]
    pub fn last(&self, view: &View, read: &Read) -> f64 {
        let column = &self.columns[read.column];
        column[column.len() - view.columns[read.column].rule.width() + read.number]
    }

    /// Finds its worth and its rooms, when only the first `kept` items are as they were.
    pub fn assess(&mut self, view: &View, list: usize, kept: usize, scratch: &mut Scratch) {
        let (own, items) = (&view.lists[list], &self.items[..]);
        self.columns.resize_with(view.columns.len(), Vec::new);
        for (column, states) in view.columns.iter().zip(&mut self.columns) {
            scratch.ticks += column.rule.run(
                &column.inputs,
                (list, items, kept),
                states,
                &mut scratch.registers,
            );
        }
        let travel = view.travel.map_or(0.0, |travel| self.columns[travel][items.len() + 1]);
        let sum = |numbers: &[f64]| items.iter().map(|&item| numbers[item as usize]).sum::<f64>();
        self.rooms.clear();
        let rooms = own.limits.iter().map(|own| own.bound - own.rate * travel - sum(&own.amounts));
        self.rooms.extend(rooms);
        let sums = own.limits.len() + view.windows.len() + usize::from(!own.tolls.is_empty());
        scratch.ticks += 8 + sums * (2 + items.len() / 3);
        if items.is_empty() {
            (self.worth, self.is_overfull) = (own.idle, false);
            self.summary = Worth { peak: own.idle.peak, ..Worth::default() };
            return;
        }
        let mut beyond: f64 = self.rooms.iter().map(|room| greater(-room, 0.0)).sum();
        for window in &view.windows {
            let states = &self.columns[window.column][1..];
            let late =
                |(&item, state): (&u32, &f64)| greater(state - window.dues[item as usize], 0.0);
            beyond += items.iter().zip(states).map(late).sum::<f64>()
                + greater(states[items.len()] - window.closings[list], 0.0);
        }
        if !view.ties.rivals.items().is_empty() {
            beyond += scratch.clashes(view, items) as f64;
        }
        let mut tolls = if own.tolls.is_empty() { 0.0 } else { sum(&own.tolls) };
        if tolls.is_infinite() {
            let each = items.iter().map(|&item| own.tolls[item as usize]);
            beyond += each.clone().filter(|toll| toll.is_infinite()).count() as f64;
            tolls = each.filter(|toll| toll.is_finite()).sum();
        }
        let accrued =
            if view.terms.is_empty() { Worth::default() } else { self.accrue(view, kept, scratch) };
        let summary =
            scratch.summary(view, list, self.rooms.first().copied(), |read| self.last(view, read));
        (self.summary, self.is_overfull) = (summary, beyond > 0.0);
        self.worth = Worth {
            cost: own.fixed + own.rate * travel + tolls + accrued.cost + summary.cost,
            excess: beyond + accrued.excess + summary.excess,
            peak: greater(accrued.peak, summary.peak),
            guide: view.guidance.rate * travel + summary.guide,
        };
    }

    /// The terms of all its items. One that reads an item of a group that is half placed is left out.
    fn accrue(&mut self, view: &View, mut kept: usize, scratch: &mut Scratch) -> Worth {
        let mut places = std::mem::take(&mut scratch.places);
        places.resize(view.layout.items, 0);
        if view.has_joint_terms {
            kept = 0;
        }
        self.items
            .iter()
            .zip(0..)
            .skip(kept)
            .for_each(|(&item, place)| places[item as usize] = place);
        self.accrued.resize(kept + 1, Worth::default());
        let mut worth = self.accrued[kept];
        let is_here =
            |read: &Read| self.items.get(places[read.item as usize] as usize) == Some(&read.item);
        let state = |read: &Read| {
            let (place, width) =
                (places[read.item as usize] as usize, view.columns[read.column].rule.width());
            self.columns[read.column][(place + 1) * width + read.number]
        };
        for &item in &self.items[kept..] {
            for term in &view.terms[item as usize] {
                if !view.has_joint_terms || term.reads.iter().all(is_here) {
                    scratch.add(term, state, &mut worth);
                }
            }
            self.accrued.push(worth);
        }
        scratch.ticks += 2 * (self.items.len() - kept);
        scratch.places = places;
        worth
    }

    /// Brings all up to date, when only the first `kept` items are as they were.
    pub fn refresh(&mut self, view: &View, list: usize, kept: usize, scratch: &mut Scratch) {
        self.assess(view, list, kept, scratch);
        self.latest.resize_with(view.windows.len(), Vec::new);
        for (window, latest) in view.windows.iter().zip(&mut self.latest) {
            let (gauge, mut most, mut next) =
                (view.gauge(window, list), window.closings[list], NONE);
            latest.clear();
            latest.resize(self.items.len() + 1, most);
            for (latest, &item) in latest.iter_mut().zip(&self.items).rev() {
                most = lesser(window.dues[item as usize], most - gauge.lapse(item, next));
                (*latest, next) = (most, item);
            }
            scratch.ticks += 6 + 3 * self.items.len() / 2;
        }
    }
}
