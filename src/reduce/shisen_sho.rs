//! The Shisen-Sho rectangle of Iwamoto, Wada and Morita, with its blocks laid out anew.
//!
//! The blocks stand one below the other, as corridors between walls of fillers. All corridors open
//! on one vertical strip, the *street*, which is cleared first. So any two tiles at the open ends of
//! corridors connect, and no others do. Across the street stands the *ring*, which holds the other
//! copies of every label, packed so that none can move. Once the tile `f` in its rim, the *door*, has
//! gone, they come out one by one, in the order in which they are needed.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Construction, Decoder, require_at_most, simplified_clauses};
use crate::format::library;
use crate::games::cnf::Dimacs;
use crate::model::columns::aligned;
use crate::model::limits::{Limited, Stop};
use crate::model::locks::MAX_PIECES;

const SIZE: Stop = Stop::Capacity("the tiles of a position, 1,000,000");

/// A block is this many columns of its file; the others hold its tiles' partners.
const WIDTH: usize = 6;
const STREET: usize = 2;
/// A lower ring could not hold three copies of each of its own tiles.
const LEAST_HEIGHT: usize = 16;
/// How many rotations of the rim's labels are tried when their other copies are placed. In a wide
/// ring, a rotation can put copies next to their own rim tiles at every width. Each side, and the
/// labels that wrap round, rule out at most one rotation.
const ROTATIONS: usize = 4;
const DOOR: &str = "f";
const FILLER: &str = "#";

type Row = Vec<String>;

/// The first `height` rows of a library block, without its top wall, which the block above provides.
fn block((name, height): (&str, usize)) -> Vec<Row> {
    let file = library::table(&format!("shisen_sho/{name}"));
    let rows = file
        .require("board")
        .and_then(|item| item.text())
        .expect("the library has this block")
        .lines();
    rows.skip(1)
        .take(height)
        .map(|row| row.split_whitespace().take(WIDTH).map(str::to_owned).collect())
        .collect()
}

#[derive(Default)]
struct Blocks {
    rows: Vec<Row>,
    /// The labels made so far, for fillers and links.
    made: usize,
}

impl Blocks {
    fn fresh(&mut self) -> String {
        self.made += 1;
        self.made.to_string()
    }

    /// Adds a block, with a filler for each tile that `labels` leaves out.
    fn add(&mut self, block: &[Row], labels: &[(&str, String)]) -> Limited<()> {
        let label = |word: &String| {
            labels.iter().find(|pair| pair.0 == word).map_or(FILLER, |pair| &pair.1).to_owned()
        };
        self.rows.extend(block.iter().map(|row| row.iter().map(label).collect::<Row>()));
        require_at_most(self.rows.len() * WIDTH * 4, MAX_PIECES, SIZE)
    }

    /// Takes from `chain` the tiles for a corridor's `places`. If they do not suffice, the last gets a
    /// link, whose partner then heads the chain.
    fn corridor<'a>(
        &mut self,
        chain: &mut VecDeque<String>,
        places: &[&'a str],
    ) -> Vec<(&'a str, String)> {
        if chain.len() > places.len() {
            let link = format!("k{}", self.fresh());
            (0..2).for_each(|_| chain.insert(places.len() - 1, link.clone()));
        }
        places.iter().copied().zip(chain.drain(..places.len().min(chain.len()))).collect()
    }

    fn chain(&mut self, corridor: &[Row], mut chain: VecDeque<String>) -> Limited<()> {
        while !chain.is_empty() {
            let labels = self.corridor(&mut chain, &["c1", "c2", "c3", "c4", "f"]);
            self.add(corridor, &labels)?;
        }
        Ok(())
    }
}

/// Clauses of exactly three literals that can be satisfied if and only if these can.
fn three_each(formula: &Dimacs) -> Vec<[i32; 3]> {
    let (mut variables, mut triples) = (formula.variables as i32, Vec::new());
    for mut clause in simplified_clauses(formula) {
        while let [_, _, .., a, b] = clause[..] {
            variables += 1;
            triples.push([-variables, a, b]);
            clause.truncate(clause.len() - 2);
            clause.push(variables);
        }
        if clause.is_empty() {
            variables += 1;
            triples.push([-variables; 3]);
            clause.push(variables);
        }
        triples.push(std::array::from_fn(|index| clause[index % clause.len()]));
    }
    triples
}

pub(super) fn puzzle(formula: &Dimacs) -> Limited<Construction> {
    let [variable, clause, corridor] = [("variable", 4), ("clause", 6), ("formula", 2)].map(block);
    let clauses = three_each(formula);
    let mut occurrences: FxHashMap<i32, VecDeque<String>> = FxHashMap::default();
    for (number, &literal) in (1..).zip(clauses.as_flattened()) {
        occurrences.entry(literal).or_default().push_back(format!("y{number}"));
    }
    let mut variables: Vec<i32> = occurrences.keys().map(|literal| literal.abs()).collect();
    variables.sort_unstable();
    variables.dedup();
    let wall = vec![FILLER.to_owned(); WIDTH];
    let mut blocks = Blocks { rows: vec![wall.clone()], made: 0 };
    let (mut releases, mut truths) = (Vec::new(), Vec::new());
    for number in variables {
        let [x, p, q] = ["x", "p", "q"].map(|word| (word, format!("{word}{number}")));
        // Whichever side is still shut gives up its outer door, its x and its inner door in turn.
        releases.extend([&p, &q, &x, &p, &q].map(|pair| pair.1.clone()));
        let [mut yes, mut no] =
            [number, -number].map(|literal| occurrences.remove(&literal).unwrap_or_default());
        let labels = [
            vec![x, p, q],
            blocks.corridor(&mut yes, &["y1", "y2"]),
            blocks.corridor(&mut no, &["n1", "n2"]),
        ];
        let column = variable[0]
            .iter()
            .position(|word| word == "x")
            .expect("the first corridor is the true one");
        let truth = format!("r{}c{} gone", blocks.rows.len() + 1, column + 1);
        truths.extend((number as usize <= formula.variables).then_some((number as usize, truth)));
        blocks.add(&variable, &labels.concat())?;
        blocks.chain(&corridor, yes)?;
        blocks.chain(&corridor, no)?;
    }
    for index in 0..clauses.len() {
        let y = |place| format!("y{}", 3 * index + place);
        blocks.add(
            &clause,
            &[("c", format!("c{}", index + 1)), ("y1", y(1)), ("y2", y(2)), ("y3", y(3))],
        )?;
    }
    let all = (1..=clauses.len()).map(|number| format!("c{number}"));
    blocks.chain(&corridor, all.chain([DOOR.to_owned()]).collect())?;
    blocks.rows.resize(blocks.rows.len().max(LEAST_HEIGHT).next_multiple_of(2), wall);
    let rows = rectangle(blocks, releases)?;
    Ok(Construction {
        game: "shisen-sho",
        after: "The reduction of Iwamoto, Wada and Morita 2012, laid out anew",
        keys: format!("board = \"\"\"\n{}\n\"\"\"\n", aligned(&rows)),
        size: format!("{} by {} tiles", rows.len(), rows[0].len()),
        decoder: Decoder { when: format!("r2c{} gone", WIDTH + STREET + 1), truths },
    })
}

/// The blocks, the street and the ring, with four tiles to each label.
fn rectangle(mut blocks: Blocks, mut releases: Vec<String>) -> Limited<Vec<Row>> {
    let mut rows = std::mem::take(&mut blocks.rows);
    for tile in rows.iter_mut().flat_map(|row| row.iter_mut().rev()).filter(|tile| *tile == FILLER)
    {
        *tile = blocks.fresh();
        releases.push(tile.clone());
    }
    for two in rows.chunks_mut(2) {
        let street_label = blocks.fresh();
        two.iter_mut().for_each(|row| row.extend(vec![street_label.clone(); STREET]));
    }
    let mut copies: FxHashMap<&String, usize> = FxHashMap::default();
    rows.iter().flatten().chain(&releases).for_each(|label| *copies.entry(label).or_default() += 1);
    // The door is the second `f`. Each label with at most two copies so far needs another pair.
    let short = rows
        .iter()
        .flatten()
        .filter(|label| copies.remove(label).is_some_and(|copies| copies <= 2));
    let pairs: Vec<String> = short.cloned().collect();
    let widest = (MAX_PIECES / rows.len()).saturating_sub(WIDTH + STREET);
    let ring = (WIDTH * 3..=widest).step_by(2).find_map(|width| {
        (0..ROTATIONS).find_map(|rotation| {
            ring([rows.len(), width], rotation, &releases, &pairs, blocks.made)
        })
    });
    Ok(rows.into_iter().zip(ring.ok_or(SIZE)?).map(|(row, more)| [row, more].concat()).collect())
}

/// A ring of labels that count on from `made`, round its own other copies, `releases` and `pairs`.
/// Its own pairs begin with number `rotation`. `None` if they do not fit this width, or if two that match
/// would touch.
fn ring(
    [height, width]: [usize; 2],
    rotation: usize,
    releases: &[String],
    pairs: &[String],
    made: usize,
) -> Option<Vec<Row>> {
    let (bottom, right) = (height - 1, width - 1);
    // In the order in which the street reaches them.
    let rim = (2..bottom).map(|row| (row, 0));
    let rim = rim
        .chain([0, bottom].into_iter().flat_map(|row| (0..width).map(move |column| (row, column))));
    let rim: Vec<_> = rim.chain((1..bottom).map(|row| (row, right))).collect();
    let needed = 3 * rim.len() + releases.len() + 2 * pairs.len();
    let padding = ((height - 2) * (width - 2)).checked_sub(needed)? / 4;
    let labels: Vec<String> =
        (made + 1..).take(rim.len() + padding).map(|number| number.to_string()).collect();
    let (own, padding) = labels.split_at(rim.len());
    let mut rows = vec![vec![DOOR.to_owned(); width]; height];
    rim.iter().zip(own).for_each(|(&(row, column), label)| rows[row][column] = label.clone());
    // Pairs are dealt as `a b a b`, so that each connects over the emptied row above it.
    let rotated = own[rotation..].iter().chain(&own[..rotation]);
    let pairs: Vec<&String> = padding.iter().chain(rotated).chain(pairs).chain(padding).collect();
    let (first, others) = pairs.split_at(2 + pairs.len() % 2);
    let pairs = [first].into_iter().chain(others.chunks(2)).flat_map(|some| some.repeat(2));
    let inside = (1..bottom).flat_map(|row| (1..right).map(move |column| (row, column)));
    for ((row, column), label) in inside.clone().zip(own.iter().chain(releases).chain(pairs)) {
        rows[row][column] = label.clone();
    }
    let around = |(row, column): (usize, usize)| {
        [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    };
    let touches = |(row, column): (usize, usize)| {
        around((row, column)).iter().any(|&(r, c)| rows[r][c] == rows[row][column])
    };
    (!inside.into_iter().any(touches)).then_some(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reduce::formulas;

    #[test]
    fn every_formula_gets_a_narrow_ring() {
        let random = &mut fastrand::Rng::with_seed(1);
        let larger = (0..300).map(|_| formulas::random(random, 6, 10));
        for formula in formulas::small(3, 3).into_iter().chain(larger) {
            let size = puzzle(&formula).unwrap().size;
            let width: usize = size.split(' ').nth(2).unwrap().parse().unwrap();
            assert!(width <= 60, "{size} for {formula:?}");
        }
    }
}
