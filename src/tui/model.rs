//! The state of the screen, the messages that change it, and the effects that it asks for.

use std::collections::VecDeque;
use std::sync::Arc;

use crossterm::event::Event;
use jiff::Timestamp;
use ratatui::layout::Rect;

use super::action::Scope;
use super::form::Form;
use super::item::{Item, Key, Page};
use super::keymap::Keymap;
use super::list::List;
use super::pane::Pane;
use super::picker::{Choice, Picker};
use super::rows::Rows;
use super::task::Task;
use super::theme::Theme;
use crate::archive::{Request, Status};
use crate::ledger::compose::Seed;
use crate::present::{Doc, Line};
use crate::store::{Digest, Error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Inbox,
    Sources,
    Records,
    Contract,
    Activity,
}

impl Tab {
    pub const ALL: [Self; 5] =
        [Self::Inbox, Self::Sources, Self::Records, Self::Contract, Self::Activity];
}

/// How far the screen can be believed.
#[derive(Debug, Clone, PartialEq)]
pub enum Freshness {
    Loading,
    /// How many sources have been read, of how many.
    Scanning(u64, u64),
    Live,
    Polling,
    /// The archive could not be read, so what is shown is old.
    Blind(String),
}

/// A write that has been shown, and waits for a yes.
#[derive(Debug, Clone)]
pub struct Offer {
    pub task: Task,
    pub request: Request,
    pub seed: Seed,
    pub digest: Digest,
    /// Signing may ask for a passphrase, and so needs the terminal.
    pub signed: bool,
}

/// What came of a task.
pub enum Reply {
    /// A question, with what a yes would write.
    Offer(String, Doc, Box<Offer>),
    /// It was done to these rows. A record that it made is worth looking at.
    Done(String, Vec<Key>, Option<Key>),
    Page(Box<Page>),
    Files(Vec<Choice>),
    /// The task needs more from the person.
    Form(Box<Form>),
    /// The folder has become an archive.
    Initialised,
    Failed(Error),
}

pub enum Msg {
    Input(Event),
    Status(Arc<Status>, Summary),
    Rows(Tab, Rows),
    Freshness(Freshness),
    /// Something in the archive has changed, so the page in view may be out of date.
    Changed,
    Page(Key, Box<Page>),
    Progress(u64, u64),
    /// How many texts have a vector, of how many, until the search tables are up to date.
    Embedding(Option<(u64, u64)>),
    Reply(Reply),
    /// The text of a field, back from the editor.
    Edited(String),
    Quit,
}

/// What the banner says beside the status.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    pub name: String,
    /// Writes are refused.
    pub read_only: bool,
    pub notify: bool,
}

pub enum Effect {
    Read(Key),
    Do(Task),
    Commit(Box<Offer>),
    /// Leaves the screen to run one of our own commands, which needs the terminal.
    Command(Vec<String>),
    EditFile(String, u32),
    EditText(String),
    Copy(String),
    Notify(String),
    /// Starts watching, or looks again at once.
    Refresh,
    Suspend,
    Quit,
}

pub enum Dialog {
    /// Something to read, and what a yes would do, if anything.
    Text {
        title: String,
        pane: Pane,
        yes: Option<Yes>,
    },
    Form(Box<Form>),
    Picker(Box<Picker>),
}

pub enum Yes {
    Commit(Box<Offer>),
    /// Make this folder an archive. A no quits.
    Init,
}

/// What is being waited for. Keys typed meanwhile are kept, and take effect afterwards.
#[derive(Debug, Clone, PartialEq)]
pub enum Waiting {
    /// A task, by its title, and how far it is.
    Task(String, Option<(u64, u64)>),
    /// The page that the first kept key needs.
    Page,
}

pub struct Model {
    pub area: Rect,
    pub now: Timestamp,
    pub keymap: Keymap,
    /// The first is in use.
    pub themes: Vec<Theme>,
    pub summary: Summary,
    pub status: Option<Arc<Status>>,
    pub freshness: Freshness,
    pub embedding: Option<(u64, u64)>,
    pub tab: Tab,
    /// Until a key is pressed, the screen opens where the work is.
    pub touched: bool,
    pub lists: [List; 5],
    pub filtering: bool,
    /// The links that were followed from the selected row.
    pub trail: Vec<Item>,
    /// The key in view, and its page once that has been read.
    pub page: Option<(Key, Option<Arc<Page>>)>,
    pub pane: Pane,
    pub raw: bool,
    pub zoomed: bool,
    pub dialogs: Vec<Dialog>,
    /// The last form that was closed with text in it.
    pub stashed: Option<Box<Form>>,
    /// A row to select as soon as it is listed.
    pub wanted: Option<Key>,
    pub toast: Option<Line>,
    pub waiting: Option<Waiting>,
    pub typed_ahead: VecDeque<Event>,
    pub effects: Vec<Effect>,
}

impl Model {
    pub fn new(
        name: String,
        area: Rect,
        now: Timestamp,
        keymap: Keymap,
        themes: Vec<Theme>,
    ) -> Self {
        Self {
            area,
            now,
            keymap,
            themes,
            summary: Summary { name, ..Summary::default() },
            status: None,
            freshness: Freshness::Loading,
            embedding: None,
            tab: Tab::Inbox,
            touched: false,
            lists: Default::default(),
            filtering: false,
            trail: Vec::new(),
            page: None,
            pane: Pane::default(),
            raw: false,
            zoomed: false,
            dialogs: Vec::new(),
            stashed: None,
            wanted: None,
            toast: None,
            waiting: None,
            typed_ahead: VecDeque::new(),
            effects: Vec::new(),
        }
    }

    pub fn theme(&self) -> &Theme {
        &self.themes[0]
    }

    pub fn list(&self) -> &List {
        &self.lists[self.tab as usize]
    }

    pub fn list_mut(&mut self) -> &mut List {
        &mut self.lists[self.tab as usize]
    }

    /// The item that the detail shows, and that actions apply to.
    pub fn in_view(&self) -> Option<&Item> {
        self.trail.last().or_else(|| self.list().selected())
    }

    pub fn scope(&self) -> Scope {
        self.in_view().map_or(Scope::Anywhere, |item| item.key.scope())
    }

    pub fn page(&self) -> Option<&Page> {
        self.page.as_ref()?.1.as_deref()
    }

    /// Whether the archive has been read and hashed.
    pub fn is_fresh(&self) -> bool {
        matches!(self.freshness, Freshness::Live | Freshness::Polling)
    }

    pub fn is_reading(&self) -> bool {
        matches!(self.page, Some((_, None)))
    }
}
