//! All that an apprentice remembers of a search. The same code follows an expert's log and the
//! apprentice's own moves, so that it meets the features that it was trained on.

use super::Step;
use super::menu::{Menu, Outcome, Traits};
use super::situation::Situation;
use crate::Heuristic;

/// A parameter takes the values 0, 0.05, ..., 1.
const LEVELS: usize = 21;

pub fn level_value(level: usize) -> f64 {
    level as f64 / (LEVELS - 1) as f64
}

pub fn nearest_level(value: f64) -> usize {
    ((value * (LEVELS - 1) as f64).round() as usize).min(LEVELS - 1)
}

/// What a menu chooses. Each has a tree of its own.
#[derive(Clone, Copy)]
pub enum Subject {
    Heuristic,
    Intensity,
    Depth,
}

/// An option of a menu.
#[derive(Clone, Copy)]
pub struct Draw {
    pub menu: usize,
    pub option: usize,
}

pub struct Observer {
    pub situation: Situation,
    /// First those of the steps that call a heuristic, then the parameters'.
    pub menus: Vec<(Subject, Menu)>,
    /// The heuristics on each step's menu.
    pub members: [Vec<usize>; 3],
    /// For each heuristic, the menus of its intensity and its depth, if it reads them.
    pub parameters: Vec<[Option<usize>; 2]>,
    /// The options of the present chain, each once.
    drawn: Vec<Draw>,
    chain_ticks: u64,
    has_new_best: bool,
}

impl Observer {
    pub fn new(heuristics: &[Heuristic]) -> Self {
        let traits = |heuristic: &Heuristic, level| Traits {
            kind: heuristic.kind,
            whole_search: heuristic.whole_search,
            level,
        };
        let members: [Vec<_>; 3] = Step::CALLS.map(|step| {
            (0..heuristics.len())
                .filter(|&index| Step::of(heuristics[index].kind) == step)
                .collect()
        });
        let mut menus = Vec::new();
        for members in &members {
            let options = members.iter().map(|&index| traits(&heuristics[index], 0.0));
            menus.push((Subject::Heuristic, Menu::new(options.collect())));
        }
        let mut parameters = Vec::new();
        for heuristic in heuristics {
            let read = [
                (heuristic.uses_intensity, Subject::Intensity),
                (heuristic.uses_depth, Subject::Depth),
            ];
            parameters.push(read.map(|(is_read, subject)| {
                is_read.then(|| {
                    let options = (0..LEVELS).map(|level| traits(heuristic, level_value(level)));
                    menus.push((subject, Menu::new(options.collect())));
                    menus.len() - 1
                })
            }));
        }
        let situation = Situation::new(members[Step::LocalSearch as usize].len());
        let drawn = Vec::new();
        Self { situation, menus, members, parameters, drawn, chain_ticks: 0, has_new_best: false }
    }

    #[inline]
    pub fn on_draw(&mut self, draw: Draw, before: f64, after: f64) {
        if self.menus[draw.menu].1.on_draw(draw.option, before, after) {
            self.drawn.push(draw);
        }
    }

    #[inline]
    pub fn on_move(&mut self, step: Step, values: [f64; 2], ticks: u64, is_best: bool, used: f64) {
        self.situation.on_move(step, values[0], values[1], is_best, used);
        self.chain_ticks += ticks;
        self.has_new_best |= is_best;
    }

    #[inline]
    pub fn on_decision(&mut self, current: f64, candidate: f64, accepted: bool) {
        self.situation.on_decision(current, candidate, accepted);
        let outcome = Outcome {
            ticks: std::mem::take(&mut self.chain_ticks),
            is_success: accepted && candidate != current,
            is_new_best: std::mem::take(&mut self.has_new_best),
        };
        for Draw { menu, option } in self.drawn.drain(..) {
            self.menus[menu].1.on_decision(option, outcome);
        }
    }
}
