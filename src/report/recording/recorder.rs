//! Chooses the states of one game that get a frame: given runs and strategies first, and then the
//! states nearest to the openings.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{FrameId, OfferedMove, PageSink, Position, RecordedMove, TextId};
use crate::engines::path::{self, Step};
use crate::format::Result;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::moves::{Move, State};
use crate::model::picture::Drawing;
use crate::model::scene::Scene;

/// Play from an opening can go on within the frames for this many moves, unless the game ends.
const LEAST_DEPTH: usize = 10;
/// A scene whose handles have more moves keeps only the legal ones. Finding the reasons against
/// the others takes most of the time of a frame.
const MOST_EXPLAINED: usize = 1_000;
/// A frame takes about as long as its shapes, and this many shapes more for each move of a handle.
const SHAPES_PER_MOVE: usize = 4;
/// The room of a page is counted in frames that take as long as this many shapes.
const SHAPES_PER_FRAME: usize = 200;

/// What a page needs of a game with moves, whether it has one player or two.
pub(super) trait Playable {
    fn scene(&self, state: &[u64]) -> Scene;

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
        Self { game, sink, budget, room, openings: Vec::new(), recorded: FxHashMap::default() }
    }

    pub fn has_room(&self) -> bool {
        self.recorded.len() < self.room
    }

    /// Gives `state` a frame if it has none, as a change of `parent`.
    fn record(&mut self, state: &[u64], parent: Option<FrameId>) -> Result<Recorded> {
        if let Some(known) = self.recorded.get(state) {
            return Ok(known.clone());
        }
        let (game, mut scene, legal) = (self.game, self.game.scene(state), self.game.legal(state));
        let mut actions: Vec<_> = legal.iter().map(|&(action, _)| action).collect();
        actions.sort_unstable();
        let is_legal = |action: &Move| actions.binary_search(action).is_ok();
        let offers: usize = scene.handles.iter().map(|handle| handle.moves.len()).sum();
        if self.recorded.is_empty() {
            let shapes = match &scene.drawing {
                Drawing::Picture(picture) => picture.0.len(),
                Drawing::Graph(graph) => 3 * (graph.nodes.len() + graph.links.len()),
            };
            let cost = (shapes + SHAPES_PER_MOVE * offers).max(SHAPES_PER_FRAME);
            self.room = self.room * SHAPES_PER_FRAME / cost;
        }
        if offers > MOST_EXPLAINED {
            scene.handles.iter_mut().for_each(|handle| handle.moves.retain(is_legal));
            scene.handles.retain(|handle| !handle.moves.is_empty());
        }
        let mut offered: Vec<_> = scene.handles.iter().flat_map(|it| &it.moves).copied().collect();
        offered.sort_unstable();
        offered.dedup();
        let moves = offered.into_iter().map(|action| {
            let refusal = if is_legal(&action) { None } else { game.refusal(state, action) };
            let refusal = refusal.map(|why| self.sink.add_text(why));
            OfferedMove { action, name: self.sink.add_text(game.name(state, action)), refusal }
        });
        let (success, note) =
            (game.success(state, legal.is_empty()), game.note(state, legal.is_empty()));
        let position = Position { moves: moves.collect(), scene, success, note };
        let frame = self.sink.add_frame(position, parent)?;
        let recorded = Recorded { frame, legal: legal.into() };
        self.recorded.insert(state.to_vec(), recorded.clone());
        Ok(recorded)
    }

    /// Gives each state of a run a frame. Returns the first frame, and the names of the moves.
    pub fn follow(&mut self, from: &[u64], moves: &[Move]) -> Limited<(FrameId, Vec<TextId>)> {
        let (mut state, mut names) = (from.to_vec(), Vec::new());
        let mut current = self.record(from, None)?;
        let first = current.frame;
        self.openings.push(state.clone());
        for &action in moves {
            self.budget.check(0)?;
            let found = current.legal.iter().find(|(legal, _)| *legal == action);
            let next = found.ok_or_else(|| Stop::refused("a page cannot play it"))?.1.clone();
            names.push(self.sink.add_text(self.game.name(&state, action)));
            (current, state) = (self.record(&next, Some(current.frame))?, next);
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
