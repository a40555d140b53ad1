//! Apprenticeship learning (Asta, Özcan, Parkes and Etaner-Uyar 2013): a strategy made of decision
//! trees, which were fitted to the logs of another.

mod lessons;
mod menu;
mod observer;
mod situation;
mod tree;

pub use lessons::{Examples, Lessons, lessons};
pub use menu::OPTION;
pub use situation::SITUATION;
pub use tree::{Node, Tree};

use self::observer::{Draw, Observer, Subject, level_value};
use super::Report;
use crate::{Kind, Parameters, Search};

/// Describing the situation and keeping accounts, a turn of a wheel, and reviewing an option.
const STEP_TICKS: usize = 45;
const DRAW_TICKS: usize = 15;
const REVIEW_TICKS: usize = 40;
/// A chain is judged after so many moves, in case the trees never ask for that in a strange domain.
const LONGEST_CHAIN: u32 = 10_000;

/// What to do next. The first three each have a menu of heuristics, at their own place.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Domains differ in which of mutation and ruin-recreate pays, so the two share a menu.
    Perturbation,
    LocalSearch,
    Crossover,
    Restart,
    Decide,
}

impl Step {
    const CALLS: [Self; 3] = [Self::Perturbation, Self::LocalSearch, Self::Crossover];
    const ALL: [Self; 5] =
        [Self::Perturbation, Self::LocalSearch, Self::Crossover, Self::Restart, Self::Decide];

    fn of(kind: Kind) -> Self {
        match kind {
            Kind::Mutation | Kind::RuinRecreate => Self::Perturbation,
            Kind::LocalSearch => Self::LocalSearch,
            Kind::Crossover => Self::Crossover,
        }
    }
}

pub const STEPS: [&str; Step::ALL.len()] =
    ["perturbation", "local-search", "crossover", "restart", "decide"];

/// The trees, as [`Lessons`] describes them.
pub struct Policy {
    pub steps: Tree,
    pub decisions: Tree,
    pub options: [Tree; 3],
}

struct Apprentice<'a> {
    search: &'a mut dyn Search,
    policy: &'a Policy,
    observer: Observer,
    /// For each menu, the options that have a chance, with their weights.
    wheels: Vec<Vec<(usize, f64)>>,
}

impl Apprentice<'_> {
    /// Draws among the steps that are possible here.
    fn next_step(&mut self, situation: &[f32]) -> Step {
        let (leaf, ticks) = self.policy.steps.leaf(situation);
        let length = self.observer.situation.moves_in_chain();
        let has = |step: Step| !self.observer.members[step as usize].is_empty();
        let mut weights: [f64; Step::ALL.len()] = std::array::from_fn(|step| leaf[step]);
        let kinds = Step::CALLS;
        kinds.iter().filter(|&&kind| !has(kind)).for_each(|&kind| weights[kind as usize] = 0.0);
        // A restart is no call, so restarts alone would never spend a budget of calls.
        let has_just_restarted = self.observer.situation.last() == Some(Step::Restart);
        weights[Step::Restart as usize] *= f64::from(!has_just_restarted);
        if length == 0 {
            weights[Step::Decide as usize] = 0.0;
            if weights.iter().all(|&weight| weight == 0.0) {
                kinds.iter().for_each(|&kind| weights[kind as usize] = f64::from(has(kind)));
            }
        } else if length >= LONGEST_CHAIN || weights.iter().all(|&weight| weight == 0.0) {
            return Step::Decide;
        }
        let context = self.search.context();
        context.clock.spend(STEP_TICKS + ticks);
        Step::ALL[context.rng.roulette(weights.into_iter())]
    }

    fn draw(&mut self, menu: usize, used: f64) -> Draw {
        let ((subject, options), wheel) = (&mut self.observer.menus[menu], &mut self.wheels[menu]);
        let context = self.search.context();
        if let Some(features) = options.review(used) {
            wheel.clear();
            for (option, features) in features.iter().enumerate() {
                let (leaf, ticks) = self.policy.options[*subject as usize].leaf(features);
                context.clock.spend(REVIEW_TICKS + ticks);
                wheel.extend((leaf[0] > 0.0).then_some((option, leaf[0])));
            }
            // A heuristic has no record to be judged by before its first call.
            let untried = (0..options.options()).filter(|&option| !options.is_tried(option));
            if matches!(subject, Subject::Heuristic) && untried.clone().next().is_some() {
                *wheel = untried.map(|option| (option, 1.0)).collect();
            } else if wheel.is_empty() {
                wheel.extend((0..options.options()).map(|option| (option, 1.0)));
            }
        }
        context.clock.spend(DRAW_TICKS + wheel.len());
        Draw { menu, option: wheel[context.rng.roulette(wheel.iter().map(|slot| slot.1))].0 }
    }

    fn make_move(&mut self, step: Step, used: f64) {
        let (before, best) = (self.search.candidate(), self.search.best());
        let (began, after);
        if step == Step::Restart {
            began = self.search.clock().ticks();
            after = self.search.restart();
        } else {
            let chosen = self.draw(step as usize, used);
            let heuristic = self.observer.members[chosen.menu][chosen.option];
            let levels = self.observer.parameters[heuristic].map(|m| Some(self.draw(m?, used)));
            let [intensity, depth] = levels.map(|draw| draw.map(|draw| level_value(draw.option)));
            let usual = Parameters::default();
            let parameters = Parameters {
                intensity: intensity.unwrap_or(usual.intensity),
                depth: depth.unwrap_or(usual.depth),
            };
            began = self.search.clock().ticks();
            after = self.search.apply(heuristic, parameters, None);
            for draw in [chosen].into_iter().chain(levels.into_iter().flatten()) {
                self.observer.on_draw(draw, before, after);
            }
        }
        let (clock, is_best) = (self.search.clock(), self.search.best() != best);
        self.observer.on_move(step, [before, after], clock.ticks() - began, is_best, clock.used());
    }

    fn decide(&mut self, situation: &[f32]) {
        let (leaf, ticks) = self.policy.decisions.leaf(situation);
        let context = self.search.context();
        context.clock.spend(ticks);
        let accepted = context.rng.chance(leaf[0]);
        self.observer.on_decision(self.search.current(), self.search.candidate(), accepted);
        if accepted { self.search.accept() } else { self.search.reject() }
    }
}

pub fn apprentice(search: &mut dyn Search, policy: &Policy) -> Report {
    let observer = Observer::new(search.heuristics());
    let wheels = vec![Vec::new(); observer.menus.len()];
    let mut apprentice = Apprentice { search, policy, observer, wheels };
    let mut chains = 0;
    while apprentice.search.running() {
        let search = &apprentice.search;
        let (values, used) =
            ([search.current(), search.candidate(), search.best()], search.clock().used());
        let situation = apprentice.observer.situation.features(values, used);
        match apprentice.next_step(&situation) {
            Step::Decide => {
                apprentice.decide(&situation);
                chains += 1;
            }
            step => apprentice.make_move(step, used),
        }
    }
    vec![("chains", chains)]
}
