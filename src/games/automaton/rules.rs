//! Automata as a game of moves, on their own or as vertices of a constraint graph.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::drawing;
use super::network::{Member, Network, NetworkStart};
use super::product::{JointMove, Product};
use crate::format::{Error, Result, keyword};
use crate::model::bits;
use crate::model::condition::{Condition, Proposition, Statement, quoted};
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::guarded::GuardedSystem;
use crate::model::moves::{
    Direction, Move, MoveGame, MoveVisitor, Start, State, Successors, TransitionSystem, Visitor,
    try_moves,
};
use crate::model::picture::Drawing;
use crate::model::scene::{Scene, SystemScene};
use crate::model::written::{Written, WrittenAutomaton, WrittenGraph};

/// What names, starts and draws the edges.
enum Edges {
    Network(Network),
    /// The constraint graph as a game of its own, in which the automata's vertices allow every move.
    Graph(Box<dyn MoveGame>),
}

pub(crate) struct Automata {
    product: Product,
    edges: Edges,
    starts: Vec<Start>,
    /// It is filled when a move is first read.
    moves_by_name: OnceLock<FxHashMap<String, Move>>,
}

fn direction(side: bool) -> Direction {
    if side { Direction::Out } else { Direction::In }
}

impl Automata {
    pub(super) fn of_network(network: Network) -> Result<Self> {
        let start = |start: &NetworkStart| {
            let ports = start.sides[..network.ports].iter().copied().map(direction).collect();
            (Start { name: start.name.clone(), ports }, start.nodes.clone())
        };
        let (starts, nodes) = network.starts.iter().map(start).unzip();
        let product = Product::new(network.graph(), network.members.clone(), nodes)?;
        Ok(Self { product, edges: Edges::Network(network), starts, moves_by_name: OnceLock::new() })
    }

    /// `game` plays `graph`, with move `i` for edge `i`. For each start, `nodes` has each member's node.
    pub fn in_graph(
        game: Box<dyn MoveGame>,
        graph: ConstraintGraph,
        members: Vec<Member>,
        nodes: Vec<Vec<u32>>,
    ) -> Result<Self> {
        let (product, starts) = (Product::new(graph, members, nodes)?, game.starts().to_vec());
        Ok(Self { product, edges: Edges::Graph(game), starts, moves_by_name: OnceLock::new() })
    }

    fn edge_words<'a>(&self, state: &'a [u64]) -> &'a [u64] {
        &state[..self.product.graph.words()]
    }

    /// The state with these `edges`, and with the nodes of `start`.
    fn at_start(&self, start: usize, edges: &[u64]) -> State {
        let mut state = edges.to_vec();
        state.resize(self.words(), 0);
        for (member, &node) in self.product.starts[start].iter().enumerate() {
            self.product.set_node(&mut state, member, node);
        }
        state
    }

    fn network_state(&self, network: &Network, start: usize) -> State {
        let mut edges = vec![0; self.product.graph.words()];
        for (edge, &side) in network.starts[start].sides.iter().enumerate() {
            bits::set(&mut edges, edge, side);
        }
        self.at_start(start, &edges)
    }

    fn edge_statement(&self, network: &Network, statement: &Statement<'_>) -> Result<Condition> {
        let &Statement { subject, arrow, predicate } = statement;
        let Some(edge) = network.edges.iter().position(|edge| edge == subject) else {
            let nodes: Vec<_> = network.members.iter().map(node_subject).collect();
            return Err(Error::unknown(
                "name",
                subject,
                network.edges.iter().chain(&nodes).map(String::as_str),
            ));
        };
        let side = if predicate == Statement::NO_BAR {
            return Ok(Condition::truth(true));
        } else if edge < network.ports && !arrow {
            keyword("direction", predicate, Direction::KEYWORDS)? == Direction::Out
        } else {
            let ends = self.product.graph.edges[edge].into_iter().flatten();
            let ends = ends.map(|end| network.members[end.vertex].name());
            let unknown = || {
                Error::unknown(&format!("end of `{subject}`, the part"), predicate, ends.clone())
            };
            ends.clone().position(|name| name == predicate).ok_or_else(unknown)? == 1
        };
        Ok(self.product.graph.side_variable(edge).is(side.into()))
    }
}

/// What a condition calls the node of `member`.
fn node_subject(member: &Member) -> String {
    format!("{}node", member.prefix)
}

impl TransitionSystem for Automata {
    fn words(&self) -> usize {
        self.product.words()
    }

    fn initial_states(&self, start: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        match &self.edges {
            Edges::Network(network) => visit(Some(&self.network_state(network, start))),
            Edges::Graph(game) => game.initial_states(start, &mut |edges| {
                visit(edges.map(|edges| self.at_start(start, edges)).as_deref())
            }),
        }
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        self.product.moves(state, out);
    }

    fn label(&self, action: Move) -> Option<usize> {
        self.product.port(action)
    }

    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool {
        self.product.holds(state, proposition)
    }

    fn guarded_system(&self) -> Option<&GuardedSystem> {
        self.product.guarded_system()
    }
}

impl MoveGame for Automata {
    fn ports(&self) -> &[String] {
        match &self.edges {
            Edges::Network(network) => &network.edges[..network.ports],
            Edges::Graph(game) => game.ports(),
        }
    }

    fn starts(&self) -> &[Start] {
        &self.starts
    }

    fn ports_move_once(&self) -> bool {
        match &self.edges {
            Edges::Network(network) => network.is_bounded,
            Edges::Graph(game) => game.ports_move_once(),
        }
    }

    fn is_initial(&self, start: usize, state: &[u64]) -> bool {
        match &self.edges {
            Edges::Network(network) => state == self.network_state(network, start),
            Edges::Graph(game) => {
                state.len() == self.words()
                    && game.is_initial(start, self.edge_words(state))
                    && state == self.at_start(start, self.edge_words(state))
            }
        }
    }

    fn play(&self, state: &[u64], action: Move) -> Result<State, String> {
        if action >= self.product.move_count {
            return Err("there is no such move".into());
        }
        let (JointMove { edge, arcs, .. }, mut next) =
            (self.product.joint_move(action), state.to_vec());
        for (member, arc) in arcs {
            let (Member { lts, prefix, .. }, node) =
                (&self.product.members[member], self.product.node(state, member));
            if node != arc.from {
                let (node, from) = (lts.name(node), lts.name(arc.from));
                return Err(format!("the {prefix}node is `{node}`, and this arc leaves `{from}`"));
            }
            self.product.set_node(&mut next, member, arc.to);
        }
        match (edge, &self.edges) {
            (None, _) => {}
            (Some(edge), Edges::Network(_)) => bits::flip(&mut next, edge),
            (Some(edge), Edges::Graph(game)) => {
                let edges = game.play(self.edge_words(state), edge as Move)?;
                next[..edges.len()].copy_from_slice(&edges);
            }
        }
        Ok(next)
    }

    fn legal_moves(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String> {
        try_moves(self, state, 0..self.product.move_count, visit)
    }

    fn only_initial_state(&self, start: usize) -> Option<State> {
        let Edges::Network(network) = &self.edges else { return None };
        Some(self.network_state(network, start))
    }

    /// The edge, or `tau`; and then the ends of each arc, unless the edge alone settles them.
    fn move_name(&self, action: Move) -> String {
        let JointMove { edge, arcs, is_alone } = self.product.joint_move(action);
        let mut name = match (edge, &self.edges) {
            (None, _) => format!("{}tau", self.product.members[arcs[0].0].prefix),
            (Some(edge), Edges::Network(network)) => network.edges[edge].clone(),
            (Some(edge), Edges::Graph(game)) => game.move_name(edge as Move),
        };
        for (member, arc) in arcs.into_iter().filter(|_| edge.is_none() || !is_alone) {
            let lts = &self.product.members[member].lts;
            name += &format!(":{}:{}", lts.name(arc.from), lts.name(arc.to));
        }
        name
    }

    fn read_move(&self, text: &str) -> Result<Move> {
        let names = || (0..self.product.move_count).map(|action| (self.move_name(action), action));
        if let Some(&action) = self.moves_by_name.get_or_init(|| names().collect()).get(text) {
            return Ok(action);
        }
        let prefix = format!("{text}:");
        if let Some((name, _)) = names().find(|(name, _)| name.starts_with(&prefix)) {
            let error = Error::new(format!("`{text}` does not say which arc is taken"));
            return Err(error.help(format!("add the node and the next node, as in `{name}`")));
        }
        let some: Vec<_> = names().take(1000).map(|(name, _)| name).collect();
        Err(Error::unknown("move", text, some.iter().map(String::as_str)))
    }

    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        let of_edge = match &self.edges {
            Edges::Network(network) => self.edge_statement(network, statement),
            Edges::Graph(game) => game.statement(statement),
        };
        of_edge.or_else(|error| {
            let members = &self.product.members;
            let member = members.iter().position(|it| node_subject(it) == statement.subject);
            let member = member.ok_or(error)?;
            Ok(match statement.predicate {
                Statement::NO_BAR => Condition::truth(true),
                node => self.product.node_variable(member).is(members[member].lts.node(node)?),
            })
        })
    }

    fn as_at_start(&self, start: usize) -> Option<Condition> {
        let sides = self.product.graph.starts[start].iter().enumerate();
        let sides = sides.filter_map(|(edge, side)| {
            Some(self.product.graph.side_variable(edge).is((*side)?.into()))
        });
        let nodes = self.product.starts[start].iter().enumerate();
        let nodes = nodes.map(|(member, &node)| self.product.node_variable(member).is(node));
        Some(Condition::all(sides.chain(nodes).collect()))
    }

    fn directed_as(
        &self,
        other: &dyn MoveGame,
        mapped: &[(usize, usize)],
    ) -> Option<Box<dyn MoveGame>> {
        let Edges::Network(network) = &self.edges else { return None };
        Some(Box::new(Self::of_network(network.directed_as(other, mapped)?).ok()?))
    }

    /// As a condition can take it: `[a_in, link->first, first.node->idle]`.
    fn describe(&self, state: &[u64]) -> String {
        let mut entries = Vec::new();
        match &self.edges {
            Edges::Network(network) => {
                for (edge, name) in network.edges.iter().enumerate() {
                    let (name, side) = (quoted(name), bits::get(state, edge));
                    entries.push(match self.product.graph.edges[edge][usize::from(side)] {
                        Some(head) if edge >= network.ports => {
                            format!("{name}->{}", quoted(network.members[head.vertex].name()))
                        }
                        _ => format!("{name}_{}", direction(side).name()),
                    });
                }
            }
            Edges::Graph(game) => {
                let bracketed = game.describe(self.edge_words(state));
                entries.push(bracketed[1..bracketed.len() - 1].to_owned());
            }
        }
        for (number, member) in self.product.members.iter().enumerate() {
            let node = member.lts.name(self.product.node(state, number));
            entries.push(format!("{}->{}", quoted(&node_subject(member)), quoted(&node)));
        }
        format!("[{}]", entries.join(", "))
    }

    fn written(&self) -> Option<Written> {
        let Product { graph, members, starts, .. } = &self.product;
        let automaton = |(number, Member { prefix, lts, ends }): (usize, &Member)| {
            let edge = |port: u8| ends[usize::from(port)].0;
            WrittenAutomaton {
                hidden: format!("{prefix}tau"),
                nodes: (0..lts.nodes).map(|node| lts.name(node)).collect(),
                edges: ends.iter().map(|&(edge, _)| edge).collect(),
                arcs: lts.arcs.iter().map(|arc| (arc.from, arc.label.map(edge), arc.to)).collect(),
                starts: starts.iter().map(|nodes| nodes[number]).collect(),
            }
        };
        let automata = members.iter().enumerate().map(automaton).collect();
        Some(Written::Graph(match &self.edges {
            Edges::Network(network) => WrittenGraph {
                compiled: graph.clone(),
                vertices: members.iter().map(|member| (member.name().to_owned(), 0)).collect(),
                edges: network.edges.iter().cloned().zip(graph.edges.iter().copied()).collect(),
                automata,
            },
            Edges::Graph(game) => match game.written()? {
                Written::Graph(graph) => WrittenGraph { automata, ..graph },
                Written::Board(_) => return None,
            },
        }))
    }

    fn draw(&self, start: usize) -> Drawing {
        match &self.edges {
            Edges::Network(network) => self.scene(&self.network_state(network, start)).drawing,
            Edges::Graph(game) => {
                let state = self.at_start(start, &[]);
                drawing::with_nodes(game.draw(start), &self.product, &state)
            }
        }
    }

    fn scene(&self, state: &[u64]) -> Scene {
        match &self.edges {
            Edges::Network(network) => drawing::of_network(network, &self.product, state),
            Edges::Graph(game) => {
                drawing::with_joint_moves(game.scene(self.edge_words(state)), &self.product, state)
            }
        }
    }

    fn system_scene(&self) -> Option<SystemScene> {
        self.guarded_system()?;
        let of_edges = match &self.edges {
            Edges::Network(network) => drawing::edges_of(network, &self.product),
            Edges::Graph(game) => game.system_scene()?,
        };
        Some(drawing::system_scene(of_edges, &self.product))
    }
}
