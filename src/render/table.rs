//! A behaviour as rows and columns, before any format is chosen.

use std::fmt;

use num_bigint::BigUint;

use super::{profiles, words};
use crate::behaviour::Behaviour;
use crate::behaviour::motion::{MotionDiagram, MotionDiagrams};
use crate::behaviour::outcomes::{Endgame, Outcomes, Row, amounts, spelled};
use crate::behaviour::profiles::Profiles;
use crate::behaviour::starts::{Diagrams, Explored};
use crate::engines::count::Profile;
use crate::engines::retrograde::Score;
use crate::model::limits::Limited;

/// A summary lists no more port orders than this.
const MOST_ORDERS: usize = 8;

pub(crate) enum Cell {
    Text(String),
    Number(BigUint),
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn count(count: impl Into<BigUint>) -> Self {
        Self::Number(count.into())
    }

    /// Empty if there is no number.
    pub fn number(number: Option<impl Into<BigUint>>) -> Self {
        number.map_or(Self::text(""), Self::count)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => f.write_str(&words::grouped(number)),
        }
    }
}

pub(crate) struct ResultTable {
    pub head: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// A note below the table, such as on the rows that are left out.
    pub rest: Option<String>,
}

impl ResultTable {
    /// The whole behaviour.
    pub fn of(behaviour: &Behaviour) -> Limited<Self> {
        match behaviour {
            Behaviour::Moves(diagrams) => Self::of_nodes(diagrams),
            Behaviour::Motion(found) => motion_arcs(found),
            Behaviour::Profiles(table) => Ok(Self::of_profiles(table, table.rows()?, None)),
            Behaviour::Outcomes(table) => {
                table.limit.clone().map_or_else(|| Ok(Self::of_outcomes(table)), Err)
            }
        }
    }

    /// The behaviour in few rows: one for each start, or the rows of a table that are worth listing.
    pub fn summary(behaviour: &Behaviour) -> Limited<Self> {
        match behaviour {
            Behaviour::Moves(diagrams) => Ok(Self::of_starts(diagrams)),
            Behaviour::Motion(found) => Ok(motion_summary(found)),
            Behaviour::Profiles(table) => {
                table.rows()?;
                let (rows, rest) = profiles::listed(table);
                Ok(Self::of_profiles(table, rows, rest))
            }
            Behaviour::Outcomes(table) => {
                table.limit.clone().map_or_else(|| Ok(Self::of_outcomes(table)), Err)
            }
        }
    }

    /// Adds sentences to the note below the table.
    pub fn noting(self, notes: impl IntoIterator<Item = String>) -> Self {
        Self { rest: self.rest.into_iter().chain(notes).reduce(|a, b| a + " " + &b), ..self }
    }

    /// The head, and then each row, as text.
    pub fn texts(&self) -> Vec<Vec<String>> {
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect());
        [self.head.clone()].into_iter().chain(rows).collect()
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row[column], Cell::Number(_)))
    }

    /// A row for each node: how each port stands, and where each port's move leads.
    fn of_nodes(diagrams: &Diagrams) -> Limited<Self> {
        let ports = words::by_name(&diagrams.ports);
        let mut head = vec!["start".to_owned(), "node".to_owned()];
        head.extend(ports.iter().map(|&(_, name)| name.to_owned()));
        head.extend(ports.iter().map(|(_, name)| format!("after {name}")));
        let mut rows = Vec::new();
        for explored in &diagrams.starts {
            for (id, node) in explored.classes()?.diagram.nodes.iter().enumerate() {
                let mut row = vec![Cell::text(&explored.start.name), Cell::Number(id.into())];
                row.extend(ports.iter().map(|&(port, _)| Cell::text(node.ports[port].name())));
                row.extend(ports.iter().map(|&(port, _)| Cell::number(node.next(port as u32))));
                rows.push(row);
            }
        }
        Ok(Self { head, rows, rest: None })
    }

    fn of_starts(diagrams: &Diagrams) -> Self {
        let row = |explored: &Explored| {
            let diagram = explored.classes.as_ref().map(|classes| &classes.diagram);
            let orders = diagram.and_then(|diagram| {
                let in_words = |order| words::order(diagram, &diagrams.ports, order);
                Some(
                    diagram
                        .orders(MOST_ORDERS)?
                        .iter()
                        .map(in_words)
                        .collect::<Vec<_>>()
                        .join(" | "),
                )
            });
            vec![
                Cell::text(&explored.start.name),
                Cell::number(explored.counts.states.clone()),
                Cell::number(diagram.map(|diagram| diagram.nodes.len())),
                Cell::text(orders.unwrap_or_else(|| "too many to list".into())),
            ]
        };
        let head = ["start", "states", "nodes", "port orders"].map(String::from).into();
        Self { head, rows: diagrams.starts.iter().map(row).collect(), rest: None }
    }

    /// The rows that are known, even if a limit was reached.
    pub fn of_outcomes(table: &Outcomes) -> Self {
        let mut result = Self { head: Vec::new(), rows: Vec::new(), rest: None };
        match table.interface.ports.is_empty() {
            true => result.add_endgames(table),
            false => result.add_arrivals(table),
        }
        result
    }

    fn add_arrivals(&mut self, Outcomes { interface, rows, .. }: &Outcomes) {
        let names = amounts(interface, &interface.assumptions);
        let any = |scores: &[Score]| {
            let scores: Vec<_> = scores.iter().map(|score| spelled(&names, score)).collect();
            Cell::Text(scores.join(", or "))
        };
        let mut forced = rows.iter().filter_map(|row| row.forced.as_ref());
        let is_open = forced.any(|forced| forced.from_all != forced.from_some);
        let can_force = format!("{} can force", interface.title(interface.assumptions.player));
        self.head
            .extend(interface.entrances.iter().map(|&(port, _)| interface.ports[port].clone()));
        for Row { arrivals, states, forced } in rows {
            let columns = [
                (can_force.as_str(), forced.as_ref().map(|forced| any(&forced.from_all))),
                (
                    "at best",
                    forced.as_ref().filter(|_| is_open).map(|forced| any(&forced.from_some)),
                ),
                ("positions", states.map(Cell::count)),
            ];
            self.add_row(arrivals.iter().map(|&(_, count)| Cell::count(count)).collect(), columns);
        }
    }

    fn add_endgames(&mut self, Outcomes { interface, endgames, .. }: &Outcomes) {
        let wins = format!("{} wins", interface.title(interface.assumptions.player));
        for (index, Endgame { states, positions, values }) in endgames.iter().enumerate() {
            let count = |value: usize| values.as_ref().map(|all| Cell::count(all.positions[value]));
            let columns = [
                ("pieces", interface.endgames.get(index).map(Cell::text)),
                ("initial positions", Some(Cell::count(*positions))),
                (wins.as_str(), count(0)),
                ("loses", count(1)),
                ("draws", count(2)),
                ("most turns", values.as_ref().map(|values| Cell::count(values.longest))),
                ("positions", Some(Cell::count(*states))),
            ];
            self.add_row(Vec::new(), columns);
        }
    }

    /// Adds `row`, followed by the `columns` that have a value. The first row adds their titles to
    /// the head.
    fn add_row<'a>(
        &mut self,
        mut row: Vec<Cell>,
        columns: impl IntoIterator<Item = (&'a str, Option<Cell>)>,
    ) {
        for (title, cell) in columns {
            self.head.extend((self.rows.is_empty() && cell.is_some()).then(|| title.to_owned()));
            row.extend(cell);
        }
        self.rows.push(row);
    }

    fn of_profiles<'a>(
        table: &Profiles,
        rows: impl IntoIterator<Item = &'a Profile>,
        rest: Option<String>,
    ) -> Self {
        let row = |row: &Profile| {
            let mut cells: Vec<_> = table.cells(row).into_iter().map(Cell::Text).collect();
            cells[table.ports.len()] = Cell::Number(row.solutions.clone());
            cells
        };
        let rest = rest.into_iter().chain(table.notes.clone()).reduce(|a, b| a + "; " + &b);
        Self { head: table.head(), rows: rows.into_iter().map(row).collect(), rest }
    }
}

/// A row for each arc, and one for each node that has none.
fn motion_arcs(found: &MotionDiagrams) -> Limited<ResultTable> {
    let mut rows = Vec::new();
    for start in &found.starts {
        let table = start.diagram()?;
        for (node, accepts) in (0..).zip(&table.accepting) {
            let leaving = table.transitions[table.leaving(node)].iter().map(Some);
            for arc in leaving.chain(table.leaving(node).is_empty().then_some(None)) {
                let port =
                    |port: Option<u32>| Cell::text(port.map_or("", |it| &table.ports[it as usize]));
                rows.push(vec![
                    Cell::text(&start.name),
                    Cell::count(node),
                    Cell::text(if *accepts { "yes" } else { "no" }),
                    port(arc.map(|it| it.entrance)),
                    port(arc.map(|it| it.exit)),
                    Cell::number(arc.map(|it| it.to)),
                ]);
            }
        }
    }
    let head =
        ["start", "node", "accepting", "entrance", "exit", "next node"].map(String::from).into();
    Ok(ResultTable { head, rows, rest: None })
}

/// A row for each start.
fn motion_summary(found: &MotionDiagrams) -> ResultTable {
    let row = |start: &MotionDiagram| {
        vec![
            Cell::text(&start.name),
            Cell::number(start.states),
            Cell::number(start.table().map(|table| table.states.len())),
            Cell::number(start.table().map(|table| table.transitions.len())),
        ]
    };
    let head = ["start", "states", "nodes", "arcs"].map(String::from).into();
    ResultTable { head, rows: found.starts.iter().map(row).collect(), rest: None }
}
