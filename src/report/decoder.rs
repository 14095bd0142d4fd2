//! The `[decoder]` of a puzzle's file: how a solution is read as an assignment to variables.

use crate::format::{Header, Item, Result, Table};
use crate::model::condition::{Condition, Proposition, Statement};

pub(super) struct Decoder {
    /// A game of one player's moves is read in the first state that meets this, or else in its last.
    when: Option<Condition>,
    /// The name of each variable, and the condition that it is true.
    variables: Vec<(String, Condition)>,
}

impl Decoder {
    pub fn read(
        table: &Table,
        meaning: &dyn Fn(&Statement<'_>) -> Result<Condition>,
    ) -> Result<Self> {
        table.allow(Header::DECODER_KEYS)?;
        let condition = |item: &Item| Condition::parse(item.word()?, meaning);
        let mut variables = Vec::new();
        for (name, truth) in table.require("variables")?.table()?.entries() {
            variables.push((name.name()?.to_owned(), condition(truth)?));
        }
        Ok(Self { when: table.optional("when", condition)?, variables })
    }

    pub fn is_due(&self, is_true: &dyn Fn(Proposition) -> bool) -> bool {
        self.when.as_ref().is_some_and(|when| when.holds(&is_true))
    }

    pub fn assignment(&self, holds: &dyn Fn(&Condition) -> bool) -> Vec<(String, bool)> {
        self.variables.iter().map(|(name, truth)| (name.clone(), holds(truth))).collect()
    }
}
