//! A board for the terminal, in the signs of its file, and as a picture.

use std::collections::BTreeMap;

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
        draw_piece(&mut picture, centre(&setup.board, square), piece);
    }
    picture
}

/// Pieces outside a port stand in a row beyond its name.
pub(super) fn scene(play: &Play, state: &[u64]) -> Scene {
    let Setup { board, ports, .. } = &*play.setup;
    let mut picture = bare(&play.setup);
    let (corner, size) = picture.bounds();
    for (row, line) in legend().iter().enumerate() {
        let below = corner + point(size.x / 2.0, size.y + SQUARE + 14.0 + 16.0 * row as f64);
        picture.add(Shape::text(below, line, 12.0, Colour::GREY));
    }
    let mut queued = vec![0.0; ports.len()];
    let beyond = |port: usize, place: f64| {
        let way = heading(board.outward(ports[port].square).expect("a port is on the edge"));
        centre(board, ports[port].square) + (way * 2.1 + way.left() * (0.8 * place)) * SQUARE
    };
    for (slot, at) in play.slots.pieces(state) {
        match at {
            Location::Square(square) => draw_piece(&mut picture, centre(board, square), slot.piece),
            Location::Outside(port) => {
                draw_piece(&mut picture, beyond(port, queued[port]), slot.piece);
                queued[port] += 1.0;
            }
            Location::Captured => {}
        }
    }
    let mut touching = BTreeMap::<usize, Vec<Move>>::new();
    for action in play.candidates(state) {
        let (slot, to) = decode(action);
        for end in [play.slots.get(state, slot), to] {
            touching.entry(end).or_default().push(action);
        }
    }
    let handle = |(number, moves)| {
        let (name, centre) = match play.slots.location(number) {
            Location::Outside(port) => (ports[port].name.clone(), beyond(port, 0.0)),
            _ => (board.name(number), centre(board, number)),
        };
        Handle { name, area: Area::Rectangle { centre, size: point(SQUARE, SQUARE) }, moves }
    };
    Scene {
        drawing: Drawing::Picture(picture),
        handles: touching.into_iter().map(handle).collect(),
    }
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

fn centre(board: &TerrainMap, square: usize) -> Point {
    let ((file, rank), strip) = (board.coordinates(square), strip(board));
    point((rank / strip * (board.width + 2) + file) as f64, -((rank % strip) as f64)) * SQUARE
}

fn heading((right, up): (isize, isize)) -> Point {
    point(right as f64, -up as f64)
}

/// The board without its pieces.
fn bare(setup: &Setup) -> Picture {
    let board = &setup.board;
    let mut picture = Picture::default();
    for (square, &terrain) in board.squares.iter().enumerate() {
        draw_square(&mut picture, centre(board, square), terrain);
    }
    for port in &setup.ports {
        let outward = board.outward(port.square).expect("a port is on the edge of the board");
        let way = heading(outward);
        let across = way.left() * (SQUARE / 2.0);
        let edge = centre(board, port.square) + way * (SQUARE / 2.0);
        picture.add(Shape::line(edge - across, edge + across, pen(Colour::BLUE, 4.0)));
        // The name stands beyond the numbers of the ranks and the letters of the files.
        let width = Label::from(port.name.as_str()).width(15.0);
        let reach = if outward.1 == 0 { width / 2.0 + 22.0 } else { 27.0 };
        picture.add(Shape::text(edge + way * reach, &port.name, 15.0, Colour::BLUE));
    }
    let mut label = |square: usize, way: (isize, isize), text: &str| {
        let at = centre(board, square) + heading(way) * (SQUARE * 0.85);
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
