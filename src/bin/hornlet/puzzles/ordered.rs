//! Maps a stream on several threads, and gives the results in the stream's order.
//!
//! Only a fixed number of items is in flight, so memory does not grow with the stream. The threads
//! are never joined: a consumer that stops early must not wait for a slow item or for more input.

use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

/// How far the other threads may run ahead of one that is held up by a slow item.
const ITEMS_PER_THREAD: usize = 64;

/// Applies `work` to each item, on up to `threads` threads, each with its own clone of `work`.
pub fn map<Item, Output>(
    items: impl Iterator<Item = Item> + Send + 'static,
    threads: usize,
    work: impl FnMut(Item) -> Output + Clone + Send + 'static,
) -> Box<dyn Iterator<Item = Output>>
where
    Item: Send + 'static,
    Output: Send + 'static,
{
    if threads == 1 {
        return Box::new(items.map(work));
    }
    // Each item gets a channel of its own for its result, and those queue up in order.
    let (promise, promised) = mpsc::sync_channel(threads * ITEMS_PER_THREAD);
    let dealer = thread::spawn(move || {
        let (assign, tasks) = mpsc::channel::<(Item, SyncSender<Output>)>();
        let tasks = Arc::new(Mutex::new(tasks));
        for (index, item) in items.enumerate() {
            if index < threads {
                let (tasks, mut work) = (Arc::clone(&tasks), work.clone());
                let next_task = move || tasks.lock().ok()?.recv().ok();
                thread::spawn(move || {
                    while let Some((item, reply)) = next_task() {
                        // Nobody listens if the consumer has stopped.
                        let _ = reply.send(work(item));
                    }
                });
            }
            let (reply, result) = mpsc::sync_channel(1);
            if assign.send((item, reply)).is_err() || promise.send(result).is_err() {
                break;
            }
        }
    });
    // A thread that panicked must not pass for the end of the stream.
    let mut dealer = Some(dealer);
    Box::new(std::iter::from_fn(move || match promised.recv() {
        Ok(result) => Some(result.recv().expect("a worker thread panicked")),
        Err(_) => {
            dealer.take()?.join().expect("the reading thread panicked");
            None
        }
    }))
}
