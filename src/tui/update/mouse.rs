//! Clicks and the wheel. Neither can confirm a write.

use crossterm::event::{Event, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use crate::present::QUIET;
use crate::tui::action::{Action, Scope};
use crate::tui::dialog::Dialog;
use crate::tui::model::Model;
use crate::tui::view::layout::{self, Layout};
use crate::tui::view::{hint_at, tab_at};

const WHEEL: isize = 3;

impl Model {
    pub(super) fn mouse(&mut self, mouse: MouseEvent) {
        let (at, layout) = (Position::new(mouse.column, mouse.row), Layout::of(self));
        match mouse.kind {
            MouseEventKind::ScrollDown => self.wheel(WHEEL, layout.list.contains(at)),
            MouseEventKind::ScrollUp => self.wheel(-WHEEL, layout.list.contains(at)),
            MouseEventKind::Down(MouseButton::Left) if layout.footer.contains(at) => {
                hint_at(self, at.x).into_iter().for_each(|chord| self.press_hint(chord.into()))
            }
            MouseEventKind::Down(MouseButton::Left) if self.dialogs.is_empty() => {
                self.click(at, layout)
            }
            _ => {}
        }
    }

    fn press_hint(&mut self, key: KeyEvent) {
        let means = |action, scope| self.keymap.action(key, &[scope]) == Some(action);
        let confirms = match self.dialogs.last() {
            Some(Dialog::Text { yes: Some(_), .. }) => means(Action::Confirm, Scope::Question),
            // No question follows this form.
            Some(Dialog::Form(form)) if form.task.action == Action::Reject => {
                !means(Action::Cancel, Scope::Typing) && !means(Action::EditField, Scope::Typing)
            }
            _ => false,
        };
        match confirms {
            true => self.say(QUIET, "Only a key confirms a write"),
            false => self.input(Event::Key(key)),
        }
    }

    fn wheel(&mut self, lines: isize, over_list: bool) {
        match self.dialogs.last_mut() {
            Some(Dialog::Text { pane, .. }) => pane.scroll(lines),
            Some(Dialog::Picker(picker)) => picker.step(lines.signum()),
            Some(Dialog::Checklist(list)) => list.step(lines.signum()),
            Some(Dialog::Lines(source)) => source.step(lines),
            Some(Dialog::Form(_)) => {}
            None if over_list => {
                self.trail.clear();
                self.list_mut().step(lines.signum());
            }
            None => self.pane.scroll(lines),
        }
    }

    fn click(&mut self, at: Position, layout: Layout) {
        self.touched = true;
        let (rows, text) = (layout::inside(layout.list), layout::inside(layout.detail));
        if layout.tabs.contains(at) {
            tab_at(self, at.x).into_iter().for_each(|tab| self.go(tab));
        } else if rows.contains(at) {
            let row = self.list().top + usize::from(at.y - rows.y);
            if row < self.list().len() {
                self.trail.clear();
                self.list_mut().cursor = row;
            }
        } else if text.contains(at) {
            let line = self.pane.lines.get(self.pane.top + usize::from(at.y - text.y));
            line.and_then(|line| line.link.clone()).into_iter().for_each(|link| self.follow(link));
        }
    }
}
