//! A formula as a circuit for the router, made of whichever gates a target has.
//!
//! The circuit has one consistent assignment of its edges for each model of the formula. Gates that
//! are missing are built from others, and a missing crossing from twelve NANDs or NORs, after McColl,
//! *Planar Crossovers*.

use super::router::{Flow, Sides, Vertex};
use super::{require_at_most, simplified_clauses};
use crate::games::cnf::Dimacs;
use crate::model::limits::{Limited, Stop};

/// What a gadget does in a circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// One output, which may have either value.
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
    /// Three inputs, of which at least one must be true.
    Clause,
    /// One input, which must be true.
    UnitClause,
    Filler,
}

impl Role {
    /// The gates with two inputs, with the one that makes the smallest circuits first.
    pub const BINARY: [Self; 4] = [Self::Or, Self::Nor, Self::Nand, Self::And];
}

pub(super) struct Netlist<'a> {
    pub vertices: Vec<Vertex>,
    /// The role of each vertex.
    pub roles: Vec<Role>,
    /// The vertex of each variable of the formula, from the first.
    pub variables: Vec<usize>,
    edges: usize,
    sides: &'a dyn Fn(Role) -> Option<Sides>,
}

impl<'a> Netlist<'a> {
    /// `sides` gives the sides of the gadget for each role that the target has. These must include a
    /// variable, a splitter and a way to negate, and either a clause or both a unit clause and a binary gate.
    /// Without a crossing they must include a binary gate. It stops with `limit` beyond `most` vertices.
    pub fn of(
        formula: &Dimacs,
        sides: &'a dyn Fn(Role) -> Option<Sides>,
        most: usize,
        limit: &Stop,
    ) -> Limited<Self> {
        require_at_most(formula.variables, most, limit.clone())?;
        let clauses = normalised_clauses(formula);
        let mut uses = vec![0; formula.variables + 1];
        let index = |literal: &i32| literal.unsigned_abs() as usize - 1;
        clauses.iter().flatten().for_each(|literal| uses[index(literal)] += 1);
        let mut netlist = Self::empty(sides);
        // The vertex of each variable, and the edge that carries its value on.
        let mut carried = vec![None; uses.len()];
        for mut clause in clauses {
            // A variable starts just before its first clause, which keeps the layout narrow.
            for literal in &clause {
                carried[index(literal)].get_or_insert_with(|| {
                    (netlist.vertices.len(), netlist.gate(Role::Variable, &[]))
                });
            }
            // The newest variable is in the west, and a clause is gathered from there.
            clause.sort_by_key(|literal| std::cmp::Reverse(carried[index(literal)].map(|it| it.0)));
            let mut literals = Vec::new();
            for literal in &clause {
                let (_, edge) = carried[index(literal)].as_mut().expect("it has been started");
                let mut copy = *edge;
                uses[index(literal)] -= 1;
                if uses[index(literal)] > 0 {
                    [*edge, copy] = netlist.split(copy);
                }
                literals.push(if *literal < 0 { netlist.not(copy) } else { copy });
            }
            netlist.require_any(&literals);
            require_at_most(netlist.vertices.len(), most, limit.clone())?;
        }
        netlist.variables = carried[..formula.variables].iter().flatten().map(|it| it.0).collect();
        if netlist.has(Role::Crossing) { Ok(netlist) } else { netlist.planarised(most, limit) }
    }

    fn empty(sides: &'a dyn Fn(Role) -> Option<Sides>) -> Self {
        Self { vertices: Vec::new(), roles: Vec::new(), variables: Vec::new(), edges: 0, sides }
    }

    fn has(&self, role: Role) -> bool {
        (self.sides)(role).is_some()
    }

    /// Adds a vertex, and returns its outputs.
    fn add(&mut self, role: Role, inputs: &[usize]) -> Vec<usize> {
        let sides = (self.sides)(role).expect("the target has the roles that are needed");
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
        let mut planar = Self::empty(self.sides);
        // The old edges from west to east, and for each old edge the new one that has its value.
        let (mut row, mut image) = (Vec::new(), vec![0; self.edges]);
        let mut vertex_images = Vec::new();
        for (Vertex { inputs, outputs, .. }, &role) in self.vertices.iter().zip(&self.roles) {
            let places: Vec<_> = (0..row.len()).filter(|&at| inputs.contains(&row[at])).collect();
            let first = places.last().map_or(0, |last| last + 1 - places.len());
            for (offset, &place) in places.iter().enumerate().rev() {
                for at in place..first + offset {
                    let [west, east] = [row[at], row[at + 1]];
                    [image[east], image[west]] = planar.swap(image[west], image[east]);
                    row.swap(at, at + 1);
                    require_at_most(planar.vertices.len(), most, limit.clone())?;
                }
            }
            vertex_images.push(planar.vertices.len());
            let new = planar.add(role, &Vec::from_iter(inputs.iter().map(|&edge| image[edge])));
            outputs.iter().zip(new).for_each(|(&old, new)| image[old] = new);
            row.splice(first..first + inputs.len(), outputs.iter().copied());
        }
        planar.variables = self.variables.iter().map(|&vertex| vertex_images[vertex]).collect();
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

/// At least one clause, none of them empty, in which each variable occurs. One further variable may
/// occur, whose value is forced, so the number of models stays the same.
fn normalised_clauses(formula: &Dimacs) -> Vec<Vec<i32>> {
    let mut clauses = simplified_clauses(formula);
    let extra = formula.variables as i32 + 1;
    if clauses.iter().any(Vec::is_empty) {
        clauses.retain(|clause| !clause.is_empty());
        clauses.extend([vec![extra], vec![-extra]]);
    } else if formula.variables == 0 {
        clauses.push(vec![extra]);
    }
    let mut occurs = vec![false; extra as usize + 1];
    clauses.iter().flatten().for_each(|literal| occurs[literal.unsigned_abs() as usize] = true);
    clauses.extend((1..extra).filter(|&v| !occurs[v as usize]).map(|v| vec![v, -v]));
    clauses
}
