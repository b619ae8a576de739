//! How a job runs: its threads, and the means to stop it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::{Error, Result};

/// A flag that any thread can trip to stop the jobs that hold a clone of it.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// Makes the jobs end with [`Error::Cancelled`]. It cannot be undone.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Fails once the token has been tripped.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// The settings that change how a job runs and never what it returns.
///
/// Threads live only as long as the call that needs them, so a process may fork between calls.
#[derive(Clone, Debug, Default)]
pub struct Control {
    /// The most threads to use, the caller's included. 0 means one for each core.
    pub threads: usize,
    /// Stops the job.
    pub cancel: CancelToken,
}

/// How many items a thread may run ahead of the oldest unfinished one.
const ITEMS_AHEAD: usize = 8;
const MOST_THREADS: usize = 1024;

impl Control {
    /// The number of threads that [`Self::threads`] stands for.
    pub fn thread_count(&self) -> usize {
        match self.threads {
            0 => thread::available_parallelism().map_or(1, usize::from),
            threads => threads.min(MOST_THREADS),
        }
    }

    /// The control for one of many jobs that run side by side.
    pub fn single_threaded(&self) -> Self {
        Self { threads: 1, cancel: self.cancel.clone() }
    }

    /// Runs `work` on the items in parallel, and hands the results to `sink` in the items' order, on the calling
    /// thread. Only a few results are held at a time. It ends at the sink's first error, or on cancellation.
    pub fn for_each<T, R: Send, E: From<Error>>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        work: impl Fn(T) -> R + Sync,
        mut sink: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let items = items.into_iter();
        let threads = self.thread_count().min(items.size_hint().1.unwrap_or(usize::MAX));
        let state = State { items: items.fuse(), taken: 0, delivered: 0, results: BTreeMap::new(), closed: false };
        let queue = Queue { state: Mutex::new(state), changed: Condvar::new(), window: ITEMS_AHEAD * threads.max(1) };
        thread::scope(|scope| {
            let _closer = Closer(&queue);
            for _ in 1..threads {
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || queue.help(&work));
            }
            while let Some(result) = queue.next_result(&work) {
                self.cancel.check()?;
                sink(result)?;
            }
            Ok(())
        })
    }

    /// The results of `work` on each item, in order, computed in parallel.
    pub fn map<T, R: Send>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        work: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut results = Vec::new();
        self.for_each(items, work, |result| result.map(|result| results.push(result)))?;
        Ok(results)
    }
}

struct Queue<I, R> {
    state: Mutex<State<I, R>>,
    changed: Condvar,
    window: usize,
}

struct State<I, R> {
    items: std::iter::Fuse<I>,
    taken: usize,
    delivered: usize,
    results: BTreeMap<usize, R>,
    closed: bool,
}

impl<I, R> Queue<I, R> {
    fn lock(&self) -> MutexGuard<'_, State<I, R>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State<I, R>>) -> MutexGuard<'a, State<I, R>> {
        self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
    }

    fn has_room(&self, state: &State<I, R>) -> bool {
        state.taken < state.delivered + self.window
    }

    /// Works on one item with the lock released.
    fn run<'a>(
        &'a self,
        mut state: MutexGuard<'a, State<I, R>>,
        job: impl FnOnce() -> R,
    ) -> MutexGuard<'a, State<I, R>> {
        let index = state.taken;
        state.taken += 1;
        drop(state);
        let result = job();
        let mut state = self.lock();
        state.results.insert(index, result);
        self.changed.notify_all();
        state
    }
}

impl<I: Iterator, R> Queue<I, R> {
    fn help(&self, work: impl Fn(I::Item) -> R) {
        let closer = Closer(self);
        let mut state = self.lock();
        while !state.closed {
            if !self.has_room(&state) {
                state = self.wait(state);
            } else if let Some(item) = state.items.next() {
                state = self.run(state, || work(item));
            } else {
                break;
            }
        }
        // A helper closes the queue only by panicking, which would leave the caller waiting for its result.
        std::mem::forget(closer);
    }

    /// The oldest result. While it is not ready, the caller works on later items.
    fn next_result(&self, work: impl Fn(I::Item) -> R) -> Option<R> {
        let mut state = self.lock();
        while !state.closed {
            let oldest = state.delivered;
            if let Some(result) = state.results.remove(&oldest) {
                state.delivered += 1;
                self.changed.notify_all();
                return Some(result);
            }
            if let Some(item) = if self.has_room(&state) { state.items.next() } else { None } {
                state = self.run(state, || work(item));
            } else if state.delivered < state.taken {
                state = self.wait(state);
            } else {
                break;
            }
        }
        None
    }
}

/// Sends every thread home when dropped.
struct Closer<'a, I, R>(&'a Queue<I, R>);

impl<I, R> Drop for Closer<'_, I, R> {
    fn drop(&mut self) {
        self.0.lock().closed = true;
        self.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn threads(threads: usize) -> Control {
        Control { threads, ..Control::default() }
    }

    #[test]
    fn results_keep_their_order() {
        for count in [0, 1, 500] {
            let squares: Vec<u64> = (0..count).map(|x| x * x).collect();
            assert_eq!(threads(4).map(0..count, |x| Ok(x * x)).unwrap(), squares);
        }
    }

    #[test]
    fn an_error_ends_an_endless_job() {
        let outcome = threads(3).for_each(0.., |x: u64| x, |x| if x < 100 { Ok(()) } else { Err(Error::Cancelled) });
        assert_eq!(outcome, Err(Error::Cancelled));
    }

    #[test]
    #[should_panic]
    fn a_panic_on_any_thread_reaches_the_caller() {
        let _ = threads(3).map(0..100, |x| if x % 7 == 6 { panic!("work failed") } else { Ok(x) });
    }
}
