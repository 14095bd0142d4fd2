//! Yosenabe, after Iwamoto, "Yosenabe is NP-complete": each circle sends a straight arrow into a
//! grey area, and the circles that an area receives add up to its total.
//!
//! A choice is an arrow: a circle, and a grey cell in line with it. The encoding has only the
//! arrows that the rules allow, but the checker accepts any arrow as its input.

mod check;
mod definition;
mod drawing;
mod puzzlink;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Rules;
use crate::format::{Error, Item, Result, Table, keyword};
use crate::model::board::{Board, BoardFormat, Grid, Spot, number, regions};
use crate::model::condition::{Condition, Statement};
use crate::model::constraint_puzzle::{
    ConstraintPuzzle, Port, Violation, any_of, declared, two_states,
};
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::Limited;
use crate::model::picture::Picture;
use crate::model::syntax::Syntax;
pub(super) use definition::GAME;
pub(super) use puzzlink::{from_saved, from_url};

const MAX_VALUE: u32 = 255;
const MAX_ARROWS: usize = 4_000_000;

/// A total or a circle of 0 is a `?`, which stands for any positive number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Square {
    grey: bool,
    total: Option<u32>,
    circle: Option<u32>,
}

impl Square {
    fn read(word: &str) -> Result<Option<Self>> {
        let help =
            "write `.`, a circle such as `o2`, a grey cell `#`, or one with a total such as `#3`";
        let value = |digits: &str| match digits {
            "?" => Ok(Some(0)),
            _ => {
                number("a number", digits, 1, MAX_VALUE).map(Some).map_err(|error| error.help(help))
            }
        };
        let (grey, rest) = word.strip_prefix('#').map_or((false, word), |rest| (true, rest));
        Ok(Some(match (grey, rest, rest.strip_prefix(['o', 'O'])) {
            (false, ".", _) | (true, "", _) => Self { grey, ..Self::default() },
            (_, _, Some(digits)) => Self { grey, total: None, circle: value(digits)? },
            (true, _, None) => Self { grey, total: value(rest)?, circle: None },
            (false, ..) => return Err(Error::new(format!("unknown cell `{word}`")).help(help)),
        }))
    }
}

struct Format;

impl BoardFormat for Format {
    type Cell = Square;

    fn syntax(&self) -> &'static Syntax {
        &definition::SYNTAX
    }

    fn own_cells(&self, file: &Table) -> Result<Board<Square>> {
        Board::picture(file, Square::read)
    }

    /// White is the background, and a bare grey cell may gain a total.
    fn merged(&self, old: &Square, new: &Square) -> Option<Square> {
        let bare_grey = Square { grey: true, ..Square::default() };
        let yields = |one: &Square, to: &Square| {
            one == to || *one == Square::default() || (*one == bare_grey && to.grey)
        };
        if yields(old, new) { Some(*new) } else { yields(new, old).then_some(*old) }
    }
}

/// A circle that lies in an area may stay, and its arrow then ends where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Arrow {
    from: Spot,
    to: Spot,
}

impl Arrow {
    fn step(self) -> Spot {
        let way = self.to - self.from;
        Spot::new(way.row.signum(), way.column.signum())
    }

    /// The cells after its start, up to its tip.
    fn path(self) -> impl Iterator<Item = Spot> {
        let way = self.to - self.from;
        (1..=way.row.abs() + way.column.abs())
            .map(move |length| self.from + self.step().times(length))
    }
}

struct Yosenabe {
    /// A full rectangle.
    board: Board<Square>,
    areas: Vec<Vec<Spot>>,
    /// Sorted by their circles.
    arrows: Vec<Arrow>,
    /// Whether an arrow must end on the first cell of an area that it enters.
    stops_first: bool,
    /// Whether an arrow may pass over an area.
    crossing: bool,
    /// The circles that may be used elsewhere, and the grey cells that belong to a neighbour.
    open: BTreeSet<Spot>,
    ports: Vec<Port>,
}

fn read(file: &Table) -> Result<Rules> {
    let mut game = Yosenabe::new(Board::read(file, &Format)?)
        .and_then(Yosenabe::well_formed)
        .map_err(|e| e.at(&file.get("board").map_or(&file.place, |board| &board.place).clone()))?;
    let stops = [("anywhere", false), ("first", true)];
    game.stops_first =
        file.optional("stop", |item| item.keyword("place to stop", &stops))?.unwrap_or(false);
    game.crossing = file.optional("crossing", Item::boolean)?.unwrap_or(true);
    for (name, _) in declared(file)? {
        game.open.extend(game.board.spots(&name.text).map_err(|error| error.at(&name.place))?);
    }
    game.ports = Port::read_all(file, true, |name, _| {
        let spots = game.board.spots(&name.text)?;
        let cells = &game.board.cells;
        let mut areas =
            game.areas.iter().filter(|area| spots.iter().any(|spot| area.contains(spot)));
        match spots[..] {
            [spot] if cells[&spot].circle.is_some() => {
                Ok(two_states(["unused", "used"], game.any(|arrow| arrow.from == spot)))
            }
            _ if spots.iter().any(|spot| !cells[spot].grey || cells[spot].circle.is_some()) => {
                Err(name.error(format!(
                    "the port `{}` is neither one circle nor grey cells",
                    name.text
                )))
            }
            _ if areas.any(|area| game.total(area).is_some()) => {
                Err(name.error(format!("the port `{}` lies in an area with a total", name.text)))
            }
            _ => Ok(two_states(["empty", "filled"], game.any(|arrow| spots.contains(&arrow.to)))),
        }
    })?;
    Ok(Rules::ConstraintPuzzle(Box::new(game)))
}

impl Yosenabe {
    fn new(mut board: Board<Square>) -> Result<Self> {
        for spot in Spot::default().to(board.last()) {
            board.cells.entry(spot).or_default();
        }
        let cells = &board.cells;
        let mut arrows = Vec::new();
        for (&from, cell) in cells.iter().filter(|(_, cell)| cell.circle.is_some()) {
            arrows.extend(cell.grey.then_some(Arrow { from, to: from }));
            for step in Spot::default().around() {
                let line =
                    (1..).map_while(|length| cells.get_key_value(&(from + step.times(length))));
                let tips = line
                    .take_while(|(_, cell)| cell.circle.is_none())
                    .filter(|(_, cell)| cell.grey);
                arrows.extend(tips.map(|(&to, _)| Arrow { from, to }));
            }
            if arrows.len() > MAX_ARROWS {
                return Err(
                    Error::new(format!("a board allows at most {MAX_ARROWS} arrows")).too_large()
                );
            }
        }
        let areas =
            regions(cells.iter().filter(|(_, cell)| cell.grey).map(|(&spot, _)| spot), |_, _| true);
        Ok(Self {
            board,
            areas,
            arrows,
            stops_first: false,
            crossing: true,
            open: BTreeSet::new(),
            ports: Vec::new(),
        })
    }

    fn well_formed(self) -> Result<Self> {
        check::totals(&self).map_err(|fault| Error::new(fault.cause)).map(|()| self)
    }

    fn total(&self, area: &[Spot]) -> Option<u32> {
        area.iter().find_map(|spot| self.board.cells[spot].total)
    }

    /// Whether an area is a neighbour's, whose rules are not ours to check.
    fn is_open(&self, area: &[Spot]) -> bool {
        area.iter().any(|spot| self.open.contains(spot) && self.board.cells[spot].circle.is_none())
    }

    fn circles(&self) -> impl Iterator<Item = (Spot, u32)> {
        self.board.cells.iter().filter_map(|(&spot, cell)| Some((spot, cell.circle?)))
    }

    /// The condition that one of the arrows which pass `test` is drawn.
    fn any(&self, test: impl Fn(&Arrow) -> bool) -> Condition {
        any_of((0..self.arrows.len()).filter(|&choice| test(&self.arrows[choice])))
    }

    fn drawn(&self, solution: &[bool]) -> Vec<Arrow> {
        self.arrows
            .iter()
            .zip(solution)
            .filter(|(_, drawn)| **drawn)
            .map(|(&arrow, _)| arrow)
            .collect()
    }

    fn allows(&self, arrow: Arrow) -> bool {
        if self.crossing && !self.stops_first {
            return true;
        }
        let greys: Vec<_> = arrow.path().map(|spot| self.board.cells[&spot].grey).collect();
        let crosses = greys.windows(2).any(|pair| pair == [true, false]);
        let is_deep = arrow.from != arrow.to && self.board.cells[&(arrow.to - arrow.step())].grey;
        (self.crossing || !crosses) && !(self.stops_first && is_deep)
    }
}

impl ConstraintPuzzle for Yosenabe {
    fn ports(&self) -> &[Port] {
        &self.ports
    }

    fn choices(&self) -> usize {
        self.arrows.len()
    }

    fn encode(&self, formula: &mut Formula) -> Limited<()> {
        if check::totals(self).is_err() {
            formula.clause([]);
        }
        let area_of: BTreeMap<_, _> = self
            .areas
            .iter()
            .enumerate()
            .flat_map(|(index, area)| area.iter().map(move |&spot| (spot, index)))
            .collect();
        let mut sent = BTreeMap::<Spot, Vec<Literal>>::new();
        // Each cell of each arrow, with the arrow's circle.
        let mut passing = Vec::new();
        // For each area, the arrows of each circle that reach it.
        let mut arriving = vec![BTreeMap::<Spot, Vec<Literal>>::new(); self.areas.len()];
        let totals: Vec<_> =
            self.areas.iter().map(|area| self.total(area).filter(|&total| total > 0)).collect();
        for (choice, &arrow) in self.arrows.iter().enumerate() {
            let (drawn, area) = (Literal::of(choice), area_of[&arrow.to]);
            formula.room(4 * passing.len())?;
            // A circle may exceed no total, and must equal that of an area of one cell.
            let value = self.board.cells[&arrow.from].circle.filter(|&value| value > 0);
            let fits = value.zip(totals[area]).is_none_or(|(value, total)| {
                value == total || (value < total && self.areas[area].len() > 1)
            });
            if !fits || !self.allows(arrow) {
                formula.clause([!drawn]);
                continue;
            }
            sent.entry(arrow.from).or_default().push(drawn);
            passing.extend(arrow.path().map(|spot| (spot, arrow.from, drawn)));
            arriving[area].entry(arrow.from).or_default().push(drawn);
        }
        for (circle, _) in self.circles() {
            let arrows = sent.remove(&circle).unwrap_or_default();
            if self.open.contains(&circle) {
                formula.at_most_one(&arrows)
            } else {
                formula.exactly_one(&arrows)
            }
        }
        passing.sort_by_key(|&(spot, ..)| spot);
        for arrows in passing.chunk_by(|one, other| one.0 == other.0) {
            let circles = arrows.chunk_by(|one, other| one.1 == other.1);
            if arrows[0].1 != arrows[arrows.len() - 1].1 {
                let any = |arrows: &[(Spot, Spot, Literal)]| {
                    formula.any(&Vec::from_iter(arrows.iter().map(|&(.., drawn)| drawn)))
                };
                let circles: Vec<_> = circles.map(any).collect();
                formula.at_most_one(&circles);
            }
        }
        let areas = self.areas.iter().zip(&arriving).zip(totals);
        for ((_, circles), total) in areas.filter(|((area, _), _)| !self.is_open(area)) {
            let word: Vec<_> = circles.values().map(|arrows| formula.any(arrows)).collect();
            formula.clause(word.iter().copied());
            let Some(total) = total.map(u64::from) else { continue };
            let values: Vec<_> = circles
                .keys()
                .map(|spot| self.board.cells[spot].circle.map_or(0, u64::from))
                .collect();
            // A state is twice the least sum so far, and one more if a `?` can raise it.
            let step = |i: usize, state: u64, arrives| {
                let next = if arrives {
                    (state + 2 * values[i].max(1)) | u64::from(values[i] == 0)
                } else {
                    state
                };
                (next / 2 <= total).then_some(next)
            };
            formula.accepted(&word, step, |state| state / 2 == total || state % 2 == 1)?;
        }
        Ok(())
    }

    fn check(&self, solution: &[bool]) -> Result<(), Violation> {
        check::arrows(self, &self.drawn(solution))
    }

    /// `r -> x`, `r east` or `r used` of circles; `x filled` or `x empty` of cells.
    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        let spots = self.board.spots(statement.subject)?;
        let each = |test: &dyn Fn(&Arrow) -> bool| {
            if let Some(spot) = spots.iter().find(|spot| self.board.cells[spot].circle.is_none()) {
                return Err(Error::new(format!("there is no circle at {spot}")));
            }
            Ok(Condition::all(
                spots
                    .iter()
                    .map(|&spot| self.any(|arrow| arrow.from == spot && test(arrow)))
                    .collect(),
            ))
        };
        if statement.arrow {
            let tips = self.board.spots(statement.predicate)?;
            return each(&|arrow| tips.contains(&arrow.to));
        } else if let Ok(side) = Grid::Square.read_side(statement.predicate) {
            return each(&|arrow| arrow.step() == Grid::Square.step(side));
        }
        let words =
            ["filled", "empty", "used", "north", "east", "south", "west"].map(|word| (word, word));
        let filled = self.any(|arrow| spots.contains(&arrow.to));
        match keyword("state", statement.predicate, &words)? {
            "filled" => Ok(filled),
            "empty" => Ok(filled.negated()),
            _ => each(&|_| true),
        }
    }

    fn describe(&self, solution: Option<&[bool]>) -> String {
        drawing::text(self, solution)
    }

    fn draw(&self, solution: Option<&[bool]>) -> Picture {
        drawing::picture(self, solution)
    }

    fn record(&self, solution: &[bool]) -> Value {
        let arrow = |Arrow { from, to }| json!({ "from": from.to_string(), "to": to.to_string() });
        self.drawn(solution).into_iter().map(arrow).collect()
    }

    fn url(&self) -> Option<String> {
        puzzlink::url(self)
    }
}

#[cfg(test)]
mod tests {
    use crate::engines::count::brute::{agree, freely};
    use crate::games::Gadget;

    #[test]
    fn the_encoding_agrees_with_brute_force() {
        const WORDS: [&str; 16] =
            [".", ".", ".", ".", ".", ".", "#", "#", "#", "#", "#3", "#?", "o1", "o2", "o?", "#o1"];
        let mut random = fastrand::Rng::with_seed(6);
        let (mut boards, mut solutions) = (0, 0);
        while boards < 400 {
            let mut cells = [(); 12].map(|()| WORDS[random.usize(0..16)]);
            (cells[random.usize(0..6)], cells[random.usize(6..12)]) = ("o2:a", "#:b");
            let board = cells.chunks(4).map(|row| row.join(" ")).collect::<Vec<_>>().join("\n");
            let (stop, crossing) = (["anywhere", "first"][random.usize(0..2)], random.bool());
            let ports = ["[]", "['a']", "['a', 'b']"][random.usize(0..3)];
            let text = format!(
                "format = 1\ngame = 'yosenabe'\nstop = '{stop}'\ncrossing = {crossing}\n\
                 ports = {ports}\nboard = '''\n{board}'''"
            );
            // Some boards have two totals in an area.
            let Ok(gadget) = Gadget::parse(&text, "test.toml") else { continue };
            let game = gadget.rules.constraint_puzzle().unwrap();
            if game.choices() <= 10 {
                boards += 1;
                solutions += agree(game, &freely(game.choices()));
            }
        }
        assert!(solutions > 150, "{solutions}");
    }
}
