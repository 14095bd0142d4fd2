//! A formula as a circuit for the router, made of whichever gadgets a target has.
//!
//! In a *Boolean* circuit, a variable has one output, and gates negate it. In the other circuits a
//! variable has outputs for both signs, and no vertex negates. It is then enough that the output of
//! a gadget can be true whenever its inputs allow that, and only then.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::{Circuit, LITERALS, MAX_LITERALS};
use super::layers::{Layer, layers};
use super::router::{Flow, Sides, Vertex};
use super::{require_at_most, simplified_clauses};
use crate::games::cnf::Dimacs;
use crate::model::limits::{Limited, Stop};

/// What a gadget does in a circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Variable,
    Wire,
    Turn,
    Splitter,
    Crossing,
    Not,
    Or,
    Nor,
    Nand,
    And,
    /// At least one of its inputs must be true.
    Clause,
    /// One input, which must be true.
    UnitClause,
    /// One input. The puzzle is solved when that becomes true.
    Goal,
    Filler,
    /// It takes an output that no clause needs.
    Sink,
}

impl Role {
    /// The gates with two inputs, with the one that makes the smallest circuits first.
    pub const BINARY: [Self; 4] = [Self::Or, Self::Nor, Self::Nand, Self::And];
}

#[derive(Default)]
pub(super) struct Netlist {
    pub vertices: Vec<Vertex>,
    /// The role of each vertex.
    pub roles: Vec<Role>,
    /// The vertex of each variable, with the literal that its positive outputs carry.
    variables: Vec<(usize, i32)>,
    edges: usize,
    /// The sides of the gadget for each role that the target has.
    sides: BTreeMap<Role, Sides>,
}

impl Netlist {
    /// A Boolean circuit, with one consistent assignment of its edges for each model of the formula.
    /// It stops with `limit` beyond `most` vertices.
    ///
    /// The roles must include a variable, a splitter and a way to negate, and either a clause or both
    /// a unit clause and a binary gate. Missing gates are built from others, and a missing crossing
    /// from twelve NANDs or NORs, after McColl, *Planar Crossovers*.
    pub fn boolean(
        formula: &Dimacs,
        sides: BTreeMap<Role, Sides>,
        most: usize,
        limit: &Stop,
    ) -> Limited<Self> {
        let mut netlist = Self { sides, ..Self::default() };
        netlist.add_clauses(&normalised_clauses(formula, false)?, &[1], &mut Self::require_any);
        if netlist.has(Role::Crossing) { Ok(netlist) } else { netlist.planarised(most, limit) }
    }

    /// A circuit of ORs and ANDs that ends in one goal. `signs` is as for [`Self::add_clauses`].
    pub fn monotone(
        formula: &Dimacs,
        sides: BTreeMap<Role, Sides>,
        signs: &[i32],
    ) -> Limited<Self> {
        let (mut netlist, mut all) = (Self { sides, ..Self::default() }, None);
        netlist.add_clauses(&normalised_clauses(formula, true)?, signs, &mut |netlist, edges| {
            let any = edges[1..].iter().fold(edges[0], |any, &edge| netlist.or(any, edge));
            all = Some(all.map_or(any, |all| netlist.gate(Role::And, &[all, any])));
        });
        netlist.add(Role::Goal, &[all.expect("there is a clause")]);
        Ok(netlist)
    }

    /// The incidence graph of [`short_clauses`], with one vertex for each clause. `signs` is as for
    /// [`Self::add_clauses`].
    pub fn incidence_graph(clauses: &[Vec<i32>], signs: &[i32]) -> Self {
        let sides = BTreeMap::from([
            (Role::Variable, Sides::usual(0, signs.len())),
            (Role::Splitter, Sides::usual(1, 2)),
            (Role::Sink, Sides::usual(1, 0)),
        ]);
        let mut netlist = Self { sides, ..Self::default() };
        netlist.add_clauses(clauses, signs, &mut |netlist, edges| {
            netlist.add_with_sides(Role::Clause, Sides::usual(edges.len(), 0), edges);
        });
        netlist
    }

    /// The truths of a decoder. `is_true` gives, for a variable and its vertex, the condition that
    /// its positive outputs are true.
    pub fn truths(&self, is_true: &mut dyn FnMut(usize, usize) -> String) -> Vec<(usize, String)> {
        let truth = |&(vertex, literal): &(usize, i32)| {
            let variable = literal.unsigned_abs() as usize;
            let condition = is_true(variable, vertex);
            (variable, if literal < 0 { format!("not ({condition})") } else { condition })
        };
        self.variables.iter().map(truth).collect()
    }

    /// Calls `add_clause` with an edge for each literal of each clause. `signs` has 1 or -1 for each
    /// output of a variable, from west to east. If there are several, at least half are -1.
    fn add_clauses(
        &mut self,
        clauses: &[Vec<i32>],
        signs: &[i32],
        add_clause: &mut dyn FnMut(&mut Self, &[usize]),
    ) {
        let is_boolean = signs.len() == 1;
        let carried = |literal: i32| if is_boolean { literal.abs() } else { literal };
        let mut uses: FxHashMap<i32, usize> = FxHashMap::default();
        clauses.iter().flatten().for_each(|&it| *uses.entry(carried(it)).or_default() += 1);
        // For each literal, the vertex of its variable, and the edges that carry it and have no end yet.
        let mut open: FxHashMap<i32, (usize, Vec<usize>)> = FxHashMap::default();
        for clause in clauses {
            // A variable starts just before its first clause, which keeps the layout narrow.
            for literal in clause.iter().map(|&literal| carried(literal)) {
                if open.contains_key(&literal) {
                    continue;
                }
                let count = |literal: i32| uses.get(&literal).copied().unwrap_or(0);
                let is_positive = is_boolean || count(literal) <= count(-literal);
                let positive = if is_positive { literal } else { -literal };
                let vertex = self.vertices.len();
                self.variables.push((vertex, positive));
                for (sign, edge) in signs.iter().zip(self.add(Role::Variable, &[])) {
                    let (_, edges) = open.entry(sign * positive).or_insert((vertex, Vec::new()));
                    if edges.len() < count(sign * positive) {
                        edges.push(edge);
                    } else {
                        self.add(Role::Sink, &[edge]);
                    }
                }
            }
            // The newest variable is in the west, and a clause is gathered from there.
            let mut clause = clause.clone();
            clause.sort_by_key(|&literal| std::cmp::Reverse(open[&carried(literal)].0));
            let mut inputs = Vec::new();
            for literal in clause {
                let (_, edges) = open.entry(carried(literal)).or_default();
                let left = uses.entry(carried(literal)).or_default();
                *left -= 1;
                if edges.len() == 1 && *left > 0 {
                    *edges = self.add(Role::Splitter, edges);
                }
                let edge = edges.pop().expect("each use has an edge");
                inputs.push(if literal == carried(literal) { edge } else { self.not(edge) });
            }
            add_clause(self, &inputs);
        }
    }

    fn has(&self, role: Role) -> bool {
        self.sides.contains_key(&role)
    }

    /// Adds a vertex, and returns its outputs.
    fn add(&mut self, role: Role, inputs: &[usize]) -> Vec<usize> {
        self.add_with_sides(role, self.sides[&role], inputs)
    }

    fn add_with_sides(&mut self, role: Role, sides: Sides, inputs: &[usize]) -> Vec<usize> {
        let outputs = Vec::from_iter(self.edges..self.edges + sides.with(Flow::Out).count());
        self.edges += outputs.len();
        self.vertices.push(Vertex { inputs: inputs.to_vec(), outputs: outputs.clone(), sides });
        self.roles.push(role);
        outputs
    }

    fn gate(&mut self, role: Role, inputs: &[usize]) -> usize {
        self.add(role, inputs)[0]
    }

    fn split(&mut self, edge: usize) -> [usize; 2] {
        let copies = self.add(Role::Splitter, &[edge]);
        [copies[0], copies[1]]
    }

    fn binary_gate(&self) -> Option<Role> {
        Role::BINARY.into_iter().find(|&role| self.has(role))
    }

    fn not(&mut self, edge: usize) -> usize {
        if self.has(Role::Not) {
            return self.gate(Role::Not, &[edge]);
        }
        let copies = self.split(edge);
        self.inverting_gate(copies)
    }

    /// The NOR or the NAND of two edges. Which of them it is depends only on the target.
    fn inverting_gate(&mut self, inputs: [usize; 2]) -> usize {
        if let Some(role) = [Role::Nor, Role::Nand].into_iter().find(|&role| self.has(role)) {
            return self.gate(role, &inputs);
        }
        let output = self.gate(self.binary_gate().expect("the target has a gate"), &inputs);
        self.gate(Role::Not, &[output])
    }

    fn or(&mut self, a: usize, b: usize) -> usize {
        let Some(role) = self.binary_gate() else {
            // Three clauses make a new variable equal to the disjunction.
            let ([a, a_again], [b, b_again]) = (self.split(a), self.split(b));
            let mut output = self.gate(Role::Variable, &[]);
            for input in [Some(a), Some(b), None] {
                let copy;
                [output, copy] = self.split(output);
                let clause = match input {
                    Some(input) => vec![copy, self.not(input)],
                    None => vec![self.not(copy), a_again, b_again],
                };
                self.require_any(&clause);
            }
            return output;
        };
        let inputs = match role {
            Role::Or | Role::Nor => [a, b],
            _ => [self.not(a), self.not(b)],
        };
        let output = self.gate(role, &inputs);
        if matches!(role, Role::Or | Role::Nand) { output } else { self.not(output) }
    }

    fn require_any(&mut self, edges: &[usize]) {
        let is_clause = self.has(Role::Clause) && (edges.len() > 1 || !self.has(Role::UnitClause));
        let (role, arity) = if is_clause { (Role::Clause, 3) } else { (Role::UnitClause, 1) };
        let (merged, rest) = edges[1..].split_at(edges.len().saturating_sub(arity));
        let first = merged.iter().fold(edges[0], |any, &edge| self.or(any, edge));
        let mut inputs = [&[first], rest].concat();
        while inputs.len() < arity {
            let last = inputs.remove(inputs.len() - 1);
            inputs.extend(self.split(last));
        }
        self.add(role, &inputs);
    }

    /// The same circuit, with edges swapped by gates until the inputs of each vertex are neighbours.
    fn planarised(&self, most: usize, limit: &Stop) -> Limited<Self> {
        let mut planar = Self { sides: self.sides.clone(), ..Self::default() };
        // For each old edge the new one that has its value, and for each old vertex the new one.
        let (mut image, mut vertex_images) = (vec![0; self.edges], Vec::new());
        let vertices = self.vertices.iter().map(|it| [&it.inputs[..], &it.outputs[..]]);
        for layer in layers(vertices, most, limit)? {
            match layer {
                Layer::Crossing { edges: [west, east], .. } => {
                    [image[east], image[west]] = planar.swap(image[west], image[east]);
                }
                Layer::Vertex { index, .. } => {
                    let Vertex { inputs, outputs, .. } = &self.vertices[index];
                    let inputs = Vec::from_iter(inputs.iter().map(|&edge| image[edge]));
                    vertex_images.push(planar.vertices.len());
                    let new = planar.add(self.roles[index], &inputs);
                    outputs.iter().zip(new).for_each(|(&old, new)| image[old] = new);
                }
            }
            require_at_most(planar.vertices.len(), most, limit.clone())?;
        }
        let variable = |&(vertex, literal): &(usize, i32)| (vertex_images[vertex], literal);
        planar.variables = self.variables.iter().map(variable).collect();
        Ok(planar)
    }

    /// The values of two neighbouring edges, in the other order.
    fn swap(&mut self, west: usize, east: usize) -> [usize; 2] {
        self.through_middle([west, east], Self::parity)
    }

    /// The XOR of two neighbouring edges if it is made of NANDs, and the XNOR if of NORs.
    fn parity(&mut self, inputs: [usize; 2]) -> usize {
        let halves = self.through_middle(inputs, Self::inverting_gate);
        self.inverting_gate(halves)
    }

    /// `[f(a, m), f(m, b)]` where `m = f(a, b)`, which needs no crossing.
    fn through_middle(
        &mut self,
        [a, b]: [usize; 2],
        f: fn(&mut Self, [usize; 2]) -> usize,
    ) -> [usize; 2] {
        let ([a, inner_a], [inner_b, b]) = (self.split(a), self.split(b));
        let middle = f(self, [inner_a, inner_b]);
        let [west, east] = self.split(middle);
        [f(self, [a, west]), f(self, [east, b])]
    }
}

/// At least one clause, none of them empty, in which each variable occurs, and with `both_signs`
/// each literal. One further variable may occur, whose value is forced, so the number of models
/// stays the same.
fn normalised_clauses(formula: &Dimacs, both_signs: bool) -> Limited<Vec<Vec<i32>>> {
    Circuit::require_room(formula)?;
    require_at_most(formula.variables, MAX_LITERALS, LITERALS)?;
    let (mut clauses, mut last) = (simplified_clauses(formula), formula.variables as i32);
    if clauses.iter().any(Vec::is_empty) {
        last += 1;
        clauses.retain(|clause| !clause.is_empty());
        clauses.extend([vec![last], vec![-last]]);
    } else if last == 0 {
        last += 1;
        clauses.push(vec![last]);
    }
    let occurring: FxHashSet<i32> = clauses.iter().flatten().copied().collect();
    let is_missing = |variable: &i32| {
        let signs = [*variable, -variable].iter().filter(|it| occurring.contains(it)).count();
        signs < 1 + usize::from(both_signs)
    };
    clauses.extend((1..=last).filter(is_missing).map(|variable| vec![variable, -variable]));
    Ok(clauses)
}

/// An equisatisfiable formula with at least one clause, each of one to three different variables.
/// The variables that it adds come after those of `formula`.
pub(super) fn short_clauses(formula: &Dimacs) -> Limited<Vec<Vec<i32>>> {
    Circuit::require_room(formula)?;
    let (mut clauses, mut last) = (Vec::new(), formula.variables as i32);
    for mut clause in simplified_clauses(formula) {
        while clause.len() > 3 {
            last += 1;
            clauses.push(clause.drain(clause.len() - 2..).chain([last]).collect());
            clause.push(-last);
        }
        if clause.is_empty() {
            last += 1;
            clauses.push(vec![last]);
            clause.push(-last);
        }
        clauses.push(clause);
    }
    Ok(if clauses.is_empty() { vec![vec![last + 1]] } else { clauses })
}
