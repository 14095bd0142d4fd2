//! Reads the other gadget of a `behaves_as`, `refines` or `same_outputs` claim, in any game.

use crate::behaviour::compare::{PortMap, Relation, port_names};
use crate::format::{Item, Result, Table};
use crate::games::Gadget;

/// What a reason calls the gadget that makes the claim.
const THIS_GADGET: &str = "this gadget";

/// Why a comparison of gadgets without ports is vacuous.
pub(super) const NO_PORTS: &str = "there is no port to compare";

pub(crate) struct Partner {
    pub relation: Relation,
    pub gadget: Gadget,
    /// The ports that the claim's `ports` pairs: ours first, and the partner's second.
    pub mapped: Vec<(usize, usize)>,
}

impl Partner {
    /// `item` names the other file, and `ours` are the ports of the gadget that makes the claim.
    pub fn read(claim: &Table, relation: Relation, item: &Item, ours: &[String]) -> Result<Self> {
        let gadget = Gadget::read(&item.word()?.open()?)?;
        let (theirs, mut mapped) = (port_names(&gadget.rules), Vec::new());
        for (own, other) in claim.section("ports")? {
            let own = own.among("port", ours.iter().map(String::as_str))?;
            mapped.push((own, other.word()?.among("port", theirs.iter().map(String::as_str))?));
        }
        Ok(Self { relation, gadget, mapped })
    }

    /// Pairs all ports, or reports at `item` that they do not pair off.
    pub fn port_map(&self, ours: &[String], item: &Item) -> Result<PortMap> {
        PortMap::new(ours, &port_names(&self.gadget.rules), &self.mapped).map_err(|error| {
            error.at(&item.place).help(r#"pair them in the claim, as in `ports = { a = "A" }`"#)
        })
    }

    pub fn names(&self) -> [&str; 2] {
        [THIS_GADGET, self.gadget.name()]
    }
}
