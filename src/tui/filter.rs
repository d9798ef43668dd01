//! The words typed over a list, and the rows that hold them all, and none of those after a `!`.

use super::rows::{Passed, Rows, Slot};

#[derive(Default)]
pub struct Filter {
    pub text: String,
    /// What passed each shorter form of the text, in lower case. So a key that adds to the text
    /// searches only what was left, and one that takes from it searches nothing.
    steps: Vec<(String, Passed)>,
}

impl Filter {
    /// To be called when the rows are no longer the ones that were searched.
    pub fn forget(&mut self) {
        self.steps.clear();
    }

    /// The words that a row must hold.
    pub fn wanted(&self) -> impl Iterator<Item = &str> {
        self.text.split_whitespace().filter(|word| !word.starts_with('!'))
    }

    /// Those of `order` that pass.
    pub fn apply(&mut self, rows: &Rows, order: &[Slot]) -> Vec<Slot> {
        let text = self.wanted().collect::<Vec<_>>().join(" ").to_lowercase();
        self.steps.retain(|(shorter, _)| text.starts_with(shorter));
        let (known, mut passed) =
            self.steps.last().cloned().unwrap_or_else(|| (String::new(), rows.all_passed()));
        for word in text.split_whitespace().filter(|word| !known.contains(word)) {
            rows.narrow(&mut passed, word);
        }
        let mut visible: Vec<Slot> =
            order.iter().copied().filter(|slot| passed.has(*slot)).collect();
        let unwanted = self.text.split_whitespace().filter_map(|word| word.strip_prefix('!'));
        for word in unwanted.filter(|word| !word.is_empty()) {
            let mut holding = passed.clone();
            rows.narrow(&mut holding, &word.to_lowercase());
            visible.retain(|slot| !holding.has(*slot));
        }
        if text != known {
            self.steps.push((text, passed));
        }
        visible
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::item::{Item, Key};
    use crate::tui::state::State;

    #[test]
    fn any_typing_gives_what_a_plain_search_of_each_row_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut letter = || random.choice("aAbéÉ漢oler!  ".chars().collect::<Vec<_>>()).unwrap();
        let (mut rows, mut texts) = (Rows::default(), Vec::new());
        for number in 0..700 {
            let title: String = (0..number % 12).map(|_| letter()).collect();
            let state = if number % 5 < 2 { State::Role } else { State::Problem };
            let text = format!("{title} {number} {}", state.word()).to_lowercase();
            let slot = rows.push(Item::new(Key::Note(number.to_string()), state), &title, &[]);
            assert_eq!(rows.title(slot), title);
            texts.push((slot, text));
        }
        let mut filter = Filter::default();
        for _ in 0..500 {
            match letter() {
                _ if filter.text.chars().count() > 5 => filter.text.clear(),
                'a' | 'o' | '漢' => _ = filter.text.pop(),
                _ => filter.text.push(letter()),
            }
            let words = filter.text.to_lowercase();
            let holds = |text: &str| {
                words.split_whitespace().all(|word| match word.strip_prefix('!') {
                    Some(word) => word.is_empty() || !text.contains(word),
                    None => text.contains(word),
                })
            };
            let expected = texts.iter().filter(|(_, text)| holds(text)).map(|(slot, _)| *slot);
            assert_eq!(
                filter.apply(&rows, rows.order()),
                expected.collect::<Vec<_>>(),
                "{words:?}"
            );
        }
    }
}
