//! A board: cells at their spots, and the names of cells.

use std::collections::BTreeMap;

use super::text::TokenVisitor;
use super::{Grid, Side, Spot, bounds, tokens};
use crate::format::{Error, Item, Result, Table, Word};
use crate::model::parts::Named;

/// The limit on a board's width times its height, and on its names.
pub(crate) const MAX_CELLS: usize = 1 << 22;
pub(crate) const MAX_SIDE: i32 = 30_000;

/// The cells that bear one name, in order. With a side, the name is joined across that side;
/// without, by overlapping.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mark {
    pub spots: Vec<Spot>,
    pub side: Option<Side>,
}

#[derive(Clone, Debug)]
pub(crate) struct Board<C> {
    pub cells: BTreeMap<Spot, C>,
    pub marks: Named<Mark>,
}

impl<C> Default for Board<C> {
    fn default() -> Self {
        Self { cells: BTreeMap::new(), marks: Named::new() }
    }
}

impl<C> Board<C> {
    /// The picture under `board`, if there is one. A word is a cell for `read`, and then any number
    /// of names, each after a colon.
    pub fn picture(file: &Table, read: impl Fn(&str) -> Result<Option<C>>) -> Result<Self> {
        let Some(picture) = file.optional("board", Item::word)? else { return Ok(Self::default()) };
        Self::from_tokens(picture, &read, &|visit| tokens(picture, visit))
    }

    /// The board of `picture`, whose words `each` shows to its visitor.
    pub(super) fn from_tokens(
        picture: &Word,
        read: &dyn Fn(&str) -> Result<Option<C>>,
        each: &dyn Fn(&mut TokenVisitor<'_>) -> Result<()>,
    ) -> Result<Self> {
        let mut board = Self::default();
        each(&mut |spot, word| {
            let mut pieces = word.split(':');
            let content = pieces.next().unwrap_or_default();
            let cell = read(content)?;
            for name in pieces {
                Word { text: name.to_owned(), place: picture.place.clone() }.name()?;
                if cell.is_none() {
                    return Err(Error::new(format!("there is no cell to bear the name `{name}`")));
                }
                let spots = &mut board.marks.entry(name.to_owned()).or_default().spots;
                spots.extend((spots.last() != Some(&spot)).then_some(spot));
            }
            board.cells.extend(cell.map(|cell| (spot, cell)));
            Ok(())
        })?;
        Ok(board)
    }

    /// Gives names the sides that the file's `sides` table says.
    pub fn read_sides(&mut self, file: &Table, grid: Grid) -> Result<()> {
        for (name, side) in file.section("sides")? {
            let side = grid.read_side(side.text()?).map_err(|error| error.at(&side.place))?;
            self.set_side(name, side)?;
        }
        Ok(())
    }

    pub fn set_side(&mut self, name: &Word, side: Side) -> Result<()> {
        let spot = self.spot(&name.text).map_err(|error| error.at(&name.place))?;
        self.marks.insert(name.text.clone(), Mark { spots: vec![spot], side: Some(side) });
        Ok(())
    }

    /// The one cell that `name` stands for: a name of the picture, or a place such as `r3c4`.
    pub fn spot(&self, name: &str) -> Result<Spot> {
        match self.spots(name)?[..] {
            [spot] => Ok(spot),
            ref spots => Err(Error::new(format!("`{name}` names {} cells, not one", spots.len()))),
        }
    }

    pub fn spots(&self, name: &str) -> Result<Vec<Spot>> {
        match (self.marks.get(name), Spot::parse(name)) {
            (Some(mark), _) => Ok(mark.spots.clone()),
            (_, Some(spot)) if self.cells.contains_key(&spot) => Ok(vec![spot]),
            (_, Some(_)) => Err(Error::new(format!("the board has no cell at `{name}`"))),
            _ => Err(Error::unknown("cell", name, self.marks.keys().map(String::as_str))),
        }
    }

    /// The bottom right corner.
    pub fn last(&self) -> Spot {
        bounds(self.cells.keys().copied()).1
    }

    /// For each named cell, its shortest name that is not a part's.
    pub fn labels(&self) -> BTreeMap<Spot, &str> {
        let mut labels = BTreeMap::new();
        for (name, mark) in self.marks.iter().filter(|(name, _)| !name.contains('.')) {
            for &spot in &mark.spots {
                let label = labels.entry(spot).or_insert(name.as_str());
                *label = if name.len() < label.len() { name } else { label };
            }
        }
        labels
    }

    /// The name of each part, and the spot in the middle of the part's named cells.
    pub fn part_labels(&self) -> Vec<(&str, Spot)> {
        let mut parts = BTreeMap::<_, Vec<Spot>>::new();
        for (name, mark) in &self.marks {
            if let Some((part, _)) = name.split_once('.') {
                parts.entry(part).or_default().extend(&mark.spots);
            }
        }
        let middle = |spots: Vec<Spot>| {
            let (low, high) = bounds(spots);
            Spot::new((low.row + high.row) / 2, (low.column + high.column) / 2)
        };
        parts.into_iter().map(|(part, spots)| (part, middle(spots))).collect()
    }

    /// The rows of its picture: `word` of each place, and then the place's label.
    pub fn words(&self, word: impl Fn(Option<&C>) -> String) -> Vec<Vec<String>> {
        let (labels, last) = (self.labels(), self.last());
        let named = |spot| match labels.get(&spot) {
            Some(label) => format!("{}:{label}", word(self.cells.get(&spot))),
            None => word(self.cells.get(&spot)),
        };
        (0..=last.row)
            .map(|row| Spot::new(row, 0).to(Spot::new(row, last.column)).map(named).collect())
            .collect()
    }
}
