//! Quantified Boolean formulas in prenex conjunctive normal form, as QDIMACS files give them.

use std::fmt;

use rustc_hash::FxHashSet;

use super::Dimacs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantifier {
    Exists,
    ForAll,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Qdimacs {
    /// The bound variables, outermost first and each once. The others are free.
    pub prefix: Vec<(Quantifier, i32)>,
    pub matrix: Dimacs,
}

impl Qdimacs {
    pub fn first_universal(&self) -> Option<i32> {
        let universal = self.prefix.iter().find(|bound| bound.0 == Quantifier::ForAll);
        universal.map(|&(_, variable)| variable)
    }

    /// Every variable, outermost first. Free variables are existential, and precede all others.
    pub fn closed_prefix(&self) -> Vec<(Quantifier, i32)> {
        let bound: FxHashSet<i32> = self.prefix.iter().map(|&(_, variable)| variable).collect();
        let free = (1..=self.matrix.variables as i32).filter(|variable| !bound.contains(variable));
        free.map(|variable| (Quantifier::Exists, variable)).chain(self.prefix.clone()).collect()
    }

    /// The existential variables that no universal one precedes. Only their values are the same
    /// in every play of a winning strategy.
    pub fn outermost_existentials(&self) -> FxHashSet<i32> {
        let block = self.closed_prefix().into_iter().take_while(|it| it.0 == Quantifier::Exists);
        block.map(|(_, variable)| variable).collect()
    }
}

impl From<Dimacs> for Qdimacs {
    fn from(matrix: Dimacs) -> Self {
        Self { prefix: Vec::new(), matrix }
    }
}

/// The text of its file, which is DIMACS if the prefix is empty.
impl fmt::Display for Qdimacs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "p cnf {} {}", self.matrix.variables, self.matrix.clauses.len())?;
        for block in self.prefix.chunk_by(|a, b| a.0 == b.0) {
            f.write_str(if block[0].0 == Quantifier::Exists { "e " } else { "a " })?;
            block.iter().try_for_each(|(_, variable)| write!(f, "{variable} "))?;
            f.write_str("0\n")?;
        }
        for clause in &self.matrix.clauses {
            clause.iter().try_for_each(|literal| write!(f, "{literal} "))?;
            f.write_str("0\n")?;
        }
        Ok(())
    }
}
