//! Many calls at once, on threads that live only as long as the batch. No pool outlives a call,
//! so a forked process inherits none.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use crate::compact::{Mode, compact};
use crate::error::Error;
use crate::fit::Outcome;
use crate::options::Options;
use crate::rank::Wording;

/// Compacts each input for its query on up to `threads` threads, and keeps their order.
///
/// # Errors
/// When an input is past the size limit.
pub fn compact_many(
    calls: &[(&[u8], Wording<'_>)],
    options: &Options,
    threads: usize,
) -> Result<Vec<Outcome>, Error> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(&(input, query)) = calls.get(index) else { return done };
            done.push((index, compact(input, query, Mode::Auto, options)));
        }
    };
    let mut done = thread::scope(|scope| {
        // A thread that cannot be started leaves its work to the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads.min(calls.len())).filter_map(spawn).collect();
        let mut done = work();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        done
    });
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}
