//! What expressions see of lists. Each measure is a state that is carried along every list.

use std::any::Any;

use hhcore_kit::extremes::greater;

use super::Layout;
use super::scan::Scan;
use super::table::{Legs, Table};
use crate::graph::{Derivation, Given};
use crate::plan::NONE;

/// Finding a list and its data, apart from its items.
const LIST_TICKS: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Owner,
    /// With the position of each list's first item, if that is not 0.
    Position(Option<Table>),
    Used,
    /// Of the items' weights: `running` at an item, and `total` at the end.
    Sum(Table),
    Travel(Legs),
    /// When service starts at an item, and when the list is finished.
    Times {
        legs: Legs,
        service: Table,
        earliest: Table,
        departs: Table,
    },
    Scan(Scan),
}

impl Rule {
    /// The numbers of its state.
    #[inline(always)]
    pub fn width(&self) -> usize {
        if let Self::Scan(scan) = self { scan.initial.width } else { 1 }
    }

    /// What an unused item shows.
    pub fn idle(&self) -> f64 {
        if matches!(self, Self::Owner | Self::Position(_)) { -1.0 } else { 0.0 }
    }

    /// The position or the sum that a list begins from, as it does after pinned items.
    #[inline(always)]
    pub fn carried(&self, inputs: &[f64], list: usize) -> f64 {
        let table = match self {
            Self::Position(firsts) => firsts.as_ref(),
            Self::Sum(weights) => weights.carried.as_deref(),
            _ => None,
        };
        table.map_or(0.0, |table| table.row(inputs, list)[0])
    }

    pub fn legs(&self) -> Option<&Legs> {
        if let Self::Travel(legs) | Self::Times { legs, .. } = self { Some(legs) } else { None }
    }

    /// Fills a *column*: the state at the start, at each item, and at the end. It must hold the states
    /// of the first `kept` items already. Returns the ticks spent.
    #[inline]
    pub fn run(
        &self,
        inputs: &[f64],
        (list, items, kept): (usize, &[u32], usize),
        column: &mut Vec<f64>,
        registers: &mut Vec<f64>,
    ) -> usize {
        if kept == 0 {
            column.clear();
            match self {
                Self::Times { departs, .. } => column.extend(departs.row(inputs, list)),
                Self::Scan(scan) => column.extend(scan.initial.row(inputs, list)),
                _ => column.push(self.carried(inputs, list)),
            }
        }
        column.truncate((kept + 1) * self.width());
        let (rest, last) = (&items[kept..], items[..kept].last().copied());
        let mut state = column[column.len() - 1];
        match self {
            Self::Owner => column.resize(items.len() + 2, list as f64),
            Self::Used => column.resize(items.len() + 2, 1.0),
            Self::Position(_) => {
                let first = column[0];
                column.extend((kept..=items.len()).map(|place| first + place as f64));
            }
            Self::Sum(weights) => {
                let weights = weights.row(inputs, list);
                column.extend(rest.iter().map(|&item| {
                    state += weights[item as usize];
                    state
                }));
                column.push(state);
            }
            Self::Travel(_) | Self::Times { .. } if items.is_empty() => column.push(0.0),
            Self::Travel(legs) => {
                let roads = legs.of(inputs, list);
                let mut here = last.unwrap_or(roads.start);
                column.extend(rest.iter().map(|&item| {
                    state += roads.leg(std::mem::replace(&mut here, item), item);
                    state
                }));
                column.push(state + roads.leg(here, roads.end));
            }
            Self::Times { legs, service, earliest, .. } => {
                let roads = legs.of(inputs, list);
                let (service, earliest) = (service.row(inputs, list), earliest.row(inputs, list));
                let mut here = last.unwrap_or(roads.start);
                state += last.map_or(0.0, |item| service[item as usize]);
                column.extend(rest.iter().map(|&item| {
                    let start = greater(state + roads.leg(here, item), earliest[item as usize]);
                    (here, state) = (item, start + service[item as usize]);
                    start
                }));
                column.push(state + roads.leg(here, roads.end));
                return 4 + 3 * rest.len() / 2;
            }
            Self::Scan(scan) => {
                let here = last.unwrap_or(scan.starts.site(inputs, list));
                let end = Some(scan.ends.site(inputs, list))
                    .filter(|&end| end != NONE && !items.is_empty());
                scan.advance(inputs, (here, rest.iter().copied().chain(end)), column, registers);
                if end.is_none() {
                    column.extend_from_within(column.len() - self.width()..);
                }
                return 8
                    + inputs.len() / 8
                    + (rest.len() + 1) * (scan.step.ticks() + 2 * self.width());
            }
        }
        3 + 2 * rest.len() / 3
    }
}

/// Its outputs are the state of each item if it shows items, and then that of each list if it shows
/// lists.
#[derive(Clone, Debug)]
pub struct Measure {
    pub layout: Layout,
    pub rule: Rule,
    pub shows_items: bool,
    pub shows_lists: bool,
}

/// A list as it was last run, which spares the next run their common beginning.
#[derive(Clone, Default)]
struct Remembered {
    items: Vec<u32>,
    column: Vec<f64>,
}

#[derive(Default)]
struct Memory {
    /// The inputs that `lists` were run with.
    inputs: Vec<f64>,
    lists: Vec<Remembered>,
    registers: Vec<f64>,
    /// The places of separators, each with how many items after it are as they were.
    touched: Vec<(usize, usize)>,
    wrapped: Vec<u32>,
}

impl Measure {
    /// The number of the first output that is a list's.
    pub fn first_of_lists(&self) -> usize {
        usize::from(self.shows_items) * self.layout.items * self.rule.width()
    }

    /// Lists the outputs of one list, but for those of its first `kept` items.
    fn renew(
        &self,
        (list, items, kept): (usize, &[u32], usize),
        memory: &mut Memory,
        outputs: &mut Vec<(u32, f64)>,
    ) -> usize {
        let (width, changed) =
            (self.rule.width(), if self.shows_items { &items[kept..] } else { &[] });
        let numbers = |item: u32| item * width as u32..(item + 1) * width as u32;
        let Some(own) = memory.lists.get_mut(list) else {
            let idle = self.rule.idle();
            outputs.extend(changed.iter().flat_map(|&item| numbers(item)).map(|at| (at, idle)));
            return LIST_TICKS + items.len() / 2;
        };
        let same = own.items.iter().zip(items).take_while(|(old, new)| old == new).count();
        own.items.truncate(same);
        own.items.extend(&items[same..]);
        let (column, registers) = (&mut own.column, &mut memory.registers);
        let spent = self.rule.run(&memory.inputs, (list, items, same), column, registers);
        let mut states = column.chunks(width);
        let last = states.next_back().expect("it ends with the list's own");
        for (&item, state) in changed.iter().zip(states.skip(kept + 1)) {
            outputs.extend(numbers(item).zip(state.iter().copied()));
        }
        if self.shows_lists {
            let first = (self.first_of_lists() + list * width) as u32;
            outputs.extend((first..).zip(last.iter().copied()));
        }
        LIST_TICKS + spent + items.len() + changed.len() * width
    }
}

impl Derivation for Measure {
    fn workspace(&self) -> Box<dyn Any + Send> {
        let lists = vec![Remembered::default(); self.layout.lists];
        Box::new(Memory { lists, ..Memory::default() })
    }

    fn compute(
        &self,
        given: &Given,
        workspace: &mut dyn Any,
        outputs: &mut Vec<(u32, f64)>,
    ) -> usize {
        let memory: &mut Memory = workspace.downcast_mut().expect("it is the measure's own");
        if memory.inputs != given.inputs {
            given.inputs.clone_into(&mut memory.inputs);
            memory.lists.iter_mut().for_each(|own| own.items.clear());
        }
        let (layout, order) = (self.layout, given.items);
        if layout.separators == 0 {
            let kept = given.joins.and_then(<[usize]>::first).map_or(0, |&join| join);
            return self.renew((0, order, kept), memory, outputs);
        }
        let (mut touched, mut wrapped) =
            (std::mem::take(&mut memory.touched), std::mem::take(&mut memory.wrapped));
        match given.joins {
            Some(joins) => {
                let before = |join: usize| join.checked_sub(1).unwrap_or(order.len() - 1);
                touched.extend(joins.iter().map(|&join| layout.head(order, before(join))));
                touched.sort_unstable();
                touched.dedup_by_key(|list| list.0);
            }
            None => {
                let heads = (0..order.len()).filter(|&place| !layout.is_item(order[place]));
                touched.extend(heads.map(|head| (head, 0)));
            }
        }
        let mut spent = LIST_TICKS;
        for (head, kept) in touched.drain(..) {
            let end = layout.end(order, head + 1);
            let mut items = &order[head + 1..end];
            if end == order.len() && layout.is_item(order[0]) {
                items.clone_into(&mut wrapped);
                wrapped.extend(&order[..layout.end(order, 0)]);
                items = &wrapped;
            }
            spent +=
                self.renew((order[head] as usize - layout.items, items, kept), memory, outputs);
        }
        (memory.touched, memory.wrapped) = (touched, wrapped);
        spent
    }

    fn plain(&self, order: &[u32], inputs: &[f64]) -> Vec<f64> {
        super::plain::outputs(self, order, inputs)
    }
}
