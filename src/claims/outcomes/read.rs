//! Reads a `[[claim]]` of a game of two players. Every name is checked here, before any search.

use super::{Claim, Forcing, KINDS, Kind, Partner};
use crate::behaviour::compare::outcomes::OutcomePairing;
use crate::behaviour::compare::{Relation, port_names};
use crate::behaviour::outcomes::Value;
use crate::claims::Heading;
use crate::format::{Item, Result, Table};
use crate::games::Rules;
use crate::model::two_player::{Arrival, Assumptions, Goal, Interface, WIN};

impl Claim {
    pub fn read(claim: &Table, rules: &Rules, interface: &Interface) -> Result<Self> {
        let (heading, key, item) = Heading::read(claim, KINDS)?;
        let assumptions = interface.read_assumptions(claim)?;
        let compared = |relation| partner(claim, rules, &assumptions, relation, item);
        let kind = match key {
            "behaves_as" => compared(Relation::BehavesAs)?,
            "refines" => compared(Relation::Refines)?,
            "same_outputs" => compared(Relation::SameOutputs)?,
            "value" if !interface.ports.is_empty() => {
                return Err(item.error("only a game without ports has a `value`"));
            }
            "value" => Kind::Value(item.keyword("value", Value::KEYWORDS)?),
            _ => Kind::Forcing(forcing(claim, interface, &assumptions, key == "can_force", item)?),
        };
        let start = claim.optional("fails_at", Item::text)?;
        let fails_at = start.iter().flat_map(|start| start.split(','));
        let fails_at = fails_at.map(|item| item.trim().to_owned()).collect();
        let moves = claim.optional("fails_after", Item::words)?;
        let fails_after = moves.map(|moves| moves.iter().map(|word| word.text.clone()).collect());
        Ok(Self { heading, assumptions, kind, fails_at, fails_after })
    }
}

/// The cases of a list of tables, or else the one case that the item is.
fn cases(item: &Item) -> &[Item] {
    match item.list() {
        Ok(items) if items.iter().any(|item| item.table().is_ok()) => items,
        _ => std::slice::from_ref(item),
    }
}

fn forcing(
    claim: &Table,
    interface: &Interface,
    assumptions: &Assumptions,
    can: bool,
    item: &Item,
) -> Result<Forcing> {
    let (player, losing) = (assumptions.player, claim.optional("losing", Item::integer)?);
    let goal = |item: &Item| {
        if item.text().is_ok_and(|text| text == WIN) {
            return match interface.winnable[player as usize] {
                true => Ok(Goal { losing, ..Goal::win(player) }),
                false => {
                    Err(item.error(format!("{} has nothing to win here", interface.title(player))))
                }
            };
        }
        let mut out = interface.counts(item, player, false)?;
        out.retain(|&(_, count)| count > 0);
        if out.is_empty() {
            return Err(item.error("this asks for nothing, so there is nothing to check"));
        }
        Ok(Goal { player, counted: assumptions.counted, out, win: false, losing })
    };
    let arrivals = match claim.get("arrivals") {
        Some(item) => cases(item).iter().map(|case| interface.counts(case, player, true)).collect(),
        None => Ok(vec![Vec::new()]),
    };
    let opposed = claim
        .optional("opposed", |item| opposed(item, interface, assumptions))?
        .unwrap_or_default();
    let goals = cases(item).iter().map(goal).collect::<Result<_>>()?;
    Ok(Forcing { can, goals, arrivals: arrivals?, opposed })
}

/// The opponent's pieces: their kinds at each port, or just the ports in a game with no kinds.
fn opposed(item: &Item, interface: &Interface, assumptions: &Assumptions) -> Result<Vec<Arrival>> {
    let owner = assumptions.player.other();
    if interface.kinds.is_empty() {
        return Ok(Assumptions { player: owner, ..assumptions.clone() }
            .arrivals(&interface.counts(item, owner, true)?));
    }
    let mut opposed = Vec::new();
    for (port, pieces) in item.table()?.entries() {
        let port = interface.usable_port(port, owner, true)?;
        if pieces.one_or_more().len() > interface.capacity {
            return Err(pieces.expected(&format!("at most {} at one port", interface.capacity)));
        }
        for piece in pieces.one_or_more() {
            opposed.push(Arrival { port, owner, kind: piece.keyword("piece", interface.kinds)? });
        }
    }
    Ok(opposed)
}

fn partner(
    claim: &Table,
    rules: &Rules,
    assumptions: &Assumptions,
    relation: Relation,
    item: &Item,
) -> Result<Kind> {
    let partner = Partner::read(claim, relation, item, &port_names(rules))?;
    let pairing =
        OutcomePairing::new(rules, Some(assumptions), &partner.gadget.rules, &partner.mapped);
    let pairing = pairing.map_err(|error| error.at(&item.place))?;
    Ok(Kind::Compared(Box::new((partner, pairing))))
}
