//! The keys that every game of two players shares: the ports, and the terms of play.

use super::{Arrival, Kind, Kinds, Player, Setting, Stuck, Turns};
use crate::format::{Item, Key, Result, Table, Word, keyword};

/// Winning the game stands in a table under this name, as if it were one more exit.
pub(crate) const WIN: &str = "win";

const MAX_ROWS: usize = 4096;

/// A number of pieces for each of some ports, in the ports' order.
pub(crate) type PortCounts = Vec<(usize, usize)>;

/// What a gadget shows to the outside.
#[derive(Clone, Debug)]
pub(crate) struct Interface {
    pub players: [&'static str; 2],
    /// The names of the kinds of piece, the usual name of each first. None if there is one kind.
    pub kinds: &'static [(&'static str, Kind)],
    pub ports: Vec<String>,
    /// The ports at which pieces arrive in the outcome table, each with the most that do.
    pub entrances: PortCounts,
    /// The ports at which the outcome table counts, each with the most that it does.
    pub exits: PortCounts,
    /// If the ports are one-way, who can use each, and in which direction.
    pub access: Option<Vec<PortAccess>>,
    /// If the file leaves pieces to be put anywhere, the name of each choice of those pieces.
    pub endgames: Vec<String>,
    /// Whether the game can be given as a [`LocalGame`](super::LocalGame).
    pub is_local: bool,
    /// The most pieces that can arrive at one port, or leave by it.
    pub capacity: usize,
    /// Whether each player has a way to win the game.
    pub winnable: [bool; 2],
    /// The kinds of piece that each player may have in the gadget before any arrives.
    pub resident_kinds: [Kinds; 2],
    pub stuck: Stuck,
    pub assumptions: Assumptions,
}

/// A port that one player can use, in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PortAccess {
    pub owner: Player,
    pub is_entrance: bool,
}

/// What a table or a claim assumes about play; the manual calls these the terms of play. A field
/// that is `None` is left open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Assumptions {
    /// The claimant.
    pub player: Player,
    pub first: Option<Player>,
    pub may_pass: Option<[bool; 2]>,
    pub late: Option<bool>,
    /// The kind of the claimant's pieces that arrive.
    pub piece: Kind,
    /// The kinds that are counted at the exits.
    pub counted: Kinds,
    /// Whether goals are decided on decision diagrams. Both players may then pass.
    pub by_parts: bool,
}

impl Assumptions {
    /// A file gives these for all its claims, and a claim for itself.
    pub const KEYS: &[Key] = &[
        Self::PLAYER,
        Self::FIRST,
        Self::PASS,
        Self::ARRIVE,
        Self::PIECE,
        Self::COUNTED,
        Self::BY_PARTS,
    ];
    pub const PLAYER: Key = Key::keyword("player", &["red", "black", "white"], "The claimant.");
    pub const FIRST: Key =
        Key::keyword("first", &["red", "black", "white", "either"], "Who moves first.");
    pub const PASS: Key =
        Key::keyword("pass", &["red", "black", "white", "both", "neither"], "Who may pass.");
    pub const ARRIVE: Key = Key::keyword(
        "arrive",
        &["at once", "late", "either"],
        "When the claimant's pieces arrive.",
    );
    pub const PIECE: Key = Key::text("piece", "The kind of the pieces that arrive.");
    pub const COUNTED: Key = Key::any("counted", "The kinds of piece that count at an exit.");
    pub const BY_PARTS: Key = Key::boolean("by_parts", "Whether decision diagrams solve the game.");

    /// The claimant's pieces, so many at each port.
    pub fn arrivals(&self, counts: &[(usize, usize)]) -> Vec<Arrival> {
        let arrival = |port| Arrival { port, owner: self.player, kind: self.piece };
        counts.iter().flat_map(|&(port, count)| vec![arrival(port); count]).collect()
    }

    /// Whether the claimant has any piece that would count if it left by `exit`. A piece never
    /// counts at the port where it arrived.
    pub fn can_count(
        &self,
        interface: &Interface,
        arrivals: &[(usize, usize)],
        exit: usize,
    ) -> bool {
        let arrives = arrivals.iter().any(|&(port, count)| port != exit && count > 0);
        let kinds =
            interface.resident_kinds[self.player as usize] | Kinds::from(arrives) << self.piece;
        kinds & self.counted != 0
    }

    /// These assumptions with the `first`, `pass` and `arrive` of `other`. If the two have
    /// different claimants, the players change places.
    pub fn with_order_of_play(self, other: &Self) -> Self {
        let same = other.player == self.player;
        Self {
            first: other.first.map(|first| if same { first } else { first.other() }),
            may_pass: other.may_pass.map(|[a, b]| if same { [a, b] } else { [b, a] }),
            late: other.late,
            ..self
        }
    }

    /// The setting in which these pieces arrive, for questions about the ports `asked`. If the right
    /// to pass is left open, only `favoured` has it. Whatever else is left open
    /// gives several initial states.
    pub fn setting(
        &self,
        interface: &Interface,
        mut arrivals: Vec<Arrival>,
        asked: &[(usize, usize)],
        favoured: Player,
    ) -> Setting {
        arrivals.sort_unstable();
        let own = || arrivals.iter().filter(|arrival| arrival.owner == self.player);
        let late = match self.late {
            _ if own().next().is_none() => vec![false],
            Some(late) => vec![late],
            None => vec![false, true],
        };
        let turns = Turns {
            claimant: self.player,
            first: self.first.map_or(Player::BOTH.to_vec(), |first| vec![first]),
            late,
            may_pass: self.may_pass.unwrap_or(Player::BOTH.map(|player| player == favoured)),
            stuck: interface.stuck,
        };
        let watched = own().any(|arrival| asked.iter().any(|&(port, _)| port == arrival.port));
        Setting { arrivals, watched, turns }
    }
}

impl Interface {
    pub const KEYS: &[Key] = &[
        Key::any("entrances", "The ports where pieces arrive, and how many."),
        Key::any("exits", "The ports that the table counts."),
        Key::keyword(
            "stuck",
            &["loses", "draws", "passes"],
            "What becomes of a player with no move.",
        ),
    ];

    /// An interface with no entrances yet. With no ports it is a whole game, whose own rules say that
    /// the first player begins and that nobody passes.
    pub fn new(
        players: [&'static str; 2],
        kinds: &'static [(&'static str, Kind)],
        piece: Kind,
        ports: Vec<String>,
        capacity: usize,
    ) -> Self {
        let whole = ports.is_empty();
        let assumptions = Assumptions {
            player: Player::First,
            first: whole.then_some(Player::First),
            may_pass: whole.then_some([false; 2]),
            late: None,
            piece,
            counted: 1 << piece,
            by_parts: false,
        };
        Self {
            players,
            kinds,
            entrances: Vec::new(),
            exits: Vec::new(),
            access: None,
            endgames: Vec::new(),
            is_local: false,
            ports,
            capacity,
            winnable: [whole; 2],
            resident_kinds: [Kinds::MAX; 2],
            stuck: if whole { Stuck::Loses } else { Stuck::Passes },
            assumptions,
        }
    }

    /// Reads [`Interface::KEYS`] and [`Assumptions::KEYS`].
    pub fn read(mut self, file: &Table) -> Result<Self> {
        self.assumptions = self.read_assumptions(file)?;
        if let Some(stuck) = file.get("stuck") {
            if !self.ports.is_empty() {
                return Err(stuck
                    .error("`stuck` is for whole games, and this file has ports")
                    .help("a player with no move in a gadget moves elsewhere, which is a pass"));
            }
            self.stuck = stuck.keyword("rule", Stuck::KEYWORDS)?;
        }
        if let Some(name) = self.ports.iter().find(|name| *name == WIN || name.contains(',')) {
            let cause =
                if name == WIN { "it stands for winning the game" } else { "it has a comma" };
            let place = file.require("ports")?.place.narrowed(name);
            return Err(place.error(format!("`{name}` cannot name a port: {cause}")));
        }
        let (owner, ports) = (self.assumptions.player, 0..self.ports.len());
        self.entrances = match file.get("entrances") {
            Some(item) => self.counts(item, owner, true)?,
            None if self.access.is_none() => Vec::new(),
            None => {
                ports.clone().filter(|&p| self.admits(p, owner, true)).map(|p| (p, 1)).collect()
            }
        };
        let is_entrance = |port: usize| self.entrances.iter().any(|entrance| entrance.0 == port);
        let rest = ports.filter(|&port| !is_entrance(port) && self.admits(port, owner, false));
        self.exits = rest.map(|port| (port, usize::MAX)).collect();
        if let Some(item) = file.get("exits") {
            self.exits = self.counts(item, owner, false)?;
            if item.table().is_err() {
                self.exits.iter_mut().for_each(|(_, most)| *most = usize::MAX);
            }
        }
        let rows = self.entrances.iter().map(|(_, most)| most + 1).fold(1, usize::saturating_mul);
        if rows > MAX_ROWS {
            let place = file.get("entrances").map_or(&file.place, |item| &item.place);
            return Err(place
                .error(format!("an outcome table has at most {MAX_ROWS} rows"))
                .too_large());
        }
        Ok(self)
    }

    pub fn port(&self, word: &Word) -> Result<usize> {
        word.among("port", self.ports.iter().map(String::as_str))
    }

    pub fn admits(&self, port: usize, owner: Player, is_entrance: bool) -> bool {
        self.access.as_ref().is_none_or(|access| access[port] == PortAccess { owner, is_entrance })
    }

    /// Reads the name of one of `owner`'s entrances if `is_entrance`, and else of an exit.
    pub fn usable_port(&self, word: &Word, owner: Player, is_entrance: bool) -> Result<usize> {
        let port = self.port(word)?;
        if self.admits(port, owner, is_entrance) {
            return Ok(port);
        }
        let (what, way) = if is_entrance { ("entrance", "out") } else { ("exit", "in") };
        let player = self.title(owner);
        Err(word
            .error(format!("`{}` is no {what} of {player}'s", word.text))
            .help(format!("that is an edge of {player}'s which points {way} at the start")))
    }

    /// A number for each of some entrances or exits, in the ports' order: `{ a = 2 }`, or
    /// `["a", "b"]` for one each.
    pub fn counts(&self, item: &Item, owner: Player, is_entrance: bool) -> Result<PortCounts> {
        let mut counts = Vec::new();
        if let Ok(table) = item.table() {
            for (port, count) in table.entries() {
                counts.push((self.usable_port(port, owner, is_entrance)?, self.count(count)?));
            }
        } else {
            for name in item.one_or_more() {
                let port = self.usable_port(name.word()?, owner, is_entrance)?;
                if counts.contains(&(port, 1)) {
                    return Err(name.error(format!("`{}` is listed twice", self.ports[port])));
                }
                counts.push((port, 1));
            }
        }
        counts.sort_unstable();
        Ok(counts)
    }

    /// `1 at a and 2 at b`, without the ports that have none.
    pub fn spelled(&self, counts: &[(usize, usize)]) -> String {
        let some = counts.iter().filter(|(_, count)| *count > 0);
        let words: Vec<_> = some.map(|&(port, n)| format!("{n} at {}", self.ports[port])).collect();
        if words.is_empty() { "nothing".into() } else { words.join(" and ") }
    }

    /// The number of game instances for each setting.
    pub fn instance_count(&self) -> usize {
        self.endgames.len().max(1)
    }

    fn count(&self, item: &Item) -> Result<usize> {
        match item.integer()? {
            count if count <= self.capacity => Ok(count),
            _ => Err(item.expected(&format!("at most {} at one port", self.capacity))),
        }
    }

    /// The values of the key `pass`, each with whether the first and the second player may pass.
    pub fn passers(&self) -> [(&'static str, [bool; 2]); 4] {
        let [first, second] = self.players;
        [
            (first, [true, false]),
            (second, [false, true]),
            ("both", [true; 2]),
            ("neither", [false; 2]),
        ]
    }

    pub fn player_keywords(&self) -> [(&'static str, Player); 2] {
        Player::BOTH.map(|player| (self.players[player as usize], player))
    }

    /// The player's name as it begins a sentence.
    pub fn title(&self, player: Player) -> String {
        let (initial, rest) = self.players[player as usize].split_at(1);
        initial.to_uppercase() + rest
    }

    pub fn kind_name(&self, kind: Kind) -> &'static str {
        self.kinds.iter().find(|(_, other)| *other == kind).map_or("signal", |(name, _)| name)
    }

    /// A piece such as `red wolf`. A side alone, `red`, has no kind.
    pub fn piece(&self, item: &Item) -> Result<(Player, Option<Kind>)> {
        let text = item.text()?.trim();
        let (side, kind) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let read = || {
            let owner = keyword("player", side, &self.player_keywords())?;
            let kind = (!kind.is_empty()).then(|| keyword("piece", kind.trim(), self.kinds));
            Ok((owner, kind.transpose()?))
        };
        read().map_err(|error: crate::format::Error| error.at(&item.place))
    }

    /// The interface's assumptions, with those that `table` gives in their place.
    pub fn read_assumptions(&self, table: &Table) -> Result<Assumptions> {
        let mut assumptions = self.assumptions.clone();
        let [first, second] = self.players;
        if let Some(item) = table.get("player") {
            assumptions.player = item.keyword("player", &self.player_keywords())?;
        }
        if let Some(item) = table.get("first") {
            let choices =
                [(first, Some(Player::First)), (second, Some(Player::Second)), ("either", None)];
            assumptions.first = item.keyword("player", &choices)?;
        }
        if let Some(item) = table.get("pass") {
            assumptions.may_pass = Some(item.keyword("player", &self.passers())?);
        }
        if let Some(item) = table.get("arrive") {
            let choices = [("at once", Some(false)), ("late", Some(true)), ("either", None)];
            assumptions.late = item.keyword("time", &choices)?;
        }
        if let Some(item) = table.get("piece").or(table.get("counted"))
            && self.kinds.is_empty()
        {
            return Err(item.error("this game has no kinds of piece"));
        }
        if let Some(item) = table.get("piece") {
            assumptions.piece = item.keyword("piece", self.kinds)?;
            assumptions.counted = 1 << assumptions.piece;
        }
        if let Some(item) = table.get("counted") {
            assumptions.counted = 0;
            for name in item.one_or_more() {
                assumptions.counted |= 1 << name.keyword("piece", self.kinds)?;
            }
            if assumptions.counted == 0 {
                return Err(item.expected("at least one kind of piece"));
            }
        }
        if let Some(item) = table.get("by_parts") {
            assumptions.by_parts = item.boolean()?;
            if assumptions.by_parts && !self.is_local {
                return Err(item.error("`by_parts` is for Dou Shou Qi, without `anywhere`"));
            }
        }
        if assumptions.by_parts && assumptions.may_pass != Some([true; 2]) {
            let key = ["pass", "by_parts"].iter().find_map(|key| table.get(key));
            return Err(key
                .map_or(&table.place, |item| &item.place)
                .error("`by_parts` needs `pass = \"both\"`")
                .help("a move in one part is a pass in all the others"));
        }
        Ok(assumptions)
    }
}
