//! Questions about a constraint graph that need no play, and the graph with a piece taken out.

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use super::graph::FlatGraph;
use super::orient::{Legality, legality};
use super::rules::ConstraintLogic;
use crate::format::listed;
use crate::model::bits;
use crate::model::constraint_graph::ConstraintGraph;
use crate::model::moves::MoveGame;
use crate::model::planarity::is_planar_with_ports;
use crate::model::structure::{Piece, Property, Structure};

/// The names of each kind of vertex, with its weights and least inflow. AND and FANOUT differ only
/// in how their edges begin.
pub(crate) const KINDS: &[(&[&str], &[u32], u32)] = &[
    (&["and", "fanout"], &[1, 1, 2], 2),
    (&["or"], &[2, 2, 2], 2),
    (&["choice"], &[1, 1, 1], 2),
    (&["red4"], &[1, 1, 1, 1], 2),
    (&["wire"], &[1, 1], 1),
    (&["wire"], &[2, 2], 1),
    (&["conversion"], &[1, 2], 1),
];

impl Structure for ConstraintLogic {
    fn graph(&self) -> &ConstraintGraph {
        &self.constraints
    }

    fn vertex_kinds(&self) -> &'static [&'static str] {
        &["and", "or", "fanout", "choice", "red4", "wire", "conversion"]
    }

    fn violation(&self, property: &Property) -> Option<String> {
        let graph = &self.graph;
        match property {
            Property::Planar if !is_drawable(graph, false) => {
                Some("the graph is not planar".to_owned())
            }
            Property::Planar => (!is_drawable(graph, true)).then(|| {
                "the graph is planar, but not with its ports outside in this order".to_owned()
            }),
            Property::MaxDegree(most) => (0..graph.vertices.len()).find_map(|vertex| {
                let (name, degree) = (&graph.vertices[vertex].name, self.weights(vertex).len());
                (degree > *most).then(|| format!("the vertex `{name}` has degree {degree}"))
            }),
            Property::VertexKinds(allowed) => self.stranger(allowed),
        }
    }

    fn cycle(&self, state: &[u64]) -> Option<String> {
        let mut arcs = Vec::new();
        for (id, edge) in self.graph.edges.iter().enumerate() {
            let side = bits::get(state, id);
            if edge.is_loop() {
                return Some(format!("`{}` is a loop", edge.name));
            } else if let (Some(tail), Some(head)) = (edge.end(!side), edge.end(side)) {
                arcs.push((tail.vertex as u32, head.vertex as u32));
            }
        }
        let directed = DiGraph::<(), ()>::from_edges(arcs);
        let component = tarjan_scc(&directed).into_iter().find(|vertices| vertices.len() > 1)?;
        let mut walk = vec![*component.iter().min()?];
        loop {
            let next = directed.neighbors(*walk.last()?).find(|next| component.contains(next))?;
            let again = walk.iter().position(|&vertex| vertex == next);
            walk.push(next);
            if let Some(again) = again {
                let names = walk[again..].iter().map(|v| &*self.graph.vertices[v.index()].name);
                return Some(format!(
                    "there is the cycle {}",
                    names.collect::<Vec<_>>().join(" -> ")
                ));
            }
        }
    }

    fn name(&self, piece: Piece) -> &str {
        match piece {
            Piece::Edge(edge) => &self.graph.edges[edge].name,
            Piece::Vertex(vertex) | Piece::Bypass(vertex) => &self.graph.vertices[vertex].name,
        }
    }

    fn without(&self, piece: Piece) -> Option<Box<dyn MoveGame>> {
        let mut graph = self.graph.clone();
        let mut sides = self.constraints.starts.clone();
        let gone = match piece {
            Piece::Edge(edge) => vec![edge],
            Piece::Vertex(vertex) => self.incidence[vertex].clone(),
            Piece::Bypass(vertex) => vec![self.bypass(vertex, &mut graph, &mut sides)?],
        };
        let kept: Vec<usize> = (0..graph.edges.len()).filter(|edge| !gone.contains(edge)).collect();
        let ports = graph.ports.iter().map(|port| kept.binary_search(port).ok());
        graph.ports = ports.collect::<Option<_>>()?;
        graph.edges = kept.iter().map(|&edge| graph.edges[edge].clone()).collect();
        // A vertex that has lost its last edge is no longer in the file.
        for (vertex, edges) in graph.incidence().iter().enumerate() {
            if edges.is_empty() {
                graph.vertices[vertex].inflow = Some(0);
            }
        }
        let mut constraints = graph.constraints(self.constraints.bounded);
        for sides in sides {
            let side = |(new, &old): (usize, &usize)| {
                if constraints.is_loop(new) { Some(false) } else { sides[old] }
            };
            let sides: Vec<_> = kept.iter().enumerate().map(side).collect();
            matches!(legality(&constraints, &sides), Legality::Legal(_)).then_some(())?;
            constraints.starts.push(sides);
        }
        Some(Box::new(Self::new(graph, constraints, self.starts.clone(), None)))
    }
}

impl ConstraintLogic {
    /// The weights of the ends at `vertex`, in order. A loop has two ends there.
    fn weights(&self, vertex: usize) -> Vec<u32> {
        let ends = self.incidence[vertex].iter().flat_map(|&edge| self.graph.edges[edge].ends);
        let ends = ends.flatten().filter(|end| end.vertex == vertex);
        let mut weights: Vec<u32> = ends.map(|end| end.weight).collect();
        weights.sort_unstable();
        weights
    }

    /// A vertex that is of no `allowed` kind. An edge with two weights hides a conversion vertex.
    fn stranger(&self, allowed: &[&str]) -> Option<String> {
        for (id, vertex) in self.graph.vertices.iter().enumerate() {
            let (name, weights, need) = (&vertex.name, self.weights(id), self.needs[id]);
            match KINDS.iter().find(|kind| kind.1 == weights && kind.2 == need) {
                Some((names, ..)) if names.iter().any(|name| allowed.contains(name)) => {}
                Some((names, ..)) => {
                    return Some(format!(
                        "the vertex `{name}` is of the kind {}",
                        listed(names, "or")
                    ));
                }
                None => {
                    return Some(format!(
                        "the vertex `{name}` has weights {weights:?} and needs {need}"
                    ));
                }
            }
        }
        let mut edges = self.graph.edges.iter().filter(|_| !allowed.contains(&"conversion"));
        let mixed =
            edges.find(|edge| matches!(edge.ends, [Some(a), Some(b)] if a.weight != b.weight))?;
        Some(format!("the edge `{}` has two weights, which takes a `conversion`", mixed.name))
    }

    /// Lengthens one edge of `vertex` to the far end of the other, and returns that other.
    fn bypass(
        &self,
        vertex: usize,
        graph: &mut FlatGraph,
        starts: &mut [Vec<Option<bool>>],
    ) -> Option<usize> {
        let [mut stays, mut goes] = self.constraints.vertices[vertex].incident[..] else {
            return None;
        };
        if self.constraints.across(&goes).is_none() {
            (stays, goes) = (goes, stays);
        }
        let far = graph.edges[goes.edge].end(!goes.side)?;
        let edge = &mut graph.edges[stays.edge];
        edge.ends[usize::from(stays.side)] = Some(far);
        if self.incidence[vertex].len() != 2 || edge.is_loop() {
            return None;
        }
        for sides in starts {
            let onward = sides[goes.edge].map(|side| (side != goes.side) == stays.side);
            sides[stays.edge] = sides[stays.edge].or(onward);
        }
        Some(goes.edge)
    }
}

fn is_drawable(graph: &FlatGraph, with_ports: bool) -> bool {
    let inner =
        graph.edges.iter().filter_map(|edge| Some((edge.ends[0]?.vertex, edge.ends[1]?.vertex)));
    let ports = graph.ports.iter().filter(|_| with_ports);
    let ports = ports.filter_map(|&edge| Some(graph.edges[edge].ends[0]?.vertex));
    is_planar_with_ports(graph.vertices.len(), inner.collect(), &ports.collect::<Vec<_>>())
}
