//! A constraint-graph file as the source of a reduction.
//!
//! Only what the target edge waits for is kept, and that part must be acyclic.

use std::ops::ControlFlow::{Break, Continue};

use super::circuit::{Circuit, Kind};
use crate::engines::solve::Aim;
use crate::format::{Error, Result, Table, counted};
use crate::games::{Gadget, bounded_2cl};
use crate::model::bits;
use crate::model::constraint_graph::{ConstraintGraph, Incidence};
use crate::model::moves::{MoveGame, State};
use crate::model::structure::Piece;
use crate::model::two_player::Player;

/// The weights of each kind's inputs and outputs. All need an inflow of 2.
const WEIGHTS: [(Kind, &[u32], &[u32]); 4] = [
    (Kind::And, &[1, 1], &[2]),
    (Kind::Or, &[2, 2], &[2]),
    (Kind::Fanout, &[2], &[1, 1]),
    (Kind::Choice, &[1], &[1, 1]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Never,
    Begun,
    Done,
}

pub(super) fn read(gadget: &Gadget) -> Result<Circuit> {
    let other_game = || {
        Error::new(format!(
            "`{}` is neither a DIMACS file nor a `bounded-ncl` or `bounded-2cl` graph",
            gadget.name()
        ))
    };
    let game =
        gadget.rules.moves().filter(|game| game.structure().is_some_and(|it| it.graph().bounded));
    let game = game.ok_or_else(other_game)?;
    let Aim::Reverse(_, target) = Aim::of(game)? else { return Err(other_game()) };
    Ok(DirectedGraph::new(game)?.circuit(target, &|_| false)?.0)
}

/// The most moves that White needs for a win, if the target waits for so many edges. He moves
/// first, and so needs no more than half of the VARIABLE vertices, rounded up.
pub(super) fn most_white_moves(edges: usize, variables: usize) -> usize {
    edges - variables / 2
}

/// The circuit of a `bounded-2cl` file. White wins the file exactly if he wins the circuit, because
/// Black can always reach his own target, but never before White could have won.
pub(super) fn read_game(file: &Table) -> Result<Circuit> {
    let (game, interface) = bounded_2cl::read_graph(file)?;
    let ([Some(white), Some(black)], []) = (game.targets, &interface.ports[..]) else {
        return Err(Error::new("this is no whole game")
            .help("a whole game has no ports, and a `target` for each player"));
    };
    let terms = &interface.assumptions;
    if (terms.player, terms.first) != (Player::First, Some(Player::First)) {
        return Err(Error::new("the constructions need White as the `player`, and as the `first`"));
    }
    let graph = DirectedGraph::new(&*game.rules)?;
    let is_black = |edge: usize| game.owners[edge] == Player::Second;
    let (circuit, edges) = graph.circuit(white, &is_black)?;
    let needed = most_white_moves(edges, circuit.variables());
    if graph.path_length(black, &is_black).is_none_or(|length| length < needed) {
        return Err(Error::new(format!(
            "Black's target must end a path of at least {} of his own, from a free end",
            counted(needed, "edge")
        ))
        .help("White may need so many moves, and the constructions do not model a race"));
    }
    Ok(circuit)
}

/// A graph in its one initial state. An output points at its vertex until the signal leaves.
struct DirectedGraph<'a> {
    game: &'a dyn MoveGame,
    graph: &'a ConstraintGraph,
    state: State,
}

impl<'a> DirectedGraph<'a> {
    fn new(game: &'a dyn MoveGame) -> Result<Self> {
        let mut states = Vec::new();
        for start in 0..game.starts().len() {
            let _ = game.initial_states(start, &mut |state| {
                states.extend(state.map(<[u64]>::to_vec));
                if states.len() > 1 { Break(()) } else { Continue(()) }
            });
        }
        let [state] = &states[..] else {
            return Err(Error::new("the graph has more than one initial state")
                .help("direct every edge in one `[start]`"));
        };
        Ok(Self {
            game,
            graph: game.structure().expect("it is a graph").graph(),
            state: state.clone(),
        })
    }

    /// The vertex whose output `edge` is, unless that is a free end.
    fn gate(&self, edge: usize) -> Option<usize> {
        let end = self.graph.edges[edge][usize::from(bits::get(&self.state, edge))]?;
        (self.graph.vertices[end.vertex].min_inflow > 0).then_some(end.vertex)
    }

    /// The inputs and the outputs of a vertex.
    fn ends(&self, vertex: usize) -> (Vec<Incidence>, Vec<Incidence>) {
        let incident = self.graph.vertices[vertex].incident.iter();
        incident.partition(|incidence| bits::get(&self.state, incidence.edge) != incidence.side)
    }

    /// The number of edges from a free end to `edge`, if only wires join them and all are Black's.
    fn path_length(&self, mut edge: usize, is_black: &dyn Fn(usize) -> bool) -> Option<usize> {
        for length in 1..=self.graph.edges.len() {
            if !is_black(edge) || self.graph.is_loop(edge) {
                break;
            }
            let Some(vertex) = self.gate(edge) else { return Some(length) };
            let (inputs, outputs) = self.ends(vertex);
            match (&inputs[..], &outputs[..]) {
                ([input], [_]) if input.weight >= self.graph.vertices[vertex].min_inflow => {
                    edge = input.edge
                }
                _ => break,
            }
        }
        None
    }

    /// The circuit that `target` waits for, and the number of the graph's edges in it.
    fn circuit(&self, target: usize, is_black: &dyn Fn(usize) -> bool) -> Result<(Circuit, usize)> {
        let (graph, names) = (self.graph, self.game.structure().expect("it is a graph"));
        if graph.is_loop(target) {
            return Err(Error::new("the target is a loop, which never moves"));
        }
        let (mut circuit, mut edges) = (Circuit::default(), 1);
        let mut edge_of = vec![None; graph.edges.len()];
        let mut visits = vec![Visit::Never; graph.vertices.len()];
        let mut open: Vec<_> =
            self.gate(target).map(|vertex| (vertex, Visit::Begun)).into_iter().collect();
        while let Some((vertex, visit)) = open.pop() {
            let (rule, name) = (&graph.vertices[vertex], names.name(Piece::Vertex(vertex)));
            let (inputs, outputs) = self.ends(vertex);
            match (visits[vertex], visit) {
                (Visit::Done, _) => continue,
                (Visit::Begun, Visit::Begun) => {
                    return Err(Error::new(format!(
                        "the target waits for a cycle through the vertex `{name}`"
                    ))
                    .help("the constructions are for acyclic graphs"));
                }
                (_, Visit::Begun) => {
                    open.push((vertex, Visit::Done));
                    open.extend(
                        inputs
                            .iter()
                            .filter_map(|incidence| self.gate(incidence.edge))
                            .map(|next| (next, Visit::Begun)),
                    );
                }
                _ => {
                    let fed: Vec<usize> = inputs
                        .iter()
                        .map(|incidence| taken(&mut circuit, &mut edge_of[incidence.edge]))
                        .collect();
                    let weights = |incident: &[Incidence]| {
                        incident.iter().map(|incidence| incidence.weight).collect::<Vec<_>>()
                    };
                    let (ins, outs) = (weights(&inputs), weights(&outputs));
                    let kind = WEIGHTS
                        .iter()
                        .find(|kind| rule.min_inflow == 2 && kind.1 == ins && kind.2 == outs);
                    let black = rule.incident.iter().filter(|it| is_black(it.edge)).count();
                    let made = match (kind, &ins[..], &outs[..]) {
                        (_, [], [2, 2]) if black == 1 && rule.min_inflow == 2 => {
                            circuit.add::<1>(Kind::Variable, &[]).to_vec()
                        }
                        _ if black > 0 => {
                            return Err(Error::new(format!("the vertex `{name}` has an edge of Black's, and is no VARIABLE"))
                            .help("a VARIABLE has an inflow of 2, and a blue edge of each player's that points in"));
                        }
                        (Some(&(kind, _, [_])), ..) => circuit.add::<1>(kind, &fed).to_vec(),
                        (Some(&(kind, ..)), ..) => circuit.add::<2>(kind, &fed).to_vec(),
                        (None, [weight], [_]) if *weight >= rule.min_inflow => fed,
                        _ => {
                            return Err(Error::new(format!("the vertex `{name}` is no AND, OR, FANOUT, CHOICE or wire"))
                            .help("an input begins pointing out, an output begins pointing in, and a free end has `inflow = 0`"));
                        }
                    };
                    edges += inputs.len();
                    outputs
                        .iter()
                        .filter(|incidence| !is_black(incidence.edge))
                        .zip(made)
                        .for_each(|(incidence, edge)| edge_of[incidence.edge] = Some(edge));
                }
            }
            visits[vertex] = visit;
        }
        let target = taken(&mut circuit, &mut edge_of[target]);
        for unused in edge_of.into_iter().flatten() {
            circuit.add::<0>(Kind::Sink, &[unused]);
        }
        circuit.add::<0>(Kind::Target, &[target]);
        Ok((circuit, edges))
    }
}

/// An edge that no vertex has made comes from a free end.
fn taken(circuit: &mut Circuit, edge: &mut Option<usize>) -> usize {
    edge.take().unwrap_or_else(|| circuit.add::<1>(Kind::Source, &[])[0])
}
