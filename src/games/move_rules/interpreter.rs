//! The meaning of a rule file, written as the manual reads and with no regard to speed. It checks
//! every witness, and says why a move is illegal.

use std::fmt;

use rustc_hash::FxHashSet;

use super::RuleSet;
use super::layout::{CellId, Content, GameBoard, Geometry, Position, StartPosition, satisfies};
use super::notation::{self, Attempt, Site};
use super::rule::{Output, Repeated, Rule};
use super::statement::Port;
use super::vocabulary::{EAST, Term};
use crate::format::{Error, Result, listed};
use crate::model::board::{Grid, Side, Spot, bounds};

pub(super) enum Refusal {
    Illegal(String),
    /// The move shows a mistake in the rules or in the gadget.
    Fault(Error),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Illegal(why) => why,
            Self::Fault(error) => error.message(),
        })
    }
}

/// Why a rule does not apply. It is put into words only for a move that a player has tried.
enum Mismatch<'a> {
    Other(&'static str),
    Term(Option<CellId>, &'a Term),
}

pub(super) struct Interpreter<'a> {
    pub rules: &'a RuleSet,
    pub layout: &'a GameBoard,
    pub ports: &'a [Port],
}

/// One entry for each cell of a side.
fn expanded<'a, T>(side: &'a [Repeated<T>], lengths: &[u32]) -> Vec<(&'a T, bool)> {
    let cells = |item: &'a Repeated<T>| {
        let times = item.run.map_or(1, |run| lengths[run] as usize);
        std::iter::repeat_n((&item.each, item.run.is_some()), times)
    };
    side.iter().flat_map(cells).collect()
}

impl Interpreter<'_> {
    /// The position of a start, once it has settled.
    pub fn opening(&self, start: &StartPosition) -> Result<Position> {
        self.at_rest(start.position.clone()).map_err(|refusal| match refusal {
            Refusal::Fault(error) => {
                error.help(format!("this happens at the start `{}`", start.name.text))
            }
            Refusal::Illegal(why) => start.name.error(format!("this position is illegal: {why}")),
        })
    }

    /// The position after a move, and the port that the move turns.
    pub fn play(
        &self,
        before: &[Content],
        attempt: &Attempt,
    ) -> Result<(Position, Option<usize>), Refusal> {
        let rule = &self.rules.moves[attempt.rule];
        let after = match attempt.site {
            Site::Everywhere(side) => {
                let rules = std::slice::from_ref(rule);
                let after = self.repeat(before.to_vec(), rules, Some(side))?;
                if after == before {
                    return Err(Refusal::Illegal("it changes nothing".into()));
                }
                after
            }
            _ => {
                self.apply(before, rule, attempt).map_err(|why| self.explain(before, rule, why))?
            }
        };
        let after = self.at_rest(after)?;
        let turns = |port: &Port| satisfies(before, &port.out) != satisfies(&after, &port.out);
        let turned: Vec<_> = (0..self.ports.len()).filter(|&it| turns(&self.ports[it])).collect();
        if let [_, second, ..] = turned[..] {
            let names: Vec<_> = turned.iter().map(|&port| &self.ports[port].name.text).collect();
            let (name, names) = (attempt.name(self.rules, self.layout), listed(&names, "and"));
            let message = format!("the move `{name}` turns the ports {names} at once");
            return Err(Refusal::Fault(self.ports[second].name.error(message)));
        }
        Ok((after, turned.first().copied()))
    }

    /// What [`Interpreter::play`] returns for each legal move. The error is the first fault.
    pub fn legal_moves(
        &self,
        before: &[Content],
    ) -> Result<Vec<(Position, Option<usize>)>, String> {
        let mut attempts = self.attempts(&self.rules.moves, before);
        // This spares `play` the wording of why a rule does not match.
        attempts.retain(|it| self.apply(before, &self.rules.moves[it.rule], it).is_ok());
        for attempt in attempts.iter_mut().filter(|it| self.rules.moves[it.rule].is_everywhere) {
            (attempt.site, attempt.lengths) = (Site::Everywhere(attempt.site.side()), Vec::new());
        }
        attempts.sort_unstable();
        attempts.dedup();
        let played = attempts.iter().map(|attempt| self.play(before, attempt));
        let legal = played.filter(|played| !matches!(played, Err(Refusal::Illegal(_))));
        legal.map(|played| played.map_err(|fault| fault.to_string())).collect()
    }

    /// Lets a position settle, and refuses it if it then has a forbidden pattern.
    fn at_rest(&self, position: Position) -> Result<Position, Refusal> {
        let position = self.repeat(position, &self.rules.settling, None)?;
        for attempt in self.attempts(&self.rules.forbidden, &position) {
            let pattern = &self.rules.forbidden[attempt.rule];
            if let Ok(line) = self.matched(&position, pattern, &attempt) {
                let cells = line.into_iter().flatten().map(|cell| self.layout.cell_name(cell));
                let cells = listed(&cells.collect::<Vec<_>>(), "and");
                return Err(Refusal::Illegal(format!(
                    "`{}` is forbidden, at {cells}",
                    pattern.name
                )));
            }
        }
        Ok(position)
    }

    /// Applies the first of `rules` that applies anywhere, again and again until none does.
    fn repeat(
        &self,
        mut position: Position,
        rules: &[Rule],
        side: Option<Side>,
    ) -> Result<Position, Refusal> {
        let mut seen = FxHashSet::default();
        loop {
            let mut attempts = self.attempts(rules, &position);
            attempts.retain(|attempt| side.is_none_or(|side| side == attempt.site.side()));
            let applied = |attempt: &Attempt| {
                Some((
                    &rules[attempt.rule],
                    self.apply(&position, &rules[attempt.rule], attempt).ok()?,
                ))
            };
            let Some((rule, next)) = attempts.iter().find_map(applied) else { return Ok(position) };
            if !seen.insert(std::mem::replace(&mut position, next)) {
                let message = format!("the board never settles: `{}` goes on for ever", rule.name);
                return Err(Refusal::Fault(rule.place.error(message)));
            }
        }
    }

    /// In order, each place and length at which the left side of one of `rules` might match.
    pub fn attempts(&self, rules: &[Rule], position: &[Content]) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            let corners =
                || bounds(self.layout.grid().into_iter().flat_map(|it| it.spots.iter().copied()));
            let longest = || match self.layout.grid().map(|_| corners()) {
                Some((low, high)) => (high.row - low.row).max(high.column - low.column) as u32 + 1,
                None => position.len() as u32,
            };
            let mut all_lengths = vec![Vec::new()];
            for run in &rule.runs {
                let lengths = *run.lengths.start()..=longest().min(*run.lengths.end());
                let longer = |known: &Vec<u32>| -> Vec<_> {
                    lengths.clone().map(|length| [&known[..], &[length]].concat()).collect()
                };
                all_lengths = all_lengths.iter().flat_map(longer).collect();
            }
            for lengths in all_lengths {
                let terms = expanded(&rule.left, &lengths);
                let mut sites = Vec::new();
                if self.layout.grid().is_none() {
                    self.paths(&mut Vec::new(), &terms, position, &mut sites);
                } else {
                    let margin =
                        terms.iter().take_while(|(term, _)| term.accepts_no_cell()).count();
                    let spots = match terms.first() {
                        Some((first, _)) if margin == 0 => self.beginnings(position, rule, first),
                        _ => {
                            let ((low, high), margin) =
                                (corners(), Spot::new(1, 1).times(margin as i32));
                            (low - margin).to(high + margin).collect()
                        }
                    };
                    for &side in &rule.directions {
                        sites.extend(spots.iter().map(|&spot| Site::Line(side, spot)));
                    }
                }
                let attempt = |site| Attempt { rule: index, site, lengths: lengths.clone() };
                attempts.extend(sites.into_iter().map(attempt));
            }
        }
        attempts.sort_unstable();
        attempts.dedup();
        attempts
    }

    /// The places of the cells that pass the `first` term of `rule` in some direction.
    fn beginnings(&self, position: &[Content], rule: &Rule, first: &Term) -> Vec<Spot> {
        // A large board has few kinds of cell, and each kind is tested once.
        let mut tested = Vec::new();
        let may_begin = |&cell: &CellId| {
            let kind = (position[cell.index()], self.layout.terrain[cell.index()]);
            if let Some(&(_, passes)) = tested.iter().find(|(known, _)| *known == kind) {
                return passes;
            }
            let passes = match rule.shape_path {
                Some(_) => matches!(kind.0, Content::Anchor(_)),
                None => rule
                    .directions
                    .iter()
                    .any(|&side| self.passes(position, Some(cell), first, side)),
            };
            tested.push((kind, passes));
            passes
        };
        self.layout.cells().filter(may_begin).map(|cell| self.layout.spot(cell)).collect()
    }

    /// Adds the paths that go on from `path`, and whose vertices pass the `terms`.
    fn paths(
        &self,
        path: &mut Vec<CellId>,
        terms: &[(&Term, bool)],
        position: &[Content],
        sites: &mut Vec<Site>,
    ) {
        let Geometry::Graph(graph) = &self.layout.geometry else { return };
        let Some(&(term, _)) = terms.get(path.len()) else {
            return sites.push(Site::Path(path.clone()));
        };
        let next: Vec<_> = match path.last() {
            Some(last) => graph.neighbours[last.index()].iter().map(|&(other, _)| other).collect(),
            None => self.layout.cells().collect(),
        };
        for vertex in next {
            if !path.contains(&vertex) && self.passes(position, Some(vertex), term, EAST) {
                path.push(vertex);
                self.paths(path, terms, position, sites);
                path.pop();
            }
        }
    }

    fn passes(&self, position: &[Content], cell: Option<CellId>, term: &Term, side: Side) -> bool {
        cell.map_or(term.accepts_no_cell(), |cell| {
            let (content, terrain) = (position[cell.index()], self.layout.terrain[cell.index()]);
            self.rules.vocabulary.accepts(term, side, content.word(), terrain)
        })
    }

    fn allowed<'r>(rule: &Rule, attempt: &Attempt) -> Result<(), Mismatch<'r>> {
        if !rule.directions.contains(&attempt.site.side()) {
            Err(Mismatch::Other("the rule does not apply in this direction"))
        } else if rule.runs.iter().zip(&attempt.lengths).any(|(run, n)| !run.lengths.contains(n)) {
            Err(Mismatch::Other("the rule allows no run of this length"))
        } else {
            Ok(())
        }
    }

    /// The cells of the line, if they pass the left side.
    fn matched<'r>(
        &self,
        position: &[Content],
        rule: &'r Rule,
        attempt: &Attempt,
    ) -> Result<Vec<Option<CellId>>, Mismatch<'r>> {
        Self::allowed(rule, attempt)?;
        let terms = expanded(&rule.left, &attempt.lengths);
        let line: Vec<_> = match (&attempt.site, &self.layout.geometry) {
            (&Site::Line(side, first), Geometry::Grid(_)) => {
                let spot = |index| first + Grid::Square.step(side).times(index as i32);
                (0..terms.len()).map(|index| self.layout.cell_at(spot(index))).collect()
            }
            (Site::Path(path), Geometry::Graph(graph)) => {
                let is_joined = |ends: &[CellId]| {
                    graph.neighbours[ends[0].index()].iter().any(|&(other, edge)| {
                        let colour = &graph.edges[edge].1;
                        other == ends[1]
                            && rule.colours.as_ref().is_none_or(|it| it.contains(colour))
                    })
                };
                if path.len() != terms.len() {
                    return Err(Mismatch::Other("the path is not as long as the rule"));
                } else if (0..path.len()).any(|index| path[..index].contains(&path[index])) {
                    return Err(Mismatch::Other("the path visits a vertex twice"));
                } else if !path.windows(2).all(is_joined) {
                    return Err(Mismatch::Other(
                        "no edge that the rule may use joins these vertices",
                    ));
                }
                path.iter().copied().map(Some).collect()
            }
            _ => return Err(Mismatch::Other("it is no line of this board")),
        };
        for (&cell, &(term, in_run)) in line.iter().zip(&terms) {
            if in_run && cell.is_none() || !self.passes(position, cell, term, attempt.site.side()) {
                return Err(Mismatch::Term(cell, term));
            }
        }
        match line.iter().any(Option::is_some) {
            true => Ok(line),
            false => Err(Mismatch::Other("the line is off the board")),
        }
    }

    /// One application of one rule.
    fn apply<'r>(
        &self,
        before: &[Content],
        rule: &'r Rule,
        attempt: &Attempt,
    ) -> Result<Position, Mismatch<'r>> {
        if let Some(path) = rule.shape_path {
            return self.slide(before, rule, path, attempt);
        }
        let line = self.matched(before, rule, attempt)?;
        let (terms, outputs) =
            (expanded(&rule.left, &attempt.lengths), expanded(&rule.right, &attempt.lengths));
        let word_at =
            |index: usize| line[index].filter(|cell| before[cell.index()].word().is_some());
        let immovable = || Mismatch::Other("it would change a shape, or a place that is no cell");
        let mut after = before.to_vec();
        for (index, (output, _)) in outputs.iter().enumerate() {
            let content = match output {
                Output::Keep => continue,
                Output::Put(word) => {
                    Content::Word(self.rules.vocabulary.facing(*word, attempt.site.side()))
                }
                Output::Carry(text) => {
                    let is_same = |(other, _): &&(&Output, bool)| matches!(other, Output::Carry(it) if it == text);
                    let earlier = outputs[..index].iter().filter(is_same).count();
                    let sources: Vec<_> =
                        (0..terms.len()).filter(|&at| terms[at].0.content_text() == text).collect();
                    let source = sources[earlier.min(sources.len() - 1)];
                    if source == index {
                        continue;
                    }
                    before[word_at(source).ok_or_else(immovable)?.index()]
                }
            };
            after[word_at(index).ok_or_else(immovable)?.index()] = content;
        }
        if after == before { Err(Mismatch::Other("it changes nothing")) } else { Ok(after) }
    }

    /// Lifts a shape off the board, moves it a step at a time, and puts it down.
    fn slide<'r>(
        &self,
        before: &[Content],
        rule: &'r Rule,
        path: usize,
        attempt: &Attempt,
    ) -> Result<Position, Mismatch<'r>> {
        Self::allowed(rule, attempt)?;
        let (layout, no_shape) =
            (self.layout, Mismatch::Other("no shape that the rule moves has its first cell there"));
        let Site::Line(side, anchor) = attempt.site else {
            return Err(no_shape);
        };
        let Some(Content::Anchor(id)) = layout.cell_at(anchor).map(|cell| before[cell.index()])
        else {
            return Err(no_shape);
        };
        let (kind, step) = (layout.kind(id), Grid::Square.step(side));
        let (low, high) = bounds(kind.offsets.iter().copied());
        let (height, width) = (high.row - low.row, high.column - low.column);
        if !rule.left[0].each.content.words.contains(&kind.words[0]) {
            return Err(no_shape);
        } else if kind.is_fixed {
            return Err(Mismatch::Other("this shape is fixed"));
        } else if rule.is_lengthwise
            && if step.row == 0 { width <= height } else { height <= width }
        {
            return Err(Mismatch::Other("this shape moves only lengthwise"));
        }
        let (mut after, mut spots) =
            (before.to_vec(), Vec::from_iter(kind.offsets.iter().map(|&it| anchor + it)));
        for cell in spots.iter().filter_map(|&spot| layout.cell_at(spot)) {
            after[cell.index()] = Content::Word(self.rules.vocabulary.empty);
        }
        let entered = |spots: &[Spot]| -> Vec<_> {
            let ahead = spots.iter().map(|&spot| spot + step).filter(|it| !spots.contains(it));
            ahead.map(|spot| layout.cell_at(spot)).collect()
        };
        for (term, _) in expanded(&rule.left[1..=path], &attempt.lengths) {
            if let Some(cell) =
                entered(&spots).into_iter().find(|&it| !self.passes(&after, it, term, side))
            {
                return Err(Mismatch::Term(cell, term));
            }
            spots.iter_mut().for_each(|spot| *spot = *spot + step);
        }
        if let Some(stop) = rule.left.get(path + 1)
            && !entered(&spots).into_iter().any(|cell| self.passes(&after, cell, &stop.each, side))
        {
            return Err(Mismatch::Other("nothing stops the shape there"));
        }
        for (index, cell) in spots.iter().filter_map(|&spot| layout.cell_at(spot)).enumerate() {
            after[cell.index()] = if index == 0 { Content::Anchor(id) } else { Content::Body };
        }
        if after == before { Err(Mismatch::Other("it changes nothing")) } else { Ok(after) }
    }

    fn explain(&self, position: &[Content], rule: &Rule, mismatch: Mismatch<'_>) -> Refusal {
        Refusal::Illegal(match mismatch {
            Mismatch::Other(why) => why.to_owned(),
            Mismatch::Term(None, term) => {
                format!("`{}` needs `{}` at a place that is no cell", rule.name, term.text)
            }
            Mismatch::Term(Some(cell), term) => {
                let word = &notation::words(self.rules, self.layout, position)[cell.index()];
                let cell = self.layout.cell_name(cell);
                format!("`{}` needs `{}` at {cell}, which holds `{word}`", rule.name, term.text)
            }
        })
    }
}
