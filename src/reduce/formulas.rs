//! The formulas on which reductions are tested, and their values by the truth table.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::games::cnf::{Dimacs, Qdimacs, Quantifier};

pub(super) fn models(formula: &Dimacs) -> usize {
    (0..1 << formula.variables).filter(|&assignment| is_model(formula, assignment)).count()
}

/// Bit `v - 1` of `assignment` is the variable `v`.
fn is_model(formula: &Dimacs, assignment: usize) -> bool {
    let holds = |&literal: &i32| (assignment >> (literal.abs() - 1) & 1 == 1) == (literal > 0);
    formula.clauses.iter().all(|clause| clause.iter().any(holds))
}

/// Whether the formula is true once the variables in `fixed` have these values.
pub(super) fn is_true(formula: &Qdimacs, fixed: &[(i32, bool)]) -> bool {
    fn value(matrix: &Dimacs, prefix: &[(Quantifier, i32)], assignment: usize) -> bool {
        let [(quantifier, variable), inner @ ..] = prefix else {
            return is_model(matrix, assignment);
        };
        let with = |bit: usize| value(matrix, inner, assignment | bit << (variable - 1));
        match quantifier {
            Quantifier::Exists => with(0) || with(1),
            Quantifier::ForAll => with(0) && with(1),
        }
    }
    let mut prefix = formula.closed_prefix();
    prefix.retain(|bound| fixed.iter().all(|&(variable, _)| variable != bound.1));
    let bits = fixed.iter().map(|&(variable, value)| usize::from(value) << (variable - 1));
    value(&formula.matrix, &prefix, bits.sum())
}

/// One formula from each class under renaming and negating variables, of those with `variables`
/// variables and up to `clauses` different clauses, none of them empty or always true.
pub(super) fn small(variables: usize, clauses: usize) -> Vec<Dimacs> {
    let mut all: Vec<Vec<i32>> = vec![Vec::new()];
    let mut symmetries: Vec<Vec<i32>> = vec![Vec::new()];
    for variable in 1..=variables as i32 {
        let with = |list: &Vec<i32>, at, sign: i32| {
            [&list[..at], &[sign * variable], &list[at..]].concat()
        };
        all = all
            .iter()
            .flat_map(|c| [c.clone(), with(c, c.len(), 1), with(c, c.len(), -1)])
            .collect();
        let longer = |map| {
            (0..variable as usize).flat_map(move |at| [1, -1].map(|sign| with(map, at, sign)))
        };
        symmetries = symmetries.iter().flat_map(longer).collect();
    }
    all.remove(0);
    let image = |map: &Vec<i32>, clause: &Vec<i32>| {
        let mut image: Vec<_> =
            clause.iter().map(|l| map[l.unsigned_abs() as usize - 1] * l.signum()).collect();
        image.sort_by_key(|literal| literal.abs());
        all.iter().position(|other| *other == image).expect("every clause is listed")
    };
    let images: Vec<Vec<usize>> =
        symmetries.iter().map(|map| all.iter().map(|c| image(map, c)).collect()).collect();
    let least = |set: BTreeSet<usize>| {
        images.iter().map(|image| set.iter().map(|&c| image[c]).collect::<BTreeSet<_>>()).min()
    };
    let (mut found, mut latest) = (Vec::new(), BTreeSet::from([BTreeSet::new()]));
    for size in 0..=clauses.min(all.len()) {
        let formula = |set: &BTreeSet<usize>| Dimacs {
            variables,
            clauses: set.iter().map(|&c| all[c].clone()).collect(),
            shown: None,
        };
        found.extend(latest.iter().map(formula));
        let larger = latest.iter().filter(|_| size < clauses).flat_map(|set| {
            (0..all.len())
                .filter(move |clause| !set.contains(clause))
                .map(move |clause| set | &BTreeSet::from([clause]))
        });
        latest = larger.filter_map(least).collect();
    }
    found
}

/// Up to `variables + 1` variables and `clauses + 2` clauses, with all that a file may have:
/// long clauses and empty ones, repeated and opposite literals, and unused variables.
pub(super) fn random(random: &mut Rng, variables: usize, clauses: usize) -> Dimacs {
    let variables = random.u32(1..=variables as u32 + 1);
    let count = random.u32(1..=clauses as u32 + 2);
    let mut clause = |_| {
        let length = if random.u8(..50) == 0 {
            0
        } else {
            [1, 1, 1, 2, 2, 3, 3, 4, 6][random.u8(..9) as usize]
        };
        (0..length)
            .map(|_| random.i32(1..=variables as i32) * if random.bool() { 1 } else { -1 })
            .collect()
    };
    Dimacs {
        variables: variables as usize,
        clauses: (0..count).map(&mut clause).collect(),
        shown: None,
    }
}

/// Every prefix that binds all variables, up to their order within a block.
pub(super) fn prefixes(variables: usize) -> Vec<Vec<(Quantifier, i32)>> {
    let mut all: Vec<Vec<(Quantifier, i32)>> = vec![Vec::new()];
    for _ in 0..variables {
        let mut longer = Vec::new();
        for prefix in &all {
            let free =
                (1..=variables as i32).filter(|&it| prefix.iter().all(|bound| bound.1 != it));
            for next in free.flat_map(|it| [(Quantifier::Exists, it), (Quantifier::ForAll, it)]) {
                if prefix.last().is_none_or(|last| last.0 != next.0 || last.1 < next.1) {
                    longer.push([&prefix[..], &[next]].concat());
                }
            }
        }
        all = longer;
    }
    all
}

/// The variables in a random order, of which some are left free. Existential ones are the most
/// frequent, because most formulas would otherwise be false.
pub(super) fn random_prefix(random: &mut Rng, variables: usize) -> Vec<(Quantifier, i32)> {
    let mut order: Vec<i32> = (1..=variables as i32).collect();
    random.shuffle(&mut order);
    let bind = |variable| match random.u8(..8) {
        0 => None,
        1..=3 => Some((Quantifier::ForAll, variable)),
        _ => Some((Quantifier::Exists, variable)),
    };
    order.into_iter().filter_map(bind).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counted on paper. Two clauses over two variables: two units make 2 classes, a unit with a
    /// pair makes 2, and two pairs make 2.
    #[test]
    fn small_formulas_are_listed_once_for_each_class() {
        assert_eq!(small(1, 5).len(), 3);
        assert_eq!(small(2, 2).len(), 1 + 2 + 6);
    }

    /// A prefix is an ordered partition, of which there are 1, 3, 13 and 75, and a first quantifier.
    #[test]
    fn each_prefix_is_listed_once() {
        assert_eq!([1, 2, 3, 4].map(|variables| prefixes(variables).len()), [2, 6, 26, 150]);
    }
}
