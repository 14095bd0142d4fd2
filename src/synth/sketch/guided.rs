//! Counterexample-guided inductive synthesis (CEGIS) on a template.
//!
//! The *synthesiser* is a SAT solver that holds the holes, and a copy of the rules for each solution
//! that the claims ask for, so each of its candidates has those solutions. The *verifier* looks for
//! a counterexample: a solution that the claims forbid, as near as can be to one of the copies. The
//! difference between the two is a *patch*. The synthesiser learns that the patch must not turn any
//! copy into a forbidden solution. A patch is local, so one learnt clause rules out every gadget to
//! which it applies, whatever the other holes hold.

use std::collections::BTreeSet;

use super::specification::Specification;
use super::{Listener, Progress, Sketch};
use crate::engines::options::Settings;
use crate::model::formula::{ClauseSink, Formula, Literal};
use crate::model::limits::Limited;
use crate::model::sketch::Template;
use crate::model::solver::Solver;

/// The most counterexamples to one requirement that are sought in one candidate.
const MAX_COUNTEREXAMPLES: usize = 8;
/// The verifier's solver collects deactivated clauses, so it is rebuilt after this many candidates.
const VERIFIER_LIFETIME: u64 = 16;

/// A value for each variable of the template.
type Model = Vec<bool>;

/// One copy of the template in the synthesiser. It shares the first `shared` variables, which are
/// those of the holes, and adds `offset` to all others.
#[derive(Clone, Copy)]
struct RuleCopy {
    shared: usize,
    offset: usize,
    requirement: usize,
}

impl RuleCopy {
    fn of(self, literal: Literal) -> Literal {
        let variable = literal.variable();
        Literal::of(if variable < self.shared { variable } else { variable + self.offset })
            .is(literal.is_positive())
    }
}

/// A literal that is true exactly in `rows`.
fn in_rows(
    formula: &mut Formula,
    template: &Template,
    rows: &[Vec<usize>],
    of: impl Fn(Literal) -> Literal,
) -> Literal {
    let mut row = |states: &Vec<usize>| {
        formula.all(
            &template
                .ports
                .iter()
                .zip(states)
                .map(|(port, &state)| of(port[state]))
                .collect::<Vec<_>>(),
        )
    };
    let rows: Vec<_> = rows.iter().map(&mut row).collect();
    formula.any(&rows)
}

fn synthesiser(
    template: &Template,
    specification: &Specification,
) -> Limited<(Formula, Vec<RuleCopy>)> {
    let shared = template.choices.start;
    let (mut formula, mut copies) = (Formula::with_variables(shared), Vec::<RuleCopy>::new());
    for (index, requirement) in specification.solvable.iter().enumerate() {
        for _ in 0..requirement.count {
            let copy =
                RuleCopy { shared, offset: formula.variables() - shared, requirement: index };
            for _ in shared..template.formula.variables() {
                formula.variable();
            }
            for clause in template.formula.clauses() {
                formula.room(clause.len())?;
                if copies.is_empty() || clause.iter().any(|literal| literal.variable() >= shared) {
                    formula.clause(clause.iter().map(|&literal| copy.of(literal)));
                }
            }
            let placed =
                in_rows(&mut formula, template, &requirement.rows, |literal| copy.of(literal));
            formula.clause([placed]);
            for other in copies.iter().filter(|other| other.requirement == index) {
                let mut differ = Vec::new();
                for choice in template.choices.clone().map(Literal::of) {
                    differ.extend([true, false].map(|value| {
                        formula.all(&[copy.of(choice).is(value), other.of(choice).is(!value)])
                    }));
                }
                formula.clause(differ);
            }
            copies.push(copy);
        }
    }
    Ok((formula, copies))
}

fn model(solver: &mut Solver, template: &Template, of: impl Fn(Literal) -> Literal) -> Model {
    (0..template.formula.variables())
        .map(|variable| solver.value(of(Literal::of(variable))))
        .collect()
}

fn literal_in(model: &Model, variable: usize) -> Literal {
    Literal::of(variable).is(model[variable])
}

struct Verifier<'a> {
    template: &'a Template,
    solver: Solver,
    /// The options of the candidate.
    options: Vec<Literal>,
}

impl Verifier<'_> {
    fn solve(&mut self, assumptions: impl IntoIterator<Item = Literal>) -> Limited<Option<Model>> {
        let all: Vec<_> = self.options.iter().copied().chain(assumptions).collect();
        let found = self.solver.decide(&all)?;
        Ok(found.then(|| model(&mut self.solver, self.template, |literal| literal)))
    }

    fn differences(&self, one: &Model, other: &Model) -> Vec<usize> {
        self.template.choices.clone().filter(|&choice| one[choice] != other[choice]).collect()
    }

    /// Solutions in which `rows` is true and that are none of `known`. Each comes with the one of
    /// `bases` that it is near to, and no choice in which they differ can be taken back.
    fn counterexamples(
        &mut self,
        rows: Literal,
        known: &[&Model],
        bases: &[&Model],
    ) -> Limited<Vec<(usize, Model)>> {
        let (active, mut counterexamples) = (self.solver.variable(), Vec::new());
        for model in known {
            self.solver.clause(
                self.template
                    .choices
                    .clone()
                    .map(|choice| !literal_in(model, choice))
                    .chain([!active]),
            );
        }
        while counterexamples.len() < MAX_COUNTEREXAMPLES
            && let Some(mut counterexample) = self.solve([active, rows])?
        {
            let nearest = (0..bases.len())
                .min_by_key(|&base| self.differences(bases[base], &counterexample).len());
            let nearest = nearest.expect("a guided search has copies");
            let base = bases[nearest];
            loop {
                let (nearer, differences) =
                    (self.solver.variable(), self.differences(base, &counterexample));
                self.solver.clause(
                    differences.iter().map(|&choice| literal_in(base, choice)).chain([!nearer]),
                );
                let agreeing = self
                    .template
                    .choices
                    .clone()
                    .filter(|&choice| base[choice] == counterexample[choice]);
                let agreeing: Vec<_> = agreeing.map(|choice| literal_in(base, choice)).collect();
                let found = self.solve([active, rows, nearer].into_iter().chain(agreeing))?;
                self.solver.clause([!nearer]);
                match found {
                    Some(found) => counterexample = found,
                    None => {
                        break self.solver.clause(
                            differences
                                .iter()
                                .map(|&choice| literal_in(base, choice))
                                .chain([!active]),
                        );
                    }
                }
            }
            counterexamples.push((nearest, counterexample));
        }
        self.solver.clause([!active]);
        Ok(counterexamples)
    }
}

/// Literals of `base` such that any model with them stays a model when it is changed as `base` is
/// changed into `counterexample`. `uses` has the clauses of each literal.
fn patch_precondition(
    base: &Model,
    counterexample: &Model,
    uses: &[Vec<&[Literal]>],
) -> BTreeSet<usize> {
    let changed: Vec<_> =
        (0..base.len()).filter(|&variable| base[variable] != counterexample[variable]).collect();
    let mut kept: BTreeSet<_> = changed.iter().copied().collect();
    for clause in changed.iter().flat_map(|&variable| &uses[literal_in(base, variable).index()]) {
        let holding = || {
            clause
                .iter()
                .filter(|literal| counterexample[literal.variable()] == literal.is_positive())
                .map(|l| l.variable())
        };
        if !holding().any(|variable| kept.contains(&variable)) {
            kept.insert(holding().next().expect("a counterexample is a model"));
        }
    }
    kept
}

struct Search<'a> {
    template: &'a Template,
    specification: &'a Specification,
    copies: Vec<RuleCopy>,
    uses: Vec<Vec<&'a [Literal]>>,
    /// The verifier's literals for the rows of each requirement, and for the unsolvable rows.
    rows: Vec<Literal>,
    unsolvable: Literal,
}

impl Search<'_> {
    /// Clauses that every good gadget meets, and that the candidate breaks. `models` are its copies.
    fn learnt_clauses(
        &self,
        verifier: &mut Verifier<'_>,
        models: &[Model],
    ) -> Limited<Vec<Vec<Literal>>> {
        let ports: Vec<_> =
            self.template.ports.iter().flatten().map(|literal| literal.variable()).collect();
        let against = |copy: usize, base: &Model, kept: &BTreeSet<usize>| -> Vec<Literal> {
            kept.iter().map(|&variable| !self.copies[copy].of(literal_in(base, variable))).collect()
        };
        let is_alone = |&copy: &usize| {
            let requirement = &self.specification.solvable[self.copies[copy].requirement];
            requirement.is_exact && requirement.count == 1
        };
        let mut learnt_clauses = Vec::new();
        for (requirement, _) in self
            .specification
            .solvable
            .iter()
            .enumerate()
            .filter(|(_, requirement)| requirement.is_exact)
        {
            let own: Vec<_> = (0..models.len())
                .filter(|&copy| self.copies[copy].requirement == requirement)
                .collect();
            let known: Vec<_> = own.iter().map(|&copy| &models[copy]).collect();
            for (nearest, counterexample) in
                verifier.counterexamples(self.rows[requirement], &known, &known)?
            {
                let (copy, base) = (own[nearest], known[nearest]);
                let mut kept = patch_precondition(base, &counterexample, &self.uses);
                if own.len() == 1 && ports.iter().all(|&port| base[port] == counterexample[port]) {
                    // The patch keeps any solution in its row, so it gives a second solution to any
                    // row that must have only one.
                    learnt_clauses.extend(
                        (0..models.len()).filter(is_alone).map(|copy| against(copy, base, &kept)),
                    );
                    continue;
                }
                kept.extend(&ports);
                let mut others = Vec::new();
                for &other in own.iter().filter(|&&other| other != copy) {
                    let choice = verifier.differences(&models[other], &counterexample)[0];
                    kept.insert(choice);
                    others.push(!self.copies[other].of(literal_in(&models[other], choice)));
                }
                learnt_clauses.push([against(copy, base, &kept), others].concat());
            }
        }
        for (copy, counterexample) in
            verifier.counterexamples(self.unsolvable, &[], &models.iter().collect::<Vec<_>>())?
        {
            let mut kept = patch_precondition(&models[copy], &counterexample, &self.uses);
            kept.extend(&ports);
            learnt_clauses.push(against(copy, &models[copy], &kept));
        }
        Ok(learnt_clauses)
    }
}

/// If the search ends because the synthesiser has no model, this returns its clauses.
pub(super) fn search(
    sketch: &Sketch,
    template: &Template,
    specification: &Specification,
    fewest: bool,
    progress: &mut Progress,
    listener: &mut Listener<'_>,
    settings: &Settings,
) -> Limited<Option<Formula>> {
    let budget = &settings.budget;
    let (mut formula, copies) = synthesiser(template, specification)?;
    let pieces = sketch.holes.iter().zip(&template.holes).map(|(hole, options)| {
        let pieces =
            hole.options.iter().zip(options).filter(|(option, _)| !sketch.is_blank(option));
        formula.any(&pieces.map(|(_, &literal)| literal).collect::<Vec<_>>())
    });
    let pieces: Vec<_> = pieces.map(|piece| (piece, 1)).collect();
    let more_than =
        if fewest { formula.counter(pieces.len() as u64, &pieces)? } else { Vec::new() };
    for clause in &progress.learnt {
        formula
            .clause(clause.iter().map(|&index| Literal::of(index as usize / 2).is(index % 2 == 0)));
    }
    let mut synthesiser = Solver::of(&formula, budget)?;

    let mut rules = template.formula.clone();
    let rows = specification
        .solvable
        .iter()
        .map(|requirement| in_rows(&mut rules, template, &requirement.rows, |literal| literal))
        .collect();
    let unsolvable = in_rows(&mut rules, template, &specification.unsolvable, |literal| literal);
    let mut uses = vec![Vec::new(); 2 * template.formula.variables()];
    template
        .formula
        .clauses()
        .for_each(|clause| clause.iter().for_each(|literal| uses[literal.index()].push(clause)));
    let search = Search { template, specification, copies, uses, rows, unsolvable };
    let mut verifier =
        Verifier { template, solver: Solver::of(&rules, budget)?, options: Vec::new() };
    loop {
        match progress.best.as_ref().map(|best| sketch.pieces(best)) {
            Some(count) if count == 0 || !fewest => return Ok(None),
            Some(count) => {
                formula.clause([!more_than[count - 1]]);
                synthesiser.clause([!more_than[count - 1]]);
            }
            None => {}
        }
        budget.check(0)?;
        if !synthesiser.decide(&[])? {
            return Ok(Some(formula));
        }
        let chosen =
            |options: &Vec<Literal>| options.iter().position(|&option| synthesiser.value(option));
        let candidate: Vec<_> = template.holes.iter().filter_map(chosen).collect();
        let models: Vec<_> = search
            .copies
            .iter()
            .map(|copy| model(&mut synthesiser, template, |l| copy.of(l)))
            .collect();
        verifier.options = template
            .holes
            .iter()
            .zip(&candidate)
            .map(|(options, &option)| options[option])
            .collect();
        let mut learnt_clauses = search.learnt_clauses(&mut verifier, &models)?;
        if learnt_clauses.is_empty() && sketch.accepts(&candidate, &Default::default(), settings)? {
            progress.best = Some(candidate);
        }
        learnt_clauses.push(verifier.options.iter().map(|&option| !option).collect());
        for clause in learnt_clauses {
            progress.learnt.push(clause.iter().map(|literal| literal.index() as u32).collect());
            formula.clause(clause.iter().copied());
            synthesiser.clause(clause);
        }
        progress.tried += 1;
        if progress.tried.is_multiple_of(VERIFIER_LIFETIME) {
            verifier.solver = Solver::of(&rules, budget)?;
        }
        listener(progress)?;
    }
}
