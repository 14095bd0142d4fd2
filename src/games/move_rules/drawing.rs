//! Pictures of boards, and the handles by which a page plays them.

use std::collections::{BTreeMap, BTreeSet};

use super::BoardGame;
use super::layout::{CellId, Content, Geometry, Graph, GridCells, KindId};
use super::measure::Journey;
use super::notation::{Attempt, Site};
use super::style::{self, Figure, Style};
use super::vocabulary::WordId;
use crate::model::board::drawing::{CELL, RULING, SHADE, add_names, centre, square};
use crate::model::board::{Grid, Side, Spot};
use crate::model::condition::Condition;
use crate::model::guarded::GuardedSystem;
use crate::model::moves::{Move, Successors, TransitionSystem};
use crate::model::picture::{
    Colour, Drawing, DrawnGraph, Link, Look, Node, Picture, Placement, Point, Shape, pen, point,
};
use crate::model::scene::{
    Area, ConditionalDrawing, ConditionalGraph, ConditionalHandle, Handle, Scene, SystemScene,
    SystemView,
};

/// The space between a piece and the sides of its cells.
const INSET: f64 = 4.0;

pub(super) fn draw(game: &BoardGame, state: &[u64]) -> Drawing {
    conditional(game).at(&|proposition| game.is_true(state, proposition))
}

fn conditional(game: &BoardGame) -> ConditionalDrawing {
    match &game.layout.geometry {
        Geometry::Grid(grid) => ConditionalDrawing::Picture(picture(game, grid, &[])),
        Geometry::Graph(graph) => ConditionalDrawing::Graph(drawn_graph(game, graph)),
    }
}

/// Each content that `cell` may hold, with the condition on states under which it does.
fn cases(game: &BoardGame, cell: CellId) -> impl Iterator<Item = (Condition, Content)> {
    game.domain(cell).iter().map(move |&content| (game.lowered(&cell.holds(content)), content))
}

/// The spots of a shape whose first cell is `anchor`, in reading order.
fn spots_of(game: &BoardGame, kind: KindId, anchor: CellId) -> Vec<Spot> {
    game.layout.kind(kind).offsets.iter().map(|&way| game.layout.spot(anchor) + way).collect()
}

/// `agent_ports` has the name and the cell of each port by which the player comes and goes.
pub(super) fn picture(
    game: &BoardGame,
    grid: &GridCells,
    agent_ports: &[(&str, CellId)],
) -> Vec<(Condition, Shape)> {
    let (rules, layout) = (&game.rules, &game.layout);
    let of_word = |spot, word: WordId, is_terrain: bool| {
        let style = rules.styles.of(word);
        let figure = figure(spot, style, if is_terrain { 0.5 } else { 0.0 });
        figure.into_iter().chain(letter(spot, style, rules.vocabulary.spelling(word)))
    };
    let (mut below, mut above) = (Picture::default(), Picture::default());
    below.0.extend(grid.spots.iter().map(|&spot| square(spot, Colour::WHITE)));
    for (&spot, terrain) in grid.spots.iter().zip(&layout.terrain) {
        below.0.extend(terrain.iter().flat_map(|&word| of_word(spot, word, true)));
    }
    let (mut words, mut pieces) = (Vec::new(), Vec::new());
    for (cell, &spot) in layout.cells().zip(&grid.spots) {
        for (condition, content) in cases(game, cell) {
            let shown = |shape| (condition.clone(), shape);
            match content {
                Content::Word(word) => words.extend(of_word(spot, word, false).map(shown)),
                Content::Anchor(id) => {
                    let (kind, mut piece) = (layout.kind(id), Picture::default());
                    let mut style = rules.styles.of(kind.words[0]);
                    style.colour = if kind.is_fixed { SHADE } else { style.colour };
                    // Pieces that are alike swap their letters as they pass each other.
                    style.has_letter &= kind.words.len() == 1;
                    add_shape(&mut piece, &spots_of(game, id, cell), style.colour);
                    piece.0.extend(letter(spot, style, rules.vocabulary.spelling(kind.words[0])));
                    pieces.extend(piece.0.into_iter().map(shown));
                }
                Content::Body => {}
            }
        }
    }
    for side in whole_board_moves(game).map(|(_, side)| side).collect::<BTreeSet<_>>() {
        above.add(arrow(button(grid, side), side, Colour::GREY));
    }
    annotate(game, grid, agent_ports, &mut above);
    let always = |picture: Picture| picture.0.into_iter().map(|it| (Condition::truth(true), it));
    always(below).chain(words).chain(pieces).chain(always(above)).collect()
}

fn arrow(centre: Point, side: Side, colour: Colour) -> Shape {
    let ahead = self::centre(Grid::Square.step(side)) * 0.26;
    let corners =
        vec![centre + ahead, centre - ahead + ahead.left(), centre - ahead - ahead.left()];
    Shape::Polygon { corners, fill: Some(colour), pen: None }
}

/// A terrain is drawn larger by `growth` of the inset, so that it shows round what stands on it.
fn figure(spot: Spot, Style { figure, colour, .. }: Style, growth: f64) -> Option<Shape> {
    let (centre, radius) = (centre(spot), CELL / 2.0 - INSET * (1.25 - 1.5 * growth));
    let (fill, outline) = (Some(colour), Some(pen(Colour::INK, 1.0)));
    Some(match figure {
        Figure::Nothing => return None,
        Figure::Fill => Shape::Rectangle {
            centre,
            size: point(CELL, CELL),
            rounding: 0.0,
            fill,
            pen: Some(RULING),
        },
        Figure::Square => Shape::Rectangle {
            centre,
            size: point(2.0, 2.0) * radius,
            rounding: 3.0,
            fill,
            pen: outline,
        },
        Figure::Disc => Shape::Circle { centre, radius, fill, pen: outline },
        Figure::Ring => Shape::Circle { centre, radius, fill: None, pen: Some(pen(colour, 2.5)) },
        Figure::Diamond => {
            let corners =
                Spot::default().around().map(|way| centre + self::centre(way).unit() * radius);
            Shape::Polygon { corners: corners.into(), fill, pen: outline }
        }
        Figure::Arrow(side) => arrow(centre, side, colour),
    })
}

fn letter(spot: Spot, style: Style, text: &str) -> Option<Shape> {
    let [_, red, green, blue] = style.colour.0.to_be_bytes().map(u32::from);
    let is_dark = 3 * red + 6 * green + blue < 1_100
        && !matches!(style.figure, Figure::Nothing | Figure::Ring);
    let colour = if is_dark { Colour::WHITE } else { Colour::INK };
    style.has_letter.then(|| Shape::fitted(centre(spot), text, 15.0, CELL - 3.0 * INSET, colour))
}

/// A piece as overlapping rectangles: first all a little larger in ink, which leaves an outline.
fn add_shape(picture: &mut Picture, spots: &[Spot], colour: Colour) {
    let has = |spot: Spot| spots.binary_search(&spot).is_ok();
    let mut blocks = Vec::new();
    for &spot in spots {
        let ways = [Spot::new(0, 1), Spot::new(1, 0), Spot::new(1, 1)];
        let inside: Vec<_> = ways.into_iter().filter(|&way| spot.to(spot + way).all(has)).collect();
        blocks.extend(inside.into_iter().map(|way| (spot, way)));
    }
    if blocks.is_empty() {
        blocks.push((spots[0], Spot::default()));
    }
    for (fill, inset) in [(Colour::INK, INSET - 1.0), (colour, INSET)] {
        for &(spot, way) in &blocks {
            let size = centre(way) + point(1.0, 1.0) * (CELL - 2.0 * inset);
            let centre = centre(spot) + centre(way) * 0.5;
            picture.add(Shape::Rectangle {
                centre,
                size,
                rounding: 9.0 - inset,
                fill: Some(fill),
                pen: None,
            });
        }
    }
}

/// Outlines the cells of each port, and writes the names of ports, cells and parts.
fn annotate(
    game: &BoardGame,
    grid: &GridCells,
    agent_ports: &[(&str, CellId)],
    picture: &mut Picture,
) {
    let signal_ports = game.interface.ports.iter();
    let cells =
        signal_ports.flat_map(|port| port.cells.iter().map(|&it| (port.name.text.as_str(), it)));
    let cells: Vec<_> = cells.chain(agent_ports.iter().copied()).collect();
    let ports: BTreeSet<_> = cells.iter().map(|&(name, _)| name).collect();
    let mut labels = grid.board.labels();
    labels.retain(|_, name| !ports.contains(name));
    for (name, cell) in cells {
        let spot = grid.spots[cell.index()];
        let (size, pen) = (point(CELL - 2.0, CELL - 2.0), Some(pen(Colour::BLUE, 1.6)));
        picture.add(Shape::Rectangle {
            centre: centre(spot),
            size,
            rounding: 0.0,
            fill: None,
            pen,
        });
        labels.insert(spot, name);
    }
    add_names(picture, &grid.board, labels, &ports);
}

fn drawn_graph(game: &BoardGame, graph: &Graph) -> ConditionalGraph {
    let (rules, words) = (&game.rules, &game.rules.vocabulary);
    let node = |cell: CellId, word: WordId| {
        let mut label = graph.vertices[cell.index()].clone();
        let ports = game.interface.ports.iter().filter(|port| port.cells.contains(&cell));
        let notes = ports
            .map(|port| port.name.text.as_str())
            .filter(|&name| name != graph.vertices[cell.index()]);
        let notes: Vec<_> =
            notes.chain(game.layout.terrain[cell.index()].map(|it| words.spelling(it))).collect();
        if !notes.is_empty() {
            label += &format!(" ({})", notes.join(", "));
        }
        let look = Look::Disc(11.0, rules.styles.of(word).colour);
        Node { lines: vec![label.as_str().into()], look, at: graph.places[cell.index()] }
    };
    let colours: BTreeSet<_> = graph.edges.iter().map(|(_, colour)| colour.as_str()).collect();
    let link = |([from, to], name): &([CellId; 2], String)| {
        let default =
            || style::default_colour(colours.iter().take_while(|&&it| it != name.as_str()).count());
        let pen = match name.is_empty() {
            true => pen(Colour::GREY, 1.6),
            false => pen(style::colour(name).unwrap_or_else(|_| default()), 3.0),
        };
        Link {
            from: from.index(),
            to: to.index(),
            label: String::new(),
            pens: [pen; 2],
            heads: [false; 2],
        }
    };
    let nodes = game.layout.cells().map(|cell| node(cell, words.empty)).collect();
    let links = graph.edges.iter().map(link).collect();
    let mut drawn = ConditionalGraph::new(DrawnGraph { nodes, links, placement: Placement::Free });
    for (cell, looks) in game.layout.cells().zip(&mut drawn.nodes) {
        let look = |content: Content| node(cell, content.word().unwrap_or(words.empty));
        looks.extend(cases(game, cell).map(|(condition, content)| (condition, look(content))));
    }
    drawn
}

/// The attempts that apply a rule everywhere, by their numbers, each with its direction.
fn whole_board_moves(game: &BoardGame) -> impl Iterator<Item = (usize, Side)> {
    let side = |(index, attempt): (usize, &Attempt)| match attempt.site {
        Site::Everywhere(side) => Some((index, side)),
        _ => None,
    };
    game.attempts.iter().enumerate().filter_map(side)
}

/// Where the arrow stands that moves the whole board towards `side`.
fn button(grid: &GridCells, side: Side) -> Point {
    let (middle, way) = (centre(grid.board.last()) * 0.5, centre(Grid::Square.step(side)).unit());
    middle + point(way.x * (middle.x + CELL), way.y * (middle.y + CELL))
}

/// The cell of the piece that makes an attempt; `None` for a move of the whole board.
fn first_cell(game: &BoardGame, attempt: &Attempt) -> Option<CellId> {
    match &attempt.site {
        Site::Line(side, spot) => (0..)
            .take(game.rules.moves[attempt.rule].left.len() + 1)
            .find_map(|it| game.layout.cell_at(*spot + Grid::Square.step(*side).times(it))),
        Site::Path(path) => Some(path[0]),
        Site::Everywhere(_) => None,
    }
}

/// The cells of the piece at `first`, which holds `content`, and those that its front goes to.
fn clicked_cells(
    game: &BoardGame,
    attempt: &Attempt,
    first: CellId,
    content: Option<Content>,
) -> Vec<CellId> {
    let (layout, journey) = (&game.layout, Journey::of(attempt, &game.rules, &game.layout));
    let Some(Content::Anchor(kind)) = content else {
        return [first]
            .into_iter()
            .chain(journey.map(|it| it.to).filter(|&to| to != first))
            .collect();
    };
    let (spots, step) = (spots_of(game, kind, first), Grid::Square.step(attempt.site.side()));
    let way = journey.map_or(Spot::default(), |it| step.times(it.cells as i32));
    let front = spots.iter().filter(|&&spot| !spots.contains(&(spot + step)));
    let ends = front.map(|&spot| spot + way).filter(|end| !spots.contains(end));
    spots.iter().copied().chain(ends).filter_map(|spot| layout.cell_at(spot)).collect()
}

fn handle(game: &BoardGame, cell: CellId, moves: Vec<Move>) -> Handle {
    let area = match game.layout.grid() {
        Some(_) => {
            Area::Rectangle { centre: centre(game.layout.spot(cell)), size: point(CELL, CELL) }
        }
        None => Area::Node(cell.index()),
    };
    Handle { name: game.layout.cell_name(cell), area, moves }
}

/// `system` is that of `game`, so that action `i` is attempt `i`.
pub(super) fn system_scene(game: &BoardGame, system: &GuardedSystem) -> SystemScene {
    let (words, mut by_cell) = (&game.rules.vocabulary, BTreeMap::<CellId, Vec<Move>>::new());
    for ((number, attempt), action) in (0..).zip(&game.attempts).zip(&system.actions) {
        let Some(first) = first_cell(game, attempt) else { continue };
        let required = action.guard.conjuncts();
        let content = cases(game, first).find(|case| required.contains(&&case.0)).map(|it| it.1);
        for cell in clicked_cells(game, attempt, first, content) {
            by_cell.entry(cell).or_default().push(number);
        }
    }
    let conditional_handle = |(cell, moves): (CellId, Vec<Move>)| ConditionalHandle {
        is_occupied: game.lowered(&cell.holds(Content::Word(words.empty)).negated()),
        ..handle(game, cell, moves).into()
    };
    let handles = by_cell.into_iter().map(conditional_handle).collect();
    let mut facts = Vec::new();
    for cell in game.layout.cells() {
        for (condition, content) in cases(game, cell) {
            let Condition::Proposition(proposition) = condition else { continue };
            let word = content.word().map(|word| format!("`{}`", words.spelling(word)));
            let (cell, held) = (game.layout.cell_name(cell), word.as_deref().unwrap_or("a shape"));
            facts.push((proposition, format!("{cell} holds {held}")));
        }
    }
    let views = vec![SystemView { name: String::new(), drawing: conditional(game), handles }];
    SystemScene { views, facts, violations: Vec::new() }
}

/// Of the illegal moves, a piece offers one for each rule and direction.
pub(super) fn scene(game: &BoardGame, state: &[u64]) -> Scene {
    let (layout, position, mut successors) =
        (&game.layout, game.position(state), Successors::default());
    game.moves(state, &mut successors);
    let index_of = |action: Move| action as usize / game.moves_per_attempt;
    let legal: BTreeMap<_, _> =
        successors.iter().map(|(action, _)| (index_of(action), action)).collect();
    let offered = |index: usize| {
        legal.get(&index).copied().unwrap_or((index * game.moves_per_attempt) as Move)
    };
    let mut tried: BTreeSet<_> =
        legal.keys().map(|&it| (game.attempts[it].rule, &game.attempts[it].site)).collect();
    let mut by_cell: BTreeMap<CellId, Vec<Move>> = BTreeMap::new();
    for (index, attempt) in game.attempts.iter().enumerate() {
        let (rule, side) = (&game.rules.moves[attempt.rule], attempt.site.side());
        let Some(first) = first_cell(game, attempt) else { continue };
        let is_there = match position[first.index()] {
            Content::Word(word) => game.rules.vocabulary.accepts(
                &rule.left[0].each,
                side,
                Some(word),
                layout.terrain[first.index()],
            ),
            content => content != Content::Body && rule.shape_path.is_some(),
        };
        if !(legal.contains_key(&index) || is_there && tried.insert((attempt.rule, &attempt.site)))
        {
            continue;
        }
        for cell in clicked_cells(game, attempt, first, Some(position[first.index()])) {
            by_cell.entry(cell).or_default().push(offered(index));
        }
    }
    let mut handles: Vec<_> =
        by_cell.into_iter().map(|(cell, moves)| handle(game, cell, moves)).collect();
    for side in 0..4 {
        let moves: Vec<_> =
            whole_board_moves(game).filter(|it| it.1 == side).map(|it| offered(it.0)).collect();
        if let Some(grid) = layout.grid().filter(|_| !moves.is_empty()) {
            let area = Area::Rectangle { centre: button(grid, side), size: point(CELL, CELL) };
            handles.push(Handle { name: Grid::Square.side_name(side).into(), area, moves });
        }
    }
    Scene { drawing: draw(game, state), handles }
}
