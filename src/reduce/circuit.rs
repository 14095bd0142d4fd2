//! The acyclic graph of van Rijn's section 4.3, in the direction in which its signals run.
//!
//! An edge is *active* once it has been reversed.

use rustc_hash::FxHashMap;

use super::{Decoder, require_at_most, simplified_clauses};
use crate::games::cnf::Dimacs;
use crate::model::limits::{Limited, Stop};

/// A longer formula would exceed the size limit of every target.
pub(super) const MAX_LITERALS: usize = 200_000;
pub(super) const LITERALS: Stop = Stop::Capacity("the literals of a formula, 200,000");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    And,
    Or,
    Fanout,
    Choice,
    /// The free end of an edge that can always be reversed.
    Source,
    /// The end of an edge that nothing needs.
    Sink,
    /// The end of the target edge.
    Target,
    /// In a game of two players, the output of this vertex is White's if he reverses it before Black
    /// has reversed the vertex's other edge.
    Variable,
}

impl Kind {
    /// The kinds for which the library has a gadget in each game, with the ports a, b and c.
    pub const GATES: [Self; 4] = [Self::And, Self::Or, Self::Fanout, Self::Choice];
    pub const PORTS: [&str; 3] = ["a", "b", "c"];

    pub fn name(self) -> &'static str {
        ["and", "or", "fanout", "choice", "source", "sink", "goal", "variable"][self as usize]
    }

    pub fn outputs(self) -> usize {
        [1, 1, 2, 2, 1, 0, 0, 1][self as usize]
    }
}

#[derive(Clone)]
pub(super) struct Vertex {
    pub kind: Kind,
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
}

impl Vertex {
    /// The edges at the ports a, b and c.
    pub fn edges(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().chain(&self.outputs).copied()
    }
}

/// Each vertex comes after those that feed it, and the last is the target's.
#[derive(Clone, Default)]
pub(crate) struct Circuit {
    pub(super) vertices: Vec<Vertex>,
    pub(super) edges: usize,
    /// For each variable that occurs, an edge that carries one of its literals, or one for each.
    pub(super) literals: Vec<(i32, usize)>,
}

impl Circuit {
    /// Adds a vertex, and returns its outputs.
    pub(super) fn add<const N: usize>(&mut self, kind: Kind, inputs: &[usize]) -> [usize; N] {
        assert_eq!(N, kind.outputs());
        let outputs = std::array::from_fn(|index| self.edges + index);
        self.edges += N;
        self.vertices.push(Vertex { kind, inputs: inputs.to_vec(), outputs: outputs.to_vec() });
        outputs
    }

    /// Adds an edge that begins outside the circuit.
    pub(super) fn edge(&mut self) -> usize {
        self.edges += 1;
        self.edges - 1
    }

    pub(super) fn gate(&mut self, kind: Kind, inputs: [usize; 2]) -> usize {
        self.add::<1>(kind, &inputs)[0]
    }

    /// Splits `edge` by a FANOUT. One output takes its place, and the other is returned.
    pub(super) fn copy(&mut self, edge: &mut usize) -> usize {
        let [kept, copy] = self.add(Kind::Fanout, &[*edge]);
        *edge = kept;
        copy
    }

    pub(super) fn require_room(formula: &Dimacs) -> Limited<()> {
        let literals = formula.clauses.iter().map(|clause| clause.len() + 1).sum();
        require_at_most(literals, MAX_LITERALS, LITERALS)
    }

    pub(super) fn of(formula: &Dimacs) -> Limited<Self> {
        Self::require_room(formula)?;
        let mut circuit = Self::default();
        let all = circuit.conjunction(simplified_clauses(formula), &FxHashMap::default());
        circuit.add::<0>(Kind::Target, &[all]);
        Ok(circuit)
    }

    /// An edge that can become active when all clauses hold. `given` has the edges of some
    /// variables' literals. Each other variable gets a CHOICE just before its first clause, which
    /// keeps a drawing narrow.
    pub(super) fn conjunction(
        &mut self,
        clauses: Vec<Vec<i32>>,
        given: &FxHashMap<i32, usize>,
    ) -> usize {
        let mut uses: FxHashMap<i32, usize> = FxHashMap::default();
        clauses.iter().flatten().for_each(|&literal| *uses.entry(literal).or_default() += 1);
        // The edge that carries each literal on, and when its variable was chosen.
        let mut carried: FxHashMap<i32, (usize, usize)> =
            given.iter().map(|(&literal, &edge)| (literal, (edge, edge))).collect();
        let mut all = None;
        for mut clause in clauses {
            for &literal in &clause {
                if !carried.contains_key(&literal) {
                    let (age, sides) = (self.edges, self.choice());
                    self.literals.push((literal, sides[usize::from(literal < 0)]));
                    for (literal, edge) in [literal.abs(), -literal.abs()].into_iter().zip(sides) {
                        carried.insert(literal, (edge, age));
                        if !uses.contains_key(&literal) {
                            self.add::<0>(Kind::Sink, &[edge]);
                        }
                    }
                }
            }
            // A drawing has the newest variable on the left, and gathers a clause from there.
            clause.sort_by_key(|literal| std::cmp::Reverse(carried[literal].1));
            let mut any = None;
            for literal in clause {
                let (edge, left) =
                    (&mut carried.entry(literal).or_default().0, uses.entry(literal).or_default());
                *left -= 1;
                let copy = if *left > 0 { self.copy(edge) } else { *edge };
                any = self.combine(Kind::Or, any, copy);
            }
            let any = any.unwrap_or_else(|| {
                let both = self.choice();
                self.gate(Kind::And, both)
            });
            all = self.combine(Kind::And, all, any);
        }
        all.unwrap_or_else(|| self.add::<1>(Kind::Source, &[])[0])
    }

    fn choice(&mut self) -> [usize; 2] {
        let free: [usize; 1] = self.add(Kind::Source, &[]);
        self.add(Kind::Choice, &free)
    }

    /// Combines `edge` with the result so far by a gate of this kind.
    fn combine(&mut self, kind: Kind, so_far: Option<usize>, edge: usize) -> Option<usize> {
        Some(so_far.map_or(edge, |so_far| self.gate(kind, [so_far, edge])))
    }

    pub(super) fn target(&self) -> usize {
        self.vertices.last().expect("there is a target").inputs[0]
    }

    /// The number of VARIABLE vertices.
    pub(super) fn variables(&self) -> usize {
        self.vertices.iter().filter(|vertex| vertex.kind == Kind::Variable).count()
    }

    /// `target`, `x3` or `not_x3` for the edges that mean something, and else a number.
    pub(super) fn edge_names(&self) -> Vec<String> {
        let mut names: Vec<_> = (1..=self.edges).map(|edge| format!("e{edge}")).collect();
        for &(literal, edge) in &self.literals {
            names[edge] = format!("{}x{}", if literal < 0 { "not_" } else { "" }, literal.abs());
        }
        names[self.target()] = "target".to_owned();
        names
    }

    /// `active` gives, for an edge, the condition in the puzzle that says that it is active.
    pub(super) fn decoder(&self, active: impl Fn(usize) -> String) -> Decoder {
        let truth = |&(literal, edge): &(i32, usize)| {
            (
                literal.unsigned_abs() as usize,
                format!("{}{}", if literal < 0 { "not " } else { "" }, active(edge)),
            )
        };
        let mut truths: Vec<_> = self.literals.iter().map(truth).collect();
        truths.dedup_by_key(|(variable, _)| *variable);
        Decoder { when: active(self.target()), truths }
    }

    /// A formula with one model for each way of choosing that makes the target active.
    pub(super) fn formula(&self) -> Dimacs {
        let mut formula = Dimacs::default();
        let mut active = vec![0; self.edges];
        for vertex in &self.vertices {
            let mut fresh = || {
                formula.variables += 1;
                formula.variables as i32
            };
            let inputs: Vec<i32> = vertex.inputs.iter().map(|&edge| active[edge]).collect();
            let and = |a: i32, b: i32, c: i32| vec![vec![-c, a], vec![-c, b], vec![c, -a, -b]];
            let (outputs, clauses) = match (vertex.kind, &inputs[..]) {
                (Kind::Source, _) => {
                    let c = fresh();
                    (vec![c], vec![vec![c]])
                }
                (Kind::And, &[a, b]) => {
                    let c = fresh();
                    (vec![c], and(a, b, c))
                }
                (Kind::Or, &[a, b]) => {
                    let c = fresh();
                    (vec![c], and(-a, -b, -c))
                }
                (Kind::Choice, &[a]) => {
                    let [b, c] = [fresh(), fresh()];
                    (vec![b, c], [and(-b, -c, -a), vec![vec![-b, -c]]].concat())
                }
                (Kind::Fanout, &[a]) => (vec![a, a], Vec::new()),
                (Kind::Target, _) => (Vec::new(), vec![inputs]),
                _ => (Vec::new(), Vec::new()),
            };
            vertex.outputs.iter().zip(outputs).for_each(|(&edge, literal)| active[edge] = literal);
            formula.clauses.extend(clauses);
        }
        formula
    }
}
