//! Dou Shou Qi on any board, after van Rijn, "Playing Games", chapter 8.
//!
//! A file is read into a `setup`. Engines play it by the tables in `play`, and evidence is checked
//! by the rules in `reference`, which look at the squares themselves.

mod animals;
mod board;
mod classes;
mod definition;
mod drawing;
mod local;
mod notation;
mod play;
mod position;
mod reference;
mod setup;
#[cfg(test)]
pub(crate) mod tests;
mod unmoves;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Rules;
use crate::format::{Item, Result, Table};
use crate::model::limits::{Budget, Limited};
use crate::model::parts::PartReader;
use crate::model::picture::Drawing;
use crate::model::two_player::{
    Confinement, GameInstance, Goal, Interface, Kind, LocalGame, Player, Setting, TwoPlayerGame,
};
use animals::{Piece, RANKS, Variant};
use board::Terrain;
pub(crate) use board::file_name;
use classes::Places;
pub(super) use definition::GAME;
use play::Play;
use position::Location;
use setup::Setup;
pub(crate) use setup::{MAX_PIECES, MAX_SQUARES, MAX_WIDTH};

/// Every placement of these is an initial state, so more could never be listed.
const MAX_ANYWHERE: usize = 4;
const MAX_ENDGAMES: usize = 512;

struct DouShouQi {
    setup: Arc<Setup>,
    variant: Variant,
    interface: Interface,
    /// Each choice of the pieces that may stand anywhere.
    endgames: Vec<Vec<Piece>>,
}

fn read(file: &Table) -> Result<Rules> {
    let setup = Arc::new(Setup::read(file, &mut PartReader::new(file, &definition::SYNTAX))?);
    let variant = file.optional("rules", |rules| Variant::read(rules.table()?))?;
    let mut game = DouShouQi::new(setup, variant.unwrap_or_default());
    game.interface.is_local = file.get("anywhere").is_none();
    game.interface = game.interface.read(file)?;
    if let Some(item) = file.get("anywhere") {
        game.endgames = game.read_anywhere(item)?;
        let name = |pieces: &Vec<Piece>| {
            pieces.iter().map(|piece| piece.name()).collect::<Vec<_>>().join(", ")
        };
        game.interface.endgames = game.endgames.iter().map(name).collect();
    }
    let pieces = game.setup.pieces.iter().map(|(_, piece)| piece);
    let pieces = pieces.chain(game.endgames.first().into_iter().flatten());
    let is_absent = |player: &Player| pieces.clone().all(|piece| piece.owner != *player);
    if let Some(absent) = Player::BOTH.into_iter().find(is_absent)
        && game.setup.ports.is_empty()
    {
        let message = format!("{} has no piece, so the game is over", game.interface.title(absent));
        return Err(file.get("board").map_or(&file.place, |board| &board.place).error(message));
    }
    Ok(Rules::TwoPlayer(Box::new(game)))
}

impl DouShouQi {
    fn new(setup: Arc<Setup>, variant: Variant) -> Self {
        let mut interface =
            animals::interface(setup.ports.iter().map(|port| port.name.clone()).collect());
        for player in Player::BOTH {
            let den = Terrain::Den(player.other());
            interface.winnable[player as usize] |= setup.board.squares.contains(&den);
            let own = setup.pieces.iter().filter(|(_, piece)| piece.owner == player);
            interface.resident_kinds[player as usize] =
                own.fold(0, |all, (_, p)| all | 1 << p.rank);
        }
        Self { setup, variant, interface, endgames: Vec::new() }
    }

    fn read_anywhere(&self, list: &Item) -> Result<Vec<Vec<Piece>>> {
        if !self.setup.ports.is_empty() {
            return Err(list.error("`anywhere` is for whole games, and this file has ports"));
        } else if !(1..=MAX_ANYWHERE).contains(&list.one_or_more().len()) {
            return Err(list.expected(&format!("1 to {MAX_ANYWHERE} pieces")));
        }
        let board = &self.setup.board;
        let land = board.squares.iter().filter(|t| matches!(t, Terrain::Land | Terrain::Trap(_)));
        if land.count() < self.setup.pieces.len() + list.one_or_more().len() {
            return Err(list.error("the board has too little free land for these pieces"));
        }
        let mut choices = vec![Vec::new()];
        for item in list.one_or_more() {
            let (owner, rank) = self.interface.piece(item)?;
            let ranks: Vec<Kind> = rank.map_or(RANKS.collect(), |rank| vec![rank]);
            let longer = |choice: &Vec<Piece>| -> Vec<_> {
                ranks.iter().map(|&rank| [choice, &[Piece { owner, rank }][..]].concat()).collect()
            };
            choices = choices.iter().flat_map(longer).collect();
        }
        choices.iter_mut().for_each(|choice| choice.sort_unstable());
        choices.sort_unstable();
        choices.dedup();
        if choices.len() > MAX_ENDGAMES {
            let message = format!("this is more than the limit of {MAX_ENDGAMES} endgames");
            return Err(list.error(message).help("name more of the animals").too_large());
        }
        Ok(choices)
    }
}

impl TwoPlayerGame for DouShouQi {
    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn instance(&self, setting: &Setting, endgame: usize) -> Box<dyn GameInstance> {
        let anywhere = self.endgames.get(endgame).map_or(&[][..], Vec::as_slice);
        Box::new(Play::new(Arc::clone(&self.setup), self.variant, setting, anywhere))
    }

    fn draw(&self) -> Drawing {
        Drawing::Picture(drawing::picture(&self.setup))
    }

    fn legend(&self) -> Vec<String> {
        drawing::legend()
    }

    fn board(&self) -> Option<String> {
        let pieces =
            self.setup.pieces.iter().map(|&(square, piece)| (piece, Location::Square(square)));
        Some(drawing::text(&self.setup, pieces))
    }

    fn local(
        &self,
        setting: &Setting,
        goal: &Goal,
        confinement: Option<Confinement>,
        budget: &Budget,
    ) -> Limited<LocalGame> {
        let open = Places { setup: &self.setup, variant: self.variant, blocked: &BTreeSet::new() };
        let places = Places { blocked: &open.immobile(&setting.arrivals), ..open };
        local::encode(places, setting, goal, confinement, budget)
    }
}
