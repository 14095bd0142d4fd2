//! Spells out a board and its ground rules with their names.

use super::BoardGame;
use super::ground::{GroundRule, Grounding};
use super::layout::Content;
use super::settle::split_moves;
use super::system::Encoding;
use crate::model::condition::Condition;
use crate::model::written::WrittenBoard;

impl BoardGame {
    /// A game does not keep its ground rules, so they are made again from the same starts.
    pub(super) fn written_board(&self) -> WrittenBoard {
        let (rules, layout) = (&*self.rules, &self.layout);
        let starts: Vec<_> = self.initial.iter().map(|state| self.position(state)).collect();
        let grounding = Grounding::new(rules, layout, &starts).expect("it was grounded when read");
        let encoding = Encoding::new(grounding.domains.clone(), &starts);
        // No word has a space, so these texts are all different.
        let text = |content: &Content| match *content {
            Content::Word(word) => rules.vocabulary.spelling(word).to_owned(),
            Content::Anchor(kind) => {
                let word = rules.vocabulary.spelling(layout.kind(kind).words[0]);
                format!("shape {} ({word})", kind.0 + 1)
            }
            Content::Body => "rest of a shape".to_owned(),
        };
        let cells = layout.cells().zip(&grounding.domains).filter(|(_, domain)| domain.len() > 1);
        let actions = |rules: &[&GroundRule]| rules.iter().map(|it| encoding.action(it)).collect();
        let (single, everywhere) = split_moves(rules, &grounding);
        let given = encoding.skeleton.starts.iter();
        WrittenBoard {
            cells: cells
                .map(|(cell, domain)| (layout.cell_name(cell), domain.iter().map(text).collect()))
                .collect(),
            starts: given.map(|given| given.iter().map(|&(_, value)| value).collect()).collect(),
            moves: (single.iter())
                .map(|rule| (rule.attempt.name(rules, layout), encoding.action(rule)))
                .collect(),
            everywhere: (everywhere.iter())
                .map(|(attempt, group)| (attempt.name(rules, layout), actions(group)))
                .collect(),
            settling: actions(&Vec::from_iter(&grounding.settling)),
            forbidden: Condition::any(
                grounding.forbidden.iter().map(|it| encoding.guard(it)).collect(),
            ),
            ports: self.interface.ports.iter().map(|port| encoding.lowered(&port.out)).collect(),
        }
    }
}
