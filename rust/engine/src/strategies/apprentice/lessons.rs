//! An expert's log as examples to learn from.

use super::Step;
use super::menu::Features;
use super::observer::{Draw, Observer, nearest_level};
use crate::Heuristic;
use crate::log::{Action, Move};

/// Rows of features, one after another, each with what the expert did and how much that counts.
#[derive(Default)]
pub struct Examples {
    pub features: Vec<f32>,
    pub answers: Vec<f32>,
    pub weights: Vec<f32>,
}

impl Examples {
    fn push(&mut self, features: &[f32], answer: f32, weight: f32) {
        self.features.extend(features);
        self.answers.push(answer);
        self.weights.push(weight);
    }
}

#[derive(Default)]
pub struct Lessons {
    /// The place of the next step in [`STEPS`](super::STEPS), by the situation.
    pub steps: Examples,
    /// 1 for an accepted chain and 0 for a rejected one, by the situation.
    pub decisions: Examples,
    /// For heuristics, intensities and depths: an option's share of the draws between two reviews,
    /// as a multiple of an even share, by its features.
    pub options: [Examples; 3],
}

/// A menu's options as they were at its last review, and the draws of each since.
#[derive(Clone, Default)]
struct Period {
    features: Vec<Features>,
    draws: Vec<f32>,
}

impl Period {
    /// A long period says more than a short one, but must not drown the start of the search.
    fn close(&self, examples: &mut Examples) {
        let (total, options) = (self.draws.iter().sum::<f32>(), self.draws.len() as f32);
        if total > 0.0 && options > 1.0 {
            for (features, draws) in self.features.iter().zip(&self.draws) {
                examples.push(features, draws * options / total, total.sqrt() / options);
            }
        }
    }
}

/// The draws that lead to a call, with the step that it is. None for a heuristic that is unknown.
fn draws_of(observer: &Observer, index: usize, call: &Move) -> Option<(Step, Vec<Draw>)> {
    let place = |(menu, members): (usize, &Vec<usize>)| {
        Some(Draw { menu, option: members.iter().position(|&member| member == index)? })
    };
    let heuristic = observer.members.iter().enumerate().find_map(place)?;
    let levels = observer.parameters[index].into_iter().zip([call.intensity, call.depth]);
    let levels =
        levels.filter_map(|(menu, value)| Some(Draw { menu: menu?, option: nearest_level(value) }));
    Some((Step::ALL[heuristic.menu], [heuristic].into_iter().chain(levels).collect()))
}

/// Going back to a saved solution is no step that an apprentice can take, so it is passed over.
pub fn lessons(heuristics: &[Heuristic], moves: impl Iterator<Item = Move>) -> Lessons {
    let (mut observer, mut lessons) = (Observer::new(heuristics), Lessons::default());
    let mut periods = vec![Period::default(); observer.menus.len()];
    let mut used = 0.0;
    for entry in moves {
        let taken = match entry.action {
            Action::Heuristic(index) => draws_of(&observer, index, &entry),
            Action::Restart => Some((Step::Restart, Vec::new())),
            Action::Restore => None,
        };
        let Move { current, before, after, is_new_best, .. } = entry;
        if let Some((step, draws)) = taken {
            let situation = observer.situation.features([current, before, entry.best], used);
            lessons.steps.push(&situation, f32::from(step as u8), 1.0);
            for draw in draws {
                let ((subject, menu), period) =
                    (&mut observer.menus[draw.menu], &mut periods[draw.menu]);
                if let Some(features) = menu.review(used) {
                    period.close(&mut lessons.options[*subject as usize]);
                    *period = Period { draws: vec![0.0; features.len()], features };
                }
                period.draws[draw.option] += 1.0;
                observer.on_draw(draw, before, after);
            }
            observer.on_move(step, [before, after], entry.ticks, is_new_best, entry.used);
        }
        used = entry.used;
        if let Some(accepted) = entry.decision.filter(|_| observer.situation.moves_in_chain() > 0) {
            let best = if is_new_best { after } else { entry.best };
            let situation = observer.situation.features([current, after, best], used);
            lessons.steps.push(&situation, f32::from(Step::Decide as u8), 1.0);
            // To keep or undo what changed nothing is no choice, and would pass for one on a plateau.
            if !entry.is_known_idle {
                lessons.decisions.push(&situation, f32::from(accepted), 1.0);
            }
            observer.on_decision(current, after, accepted);
        }
    }
    for ((subject, _), period) in observer.menus.iter().zip(&periods) {
        period.close(&mut lessons.options[*subject as usize]);
    }
    lessons
}
