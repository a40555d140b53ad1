//! One search at work: a domain's working solution, the best so far, and the accounts.

use std::sync::Arc;

use crate::log::{Action, Log, Move};
use crate::saved::{Scored, quality_of};
use crate::scale::gain;
use crate::team::Member;
use crate::trace::Trace;
use crate::{
    Clock, Context, Domain, ExternalHeuristics, Heuristic, Improvement, OnBest, Parameters,
    Quality, Rng, Saved, Search, Setup, Solution, Stage, Stop, Table, Trail, Usage,
};

/// What the engine itself spends on selecting, deciding and keeping accounts, per call.
const CALL_TICKS: usize = 18;
/// Recording a new best, apart from copying it.
const BEST_TICKS: usize = 40;
/// What a log shows for a move that is no call of a heuristic.
const NO_PARAMETERS: Parameters = Parameters { intensity: f64::NAN, depth: f64::NAN };

/// Starts the clock and gets a first solution.
pub fn start<D: Domain>(mut domain: D, setup: Setup) -> Box<dyn Search> {
    let monitor = match &setup.member {
        Some(member) => Some(member.monitor(setup.monitor)),
        None => setup.monitor,
    };
    let clock = Clock::new(setup.budget.limits, monitor);
    let mut context = Context { rng: Rng::new(setup.seed), clock };
    match &setup.initial {
        Some(solution) => domain.load(solution.snapshot(), &mut context.clock),
        None => domain.initialise(&mut context),
    }
    domain.accept(&mut context.clock);
    let mut table = domain.heuristics();
    if let Some(subset) = &setup.subset {
        table.keep(subset);
    }
    let own = setup.set.of(table.heuristics());
    let heuristics = [own, setup.external.as_ref().map_or(&[], |more| more.heuristics())].concat();
    let count = heuristics.len();
    let value = domain.value();
    let mut search = Running {
        context,
        own: own.len(),
        heuristics,
        table,
        external: setup.external,
        on_best: setup.on_best,
        member: setup.member.map(Box::new),
        target: setup.budget.target,
        current: value,
        candidate: value,
        lowest: value,
        best_value: value,
        best: Arc::new(Scored::new(&domain, D::Snapshot::default())),
        is_decided: true,
        jumps: 0,
        untold_jump: None,
        usage: vec![Usage::default(); count],
        undecided: vec![0; count],
        chain: Vec::with_capacity(count),
        trace: Trace::default(),
        logs: Vec::new(),
        dilation: Vec::new(),
        domain,
    };
    search.keep_as_best();
    Box::new(search)
}

struct Running<D: Domain> {
    domain: D,
    table: Table<D>,
    context: Context,
    heuristics: Vec<Heuristic>,
    /// How many of them are the domain's.
    own: usize,
    external: Option<Box<dyn ExternalHeuristics>>,
    on_best: Option<OnBest>,
    member: Option<Box<Member>>,
    target: Option<f64>,
    /// These four are all on the domain's present scale.
    current: f64,
    candidate: f64,
    lowest: f64,
    best_value: f64,
    best: Arc<Scored<D>>,
    /// Whether nothing has touched the working solution since the last decision.
    is_decided: bool,
    jumps: u64,
    untold_jump: Option<f64>,
    usage: Vec<Usage>,
    /// Calls of each heuristic since the last decision.
    undecided: Vec<u64>,
    /// The heuristics with undecided calls, each once, so that a chain of any length fits.
    chain: Vec<usize>,
    trace: Trace,
    logs: Vec<Log>,
    dilation: Vec<f64>,
}

impl<D: Domain> Running<D> {
    /// Takes note of a changed candidate, and returns whether it is a new best. That counts even
    /// if its chain is rejected later.
    #[inline]
    fn observe(&mut self) -> bool {
        self.is_decided = false;
        self.candidate = self.domain.value();
        if self.candidate < self.lowest {
            self.lowest = self.candidate;
        }
        let is_best = self.domain.score() < self.best.score;
        if is_best {
            self.keep_as_best();
        }
        is_best
    }

    /// As [`observe`](Self::observe), for a change that began at the tick `began`.
    #[inline]
    fn observe_move(&mut self, action: Action, parameters: Parameters, began: u64) -> bool {
        if self.logs.is_empty() && self.dilation.is_empty() {
            return self.observe();
        }
        self.stretch(action, began);
        self.log(action, parameters, began)
    }

    #[inline(never)]
    fn stretch(&mut self, action: Action, began: u64) {
        let factor = match action {
            Action::Heuristic(index) => self.dilation.get(index),
            Action::Restart => self.dilation.last(),
            Action::Restore => None,
        };
        let clock = &mut self.context.clock;
        clock.spend(factor.map_or(0.0, |f| (f - 1.0) * (clock.ticks() - began) as f64) as usize);
    }

    #[inline(never)]
    fn log(&mut self, action: Action, parameters: Parameters, began: u64) -> bool {
        let (before, best) = (self.candidate, self.best_value);
        let is_new_best = self.observe();
        let clock = &mut self.context.clock;
        let entry = Move {
            action,
            intensity: parameters.intensity,
            depth: parameters.depth,
            current: self.current,
            before,
            after: self.candidate,
            best,
            is_new_best,
            is_feasible: self.domain.score().violation == 0.0,
            is_known_idle: false,
            decision: None,
            ticks: clock.ticks() - began,
            clock: clock.ticks(),
            used: clock.used(),
        };
        for log in &mut self.logs {
            if !log.record(entry) {
                clock.halt(Stop::Interrupt);
            }
        }
        is_new_best
    }

    #[inline(never)]
    fn keep_as_best(&mut self) {
        let clock = &mut self.context.clock;
        // The buffer is reused unless a strategy still holds the previous best.
        let buffer = Arc::get_mut(&mut self.best).map(|best| std::mem::take(&mut best.snapshot));
        let mut snapshot = buffer.unwrap_or_default();
        self.domain.save(&mut snapshot, clock);
        let scored = Scored::new(&self.domain, snapshot);
        match Arc::get_mut(&mut self.best) {
            Some(best) => *best = scored,
            None => self.best = Arc::new(scored),
        }
        self.best_value = self.candidate;

        let (objective, feasible) = (self.best.quality.objective, self.best.quality.is_feasible());
        clock.spend(BEST_TICKS);
        let (calls, work, seconds) = (clock.calls(), clock.work(), clock.seconds());
        let improvement = Improvement { calls, work, seconds, objective, feasible };
        clock.best = Some(improvement);
        self.trace.record(improvement);
        if feasible && self.target.is_some_and(|target| self.domain.reaches(target)) {
            clock.halt(Stop::Target);
        }
        if let Some(on_best) = &mut self.on_best {
            if !on_best(improvement, Saved::new(self.best.clone())) {
                clock.halt(Stop::Interrupt);
            }
            clock.poll();
        }
    }

    /// Takes note that the current value, which was `before`, has changed without a move.
    fn jumped(&mut self, before: f64) {
        self.jumps += 1;
        *self.untold_jump.get_or_insert(0.0) += gain(self.current, before);
    }

    #[cold]
    fn adopt_scale(&mut self) {
        let (before, clock) = (self.current, &mut self.context.clock);
        self.best_value = self.domain.revalue(&self.best.snapshot, self.best_value, clock);
        self.current = self.domain.value();
        (self.candidate, self.lowest) = (self.current, self.current);
        self.jumped(before);
    }

    /// What happens at a meeting is no strategy's doing, so it is kept out of `lowest`.
    #[cold]
    fn meet(&mut self) {
        let Some(mut member) = self.member.take() else { return };
        let (before, lowest) = (self.current, self.lowest);
        let phases: Vec<_> = self.logs.iter_mut().map(|log| log.begin_phase("meeting")).collect();
        let has_moved = member.meet(self);
        for (log, phase) in self.logs.iter_mut().zip(phases) {
            log.begin_phase(&phase);
        }
        self.lowest = lowest;
        if has_moved {
            self.jumped(before);
        }
        self.member = Some(member);
    }

    #[inline(never)]
    fn apply_external(&mut self, heuristic: usize, parameters: Parameters, mate: Option<&Saved>) {
        let parents = [&self.save(), &mate.map_or_else(|| self.saved_best(), Saved::clone)];
        let (external, clock) =
            (self.external.as_mut().expect("it has an index"), &mut self.context.clock);
        if let Some(child) = external.apply(heuristic - self.own, parameters, parents, clock) {
            self.domain.load(child.snapshot(), clock);
        }
    }

    fn load_snapshot(&mut self, snapshot: &D::Snapshot) -> f64 {
        let began = self.context.clock.ticks();
        self.domain.load(snapshot, &mut self.context.clock);
        self.observe_move(Action::Restore, NO_PARAMETERS, began);
        self.candidate
    }
}

impl<D: Domain> Search for Running<D> {
    fn heuristics(&self) -> &[Heuristic] {
        &self.heuristics
    }

    fn size(&self) -> usize {
        self.domain.size()
    }

    fn context(&mut self) -> &mut Context {
        &mut self.context
    }

    fn clock(&self) -> &Clock {
        &self.context.clock
    }

    #[inline]
    fn running(&mut self) -> bool {
        if self.is_decided {
            if self.member.as_ref().is_some_and(|member| member.is_due(&self.context.clock)) {
                self.meet();
            }
            if self.domain.rescale(&mut self.context.clock) {
                self.adopt_scale();
            }
        }
        self.context.clock.running()
    }

    #[inline]
    fn take_jump(&mut self) -> Option<f64> {
        self.untold_jump.take_if(|_| true)
    }

    fn jumps(&self) -> u64 {
        self.jumps
    }

    fn member(&self) -> usize {
        self.member.as_ref().map_or(0, |member| member.number())
    }

    fn retire(&mut self) {
        if let Some(mut member) = self.member.take() {
            self.begin_phase("meeting");
            member.retire(self);
        }
    }

    #[inline]
    fn apply(&mut self, heuristic: usize, parameters: Parameters, mate: Option<&Saved>) -> f64 {
        if !self.context.clock.running() {
            return self.candidate;
        }
        self.credit(heuristic);
        let before = self.context.clock.ticks();
        self.context.clock.count_call();
        self.context.clock.spend(CALL_TICKS);
        if heuristic < self.own {
            let mate = mate.map_or(&self.best.snapshot, Saved::snapshot);
            self.table.apply(heuristic, &mut self.domain, parameters, mate, &mut self.context);
        } else {
            self.apply_external(heuristic, parameters, mate);
        }
        let is_best = self.observe_move(Action::Heuristic(heuristic), parameters, before);

        let usage = &mut self.usage[heuristic];
        usage.calls += 1;
        usage.ticks += self.context.clock.ticks() - before;
        usage.new_bests += u64::from(is_best);
        self.candidate
    }

    fn restart(&mut self) -> f64 {
        if self.context.clock.running() {
            let began = self.context.clock.ticks();
            self.domain.initialise(&mut self.context);
            self.observe_move(Action::Restart, NO_PARAMETERS, began);
        }
        self.candidate
    }

    fn restore(&mut self, saved: &Saved) -> f64 {
        self.load_snapshot(saved.snapshot())
    }

    fn load(&mut self, solution: &Solution) -> f64 {
        self.load_snapshot(solution.snapshot())
    }

    #[inline]
    fn accept(&mut self) {
        self.domain.accept(&mut self.context.clock);
        self.current = self.candidate;
        while let Some(heuristic) = self.chain.pop() {
            self.usage[heuristic].accepted += std::mem::take(&mut self.undecided[heuristic]);
        }
        self.logs.iter_mut().for_each(|log| log.decide(true));
        self.is_decided = true;
    }

    #[inline]
    fn reject(&mut self) {
        self.domain.reject(&mut self.context.clock);
        self.candidate = self.current;
        while let Some(heuristic) = self.chain.pop() {
            self.undecided[heuristic] = 0;
        }
        self.logs.iter_mut().for_each(|log| log.decide(false));
        self.is_decided = true;
    }

    #[inline]
    fn credit(&mut self, heuristic: usize) {
        if self.undecided[heuristic] == 0 {
            self.chain.push(heuristic);
        }
        self.undecided[heuristic] += 1;
    }

    fn run(&mut self, stage: &mut Stage, trail: Option<&mut Trail>) {
        stage.run(self, trail);
    }

    fn current(&self) -> f64 {
        self.current
    }

    fn candidate(&self) -> f64 {
        self.candidate
    }

    fn best(&self) -> f64 {
        self.best_value
    }

    fn take_lowest(&mut self) -> f64 {
        std::mem::replace(&mut self.lowest, self.candidate)
    }

    fn changed(&mut self) -> bool {
        let has_changed = self.domain.changed(&mut self.context.clock);
        if !has_changed {
            self.logs.iter_mut().for_each(Log::note_idle);
        }
        has_changed
    }

    fn violation(&self) -> f64 {
        self.domain.score().violation
    }

    fn quality(&self) -> Quality {
        quality_of(&self.domain)
    }

    fn value_of(&mut self, saved: &Saved) -> f64 {
        self.domain.revalue(saved.snapshot(), saved.quality().value, &mut self.context.clock)
    }

    fn save(&mut self) -> Saved {
        let mut snapshot = D::Snapshot::default();
        self.domain.save(&mut snapshot, &mut self.context.clock);
        Saved::new(Arc::new(Scored::new(&self.domain, snapshot)))
    }

    fn saved_best(&self) -> Saved {
        Saved::new(self.best.clone())
    }

    fn usage(&self) -> &[Usage] {
        &self.usage
    }

    fn trace(&self) -> &[Improvement] {
        self.trace.points()
    }

    fn logs(&mut self) -> &mut Vec<Log> {
        &mut self.logs
    }

    fn dilate(&mut self, factors: Vec<f64>) {
        self.dilation = factors;
    }

    fn audit(&self) -> Result<(), String> {
        if self.candidate != self.domain.value() {
            return Err(format!("the value is {}, not {}", self.domain.value(), self.candidate));
        }
        self.domain.audit()
    }
}
