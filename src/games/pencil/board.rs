//! The board of a pencil gadget: its words, rooms and margins, and where its ports lie.

use std::collections::BTreeMap;

use super::definition::SYNTAX;
use super::expression::MAX_NUMBER;
use super::geometry::{Geometry, Line, cell_at, edge, ends};
use super::rules::{Group, PencilRules};
use crate::format::rule_file::RuleFile;
use crate::format::{Error, Item, Result, Table, Word, counted};
use crate::model::board::writer::{BoardWriter, Renaming, picture_key};
use crate::model::board::{Board, BoardFormat, Grid, Side, Spot, Turn, number, regions, tokens};
use crate::model::syntax::Syntax;

#[derive(Clone, Debug)]
pub(super) struct Square {
    pub word: String,
    /// For each side, whether its room ends there. Unlike a room's label, this survives joining.
    pub walls: [bool; 4],
}

/// The number that a word of a board is, if it is one.
pub(super) fn number_of(word: &str) -> Option<u32> {
    word.parse().ok().filter(|_| word.bytes().all(|byte| byte.is_ascii_digit()))
}

impl BoardFormat for PencilRules {
    type Cell = Square;

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn own_cells(&self, file: &Table) -> Result<Board<Square>> {
        let mut board = self.words.board(file, |word| {
            number_of(word).map(|_| number("a number", word, 0, MAX_NUMBER)).transpose()?;
            Ok(Square { word: word.to_owned(), walls: [false; 4] })
        })?;
        board.read_sides(file, Grid::Square)?;
        if let Some(picture) = file.optional("rooms", Item::word)? {
            let labels = picture_of(picture, board.cells.keys().copied())?;
            for (spot, square) in &mut board.cells {
                square.walls = spot.around().map(|other| labels.get(&other) != labels.get(spot));
            }
        }
        Ok(board)
    }

    fn turned(&self, square: &Square, turn: Turn) -> Square {
        let image = |word: String, images: &Vec<(String, String)>| {
            images.iter().find(|image| image.0 == word).map_or(word, |image| image.1.clone())
        };
        let steps = turn.mirrored.then_some(&self.mirrored).into_iter();
        let steps = steps.chain(std::iter::repeat_n(&self.turned, turn.steps));
        let mut walls = [false; 4];
        (0..4).for_each(|side| walls[turn.side(side)] = square.walls[side]);
        Square { word: steps.fold(square.word.clone(), image), walls }
    }

    fn merged(&self, old: &Square, new: &Square) -> Option<Square> {
        let walls = [0, 1, 2, 3].map(|side| old.walls[side] && new.walls[side]);
        (old.word == new.word).then(|| Square { word: old.word.clone(), walls })
    }
}

pub(super) const WRITER: BoardWriter = BoardWriter {
    grid: Grid::Square,
    words: |file| Ok(read(file)?.in_words(|square| square.word.clone())),
    settings: |_| "closed = false\n".to_owned(),
    without_parts,
};

fn read(file: &Table) -> Result<Board<Square>> {
    Board::read(file, &PencilRules::read(&RuleFile::of(file)?)?)
}

fn without_parts(file: &Table, renaming: &Renaming) -> Result<String> {
    let board = read(file)?;
    let mut keys = board.in_words(|square| square.word.clone()).keys(Grid::Square, "_", renaming);
    if board.cells.values().any(|square| square.walls.contains(&true)) {
        let mut labels = BTreeMap::new();
        for (label, room) in rooms(&board).into_iter().enumerate() {
            labels.extend(room.into_iter().map(|spot| (spot, label.to_string())));
        }
        let label = |spot| labels.get(&spot).cloned().unwrap_or("_".into());
        keys += &picture_key("rooms", board.last(), &label);
    }
    Ok(keys)
}

fn rooms(board: &Board<Square>) -> Vec<Vec<Spot>> {
    let is_open = |from: Spot, to: Spot| {
        from.around().iter().zip(board.cells[&from].walls).all(|(&next, wall)| next != to || !wall)
    };
    regions(board.cells.keys().copied(), |a, b| is_open(a, b) && is_open(b, a))
}

/// The words of a picture that must have one at each of `spots`.
pub(super) fn picture_of(
    picture: &Word,
    mut spots: impl Iterator<Item = Spot>,
) -> Result<BTreeMap<Spot, String>> {
    let mut words = BTreeMap::new();
    tokens(picture, |spot, word| {
        words.insert(spot, word.to_owned());
        Ok(())
    })?;
    match spots.find(|spot| !words.contains_key(spot)) {
        Some(spot) => Err(picture
            .error(format!("this picture has no word at {spot}"))
            .help("it must be as large as the board, with a space between any two words")),
        None => Ok(words),
    }
}

pub(super) fn geometry(
    file: &Table,
    rules: &PencilRules,
    board: &Board<Square>,
) -> Result<Geometry> {
    let rooms =
        rooms(board).into_iter().map(|room| room.into_iter().map(cell_at).collect()).collect();
    let mut geometry = Geometry::new(rooms, rules.edges.as_ref().map(|layer| layer.joins_points));
    file.optional("rows", |item| margin(item, &mut geometry.rows, "row"))?;
    file.optional("columns", |item| margin(item, &mut geometry.columns, "column"))?;
    Ok(geometry)
}

/// A number or `.` for each of `lines`, as one text or as a list.
fn margin(item: &Item, lines: &mut [Line], noun: &str) -> Result<()> {
    let mut words = Vec::new();
    for entry in item.one_or_more() {
        match entry.as_word() {
            Some(word) => words.extend(word.text.split_whitespace().map(str::to_owned)),
            None => words.push(entry.integer::<u32>()?.to_string()),
        }
    }
    if words.len() != lines.len() {
        let (has, given) = (counted(lines.len(), noun), words.len());
        let error = item.error(format!("the board has {has}, and this margin has {given}"));
        return Err(error.help("write `.` where there is no number"));
    }
    for (line, word) in lines.iter_mut().zip(words).filter(|(_, word)| word != ".") {
        let read = number("a number", &word, 0, MAX_NUMBER);
        line.number = Some(read.map_err(|error| error.at(&item.place.narrowed(&word)))?);
    }
    Ok(())
}

/// Where a port lies, or what a statement speaks of.
#[derive(Clone, Debug)]
pub(super) enum Location {
    Cell(Spot),
    Edge(Spot),
    /// Cells that pieces cover wholly or not at all.
    Area(Vec<Spot>),
}

impl Location {
    pub fn of(name: &str, rules: &PencilRules, board: &Board<Square>) -> Result<Self> {
        let spots = board.spots(name)?;
        let side = board.marks.get(name).and_then(|mark| mark.side);
        let is_shown =
            |layer: &Option<super::rules::Layer>| layer.as_ref().is_some_and(|l| !l.is_hidden);
        match side {
            Some(side) if is_shown(&rules.edges) => Ok(Self::Edge(edge(cell_at(spots[0]), side))),
            _ if rules.has_pieces => Ok(Self::Area(spots.into_iter().map(cell_at).collect())),
            _ if is_shown(&rules.cells) => Ok(Self::Cell(cell_at(board.spot(name)?))),
            _ if is_shown(&rules.edges) => {
                let error =
                    Error::new(format!("`{name}` is a cell, and these rules fill in edges"));
                Err(error
                    .help(format!(r#"name one of its sides: `sides = {{ {name} = "west" }}`"#)))
            }
            _ => Err(Error::new(format!("`{name}` has no state, since all layers are hidden"))),
        }
    }

    /// The place by which a port belongs to a component of `group`. For an edge that can be one of
    /// the group's links, it comes with the direction of that link.
    pub fn terminal(
        &self,
        group: &Group,
        rules: &PencilRules,
        geometry: &Geometry,
    ) -> Option<(Spot, Option<Side>)> {
        match *self {
            Self::Cell(cell) => (!group.of_points).then_some((cell, None)),
            Self::Edge(edge) => {
                let places = geometry.places(group.of_points);
                let mut ends = ends(edge, group.of_points).into_iter();
                let (place, side) = ends.find(|end| places.contains(&end.0))?;
                Some((place, rules.links_by_edges(group).then_some(side)))
            }
            Self::Area(_) => None,
        }
    }
}

impl PencilRules {
    /// Whether a group follows edges. It can then leave a board only where its link holds, and
    /// otherwise anywhere along the outline.
    pub fn links_by_edges(&self, group: &Group) -> bool {
        self.reads(&group.link, &|_, is_edge| is_edge)
    }
}
