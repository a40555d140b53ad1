//! The log of a search's moves. It spends no ticks, so a logged search is the same search.

/// A block ends at a decision, unless one chain makes it this many times too long.
const OVERSIZE: usize = 4;

/// What changed the candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Heuristic(usize),
    Restart,
    /// A saved solution, or one from outside, took its place.
    Restore,
}

/// One change of the candidate. Values are minimised, and on the scale of their moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub action: Action,
    pub intensity: f64,
    pub depth: f64,
    /// The value of the current solution, which is where the chain began.
    pub current: f64,
    pub before: f64,
    pub after: f64,
    /// The best value before the move.
    pub best: f64,
    pub is_new_best: bool,
    pub is_feasible: bool,
    /// Whether the strategy then asked if the candidate had changed, and it had not.
    pub is_known_idle: bool,
    /// On the last move of a chain, whether the chain was accepted.
    pub decision: Option<bool>,
    /// What the move cost.
    pub ticks: u64,
    /// The clock after it: in ticks, and as a share of the budget.
    pub clock: u64,
    pub used: f64,
}

/// Consecutive moves.
pub struct Block<'a> {
    /// How many moves the log had before these.
    pub first: u64,
    pub moves: &'a [Move],
    /// The phases that begin in it, each with the number of its first move.
    pub phases: &'a [(u64, String)],
}

/// Takes each block of a log, and interrupts the search by returning `false`.
pub type Sink = Box<dyn FnMut(Block<'_>) -> bool + Send>;

/// Gathers moves into blocks, so that its memory is bounded however long the search.
pub struct Log {
    sink: Sink,
    block_length: usize,
    first: u64,
    moves: Vec<Move>,
    phases: Vec<(u64, String)>,
    phase: String,
}

impl Log {
    pub fn new(block_length: usize, sink: Sink) -> Self {
        let (moves, phases) = (Vec::new(), Vec::new());
        Self { sink, block_length, first: 0, moves, phases, phase: String::new() }
    }

    /// Returns whether the search may go on. A full block is handed over only now, when its last
    /// move can get no decision any more.
    pub(crate) fn record(&mut self, next: Move) -> bool {
        let count = self.moves.len();
        let is_full = count >= self.block_length
            && (self.moves[count - 1].decision.is_some() || count >= OVERSIZE * self.block_length);
        let goes_on = !is_full || self.flush();
        self.moves.push(next);
        goes_on
    }

    /// A decision without a move before it decides nothing.
    pub(crate) fn decide(&mut self, accepted: bool) {
        if let Some(last) = self.moves.last_mut() {
            last.decision.get_or_insert(accepted);
        }
    }

    pub(crate) fn note_idle(&mut self) {
        if let Some(last) = self.moves.last_mut().filter(|last| last.decision.is_none()) {
            last.is_known_idle = true;
        }
    }

    /// Names the moves from now on, and returns the name that they had.
    pub fn begin_phase(&mut self, name: &str) -> String {
        let next = self.first + self.moves.len() as u64;
        self.phases.pop_if(|(start, _)| *start == next);
        self.phases.push((next, name.to_owned()));
        std::mem::replace(&mut self.phase, name.to_owned())
    }

    /// Hands over the moves so far, and returns whether the search may go on.
    pub fn flush(&mut self) -> bool {
        let block = Block { first: self.first, moves: &self.moves, phases: &self.phases };
        let goes_on = (self.sink)(block);
        self.first += self.moves.len() as u64;
        self.moves.clear();
        self.phases.clear();
        goes_on
    }
}
