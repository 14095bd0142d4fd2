//! A quantified formula as a circuit with VARIABLE vertices, on which White, moving first, wins
//! exactly if the formula is true.
//!
//! The players take VARIABLE vertices in any order, and White needs those that he has taken to
//! activate the target. The circuit is built from the inside out, so that no player gains by
//! leaving the order of the prefix. Let F be the circuit of the inner variables.
//!
//! - A variable is a pair of vertices, `a` for true and `b` for false, in `(a ∧ b) ∨ ((a ∨ b) ∧ F)`.
//!   Whoever has both wins. So the player to move takes one, the other player must take the other,
//!   and the first is to move in F. A player who moves in F instead only lets the other choose.
//! - Before a universal block, `t ∧ F` makes White spend a move on `t`, so that Black moves in F.
//!   After one, `t ∨ F` does the same to Black.
//! - The innermost existential block has CHOICE vertices, which White can leave until last. In the
//!   universal block before it, Black gains nothing by delay, so `(a ∨ b) ∧ F` is enough there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::{Circuit, Kind};
use super::simplified_clauses;
use crate::games::cnf::{Qdimacs, Quantifier};
use crate::model::limits::Limited;

pub(super) fn circuit(formula: &Qdimacs) -> Limited<Circuit> {
    Circuit::require_room(&formula.matrix)?;
    let mut prefix = formula.closed_prefix();
    let clauses = universally_reduced(formula, &prefix);
    let used: FxHashSet<i32> = clauses.iter().flatten().copied().collect();
    prefix.retain(|&(_, variable)| used.contains(&variable) || used.contains(&-variable));
    while prefix.pop_if(|bound| bound.0 == Quantifier::Exists).is_some() {}
    let last_block = prefix.iter().rposition(|bound| bound.0 == Quantifier::Exists);
    let last_block = last_block.map_or(0, |index| index + 1);

    let (mut circuit, mut given) = (Circuit::default(), FxHashMap::default());
    // For each variable, the edges of `a ∨ b` and, outside the last block, of `a ∧ b`.
    let mut guards = Vec::new();
    for (index, &(_, variable)) in prefix.iter().enumerate() {
        let mut pair = [variable, -variable].map(|literal| {
            let [mut edge] = circuit.add(Kind::Variable, &[]);
            circuit.literals.push((literal, edge));
            if used.contains(&literal) {
                given.insert(literal, circuit.copy(&mut edge));
            }
            edge
        });
        let both = (index < last_block).then(|| {
            let copies = pair.each_mut().map(|edge| circuit.copy(edge));
            circuit.gate(Kind::And, copies)
        });
        guards.push((circuit.gate(Kind::Or, pair), both));
    }

    let mut inner = circuit.conjunction(clauses, &given);
    for (index, (either, both)) in guards.into_iter().enumerate().rev() {
        inner = circuit.gate(Kind::And, [either, inner]);
        inner = both.map_or(inner, |both| circuit.gate(Kind::Or, [both, inner]));
        let outer = index.checked_sub(1).map_or(Quantifier::Exists, |outer| prefix[outer].0);
        if outer != prefix[index].0 {
            let [turn] = circuit.add(Kind::Variable, &[]);
            let kind = if outer == Quantifier::Exists { Kind::And } else { Kind::Or };
            inner = circuit.gate(kind, [turn, inner]);
        }
    }
    circuit.add::<0>(Kind::Target, &[inner]);
    Ok(circuit)
}

/// The clauses without the universal literals that follow all existential ones of their clause.
/// Black would make those false, so the formula keeps its value.
fn universally_reduced(formula: &Qdimacs, prefix: &[(Quantifier, i32)]) -> Vec<Vec<i32>> {
    let mut depths = vec![0; prefix.len() + 1];
    prefix.iter().enumerate().for_each(|(depth, bound)| depths[bound.1 as usize] = depth);
    let depth = |literal: &i32| depths[literal.unsigned_abs() as usize];
    let mut clauses = simplified_clauses(&formula.matrix);
    for clause in &mut clauses {
        let last = clause.iter().map(depth).filter(|&at| prefix[at].0 == Quantifier::Exists).max();
        clause.retain(|literal| Some(depth(literal)) <= last);
    }
    clauses
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reduce::formulas;

    /// Whether White can activate the target with the VARIABLE vertices in `white`.
    fn activates(circuit: &Circuit, white: u32) -> bool {
        let choices = circuit.vertices.iter().filter(|vertex| vertex.kind == Kind::Choice).count();
        (0..1_u32 << choices).any(|mut chosen| {
            let (mut active, mut white) = (vec![false; circuit.edges], white);
            let next = |bits: &mut u32| std::mem::replace(bits, *bits >> 1) & 1 == 1;
            for vertex in &circuit.vertices {
                let all = vertex.inputs.iter().all(|&edge| active[edge]);
                let outputs = match vertex.kind {
                    Kind::Or => [vertex.inputs.iter().any(|&edge| active[edge]); 2],
                    Kind::Variable => [next(&mut white); 2],
                    Kind::Choice if next(&mut chosen) => [all, false],
                    Kind::Choice => [false, all],
                    _ => [all; 2],
                };
                vertex.outputs.iter().zip(outputs).for_each(|(&edge, value)| active[edge] = value);
            }
            active[circuit.target()]
        })
    }

    fn white_wins(
        circuit: &Circuit,
        [white, black]: [u32; 2],
        known: &mut FxHashMap<[u32; 2], bool>,
    ) -> bool {
        if let Some(&wins) = known.get(&[white, black]) {
            return wins;
        }
        let all = (0..circuit.variables()).map(|vertex| 1_u32 << vertex);
        let mut free = all.filter(|bit| (white | black) & bit == 0).peekable();
        let wins = if free.peek().is_none() {
            activates(circuit, white)
        } else if white.count_ones() == black.count_ones() {
            free.any(|bit| white_wins(circuit, [white | bit, black], known))
        } else {
            free.all(|bit| white_wins(circuit, [white, black | bit], known))
        };
        known.insert([white, black], wins);
        wins
    }

    /// The whole games of deep prefixes are too large to search, so this plays only for the
    /// VARIABLE vertices.
    #[test]
    fn white_wins_exactly_the_true_formulas_under_deep_prefixes() {
        let (mut random, mut deep) = (fastrand::Rng::with_seed(1), [0; 2]);
        for _ in 0..600 {
            let mut formula = Qdimacs::default();
            formula.matrix.variables = 5;
            formula.prefix = formulas::random_prefix(&mut random, 5);
            let mut literal = || random.i32(1..=5) * if random.bool() { 1 } else { -1 };
            formula.matrix.clauses =
                (0..5).map(|_| vec![literal(), literal(), literal()]).collect();
            let circuit = circuit(&formula).unwrap();
            let wins = white_wins(&circuit, [0; 2], &mut FxHashMap::default());
            assert_eq!(wins, formulas::is_true(&formula, &[]), "{formula}");
            deep[usize::from(wins)] += usize::from(circuit.variables() >= 9);
        }
        assert!(deep.iter().all(|&count| count >= 5), "{deep:?}");
    }
}
