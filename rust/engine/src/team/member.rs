//! What one search does when it meets its team.

use std::sync::Arc;

use super::board::{Board, Post};
use super::crossing::Crossing;
use super::pool::{Admission, Pool};
use crate::saved::DISTANCE_TICKS;
use crate::{Clock, Monitor, Progress, Saved, Search, Stop};

/// The points of the budget, evenly spaced, at which members meet. One whose call runs past several
/// attends only the last.
const MEETINGS: u32 = 64;
/// A member stays away while meetings have taken more than this share of its work, as they would
/// with a huge instance and a small budget. Crossovers do not count, having allowances of their own.
const MOST_OVERHEAD: f64 = 0.05;
/// Of a large team, a member takes in the posts of this many: the best, and others in turn.
const MOST_POSTS: usize = 3;
/// The meetings without a new best of the team after which an explorer sets out afresh.
const PATIENCE: u32 = 8;
/// An explorer joins the others once they have bred no new best for this many meetings, and at the
/// latest at this meeting.
const BARREN_MEETINGS: u32 = 6;
const LAST_APART: u32 = MEETINGS * 3 / 4;

/// A search's place in a team.
///
/// A member crosses the team's best solution with each new one that is posted, and takes over the
/// best when that is better than its own. Those of odd number, the *explorers*, differ in two ways.
///
/// - They begin *apart*: they post, but take nothing in. Where a crossover can put together the good
///   parts of unrelated solutions, a second lineage is worth more than a second hand on the first.
///   Where none can, they soon join.
/// - While the best does not improve, they go on from children of it and a distant solution.
pub struct Member {
    board: Arc<Board>,
    number: usize,
    /// The last meeting that was due, the last at which this member changed its solution, and the
    /// last at which it bred a child that beat the team's best.
    meeting: u32,
    moved_at: u32,
    bred_at: u32,
    is_apart: bool,
    /// The work of all its meetings.
    ticks: u64,
    /// Each member keeps its own, so that nothing slow happens under the board's lock.
    pool: Pool,
    crossing: Option<Crossing>,
    /// Its last post. While it holds that, the search cannot reuse the buffer of a solution that it
    /// has shown, which would otherwise depend on when other threads let go of it.
    shown: Option<Post>,
}

impl Member {
    pub(super) fn new(board: Arc<Board>, number: usize) -> Self {
        let (pool, crossing, shown) = Default::default();
        let (meeting, moved_at, bred_at, ticks) = Default::default();
        let is_apart = is_explorer(number);
        Self { board, number, meeting, moved_at, bred_at, is_apart, ticks, pool, crossing, shown }
    }

    /// From 0.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Tells whether the team has been disbanded, by an error or a target.
    pub fn disbandment(&self) -> impl Fn() -> bool + Send + Sync + use<> {
        let board = self.board.clone();
        move || board.is_disbanded()
    }

    /// Lets `own` hear of the whole team's calls, and ends the search if the team is disbanded.
    pub(crate) fn monitor(&self, mut own: Option<Monitor>) -> Monitor {
        let (board, number) = (self.board.clone(), self.number);
        Box::new(move |progress| {
            let calls = board.count_calls(number, progress.calls);
            !board.is_disbanded()
                && own.as_mut().is_none_or(|own| own(Progress { calls, ..progress }))
        })
    }

    #[inline]
    pub(crate) fn is_due(&self, clock: &Clock) -> bool {
        last_meeting(clock) > self.meeting
    }

    /// Attends the meeting that is due, and returns whether the current solution is now another.
    pub(crate) fn meet(&mut self, search: &mut dyn Search) -> bool {
        self.meeting = last_meeting(search.clock());
        let began = search.clock().ticks();
        let overhead = self.ticks - self.crossing.as_ref().map_or(0, Crossing::ticks);
        if !search.context().clock.running() || overhead as f64 > MOST_OVERHEAD * began as f64 {
            return false;
        }
        let own = self.post(search, self.meeting);
        let next = self.listen(search).and_then(|posts| self.choose(search, &own, &posts));
        if let Some(next) = &next {
            search.restore(next);
            search.accept();
            self.moved_at = self.meeting;
        }
        self.ticks += search.clock().ticks() - began;
        next.is_some()
    }

    /// In step, the others learn of a reached target from the last post, at their next meeting.
    pub(crate) fn retire(&mut self, search: &mut dyn Search) {
        let best = search.saved_best();
        let (meeting, bred_at) = (self.meeting + 1, self.bred_at);
        let post = Post { meeting, current: best.clone(), best, bred_at, is_last: true };
        self.board.post(self.number, post);
        if search.clock().stopped_by() == Some(Stop::Target) && !self.board.in_step {
            self.board.disband();
        }
    }

    fn post(&mut self, search: &mut dyn Search, meeting: u32) -> Post {
        let (best, current) = (search.saved_best(), search.save());
        let post = Post { meeting, best, current, bred_at: self.bred_at, is_last: false };
        self.board.post(self.number, post.clone());
        self.shown.insert(post).clone()
    }

    /// The posts that it takes in, or none if the search ends while it waits for them.
    fn listen(&self, search: &mut dyn Search) -> Option<Vec<Post>> {
        let mut posts = loop {
            match self.board.read(self.number, self.meeting) {
                Some(posts) => break posts,
                None if self.board.is_disbanded() => search.context().clock.halt(Stop::Interrupt),
                None => _ = search.context().clock.poll(),
            }
            if search.clock().stopped_by().is_some() {
                return None;
            }
        };
        if posts.len() > MOST_POSTS {
            let turn = (self.number + self.meeting as usize) % posts.len();
            posts.rotate_left(turn);
            let better =
                |a: usize, b: usize| if posts[b].best.beats(&posts[a].best) { b } else { a };
            let best = (0..posts.len()).reduce(better)?;
            posts.swap(0, best);
            posts.truncate(MOST_POSTS);
        }
        Some(posts)
    }

    /// The solution to go on from, unless that is the current one.
    fn choose(&mut self, search: &mut dyn Search, own: &Post, posts: &[Post]) -> Option<Saved> {
        self.is_apart = self.is_apart && self.pays_to_stay_apart(posts);
        if self.is_apart {
            return None;
        }
        let record = self.pool.first().cloned();
        let posts = || std::iter::once(own).chain(posts);
        let shown = posts().map(|post| &post.best).chain(posts().map(|post| &post.current));
        let news: Vec<_> = shown.filter(|saved| self.admit(search, saved)).collect();
        // Members that set out from one solution have often improved different parts of it, and
        // even a worse solution may be better in places.
        for mate in news.into_iter().chain(record.as_ref()) {
            self.cross_with_the_best(search, mate);
        }
        let mate = self.pool.draw_mate(&mut search.context().rng).cloned();
        let child = mate.and_then(|mate| self.cross_with_the_best(search, &mate));

        if self.pool.best().beats(&own.best) {
            return Some(self.pool.best().clone());
        }
        if record.is_none_or(|record| own.best.beats(&record)) {
            self.moved_at = self.meeting;
        }
        let explores = is_explorer(self.number) && self.meeting - self.moved_at >= PATIENCE;
        child.filter(|_| explores)
    }

    fn pays_to_stay_apart(&self, posts: &[Post]) -> bool {
        let bred_at = posts.iter().map(|post| post.bred_at).max().unwrap_or(0);
        self.meeting < LAST_APART.min(bred_at + BARREN_MEETINGS)
            && !posts.iter().any(|post| post.is_last)
    }

    /// Returns whether the solution is new to the pool.
    fn admit(&mut self, search: &mut dyn Search, saved: &Saved) -> bool {
        let Admission { is_new, distances } = self.pool.admit(saved);
        let ticks = distances * DISTANCE_TICKS * search.size();
        search.context().clock.spend(ticks);
        is_new
    }

    fn cross_with_the_best(&mut self, search: &mut dyn Search, mate: &Saved) -> Option<Saved> {
        let best = self.pool.best().clone();
        if best == *mate {
            return None;
        }
        let crossing = self.crossing.get_or_insert_with(|| Crossing::new(search));
        let child = crossing.child(search, [&best, mate])?;
        if child.beats(&best) {
            self.admit(search, &child);
            self.bred_at = self.meeting;
        }
        Some(child)
    }
}

fn is_explorer(number: usize) -> bool {
    number % 2 == 1
}

#[inline]
fn last_meeting(clock: &Clock) -> u32 {
    (clock.used() * f64::from(MEETINGS)) as u32
}
