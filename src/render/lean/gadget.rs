//! A gadget as Lean data, and the terms by which theorems speak of it.

use num_bigint::BigUint;

use super::syntax::{comment, indented, list, list_definition, string, strings};
use crate::model::bits;
use crate::model::condition::{Condition, Proposition};
use crate::model::constraint_graph::End;
use crate::model::guarded::{Action, Update, Value, VariableId};
use crate::model::motion::{FlatNetwork, MotionTable, NetworkPart, part_of};
use crate::model::numbering::Numbering;
use crate::model::written::{Written, WrittenAutomaton, WrittenBoard, WrittenGraph};
use crate::report::theorems::{Decomposition, Subject, SubjectRules};

/// A gadget whose definitions are in a namespace of their own.
pub(super) struct Namespace<'a> {
    pub subject: &'a Subject,
    /// What a term outside the namespace puts before a name. It is empty for the file's own gadget.
    pub prefix: String,
}

fn table_of(part: &NetworkPart) -> &MotionTable {
    part.gadget.table().expect("each part of a subject is a table")
}

/// The number that has these bits, the lowest first.
fn bit_set(bits: impl DoubleEndedIterator<Item = bool>) -> String {
    format!("{:#x}", bits.rev().fold(BigUint::ZERO, |high, bit| high << 1 | BigUint::from(bit)))
}

impl Namespace<'_> {
    /// Only a plain name becomes part of an identifier. Others are numbered.
    pub fn start(&self, start: usize) -> String {
        let name = &self.subject.starts[start];
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let ending = if is_plain { name.clone() } else { (start + 1).to_string() };
        format!("{}start_{ending}", self.prefix)
    }

    /// The system at the start that the term `start` stands for.
    pub fn system(&self, start: &str) -> String {
        let at = &self.prefix;
        match &self.subject.rules {
            SubjectRules::Moves(Written::Graph(graph)) if !graph.automata.is_empty() => {
                format!("({at}graph.withAutomata {at}automata {start}.1 {start}.2)")
            }
            SubjectRules::Moves(Written::Graph(_)) => format!("({at}graph.system {start})"),
            SubjectRules::Moves(Written::Board(_)) => format!("({at}board.system {start})"),
            SubjectRules::Motion(_) => format!("({at}network.system {start})"),
        }
    }

    /// The ports that point out at that start.
    pub fn outward(&self, start: &str) -> String {
        match &self.subject.rules {
            SubjectRules::Moves(Written::Graph(graph)) if !graph.automata.is_empty() => {
                format!("(graph.outward {start}.1)")
            }
            SubjectRules::Moves(Written::Graph(_)) => format!("(graph.outward {start})"),
            _ => format!("(board.outward {start})"),
        }
    }

    pub fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Proposition(atom) => self.proposition(*atom),
            Condition::Not(inner) => format!(".not ({})", self.condition(inner)),
            Condition::AtLeast(1, parts) if parts.len() == 1 => self.condition(&parts[0]),
            Condition::AtLeast(count, parts) if *count == parts.len() => {
                format!(".all {}", list(condition.conjuncts().iter().map(|it| self.condition(it))))
            }
            Condition::AtLeast(count, parts) => {
                let parts = list(parts.iter().map(|part| self.condition(part)));
                if *count == 1 {
                    format!(".any {parts}")
                } else {
                    format!(".atLeast {count} {parts}")
                }
            }
        }
    }

    fn proposition(&self, proposition: Proposition) -> String {
        let ((variable, value), at) = (VariableId::of(proposition), &self.prefix);
        let atom = match &self.subject.rules {
            SubjectRules::Moves(Written::Board(board)) => self.content(board, variable, value),
            SubjectRules::Motion(flat) => {
                let part = &flat.parts[part_of(variable)];
                let state = &table_of(part).states[value as usize];
                format!("{at}network.isIn {} {}", string(&part.name), string(state))
            }
            SubjectRules::Moves(Written::Graph(graph)) => {
                let (index, edges) = (variable.index(), graph.edges.len());
                let of_graph = if graph.compiled.bounded { 2 * edges } else { edges };
                if let Some(automaton) = index.checked_sub(of_graph) {
                    let node = &graph.automata[automaton].nodes[value as usize];
                    format!(".node {automaton} {}", string(node))
                } else if let Some(edge) = index.checked_sub(edges) {
                    let is = format!(".is ({at}graph.isReversed {})", string(&graph.edges[edge].0));
                    return if value == 1 { is } else { format!(".not ({is})") };
                } else {
                    self.direction(graph, index, value == 1)
                }
            }
        };
        format!(".is ({atom})")
    }

    fn direction(&self, graph: &WrittenGraph, edge: usize, side: bool) -> String {
        let (at, (name, ends)) = (&self.prefix, &graph.edges[edge]);
        match (ends[1], ends[usize::from(side)]) {
            // Both ends of a loop have one name.
            _ if graph.compiled.is_loop(edge) => {
                format!(".side ({at}graph.number {}) {side}", string(name))
            }
            (Some(_), Some(head)) => {
                let vertex = string(&graph.vertices[head.vertex].0);
                format!("{at}graph.pointsAt {} {vertex}", string(name))
            }
            _ => format!("{at}graph.points{} {}", if side { "Out" } else { "In" }, string(name)),
        }
    }

    fn content(&self, board: &WrittenBoard, variable: VariableId, value: Value) -> String {
        let (cell, words) = &board.cells[variable.index()];
        format!("{}has {} {}", self.prefix, string(cell), string(&words[value as usize]))
    }

    /// The definitions, to be placed inside the namespace.
    pub fn definitions(&self) -> String {
        let inside = Namespace { subject: self.subject, prefix: String::new() };
        let (data, of, starts): (_, _, Vec<_>) = match &self.subject.rules {
            SubjectRules::Moves(Written::Graph(graph)) => inside.graph(graph),
            SubjectRules::Moves(Written::Board(board)) => {
                let position = |values: &Vec<Value>| {
                    strings(board.cells.iter().zip(values).map(|(cell, &it)| &cell.1[it as usize]))
                };
                (inside.board(board), "Position", board.starts.iter().map(position).collect())
            }
            SubjectRules::Motion(flat) => {
                // Several starts are the states of one table.
                let states = |start: usize| {
                    strings(
                        flat.parts.iter().map(|it| &table_of(it).states[it.start as usize + start]),
                    )
                };
                (network(flat), "List String", (0..self.subject.starts.len()).map(states).collect())
            }
        };
        let start = |(start, term): (usize, String)| {
            let name = comment(&format!("The start {}.", string(&self.subject.starts[start])));
            format!("{name}def {} : {of} := {term}\n\n", inside.start(start))
        };
        data + &starts.into_iter().enumerate().map(start).collect::<String>()
    }

    /// The definitions of the graph, the type of its starts, and each of those.
    fn graph(&self, graph: &WrittenGraph) -> (String, &'static str, Vec<String>) {
        let vertex =
            |(name, min_inflow): &(String, u32)| format!("⟨{}, {min_inflow}⟩", string(name));
        let end = |end: End| format!("⟨{}, {}⟩", string(&graph.vertices[end.vertex].0), end.weight);
        let edge = |(name, [first, second]): &(String, [Option<End>; 2])| {
            let second = second.map_or("none".into(), |second| format!("some {}", end(second)));
            format!("⟨{}, {}, {second}⟩", string(name), end(first.expect("an edge has an end")))
        };
        let mut text = comment("Each vertex with its minimum inflow.");
        text += &list_definition("vertices", "Vertex", graph.vertices.iter().map(vertex).collect());
        text += &comment("Each edge with the vertex and the weight at each of its ends.");
        text += &list_definition("edges", "Edge", graph.edges.iter().map(edge).collect());
        let bounded = graph.compiled.bounded;
        text += &format!("def graph : Graph := {{ bounded := {bounded}, vertices, edges }}\n\n");
        let starts = graph.compiled.starts.iter().map(|sides| {
            let given = sides.iter().enumerate();
            list(given.filter_map(|(edge, &side)| Some(self.direction(graph, edge, side?))))
        });
        if graph.automata.is_empty() {
            return (text, "List Atom", starts.collect());
        }
        let with_nodes = |(start, sides): (usize, String)| {
            let nodes = graph.automata.iter().map(|it| &it.nodes[it.starts[start] as usize]);
            format!("({sides}, {})", strings(nodes))
        };
        let starts = starts.enumerate().map(with_nodes).collect();
        (text + &automata(graph), "List Atom × List String", starts)
    }

    fn board(&self, board: &WrittenBoard) -> String {
        let rule = |action: &Action| {
            let content = |&(variable, update): &(VariableId, Update)| match update {
                Update::Set(value) => self.content(board, variable, value),
                Update::Negate => unreachable!("a ground rule names what it puts in a cell"),
            };
            let after = list(action.assignments.iter().map(content));
            indented(&format!("⟨{},\n{after}⟩", self.condition(&action.guard)))
        };
        let named = |name: &str, term: String| format!("({}, {term})", string(name));
        let cells = board.cells.iter().map(|cell| string(&cell.0));
        let mut text = list_definition("cells", "String", cells.collect());
        text += "def has (cell word : String) : Content := (cells.idxOf cell, word)\n\n";
        let moves = board.moves.iter().map(|(name, action)| named(name, rule(action)));
        text += &list_definition("moves", "String × Rule", moves.collect());
        let mut everywhere = Vec::new();
        for (number, (name, actions)) in (1..).zip(&board.everywhere) {
            let rules = format!("rules{number}");
            text += &list_definition(&rules, "Rule", actions.iter().map(rule).collect());
            everywhere.push(named(name, rules));
        }
        text += &list_definition("settling", "Rule", board.settling.iter().map(rule).collect());
        let ports = self.subject.ports.iter().zip(&board.ports);
        let fields = format!(
            "where\nmoves\neverywhere := {}\nsettling\nforbidden := {}\nports := {}",
            list(everywhere),
            self.condition(&board.forbidden),
            list(ports.map(|(name, is_out)| named(name, self.condition(is_out)))),
        );
        text + &format!("def board : Board {}\n\n", indented(&fields))
    }

    /// The decomposition and the check of it, to be placed inside the namespace.
    pub fn decomposition(&self) -> String {
        let (
            Some(Decomposition { outer, parts, starts }),
            SubjectRules::Moves(Written::Graph(graph)),
        ) = (&self.subject.decomposition, &self.subject.rules)
        else {
            return String::new();
        };
        let parts = parts.iter().map(|part| {
            let port = |label: u32| string(&graph.edges[part.ports[label as usize]].0);
            let arcs = |arcs: &Vec<(u32, u32)>| {
                list(arcs.iter().map(|&(label, to)| format!("({}, {to})", port(label))))
            };
            let root = |(state, node): &(Vec<u64>, u32)| {
                let sides = (0..outer.len()).map(|edge| bits::get(state, edge));
                format!("({}, {node})", bit_set(sides))
            };
            indented(&format!(
                "{{ vertices := {}\nedges := {}\nports := {}\narcs := {}\nroots := {} }}",
                strings(graph.vertices[part.vertices.clone()].iter().map(|it| &it.0)),
                bit_set(part.edges.iter().copied()),
                list((0..part.ports.len() as u32).map(port)),
                list(part.arcs.iter().map(arcs)),
                list(part.roots.iter().map(root)),
            ))
        });
        let inside = Namespace { subject: self.subject, prefix: String::new() };
        let starts = indented(&list(starts.iter().map(|&start| inside.start(start))));
        list_definition("parts", "Subgraph", parts.collect())
            + &comment("Each part has the language of its diagram.")
            + &format!(
                "instance decomposed : Decomposed graph where\n  decomposition := {{ outer := {}, parts }}\n  \
                 starts := {starts}\n  valid := by native_decide\n\n",
                bit_set(outer.iter().copied())
            )
    }
}

fn automata(graph: &WrittenGraph) -> String {
    let (mut text, mut terms) = (String::new(), Vec::new());
    for (number, automaton) in graph.automata.iter().enumerate() {
        let WrittenAutomaton { hidden, nodes, edges, arcs, .. } = automaton;
        let arc = |&(from, edge, to): &(u32, Option<usize>, u32)| {
            let edge =
                edge.map_or("none".into(), |it| format!("some {}", string(&graph.edges[it].0)));
            format!("({}, {edge}, {})", string(&nodes[from as usize]), string(&nodes[to as usize]))
        };
        let (name, of) = (format!("arcs{number}"), "String × Option String × String");
        text += &list_definition(&name, of, arcs.iter().map(arc).collect());
        let edges = strings(edges.iter().map(|&edge| &graph.edges[edge].0));
        terms.push(format!("{{ hidden := {}, edges := {edges}, arcs := {name} }}", string(hidden)));
    }
    text + &list_definition("automata", "Automaton", terms)
}

fn network(flat: &FlatNetwork) -> String {
    let on_nodes = |ports: &[String], nodes: &[u32]| {
        list(ports.iter().zip(nodes).map(|(port, node)| format!("({}, {node})", string(port))))
    };
    let mut tables = Numbering::default();
    let parts = flat.parts.iter().map(|part| {
        let (table, nodes) =
            (tables.number(table_of(part)), on_nodes(&part.gadget.ports, &part.nodes));
        format!("⟨{}, table{table}, {nodes}⟩", string(&part.name))
    });
    let (parts, mut text) = (list_definition("parts", "Part", parts.collect()), String::new());
    for (number, MotionTable { ports, states, transitions, accepting }) in
        tables.items.iter().enumerate()
    {
        let transitions = transitions.iter().map(|it| {
            let [from, to] = [it.from, it.to].map(|state| string(&states[state as usize]));
            let [entrance, exit] = [it.entrance, it.exit].map(|port| string(&ports[port as usize]));
            format!("⟨{from}, {entrance}, {exit}, {to}⟩")
        });
        let name = format!("transitions{number}");
        text += &list_definition(&name, "Transition", transitions.collect());
        let rejecting = strings(states.iter().zip(accepting).filter(|it| !it.1).map(|it| it.0));
        text += &format!(
            "def table{number} : Table := {{ transitions := {name}, rejecting := {rejecting} }}\n\n"
        );
    }
    let nodes =
        flat.nodes.iter().enumerate().map(|(node, name)| format!("{node} is {}", string(name)));
    text += &comment(&format!("Of the nodes, {}.", Vec::from_iter(nodes).join(", ")));
    let ports = on_nodes(&flat.port_names, &flat.ports);
    format!("{text}{parts}def network : Network := {{ parts, ports := {ports} }}\n\n")
}
