use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use flockline_lambda::{Error, Handler};

/// A function's execution environments. Each has its own memory, and they are taken in turn.
pub struct Environments {
    handlers: Vec<Handler>,
    count: NonZeroUsize,
    turn: AtomicUsize,
    /// So many of the last are passed over.
    frozen: AtomicUsize,
}

impl Environments {
    pub fn start(count: NonZeroUsize, init: impl Fn() -> Result<Handler, Error>) -> Result<Self, Error> {
        let handlers = (0..count.get()).map(|_| init()).collect::<Result<_, _>>()?;
        Ok(Self { handlers, count, turn: 0.into(), frozen: 0.into() })
    }

    pub fn count(&self) -> NonZeroUsize {
        self.count
    }

    pub fn next(&self) -> &Handler {
        let awake = self.count.get().saturating_sub(self.frozen.load(Relaxed)).max(1);
        &self.handlers[self.turn.fetch_add(1, Relaxed) % awake]
    }

    pub fn freeze(&self, count: usize) {
        self.frozen.store(count, Relaxed);
    }
}
