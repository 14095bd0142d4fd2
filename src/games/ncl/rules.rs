//! Constraint logic as a game of moves. Move `i` reverses edge `i`.
//!
//! Engines get their moves from the `ConstraintGraph`. `play` goes by the graph as it was written, and adds up inflows
//! as the definition does.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::compass::Compass;
use super::drawing::Level;
use super::format::Blueprint;
use super::graph::FlatGraph;
use super::{drawing, orient};
use crate::format::{Error, Result, keyword};
use crate::model::bits;
use crate::model::condition::{BAR, Condition, Proposition, Statement, quoted};
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::guarded::GuardedSystem;
use crate::model::moves::{
    Direction, Move, MoveGame, MoveVisitor, Start, State, Successors, TransitionSystem, Visitor,
};
use crate::model::picture::Drawing;
use crate::model::scene::{Scene, SystemScene};
use crate::model::structure::Structure;
use crate::model::written::{Written, WrittenGraph};

pub(super) struct ConstraintLogic {
    pub graph: FlatGraph,
    pub constraints: ConstraintGraph,
    pub starts: Vec<Start>,
    pub incidence: Vec<Vec<usize>>,
    pub needs: Vec<u32>,
    /// It is compiled when an engine first asks for it.
    system: OnceLock<GuardedSystem>,
    port_names: Vec<String>,
    port_of_edge: Vec<Option<usize>>,
    /// The file as written, which pictures show. A graph with a piece taken out has none.
    blueprint: Option<Blueprint>,
}

#[derive(Clone, Copy)]
enum Predicate {
    Points(Direction),
    Reversed(bool),
    Compass(Compass),
}

impl ConstraintLogic {
    pub fn new(
        graph: FlatGraph,
        constraints: ConstraintGraph,
        starts: Vec<Start>,
        blueprint: Option<Blueprint>,
    ) -> Self {
        let mut port_of_edge = vec![None; graph.edges.len()];
        for (port, &edge) in graph.ports.iter().enumerate() {
            port_of_edge[edge] = Some(port);
        }
        Self {
            port_names: graph.ports.iter().map(|&edge| graph.edges[edge].name.clone()).collect(),
            incidence: graph.incidence(),
            needs: graph.needs(),
            port_of_edge,
            system: OnceLock::new(),
            graph,
            constraints,
            starts,
            blueprint,
        }
    }

    fn blueprint(&self) -> &Blueprint {
        self.blueprint.as_ref().expect("only the graph of a file is drawn")
    }

    fn inflow(&self, state: &[u64], vertex: usize) -> u32 {
        let heads = self.incidence[vertex].iter();
        let heads = heads.filter_map(|&edge| self.graph.edges[edge].end(bits::get(state, edge)));
        heads.filter(|head| head.vertex == vertex).map(|head| head.weight).sum()
    }

    /// The error is a vertex that then lacks inflow.
    fn reverse(&self, state: &mut [u64], edge: usize) -> Result<(), usize> {
        bits::flip(state, edge);
        if self.constraints.bounded {
            bits::set(state, self.constraints.used_bit(edge), true);
        }
        let mut ends = self.graph.edges[edge].ends.iter().flatten().map(|end| end.vertex);
        ends.find(|&vertex| self.inflow(state, vertex) < self.needs[vertex]).map_or(Ok(()), Err)
    }

    fn is_reversed(&self, state: &[u64], edge: usize) -> bool {
        self.constraints.bounded && bits::get(state, self.constraints.used_bit(edge))
    }
}

impl TransitionSystem for ConstraintLogic {
    fn words(&self) -> usize {
        self.constraints.words()
    }

    fn initial_states(&self, start: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        orient::each(&self.constraints, &self.constraints.starts[start], visit)
    }

    fn moves(&self, state: &[u64], out: &mut Successors) {
        let constraints = &self.constraints;
        constraints.reversible_edges(state, |edge| {
            constraints.reverse(out.push(edge as Move, state), edge)
        });
    }

    fn label(&self, action: Move) -> Option<usize> {
        self.port_of_edge[action as usize]
    }

    fn is_true(&self, state: &[u64], proposition: Proposition) -> bool {
        self.constraints.holds(state, proposition)
    }

    fn guarded_system(&self) -> Option<&GuardedSystem> {
        Some(self.system.get_or_init(|| self.constraints.guarded_system()))
    }
}

impl MoveGame for ConstraintLogic {
    fn ports(&self) -> &[String] {
        &self.port_names
    }

    fn starts(&self) -> &[Start] {
        &self.starts
    }

    fn ports_move_once(&self) -> bool {
        self.constraints.bounded
    }

    fn is_initial(&self, start: usize, state: &[u64]) -> bool {
        let as_given = |(edge, side): (usize, &Option<bool>)| {
            side.is_none_or(|side| side == bits::get(state, edge)) && !self.is_reversed(state, edge)
        };
        state.len() == self.words()
            && self.constraints.starts[start].iter().enumerate().all(as_given)
            && (0..self.needs.len()).all(|vertex| self.inflow(state, vertex) >= self.needs[vertex])
    }

    fn play(&self, state: &[u64], action: Move) -> Result<State, String> {
        let id = action as usize;
        let edge = self.graph.edges.get(id).ok_or("there is no such edge")?;
        if edge.is_loop() {
            return Err(format!("`{}` is a loop, which never moves", edge.name));
        } else if self.is_reversed(state, id) {
            return Err(format!("`{}` has been reversed already", edge.name));
        }
        let mut next = state.to_vec();
        self.reverse(&mut next, id).map_err(|vertex| {
            let (inflow, need) = (self.inflow(&next, vertex), self.needs[vertex]);
            let name = &self.graph.vertices[vertex].name;
            format!("the vertex `{name}` would have inflow {inflow}, and needs {need}")
        })?;
        Ok(next)
    }

    fn legal_moves(&self, state: &[u64], visit: &mut MoveVisitor<'_>) -> Result<(), String> {
        let mut next = state.to_vec();
        for (id, edge) in self.graph.edges.iter().enumerate() {
            next.copy_from_slice(state);
            if !edge.is_loop()
                && !self.is_reversed(state, id)
                && self.reverse(&mut next, id).is_ok()
            {
                visit(self.port_of_edge[id], &next);
            }
        }
        Ok(())
    }

    fn move_name(&self, action: Move) -> String {
        self.graph.edges[action as usize].name.clone()
    }

    fn read_move(&self, text: &str) -> Result<Move> {
        Ok(self.graph.edge(text)?.edge as Move)
    }

    fn statement(&self, statement: &Statement<'_>) -> Result<Condition> {
        let &Statement { subject, arrow, predicate } = statement;
        let named = self.graph.edge(subject)?;
        let points = |side: bool| Ok(self.constraints.side_variable(named.edge).is(side.into()));
        if arrow {
            return points(self.graph.side_at(named.edge, predicate, "")?);
        }
        let mut choices = vec![
            ("in", Predicate::Points(Direction::In)),
            ("out", Predicate::Points(Direction::Out)),
            ("reversed", Predicate::Reversed(true)),
            ("unreversed", Predicate::Reversed(false)),
        ];
        choices
            .extend(Compass::KEYWORDS.iter().map(|&(word, way)| (word, Predicate::Compass(way))));
        let predicate = match predicate {
            Statement::NO_BAR if self.constraints.bounded => Predicate::Reversed(false),
            Statement::NO_BAR => return Ok(Condition::truth(true)),
            word => keyword("direction", word, &choices)?,
        };
        let by_vertex =
            format!("write `{} -> VERTEX` for the vertex that it points at", quoted(subject));
        match (predicate, named.inward, self.graph.edges[named.edge].compass) {
            (Predicate::Points(way), Some(inward), _) => points(inward == (way == Direction::In)),
            (Predicate::Points(_), None, _) => {
                Err(Error::new(format!("`{subject}` is no port, so it is neither in nor out"))
                    .help(by_vertex))
            }
            (Predicate::Reversed(reversed), ..) if self.constraints.bounded => {
                Ok(self.constraints.used_variable(named.edge).is(reversed.into()))
            }
            (Predicate::Reversed(_), ..) => Err(Error::new(format!(
                "only a bounded game remembers whether `{subject}` was reversed"
            ))),
            (Predicate::Compass(way), _, Some(line)) if way == line || way == line.opposite() => {
                points(way == line)
            }
            (Predicate::Compass(way), _, Some(line)) => Err(Error::new(format!(
                "`{subject}` points {} or {}, never {}",
                line.name(),
                line.opposite().name(),
                way.name()
            ))),
            (Predicate::Compass(_), _, None) => {
                let message = format!("no `at` or `side` gives `{subject}` a compass direction");
                Err(Error::new(message).help(by_vertex))
            }
        }
    }

    /// Only the directions count, and not which edges have been reversed.
    fn as_at_start(&self, start: usize) -> Option<Condition> {
        let points = |(edge, side): (usize, &Option<bool>)| {
            Some(self.constraints.side_variable(edge).is((*side)?.into()))
        };
        let sides = self.constraints.starts[start].iter().enumerate();
        Some(Condition::all(sides.filter_map(points).collect()))
    }

    /// The thesis's notation, which a condition can take as it stands: `[a_S, c̅_E, x->v]`.
    fn describe(&self, state: &[u64]) -> String {
        let entries = self.graph.edges.iter().enumerate().map(|(id, edge)| {
            let side = bits::get(state, id);
            let name = match quoted(&edge.name) {
                name if !self.is_reversed(state, id) => name,
                name if name.chars().count() == 1 => format!("{name}{BAR}"),
                name => format!("~{name}"),
            };
            match (edge.compass, edge.ends[1], edge.end(side)) {
                (Some(line), ..) => {
                    format!("{name}_{}", if side { line } else { line.opposite() }.name())
                }
                (None, Some(_), Some(head)) => {
                    format!("{name}->{}", quoted(&self.graph.vertices[head.vertex].name))
                }
                _ => format!("{name}_{}", if side { "out" } else { "in" }),
            }
        });
        format!("[{}]", entries.collect::<Vec<_>>().join(", "))
    }

    fn draw(&self, start: usize) -> Drawing {
        Drawing::Graph(drawing::directed(self.blueprint(), &self.graph, &self.constraints, start))
    }

    fn scene(&self, state: &[u64]) -> Scene {
        drawing::view(&Level::outermost(self.blueprint()), &self.graph, &self.constraints)
            .at(&|proposition| self.is_true(state, proposition))
    }

    fn system_scene(&self) -> Option<SystemScene> {
        Some(drawing::system_scene(self.blueprint(), &self.graph, &self.constraints))
    }

    fn structure(&self) -> Option<&dyn Structure> {
        Some(self)
    }

    fn written(&self) -> Option<Written> {
        let vertices = self.graph.vertices.iter().map(|vertex| vertex.name.clone());
        Some(Written::Graph(WrittenGraph {
            compiled: self.constraints.clone(),
            vertices: vertices.zip(self.needs.iter().copied()).collect(),
            edges: self.graph.edges.iter().map(|edge| (edge.name.clone(), edge.ends)).collect(),
            automata: Vec::new(),
        }))
    }
}
