//! A domain's heuristics: a row for each, with what strategies see of it and the function to run.

use crate::{Context, Heuristic, HeuristicSet, Parameters, State};

/// What one call of a heuristic is given, besides the state.
pub struct Call<'a, Snapshot> {
    pub intensity: f64,
    pub depth: f64,
    /// The second parent. Only a crossover looks at it.
    pub mate: &'a Snapshot,
    pub context: &'a mut Context,
}

/// It takes the parts of a [`Call`] one by one, so that they pass in registers. Passing them through
/// memory slows the cheapest heuristics by a tenth.
type Operator<S> = Box<dyn Fn(&mut S, Parameters, &<S as State>::Snapshot, &mut Context) + Send>;

/// A heuristic's index is its row's place. Rows may be made at run time, and may capture data.
pub struct Table<S: State> {
    heuristics: Vec<Heuristic>,
    operators: Vec<Operator<S>>,
}

impl<S: State> Default for Table<S> {
    fn default() -> Self {
        Self { heuristics: Vec::new(), operators: Vec::new() }
    }
}

impl<S: State> Table<S> {
    /// Adds a row to both sets.
    ///
    /// # Panics
    /// After a row of the full set alone, since an index means the same in both sets.
    pub fn classic(
        &mut self,
        heuristic: Heuristic,
        operator: impl Fn(&mut S, Call<'_, S::Snapshot>) + Send + 'static,
    ) {
        let all_classic = self.heuristics.iter().all(|row| row.set == HeuristicSet::Classic);
        assert!(all_classic, "{} must come before the rows of the full set", heuristic.name);
        self.push(Heuristic { set: HeuristicSet::Classic, ..heuristic }, operator);
    }

    /// Adds a row to the full set alone.
    pub fn full(
        &mut self,
        heuristic: Heuristic,
        operator: impl Fn(&mut S, Call<'_, S::Snapshot>) + Send + 'static,
    ) {
        self.push(Heuristic { set: HeuristicSet::Full, ..heuristic }, operator);
    }

    fn push(
        &mut self,
        heuristic: Heuristic,
        operator: impl Fn(&mut S, Call<'_, S::Snapshot>) + Send + 'static,
    ) {
        assert!(self.index_of(&heuristic.name).is_none(), "two rows are {}", heuristic.name);
        self.heuristics.push(heuristic);
        self.operators.push(Box::new(
            move |state, Parameters { intensity, depth }, mate, context| {
                operator(state, Call { intensity, depth, mate, context });
            },
        ));
    }

    /// Drops all rows but these, which keep their order.
    pub(crate) fn keep(&mut self, rows: &[usize]) {
        let all = self.heuristics.drain(..).zip(self.operators.drain(..)).enumerate();
        let kept = all.filter(|(index, _)| rows.contains(index)).map(|(_, row)| row);
        (self.heuristics, self.operators) = kept.unzip();
    }

    pub fn heuristics(&self) -> &[Heuristic] {
        &self.heuristics
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.heuristics.iter().position(|heuristic| heuristic.name == name)
    }

    /// Runs one heuristic on the working solution.
    #[inline]
    pub fn apply(
        &self,
        index: usize,
        state: &mut S,
        parameters: Parameters,
        mate: &S::Snapshot,
        context: &mut Context,
    ) {
        state.before_call(&mut context.clock);
        (self.operators[index])(state, parameters, mate, context);
        state.after_call(&mut context.clock);
    }
}
