//! Computing again the blocks that a move reaches, in their order.

use std::any::Any;

use hhcore_kit::extremes::greater;

use super::agenda::Agenda;
use super::counsel::Counsel;
use super::nearest::LiveNearest;
use super::rows::LiveRows;
use super::ticks;
use crate::graph::{Given, Graph, element};
use crate::plan::{Block, Instruction, NONE, Operation, Plan, Task};

/// What blocks read and write besides their slots.
pub struct Around<'a> {
    pub graph: &'a Graph,
    pub plan: &'a Plan,
    /// As the move leaves them.
    pub cells: &'a [u32],
    pub rows: &'a mut LiveRows,
    pub counsel: &'a mut Counsel,
    /// If the move is a splice and no more, its joins.
    pub joins: Option<&'a [usize]>,
}

pub struct LiveBlocks {
    pub slots: Vec<f64>,
    /// Slots with what they held, oldest first.
    log: Vec<(u32, f64)>,
    pub agenda: Agenda,
    /// They are as of the last move that was made.
    pub minima: Vec<LiveNearest>,
    /// By derivation.
    workspaces: Vec<Box<dyn Any + Send>>,
    /// By derivation, whether its inputs have changed in this move.
    has_new_inputs: Vec<bool>,
    inputs: Vec<f64>,
    outputs: Vec<(u32, f64)>,
    /// By block, the ticks spent on it. Empty unless someone asks.
    pub profile: Vec<usize>,
}

impl LiveBlocks {
    /// Every block waits, and every slot but the constants has so far added 0 to its rows.
    pub fn new(graph: &Graph, plan: &Plan, cells: &[u32]) -> Self {
        let mut live = Self {
            slots: plan.blocks.slots.clone(),
            log: Vec::new(),
            minima: plan
                .blocks
                .minima
                .iter()
                .map(|family| LiveNearest::new(&family.0, cells))
                .collect(),
            agenda: Agenda::new(plan.blocks.blocks.len()),
            workspaces: graph
                .derived
                .iter()
                .map(|derived| derived.derivation.workspace())
                .collect(),
            has_new_inputs: vec![true; graph.derived.len()],
            inputs: Vec::new(),
            outputs: Vec::new(),
            profile: Vec::new(),
        };
        for (block, number) in plan.blocks.blocks.iter().zip(0..) {
            live.agenda.push(number);
            if let Task::Extreme { .. } = block.task {
                // Nothing reaches this, so the operands will be scanned.
                live.slots[block.slot as usize + 1] = f64::INFINITY;
            }
        }
        live
    }

    /// Computes all that waits, and all that this changes. Returns the ticks spent.
    pub fn propagate(&mut self, around: &mut Around) -> usize {
        let (blocks, mut spent, mut heard) = (&around.plan.blocks, 0, 0);
        loop {
            for &row in &around.rows.touched[heard..] {
                match blocks.publishers[row as usize] {
                    NONE => {}
                    publisher => self.agenda.push(publisher),
                }
            }
            heard = around.rows.touched.len();
            let Some(number) = self.agenda.pop() else { return spent };
            let own = ticks::BLOCK + self.compute(&blocks.blocks[number], around);
            if let Some(total) = self.profile.get_mut(number) {
                *total += own;
            }
            spent += own;
        }
    }

    pub fn undo(&mut self) {
        self.log.drain(..).rev().for_each(|(slot, old)| self.slots[slot as usize] = old);
    }

    pub fn commit(&mut self) {
        self.log.clear();
    }

    #[inline(always)]
    fn compute(&mut self, block: &Block, around: &mut Around) -> usize {
        let (blocks, slot) = (&around.plan.blocks, block.slot);
        let (value, spent) = match &block.task {
            Task::Program(range) => {
                let program = &blocks.instructions[range.start as usize..range.end as usize];
                (self.run(program, around), ticks::INSTRUCTION * program.len())
            }
            Task::Publish { row } => (around.rows.rows[*row as usize].sum, 0),
            Task::Extreme { operands, is_most } => {
                self.extreme(slot, blocks.operands(operands), *is_most)
            }
            Task::Pick { options, index } => (
                self.slots[element(blocks.operands(options), self.slots[*index as usize]) as usize],
                0,
            ),
            Task::Scatter { spread, bin, weight } => {
                return self.scatter(slot, *spread, [*bin, *weight], around);
            }
            Task::Call { function, output, arguments } => {
                self.gather(blocks.operands(arguments));
                (around.counsel.call(*function, *output, &self.inputs), arguments.len())
            }
            Task::Minima(family) => return self.write_minima(*family as usize, around),
            Task::Derive { derived, inputs } => {
                return self.derive(slot, *derived as usize, blocks.operands(inputs), around);
            }
        };
        spent + self.write(slot, value, around)
    }

    #[inline(always)]
    fn run(&mut self, program: &[Instruction], around: &Around) -> f64 {
        let (slots, mut value) = (&mut self.slots[..], 0.0);
        for instruction in program {
            let (at, of) =
                (|slot: u32| slots[slot as usize], |cell: u32| around.cells[cell as usize]);
            value = match instruction.operation {
                Operation::Cell { cell, low } => at(low) + f64::from(of(cell)),
                Operation::OfCell { table, cell } => around.plan.unary(table, of(cell)),
                Operation::OfPair { table, cells } => {
                    around.plan.binary(table, of(cells[0]), of(cells[1]))
                }
                Operation::MultiplyAdd(sum, x, y) => at(sum) + at(x) * at(y),
                Operation::Multiply(x, y) => at(x) * at(y),
                Operation::Maximum(x, y) => greater(at(x), at(y)),
                Operation::Unary(operator, x) => operator.apply(at(x)),
                Operation::Binary(operator, x, y) => operator.apply(at(x), at(y)),
                Operation::Where(condition, x, y) => at(if at(condition) != 0.0 { x } else { y }),
                Operation::Lookup { table, index } => {
                    element(&around.graph.tables[table as usize], at(index))
                }
            };
            slots[instruction.into as usize] = value;
        }
        value
    }

    #[inline(always)]
    fn set(&mut self, slot: u32, value: f64) {
        self.log.push((slot, std::mem::replace(&mut self.slots[slot as usize], value)));
    }

    /// Sets a slot, and tells all that read it. Returns the ticks spent.
    #[inline(always)]
    fn write(&mut self, slot: u32, new: f64, around: &mut Around) -> usize {
        let (blocks, old) = (&around.plan.blocks, self.slots[slot as usize]);
        if old == new {
            return 0;
        }
        self.set(slot, new);
        let (pushes, readers) = (blocks.pushes.of(slot as usize), blocks.readers.of(slot as usize));
        for push in pushes {
            around.rows.replace(
                push.row,
                push.grid.round(push.by * old),
                push.grid.round(push.by * new),
            );
        }
        for &reader in readers {
            let block = &blocks.blocks[reader as usize];
            match block.task {
                Task::Extreme { is_most, .. } => {
                    let sign = if is_most { 1.0 } else { -1.0 };
                    if !self.challenge(block.slot, sign * old, sign * new) {
                        continue;
                    }
                }
                Task::Derive { derived, .. } => self.has_new_inputs[derived as usize] = true,
                _ => {}
            }
            self.agenda.push(reader);
        }
        ticks::ENTRY * (pushes.len() + readers.len())
    }

    /// Tells an extreme that one of its operands has changed, and returns whether that matters. A
    /// least is kept as the most of the negatives.
    #[inline]
    fn challenge(&mut self, slot: u32, old: f64, new: f64) -> bool {
        let (most, holders) = (self.slots[slot as usize + 1], self.slots[slot as usize + 2]);
        if new > most {
            self.set(slot + 1, new);
            self.set(slot + 2, 1.0);
        } else if new == most || old == most {
            self.set(slot + 2, holders + if new == most { 1.0 } else { -1.0 });
        }
        new > most || old == most
    }

    fn extreme(&mut self, slot: u32, operands: &[u32], is_most: bool) -> (f64, usize) {
        let (sign, is_lost) =
            (if is_most { 1.0 } else { -1.0 }, self.slots[slot as usize + 2] == 0.0);
        if is_lost {
            let values = operands.iter().map(|&operand| sign * self.slots[operand as usize]);
            let most = values.clone().fold(f64::NEG_INFINITY, greater);
            let holders = values.filter(|&value| value == most).count();
            self.set(slot + 1, most);
            self.set(slot + 2, holders as f64);
        }
        (sign * self.slots[slot as usize + 1], if is_lost { operands.len() } else { 0 })
    }

    fn scatter(&mut self, slot: u32, spread: u32, sources: [u32; 2], around: &mut Around) -> usize {
        let pushes = &around.plan.blocks.spreads[spread as usize].pushes;
        let of = |bin: f64| {
            if (0.0..pushes.count() as f64).contains(&bin) { pushes.of(bin as usize) } else { &[] }
        };
        let [old_bin, old] = [slot, slot + 1].map(|slot| self.slots[slot as usize]);
        let [new_bin, new] = sources.map(|slot| self.slots[slot as usize]);
        of(old_bin)
            .iter()
            .for_each(|push| around.rows.replace(push.row, push.grid.round(push.by * old), 0.0));
        of(new_bin)
            .iter()
            .for_each(|push| around.rows.replace(push.row, 0.0, push.grid.round(push.by * new)));
        self.set(slot, new_bin);
        self.set(slot + 1, new);
        ticks::ENTRY * (of(old_bin).len() + of(new_bin).len())
    }

    #[inline(never)]
    fn write_minima(&mut self, family: usize, around: &mut Around) -> usize {
        let ((nearest, slots), mut spent) = (&around.plan.blocks.minima[family], 0);
        let mut outputs = std::mem::take(&mut self.outputs);
        self.minima[family].minima(nearest, around.cells, &mut spent, |client, least| {
            let (slot, value) = (slots[client], nearest.scales[client] * least);
            outputs.extend((self.slots[slot as usize] != value).then_some((slot, value)));
        });
        outputs.drain(..).for_each(|(slot, value)| spent += self.write(slot, value, around));
        self.outputs = outputs;
        spent
    }

    fn gather(&mut self, slots: &[u32]) {
        self.inputs.clear();
        self.inputs.extend(slots.iter().map(|&slot| self.slots[slot as usize]));
    }

    #[inline(never)]
    fn derive(&mut self, slot: u32, number: usize, inputs: &[u32], around: &mut Around) -> usize {
        let derived = &around.graph.derived[number];
        let order = around.plan.orders[derived.order].as_ref().expect("it is an order");
        self.gather(inputs);
        let has_new_inputs = std::mem::take(&mut self.has_new_inputs[number]);
        let (items, joins) =
            (&around.cells[order.first..][..order.items], around.joins.filter(|_| !has_new_inputs));
        let (given, mut outputs) =
            (Given { items, inputs: &self.inputs, joins }, std::mem::take(&mut self.outputs));
        let mut spent =
            derived.derivation.compute(&given, &mut *self.workspaces[number], &mut outputs);
        spent += inputs.len() / 2 + outputs.len();
        outputs
            .drain(..)
            .for_each(|(output, value)| spent += self.write(slot + output, value, around));
        self.outputs = outputs;
        spent
    }
}
