//! Advice is worded for the command line. On the screen it names the key that does the same.

use super::action::{Action, Scope};
use super::keymap::Keymap;
use crate::present::Doc;

pub fn with_keys(keymap: &Keymap, mut doc: Doc) -> Doc {
    doc.reword_advice(|advice| reworded(keymap, advice));
    doc
}

fn reworded(keymap: &Keymap, advice: &str) -> String {
    let mut pieces = advice.split("`custody ");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known =
            piece.split_once('`').and_then(|(command, rest)| Some((action(command)?, rest)));
        text += &match known {
            Some((action, rest)) => name(keymap, action) + rest,
            None => format!("`custody {piece}"),
        };
    }
    text
}

fn action(command: &str) -> Option<Action> {
    Some(match command {
        "accept" => Action::Accept,
        "add" => Action::Add,
        "correct" | "correct --cite" => Action::Correct,
        "diff" | "log --in-doubt" => Action::Sources,
        "drafts" => Action::Inbox,
        "embed" | "embed --fetch" => Action::Embed,
        "init" => Action::Init,
        "log" => Action::Records,
        "refusals" => Action::Activity,
        "repair" => Action::Repair,
        "repair --accept-loss" => Action::RepairWithLoss,
        "restore" => Action::Restore,
        "retire" => Action::Retire,
        "seal" => Action::Seal,
        "status" => Action::Overview,
        "verify" => Action::Verify,
        "withdraw" => Action::Withdraw,
        _ => return None,
    })
}

/// A key that means something else on other rows is named with the row that it needs.
fn name(keymap: &Keymap, action: Action) -> String {
    let (label, key) = (action.label(), keymap.hint(action));
    match (action, action.about().scope) {
        _ if key.is_empty() => format!("`{}{label}`", keymap.hint(Action::Palette)),
        (Action::Inbox | Action::Sources | Action::Records | Action::Activity, _) => {
            format!("the {action:?} tab (`{key}`)")
        }
        (_, Scope::Anywhere) => format!("{label} (`{key}`)"),
        (_, scope) => format!("{label} (`{key}` {})", scope.title().to_lowercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::present::Tone;

    #[test]
    fn only_advice_is_reworded_and_only_where_a_key_does_the_same() {
        let text = "`custody seal`, `custody accept`, `custody embed`, `custody demo`, `custody x";
        let mut doc = Doc::of(Tone::Plain, text);
        doc.line().advice(Tone::Dim, text);
        let doc = with_keys(&Keymap::load("default", None).unwrap(), doc);
        assert_eq!(doc.lines[0].text(), text);
        assert_eq!(
            doc.lines[1].text(),
            "seal (`S`), accept (`a` on a source), `:embed`, `custody demo`, `custody x"
        );
    }
}
