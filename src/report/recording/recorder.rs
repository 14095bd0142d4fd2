//! Chooses the states of one game that get a frame: given runs and strategies first, and then the
//! states nearest to the openings.

use std::cell::Cell;
use std::rc::Rc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{FrameId, OfferedMove, PageSink, Position, RecordedMove, TextId};
use crate::engines::path::{self, Step};
use crate::format::Result;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, State};
use crate::model::picture::Drawing;
use crate::model::scene::{Area, Scene};

/// Play from an opening can go on within the frames for this many moves, unless the game ends.
const LEAST_DEPTH: usize = 10;
/// If the handles of the first scene have more moves, all scenes keep only the legal ones. Finding
/// the reasons against the others takes most of the time of a frame.
const MOST_EXPLAINED: usize = 600;
/// The scenes of this many states of a run are drawn in parallel.
const BATCH: usize = 32;
/// A frame takes about as long as its shapes, and this many shapes more for each move of a handle.
const SHAPES_PER_MOVE: usize = 8;
/// The room of a page is counted in frames that take as long as this many shapes.
const SHAPES_PER_FRAME: usize = 200;

/// What a page needs of a game with moves, whether it has one player or two.
pub(super) trait Playable: Sync {
    fn scene(&self, state: &[u64]) -> Scene;

    /// See [`Position::parts`]. Every state has the same parts.
    fn part_scenes(&self, _state: &[u64]) -> Vec<(String, Scene)> {
        Vec::new()
    }

    fn legal(&self, state: &[u64]) -> Vec<(Move, State)>;

    /// No two moves of a state have the same name.
    fn name(&self, state: &[u64], action: Move) -> String;

    /// Why the move is illegal, if it is.
    fn refusal(&self, state: &[u64], action: Move) -> Option<String>;

    /// The port that the move turns, if it is one of a port diagram.
    fn port(&self, _action: Move) -> Option<usize> {
        None
    }

    /// See [`Position::success`]. `is_over` says whether the state has no moves.
    fn success(&self, state: &[u64], is_over: bool) -> Option<String>;

    /// See [`Position::note`].
    fn note(&self, _state: &[u64], _is_over: bool) -> Option<String> {
        None
    }
}

/// A state that has a frame.
#[derive(Clone)]
struct Recorded {
    frame: FrameId,
    legal: Rc<[(Move, State)]>,
}

pub(super) struct Recorder<'a> {
    game: &'a dyn Playable,
    sink: &'a mut dyn PageSink,
    budget: &'a Budget,
    /// How many frames there may be. It shrinks if the first frame is a large one.
    room: usize,
    /// Whether frames give the reasons against illegal moves.
    explains: bool,
    /// It is true until a frame has turned out to have no parts.
    may_have_parts: bool,
    openings: Vec<State>,
    recorded: FxHashMap<State, Recorded>,
}

impl<'a> Recorder<'a> {
    pub fn new(
        game: &'a dyn Playable,
        sink: &'a mut dyn PageSink,
        budget: &'a Budget,
        room: usize,
    ) -> Self {
        Self {
            game,
            sink,
            budget,
            room,
            explains: true,
            may_have_parts: true,
            openings: Vec::new(),
            recorded: FxHashMap::default(),
        }
    }

    pub fn has_room(&self) -> bool {
        self.recorded.len() < self.room
    }

    /// Gives `state` a frame if it has none, as a change of `parent`.
    fn record(&mut self, state: &[u64], parent: Option<FrameId>) -> Result<Recorded> {
        match self.recorded.get(state) {
            Some(known) => Ok(known.clone()),
            None => self.add(state, self.game.scene(state), self.game.legal(state), parent),
        }
    }

    /// Gives `state`, which has none, a frame.
    fn add(
        &mut self,
        state: &[u64],
        mut scene: Scene,
        legal: Vec<(Move, State)>,
        parent: Option<FrameId>,
    ) -> Result<Recorded> {
        let game = self.game;
        let mut actions: Vec<_> = legal.iter().map(|&(action, _)| action).collect();
        actions.sort_unstable();
        let is_legal = |action: &Move| actions.binary_search(action).is_ok();
        let mut parts = if self.may_have_parts { game.part_scenes(state) } else { Vec::new() };
        self.may_have_parts = !parts.is_empty();
        if self.recorded.is_empty() {
            let offers: usize = scene.handles.iter().map(|handle| handle.moves.len()).sum();
            self.explains = offers <= MOST_EXPLAINED;
            let shapes = |scene: &Scene| match &scene.drawing {
                Drawing::Picture(picture) => picture.0.len(),
                Drawing::Graph(graph) => 3 * (graph.nodes.len() + graph.links.len()),
            };
            let shapes = shapes(&scene) + parts.iter().map(|it| shapes(&it.1)).sum::<usize>();
            let cost = (shapes + SHAPES_PER_MOVE * offers).max(SHAPES_PER_FRAME);
            self.room = self.room * SHAPES_PER_FRAME / cost;
        }
        if !self.explains {
            for Scene { handles, .. } in parts.iter_mut().map(|it| &mut it.1).chain([&mut scene]) {
                handles.iter_mut().for_each(|handle| handle.moves.retain(is_legal));
                // A node of a graph may be the box of a part, which opens whether it has moves or not.
                handles.retain(|it| !it.moves.is_empty() || matches!(it.area, Area::Node(_)));
            }
        }
        let handles = parts.iter().flat_map(|it| &it.1.handles).chain(&scene.handles);
        let mut offered: Vec<_> = handles.flat_map(|it| &it.moves).copied().collect();
        offered.sort_unstable();
        offered.dedup();
        let moves = offered.into_iter().map(|action| {
            let refusal = if is_legal(&action) { None } else { game.refusal(state, action) };
            let refusal = refusal.map(|why| self.sink.add_text(why));
            OfferedMove { action, name: self.sink.add_text(game.name(state, action)), refusal }
        });
        let (success, note) =
            (game.success(state, legal.is_empty()), game.note(state, legal.is_empty()));
        let position = Position { moves: moves.collect(), scene, parts, success, note };
        let frame = self.sink.add_frame(position, parent)?;
        let recorded = Recorded { frame, legal: legal.into() };
        self.recorded.insert(state.to_vec(), recorded.clone());
        Ok(recorded)
    }

    /// Gives each state of a run a frame. Returns the first frame, and the names of the moves.
    pub fn follow(&mut self, from: &[u64], moves: &[Move]) -> Limited<(FrameId, Vec<TextId>)> {
        let (game, mut state, mut names) = (self.game, from.to_vec(), Vec::new());
        let (first, mut legal) = (self.record(from, None)?.frame, game.legal(from));
        let mut last = first;
        self.openings.push(state.clone());
        for batch in moves.chunks(BATCH) {
            self.budget.check(0)?;
            let mut reached = Vec::new();
            for &action in batch {
                names.push(self.sink.add_text(game.name(&state, action)));
                let found = legal.into_iter().find(|&(other, _)| other == action);
                state = found.ok_or_else(|| Stop::refused("a page cannot play it"))?.1;
                legal = game.legal(&state);
                reached.push((state.clone(), legal.clone()));
            }
            let scenes: Vec<_> = reached.par_iter().map(|(state, _)| game.scene(state)).collect();
            for ((state, legal), scene) in reached.into_iter().zip(scenes) {
                last = match self.recorded.get(&state) {
                    Some(known) => known.frame,
                    None => self.add(&state, scene, legal, Some(last))?.frame,
                };
            }
        }
        Ok((first, names))
    }

    /// Records the answers of a strategy to the other player's moves, the earliest first, while there
    /// is room. Returns the strategy's move in each frame.
    pub fn follow_strategy(
        &mut self,
        from: &[u64],
        strategy: &FxHashMap<State, Move>,
    ) -> Limited<Vec<(FrameId, TextId)>> {
        let (mut chosen, budget) = (Vec::new(), self.budget);
        let steps = |state: &State, out: &mut Vec<_>| {
            let Recorded { frame, legal } = self.recorded[state].clone();
            let own = strategy.get(state).copied();
            if let Some(action) = own {
                chosen.push((frame, self.sink.add_text(self.game.name(state, action))));
            }
            for (action, next) in legal.iter() {
                // The other player's move is followed only if the strategy has an answer to it.
                let is_followed =
                    own.map_or_else(|| strategy.contains_key(next), |it| it == *action);
                if is_followed
                    && (own.is_some() || self.has_room() || self.recorded.contains_key(next))
                {
                    self.record(next, Some(frame))?;
                    out.push(Step::free((), next.clone()));
                }
            }
            Ok(())
        };
        path::tree([from.to_vec()], steps, budget)?;
        Ok(chosen)
    }

    /// Whether there is room for all states that the openings lead to.
    fn fits(&self) -> Limited<bool> {
        let count = Cell::new(0);
        let steps = |state: &State, out: &mut Vec<_>| {
            count.set(count.get() + 1);
            out.extend(self.game.legal(state).into_iter().map(|(_, next)| Step::free((), next)));
            Ok(())
        };
        let is_full = |_: &State| count.get() >= self.room;
        Ok(path::shortest(self.openings.clone(), steps, is_full, self.budget)?.is_none())
    }

    /// Adds frames breadth-first while there is room, and the legal moves of every frame.
    pub fn finish(mut self) -> Limited<()> {
        let (fits, game, budget) = (self.fits()?, self.game, self.budget);
        let sources = std::mem::take(&mut self.openings);
        let mut depths: FxHashMap<_, _> = sources.iter().map(|it| (it.clone(), 0_usize)).collect();
        // Each state in the queue may need frames up to the least depth, so room is kept for those.
        let mut reserved = LEAST_DEPTH * depths.len();
        let full = self.recorded.len() + self.room;
        let steps = |state: &State, out: &mut Vec<_>| {
            let (Recorded { frame, legal }, depth) = (self.recorded[state].clone(), depths[state]);
            reserved -= LEAST_DEPTH.saturating_sub(depth);
            let mut must_go_on = depth < LEAST_DEPTH
                && !legal.iter().any(|(_, next)| self.recorded.contains_key(next));
            for (action, next) in legal.iter() {
                let is_wanted = std::mem::take(&mut must_go_on)
                    || fits
                    || self.recorded.len() + reserved < full
                    || self.recorded.contains_key(next);
                let to = is_wanted.then(|| self.record(next, Some(frame))).transpose()?;
                let (name, port) =
                    (self.sink.add_text(game.name(state, *action)), game.port(*action));
                self.sink.add_move(frame, RecordedMove { name, to: to.map(|it| it.frame), port });
                if is_wanted && !depths.contains_key(next) {
                    depths.insert(next.clone(), depth + 1);
                    reserved += LEAST_DEPTH.saturating_sub(depth + 1);
                    out.push(Step::free((), next.clone()));
                }
            }
            Ok(())
        };
        path::tree(sources, steps, budget).map(drop)
    }
}
