//! A model as one decision of lists sees it, while all other decisions keep their values.
//!
//! What is linear in the totals and the travel of a list becomes its rates, tolls and limits. Upper
//! bounds on times and running totals become windows. Any other term of one list, or of items that are
//! tied together, becomes a program. A view that had to leave something out is not *complete*.

mod constraints;
mod costs;
mod guidance;
mod reader;
mod scopes;
mod ties;

use std::sync::Arc;

use hhcore_kit::extremes::greater;
use hhcore_kit::rows::Rows;

use super::Layout;
use super::measure::Rule;
use super::program::Program;
use super::table::Roads;
use crate::evaluator::Evaluator;
use crate::plan::NONE;

/// Further windows become programs.
pub const MOST_WINDOWS: usize = 3;

/// A measure that the view needs, with the present values of its inputs.
#[derive(PartialEq)]
pub struct Column {
    pub rule: Rule,
    pub inputs: Vec<f64>,
}

/// One number of a column's state, at an item or, if that is `NONE`, at the list's end.
#[derive(Clone, Copy)]
pub struct Read {
    pub column: usize,
    pub number: usize,
    pub item: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// With its coefficient.
    Cost(f64),
    Constraint,
    /// An operand of the view's [`Peak`], with its sign.
    Peak(f64),
}

pub struct Term {
    /// Its inputs are the reads.
    pub program: Program,
    pub reads: Vec<Read>,
    pub role: Role,
}

/// What a list adds to the model.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    /// The objectives, weighted by rank.
    pub cost: f64,
    /// The degrees of its constraints.
    pub excess: f64,
    /// The most of its operands of the peak.
    pub peak: f64,
    /// No part of the model, but a slope where that is flat.
    pub guide: f64,
}

impl Default for Worth {
    fn default() -> Self {
        Self { cost: 0.0, excess: 0.0, peak: f64::NEG_INFINITY, guide: 0.0 }
    }
}

impl Worth {
    #[inline(always)]
    pub fn add(&mut self, role: Role, value: f64) {
        match role {
            Role::Cost(by) => self.cost += by * value,
            Role::Constraint => self.excess += value,
            Role::Peak(sign) => self.peak = greater(self.peak, sign * value),
        }
    }
}

/// The sum of the items' `amounts`, and `rate` times the travel, is at most `bound`. None is negative.
pub struct Limit {
    pub amounts: Arc<[f64]>,
    pub rate: f64,
    pub bound: f64,
}

/// How the model uses one list. All but `idle` holds while the list has an item.
#[derive(Default)]
pub struct List {
    pub idle: Worth,
    pub fixed: f64,
    /// The cost of a unit of travel.
    pub rate: f64,
    /// By item, the cost of having it, which is infinite if it is barred. Empty if all are 0.
    pub tolls: Arc<[f64]>,
    pub limits: Vec<Limit>,
    pub terms: Vec<Term>,
}

/// Upper bounds on a column of times or of running totals.
pub struct Window {
    pub column: usize,
    /// By item, and by list.
    pub dues: Vec<f64>,
    pub closings: Vec<f64>,
}

/// A cost of `weight` times the most of some terms, or of `floor`.
#[derive(Clone, Copy)]
pub struct Peak {
    pub weight: f64,
    pub floor: f64,
}

/// What it takes to price an insertion exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Pricing {
    /// Rates and tolls.
    #[default]
    Linear,
    /// The terms of the list, on its new totals and travel.
    Summary,
    /// Running the list again from the insertion.
    Resumed,
}

/// Items that must share a list, those that must not, and those that must keep an order.
#[derive(Default)]
pub struct Ties {
    /// Every item is in one *group*, most often alone.
    pub groups: Rows<u32>,
    pub group_of: Vec<u32>,
    /// By item, those that must come before it, and after it.
    pub before: Rows<u32>,
    pub after: Rows<u32>,
    /// By item, those of other groups that its list must not have.
    pub rivals: Rows<u32>,
}

pub struct View {
    pub layout: Layout,
    pub columns: Vec<Column>,
    /// The column of *the* travel, which rates and limits are of.
    pub travel: Option<usize>,
    pub lists: Vec<List>,
    pub windows: Vec<Window>,
    /// By item. Empty if none has any.
    pub terms: Vec<Vec<Term>>,
    /// Whether a term reads two items.
    pub has_joint_terms: bool,
    pub ties: Ties,
    /// By group, whether it must be in a list.
    pub is_needed: Vec<bool>,
    pub peak: Option<Peak>,
    pub constant: f64,
    pub is_complete: bool,
    /// Whether some times have inputs that depend on the lists, as a departure may on the load. The
    /// view then leaves those times out, or *freezes* the inputs at their present values.
    pub has_feedback: bool,
    /// Whether some constraint is only kept by its penalty.
    pub has_penalties: bool,
    pub pricing: Pricing,
    pub guidance: guidance::Guidance,
}

/// How a window's column grows along one list. `NONE` stands for either end of the list.
#[derive(Clone, Copy, Default)]
pub struct Gauge<'a> {
    roads: Roads<'a>,
    /// By item. Those that the column has no use for are empty.
    leaving: &'a [f64],
    entering: &'a [f64],
    earliest: &'a [f64],
}

impl Gauge<'_> {
    /// What is added between the states at two items, if there is no wait.
    #[inline(always)]
    pub fn lapse(&self, from: u32, to: u32) -> f64 {
        let at = |numbers: &[f64], item: u32| numbers.get(item as usize).copied().unwrap_or(0.0);
        let site = |item: u32, end: u32| if item == NONE { end } else { item };
        let leg = self.roads.leg(site(from, self.roads.start), site(to, self.roads.end));
        at(self.leaving, from) + leg + at(self.entering, to)
    }

    #[inline(always)]
    pub fn earliest(&self, item: u32) -> f64 {
        self.earliest.get(item as usize).copied().unwrap_or(f64::NEG_INFINITY)
    }
}

impl View {
    /// With `is_cautious`, a limit or a window is not kept where only rounding could keep it.
    pub fn new(evaluator: &Evaluator, decision: usize, is_cautious: bool, freezes: bool) -> Self {
        reader::read(evaluator, decision, is_cautious, freezes)
    }

    #[inline(always)]
    pub fn roads(&self, list: usize) -> Roads<'_> {
        let column = self.travel.map(|travel| &self.columns[travel]);
        let roads = column.and_then(|own| Some(own.rule.legs()?.of(&own.inputs, list)));
        roads.unwrap_or_default()
    }

    #[inline(always)]
    pub fn gauge(&self, window: &Window, list: usize) -> Gauge<'_> {
        let Column { rule, inputs } = &self.columns[window.column];
        match rule {
            Rule::Times { legs, service, earliest, .. } => Gauge {
                roads: legs.of(inputs, list),
                leaving: service.row(inputs, list),
                entering: &[],
                earliest: earliest.row(inputs, list),
            },
            Rule::Sum(weights) => Gauge { entering: weights.row(inputs, list), ..Gauge::default() },
            _ => unreachable!("no other column has a window"),
        }
    }

    #[inline(always)]
    pub fn group(&self, item: u32) -> &[u32] {
        self.ties.groups.of(self.ties.group_of[item as usize] as usize)
    }
}
