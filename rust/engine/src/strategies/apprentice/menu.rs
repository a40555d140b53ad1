//! A choice among like options: the heuristics of one step, or the levels of one parameter.
//!
//! Heuristics differ from domain to domain, so an option is known only by its record beside the
//! others of its menu.

use crate::Kind;

pub const OPTION: [&str; 12] = [
    "is_mutation",
    "is_ruin_recreate",
    "is_local_search",
    "whole_search",
    "level",
    "draws",
    "cheapness",
    "successes_per_work",
    "new_bests_per_work",
    "improves",
    "idles",
    "used",
];
pub type Features = [f32; OPTION.len()];

/// A menu is reviewed when its draws have grown by this part, and at least this often.
const GROWTH: u64 = 4;
const LONGEST_PERIOD: u64 = 2048;

/// What does not change of an option.
#[derive(Clone, Copy)]
pub struct Traits {
    pub kind: Kind,
    pub whole_search: bool,
    /// The parameter's value, or 0 for a heuristic.
    pub level: f64,
}

#[derive(Clone, Copy, Default)]
struct Record {
    draws: f64,
    improved: f64,
    idle: f64,
    /// These three are of the whole chains that it was part of.
    ticks: f64,
    successes: f64,
    new_bests: f64,
    chains: f64,
    is_in_chain: bool,
}

/// What a chain cost and brought. A success is an accepted change of the value.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub ticks: u64,
    pub is_success: bool,
    pub is_new_best: bool,
}

pub struct Menu {
    traits: Vec<Traits>,
    records: Vec<Record>,
    draws: u64,
    next_review: u64,
}

impl Menu {
    pub fn new(traits: Vec<Traits>) -> Self {
        Self { records: vec![Record::default(); traits.len()], traits, draws: 0, next_review: 0 }
    }

    pub fn options(&self) -> usize {
        self.records.len()
    }

    pub fn is_tried(&self, option: usize) -> bool {
        self.records[option].draws > 0.0
    }

    /// Returns whether this is the option's first draw in the chain.
    #[inline]
    pub fn on_draw(&mut self, option: usize, before: f64, after: f64) -> bool {
        self.draws += 1;
        let record = &mut self.records[option];
        record.draws += 1.0;
        record.improved += f64::from(after < before);
        record.idle += f64::from(after == before);
        !std::mem::replace(&mut record.is_in_chain, true)
    }

    #[inline]
    pub fn on_decision(&mut self, option: usize, outcome: Outcome) {
        let record = &mut self.records[option];
        record.ticks += outcome.ticks as f64;
        record.successes += f64::from(outcome.is_success);
        record.new_bests += f64::from(outcome.is_new_best);
        record.chains += 1.0;
        record.is_in_chain = false;
    }

    /// Each option's features in the order of [`OPTION`], if a review is due. A rate per work is
    /// divided by the mean of the options that have one, and is 1 for the others.
    #[inline]
    pub fn review(&mut self, used: f64) -> Option<Vec<Features>> {
        (self.draws >= self.next_review).then(|| self.features(used))
    }

    #[cold]
    fn features(&mut self, used: f64) -> Vec<Features> {
        self.next_review = self.draws + (self.draws / GROWTH).clamp(1, LONGEST_PERIOD);
        let rates = |record: &Record| {
            let counts = [record.chains, 1.0 + record.successes, 1.0 + record.new_bests];
            (record.ticks > 0.0).then(|| counts.map(|count| count / record.ticks))
        };
        let known: Vec<_> = self.records.iter().filter_map(rates).collect();
        let mean = |place: usize| known.iter().map(|r| r[place]).sum::<f64>() / known.len() as f64;
        let means = [0, 1, 2].map(mean);
        let describe = |(record, traits): (&Record, &Traits)| {
            let relative =
                |place: usize| rates(record).map_or(1.0, |own| own[place] / means[place]);
            let is = |kind| f64::from(traits.kind == kind);
            let features = [
                is(Kind::Mutation),
                is(Kind::RuinRecreate),
                is(Kind::LocalSearch),
                f64::from(traits.whole_search),
                traits.level,
                record.draws,
                relative(0),
                relative(1),
                relative(2),
                record.improved / record.draws.max(1.0),
                record.idle / record.draws.max(1.0),
                used,
            ];
            features.map(|feature| feature as f32)
        };
        self.records.iter().zip(&self.traits).map(describe).collect()
    }
}
