//! Tests a reduction: its puzzle, read back from its file and solved, against the truth table of
//! the formula.

use rayon::prelude::*;

use super::formulas::{is_true, models};
use super::{Instance, Reduction, Target, reduce};
use crate::engines::options::Settings;
use crate::format::Result;
use crate::games::Gadget;
use crate::games::cnf::Qdimacs;
use crate::model::limits::{Limited, Stop};
use crate::model::structure::Property;
use crate::report::Solution;

/// How a puzzle differs from its formula, in words; `None` if it does not.
type Fault = Limited<Option<String>>;

pub(crate) struct Disagreement {
    /// No clause, literal or quantifier can be left out of it.
    pub formula: Qdimacs,
    pub fault: String,
}

/// The first of `formulas` on which the reduction goes wrong, made as small as it can be.
pub(crate) fn verify(
    formulas: &[Qdimacs],
    target: Target,
    settings: &Settings,
) -> Limited<Option<Disagreement>> {
    first_disagreement(formulas, &|formula| {
        fault(
            formula,
            &reduce(&Instance::from(formula.clone()), target, "formula", &settings.budget)?,
            target,
            settings,
        )
    })
}

fn first_disagreement(
    formulas: &[Qdimacs],
    fault: &(dyn Fn(&Qdimacs) -> Fault + Sync),
) -> Limited<Option<Disagreement>> {
    let tried = |formula: &Qdimacs| {
        Some(
            fault(formula)
                .transpose()?
                .map(|fault| Disagreement { formula: formula.clone(), fault }),
        )
    };
    let Some(mut found) = formulas.par_iter().find_map_first(tried).transpose()? else {
        return Ok(None);
    };
    // A limit ends the shrinking, and loses nothing that was found.
    while let Some(Ok(smaller)) = smaller(&found.formula).iter().find_map(tried) {
        found = smaller;
    }
    Ok(Some(found))
}

/// The formula without one of its clauses, literals or quantifiers, or without its last variable.
fn smaller(formula: &Qdimacs) -> Vec<Qdimacs> {
    let changed = |change: &dyn Fn(&mut Qdimacs)| {
        let mut copy = formula.clone();
        change(&mut copy);
        copy
    };
    let Qdimacs { prefix, matrix } = formula;
    let clauses = 0..matrix.clauses.len();
    let mut all: Vec<_> =
        clauses.clone().map(|clause| changed(&|f| drop(f.matrix.clauses.remove(clause)))).collect();
    for clause in clauses {
        all.extend(
            (0..matrix.clauses[clause].len())
                .map(|at| changed(&|f| _ = f.matrix.clauses[clause].remove(at))),
        );
    }
    all.extend((0..prefix.len()).map(|at| changed(&|f| _ = f.prefix.remove(at))));
    let named = matrix.clauses.iter().flatten().chain(prefix.iter().map(|bound| &bound.1));
    let highest = named.map(|literal| literal.unsigned_abs() as usize).max().unwrap_or(0);
    all.extend((highest < matrix.variables).then(|| changed(&|f| f.matrix.variables -= 1)));
    all
}

impl Reduction {
    pub fn gadget(&self) -> Result<Gadget> {
        Gadget::parse(&self.text, "reduction.toml")
    }

    /// What keeps the graph from being planar.
    pub fn crossing(&self) -> Result<Option<String>> {
        let gadget = self.gadget()?;
        let graph = gadget.rules.moves().and_then(|game| game.structure());
        Ok(graph.and_then(|graph| graph.violation(&Property::Planar)))
    }
}

fn fault(formula: &Qdimacs, reduction: &Reduction, target: Target, settings: &Settings) -> Fault {
    let settings = &Settings { count: target.is_parsimonious(), ..settings.clone() };
    let solution = match reduction.gadget().and_then(|gadget| Solution::new(&gadget, settings)) {
        Ok(solution) => solution,
        Err(error) if error.is_too_large() => return Err(Stop::Premise(error.message().into())),
        Err(error) => return Ok(Some(format!("its file is no legal puzzle: {error}"))),
    };
    if let Some(stop) = solution.stop {
        return Err(stop);
    }
    let [yes, no] = match formula.first_universal() {
        Some(_) => ["true", "false"],
        None => ["satisfiable", "unsatisfiable"],
    };
    let models = models(&formula.matrix);
    Ok(match (is_true(formula, &[]), solution.solvable == Some(true), &solution.solutions) {
        (true, false, _) => Some(format!("the formula is {yes}, but the puzzle has no solution")),
        (false, true, _) => Some(format!("the formula is {no}, but the puzzle has a solution")),
        (true, true, _) if !is_witness(formula, &solution) => {
            Some("the solution reads back as no model".into())
        }
        (.., Some(count)) if count.0 != models.into() => {
            Some(format!("the formula has {models} models, and the puzzle {count} solutions"))
        }
        _ if target == Target::PlanarNcl => {
            reduction.crossing().unwrap_or_else(|error| Some(error.to_string()))
        }
        _ => None,
    })
}

/// Whether the formula is true under the solution's assignment, for all values of the outermost
/// existential variables that the assignment leaves out.
fn is_witness(formula: &Qdimacs, solution: &Solution) -> bool {
    let assignment = solution.assignment.as_deref().unwrap_or_default();
    let value = |variable: i32| assignment.iter().find(|(name, _)| *name == format!("x{variable}"));
    (0..1_u32 << formula.matrix.variables).all(|others| {
        let fix = |it: i32| (it, value(it).map_or(others >> (it - 1) & 1 == 1, |entry| entry.1));
        is_true(formula, &formula.outermost_existentials().into_iter().map(fix).collect::<Vec<_>>())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::options::Options;
    use crate::games::cnf::{Dimacs, Quantifier};

    /// The disagreement of a reduction that first makes this mistake with its formula.
    fn caught(formula: Qdimacs, target: Target, mistake: fn(&mut Qdimacs)) -> Disagreement {
        let careless = |formula: &Qdimacs, settings: &Settings| {
            let mut changed = formula.clone();
            mistake(&mut changed);
            let reduction = reduce(&changed.into(), target, "", &settings.budget)?;
            fault(formula, &reduction, target, settings)
        };
        let formulas = [formula];
        let found = Options::default()
            .run(None, |settings| first_disagreement(&formulas, &|f| careless(f, settings)));
        found.unwrap().unwrap().unwrap()
    }

    #[test]
    fn a_wrong_reduction_is_caught_and_shrunk() {
        let clauses = vec![vec![1, 2], vec![-2], vec![3, 1], vec![-1]];
        let formula = Dimacs { variables: 4, clauses, shown: None };
        for target in [Target::Mahjong, Target::Tantrix2] {
            let Disagreement { formula, fault } = caught(formula.clone().into(), target, |f| {
                f.matrix.clauses.retain(|clause| !matches!(clause[..], [..0]));
            });
            assert!(formula.matrix.clauses.concat().len() <= 2, "{formula}");
            assert!(fault.contains("satisfiable") || fault.contains("model"), "{fault}");
        }
    }

    #[test]
    fn a_wrong_order_of_quantifiers_is_caught_and_shrunk() {
        let clauses = vec![vec![1, -2], vec![3], vec![-1, 2]];
        let formula = Qdimacs {
            prefix: vec![(Quantifier::ForAll, 1), (Quantifier::Exists, 2), (Quantifier::Exists, 3)],
            matrix: Dimacs { variables: 3, clauses, shown: None },
        };
        let found = caught(formula, Target::Bounded2cl, |formula| formula.prefix.reverse());
        assert_eq!(found.formula.to_string(), "p cnf 2 2\na 1 0\ne 2 0\n1 -2 0\n-1 2 0\n");
        assert_eq!(found.fault, "the formula is true, but the puzzle has no solution");
    }
}
