//! A board for the terminal, in the signs of its file, and as a picture.

use std::collections::BTreeMap;
use std::ops::Range;

use super::animals::{self, Piece};
use super::board::{Terrain, TerrainMap, file_name};
use super::play::Play;
use super::position::{Location, decode};
use super::setup::Setup;
use crate::model::moves::Move;
use crate::model::picture::{
    Colour, Drawing, Label, Picture, Point, SMALL_TEXT, Shape, pen, point,
};
use crate::model::scene::{Area, Handle, Scene};
use crate::model::two_player::{GameInstance, Player};

const SQUARE: f64 = 34.0;
const LAND: Colour = Colour(0xfbf6e9);
const WATER: Colour = Colour(0xb6d7f2);
const GRID: Colour = Colour(0xc3c9d0);

/// A board that is much taller than wide is cut into strips of about this many ranks.
const STRIP: usize = 24;
/// The strips of a chain are this many squares farther apart, to leave room for the names of its parts.
const PART_NAMES: usize = 5;

pub(super) fn text(setup: &Setup, pieces: impl Iterator<Item = (Piece, Location)>) -> String {
    let Setup { board, ports, .. } = setup;
    let mut signs: Vec<char> = board.squares.iter().map(|terrain| terrain.sign()).collect();
    let mut outside = vec![String::new(); ports.len()];
    for (piece, at) in pieces {
        match at {
            Location::Square(square) => signs[square] = piece.letter(),
            Location::Outside(port) => outside[port].extend([' ', piece.letter()]),
            Location::Captured => {}
        }
    }
    let (margin, cell) = (board.height().to_string().len(), file_name(board.width - 1).len());
    let mut lines = Vec::new();
    for (rank, row) in signs.chunks(board.width).enumerate().rev() {
        let mut line = format!("{:>margin$} ", rank + 1);
        line.extend(row.iter().map(|sign| format!(" {sign:>cell$}")));
        for (port, pieces) in ports.iter().zip(&outside) {
            if board.coordinates(port.square).1 == rank {
                let colon = if pieces.is_empty() { "" } else { ", outside:" };
                line += &format!("   {} at {}{colon}{pieces}", port.name, board.name(port.square));
            }
        }
        lines.push(line);
    }
    let files = (0..board.width).map(|file| format!(" {:>cell$}", file_name(file)));
    lines.push(format!("{:margin$} {}", "", files.collect::<String>()));
    lines.join("\n")
}

pub(super) fn picture(setup: &Setup) -> Picture {
    let mut picture = bare(setup);
    for &(square, piece) in &setup.pieces {
        draw_piece(&mut picture, centre(setup, square), piece);
    }
    picture
}

/// Pieces outside a port stand in a row beyond its name.
pub(super) fn scene(play: &Play, state: &[u64]) -> Scene {
    let setup @ Setup { board, ports, parts, .. } = &*play.setup;
    let mut picture = bare(setup);
    let (corner, size) = picture.bounds();
    for (row, line) in legend().iter().enumerate() {
        let below = corner + point(size.x / 2.0, size.y + SQUARE + 14.0 + 20.0 * row as f64);
        picture.add(Shape::text(below, line, 12.0, Colour::GREY));
    }
    let mut queued = vec![0.0; ports.len()];
    let beyond = |port: usize, place: f64| {
        let way = heading(board.outward(ports[port].square).expect("a port is on the edge"));
        centre(setup, ports[port].square) + (way * 2.1 + way.left() * (0.8 * place)) * SQUARE
    };
    for (slot, at) in play.slots.pieces(state) {
        match at {
            Location::Square(square) => draw_piece(&mut picture, centre(setup, square), slot.piece),
            Location::Outside(port) => {
                draw_piece(&mut picture, beyond(port, queued[port]), slot.piece);
                queued[port] += 1.0;
            }
            Location::Captured => {}
        }
    }
    let mut touching = BTreeMap::<usize, Vec<Move>>::new();
    let mut within = vec![Vec::new(); parts.len()];
    for action in play.candidates(state) {
        let (slot, to) = decode(action);
        if let Location::Square(square) = play.slots.location(to)
            && let Some(part) = parts.iter().position(|it| it.1.contains(&(square / board.width)))
        {
            within[part].push(action);
        }
        for end in [play.slots.get(state, slot), to] {
            touching.entry(end).or_default().push(action);
        }
    }
    let handle = |(number, moves)| {
        let (name, centre) = match play.slots.location(number) {
            Location::Outside(port) => (ports[port].name.clone(), beyond(port, 0.0)),
            _ => (board.name(number), centre(setup, number)),
        };
        Handle { name, area: Area::Rectangle { centre, size: point(SQUARE, SQUARE) }, moves }
    };
    let mut handles: Vec<_> = touching.into_iter().map(handle).collect();
    // The line beside a part has the moves that end in the part, and so lights up with them.
    for ((name, ranks), moves) in parts.iter().zip(within) {
        handles.extend(lines_beside(setup, ranks).into_iter().map(|[bottom, top]| {
            let (centre, size) = ((bottom + top) * 0.5, point(10.0, bottom.y - top.y));
            Handle {
                name: name.clone(),
                area: Area::Rectangle { centre, size },
                moves: moves.clone(),
            }
        }));
    }
    Scene { drawing: Drawing::Picture(picture), handles }
}

/// What the signs of a picture stand for.
pub(super) fn legend() -> Vec<String> {
    let ranks: Vec<_> =
        animals::RANKS.map(|rank| format!("{rank} {}", animals::name(rank))).collect();
    let lines = ranks.chunks(4).map(|ranks| ranks.join(", "));
    lines.chain(["T trap, D den, blue water".into()]).collect()
}

fn colour(player: Player) -> Colour {
    [Colour::RED, Colour::INK][player as usize]
}

/// The ranks in one strip.
fn strip(board: &TerrainMap) -> usize {
    let height = board.height();
    height.div_ceil(if height > 3 * board.width { height.div_ceil(STRIP) } else { 1 })
}

fn centre(Setup { board, parts, .. }: &Setup, square: usize) -> Point {
    let ((file, rank), strip) = (board.coordinates(square), strip(board));
    let pitch = board.width + if parts.is_empty() { 2 } else { 2 + PART_NAMES };
    point((rank / strip * pitch + file) as f64, -((rank % strip) as f64)) * SQUARE
}

/// The ends of a line along the right of these ranks, for each strip that has some of them.
fn lines_beside(setup: &Setup, ranks: &Range<usize>) -> Vec<[Point; 2]> {
    let end = |rank: usize, down: f64| {
        centre(setup, (rank + 1) * setup.board.width - 1) + point(0.75, down) * SQUARE
    };
    let ranks = Vec::from_iter(ranks.clone());
    let runs = ranks.chunk_by(|_, next| next % strip(&setup.board) > 0);
    runs.map(|run| [end(run[0], 0.5), end(run[run.len() - 1], -0.5)]).collect()
}

fn heading((right, up): (isize, isize)) -> Point {
    point(right as f64, -up as f64)
}

/// The board without its pieces.
fn bare(setup: &Setup) -> Picture {
    let board = &setup.board;
    let mut picture = Picture::default();
    for (square, &terrain) in board.squares.iter().enumerate() {
        draw_square(&mut picture, centre(setup, square), terrain);
    }
    for (name, ranks) in &setup.parts {
        for [bottom, top] in lines_beside(setup, ranks) {
            picture.add(Shape::line(bottom, top, pen(Colour::GREY, 1.2)));
            // The gap leaves room for a page to enlarge the name.
            let aside = point(0.75 * Label::from(name.as_str()).width(SMALL_TEXT) + 6.0, 0.0);
            picture.add(Shape::text((bottom + top) * 0.5 + aside, name, SMALL_TEXT, Colour::INK));
        }
    }
    for port in &setup.ports {
        let outward = board.outward(port.square).expect("a port is on the edge of the board");
        let way = heading(outward);
        let across = way.left() * (SQUARE / 2.0);
        let edge = centre(setup, port.square) + way * (SQUARE / 2.0);
        picture.add(Shape::line(edge - across, edge + across, pen(Colour::BLUE, 4.0)));
        // The name stands beyond the numbers of the ranks and the letters of the files.
        let width = Label::from(port.name.as_str()).width(15.0);
        let reach = if outward.1 == 0 { width / 2.0 + 22.0 } else { 27.0 };
        picture.add(Shape::name(edge + way * reach, &port.name, 15.0, Colour::BLUE));
    }
    let mut label = |square: usize, way: (isize, isize), text: &str| {
        let at = centre(setup, square) + heading(way) * (SQUARE * 0.85);
        picture.add(Shape::text(at, text, SMALL_TEXT, Colour::GREY));
    };
    for rank in 0..board.height() {
        label(rank * board.width, (-1, 0), &(rank + 1).to_string());
        for file in (0..board.width).filter(|_| rank % strip(board) == 0) {
            label(rank * board.width + file, (0, -1), &file_name(file));
        }
    }
    picture
}

fn draw_square(picture: &mut Picture, centre: Point, terrain: Terrain) {
    let (fill, mark) = match terrain {
        Terrain::Wall => return,
        Terrain::Land => (LAND, None),
        Terrain::Water => (WATER, None),
        Terrain::Trap(owner) => {
            ([Colour(0xffd8d3), Colour(0xd5d9de)][owner as usize], Some(("T", colour(owner))))
        }
        Terrain::Den(owner) => (colour(owner), Some(("D", Colour::WHITE))),
    };
    let (size, pen) = (point(SQUARE, SQUARE), Some(pen(GRID, 1.0)));
    picture.add(Shape::Rectangle { centre, size, rounding: 0.0, fill: Some(fill), pen });
    if let Some((letter, colour)) = mark {
        picture.add(Shape::text(centre, letter, 15.0, colour));
    }
}

/// A disc with the rank on it, as in the thesis.
fn draw_piece(picture: &mut Picture, centre: Point, piece: Piece) {
    let fill = Some(colour(piece.owner));
    picture.add(Shape::Circle { centre, radius: SQUARE * 0.38, fill, pen: None });
    picture.add(Shape::text(centre, &piece.rank.to_string(), 16.0, Colour::WHITE));
}
