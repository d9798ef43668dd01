//! Preparing items on one thread while a database takes them in on another.

use std::sync::mpsc;
use std::thread;

use crate::store::Result;

/// How many items may wait, which bounds memory.
const WAITING: usize = 4;

/// Hands each item to `take`, in order. A second thread is worth its start only for `many`.
pub(super) fn for_each<T: Send>(
    mut items: impl Iterator<Item = T> + Send,
    many: bool,
    take: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    if !many {
        return items.try_for_each(take);
    }
    thread::scope(|scope| {
        let (sender, ready) = mpsc::sync_channel(WAITING);
        scope.spawn(move || items.try_for_each(|item| sender.send(item).ok()));
        ready.into_iter().try_for_each(take)
    })
}
