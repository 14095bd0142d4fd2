//! Rummikub, after van Rijn, "Playing Games", chapter 9: the tiles on the table must split into runs
//! and groups. An input is a tile that is added, and an output a tile that is freed.
//!
//! Solutions are multisets of melds. Whatever can happen several times has a choice for each time,
//! and these are made in order, so copies of a tile are never told apart.

mod by_value;
mod definition;
mod drawing;
mod format;
mod template;
mod tiles;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::Rules;
use crate::format::{Item, Result, Table, keyword};
use crate::model::condition::{Condition, Statement};
use crate::model::constraint_puzzle::{
    ConstraintPuzzle, Optimiser, Port, Role, Violation, any_of, declared, two_states, violation,
};
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::Limited;
use crate::model::parts::PartReader;
use crate::model::parts::named;
use crate::model::picture::Picture;
use by_value::ByValue;
pub(super) use definition::GAME;
use format::TableTiles;
use tiles::{COLOURS, MAX_VALUE, Meld, Multiset, Tile, multiset};

/// Three tiles can leave any table as a meld, so only fewer are a leak.
const MOST_LEAKED: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Choice {
    Meld(Meld),
    /// A tile is added at an input.
    Added(Tile),
    /// A tile is freed at an output.
    Freed(Tile),
    /// A tile is laid from the hand.
    Laid(Tile),
    /// A tile is freed at the output that stands for all other tiles.
    Leaked(Tile),
    /// A joker in a meld stands for this value.
    StandsFor(u32),
}

struct Rummikub {
    table: TableTiles,
    hand: Vec<Tile>,
    /// Each choice, and whether it repeats the one before it. A repeat can be made only if that one
    /// is.
    choices: Vec<(Choice, bool)>,
    colours: usize,
    values: u32,
    /// The least score, if this is a player's first turn.
    opening: Option<u32>,
    ports: Vec<Port>,
}

fn setting(file: &Table, key: &str, default: u32, range: RangeInclusive<u32>) -> Result<u32> {
    let wanted = format!("a number from {} to {}", range.start(), range.end());
    let read = |item: &Item| {
        item.integer().ok().filter(|n| range.contains(n)).ok_or_else(|| item.expected(&wanted))
    };
    Ok(file.optional(key, read)?.unwrap_or(default))
}

/// The colours and the values of the set.
fn set(file: &Table) -> Result<(usize, u32)> {
    let colours = setting(file, "colours", 4, 1..=COLOURS.len() as u32)?;
    Ok((colours as usize, setting(file, "values", 13, 1..=MAX_VALUE)?))
}

/// What may fill a hole: each numbered tile, or else nothing if `optional`.
fn options(file: &Table, optional: bool) -> Result<Vec<String>> {
    let (colours, values) = set(file)?;
    let tiles = (0..colours)
        .flat_map(|colour| (1..=values).map(move |value| Tile::Numbered { value, colour }));
    Ok(optional.then(|| ".".into()).into_iter().chain(tiles.map(|tile| tile.to_string())).collect())
}

fn read(file: &Table) -> Result<Rules> {
    Ok(Rules::ConstraintPuzzle(Box::new(Rummikub::read(file)?)))
}

impl Rummikub {
    fn read(file: &Table) -> Result<Self> {
        let (colours, values) = set(file)?;
        let mut game = Self {
            table: TableTiles::read(file, &mut PartReader::new(file, &definition::SYNTAX))?,
            hand: file
                .optional("hand", |item| format::rows(item.word()?))?
                .unwrap_or_default()
                .concat(),
            choices: Vec::new(),
            colours,
            values,
            opening: file.optional("opening", Item::integer::<u16>)?.map(u32::from),
            ports: Vec::new(),
        };
        if file.get("hand").or(file.get("part")).is_none() {
            file.require("board")?;
        } else if game.opening.is_some() && !game.table.rows.is_empty() {
            return Err(file
                .require("opening")?
                .error("an opening comes from the hand alone, so it has no `board`"));
        }
        let mut stock = game.table.rows.concat();
        stock.extend(&game.hand);
        for (name, role) in declared(file)? {
            if let (Some(tile), Some(Role::Input)) = (named(&game.table.names, "tile", name)?, role)
            {
                stock.push(*tile);
            }
        }
        let (stock, copies, jokers) = (
            multiset(stock),
            setting(file, "copies", 2, 1..=100)?,
            setting(file, "jokers", 2, 0..=100)?,
        );
        for (&tile, &count) in &stock {
            let (key, limit) = match tile {
                Tile::Numbered { colour, .. } if colour >= game.colours => {
                    ("colours", game.colours as u32)
                }
                Tile::Numbered { value, .. } if value > game.values => ("values", game.values),
                Tile::Numbered { .. } if count > copies => ("copies", copies),
                Tile::Joker if count > jokers => ("jokers", jokers),
                _ => continue,
            };
            let message =
                format!("the file needs {count} of `{tile}`, but the set has `{key} = {limit}`");
            return Err(file
                .get(key)
                .or(file.get("board"))
                .map_or(&file.place, |item| &item.place)
                .error(message));
        }
        game.add_inner_choices(&stock).map_err(|error| error.at(&file.place))?;
        game.ports = Port::read_all(file, true, |name, role| {
            let first = game.choices.len();
            match (role, *named(&game.table.names, "tile", name)?) {
                (Some(Role::Input), Some(tile)) => game.repeat(Choice::Added(tile), 1),
                (Some(Role::Output), Some(tile)) if stock.contains_key(&tile) => {
                    game.repeat(Choice::Freed(tile), 1)
                }
                (Some(Role::Output), Some(tile)) => {
                    return Err(name.error(format!("there is no `{tile}` to be freed")));
                }
                (Some(Role::Output), None)
                    if !game.choices.iter().any(|c| matches!(c.0, Choice::Leaked(_))) =>
                {
                    multiset(game.table.rows.concat())
                        .into_iter()
                        .for_each(|(tile, count)| game.repeat(Choice::Leaked(tile), count));
                }
                (None, _) => {
                    return Err(
                        name.error(format!("list `{}` under `inputs` or `outputs`", name.text))
                    );
                }
                _ => return Err(name.error("`other` stands for one output only")),
            }
            let states =
                if role == Some(Role::Input) { ["absent", "added"] } else { ["kept", "freed"] };
            Ok(two_states(states, any_of(first..game.choices.len())))
        })?;
        Ok(game)
    }

    fn repeat(&mut self, choice: Choice, times: u32) {
        self.choices.extend((0..times).map(|time| (choice.clone(), time > 0)));
    }

    /// Adds the choices that are no port's.
    fn add_inner_choices(&mut self, stock: &Multiset) -> Result<()> {
        for meld in tiles::melds(stock, self.colours, self.values)? {
            let copies = meld.copies(stock);
            self.repeat(Choice::Meld(meld), copies);
        }
        multiset(self.hand.clone())
            .into_iter()
            .for_each(|(tile, count)| self.repeat(Choice::Laid(tile), count));
        for value in (1..=self.values).filter(|_| !self.hand.is_empty()).collect::<Vec<_>>() {
            self.repeat(Choice::StandsFor(value), stock.get(&Tile::Joker).copied().unwrap_or(0));
        }
        Ok(())
    }

    fn made<'a>(&'a self, solution: &'a [bool]) -> impl Iterator<Item = &'a Choice> {
        self.choices.iter().zip(solution).filter(|(_, made)| **made).map(|(choice, _)| &choice.0)
    }

    fn melds<'a>(&'a self, solution: &'a [bool]) -> impl Iterator<Item = &'a Meld> {
        self.made(solution)
            .filter_map(|choice| if let Choice::Meld(meld) = choice { Some(meld) } else { None })
    }

    fn score(&self, solution: &[bool]) -> u32 {
        let points = |choice: &Choice| match *choice {
            Choice::Laid(Tile::Numbered { value, .. }) | Choice::StandsFor(value) => value,
            _ => 0,
        };
        self.made(solution).map(points).sum()
    }

    /// The tiles that leave the table, and those that stay in the hand.
    fn aside(&self, solution: &[bool]) -> [(&'static str, Vec<Tile>); 2] {
        let (mut freed, mut kept) = (Vec::new(), Vec::new());
        for ((choice, _), made) in self.choices.iter().zip(solution) {
            match (choice, made) {
                (Choice::Freed(tile) | Choice::Leaked(tile), true) => freed.push(*tile),
                (Choice::Laid(tile), false) => kept.push(*tile),
                _ => {}
            }
        }
        [("freed", freed), ("hand", kept)]
    }

    /// The rules, with a literal for each choice. A tile of `missing` is off the table if its
    /// literal is true.
    fn constrain(
        &self,
        formula: &mut Formula,
        choices: &[Literal],
        missing: &[(Tile, Literal)],
    ) -> Limited<()> {
        // For each tile, the copies that are used and those that are not supplied add up to the
        // most copies that could be supplied.
        let on_table = |(tile, count)| (tile, (Vec::new(), u64::from(count)));
        let mut tiles: BTreeMap<_, _> =
            multiset(self.table.rows.concat()).into_iter().map(on_table).collect();
        for &(tile, gone) in missing {
            tiles.entry(tile).or_default().0.push((gone, 1));
        }
        let mut jokers = BTreeMap::<u32, (Vec<_>, u64)>::new();
        let mut leaked = Vec::new();
        for (index, (choice, repeats)) in self.choices.iter().enumerate() {
            let made = choices[index];
            if *repeats {
                formula.clause([!made, choices[index - 1]]);
            }
            let bring = |(terms, total): &mut (Vec<_>, u64)| {
                terms.push((!made, 1));
                *total += 1;
            };
            match choice {
                Choice::Meld(meld) => {
                    for (tile, count) in multiset(meld.tiles.iter().copied()) {
                        tiles.entry(tile).or_default().0.push((made, count.into()));
                    }
                    for value in meld.joker_values().filter(|_| !self.hand.is_empty()) {
                        jokers.entry(value).or_default().0.push((made, 1));
                    }
                }
                Choice::Added(tile) | Choice::Laid(tile) => bring(tiles.entry(*tile).or_default()),
                Choice::Freed(tile) | Choice::Leaked(tile) => {
                    tiles.entry(*tile).or_default().0.push((made, 1))
                }
                Choice::StandsFor(value) => bring(jokers.entry(*value).or_default()),
            }
            leaked.extend(matches!(choice, Choice::Leaked(_)).then_some(made));
        }
        for (terms, total) in tiles.values().chain(jokers.values()) {
            formula.sum_is(terms, *total)?;
        }
        let too_many =
            formula.at_least(MOST_LEAKED as u64 + 1, leaked.into_iter().map(|made| (made, 1)))?;
        formula.clause([!too_many]);
        match self.opening {
            Some(least) => {
                let term = |(made, score): (Literal, u64)| (choices[made.variable()], score);
                let scores: Vec<_> = self.scores().into_iter().flatten().map(term).collect();
                formula.sum_reaches(&scores, least.into())
            }
            None => Ok(()),
        }
    }

    fn is_meld(&self, meld: &Meld) -> bool {
        let numbered = (0..).zip(&meld.tiles).filter_map(|(at, tile)| match *tile {
            Tile::Numbered { value, colour } => Some((value, colour, at)),
            Tile::Joker => None,
        });
        let numbered: Vec<_> = numbered.collect();
        let length = meld.tiles.len();
        let fits = |&(value, colour, at): &(u32, usize, u32)| match meld.is_run {
            true => value == meld.first + at && colour == numbered[0].1,
            false => {
                value == meld.first
                    && numbered.iter().filter(|other| other.1 == colour).count() == 1
            }
        };
        let longest =
            if meld.is_run { (self.values + 1 - meld.first) as usize } else { self.colours };
        (3..=longest).contains(&length) && numbered.iter().all(fits)
    }
}

impl ConstraintPuzzle for Rummikub {
    fn ports(&self) -> &[Port] {
        &self.ports
    }

    fn choices(&self) -> usize {
        self.choices.len()
    }

    fn encode(&self, formula: &mut Formula) -> Limited<()> {
        self.constrain(formula, &(0..self.choices.len()).map(Literal::of).collect::<Vec<_>>(), &[])
    }

    fn check(&self, solution: &[bool]) -> Result<(), Violation> {
        if (1..solution.len()).any(|at| self.choices[at].1 && solution[at] && !solution[at - 1]) {
            return violation("order", "a second copy is used before the first");
        } else if !self.melds(solution).all(|meld| self.is_meld(meld)) {
            return violation("meld", "a meld is neither a run nor a group");
        }
        let (mut come, mut go) = (self.table.rows.concat(), Vec::new());
        let (mut jokers, mut declared, mut leaked) = (Vec::new(), Vec::new(), 0);
        for choice in self.made(solution) {
            match choice {
                Choice::Meld(meld) => {
                    go.extend(&meld.tiles);
                    jokers.extend(meld.joker_values());
                }
                Choice::Added(tile) | Choice::Laid(tile) => come.push(*tile),
                Choice::Freed(tile) | Choice::Leaked(tile) => go.push(*tile),
                Choice::StandsFor(value) => declared.push(*value),
            }
            leaked += usize::from(matches!(choice, Choice::Leaked(_)));
        }
        let score = self.score(solution);
        jokers.sort_unstable();
        if multiset(come) != multiset(go) {
            violation("tiles", "the melds do not use each tile once")
        } else if !self.hand.is_empty() && jokers != declared {
            violation("joker", "a joker scores another value than it stands for")
        } else if leaked > MOST_LEAKED {
            violation("leak", format!("{leaked} other tiles leave"))
        } else if self.opening.is_some_and(|least| score < least) {
            violation("opening", format!("the opening scores only {score}"))
        } else {
            Ok(())
        }
    }

    /// `r5 run` and `r5 group` say where a copy of the tile lies; `r5 freed`, `r5 laid`.
    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        let named = self.table.names.get(statement.subject).copied().flatten();
        let tile = named.map_or_else(|| Tile::read(statement.subject), Ok)?;
        let words = ["run", "group", "freed", "laid"].map(|word| (word, word));
        let word = keyword("state of a tile", statement.predicate, &words)?;
        let matches = |&choice: &usize| match (&self.choices[choice].0, word) {
            (Choice::Meld(meld), "run" | "group") => {
                meld.is_run == (word == "run") && meld.tiles.contains(&tile)
            }
            (Choice::Freed(other) | Choice::Leaked(other), "freed")
            | (Choice::Laid(other), "laid") => *other == tile,
            _ => false,
        };
        Ok(any_of((0..self.choices.len()).filter(matches)))
    }

    fn describe(&self, solution: Option<&[bool]>) -> String {
        drawing::text(self, solution)
    }

    fn draw(&self, solution: Option<&[bool]>) -> Picture {
        drawing::picture(self, solution)
    }

    fn record(&self, solution: &[bool]) -> Value {
        let words = |tiles: &[Tile]| tiles.iter().map(Tile::to_string).collect::<Value>();
        let [(_, freed), (_, hand)] = self.aside(solution);
        let melds: Value = self.melds(solution).map(|meld| words(&meld.tiles)).collect();
        json!({ "melds": melds, "freed": words(&freed), "hand": words(&hand) })
    }

    fn optimiser(&self) -> Option<Box<dyn Optimiser + '_>> {
        Some(Box::new(ByValue::new(self)?))
    }

    fn lays_a_tile(&self) -> Option<Condition> {
        let lays = |&choice: &usize| matches!(self.choices[choice].0, Choice::Laid(_));
        (!self.hand.is_empty()).then(|| any_of((0..self.choices.len()).filter(lays)))
    }

    fn scores(&self) -> Option<Vec<(Literal, u64)>> {
        let term = |(index, (choice, _)): (usize, &(Choice, bool))| match *choice {
            Choice::Laid(Tile::Numbered { value, .. }) | Choice::StandsFor(value) => {
                Some((Literal::of(index), value.into()))
            }
            _ => None,
        };
        (!self.hand.is_empty()).then(|| self.choices.iter().enumerate().filter_map(term).collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::engines::count::brute::{agree, freely, game};

    #[test]
    fn the_encoding_agrees_with_brute_force() {
        let mut random = fastrand::Rng::with_seed(7);
        let (mut tables, mut solutions) = (0, 0);
        while tables < 120 {
            let mut tile =
                || ["1", "2", "3", "4", "2", "3", "b2", "r2", "b3", "J"][random.usize(0..10)];
            let [a, b, c, d, e] = [(); 5].map(|()| tile());
            let rest = match tables % 4 {
                0 => format!("hand = '{a} {b} {c} {d}'\nopening = 7"),
                1 => format!("board = '1-3 {a}'\nhand = '{b} {c}'"),
                2 => format!(
                    "board = '2-4 {a}'\ntiles = {{ i = '{e}', o = 'other' }}\ninputs = ['i']\noutputs = ['o']"
                ),
                _ => format!(
                    "board = '1-3 {a} {b} {c}'\ntiles = {{ i = '{e}', o = '{a}' }}\ninputs = ['i']\noutputs = ['o']"
                ),
            };
            let game =
                game(&format!("game = 'rummikub'\nvalues = 4\ncopies = 6\njokers = 6\n{rest}"));
            if game.choices() <= 14 {
                tables += 1;
                solutions += agree(&*game, &freely(game.choices()));
            }
        }
        assert!(solutions > 120, "{solutions}");
    }
}
