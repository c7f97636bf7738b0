//! A spooled file seen as one slice, without its pages piling up in this process.

#![allow(unsafe_code, reason = "mapping a file")]

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use memmap2::Mmap;

/// No pass over the text touches more than some 20 MB in this time.
const EVICT_EVERY: Duration = Duration::from_millis(1);
/// A multiple of every vector's width.
const STRETCH: usize = 8 << 20;

thread_local! {
    /// The files that this thread has mapped.
    static MAPS: RefCell<Vec<Weak<Mmap>>> = const { RefCell::new(Vec::new()) };
}

/// Divides a pass over `length` bytes into stretches, and evicts this thread's maps between them.
/// On a busy machine the evicting thread can be late, and the quickest passes would get far ahead.
pub fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(STRETCH).map(move |start| {
        passed(start.saturating_sub(1)..start);
        start..length.min(start + STRETCH)
    })
}

/// The same for a pass that takes its own steps, each from where the last one ended.
#[inline]
pub fn passed(step: Range<usize>) {
    #[cold]
    fn evict_all() {
        MAPS.with_borrow(|maps| maps.iter().filter_map(Weak::upgrade).for_each(|map| evict(&map)));
    }
    if step.start / STRETCH != step.end / STRETCH {
        evict_all();
    }
}

/// While this lives, a thread hands its pages back to the kernel's cache. So every stage works on
/// a plain slice, for streams as for strings.
pub struct Mapped {
    map: Arc<Mmap>,
    evictor: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Mapped {
    /// Maps an unnamed temporary file, taking its only handle.
    #[allow(clippy::needless_pass_by_value, reason = "ownership rules out later writes")]
    pub(super) fn new(file: File) -> io::Result<Self> {
        // SAFETY: the file has no name and no other handle, so nothing can change it.
        let map = Arc::new(unsafe { Mmap::map(&file) }?);
        MAPS.with_borrow_mut(|maps| {
            maps.retain(|map| map.strong_count() > 0);
            maps.push(Arc::downgrade(&map));
        });
        let (stop, stopped) = mpsc::channel();
        let pages = Arc::clone(&map);
        let thread = thread::Builder::new().name("snugjson-evict".into()).spawn(move || {
            while stopped.recv_timeout(EVICT_EVERY) == Err(RecvTimeoutError::Timeout) {
                evict(&pages);
            }
        })?;
        Ok(Self { map, evictor: Some((stop, thread)) })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.evictor.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}

#[cfg(unix)]
fn evict(map: &Mmap) {
    // SAFETY: the mapping is shared and read-only, so an evicted page reads back the same.
    // A refusal costs memory, not correctness.
    drop(unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) });
}

/// Windows trims a process's clean mapped pages by itself.
#[cfg(not(unix))]
fn evict(_: &Mmap) {}
