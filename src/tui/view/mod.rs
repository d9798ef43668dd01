//! Drawing the model. Only the rows in sight are built, so a list's length costs nothing.

mod ascii;
mod bars;
mod canvas;
mod dialog;
pub mod layout;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub use ascii::to_ascii;
pub use bars::tab_at;

use super::help;
use super::item::Item;
use super::model::{Dialog, Model, Tab, Yes};
use super::theme::Part;
use crate::present::{self, Line, Tone};
use crate::store::text::count;
use canvas::Canvas;
use layout::{Layout, inside};

pub fn view(model: &Model) -> Buffer {
    let mut buffer = Buffer::empty(model.area);
    buffer.set_style(model.area, model.theme().base());
    let (mut canvas, layout) =
        (Canvas { buffer: &mut buffer, theme: model.theme() }, Layout::of(model));
    // Before there is an archive, there is nothing to show behind the question.
    if !matches!(model.dialogs.first(), Some(Dialog::Text { yes: Some(Yes::Init), .. })) {
        bars::banner(&mut canvas, layout.banner, model);
        bars::tabs(&mut canvas, layout.tabs, model);
        list(&mut canvas, layout.list, model);
        detail(&mut canvas, layout.detail, model);
    }
    if let Some(top) = model.dialogs.last() {
        canvas.fade(layout.list.union(layout.detail));
        dialog::draw(&mut canvas, model, top);
    }
    bars::footer(&mut canvas, layout.footer, model);
    buffer
}

fn list(canvas: &mut Canvas<'_>, area: Rect, model: &Model) {
    let (list, room) = (model.list(), inside(area));
    let mut title = Line::default();
    match model.tab {
        _ if model.filtering || !list.filter().is_empty() => title
            .add(Tone::Link, "/ ")
            .add(Tone::Strong, list.filter())
            .add(Tone::Link, if model.filtering { "▏" } else { "" }),
        Tab::Inbox => title.plain("Pending"),
        Tab::Sources => title.plain("Alerts first"),
        Tab::Records | Tab::Activity => title.plain("Newest first"),
        Tab::Contract => title.plain("Problems, checks and rules"),
    };
    let mut place = Line::default();
    if !list.marks.is_empty() {
        place.add(Tone::Warn, format_args!("{} marked", list.marks.len())).dim(" · ");
    }
    if list.len() > 0 {
        place.dim(format_args!("{} of {}", list.cursor + 1, list.len()));
    }
    canvas.frame(area, &title, &place, model.trail.is_empty() && model.dialogs.is_empty());
    if list.len() == 0 {
        return canvas.lines(room, &help::empty(model).wrapped(room.width.into()));
    }
    let rows = || list.rows_from(list.top).take(room.height.into());
    let word_width = rows().map(|(item, _)| item.state.word().len()).max().unwrap_or_default();
    for ((at, (item, title)), line) in (list.top..).zip(rows()).zip(room.rows()) {
        let (selected, marked) = (at == list.cursor, list.marks.contains(&item.key));
        if selected {
            canvas.point_at(line);
        }
        canvas.line(line, &row(item, title, marked, word_width, line.width.into(), model));
    }
    canvas.scrollbar(area, list.top, list.len());
}

fn row(
    item: &Item,
    title: &str,
    marked: bool,
    word_width: usize,
    width: usize,
    model: &Model,
) -> Line {
    let age = item
        .at
        .map(|at| present::age(at, model.now))
        .unwrap_or_else(|| item.state.note().to_owned());
    let mut line = Line::default();
    line.add(
        Tone::Warn,
        match marked {
            true => "■ ",
            false if model.list().marks.is_empty() => " ",
            false => "  ",
        },
    );
    let (badge, word) = item.state.look();
    line.badge(badge, format_args!("{word:word_width$} "));
    let room = width.saturating_sub(if age.is_empty() { 0 } else { age.len() + 1 });

    line.add(
        if item.state.has_ended() { Tone::Dim } else { Tone::Plain },
        shortened(item, title, room.saturating_sub(line.width())),
    );
    line.truncate(room);
    if !age.is_empty() {
        line.column(width.saturating_sub(age.len())).dim(age);
    }
    line
}

/// A path that is too long loses its start rather than its file name.
fn shortened(item: &Item, title: &str, width: usize) -> String {
    let excess = title.chars().count().saturating_sub(width);
    match item.key {
        super::item::Key::Source(_) if excess > 0 => {
            format!("…{}", title.chars().skip(excess + 1).collect::<String>())
        }
        _ => title.replace('\n', " "),
    }
}

fn detail(canvas: &mut Canvas<'_>, area: Rect, model: &Model) {
    let (pane, room) = (&model.pane, inside(area));
    let mut title = Line::default();
    if !model.trail.is_empty() {
        title.add(Tone::Link, "‹ ");
    }
    title.plain(model.page().map_or("", |page| &page.title));
    let mut more = Line::default();
    let below = pane.lines.len().saturating_sub(pane.top + usize::from(room.height));
    if below > 0 {
        let key = model.keymap.hint(super::action::Action::ScrollDown);
        more.dim(format_args!("{} · ", count(below, "more line"))).add(Tone::Link, key);
    }
    canvas.frame(
        area,
        &title,
        &more,
        (!model.trail.is_empty() || model.zoomed) && model.dialogs.is_empty(),
    );
    if model.is_reading() {
        return canvas.lines(room, &present::Doc::of(Tone::Dim, "Reading…").lines);
    }
    canvas.pane(area, pane);
    let chosen = pane.link().and_then(|(line, _)| room.rows().nth(line.checked_sub(pane.top)?));
    if let Some(line) = chosen {
        canvas.glyph(line.x - 2, line.y, "▸", Part::Accent);
    }
}
