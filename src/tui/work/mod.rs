//! The threads that read and write the archive, each with a connection of its own, so that a long
//! hash, a large diff and a slow write never wait for each other.

mod librarian;
mod lists;
mod monitor;
mod overview;
mod pages;

mod reports;
mod tasks;

use std::sync::mpsc::{self, Sender};
use std::thread;

pub use tasks::commit;

use super::item::Key;
use super::model::{Msg, Offer, Reply};
use super::task::Task;
use crate::archive::Archive;
use crate::integrity::watch::{Nudge, Watcher};

enum Job {
    Task(Task),
    Commit(Box<Offer>),
}

pub struct Workers {
    reads: Sender<Key>,
    jobs: Sender<Job>,
    nudge: Nudge,
}

impl Workers {
    /// Nothing is read before the first [`Workers::refresh`], so a folder that is no archive is left alone.
    pub fn start(archive: &Archive, poll: bool, messages: &Sender<Msg>) -> Self {
        let own = || (Archive::at(archive.root.clone(), archive.env.clone()), messages.clone());
        let (watcher, nudge) = Watcher::new(archive.root.clone(), poll);
        let ((librarian, calls), (indexing, progress)) = (mpsc::channel(), own());
        thread::spawn(move || librarian::run(indexing, &calls, &progress));
        let (watching, news) = own();
        thread::spawn(move || monitor::run(watching, watcher, &news, &librarian));

        let ((reads, keys), (mut reading, pages)) = (mpsc::channel::<Key>(), own());
        thread::spawn(move || {
            // Only the newest request is still wanted.
            while let Ok(key) = keys.recv().map(|first| keys.try_iter().last().unwrap_or(first)) {
                let page = Box::new(pages::read(&mut reading, &key));
                _ = pages.send(Msg::Page(key, page));
            }
        });

        let ((jobs, queue), (mut writing, replies)) = (mpsc::channel(), own());
        let judged = messages.clone();
        writing.on_judged = Box::new(tasks::throttled(move |done, total| {
            _ = judged.send(Msg::Progress(done, total))
        }));
        thread::spawn(move || {
            for job in queue {
                let progress =
                    tasks::throttled(|done, total| _ = replies.send(Msg::Progress(done, total)));
                let reply = match job {
                    Job::Task(task) => tasks::run(&mut writing, &task, &progress),
                    Job::Commit(offer) => commit(&mut writing, &offer),
                };
                _ = replies.send(Msg::Reply(reply.unwrap_or_else(Reply::Failed)));
            }
        });
        Self { reads, jobs, nudge }
    }

    pub fn refresh(&self) {
        self.nudge.send();
    }

    pub fn read(&self, key: Key) {
        _ = self.reads.send(key);
    }

    pub fn start_task(&self, task: Task) {
        _ = self.jobs.send(Job::Task(task));
    }

    pub fn commit(&self, offer: Box<Offer>) {
        _ = self.jobs.send(Job::Commit(offer));
    }
}
