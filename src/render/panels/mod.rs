//! Chooses the panels of a figure, by the kind of game and the view.

mod diagrams;
pub(crate) mod motion;
mod outcomes;
mod profiles;

pub(super) use diagrams::{DEAD_END, port_diagram, state_diagram};

use super::figure::Figure;
use super::{View, words};
use crate::behaviour::Behaviour;
use crate::format::one_line;
use crate::games::Gadget;
use crate::model::limits::Limited;
use crate::report::Report;
use crate::report::states::{Searched, StateLimit};

pub(crate) const STATE_LIMIT: StateLimit = StateLimit {
    states: 5_000,
    name: "the states in a picture, 5,000; --depth draws fewer, and an .aut file holds more",
};

pub(crate) fn figure(
    gadget: &Gadget,
    report: &Report,
    view: View,
    searched: &Searched,
) -> Limited<Figure> {
    let title = one_line(&report.header.name);
    let mut figure = match &report.behaviour {
        Behaviour::Moves(diagrams) => {
            let game = gadget.rules.moves().expect("diagrams come from a game of moves");
            diagrams::figure(title, game, diagrams, view, &searched.states)
        }
        Behaviour::Motion(found) => {
            let gadget = gadget.rules.motion().expect("languages come from an agent");
            motion::MotionFigure { found, gadget, searched }.figure(title, view)
        }
        Behaviour::Profiles(table) => {
            let game =
                gadget.rules.constraint_puzzle().expect("profiles come from a constraint puzzle");
            profiles::figure(title, game, table, view, &report.claims)
        }
        Behaviour::Outcomes(table) => {
            let game = gadget.rules.two_player().expect("outcomes come from two players");
            outcomes::figure(title, game, table, view, &report.claims)
        }
    }?;
    if searched.states.iter().any(|diagram| !diagram.cut_off.is_empty()) {
        figure.legend.push("A box that ends in … has moves to states that are left out.".into());
    }
    figure.legend.extend(words::vacuity_warnings(&report.claims));
    Ok(figure)
}
