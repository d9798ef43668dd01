//! Keys in dialogs, and the replies that open and close them.

use crossterm::event::{KeyCode, KeyEvent};

use crate::present::{self, GOOD, QUIET};
use crate::tui::action::{Action, Scope};
use crate::tui::form::Form;
use crate::tui::item::{Item, Key};
use crate::tui::model::{Dialog, Effect, Model, Reply, Tab, Waiting, Yes};
use crate::tui::pane::Pane;
use crate::tui::picker::{Picker, Purpose};
use crate::tui::state::State;
use crate::tui::task::Task;

/// How far a page key moves in a picker.
const PAGE: isize = 10;

impl Model {
    /// The dialog on top is taken off the stack, and put back if it stays open.
    pub(super) fn dialog_key(&mut self, key: KeyEvent) {
        match self.dialogs.pop() {
            Some(Dialog::Text { title, pane, yes }) => self.text_key(title, pane, yes, key),
            Some(Dialog::Form(form)) => self.form_key(form, key),
            Some(Dialog::Picker(picker)) => self.picker_key(picker, key),
            None => {}
        }
    }

    fn text_key(&mut self, title: String, mut pane: Pane, yes: Option<Yes>, key: KeyEvent) {
        let action = self
            .keymap
            .action(key, &[Scope::Question, Scope::Moving])
            .or_else(|| self.keymap.action(key, &[Scope::Anywhere]));
        let lines = match (action, &yes) {
            (Some(Action::Confirm), Some(_)) => {
                return yes.into_iter().for_each(|yes| self.confirm(&title, yes));
            }
            (Some(Action::Decline | Action::Back | Action::Quit), Some(Yes::Init)) => {
                return self.effects.push(Effect::Quit);
            }
            (Some(Action::Decline | Action::Back | Action::Quit), _)
            | (Some(Action::Follow | Action::Help), None) => return,
            (Some(Action::Down), _) => 1,
            (Some(Action::Up), _) => -1,
            (Some(Action::PageDown | Action::ScrollDown | Action::Mark), _) => pane.half_page(),
            (Some(Action::PageUp | Action::ScrollUp), _) => -pane.half_page(),
            (Some(Action::First), _) => isize::MIN,
            (Some(Action::Last), _) => isize::MAX,
            _ => 0,
        };
        pane.scroll(lines);
        self.dialogs.push(Dialog::Text { title, pane, yes });
    }

    fn confirm(&mut self, title: &str, yes: Yes) {
        match yes {
            Yes::Init => self.start(Task::new(Action::Init)),
            Yes::Commit(offer) => {
                self.waiting = Some(Waiting::Task(title.trim_end_matches('?').to_owned(), None));
                self.effects.push(Effect::Commit(offer));
            }
        }
    }

    fn form_key(&mut self, mut form: Box<Form>, key: KeyEvent) {
        match (self.keymap.action(key, &[Scope::Typing]), key.code) {
            (Some(Action::Cancel), _) => {
                self.stashed = Some(form)
                    .filter(|form| form.fields.iter().any(|field| field.is_changed()))
                    .or(self.stashed.take());
                return;
            }
            (Some(Action::Save), _) => form.submit().into_iter().for_each(|task| self.start(task)),
            (None, KeyCode::Enter) if form.is_at_end() => {
                form.submit().into_iter().for_each(|task| self.start(task))
            }
            (Some(Action::NextField), _) | (None, KeyCode::Enter) => form.step(1),
            (Some(Action::PreviousField), _) => form.step(-1),
            (Some(Action::NewLine), _) => form.field().area.insert_newline(),
            (Some(Action::ClearField), _) => form.field().set(""),
            (Some(Action::EditField), _) => {
                self.effects.push(Effect::EditText(form.field().text()))
            }
            _ => form.type_key(key, self.rows_of(key).signum()),
        }
        self.dialogs.push(Dialog::Form(form));
    }

    /// How far a key moves up or down while typing.
    fn rows_of(&self, key: KeyEvent) -> isize {
        match self.keymap.move_while_typing(key) {
            Some(Action::Down) => 1,
            Some(Action::Up) => -1,
            Some(Action::PageDown) => PAGE,
            Some(Action::PageUp) => -PAGE,
            _ => 0,
        }
    }

    fn picker_key(&mut self, mut picker: Box<Picker>, key: KeyEvent) {
        match (self.keymap.action(key, &[Scope::Typing]), key.code, self.rows_of(key)) {
            (Some(Action::Cancel), ..) => return,
            (Some(Action::Save), ..) | (_, KeyCode::Enter, _) if !picker.chosen().is_empty() => {
                return self.choose(*picker);
            }
            (Some(Action::NextField), ..) => picker.toggle_mark(),
            (Some(Action::PreviousField), ..) => picker.step(-1),
            (Some(Action::ClearField), ..) => {
                picker.query.set("");
                picker.rematch();
            }
            (Some(_), ..) | (_, KeyCode::Enter, _) => {}
            (None, _, 0) => {
                if picker.query.area.input(key) {
                    picker.rematch();
                }
            }
            (None, _, rows) => picker.step(rows),
        }
        self.dialogs.push(Dialog::Picker(picker));
    }

    fn choose(&mut self, picker: Picker) {
        let chosen = picker.chosen();
        let mut names = chosen.iter().map(|at| picker.choices[*at].name.clone());
        match &picker.purpose {
            Purpose::Palette(actions) => chosen.iter().for_each(|at| self.perform(actions[*at])),
            Purpose::Successor(task) => self.ask(Task { successor: names.next(), ..task.clone() }),
            Purpose::Files => {
                self.start(Task {
                    values: names.map(|name| (String::new(), name)).collect(),
                    ..Task::new(Action::Add)
                });
                // It stays beneath the question, so that a no does not lose the marks.
                self.dialogs.push(Dialog::Picker(Box::new(picker)));
            }
        }
    }

    pub(super) fn reply(&mut self, reply: Reply) {
        self.waiting = None;
        match reply {
            // A rejection writes nothing to the ledger, so its form is confirmation enough.
            Reply::Offer(title, _, offer) if offer.task.action == Action::Reject => {
                self.confirm(&title, Yes::Commit(offer))
            }
            Reply::Offer(title, doc, offer) => {
                self.dialogs.push(Dialog::Text {
                    title: format!("{title}?"),
                    pane: Pane::new(doc),
                    yes: Some(Yes::Commit(offer)),
                });
            }
            Reply::Done(message, settled, made) => {
                self.dialogs.clear();
                self.list_mut().settle(&settled);
                if made.is_some() {
                    self.go(Tab::Records);
                    self.list_mut().set_filter(String::new());
                }
                self.wanted = made;
                self.toast = None;
                if !message.is_empty() {
                    self.say(GOOD, message);
                }
                self.effects.push(Effect::Refresh);
            }
            Reply::Page(page) => {
                self.dialogs.clear();
                self.visit(
                    Item::new(Key::Note(page.title.clone()), State::Unlisted).with_page(*page),
                );
            }
            Reply::Files(files) if files.is_empty() => self.say(
                QUIET,
                "There is no unregistered file. Put one in this folder, and it will be offered",
            ),
            Reply::Files(files) => self.dialogs.push(Dialog::Picker(Box::new(Picker::new(
                "Register sources",
                Purpose::Files,
                files,
            )))),
            Reply::Form(form) => {
                self.typed_ahead.clear();
                self.dialogs.push(Dialog::Form(form));
            }
            Reply::Initialised => {
                self.say(GOOD, "The contract is in mica.yaml and memory/");
                self.effects.push(Effect::Refresh);
                if self.status.is_none() {
                    self.go(Tab::Sources);
                    self.start(Task::new(Action::Add));
                }
            }
            Reply::Failed(error) => {
                // Keys typed ahead were meant for a screen that did not come.
                self.typed_ahead.clear();
                let doc = present::error(&error);
                match self.dialogs.last_mut() {
                    Some(Dialog::Form(form)) => form.error = Some(doc),
                    _ => {
                        let title =
                            if error.refused { "Refused" } else { "That did not work" }.to_owned();
                        self.dialogs.push(Dialog::Text { title, pane: Pane::new(doc), yes: None });
                    }
                }
            }
        }
    }
}
