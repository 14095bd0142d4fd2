//! Writes a circuit as a constraint graph, with or without crossovers, for one player or two.

use std::fmt::Write;
use std::ops::ControlFlow::{Break, Continue};

use super::circuit::{Circuit, Kind};
use super::graph::most_white_moves;
use super::layers::{Layer, layers};
use super::{Construction, Decoder, list, require_at_most};
use crate::format::{counted, grouped, library};
use crate::games::Gadget;
use crate::games::ncl::MAX_FLATTENED;
use crate::model::bits;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::limits::{Limited, Stop};
use crate::model::moves::{MoveGame, State};
use crate::model::structure::Piece;

const SIZE: Stop = Stop::Capacity("the edges and vertices of a graph, 200,000");

/// The crossover's ports at which the left signal and the right one enter and leave.
const CROSSOVER: [[&str; 2]; 2] = [["B", "A"], ["D", "C"]];

/// A gadget of the library, in one of its initial states.
pub(super) struct LibraryGraph {
    name: String,
    game: Box<dyn MoveGame>,
    state: State,
}

impl LibraryGraph {
    pub fn open(name: &str) -> Self {
        let game =
            Gadget::open(library::path(name)).ok().and_then(|gadget| gadget.rules.into_moves());
        let game = game.expect("the library has this graph");
        let mut first = None;
        let _ = game.initial_states(0, &mut |state| {
            first = state.map(<[u64]>::to_vec);
            if first.is_some() { Break(()) } else { Continue(()) }
        });
        Self { name: name.to_owned(), game, state: first.expect("a start has an initial state") }
    }

    fn graph(&self) -> &ConstraintGraph {
        self.game.structure().expect("it is a graph").graph()
    }

    pub fn weight(&self, name: &str) -> u32 {
        let port = self
            .game
            .ports()
            .iter()
            .position(|port| port == name)
            .expect("the library has this port");
        self.graph().edges[self.graph().ports[port]][0].expect("a port has an end").weight
    }
}

/// A vertex's name, and what an edge weighs there.
type End = (String, u32);

pub(super) struct GraphWriter {
    gates: [LibraryGraph; 4],
    names: Vec<String>,
    /// For each edge of the circuit, where its unfinished segment begins, and that segment's number.
    unfinished: Vec<Option<(End, usize)>>,
    parts: usize,
    /// How many of the parts are gadgets of the library.
    gadgets: usize,
    /// The vertices and the edges, with the gadgets flattened.
    counts: [usize; 2],
    vertices: String,
    edges: String,
    start: String,
    /// The names of Black's edges.
    black: Vec<String>,
}

impl GraphWriter {
    pub fn new(circuit: &Circuit) -> Self {
        let (vertices, edges, start, black) = Default::default();
        let gates = Kind::GATES.map(|kind| LibraryGraph::open(&format!("ncl/{}", kind.name())));
        let (names, unfinished) = (circuit.edge_names(), vec![None; circuit.edges]);
        Self {
            gates,
            names,
            unfinished,
            parts: 0,
            gadgets: 0,
            counts: [0; 2],
            vertices,
            edges,
            start,
            black,
        }
    }

    fn vertex(&mut self, name: &str, [x, y]: [f64; 2], keys: &str) {
        let _ = writeln!(self.vertices, "{name} = {{ at = [{x:.1}, {y:.1}]{keys} }}");
    }

    /// An edge is cut into segments at its crossings. The first has its name.
    pub fn segment(&self, edge: usize, before: usize) -> String {
        let name = &self.names[edge];
        if before == 0 { name.clone() } else { format!("{name}_{before}") }
    }

    /// An edge that begins by pointing at `head`.
    fn edge(&mut self, name: &str, (head, near): End, (tail, far): End) {
        let weight = if near == far { near.to_string() } else { format!("[{near}, {far}]") };
        let _ = writeln!(
            self.edges,
            "{name} = {{ ends = [\"{head}\", \"{tail}\"], weight = {weight} }}"
        );
        let _ = writeln!(self.start, "{name} = \"{head}\"");
        self.counts[1] += 1;
    }

    pub fn begin_edge(&mut self, edge: usize, end: End) {
        self.unfinished[edge] = Some((end, 0));
    }

    /// Ends the unfinished segment of `edge` at `end`. Returns how many segments the edge now has.
    pub fn end_segment(&mut self, edge: usize, end: End) -> usize {
        let (begin, before) = self.unfinished[edge].take().expect("vertices come in order");
        let name = self.segment(edge, before);
        // A free end takes whatever weight its edge has.
        let weights = [begin.1, end.1]
            .map(|weight| if weight == 0 { begin.1.max(end.1).max(1) } else { weight });
        self.edge(&name, (begin.0, weights[0]), (end.0, weights[1]));
        before + 1
    }

    fn add(
        &mut self,
        kind: Kind,
        inputs: &[usize],
        outputs: &[usize],
        at: [f64; 2],
    ) -> Limited<()> {
        self.parts += 1;
        let name = format!("{}{}", kind.name(), self.parts);
        if kind == Kind::Variable {
            return self.variable(&name, outputs[0], at);
        }
        let gate = self.gates.get(kind as usize);
        let weights = Kind::PORTS.map(|port| gate.map_or(0, |gate| gate.weight(port)));
        let keys = if gate.is_none() { ", inflow = 0" } else { "" };
        self.vertex(&name, at, keys);
        self.counts[0] += 1;
        for (&edge, weight) in inputs.iter().zip(weights) {
            self.end_segment(edge, (name.clone(), weight));
        }
        for (&edge, &weight) in outputs.iter().zip(&weights[inputs.len()..]) {
            self.begin_edge(edge, (name.clone(), weight));
        }
        self.require_room()
    }

    /// Each vertex is drawn one row above the highest that feeds it.
    pub fn add_in_rows(&mut self, circuit: &Circuit) -> Limited<()> {
        let (mut heights, mut widths) = (vec![0; circuit.edges], Vec::new());
        for vertex in &circuit.vertices {
            let height = vertex.inputs.iter().map(|&edge| heights[edge] + 1).max().unwrap_or(0);
            vertex.outputs.iter().for_each(|&edge| heights[edge] = height);
            widths.resize(widths.len().max(height + 1), 0.0);
            // Rows are staggered, so that a long edge seldom runs through a vertex.
            let x = widths[height] + 0.3 * (height * height % 5) as f64;
            self.add(vertex.kind, &vertex.inputs, &vertex.outputs, [x, height as f64])?;
            widths[height] += 2.0;
        }
        Ok(())
    }

    /// Both edges point at the vertex, which needs only one of them. Black's has a free end.
    fn variable(&mut self, name: &str, output: usize, [x, y]: [f64; 2]) -> Limited<()> {
        let (edge, end) = (format!("black_{}", self.names[output]), format!("{name}_end"));
        self.vertex(name, [x, y], ", inflow = 2");
        self.vertex(&end, [x, y - 1.0], ", inflow = 0");
        self.counts[0] += 2;
        self.edge(&edge, (name.to_owned(), 2), (end, 2));
        self.black.push(edge);
        self.begin_edge(output, (name.to_owned(), 2));
        self.require_room()
    }

    /// A path of Black's edges, which he can reverse one after the other. The last is his target.
    fn black_path(&mut self, length: usize) -> Limited<()> {
        let vertex = |step: usize| format!("path{step}");
        for step in 0..=length {
            let keys = if step == 0 || step == length { ", inflow = 0" } else { "" };
            self.vertex(&vertex(step), [-2.0, step as f64 / 2.0], keys);
            self.counts[0] += 1;
        }
        for step in 1..=length {
            let edge = if step == length { "black_target".into() } else { format!("black{step}") };
            self.edge(&edge, (vertex(step - 1), 1), (vertex(step), 1));
            self.black.push(edge);
        }
        self.require_room()
    }

    fn cross(&mut self, crossover: &LibraryGraph, edges: [usize; 2], at: [f64; 2]) -> Limited<()> {
        self.parts += 1;
        let (part, mut ports) = (format!("cross{}", self.parts), Vec::new());
        for (edge, [enters, leaves]) in edges.into_iter().zip(CROSSOVER) {
            let segments = self.end_segment(edge, (part.clone(), crossover.weight(enters)));
            self.unfinished[edge] = Some(((part.clone(), crossover.weight(leaves)), segments));
            let [before, after] = [segments - 1, segments].map(|count| self.segment(edge, count));
            ports.extend([(enters, before), (leaves, after)]);
        }
        self.part(&part, crossover, &ports, at)
    }

    /// A gadget is a part, so that a picture shows it as one box. All its edges are directed.
    pub fn part(
        &mut self,
        part: &str,
        gadget: &LibraryGraph,
        ports: &[(&str, String)],
        at: [f64; 2],
    ) -> Limited<()> {
        let ports: Vec<_> =
            ports.iter().map(|(port, edge)| format!("{port} = \"{edge}\"")).collect();
        let keys = format!(", gadget = \"{}\", ports = {{ {} }}", gadget.name, ports.join(", "));
        self.vertex(part, at, &keys);
        let (graph, names) = (gadget.graph(), gadget.game.structure().expect("it is a graph"));
        for (edge, ends) in graph.edges.iter().enumerate() {
            if let [Some(first), Some(second)] = *ends {
                let head = if bits::get(&gadget.state, edge) { second } else { first };
                let [edge, head] =
                    [Piece::Edge(edge), Piece::Vertex(head.vertex)].map(|piece| names.name(piece));
                let _ = writeln!(self.start, "\"{part}.{edge}\" = \"{part}.{head}\"");
                self.counts[1] += 1;
            }
        }
        self.counts[0] += graph.vertices.len();
        self.gadgets += 1;
        self.require_room()
    }

    /// When the file is read, the ports of each gadget and of its parts count against the limit
    /// too, which adds at most 25 for each.
    pub fn require_room(&self) -> Limited<()> {
        require_at_most(self.counts.iter().sum::<usize>() + 25 * self.gadgets, MAX_FLATTENED, SIZE)
    }

    pub fn puzzle(self, circuit: &Circuit, after: &'static str, claims: &str) -> Construction {
        let Self { vertices, edges, start, names, counts, black, .. } = self;
        let mut decoder = circuit.decoder(|edge| format!("{} reversed", names[edge]));
        let (game, targets) = if black.is_empty() {
            ("bounded-ncl", "target = \"target\"\n".to_owned())
        } else {
            decoder = Decoder { when: String::new(), ..decoder };
            let targets = "target = { white = \"target\", black = \"black_target\" }\n";
            ("bounded-2cl", targets.to_owned() + &list("black", black))
        };
        Construction {
            game,
            after,
            keys: format!(
                "{targets}\n[vertices]\n{vertices}\n[edges]\n{edges}\n[start]\n{start}{claims}"
            ),
            size: format!("{} vertices, {}", grouped(counts[0]), counted(counts[1], "edge")),
            decoder,
        }
    }
}

pub(super) fn acyclic(circuit: &Circuit) -> Limited<Construction> {
    let mut writer = GraphWriter::new(circuit);
    writer.add_in_rows(circuit)?;
    let claim = "\n[[claim]]\nsays = \"It is acyclic\"\nacyclic = true\n";
    Ok(writer.puzzle(circuit, "The reduction of van Rijn 2012, section 4.3", claim))
}

/// Black's path is as long as the longest win that White may need, so Black wins only if White
/// cannot, whether or not the players may pass.
pub(super) fn two_player(circuit: &Circuit) -> Limited<Construction> {
    let mut writer = GraphWriter::new(circuit);
    writer.add_in_rows(circuit)?;
    writer.black_path(most_white_moves(circuit.edges, circuit.variables()))?;
    Ok(writer.puzzle(circuit, "A formula game on the vertices of Hearn and Demaine 2009", ""))
}

pub(super) fn planar(circuit: &Circuit) -> Limited<Construction> {
    let (mut writer, crossover) = (GraphWriter::new(circuit), LibraryGraph::open("crossover"));
    let mut width = 0;
    let vertices = circuit.vertices.iter().map(|it| [&it.inputs[..], &it.outputs[..]]);
    for (height, layer) in layers(vertices, MAX_FLATTENED, &SIZE)?.into_iter().enumerate() {
        // Positions are measured from the right, so that the older edges keep theirs.
        let at = |middle: f64| [2.0 * (middle - width as f64), height as f64];
        match layer {
            Layer::Crossing { place, edges } => {
                writer.cross(&crossover, edges, at(place as f64 + 0.5))?
            }
            Layer::Vertex { place, index } => {
                let vertex = &circuit.vertices[index];
                let middle = place as f64 + vertex.inputs.len() as f64 / 2.0 - 0.5;
                writer.add(vertex.kind, &vertex.inputs, &vertex.outputs, at(middle))?;
                width = width + vertex.outputs.len() - vertex.inputs.len();
            }
        }
    }
    let claim = "\n[[claim]]\nsays = \"It is planar\"\nplanar = true\n";
    Ok(writer.puzzle(
        circuit,
        "The reduction of van Rijn 2012, section 4.3, drawn in layers",
        claim,
    ))
}
