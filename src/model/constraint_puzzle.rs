//! What joins a game that is filled in to the rest of the program.
//!
//! A solution is a row of yes-or-no *choices*. The game says what they mean twice, and shares as
//! little as it can between the two: as clauses for the engine, and as a plain checker.

use std::ops::Range;

use serde_json::Value;

use super::condition::{Condition, Statement};
use super::picture::Picture;
use crate::format::{Item, Key, Result, Table, Word, keyword, same_keyword};
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::{Budget, Limited, Stop};

/// The value of each choice. A [`Condition`]'s propositions are positions in it.
pub(crate) type Solution = Vec<bool>;

/// A gadget or a whole puzzle of a game that is filled in.
pub(crate) trait ConstraintPuzzle: Send + Sync {
    fn ports(&self) -> &[Port];

    /// The length of a solution. Two solutions are the same exactly when all their choices are.
    ///
    /// Counting is fastest when choices that are near on the board are near in this order.
    fn choices(&self) -> usize;

    /// Adds the rules to `formula`, whose first variables are the choices. Its models, cut down to
    /// those, must be exactly the solutions.
    fn encode(&self, formula: &mut Formula) -> Limited<()>;

    /// The plain reference of [`ConstraintPuzzle::encode`]: the first rule that `solution` breaks, if any.
    fn check(&self, solution: &[bool]) -> Result<(), Violation>;

    /// The meaning of a statement about the inside, such as `x blue`.
    fn statement(&self, statement: &Statement<'_>) -> Result<Condition>;

    /// The board for the terminal: bare, or filled in.
    fn describe(&self, solution: Option<&[bool]>) -> String;

    fn draw(&self, solution: Option<&[bool]>) -> Picture;

    /// The solution as JSON.
    fn record(&self, solution: &[bool]) -> Value;

    /// What each literal scores, in a puzzle that asks for the best solution.
    fn scores(&self) -> Option<Vec<(Literal, u64)>> {
        None
    }

    /// The game's own way to find the best solution, where that is faster than a SAT solver.
    fn optimiser(&self) -> Option<Box<dyn Optimiser + '_>> {
        None
    }

    /// In a puzzle with a hand of tiles, that at least one of them is laid.
    fn lays_a_tile(&self) -> Option<Condition> {
        None
    }

    /// The board as a puzz.link URL, if it can be written as one.
    fn url(&self) -> Option<String> {
        None
    }

    /// The rules of the game that this board does not obey in full, and what it assumes. Whatever
    /// shows a result must show these.
    fn notes(&self) -> &[String] {
        &[]
    }

    /// The choices that decide [`ConstraintPuzzle::joining`]. There are none unless the board is a
    /// piece of one that must be connected.
    fn connections(&self) -> Range<usize> {
        0..0
    }

    fn joining(&self, _solution: &[bool]) -> Joining {
        Joining::default()
    }

    fn tally(&self) -> Option<&dyn Tally> {
        None
    }

    /// Whether so many choices are in no solution that it pays to find them before counting.
    fn has_many_dead_choices(&self) -> bool {
        false
    }

    /// [`ConstraintPuzzle::encode`] for the solutions that make none of the `dead` choices. It may
    /// leave out all that only those need. True means that the choices decide all other variables.
    fn encode_without(&self, dead: &[usize], formula: &mut Formula) -> Limited<bool> {
        dead.iter().for_each(|&choice| formula.clause([!Literal::of(choice)]));
        self.encode(formula).map(|()| false)
    }

    /// The verdict on a finished board that the puzzle's file holds.
    fn saved_answer(&self) -> Option<Result<(), Violation>> {
        None
    }
}

/// An exact algorithm for one puzzle. Each method gives `None` only if there is no such solution.
pub(crate) trait Optimiser {
    /// A solution with the highest sum of [`ConstraintPuzzle::scores`].
    fn best(&self, budget: &Budget) -> Limited<Option<Solution>>;

    /// A solution that meets [`ConstraintPuzzle::lays_a_tile`].
    fn laying_a_tile(&self, budget: &Budget) -> Limited<Option<Solution>>;
}

/// The sum of the `scores` whose literals are true in `solution`.
pub(crate) fn score(solution: &[bool], scores: &[(Literal, u64)]) -> u64 {
    let made = scores.iter().filter(|(l, _)| solution[l.variable()] == l.is_positive());
    made.map(|term| term.1).sum()
}

/// A gadget's share of a total that the whole board must have, such as its number of mines.
pub(crate) trait Tally {
    fn of(&self, solution: &[bool]) -> u64;

    /// A literal that is true exactly when the tally is `value`. The first variables of `formula`
    /// are the choices.
    fn equals(&self, value: u64, formula: &mut Formula) -> Limited<Literal>;
}

/// How a solution joins the ports, in a game where something must be connected.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Joining {
    /// For each port that lies in a component, the first port of that component.
    pub first: Vec<Option<usize>>,
    /// Whether a component is cut off from the surroundings, so that there can be no other.
    pub is_closed: bool,
}

impl Joining {
    /// The ports of each component, as in `a-b c`, and then `closed` if it is.
    pub fn spelled(&self, ports: &[Port]) -> String {
        let component = |first: usize| {
            let own = ports.iter().zip(&self.first).filter(|(_, own)| **own == Some(first));
            own.map(|(port, _)| port.name.as_str()).collect::<Vec<_>>().join("-")
        };
        let mut words: Vec<_> = (0..ports.len()).map(component).filter(|w| !w.is_empty()).collect();
        words.extend(self.is_closed.then(|| "closed".to_owned()));
        if words.is_empty() { "none".to_owned() } else { words.join(" ") }
    }
}

/// A solution in each form that a report may need.
#[derive(Clone, Debug)]
pub(crate) struct Shown {
    pub text: String,
    pub record: Value,
    pub picture: Picture,
}

impl Shown {
    pub fn of(game: &dyn ConstraintPuzzle, solution: &[bool]) -> Self {
        let (text, picture) = (game.describe(Some(solution)), game.draw(Some(solution)));
        Self { text, record: game.record(solution), picture }
    }
}

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Violation {
    /// The rule's name: that of pzprjs, in the games that it knows.
    pub rule: &'static str,
    pub cause: String,
}

pub(crate) fn violation<T>(rule: &'static str, cause: impl Into<String>) -> Result<T, Violation> {
    Err(Violation { rule, cause: cause.into() })
}

/// That one of `choices` is made.
pub(crate) fn any_of(choices: impl IntoIterator<Item = usize>) -> Condition {
    Condition::any(choices.into_iter().map(|choice| chosen(choice, true)).collect())
}

pub(crate) fn chosen(choice: usize, value: bool) -> Condition {
    Condition::is(choice as u64, value)
}

pub(crate) fn satisfies(solution: &[bool], condition: &Condition) -> bool {
    condition.holds(&|proposition| solution[proposition as usize])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    Output,
}

impl Role {
    pub fn name(self) -> &'static str {
        if self == Self::Input { "input" } else { "output" }
    }
}

/// The states of a port, by name. Each solution is in exactly one. The first stands for false and
/// the second for true; any others, such as a yellow edge, carry no signal.
pub(crate) type States = Vec<(&'static str, Condition)>;

/// The states of a port that is true when `condition` holds.
pub(crate) fn two_states([no, yes]: [&'static str; 2], condition: Condition) -> States {
    vec![(no, condition.clone().negated()), (yes, condition)]
}

#[derive(Clone, Debug)]
pub(crate) struct Port {
    pub name: String,
    pub role: Option<Role>,
    pub states: States,
    /// The port's polarity: the truth value in which it carries a signal.
    pub active: bool,
}

impl Port {
    /// The keys that declare ports.
    pub const KEYS: &[Key] = &[
        Key::any("ports", "All ports, in the order of the table."),
        Key::any("inputs", "The ports that are inputs."),
        Key::any("outputs", "The ports that are outputs."),
        Key::table("active", "The state in which a port carries a signal."),
    ];

    /// Reads the ports of `file`. An input is active at the truth value `input_active` and any
    /// other port when true, unless the file says otherwise.
    pub fn read_all(
        file: &Table,
        input_active: bool,
        mut states: impl FnMut(&Word, Option<Role>) -> Result<States>,
    ) -> Result<Vec<Self>> {
        let mut ports = Vec::new();
        for (name, role) in declared(file)? {
            let active = input_active || role != Some(Role::Input);
            ports.push(Self { name: name.text.clone(), role, states: states(name, role)?, active });
        }
        for (name, state) in file.section("active")? {
            let index = name.among("port", ports.iter().map(|port| port.name.as_str()))?;
            let port = &mut ports[index];
            port.active = match state.text() {
                Ok(text) => match port.state(text).map_err(|error| error.at(&state.place))? {
                    truth @ (0 | 1) => truth == 1,
                    _ => return Err(state.error(format!("`{text}` is neither true nor false"))),
                },
                Err(_) => state.boolean()?,
            };
        }
        Ok(ports)
    }

    /// The state that `word` names.
    pub fn state(&self, word: &str) -> Result<usize> {
        let mut words: Vec<_> = self.states.iter().map(|state| state.0).zip(0..).collect();
        let active = usize::from(self.active);
        for extra in [("false", 0), ("true", 1), ("inactive", 1 - active), ("active", active)] {
            if !words.contains(&extra) {
                words.push(extra);
            }
        }
        if let Some(named) = self.states.iter().position(|state| state.0 == word) {
            return Ok(named);
        }
        match word {
            "free" if self.states[0].0 == "uncovered" => Ok(0),
            "0" => Ok(0),
            "1" => Ok(1),
            _ if same_keyword(word, "colored") => self.state("coloured"),
            _ => keyword(&format!("state of the port `{}`:", self.name), word, &words),
        }
    }

    /// Whether the port is active in `state`; `None` if the state is neither true nor false.
    pub fn signal(&self, state: usize) -> Option<bool> {
        (state < 2).then_some((state == 1) == self.active)
    }

    pub fn state_in(&self, solution: &[bool]) -> usize {
        let state = self.states.iter().position(|state| satisfies(solution, &state.1));
        state.expect("every solution gives a port a state")
    }
}

/// The states of `ports` in each row of their table. The first port's changes slowest.
pub(crate) fn rows(ports: &[Port]) -> Limited<Vec<Vec<usize>>> {
    const MAX_ROWS: usize = 1 << 16;
    ports.iter().try_fold(vec![Vec::new()], |rows, port| {
        if rows.len() * port.states.len() > MAX_ROWS {
            return Err(Stop::Capacity("the rows of a profile table (65,536)"));
        }
        let longer =
            |row: Vec<_>| (0..port.states.len()).map(move |state| [&row[..], &[state]].concat());
        Ok(rows.into_iter().flat_map(longer).collect())
    })
}

/// Whether each input is true or false in a row.
pub(crate) fn is_fed(ports: &[Port], states: &[usize]) -> bool {
    ports.iter().zip(states).all(|(port, &state)| state < 2 || port.role != Some(Role::Input))
}

/// The names of the ports in order, with their roles. `ports` defaults to the inputs and outputs.
pub(crate) fn declared(file: &Table) -> Result<Vec<(&Word, Option<Role>)>> {
    const MAX_PORTS: usize = 256;
    let words = |key| -> Result<Vec<&Word>> {
        let items = file.get(key).map_or(&[][..], Item::one_or_more);
        match items.get(MAX_PORTS) {
            Some(item) => Err(item.error(format!("a gadget has at most {MAX_PORTS} ports"))),
            None => items.iter().map(Item::word).collect(),
        }
    };
    let mut roles = Vec::new();
    for (key, role) in [("inputs", Role::Input), ("outputs", Role::Output)] {
        roles.extend(words(key)?.into_iter().map(|name| (name, Some(role))));
    }
    let listed: Vec<_> = words("ports")?.into_iter().map(|name| (name, None)).collect();
    for list in [&roles, &listed] {
        for (i, (name, _)) in list.iter().enumerate() {
            name.name()?;
            if list[..i].iter().any(|(earlier, _)| earlier.text == name.text) {
                return Err(name.error(format!("the port `{}` is listed twice", name.text)));
            }
        }
    }
    if file.get("ports").is_none() {
        return Ok(roles);
    }
    let mut ports = listed;
    for (name, role) in roles {
        let index = name.among("port", ports.iter().map(|(port, _)| port.text.as_str()))?;
        ports[index].1 = role;
    }
    Ok(ports)
}

/// A condition on the ports and the inside of `game`.
pub(crate) fn condition(game: &dyn ConstraintPuzzle, text: &Word) -> Result<Condition> {
    Condition::parse(text, &|statement| {
        let port = game.ports().iter().find(|port| port.name == statement.subject);
        match port.filter(|_| !statement.arrow) {
            Some(port) => match port.state(statement.predicate) {
                Ok(state) => Ok(port.states[state].1.clone()),
                Err(error) => game.statement(statement).map_err(|_| error),
            },
            None => game.statement(statement),
        }
    })
}
