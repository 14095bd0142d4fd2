//! Boards of square cells, which are drawn as pictures and built from parts.

use super::RuleSet;
use super::definition::SYNTAX;
use super::layout::{
    CellId, Content, GameBoard, Geometry, GridCells, Kind, KindId, Position, StartPosition,
};
use super::vocabulary::{Identity, Layers, Vocabulary, WordId};
use crate::format::{Error, Item, Place, Result, Table, Word};
use crate::model::board::{Board, BoardFormat, Grid, Spot, Turn, bounds, regions};
use crate::model::syntax::Syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub layers: Layers,
    /// For each side, whether the same shape goes on there. This is decided within one picture, so
    /// that the shapes of two parts never grow together.
    links: [bool; 4],
    pub(super) is_fixed: bool,
}

impl Cell {
    /// A cell that is no part of a larger shape.
    pub fn new(layers: Layers) -> Self {
        Self { layers, links: [false; 4], is_fixed: false }
    }
}

struct Format<'a>(&'a Vocabulary);

impl Format<'_> {
    fn picture(&self, picture: &Word) -> Result<Board<Cell>> {
        let words = self.0;
        let cell = |word: &str| Ok(Cell::new(words.layers(words.single(word)?)));
        let mut board = words.words.picture(picture, cell)?;
        let contents = board.cells.clone();
        for (spot, cell) in &mut board.cells {
            let own = cell.layers.content;
            let is_same = |other| contents.get(&other).is_some_and(|it| it.layers.content == own);
            cell.links = spot.around().map(|other| words.shape(own).is_some() && is_same(other));
        }
        Ok(board)
    }

    /// Marks the shapes that `fixed` lists. `names` is the board whose names it may use.
    fn fix(&self, board: &mut Board<Cell>, names: &Board<Cell>, file: &Table) -> Result<()> {
        for name in file.optional("fixed", Item::words)?.unwrap_or_default() {
            let words = self.0.words_of(&name.text).unwrap_or_default();
            let spots = match names.spots(&name.text) {
                Err(error) if words.is_empty() => return Err(error.at(&name.place)),
                spots => spots.unwrap_or_default(),
            };
            let mut shapes = shapes(board, self.0);
            shapes.retain(|shape| match spots[..] {
                [] => words.contains(&board.cells[&shape[0]].layers.content),
                _ => shape.iter().any(|spot| spots.contains(spot)),
            });
            if shapes.is_empty() {
                return Err(name.error(format!("there is no shape at or with `{}`", name.text)));
            }
            for spot in shapes.concat() {
                board.cells.entry(spot).and_modify(|cell| cell.is_fixed = true);
            }
        }
        Ok(())
    }
}

impl BoardFormat for Format<'_> {
    type Cell = Cell;

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn own_cells(&self, file: &Table) -> Result<Board<Cell>> {
        if let Some(item) = ["vertices", "edges", "at"].into_iter().find_map(|key| file.get(key)) {
            return Err(item.error("this belongs to a graph, and the gadget is a picture"));
        }
        let picture = file.optional("board", |item| self.picture(item.word()?))?;
        let mut board = picture.unwrap_or_default();
        let names = board.clone();
        self.fix(&mut board, &names, file)?;
        board.read_sides(file, Grid::Square)?;
        Ok(board)
    }

    fn turned(&self, cell: &Cell, turn: Turn) -> Cell {
        let Layers { content, terrain } = cell.layers;
        let terrain = terrain.map(|terrain| self.0.turned(terrain, turn));
        let mut links = [false; 4];
        (0..4).for_each(|side| links[turn.side(side)] = cell.links[side]);
        Cell { layers: Layers { content: self.0.turned(content, turn), terrain }, links, ..*cell }
    }

    /// Parts may share equal cells and whole shapes, and a shape may reach into an empty cell.
    fn merged(&self, old: &Cell, new: &Cell) -> Option<Cell> {
        let is_shape = |cell: &Cell| self.0.shape(cell.layers.content).is_some();
        let covers =
            |one: &Cell, other: &Cell| is_shape(one) && other.layers.content == self.0.empty;
        let is_one_shape = is_shape(old) && is_shape(new) && old.links == new.links;
        match () {
            () if old.layers.terrain != new.layers.terrain => None,
            () if is_one_shape => Some(Cell { is_fixed: old.is_fixed || new.is_fixed, ..*old }),
            () if old == new || covers(old, new) => Some(*old),
            () => covers(new, old).then_some(*new),
        }
    }
}

/// The cells of each shape, in reading order.
pub(super) fn shapes(board: &Board<Cell>, words: &Vocabulary) -> Vec<Vec<Spot>> {
    let cells = board.cells.iter().filter(|(_, cell)| words.shape(cell.layers.content).is_some());
    regions(cells.map(|(&spot, _)| spot), |one, other| {
        one.around().into_iter().zip(board.cells[&one].links).any(|link| link == (other, true))
    })
}

/// Whether the same rules move the shapes of these two words.
pub(super) fn move_alike(rules: &RuleSet, one: WordId, other: WordId) -> bool {
    let rules = rules.all().filter(|rule| rule.shape_path.is_some());
    let mut moved = rules.map(|rule| &rule.left[0].each.content.words);
    moved.all(|words| words.contains(&one) == words.contains(&other))
}

/// The gadget's picture together with its parts.
pub(crate) fn read(gadget: &Table, rules: &RuleSet) -> Result<Board<Cell>> {
    Board::read(gadget, &Format(&rules.vocabulary))
}

pub(super) fn layout(gadget: &Table, rules: &RuleSet) -> Result<GameBoard> {
    let place = gadget.get("board").map_or(&gadget.place, |board| &board.place);
    GameBoard::of_grid(rules, &[("start".into(), read(gadget, rules)?)], place)
}

/// The position of a start that has a picture of its own.
pub(super) fn redrawn(
    layout: &mut GameBoard,
    picture: &Word,
    gadget: &Table,
    rules: &RuleSet,
) -> Result<Position> {
    if layout.grid().is_none() || gadget.get("part").is_some() {
        let error = picture.error("a start has a picture only in a gadget that is one picture");
        return Err(error.help("give it a table of cells, or a list of moves"));
    }
    let format = Format(&rules.vocabulary);
    let mut board = format.picture(picture)?;
    format.fix(&mut board, &format.own_cells(gadget)?, gadget)?;
    let board = board.shifted(Spot::default() - bounds(board.cells.keys().copied()).0);
    layout.position_of(&board, rules).map_err(|error| error.at(&picture.place))
}

impl GameBoard {
    /// The layout whose starts are `boards`, which must have the same cells and the same terrain.
    /// The first gives the names. Errors are shown at `place`.
    pub fn of_grid(
        rules: &RuleSet,
        boards: &[(String, Board<Cell>)],
        place: &Place,
    ) -> Result<Self> {
        if let Some(rule) = rules.all().find(|rule| rule.colours.is_some()) {
            let message = format!("a picture has no edges, which the rule `{}` needs", rule.name);
            return Err(place.error(message).help("give `vertices` and `edges`"));
        }
        let first = &boards[0].1;
        let spots: Vec<_> = first.cells.keys().copied().collect();
        let numbered = || spots.iter().copied().zip((0..).map(CellId));
        let board = Board { cells: numbered().collect(), marks: first.marks.clone() };
        let mut layout = Self {
            geometry: Geometry::Grid(GridCells { board, ids: numbered().collect(), spots }),
            terrain: first.cells.values().map(|cell| cell.layers.terrain).collect(),
            kinds: Vec::new(),
            starts: Vec::new(),
            place: place.clone(),
        };
        for (name, board) in boards {
            let position = layout.position_of(board, rules).map_err(|error| error.at(place))?;
            let name = Word { text: name.clone(), place: place.clone() };
            layout.starts.push(StartPosition { name, position });
        }
        Ok(layout)
    }

    /// The position that `board` shows. New kinds of shape are added.
    fn position_of(&mut self, board: &Board<Cell>, rules: &RuleSet) -> Result<Position> {
        let (words, cells) = (&rules.vocabulary, &board.cells);
        if !cells.keys().copied().eq(self.cells().map(|cell| self.spot(cell))) {
            return Err(Error::new("all starts have the same cells as the `board`"));
        } else if !cells.values().map(|cell| &cell.layers.terrain).eq(&self.terrain) {
            return Err(Error::new("all starts have the same terrain as the `board`"));
        }
        let mut position: Position =
            cells.values().map(|cell| Content::Word(cell.layers.content)).collect();
        for shape in shapes(board, words) {
            let Cell { layers: Layers { content: word, .. }, is_fixed, .. } = cells[&shape[0]];
            let offsets: Vec<_> = shape.iter().map(|&spot| spot - shape[0]).collect();
            let is_alike = |other| {
                other == word
                    || [word, other].iter().all(|&it| words.shape(it) == Some(Identity::Alike))
                        && move_alike(rules, word, other)
            };
            let known = self.kinds.iter().position(|kind| {
                kind.offsets == offsets && kind.is_fixed == is_fixed && is_alike(kind.words[0])
            });
            let kind = known.unwrap_or_else(|| {
                self.kinds.push(Kind { words: Vec::new(), offsets, is_fixed });
                self.kinds.len() - 1
            });
            if !self.kinds[kind].words.contains(&word) {
                self.kinds[kind].words.push(word);
            }
            for (index, cell) in shape.iter().filter_map(|&spot| self.cell_at(spot)).enumerate() {
                position[cell.index()] =
                    if index == 0 { Content::Anchor(KindId(kind as u32)) } else { Content::Body };
            }
        }
        Ok(position)
    }
}
