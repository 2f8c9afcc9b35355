//! Works through a stream on several threads, and delivers the results in the stream's order.
//!
//! Only a fixed number of results is in flight, so memory does not grow with the stream. The workers
//! are never joined: a consumer that stops early must not wait for a slow item or for more input.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

/// How far the other threads may run ahead of one that is held up by a slow item.
const ITEMS_PER_THREAD: usize = 64;

/// Takes a part of an item's result, and says whether more is wanted.
pub type Emit<'a, Part> = &'a mut dyn FnMut(Part) -> ControlFlow<()>;

enum Message<Part> {
    Early(Part),
    Last(Part),
}

/// Applies `work` to each item, on up to `threads` threads, each with its own clone of `work`.
///
/// `work` returns the item's result. It may first emit parts of one that is too long to hold.
/// `consume` gets them all, on this thread, until it breaks.
pub fn for_each<Item, Part>(
    mut items: impl Iterator<Item = Item> + Send + 'static,
    threads: usize,
    mut work: impl FnMut(Item, Emit<Part>) -> Part + Clone + Send + 'static,
    mut consume: impl FnMut(Part) -> ControlFlow<()>,
) -> ControlFlow<()>
where
    Item: Send + 'static,
    Part: Send + 'static,
{
    if threads == 1 {
        return items.try_for_each(|item| {
            let mut flow = ControlFlow::Continue(());
            let last = work(item, &mut |part| {
                flow = consume(part);
                flow
            });
            flow?;
            consume(last)
        });
    }
    let (promise, promised) = mpsc::sync_channel(threads * ITEMS_PER_THREAD);
    let dealer = thread::spawn(move || deal(items, threads, &work, &promise));
    // A channel that closes before its last message means that a worker panicked.
    for messages in promised {
        loop {
            match messages.recv().expect("a worker thread panicked") {
                Message::Early(part) => consume(part)?,
                Message::Last(part) => break consume(part)?,
            }
        }
    }
    dealer.join().expect("the reading thread panicked");
    ControlFlow::Continue(())
}

/// Hands out the items. Each gets a channel of its own, and those queue up in order in `promise`.
fn deal<Item: Send + 'static, Part: Send + 'static>(
    items: impl Iterator<Item = Item>,
    threads: usize,
    work: &(impl FnMut(Item, Emit<Part>) -> Part + Clone + Send + 'static),
    promise: &SyncSender<Receiver<Message<Part>>>,
) {
    let (assign, tasks) = mpsc::channel::<(Item, SyncSender<_>)>();
    let tasks = Arc::new(Mutex::new(tasks));
    for (index, item) in items.enumerate() {
        if index < threads {
            let (tasks, mut work) = (Arc::clone(&tasks), work.clone());
            let next_task = move || tasks.lock().ok()?.recv().ok();
            thread::spawn(move || {
                while let Some((item, reply)) = next_task() {
                    let last = work(item, &mut |part| match reply.send(Message::Early(part)) {
                        Ok(()) => ControlFlow::Continue(()),
                        Err(_) => ControlFlow::Break(()),
                    });
                    // Sending fails only if the consumer has stopped, and then nothing is lost.
                    let _ = reply.send(Message::Last(last));
                }
            });
        }
        let (reply, messages) = mpsc::sync_channel(1);
        if assign.send((item, reply)).is_err() || promise.send(messages).is_err() {
            break;
        }
    }
}
