//! Moves as the packed rows of `hhcore._log.rows.ROW`, and back.

use hhcore_engine::log::{Action, Block, Move, Sink};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::monitor::Pending;

/// A row has nine numbers of eight bytes, the heuristic in four, and four of one byte.
const NUMBERS: usize = 9;
const ROW_BYTES: usize = 8 * NUMBERS + 8;
const RESTART: i32 = -1;
const RESTORE: i32 = -2;

fn pack(entry: &Move, row: &mut [u8]) {
    let Move { intensity, depth, current, before, after, best, used, .. } = *entry;
    let [ticks, clock] = [entry.ticks, entry.clock].map(|ticks| ticks as f64);
    let numbers = [intensity, depth, current, before, after, best, ticks, clock, used];
    for (bytes, number) in row.chunks_exact_mut(8).zip(numbers) {
        bytes.copy_from_slice(&number.to_le_bytes());
    }
    let heuristic = match entry.action {
        Action::Heuristic(index) => index as i32,
        Action::Restart => RESTART,
        Action::Restore => RESTORE,
    };
    let decision = entry.decision.map_or(0, |accepted| 2 - u8::from(accepted));
    let [a, b, c, d] = heuristic.to_le_bytes();
    let [is_new_best, is_feasible, is_known_idle] =
        [entry.is_new_best, entry.is_feasible, entry.is_known_idle].map(u8::from);
    let rest = [a, b, c, d, decision, is_new_best, is_feasible, is_known_idle];
    row[8 * NUMBERS..].copy_from_slice(&rest);
}

fn unpack(row: &[u8; ROW_BYTES]) -> Move {
    let (words, _) = row.as_chunks::<8>();
    let [intensity, depth, current, before, after, best, ticks, clock, used] =
        std::array::from_fn(|place| f64::from_le_bytes(words[place]));
    let [a, b, c, d, decision, is_new_best, is_feasible, is_known_idle] = words[NUMBERS];
    let action = match i32::from_le_bytes([a, b, c, d]) {
        RESTART => Action::Restart,
        index => usize::try_from(index).map_or(Action::Restore, Action::Heuristic),
    };
    Move {
        action,
        intensity,
        depth,
        current,
        before,
        after,
        best,
        is_new_best: is_new_best != 0,
        is_feasible: is_feasible != 0,
        is_known_idle: is_known_idle != 0,
        decision: (decision != 0).then_some(decision == 1),
        ticks: ticks as u64,
        clock: clock as u64,
        used,
    }
}

pub fn unpacked(rows: &[u8]) -> impl Iterator<Item = Move> {
    rows.as_chunks::<ROW_BYTES>().0.iter().map(unpack)
}

/// Calls `callback(first, rows, phases)` with each block. An exception ends the search.
pub fn sink(callback: Py<PyAny>, pending: Pending) -> Sink {
    Box::new(move |Block { first, moves, phases }| {
        let outcome = Python::attach(|py| {
            let rows = PyBytes::new_with(py, ROW_BYTES * moves.len(), |bytes| {
                moves
                    .iter()
                    .zip(bytes.chunks_exact_mut(ROW_BYTES))
                    .for_each(|(m, row)| pack(m, row));
                Ok(())
            })?;
            callback.call1(py, (first, rows, phases.to_vec())).map(drop)
        });
        outcome.map_err(|error| pending.keep(error)).is_ok()
    })
}
