//! Works through a list on several threads, and hands on the results in the list's order.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How far the threads may run ahead of a slow item. It bounds the results held in memory.
const WINDOW: usize = 256;

/// A thread opens items for this long before it works on them, or until it has that many.
const OPENING: Duration = Duration::from_millis(15);
pub(crate) const MOST_OPEN: usize = 32;

struct State<R, S, E> {
    taken: usize,
    delivered: usize,
    /// How many threads are opening items.
    opening: usize,
    waiting: BTreeMap<usize, R>,
    sink: S,
    failure: Option<E>,
}

/// How far a batch has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many files, packs or questions have been handed over, this one included.
    pub done: usize,
    /// How many there are.
    pub total: usize,
}

impl Progress {
    #[doc(hidden)]
    pub fn of(total: usize) -> Self {
        Self { done: 0, total }
    }
}

/// As many as were asked for, or else one for each core.
pub fn threads(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
}

/// Stops at the first error of `sink`.
pub fn in_order<T: Sync, R: Send, E: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    sink: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    opened_in_order(items, threads, 1, work, |result| result, sink)
}

/// The same, with each result's place in the batch.
pub fn with_progress<T: Sync, R: Send, E: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut sink: impl FnMut(R, Progress) -> Result<(), E> + Send,
) -> Result<(), E> {
    let mut progress = Progress::of(items.len());
    in_order(items, threads, work, |result| {
        progress.done += 1;
        sink(result, progress)
    })
}

/// All the results.
pub fn map<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::new();
    let Ok(()) = in_order(items, threads, work, |result| {
        results.push(result);
        Ok::<_, Infallible>(())
    });
    results
}

/// Works in two steps. A thread opens up to `at_once` small files in a row and then works on them all, since
/// turning from the parser's process to the reader and back for each one empties the processor's caches.
pub(crate) fn opened_in_order<'i, T: Sync, O, R: Send, E: Send>(
    items: &'i [T],
    threads: usize,
    at_once: usize,
    open: impl Fn(&'i T) -> O + Sync,
    work: impl Fn(O) -> R + Sync,
    sink: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let state = Mutex::new(State {
        taken: 0,
        delivered: 0,
        opening: 0,
        waiting: BTreeMap::new(),
        sink,
        failure: None,
    });
    let room = Condvar::new();
    // One more thread takes the second step while the others wait for their parsers.
    let spare = usize::from(threads > 1 && at_once > 1);
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    let worker = || {
        let mut shared = lock();
        while shared.failure.is_none() && shared.taken < items.len() {
            if shared.taken >= shared.delivered + WINDOW || shared.opening == threads {
                shared = room.wait(shared).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            // The last items are shared out, since the work on one may be slow.
            let most = ((items.len() - shared.taken) / (4 * threads)).clamp(1, at_once);
            let (started, mut opened) = (Instant::now(), Vec::new());
            shared.opening += 1;
            while shared.taken < items.len().min(shared.delivered + WINDOW)
                && (opened.is_empty() || opened.len() < most && started.elapsed() < OPENING)
            {
                let index = shared.taken;
                shared.taken += 1;
                drop(shared);
                opened.push((index, open(&items[index])));
                shared = lock();
            }
            shared.opening -= 1;
            if spare > 0 {
                room.notify_one();
            }
            drop(shared);
            let results: Vec<(usize, R)> = opened.into_iter().map(|(index, it)| (index, work(it))).collect();
            shared = lock();
            let State { taken, delivered, waiting, sink, failure, .. } = &mut *shared;
            let was_full = *taken >= *delivered + WINDOW;
            waiting.extend(results);
            while let Some(next) = waiting.remove(delivered).filter(|_| failure.is_none()) {
                *failure = sink(next).err();
                *delivered += 1;
            }
            if was_full {
                room.notify_all();
            }
        }
        room.notify_all();
    };
    std::thread::scope(|scope| {
        for _ in 1..(threads + spare).min(items.len()) {
            scope.spawn(worker);
        }
        worker();
    });
    lock().failure.take().map_or(Ok(()), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_past_the_window() {
        let (items, mut seen): (Vec<usize>, Vec<usize>) = ((0..5 * WINDOW).collect(), Vec::new());
        let work = |&item: &usize| {
            if item % 300 == 0 {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            item
        };
        let keep = |item| {
            seen.push(item);
            Ok::<_, Infallible>(())
        };
        in_order(&items, 4, work, keep).unwrap();
        assert_eq!(seen, items);
    }

    #[test]
    fn no_more_items_are_opened_at_once_than_there_are_jobs() {
        let (items, mut seen): (Vec<usize>, Vec<usize>) = ((0..3 * WINDOW).collect(), Vec::new());
        let opening = std::sync::atomic::AtomicUsize::new(0);
        let open = |&item: &usize| {
            assert!(opening.fetch_add(1, std::sync::atomic::Ordering::SeqCst) < 2);
            std::thread::yield_now();
            opening.fetch_sub(1, std::sync::atomic::Ordering::SeqCst);
            item
        };
        let keep = |item| {
            seen.push(item);
            Ok::<_, Infallible>(())
        };
        opened_in_order(&items, 2, MOST_OPEN, open, |item| item, keep).unwrap();
        assert_eq!(seen, items);
    }

    #[test]
    fn a_failing_sink_ends_the_work() {
        let mut calls = 0;
        let refuse = |()| {
            calls += 1;
            Err("closed")
        };
        let error = in_order(&[0; 5 * WINDOW], 4, |_| (), refuse).unwrap_err();
        assert_eq!((error, calls), ("closed", 1));
    }
}
