//! Klondike with at most the standard deck, on states that each stand for many positions.
//!
//! Positions that lead to each other by these moves are one state:
//!
//! - Drawing and redealing. A move takes any card that they can bring to the top of the talon
//!   (Bjarnason, Tadepalli and Fern, "Searching Solitaire in Real Time").
//! - With partial blocks, moving a card from one parent to the other. A state then does not say
//!   which parent a card lies on. A card can be uncovered exactly when it and its twin have more
//!   cards face up in the stacks than there are children on them.
//!
//! A card is turned up as soon as it is uncovered, since nothing else can happen to its stack.
//!
//! The *length* of a line is the number of its other moves. Each pruning below rewrites a winning
//! line into one that is no longer, so the moves that are left still hold a shortest win. That is why
//! the prunings can be combined, and why a search may skip the states that it has met.

use super::card_set::*;
use super::deal::{Gaps, Position, Variant};
use super::lifting;
use super::rules::Klondike;
use crate::model::moves::{Move, State, Successors};
use crate::model::puzzle::Quotient;

/// Where a move puts its card.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// On its foundation, after the lower cards of its suit that are still in the talon.
    Home,
    Gap,
    /// On this parent. With partial blocks, on whichever parent is uncovered.
    Parent(CardSet),
}

const HOME: Move = 62;
const GAP: Move = 63;

fn number(card: CardSet, target: Target) -> Move {
    let target = match target {
        Target::Home => HOME,
        Target::Gap => GAP,
        Target::Parent(parent) => parent.trailing_zeros(),
    };
    card.trailing_zeros() * 64 + target
}

pub(super) fn card_and_target(number: Move) -> (CardSet, Target) {
    let target = match number % 64 {
        HOME => Target::Home,
        GAP => Target::Gap,
        parent => Target::Parent(1 << parent),
    };
    (1 << (number / 64), target)
}

/// A state, unpacked. A card that is neither `unmoved` nor `home` lies face up in a stack: in a gap
/// if it is a king or `in_gaps`, and otherwise on a parent.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The stock, the talon, and in each stack the face-down cards and the card dealt onto them.
    unmoved: CardSet,
    home: CardSet,
    /// The cards other than kings that were put in a gap and lie there.
    in_gaps: CardSet,
    /// Without partial blocks, the cards that lie on a parent other than their aligned one.
    crossed: CardSet,
    /// The size of the talon, or 0 if an empty talon would offer the same cards.
    drawn: usize,
    /// A card that the next move must use, or none: see [`DealQuotient::useful_parents`].
    to_use: CardSet,
}

const CARD_BITS: u32 = 4 * RANKS;

impl Node {
    fn packed(&self) -> [u64; 4] {
        let to_use = u64::from(u64::BITS - self.to_use.leading_zeros());
        let unmoved = self.unmoved | (self.drawn as u64) << CARD_BITS;
        [unmoved, self.home | to_use << CARD_BITS, self.in_gaps, self.crossed]
    }

    fn unpacked(state: &[u64]) -> Self {
        let cards = |word: usize| state.get(word).map_or(0, |word| word % (1 << CARD_BITS));
        Self {
            unmoved: cards(0),
            home: cards(1),
            in_gaps: cards(2),
            crossed: cards(3),
            drawn: (state[0] >> CARD_BITS) as usize,
            to_use: 1 << (state[1] >> CARD_BITS) >> 1,
        }
    }
}

pub(super) struct DealQuotient<'a> {
    game: &'a Klondike,
    /// Where the search begins.
    position: Position,
    /// The card that each piece of the deal is.
    cards: Vec<CardSet>,
    variant: Variant,
    deck: CardSet,
    kings: CardSet,
    /// For each stack that was not empty, the cards that began as `unmoved`: as a set, and bottom first.
    stacks: Vec<(CardSet, Vec<CardSet>)>,
    empty_stacks: usize,
    /// The cards of the talon from the bottom up, and then of the stock from the top down.
    sequence: Vec<CardSet>,
    in_sequence: CardSet,
    initial: Node,
    /// The words of a packed [`Node`] after these are always 0 in this variant.
    words: usize,
}

impl<'a> DealQuotient<'a> {
    /// `None` if the deal has more ranks than the standard deck, or more suits of a colour.
    pub fn new(game: &'a Klondike, position: Position, variant: Variant) -> Option<Self> {
        let (deal, suits) = (&game.deal, &game.deal.deck.suits);
        let card = |piece: usize| {
            let card = deal.cards[piece].filter(|card| card.rank <= RANKS)?;
            let red = suits[card.suit].red;
            let twin = suits[..card.suit].iter().filter(|suit| suit.red == red).count() as u32;
            (twin < 2).then(|| 1 << (4 * (card.rank - 1) + 2 * u32::from(red) + twin))
        };
        let cards: Vec<CardSet> = (0..deal.cards.len()).map(card).collect::<Option<_>>()?;
        let undealt = position.talon.iter().chain(position.stock.iter().rev());
        let sequence: Vec<_> = undealt.map(|&piece| cards[piece]).collect();
        let in_sequence = sequence.iter().sum();
        let mut initial = Node {
            unmoved: in_sequence,
            home: position.foundations.iter().flatten().map(|&piece| cards[piece]).sum(),
            drawn: position.talon.len(),
            ..Node::default()
        };
        let mut stacks = Vec::new();
        for stack in position.stacks.iter().filter(|stack| !stack.pieces.is_empty()) {
            let mut pile: Vec<_> = stack.pieces.iter().map(|&piece| cards[piece]).collect();
            for &[parent, card] in pile[stack.hidden..].array_windows() {
                if !variant.partial_blocks && aligned_parents(card) != parent {
                    initial.crossed |= card;
                }
            }
            pile.truncate(stack.hidden + 1);
            let set = pile.iter().sum();
            initial.unmoved |= set;
            stacks.push((set, pile));
        }
        Some(Self {
            variant,
            deck: cards.iter().sum(),
            kings: ACES << (4 * deal.deck.ranks.checked_sub(1)?),
            empty_stacks: position.stacks.len() - stacks.len(),
            words: if variant.partial_blocks {
                2 + usize::from(variant.gaps == Gaps::Any)
            } else {
                4
            },
            game,
            position,
            stacks,
            sequence,
            in_sequence,
            initial,
            cards,
        })
    }

    /// Appends the moves that no pruning rules out, the most promising first.
    fn append_moves(&self, node: Node, out: &mut Successors) {
        let variant = self.variant;
        let mut make = |card, target| {
            let next = self.after(node, card, target).packed();
            out.push(number(card, target), &next[..self.words]);
        };
        // The cards that lie on face-down ones, each with the number of those.
        let (mut blockers, mut count) = ([(0, 0); CARD_BITS as usize / 2], 0);
        let (mut on_hidden, mut on_floor, mut gaps) = (0, 0, self.empty_stacks);
        for (set, pile) in &self.stacks {
            match (set & node.unmoved).count_ones() as usize {
                0 => gaps += 1,
                1 => on_floor |= pile[0],
                height => {
                    on_hidden |= pile[height - 1];
                    blockers[count] = (height as u8 - 1, pile[height - 1].trailing_zeros() as u8);
                    count += 1;
                }
            }
        }
        let moved = self.deck & !node.unmoved & !node.home;
        let in_gaps = node.in_gaps | moved & self.kings;
        let (face_up, on_parents) = (on_hidden | on_floor | moved, moved & !in_gaps);
        on_floor |= in_gaps;
        let uncovered = if variant.partial_blocks {
            outnumbering(face_up, aligned_parents(on_parents))
        } else {
            face_up
                & !aligned_parents(on_parents & !node.crossed)
                & !twins(aligned_parents(node.crossed))
        };
        let offered = self.offered(&node);
        // At a draw of one, the talon offers all its cards, whichever have been taken.
        let reserve = if variant.draw == 1 { offered } else { 0 };
        let mut next_home = (successors(node.home) | ACES) & self.deck & !node.home;
        let unneeded = self.unneeded(node.home, next_home);
        if node.to_use == 0
            && let Some(card) = each(unneeded & (uncovered | reserve)).next()
        {
            return make(card, Target::Home);
        }
        // A card of the reserve is as well placed there as on its foundation, until its successor
        // goes home. So its move is put off until then, or until it is unneeded.
        while next_home & reserve != 0 {
            next_home = next_home & !reserve | successors(next_home & reserve);
        }

        let tops = node.home & !predecessors(node.home);
        let returning = if variant.from_foundation { tops & !unneeded } else { 0 };
        // To empty a stack that nothing may fill only covers a parent.
        let leaving_floor = if variant.gaps == Gaps::None { 0 } else { on_floor };
        let others = (on_hidden | leaving_floor | offered & !reserve | returning) & !unneeded;
        let idle = if variant.partial_blocks { with_twins(uncovered) } else { 0 };
        let relieved = if variant.partial_blocks { twins(next_home & face_up) } else { 0 };
        let useful = Self::useful_parents(reserve & !unneeded & !idle, others, relieved);
        let mut to_home = next_home & (uncovered | offered);
        let mut to_parent = (others | useful) & children(uncovered);
        let mut to_gap = match variant.gaps {
            _ if gaps == in_gaps.count_ones() as usize => 0,
            Gaps::None => 0,
            Gaps::Kings => (others | useful) & !on_floor & self.kings,
            Gaps::Any if variant.partial_blocks => (others | useful | on_parents) & !on_floor,
            Gaps::Any => (others | useful) & !on_floor,
        };
        if node.to_use != 0 {
            to_home &= twins(node.to_use) & face_up;
            to_parent &= children(node.to_use);
            to_gap = 0;
        }

        let mut make_all = |cards: CardSet| {
            each(cards & to_home).for_each(|card| make(card, Target::Home));
            for card in each(cards & to_parent) {
                let choices = if variant.partial_blocks { 1 } else { 2 };
                let parents = each(parents(card) & uncovered).take(choices);
                parents.for_each(|parent| make(card, Target::Parent(parent)));
            }
            each(cards & to_gap).for_each(|card| make(card, Target::Gap));
        };
        blockers[..count].sort_unstable();
        blockers[..count].iter().rev().for_each(|&(_, card)| make_all(1 << card));
        for cards in [offered, on_floor, on_parents, returning] {
            make_all(cards);
        }
    }

    /// The cards that drawing and redealing can bring to the top of the talon.
    fn offered(&self, node: &Node) -> CardSet {
        let draw = self.variant.draw;
        if draw == 1 {
            return node.unmoved & self.in_sequence;
        }
        let (mut left, mut size) = ([0; CARD_BITS as usize + 1], 0);
        for &card in &self.sequence {
            left[size + 1] = card;
            size += usize::from(card & node.unmoved != 0);
        }
        let tops =
            |from: usize| left[from..=size].iter().step_by(draw).fold(0, |set, card| set | card);
        tops(node.drawn) | tops(0) | left[size]
    }

    /// The largest set of cards that are `home` or `next` to go there, and whose children are all in
    /// the set too. A card that is home for good needs nothing of its children. Where cards may
    /// return, the set must also hold the predecessor of each of its cards.
    ///
    /// No card outside the set can lie on one in it. So a line still wins, and is no longer, if each
    /// of these cards goes home in place of its first move, after the cards on it, and stays there.
    /// One that is uncovered may go at once, unless that changes what the talon offers.
    fn unneeded(&self, home: CardSet, next: CardSet) -> CardSet {
        let mut set = home | next;
        loop {
            let needed = self.deck & !set;
            let also_needed = match self.variant.from_foundation {
                true => parents(needed) | successors(needed),
                false => parents(needed) & !home,
            };
            if set & also_needed == 0 {
                return set;
            }
            set &= !also_needed;
        }
    }

    /// The cards of `reserve` that a move could use at once if they lay in a stack: one of `movers`
    /// or another such card goes onto it, or it is one of `relieving` and takes the child of its twin,
    /// which goes home.
    ///
    /// In the reserve a card covers no parent and fills no gap, and it can go wherever it could from
    /// a stack. So its move to a stack can be put off until just before the first move that would be
    /// illegal without it. With partial blocks, no move is so while its twin can be uncovered.
    fn useful_parents(reserve: CardSet, movers: CardSet, relieving: CardSet) -> CardSet {
        let (mut useful, mut fresh) = (0, reserve & (parents(movers) | relieving));
        while fresh != 0 {
            useful |= fresh;
            fresh = reserve & parents(fresh) & !useful;
        }
        useful
    }

    fn after(&self, node: Node, card: CardSet, target: Target) -> Node {
        let taken = if let Target::Home = target { suit_up_to(card) } else { card };
        let mut next = Node {
            unmoved: node.unmoved & !taken,
            home: node.home & !card,
            in_gaps: node.in_gaps & !card,
            crossed: node.crossed & !card,
            drawn: node.drawn,
            to_use: 0,
        };
        match target {
            Target::Home => next.home |= taken,
            Target::Gap => next.in_gaps |= card & !self.kings,
            Target::Parent(parent) => {
                if !self.variant.partial_blocks && parent != aligned_parents(card) {
                    next.crossed |= card;
                }
            }
        }
        if self.variant.draw == 1 {
            (next.drawn, next.to_use) = (0, card & node.unmoved & self.in_sequence & !next.home);
        } else if card & node.unmoved & self.in_sequence != 0 {
            let before: CardSet = self.sequence.iter().take_while(|&&other| other != card).sum();
            let drawn = (before & node.unmoved).count_ones() as usize;
            let is_last = next.unmoved & self.in_sequence & !before == 0;
            next.drawn = if is_last || drawn.is_multiple_of(self.variant.draw) { 0 } else { drawn };
        }
        next
    }
}

impl Quotient for DealQuotient<'_> {
    fn initial(&self) -> State {
        self.initial.packed()[..self.words].to_vec()
    }

    fn is_won(&self, state: &[u64]) -> bool {
        Node::unpacked(state).home == self.deck
    }

    fn sufficient_moves(&self, state: &[u64], out: &mut Successors) {
        self.append_moves(Node::unpacked(state), out);
    }

    fn lift(&self, line: &[Move]) -> Vec<Move> {
        lifting::lift(self.game, &self.cards, &self.position, line)
    }

    /// A draw of one and partial blocks allow every move of a card that the other variants do. They
    /// leave far fewer states, since the talon is then a reserve and twins share their children.
    fn relaxation(&self) -> Option<Box<dyn Quotient + '_>> {
        if self.variant.draw == 1 && self.variant.partial_blocks {
            return None;
        }
        let variant = Variant { draw: 1, partial_blocks: true, ..self.variant };
        Some(Box::new(Self::new(self.game, self.position.clone(), variant)?))
    }
}
