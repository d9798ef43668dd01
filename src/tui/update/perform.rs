//! What each action does.

use crate::present::{self, DOUBT, GOOD, Link, QUIET};
use crate::tui::action::{ACTIONS, Action, Scope};
use crate::tui::form::Form;
use crate::tui::help;
use crate::tui::item::{Item, Key};
use crate::tui::model::{Dialog, Effect, Model, Tab, Waiting};
use crate::tui::pane::Pane;
use crate::tui::picker::{Choice, Picker, Purpose};
use crate::tui::rows::Slot;
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::tui::view::layout::{self, Layout};

/// How many records the picker of a successor offers, newest first.
const SUCCESSORS: usize = 5000;

impl Model {
    pub(super) fn perform(&mut self, action: Action) {
        let page = layout::inside(Layout::of(self).list).height.max(self.area.height / 2) as isize;
        let tab = |step: usize| Tab::ALL[(self.tab as usize + step) % Tab::ALL.len()];
        match action {
            Action::Down => self.step(1),
            Action::Up => self.step(-1),
            Action::PageDown => self.step(page),
            Action::PageUp => self.step(-page),
            Action::First => self.step(isize::MIN),
            Action::Last => self.step(isize::MAX),
            Action::ScrollDown => self.pane.scroll(self.pane.half_page()),
            Action::ScrollUp => self.pane.scroll(-self.pane.half_page()),
            Action::NextLink => self.pane.step_link(1),
            Action::PreviousLink => self.pane.step_link(-1),
            Action::Follow => self
                .pane
                .link()
                .map(|(_, link)| link.clone())
                .into_iter()
                .for_each(|link| self.follow(link)),
            Action::Back => self.back(),
            Action::Inbox => self.go(Tab::Inbox),
            Action::Sources => self.go(Tab::Sources),
            Action::Records => self.go(Tab::Records),
            Action::Contract => self.go(Tab::Contract),
            Action::Activity => self.go(Tab::Activity),
            Action::NextTab => self.go(tab(1)),
            Action::PreviousTab => self.go(tab(Tab::ALL.len() - 1)),
            Action::Filter => {
                self.go(self.tab);
                self.filtering = true;
            }
            Action::Mark => {
                self.list_mut().toggle_mark();
                self.step(1);
            }
            Action::MarkAll => self.list_mut().toggle_all(),
            Action::Zoom => self.zoomed = !self.zoomed,
            Action::Raw => {
                self.raw = !self.raw;
                self.page.take().into_iter().for_each(|(key, page)| self.show(key, page));
            }
            Action::Copy => self.copy(),
            Action::Edit => match self.page().and_then(|page| page.file.clone()) {
                Some((file, line)) => self.effects.push(Effect::EditFile(file, line)),
                None => self.say(
                    QUIET,
                    "There is no file to edit here. A record is corrected, never edited",
                ),
            },
            Action::Theme => {
                self.themes.rotate_left(1);
                self.say(
                    QUIET,
                    format!("Theme {}; config.toml can make it the usual one", self.theme().name),
                );
            }
            Action::Help => {
                let pane = Pane::new(help::keys(&self.keymap, self.scope()));
                self.dialogs.push(Dialog::Text { title: "Keys".to_owned(), pane, yes: None });
            }
            Action::Palette => self.open_palette(),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => self.effects.push(Effect::Quit),
            _ => self.begin(action),
        }
    }

    /// Moves in the list. Where a link or a report has taken the list's place, that scrolls.
    pub(super) fn step(&mut self, rows: isize) {
        match self.zoomed || !self.trail.is_empty() {
            true if rows.unsigned_abs() == 1 && self.page().is_some_and(|page| page.is_list) => {
                self.pane.step_link(rows)
            }
            true => self.pane.scroll(rows),
            false => self.list_mut().step(rows),
        }
    }

    pub(super) fn go(&mut self, tab: Tab) {
        (self.tab, self.zoomed, self.filtering) = (tab, false, false);
        self.trail.clear();
    }

    fn back(&mut self) {
        match self.trail.pop() {
            Some(_) => {}
            None if self.zoomed => self.zoomed = false,
            None if !self.list().marks.is_empty() => self.list_mut().marks.clear(),
            None => self.list_mut().set_filter(String::new()),
        }
    }

    pub(super) fn follow(&mut self, link: Link) {
        let key = match link {
            Link::Record(id) => Key::Record(id),
            Link::Source(path) => Key::Source(path),
            Link::Invariant(id) => Key::Note(id),
        };
        let listed =
            self.lists.iter().flat_map(|list| list.all().items()).find(|item| item.key == key);
        match listed.cloned() {
            Some(item) => self.visit(item),
            None if matches!(key, Key::Note(_)) => self.say(
                QUIET,
                format!("{} is a check of custody's own, and not in the contract", key.name()),
            ),
            None => self.visit(Item::new(key, State::Unlisted)),
        }
    }

    fn copy(&mut self) {
        let text = self
            .page()
            .and_then(|page| page.copy.clone())
            .or_else(|| Some(self.in_view()?.key.name().to_owned()));
        if let Some(text) = text {
            self.say(GOOD, format!("Sent to the terminal's clipboard: {text}"));
            self.effects.push(Effect::Copy(text));
        }
    }

    fn open_palette(&mut self) {
        let listed = |scope: Scope| {
            ACTIONS
                .iter()
                .filter(move |about| about.scope == scope && about.action != Action::Palette)
        };
        let elsewhere = [Scope::Draft, Scope::Source, Scope::Record, Scope::Refusal]
            .into_iter()
            .filter(|scope| *scope != self.scope());
        let own = Some(self.scope()).filter(|scope| *scope != Scope::Anywhere);
        let actions: Vec<_> = own
            .into_iter()
            .chain([Scope::Anywhere])
            .chain(elsewhere)
            .chain([Scope::Moving])
            .flat_map(listed)
            .collect();
        let choices = actions.iter().map(|about| Choice {
            name: about.action.label(),
            detail: about.help.to_owned(),
            note: self.keymap.hint(about.action),
        });
        let purpose = Purpose::Palette(actions.iter().map(|about| about.action).collect());
        self.dialogs.push(Dialog::Picker(Box::new(Picker::new(
            "Commands",
            purpose,
            choices.collect(),
        ))));
    }

    /// Starts an action on the archive: on the marked rows of its kind, or else on the one in view.
    fn begin(&mut self, action: Action) {
        let scope = action.about().scope;
        if scope != Scope::Anywhere && scope != self.scope() {
            return self.say(
                QUIET,
                format!("{}: this works {}", action.label(), scope.title().to_lowercase()),
            );
        }
        if let Some(problem) = self
            .status
            .as_ref()
            .and_then(|status| status.problems.first())
            .filter(|_| self.summary.read_only && action.writes())
        {
            let mut doc = present::Doc::of(
                present::Tone::Strong,
                "Nothing is written until the contract is whole.",
            );
            doc.gap();
            doc.problem(problem);
            self.typed_ahead.clear();
            return self.dialogs.push(Dialog::Text {
                title: "Refused: the archive is read-only".to_owned(),
                pane: Pane::new(doc),
                yes: None,
            });
        }
        let takes_many = !matches!(
            action,
            Action::Correct | Action::Supersede | Action::Cite | Action::Rerun | Action::Receipt
        );
        let marks = &self.list().marks;
        let marked = self.list().all().items().filter(|item| {
            takes_many
                && self.trail.is_empty()
                && item.key.scope() == scope
                && marks.contains(&item.key)
        });
        let mut items: Vec<&Item> = marked.collect();
        if items.is_empty()
            && (scope != Scope::Anywhere
                || (action == Action::New && self.scope() == Scope::Source))
        {
            items.extend(self.in_view());
        }
        let targets = items.iter().map(|item| (item.key.clone(), item.state.shown()));
        let task = Task { targets: targets.collect(), ..Task::new(action) };
        let in_conflict = self.status.as_ref().is_some_and(|status| !status.problems.is_empty());
        match action {
            Action::Supersede => self.pick_successor(task),
            // Accepting what matches is how competing revisions are settled.
            Action::Accept
                if !in_conflict && items.iter().all(|item| item.state.shown().is_none()) =>
            {
                self.say(QUIET, "Only a drifted source has a revision to accept")
            }
            _ => self.ask(task),
        }
    }

    fn pick_successor(&mut self, task: Task) {
        let records = self.lists[Tab::Records as usize].all();
        let others = records.order().iter().filter(|slot| {
            let item = records.item(**slot);
            !item.state.has_ended() && task.targets.iter().all(|(key, _)| *key != item.key)
        });
        let choice = |slot: &Slot| Choice {
            name: records.item(*slot).key.name().to_owned(),
            detail: records.title(*slot).to_owned(),
            note: String::new(),
        };
        match others.take(SUCCESSORS).map(choice).collect::<Vec<_>>() {
            none if none.is_empty() => self.say(DOUBT, "Write the record that replaces it first"),
            choices => self.dialogs.push(Dialog::Picker(Box::new(Picker::new(
                "Which record replaces it?",
                Purpose::Successor(task),
                choices,
            )))),
        }
    }

    /// Opens a task's form, or starts it if it has none.
    pub(super) fn ask(&mut self, task: Task) {
        let stashed = self.stashed.take_if(|form| form.task == task);
        match stashed.or_else(|| {
            Form::of(&task, self.page().and_then(|page| page.story.as_ref())).map(Box::new)
        }) {
            Some(form) => self.dialogs.push(Dialog::Form(form)),
            None if task.action == Action::Correct => {
                self.say(DOUBT, "This record cannot be corrected from here")
            }
            None => self.start(task),
        }
    }

    pub(super) fn start(&mut self, task: Task) {
        self.waiting = Some(Waiting::Task(task.title(), None));
        self.effects.push(task.command_line().map_or(Effect::Do(task), Effect::Command));
    }
}

impl Action {
    /// Whether it writes to the ledger or the Inbox.
    fn writes(self) -> bool {
        let reads = matches!(self, Self::Cite | Self::Gate | Self::Rerun | Self::FalsePositive);
        let anywhere = matches!(
            self,
            Self::New | Self::Add | Self::Seal | Self::Repair | Self::RepairWithLoss | Self::Run
        );
        anywhere || (self.about().scope != Scope::Anywhere && !reads)
    }
}

impl Task {
    /// The arguments of the command that does it, for the tasks that need the terminal to themselves.
    fn command_line(&self) -> Option<Vec<String>> {
        let words = |text: &str| shlex::split(text).unwrap_or_else(|| vec![text.to_owned()]);
        let each = |flag: &'static str, label| {
            self.lines(label).map(move |line| format!("--{flag}={line}"))
        };
        let (command, arguments) = match self.action {
            Action::Rerun => ("rerun", [vec!["--".to_owned()], self.names()].concat()),
            Action::Setup => ("setup", words(&self.value("Hosts:").replace(',', " "))),
            Action::Embed => ("embed", vec!["--fetch".to_owned()]),
            Action::Run => {
                let flags = [format!("--summary={}", self.value("Summary:"))]
                    .into_iter()
                    .chain(each("output", "Outputs:"))
                    .chain(each("check", "Checks:"));
                (
                    "run",
                    flags.chain(["--".to_owned()]).chain(words(self.value("Command:"))).collect(),
                )
            }
            _ => return None,
        };
        Some([vec![command.to_owned()], arguments].concat())
    }
}
