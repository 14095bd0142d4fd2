//! What the user may choose about a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::engines::Engine;
use crate::engines::external::ExternalSearch;
use crate::format::{Error, Result};
use crate::model::limits::{Budget, Observer};
use crate::model::memory::address_space_limit;
use crate::model::moves::MoveGame;

/// Decision diagrams recurse once for each variable.
const STACK: usize = 256 << 20;
const LEAST_STACK: usize = 2 << 20;
const MOST_THREADS: usize = 1024;

/// How to explore. Each field means what the flag of its name does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Only this start.
    pub start: Option<String>,
    /// For [`Gadget::solve`](crate::Gadget::solve): the goal is a state as this start gives it.
    pub to: Option<String>,
    /// For [`Gadget::solve`](crate::Gadget::solve): what to minimise, such as `"pushes"`. By default
    /// it is the first measure of the rule file.
    pub measure: Option<String>,
    /// Counts only: no diagram and no claims.
    pub count: bool,
    /// A vacuous verdict is not as expected.
    pub strict: bool,
    /// The engine, where the game has a choice of them.
    pub engine: Engine,
    /// By default, one for each processor.
    pub threads: Option<usize>,
    /// The most states that one search may store.
    pub max_states: Option<u64>,
    /// The most memory of the whole process, in bytes; by default half of what it can get.
    pub max_memory: Option<u64>,
    /// The most time for all searches together.
    pub timeout: Option<Duration>,
    /// Check a certificate of each verdict. In a game that is filled in, also check a proof of each
    /// "no solution" and "no more solutions".
    pub certify: bool,
    /// Lets another thread follow the searches and cancel them. It has no flag.
    pub monitor: Option<Monitor>,
}

/// A handle for following and cancelling searches from another thread. Clones share their state.
///
/// ```
/// use gadget_explorer::{Gadget, Monitor, Options};
///
/// let monitor = Monitor::default();
/// let mut options = Options::default();
/// options.monitor = Some(monitor.clone());
/// monitor.cancel();
/// let report = Gadget::open("gadgets/crossover.toml")?.explore(&options)?;
/// assert!(!report.is_complete());
/// # Ok::<(), gadget_explorer::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<MonitorState>);

#[derive(Debug, Default)]
struct MonitorState {
    states: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Monitor {
    /// The states that the latest search has stored. It is updated every few milliseconds, and
    /// falls when another search begins.
    pub fn states(&self) -> u64 {
        self.0.states.load(Relaxed)
    }

    /// Stops all searches with this monitor, now and later, as a limit would.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }
}

impl Observer for MonitorState {
    fn progress(&self, states: u64) {
        self.states.store(states, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

/// The options of a run that has begun, with its limits turned into a budget.
#[derive(Clone)]
pub(crate) struct Settings {
    pub start: Option<String>,
    pub to: Option<String>,
    pub measure: Option<String>,
    pub count: bool,
    pub strict: bool,
    pub engine: Engine,
    pub budget: Budget,
    pub certify: bool,
    /// Whether each row of a profile table gets a DRAT proof of its own, whatever is claimed.
    pub proves_rows: bool,
    /// Whether the report keeps the certificates, so that they can be saved.
    pub keeps_certificates: bool,
    /// For a search that spills, keeps checkpoints or runs on several machines.
    pub external: Option<Arc<ExternalSearch>>,
}

impl Options {
    /// Does `work` in a new thread pool. An `observer` takes the place of the monitor.
    pub(crate) fn run<T: Send>(
        &self,
        observer: Option<Arc<dyn Observer>>,
        work: impl FnOnce(&Settings) -> T + Send,
    ) -> Result<T> {
        if self.threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) {
            return Err(Error::new(format!(
                "the number of threads must be from 1 to {MOST_THREADS}"
            )));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0));
        let pool = pool.stack_size(self.stack_size()).build();
        let pool =
            pool.map_err(|error| Error::new(format!("cannot start the threads: {error}")))?;
        let observer = observer.or_else(|| Some(self.monitor.clone()?.0 as Arc<dyn Observer>));
        let settings = Settings {
            start: self.start.clone(),
            to: self.to.clone(),
            measure: self.measure.clone(),
            count: self.count,
            strict: self.strict,
            engine: self.engine,
            budget: Budget::new(self.max_states, self.max_memory, self.timeout, observer),
            external: None,
            certify: self.certify,
            proves_rows: self.certify,
            keeps_certificates: false,
        };
        Ok(pool.install(|| work(&settings)))
    }

    /// Under `ulimit -v`, all stacks together get a quarter of the address space.
    fn stack_size(&self) -> usize {
        let Some(limit) = address_space_limit() else { return STACK };
        let processors = || std::thread::available_parallelism().map_or(1, usize::from);
        let share = limit / 4 / self.threads.unwrap_or_else(processors) as u64;
        share.clamp(LEAST_STACK as u64, STACK as u64) as usize
    }
}

impl Settings {
    /// For a game of two players, in which only `replay` takes a start.
    pub fn refuse_start(&self) -> Result<()> {
        let error = || Error::new("an outcome table has no starts to choose from");
        self.start.as_ref().map_or(Ok(()), |_| Err(error()))
    }

    /// The starts of `game` that are wanted.
    pub fn starts(&self, game: &dyn MoveGame) -> Result<Vec<usize>> {
        let names = game.starts().iter().map(|start| start.name.as_str());
        let Some(wanted) = &self.start else { return Ok((0..names.len()).collect()) };
        let found = names.clone().position(|name| name == wanted);
        Ok(vec![found.ok_or_else(|| Error::unknown("start", wanted, names))?])
    }
}
