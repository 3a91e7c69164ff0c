//! Works through a list on several threads, and hands on the results in the list's order.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, PoisonError};

/// How far the threads may run ahead of a slow item. It bounds the results held in memory.
const WINDOW: usize = 256;

struct State<R, S> {
    taken: usize,
    delivered: usize,
    waiting: BTreeMap<usize, R>,
    sink: S,
    failure: Option<io::Error>,
}

/// As many as were asked for, or else one for each core.
pub(crate) fn threads(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
}

/// Stops at the first error of `sink`.
pub(crate) fn in_order<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    sink: impl FnMut(R) -> io::Result<()> + Send,
) -> io::Result<()> {
    let state = Mutex::new(State { taken: 0, delivered: 0, waiting: BTreeMap::new(), sink, failure: None });
    let room = Condvar::new();
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    let worker = || {
        let mut shared = lock();
        while shared.failure.is_none() && shared.taken < items.len() {
            if shared.taken >= shared.delivered + WINDOW {
                shared = room.wait(shared).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let index = shared.taken;
            shared.taken += 1;
            drop(shared);
            let result = work(&items[index]);
            shared = lock();
            let State { taken, delivered, waiting, sink, failure } = &mut *shared;
            let was_full = *taken >= *delivered + WINDOW;
            waiting.insert(index, result);
            while let Some(next) = waiting.remove(delivered).filter(|_| failure.is_none()) {
                *failure = sink(next).err();
                *delivered += 1;
            }
            if was_full {
                room.notify_all();
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(items.len()) {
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
            Ok(())
        };
        in_order(&items, 4, work, keep).unwrap();
        assert_eq!(seen, items);
    }

    #[test]
    fn a_failing_sink_ends_the_work() {
        let mut calls = 0;
        let refuse = |()| {
            calls += 1;
            Err(io::ErrorKind::BrokenPipe.into())
        };
        let error = in_order(&[0; 5 * WINDOW], 4, |_| (), refuse).unwrap_err();
        assert_eq!((error.kind(), calls), (io::ErrorKind::BrokenPipe, 1));
    }
}
