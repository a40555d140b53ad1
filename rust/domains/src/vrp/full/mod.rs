//! Annealing by string removals, and the partition crossover.

mod annealing;
mod links;
mod map;
mod neighbours;
mod record;
mod recreate;
mod router;
mod ruin;
mod savings;
mod shrinking;
#[cfg(test)]
mod tests;
mod undoable;
mod walk;

use hhcore_kit::scale::geometric;

pub use self::map::table_bytes;
use self::walk::{STEP_TICKS, Walk};
use super::domain::{Call, VrpState};
use super::partition;

/// A call has about so many steps for each customer, at a depth of 0 and of 1.
const FEWEST_STEPS: f64 = 20.0;
const MOST_STEPS: f64 = 80.0;
/// Beyond this many customers, each adds only `LATER_STEPS`, which pay for copying the solution.
const COUNTED_CUSTOMERS: usize = 100;
const LATER_STEPS: f64 = 1.0;
/// The walk does not begin if its lists of neighbours would take more than this part of the budget.
const PREPARING_SHARE: f64 = 0.35;

/// What outlives a call. None of it is part of the solution.
#[derive(Default)]
pub struct Workspace {
    walk: Option<Box<Walk>>,
}

/// Goes on with the walk, and takes the best solution that it knows if that is better.
pub fn anneal_strings(VrpState { vrp, plan, full, .. }: &mut VrpState, call: Call) {
    let (network, context) = (&vrp.network, call.context);
    let preparing = neighbours::listing_ticks(network) as f64;
    if full.walk.is_none() && preparing > context.clock.allowance(PREPARING_SHARE) {
        return;
    }
    let walk = full.walk.get_or_insert_with(|| Box::new(Walk::new(vrp, &mut context.clock)));
    let value = plan.totals().value(network);
    if walk.best.order().is_empty() || value < walk.best.totals().value(network) {
        walk.best.copy_routes(network, plan, &mut context.clock);
    }
    let counted = network.customers().min(COUNTED_CUSTOMERS);
    let steps = counted as f64 * geometric(call.depth, FEWEST_STEPS, MOST_STEPS)
        + (network.customers() - counted) as f64 * LATER_STEPS;
    walk.resume(context.clock.ticks() + (steps * STEP_TICKS) as u64, context);
    if walk.best.totals().value(network) < value {
        plan.copy_routes(network, &walk.best, &mut context.clock);
    }
}

pub fn partition_crossover(VrpState { vrp, plan, .. }: &mut VrpState, call: Call) {
    partition::crossover(&vrp.network, plan, call.mate, &mut call.context.clock);
}
