//! A board with its pieces and ports, as a file draws it or chains it together from parts.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::animals::{self, Piece, RAT};
use super::board::{Terrain, TerrainMap};
use crate::format::{Item, Place, Result, Table, Word, same_keyword};
use crate::model::parts::{Part, PartReader};

/// The last file is `zz`.
pub(crate) const MAX_WIDTH: usize = 702;
pub(crate) const MAX_SQUARES: usize = 500_000;
pub(crate) const MAX_PIECES: usize = 4096;
const MAX_PORTS: usize = 16;

const STANDARD: &str = "
    l . x @ x . t
    . h . x . c .
    r . p . w . e
    . ~ ~ . ~ ~ .
    . ~ ~ . ~ ~ .
    . ~ ~ . ~ ~ .
    E . W . P . R
    . C . + . H .
    T . + * + . L";

pub(super) struct Port {
    pub name: String,
    pub square: usize,
}

pub(super) struct Setup {
    pub board: TerrainMap,
    /// The square of each piece, and the piece.
    pub pieces: Vec<(usize, Piece)>,
    pub ports: Vec<Port>,
    /// The name of each part that a chain lists, and the ranks that it takes up.
    pub parts: Vec<(String, Range<usize>)>,
    /// The parts of a chain from the bottom up, none of them a chain itself.
    links: Vec<Arc<Setup>>,
}

impl Setup {
    pub fn read(file: &Table, reader: &mut PartReader<Self>) -> Result<Self> {
        if let Some(chain) = file.get("chain") {
            if let Some(item) = file.get("board").or(file.get("pieces")) {
                return Err(item.error("a `chain` has no board or pieces but those of its parts"));
            }
            return Self::read_chain(chain, file.require("ports")?, reader);
        }
        let written = file.require("board")?.word()?;
        let is = |name| same_keyword(name, &written.text);
        let named = is("standard") || is("empty");
        let mut setup = Self::drawn(if named { STANDARD } else { &written.text }, &written.place)?;
        if is("empty") {
            setup.pieces.clear();
        }
        for (square, item) in file.section("pieces")? {
            let (owner, Some(rank)) = animals::interface(Vec::new()).piece(item)? else {
                return Err(item.expected("a side and an animal, such as \"red wolf\""));
            };
            setup.put(setup.square(square)?, Piece { owner, rank }, &square.place)?;
        }
        for (name, square) in file.section("ports")? {
            setup.add_port(name, setup.square(square.word()?)?, &square.place)?;
        }
        Ok(setup)
    }

    fn bare(board: TerrainMap) -> Self {
        Self { board, pieces: Vec::new(), ports: Vec::new(), parts: Vec::new(), links: Vec::new() }
    }

    fn drawn(picture: &str, place: &Place) -> Result<Self> {
        let lines = picture.lines().map(str::trim).filter(|line| !line.is_empty());
        let signs = |line: &str| line.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>();
        let width = lines.clone().next().map_or(0, |line| signs(line).len());
        let height = lines.clone().count();
        check_size(width, height, place)?;
        let mut setup =
            Self::bare(TerrainMap { width, squares: vec![Terrain::Land; width * height] });
        for (line, rank) in lines.zip((0..height).rev()) {
            let row = signs(line);
            if row.len() != width {
                let message =
                    format!("this row has {} squares, and the first has {width}", row.len());
                return Err(place.narrowed(line).error(message));
            }
            for (square, sign) in (rank * width..).zip(row) {
                if let Some(terrain) = Terrain::from_sign(sign) {
                    setup.board.squares[square] = terrain;
                } else if let Some(piece) = Piece::from_letter(sign) {
                    setup.put(square, piece, place)?;
                } else {
                    let name = setup.board.name(square);
                    return Err(place.narrowed(line).error(format!("unknown sign `{sign}` on {name}")).help(
                        "squares are . ~ # + x * @, Red's pieces R C H W P T L E, and Black's the \
                         small letters; or the board is \"standard\" or \"empty\"",
                    ));
                }
            }
        }
        Ok(setup)
    }

    fn square(&self, word: &Word) -> Result<usize> {
        self.board.square(&word.text).map_err(|error| error.at(&word.place))
    }

    /// Why `piece` cannot begin on `square`, whatever else stands on the board.
    pub fn objection(&self, square: usize, piece: Piece) -> Option<&'static str> {
        match self.board.squares[square] {
            Terrain::Wall => Some("it is a wall"),
            Terrain::Water if piece.rank != RAT => Some("it is water, and only a rat can swim"),
            Terrain::Den(owner) if owner == piece.owner => Some("no piece enters its own den"),
            Terrain::Den(_) => Some("it is the enemy's den, so the game would be over"),
            _ => None,
        }
    }

    fn put(&mut self, square: usize, piece: Piece, place: &Place) -> Result<()> {
        let other = self.pieces.iter().find(|(taken, _)| *taken == square);
        let taken = other.map(|(_, other)| format!("a {} stands there", other.name()));
        if let Some(cause) = self.objection(square, piece).or(taken.as_deref()) {
            let (piece, square) = (piece.name(), self.board.name(square));
            return Err(place.error(format!("the {piece} cannot stand on {square}: {cause}")));
        } else if self.pieces.len() == MAX_PIECES {
            return Err(place
                .error(format!("a board has at most {MAX_PIECES} pieces"))
                .too_large());
        }
        self.pieces.push((square, piece));
        Ok(())
    }

    fn add_port(&mut self, name: &Word, square: usize, place: &Place) -> Result<()> {
        name.name()?;
        let cause = if self.ports.iter().any(|port| port.name == name.text) {
            "it is listed twice".to_owned()
        } else if !matches!(self.board.squares[square], Terrain::Land | Terrain::Trap(_)) {
            format!("{} is neither land nor a trap", self.board.name(square))
        } else if self.board.outward(square).is_none() {
            format!("{} is not on the edge of the board", self.board.name(square))
        } else if let Some(other) = self.ports.iter().find(|port| port.square == square) {
            format!("`{}` has the same square", other.name)
        } else if self.ports.len() == MAX_PORTS {
            format!("a board has at most {MAX_PORTS}")
        } else {
            self.ports.push(Port { name: name.text.clone(), square });
            return Ok(());
        };
        Err(place.error(format!("`{}` cannot be a port: {cause}", name.text)))
    }

    fn read_chain(chain: &Item, ports: &Item, reader: &mut PartReader<Self>) -> Result<Self> {
        let (mut links, mut parts, mut bottom) = (Vec::new(), Vec::new(), 0);
        for listed in Part::listed(chain)? {
            // A part is only a board, and is played by the rules of the file that holds it.
            let (name, part) = (listed.name, reader.read(&listed, Self::read)?);
            let ranks = part.ports.iter().map(|port| part.board.coordinates(port.square).1);
            if !ranks.eq([0, part.board.height() - 1]) {
                return Err(name.error(format!("`{}` cannot be part of a chain", name.text)).help(
                    "a part has two ports: the first in its bottom row, the second in its top row",
                ));
            }
            let stem = Path::new(&name.text).file_stem().unwrap_or_default().to_string_lossy();
            parts.push((stem.into_owned(), bottom..bottom + part.board.height()));
            bottom += part.board.height() + 1;
            links.extend(part.links.iter().cloned());
            links.extend(part.links.is_empty().then_some(part));
            check_size(1, links.len(), &chain.place)?;
        }
        let mut setup = Self { parts, ..Self::stacked(links, &chain.place)? };
        let ends = std::mem::take(&mut setup.ports);
        for (name, end) in ports.pair("the names of the two ends")?.into_iter().zip(ends) {
            setup.add_port(name.word()?, end.square, &name.place)?;
        }
        Ok(setup)
    }

    /// The parts one above the other, with one square of land between each port and the next. Walls
    /// fill the rest, so that not even a rat can go round.
    fn stacked(links: Vec<Arc<Self>>, place: &Place) -> Result<Self> {
        let file_of = |part: &Self, port: usize| part.board.coordinates(part.ports[port].square).0;
        let (mut corners, mut joint, mut height) = (Vec::new(), 0, 0);
        for part in &links {
            let left = joint - file_of(part, 0) as isize;
            corners.push((left, height));
            joint = left + file_of(part, 1) as isize;
            height += part.board.height() + 1;
        }
        let least = corners.iter().map(|&(left, _)| left).min().unwrap_or(0);
        let corners = corners.iter().map(|&(left, bottom)| ((left - least) as usize, bottom));
        let placed: Vec<_> = links.iter().zip(corners).collect();
        let width = placed.iter().map(|(part, (left, _))| left + part.board.width).max();
        let (width, height) = (width.unwrap_or(0), height.saturating_sub(1));
        check_size(width, height, place)?;
        let mut setup =
            Self::bare(TerrainMap { width, squares: vec![Terrain::Wall; width * height] });
        let mut ends = Vec::new();
        for (part, (left, bottom)) in placed {
            let moved = |square| {
                let (file, rank) = part.board.coordinates(square);
                (bottom + rank) * width + left + file
            };
            for (square, &terrain) in part.board.squares.iter().enumerate() {
                setup.board.squares[moved(square)] = terrain;
            }
            for &(square, piece) in &part.pieces {
                setup.put(moved(square), piece, place)?;
            }
            ends.extend(part.ports.iter().map(|port| moved(port.square)));
            if let Some(joint) = setup.board.squares.get_mut(ends[ends.len() - 1] + width) {
                *joint = Terrain::Land;
            }
        }
        let ends = [ends[0], ends[ends.len() - 1]];
        setup.ports = ends.map(|square| Port { name: String::new(), square }).into();
        Ok(Self { links, ..setup })
    }
}

fn check_size(width: usize, height: usize, place: &Place) -> Result<()> {
    if width == 0 || height == 0 {
        Err(place.error("the board has no squares"))
    } else if width > MAX_WIDTH || width * height > MAX_SQUARES {
        Err(place
            .error(format!("a board has at most {MAX_WIDTH} files and {MAX_SQUARES} squares"))
            .too_large())
    } else {
        Ok(())
    }
}
