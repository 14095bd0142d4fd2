//! The limits of a search. An engine that reaches one returns it, and never a partial answer.
//!
//! A [`Budget`] is cooperative: code asks it whether to go on. The command also runs a watchdog,
//! which ends the process if some code fails to ask.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::memory::MemoryProbe;
use crate::format::Error;

/// Asking the system for the memory in use takes about as long as a thousand states do.
const POLL: Duration = Duration::from_millis(4);

/// Why a search stopped short. It displays as a clause, such as "the search reached the limit of 2s".
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    States(u64),
    Memory(u64),
    Time(Duration),
    /// The most that an engine can hold, or that it was allowed to try before another is asked.
    Capacity(&'static str),
    Cancelled,
    /// A premise of the gadget's definition is false, such as that a postselection is sound. No
    /// verdict can then be given.
    Premise(Box<str>),
    /// A disk or another process has failed, or the input has turned out to be bad.
    Error(Box<Error>),
    /// One of our own checks has failed, so the program is at fault.
    Bug(Box<str>),
    /// The plain rules refused some evidence. That is a bug too, unless it came from a file.
    Refused(Box<str>),
}

impl Stop {
    pub fn bug(what: impl Into<Box<str>>) -> Self {
        Self::Bug(what.into())
    }

    /// The plain rules refused an engine's evidence.
    pub fn refused(why: impl fmt::Display) -> Self {
        Self::Refused(why.to_string().into())
    }

    /// Whether something went wrong, so that a higher limit would not help.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Error(_) | Self::Bug(_) | Self::Refused(_))
    }

    /// The limit as a noun, such as "the limit of 2s (--timeout)"; for any other stop, its message.
    pub fn cause(&self) -> String {
        match self {
            Self::States(states) => format!("the limit of {states} states (--max-states)"),
            Self::Memory(bytes) => {
                format!("the limit of {} of memory (--max-memory)", indicatif::BinaryBytes(*bytes))
            }
            Self::Time(time) => {
                format!("the limit of {} (--timeout)", humantime::format_duration(*time))
            }
            Self::Capacity(what) => format!("the limit on {what}"),
            Self::Cancelled => "the search was cancelled".to_owned(),
            Self::Premise(why) => why.to_string(),
            Self::Error(error) => error.to_string(),
            Self::Bug(what) => format!("{what}. This is a bug in explore: please report it"),
            Self::Refused(why) => {
                Self::bug(format!("the rules refused the engine's witness ({why})")).cause()
            }
        }
    }

    /// For a caller that can return only an error.
    pub fn into_error(self) -> Error {
        match self {
            Self::Error(error) => *error,
            stop => Error::new(stop.to_string()),
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled
            | Self::Premise(_)
            | Self::Error(_)
            | Self::Bug(_)
            | Self::Refused(_) => f.write_str(&self.cause()),
            _ => write!(f, "the search reached {}", self.cause()),
        }
    }
}

#[cfg(test)]
impl PartialEq for Stop {
    fn eq(&self, other: &Self) -> bool {
        self.cause() == other.cause()
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(Box::new(error))
    }
}

pub(crate) type Limited<T> = Result<T, Stop>;

/// Follows the searches from outside. Nothing that it is told belongs in the result.
pub(crate) trait Observer: Send + Sync {
    /// The search under way has stored this many states.
    fn progress(&self, states: u64);

    fn is_cancelled(&self) -> bool {
        false
    }
}

/// The number of [`CriticalSection`]s that are alive.
static CRITICAL_SECTIONS: Mutex<usize> = Mutex::new(0);

/// While one lives, the command's watchdog does not end the process. Hold it while a file is half
/// written or a result would be lost, and for nothing that may take an unbounded time.
#[must_use]
pub(crate) struct CriticalSection(());

impl CriticalSection {
    pub fn enter() -> Self {
        *Self::count() += 1;
        Self(())
    }

    /// If no section is alive, a guard that keeps any from being entered.
    pub fn exclude() -> Option<impl Sized> {
        Some(Self::count()).filter(|count| **count == 0)
    }

    fn count() -> MutexGuard<'static, usize> {
        CRITICAL_SECTIONS.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for CriticalSection {
    fn drop(&mut self) {
        *Self::count() -= 1;
    }
}

struct Meter {
    began: Instant,
    timeout: Option<Duration>,
    max_memory: u64,
    /// Microseconds from `began`.
    next_poll: AtomicU64,
    /// Memory that the process may take beyond `max_memory`.
    besides: AtomicU64,
    probe: Mutex<MemoryProbe>,
    observer: Option<Arc<dyn Observer>>,
}

/// Clones share one clock.
#[derive(Clone)]
pub(crate) struct Budget {
    meter: Arc<Meter>,
    max_states: u64,
    trial: u64,
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget").field("max_states", &self.max_states).finish_non_exhaustive()
    }
}

impl Budget {
    /// Without `max_memory`, the process may take half of the memory that it can get.
    pub fn new(
        max_states: Option<u64>,
        max_memory: Option<u64>,
        timeout: Option<Duration>,
        observer: Option<Arc<dyn Observer>>,
    ) -> Self {
        let mut probe = MemoryProbe::new();
        let first_poll = if max_memory.is_some() { 0 } else { POLL.as_micros() as u64 };
        let max_memory = max_memory.or_else(|| Some(probe.available()? / 2));
        // A table that grows holds its old memory and twice as much new, and all of that is mapped.
        let mappable = probe.address_space_left().map_or(u64::MAX, |bytes| bytes / 3);
        let meter = Meter {
            began: Instant::now(),
            timeout,
            max_memory: max_memory.unwrap_or(u64::MAX).min(mappable),
            next_poll: AtomicU64::new(first_poll),
            besides: AtomicU64::new(0),
            probe: Mutex::new(probe),
            observer,
        };
        Self { meter: Arc::new(meter), max_states: max_states.unwrap_or(u64::MAX), trial: u64::MAX }
    }

    /// The same budget, but a search gives up with [`Stop::Capacity`] beyond `states`.
    pub fn trial(&self, states: u64) -> Self {
        Self { trial: states, ..self.clone() }
    }

    /// Allows the program `bytes` beside the memory of its searches, in all clones of this budget.
    pub fn allow_memory_besides(&self, bytes: u64) {
        self.meter.besides.store(bytes, Relaxed);
    }

    /// Says whether a search that has stored `states` states may go on. Cheap enough to call for
    /// every few hundred states, from any thread.
    pub fn check(&self, states: u64) -> Limited<()> {
        // The lower bound is the one reported, so the answer does not depend on how often we ask.
        if states > self.max_states.min(self.trial) {
            return Err(if self.max_states <= self.trial {
                Stop::States(self.max_states)
            } else {
                Stop::Capacity("a trial search")
            });
        }
        let meter = &*self.meter;
        if meter.observer.as_ref().is_some_and(|observer| observer.is_cancelled()) {
            return Err(Stop::Cancelled);
        }
        let elapsed = meter.began.elapsed();
        if let Some(timeout) = meter.timeout.filter(|&timeout| elapsed >= timeout) {
            return Err(Stop::Time(timeout));
        }
        if elapsed.as_micros() as u64 >= meter.next_poll.load(Relaxed) {
            meter.next_poll.store((elapsed + POLL).as_micros() as u64, Relaxed);
            if let Some(observer) = meter.observer.as_ref().filter(|_| states > 0) {
                observer.progress(states);
            }
            self.measure(0)?;
        }
        Ok(())
    }

    /// Counts other work than storing states against a trial. The user's limit is on states alone.
    pub fn check_trial(&self, work: u64) -> Limited<()> {
        if work > self.trial { Err(Stop::Capacity("a trial search")) } else { Ok(()) }
    }

    /// [`Budget::check`] for a loop that counts its steps: it looks at every 1,024th.
    #[inline]
    pub fn tick(&self, step: usize) -> Limited<()> {
        if step % 1024 == 1023 { self.check(0) } else { Ok(()) }
    }

    /// Says whether there is room for `bytes` more. Call it before a large allocation.
    pub fn reserve(&self, bytes: u64) -> Limited<()> {
        // The regular checks are soon enough for a little.
        if bytes < 1 << 20 { self.check(0) } else { self.measure(bytes) }
    }

    fn measure(&self, bytes: u64) -> Limited<()> {
        let meter = &*self.meter;
        let resident = meter.probe.lock().expect("no holder of the lock panics").resident();
        if resident.saturating_add(bytes) > self.max_resident() {
            // Every thread's next check must find the same.
            meter.next_poll.store(0, Relaxed);
            return Err(Stop::Memory(meter.max_memory));
        }
        Ok(())
    }

    /// The user's limit on states, if there is one.
    pub fn max_states(&self) -> Option<u64> {
        Some(self.max_states).filter(|&most| most < u64::MAX)
    }

    pub fn max_memory(&self) -> u64 {
        self.meter.max_memory
    }

    /// The limit on memory together with what is allowed besides.
    pub fn max_resident(&self) -> u64 {
        self.meter.max_memory.saturating_add(self.meter.besides.load(Relaxed))
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.meter.timeout
    }

    pub fn elapsed(&self) -> Duration {
        self.meter.began.elapsed()
    }
}
