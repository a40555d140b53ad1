//! The exact totals of a solution.

use hhcore_engine::MOST_OBJECTIVES;
use hhcore_kit::extremes::lesser;
use hhcore_kit::sparse_set::SparseSet;

use crate::plan::{Plan, Role, WORST_VIOLATION};

pub struct Ledger {
    /// By level, without its constant and its unbounded row.
    pub costs: [f64; MOST_OBJECTIVES],
    /// Of the model's own constraints.
    pub violation: f64,
    pub own_violated: usize,
    /// Constraints on the plateau are among these.
    pub violated: SparseSet,
    places: Vec<u32>,
}

impl Ledger {
    pub fn new(plan: &Plan) -> Self {
        let (violated, places) = (SparseSet::default(), vec![0; plan.constraints.len()]);
        Self { costs: [0.0; MOST_OBJECTIVES], violation: 0.0, own_violated: 0, violated, places }
    }

    /// Takes note that a term has changed.
    #[inline(always)]
    pub fn book(&mut self, plan: &Plan, role: Role, old: f64, new: f64) {
        match role {
            _ if old == new => {}
            Role::Cost { level, scale } if plan.levels[level].unbounded.is_none() => {
                let grid = plan.levels[level].grid;
                self.costs[level] += grid.round(scale * new) - grid.round(scale * old);
            }
            Role::Constraint(constraint) => {
                self.book_violation(plan, constraint as usize, old, new)
            }
            Role::Cost { .. } | Role::Operand => {}
        }
    }

    #[inline]
    fn book_violation(&mut self, plan: &Plan, constraint: usize, old: f64, new: f64) {
        match (old > 0.0, new > 0.0) {
            (false, true) => self.violated.insert(constraint, &mut self.places),
            (true, false) => self.violated.remove(constraint, &mut self.places),
            _ => {}
        }
        if constraint < plan.own_constraints {
            let counted = |violation| plan.violation_grid.round(lesser(violation, WORST_VIOLATION));
            self.violation += counted(new) - counted(old);
            self.own_violated = self.own_violated + usize::from(new > 0.0) - usize::from(old > 0.0);
        }
    }
}
