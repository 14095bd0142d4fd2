//! Works through the units on all threads, and keeps count of those that are done.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::{Found, Problem, Units, Yield};
use crate::gadget::Result;
use crate::search::budget::{Budget, Limit, Limited};

/// How far a search has come with no gap. It is all that a checkpoint needs to hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The number of graphs of each size that is ruled out, from one vertex up.
    pub ruled_out: Vec<u64>,
    /// How many units of the next size are ruled out, and their graphs.
    pub units: usize,
    pub graphs: u64,
}

pub(crate) enum Ending {
    /// It has [`Progress::size`] vertices.
    Found(Found),
    None,
    Unknown(Limit),
}

/// Hears of each step forward, with the number of units of the size at hand. An error ends the search.
pub(crate) type Listener<'a> = dyn FnMut(&Progress, usize) -> Result<()> + Send + 'a;

impl Progress {
    /// The number of vertices at hand.
    pub fn size(&self) -> usize {
        self.ruled_out.len() + 1
    }

    /// Goes on until a graph is found, or all of at most `most` vertices are ruled out.
    pub fn search(
        &mut self,
        problem: &Problem,
        most: usize,
        budget: &Budget,
        listen: &mut Listener<'_>,
    ) -> Result<Ending> {
        while self.size() <= most {
            let ending = match problem.units(self.size()) {
                Ok(units) => self.finish(&units, budget, listen)?,
                Err(limit) => Ending::Unknown(limit),
            };
            let Ending::None = ending else { return Ok(ending) };
            self.ruled_out.push(std::mem::take(&mut self.graphs));
            self.units = 0;
        }
        Ok(Ending::None)
    }

    fn finish(
        &mut self,
        units: &Units<'_>,
        budget: &Budget,
        listen: &mut Listener<'_>,
    ) -> Result<Ending> {
        let ledger = Mutex::new(Ledger {
            unclaimed: self.units..units.len(),
            total: units.len(),
            early: BTreeMap::new(),
            progress: self,
            listen,
            ending: Ok(Ending::None),
        });
        let lock = || ledger.lock().expect("no holder of the lock panics");
        let claim = || lock().unclaimed.next();
        rayon::broadcast(|_| {
            while let Some(unit) = claim() {
                let yielded = units.work(unit, budget);
                lock().enter(unit, yielded);
            }
        });
        ledger.into_inner().expect("no holder of the lock panics").ending
    }
}

/// Takes what the units yield in any order, and acts on it in theirs.
struct Ledger<'a, 'b> {
    unclaimed: std::ops::Range<usize>,
    total: usize,
    /// Units that were done before an earlier one.
    early: BTreeMap<usize, Limited<Yield>>,
    progress: &'a mut Progress,
    listen: &'a mut Listener<'b>,
    ending: Result<Ending>,
}

impl Ledger<'_, '_> {
    fn enter(&mut self, unit: usize, yielded: Limited<Yield>) {
        if !matches!(yielded, Ok(Yield::Tried(_))) {
            self.unclaimed = 0..0;
        }
        self.early.insert(unit, yielded);
        while let Ok(Ending::None) = self.ending
            && let Some(next) = self.early.remove(&self.progress.units)
        {
            self.ending = match next {
                Ok(Yield::Tried(graphs)) => {
                    self.progress.units += 1;
                    self.progress.graphs += graphs;
                    (self.listen)(self.progress, self.total).map(|()| Ending::None)
                }
                Ok(Yield::Found(found)) => Ok(Ending::Found(found)),
                Err(limit) => Ok(Ending::Unknown(limit)),
            };
        }
        if self.ending.is_err() {
            self.unclaimed = 0..0;
        }
    }
}
