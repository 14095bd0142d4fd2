//! A board as a [`LocalGame`]: a variable says what stands on each square, and another counts the
//! pieces of each class outside each port.

use std::collections::{BTreeMap, BTreeSet};

use super::board::Terrain;
use super::classes::{Class, Place, Places};
use super::position::{Location, Slots};
use crate::model::limits::{Budget, Limited};
use crate::model::two_player::{
    Action, Change, Confinement, Goal, LocalGame, Player, Projection, Setting, Sum,
};

struct Encoder<'a> {
    places: Places<'a>,
    classes: Vec<Class>,
    /// For each place, the classes that may be there, each with its variable. On a square they share
    /// one, whose value is 0 for none, or else 1 more than the index in this list.
    occupants: Vec<Vec<(usize, usize)>>,
    domains: Vec<usize>,
}

pub(super) fn encode(
    places: Places<'_>,
    setting: &Setting,
    goal: &Goal,
    confinement: Option<Confinement>,
    budget: &Budget,
) -> Limited<LocalGame> {
    let classes = places.classes(&setting.arrivals, goal, confinement);
    let occupants = vec![Vec::new(); places.outside(places.setup.ports.len())];
    let mut encoder = Encoder { places, classes, occupants, domains: Vec::new() };
    encoder.add_variables();
    encoder.game(setting, goal, confinement.map(|it| it.player), budget)
}

impl Encoder<'_> {
    /// Numbers the variables along a depth-first spanning tree of the places, the smaller branches
    /// first. Few steps then lead across any cut of the order, if the board is made of corridors.
    fn add_variables(&mut self) {
        let mut adjacent = BTreeMap::<Place, BTreeSet<Place>>::new();
        for Class { piece, region, .. } in &self.classes {
            for &place in region {
                let next = self.places.neighbours(*piece, place).into_iter();
                adjacent.entry(place).or_default().extend(next.filter(|to| region.contains(to)));
            }
        }
        let (mut seen, mut preorder) = (BTreeSet::new(), Vec::new());
        // The search begins outside the last port, if a piece can get there.
        let mut pending: Vec<_> = adjacent.keys().map(|&place| (place, None)).collect();
        while let Some((place, parent)) = pending.pop() {
            if seen.insert(place) {
                preorder.push((place, parent));
                pending.extend(adjacent[&place].iter().map(|&next| (next, Some(place))));
            }
        }
        let mut branches = BTreeMap::<Option<Place>, Vec<(usize, Place)>>::new();
        for (place, parent) in preorder.into_iter().rev() {
            let size: usize = branches.get(&Some(place)).into_iter().flatten().map(|b| b.0).sum();
            branches.entry(parent).or_default().push((size + 1, place));
        }
        let mut pending = vec![None];
        while let Some(place) = pending.pop() {
            let mut below = branches.remove(&place).unwrap_or_default();
            below.sort_unstable();
            pending.extend(below.into_iter().rev().map(|(_, next)| Some(next)));
            if let Some(place) = place {
                self.add_variables_of(place);
            }
        }
    }

    fn add_variables_of(&mut self, place: Place) {
        let is_outside = !self.places.is_square(place);
        for (index, class) in self.classes.iter().enumerate() {
            if class.region.contains(&place) {
                self.occupants[place].push((index, self.domains.len()));
                self.domains.extend(is_outside.then_some(class.starts.len() + 1));
            }
        }
        self.domains.extend((!is_outside).then_some(self.occupants[place].len() + 1));
    }

    /// The variable of a class at a place, and each of its values that has pieces of the class, with
    /// their number. It is `None` outside the region.
    fn values(&self, class: usize, place: Place) -> Option<(usize, Vec<(usize, usize)>)> {
        let index = self.occupants[place].iter().position(|&(other, _)| other == class)?;
        let variable = self.occupants[place][index].1;
        Some(match self.places.is_square(place) {
            true => (variable, vec![(index + 1, 1)]),
            false => (variable, (1..self.domains[variable]).map(|count| (count, count)).collect()),
        })
    }

    /// The terms that count the pieces of a class at these places.
    fn count(
        &self,
        class: usize,
        places: impl IntoIterator<Item = Place>,
    ) -> Vec<(usize, usize, usize)> {
        let values = places.into_iter().filter_map(|place| self.values(class, place));
        let terms = |(variable, values): (usize, Vec<_>)| {
            values.into_iter().map(move |(value, count)| (variable, value, count))
        };
        values.flat_map(terms).collect()
    }

    /// The ways in which a piece of the class can leave a place of its region.
    fn departures(&self, class: usize, place: Place) -> Vec<Change> {
        let left = |value: usize| if self.places.is_square(place) { 0 } else { value - 1 };
        let terms = self.count(class, [place]).into_iter();
        terms.map(|(variable, from, _)| Change { variable, from, to: left(from) }).collect()
    }

    /// The ways in which a piece of the class can come onto `to`, each with whether it captures.
    /// Outside its region the piece leaves the square empty.
    fn landings(&self, class: usize, from: Place, to: Place) -> Vec<(Option<Change>, bool)> {
        let mut free: Vec<_> =
            self.departures(class, to).into_iter().map(Change::reversed).collect();
        match self.occupants[to].first() {
            _ if !self.places.is_square(to) && !free.is_empty() => {}
            Some(&(_, variable)) if self.places.is_square(to) => {
                let value = free.pop().map_or(0, |change| change.to);
                let (piece, onto) = (self.classes[class].piece, self.places.terrain(to));
                let can_capture = |&(_, &(other, _)): &(usize, &(usize, usize))| {
                    let victim = self.classes[other].piece;
                    self.places
                        .variant
                        .check_capture(piece, self.places.terrain(from), victim, onto)
                        .is_ok()
                };
                let victims = (1..).zip(&self.occupants[to]).filter(can_capture).map(|v| v.0);
                let landing = |from| (Some(Change { variable, from, to: value }), from != 0);
                return [0].into_iter().chain(victims).map(landing).collect();
            }
            _ => return vec![(None, false)],
        }
        free.into_iter().map(|change| (Some(change), false)).collect()
    }

    /// The changes of each way to make a step, and whether that way captures.
    fn ways(
        &self,
        class: usize,
        from: Place,
        to: Place,
        over: &[Place],
    ) -> Vec<(Vec<Change>, bool)> {
        let leapt = over.iter().filter_map(|&square| self.occupants[square].first());
        let vacant = leapt.map(|&(_, variable)| Change { variable, from: 0, to: 0 });
        let mut ways = Vec::new();
        for departure in self.departures(class, from) {
            for (landing, captures) in self.landings(class, from, to) {
                let mut changes: Vec<_> = vacant.clone().chain(landing).collect();
                changes.push(departure);
                changes.sort_unstable();
                ways.push((changes, captures));
            }
        }
        ways
    }

    fn game(
        &self,
        setting: &Setting,
        goal: &Goal,
        restricted: Option<Player>,
        budget: &Budget,
    ) -> Limited<LocalGame> {
        let mut game = LocalGame {
            domains: self.domains.clone(),
            initial: vec![0; self.domains.len()],
            arrivals: Vec::new(),
            actions: Default::default(),
            winning: Default::default(),
            goal: self.goal(goal),
            survivors: goal.losing.map(|most| {
                let own = self.classes.iter().filter(|class| class.piece.owner == goal.player);
                let pieces: usize = own.map(|class| class.starts.len()).sum();
                let range = pieces.saturating_sub(most)..=usize::MAX;
                Sum { terms: self.pieces_of(goal.player), range }
            }),
            projection: self.projection(setting, goal),
        };
        for (index, Class { piece, starts, region, is_guard, resting_places, .. }) in
            self.classes.iter().enumerate()
        {
            for &start in starts {
                let (variable, value, _) = self.count(index, [start])[0];
                match !self.places.is_square(start) && piece.owner == goal.player {
                    true => game.arrivals.push(variable),
                    false => game.initial[variable] += value,
                }
            }
            for &from in region {
                budget.check(0)?;
                for (to, over) in self.places.steps(*piece, from) {
                    let is_sacrifice =
                        restricted == Some(piece.owner) && self.is_watched_trap(index, to);
                    let lists = match self.places.terrain(to) {
                        // The game would end short of the goal.
                        Terrain::Den(_) if piece.owner == goal.player && !goal.win => continue,
                        Terrain::Den(_) => &mut game.winning,
                        _ if region.contains(&to) => &mut game.actions,
                        _ if is_sacrifice => &mut game.actions,
                        _ if restricted == Some(piece.owner) => continue,
                        _ => &mut game.winning,
                    };
                    for (changes, captures) in self.ways(index, from, to, &over) {
                        if captures
                            || !is_sacrifice
                                && resting_places.as_ref().is_none_or(|it| it.contains(&to))
                        {
                            // A guard's captures answer sacrifices, and can seldom be forced.
                            let action = Action { changes, is_irreversible: captures && *is_guard };
                            lists[piece.owner as usize].push(action);
                        }
                    }
                }
            }
        }
        Ok(game)
    }

    fn projection(&self, setting: &Setting, goal: &Goal) -> Projection {
        let slots = Slots::new(self.places.setup, setting, &[]);
        let (variables, first_outside) = (self.domains.len(), self.places.outside(0));
        // For each slot and each place of its region, a variable and what the piece adds to it.
        let mut terms = BTreeMap::new();
        for (index, slot) in slots.all.iter().enumerate() {
            let origin = slot.origin.filter(|&port| goal.out.iter().any(|out| out.0 == port));
            let is_own = |class: &Class| (class.piece, class.origin) == (slot.piece, origin);
            let Some(class) = self.classes.iter().position(is_own) else { continue };
            for &place in &self.classes[class].region {
                let (variable, value, _) = self.count(class, [place])[0];
                terms.insert((index, place), (variable, value));
            }
        }
        Box::new(move |state| {
            let mut position = vec![0; variables];
            for (index, (_, location)) in slots.pieces(state).enumerate() {
                let place = match location {
                    Location::Square(square) => square,
                    Location::Outside(port) => first_outside + port,
                    Location::Captured => continue,
                };
                if let Some(&(variable, value)) = terms.get(&(index, place)) {
                    position[variable] += value;
                }
            }
            position
        })
    }

    /// Whether a place is a trap of the enemy's beside a start of the class, and in no region of its
    /// player's. If he is restricted, a piece of the class may capture there, and counts as lost at
    /// once. In the true game it stays where it is, and is in the way of no piece of his.
    fn is_watched_trap(&self, class: usize, place: Place) -> bool {
        let Class { piece, ref starts, .. } = self.classes[class];
        let mut owners = self.occupants[place].iter().map(|it| self.classes[it.0].piece.owner);
        self.places.terrain(place) == Terrain::Trap(piece.owner.other())
            && !owners.any(|owner| owner == piece.owner)
            && starts.iter().any(|&start| self.places.neighbours(piece, start).contains(&place))
    }

    fn pieces_of(&self, player: Player) -> Vec<(usize, usize, usize)> {
        let own = self.classes.iter().enumerate().filter(|(_, c)| c.piece.owner == player);
        own.flat_map(|(index, class)| self.count(index, class.region.iter().copied())).collect()
    }

    fn goal(&self, goal: &Goal) -> Option<Vec<Sum>> {
        if goal.win {
            let last_piece = || Sum { terms: self.pieces_of(goal.player.other()), range: 0..=0 };
            return self.places.setup.ports.is_empty().then(|| vec![last_piece()]);
        }
        let out = |&(port, least): &(usize, usize)| {
            let counted = self.classes.iter().enumerate().filter(|(_, class)| {
                class.piece.owner == goal.player
                    && goal.counted >> class.piece.rank & 1 == 1
                    && class.origin != Some(port)
            });
            let terms =
                counted.flat_map(|(index, _)| self.count(index, [self.places.outside(port)]));
            Sum { terms: terms.collect(), range: least..=usize::MAX }
        };
        Some(goal.out.iter().map(out).collect())
    }
}
