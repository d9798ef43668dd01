//! The man page, in the roff of man(7), from the same definition as `--help`.

use std::fmt::Write;

use clap::{Arg, Command};

use super::help;

const ENVIRONMENT: [(&str, &str); 8] = [
    ("NO_COLOR", "Turns colour off"),
    ("VISUAL, EDITOR", "The editor that the TUI opens for long text"),
    ("XDG_CONFIG_HOME", "Its folder custody/ has your themes and keymaps"),
    ("XDG_STATE_HOME", "Its folder custody/ has receipts, their key, and the seals last seen"),
    ("XDG_CACHE_HOME", "Its folder custody/ has the sentence model"),
    ("CUSTODY_MODEL", "Another folder for the sentence model"),
    ("HF_ENDPOINT", "A mirror from which to fetch that model"),
    ("CUSTODY_SIGNING_KEY", "The SSH key that signs approvals"),
];

pub fn page() -> String {
    let cli = help::whole();
    let version = env!("CARGO_PKG_VERSION");
    // Options and paths must not be hyphenated, or spread to fill a line.
    let mut page = Page(format!(".TH CUSTODY 1 \"\" \"custody {version}\"\n.nh\n.ad l\n"));
    page.put(".SH NAME", &format!("custody - {}", help::about(&cli)));
    page.put(".SH SYNOPSIS", &usage(&cli));
    page.put(".SH DESCRIPTION", help::WITHOUT_COMMAND);
    page.put(
        ".PP",
        "An id may be shortened to a unique prefix. A path is relative to the working folder.",
    );
    page.heading(".SH", "OPTIONS");
    cli.get_arguments().for_each(|argument| page.argument(argument));
    for (title, commands) in help::groups(&cli) {
        page.heading(".SH", &title.to_uppercase());
        commands.into_iter().for_each(|command| page.command(command));
    }
    page.heading(".SH", "EXIT STATUS");
    (0..).zip(help::EXITS).for_each(|(code, meaning)| page.term(&code.to_string(), meaning));
    page.heading(".SH", "ENVIRONMENT");
    ENVIRONMENT.iter().for_each(|(name, meaning)| page.term(name, meaning));
    page.0
}

fn usage(command: &Command) -> String {
    command.clone().render_usage().to_string().replacen("Usage: ", "", 1)
}

struct Page(String);

impl Page {
    /// Some roff of ours, and then a line of text.
    fn put(&mut self, roff: &str, text: &str) {
        _ = writeln!(self.0, "{roff}\n{}", escaped(text));
    }

    fn heading(&mut self, level: &str, title: &str) {
        _ = writeln!(self.0, "{level} {}", escaped(title));
    }

    fn term(&mut self, term: &str, meaning: &str) {
        self.put(&format!(".TP\n\\fB{}\\fR", escaped(term)), meaning);
    }

    fn command(&mut self, command: &Command) {
        self.heading(".SS", &usage(command));
        self.put(".PP", &format!("{}.", help::about(command)));
        help::own_arguments(command).for_each(|argument| self.argument(argument));
        self.put(".PP\nExample:\n.RS\n.nf", &help::example_of(command));
        self.0.push_str(".fi\n.RE\n");
    }

    fn argument(&mut self, argument: &Arg) {
        let term = match argument.get_short().zip(argument.get_long()) {
            Some((short, _)) => format!("-{short}, {argument}"),
            None => argument.to_string(),
        };
        let mut meaning = argument.get_help().map(ToString::to_string).unwrap_or_default();
        if argument.get_action().takes_values() {
            let values = argument.get_possible_values();
            let values = Vec::from_iter(values.iter().map(|value| value.get_name()));
            if !values.is_empty() {
                meaning += &format!(" [possible values: {}]", values.join(", "));
            }
            if let [default] = argument.get_default_values() {
                meaning += &format!(" [default: {}]", default.display());
            }
        }
        self.term(&term, &meaning);
    }
}

/// One line of ASCII that roff prints as `text`. Left alone, it would take a leading dot for a
/// request, and print typographer's forms of what a shell needs plain.
fn escaped(text: &str) -> String {
    let mut roff = String::from(if text.starts_with('.') { r"\&" } else { "" });
    for c in text.chars() {
        match c {
            '\\' => roff.push_str(r"\e"),
            '-' => roff.push_str(r"\-"),
            '\'' => roff.push_str(r"\(aq"),
            '"' => roff.push_str(r"\(dq"),
            '`' => roff.push_str(r"\(ga"),
            '~' => roff.push_str(r"\(ti"),
            '^' => roff.push_str(r"\(ha"),
            ' '..='~' => roff.push(c),
            _ if c.is_whitespace() => roff.push(' '),
            _ => _ = write!(roff, "\\[u{:04X}]", u32::from(c)),
        }
    }
    roff
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_a_request_or_an_escape() {
        assert_eq!(escaped(".so a\\fB\n'--x' …"), r"\&.so a\efB \(aq\-\-x\(aq \[u2026]");
        assert!(page().is_ascii());
    }

    #[test]
    #[ignore = "needs groff"]
    fn groff_prints_every_command_option_and_example_without_a_warning() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, page()).unwrap();
        let options = ["-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=300n"];
        let output = std::process::Command::new("groff").args(options).arg(file.path()).output();
        let output = output.unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        let printed = String::from_utf8(output.stdout).unwrap();
        for command in help::whole().get_subcommands() {
            let start = printed.find(&format!("\n   custody {command} ")).unwrap();
            let (section, rest) = printed[start..].split_once("Example:").unwrap();
            assert_eq!(rest.trim().lines().next().unwrap(), help::example_of(command));
            assert!(section.contains(&help::about(command)), "{command}");
            for argument in help::own_arguments(command) {
                let flag = argument.get_long().map(|long| format!("--{long}")).unwrap_or_default();
                let help = argument.get_help().unwrap().to_string();
                assert!(section.contains(&flag) && section.contains(&help), "{help}");
            }
        }
    }
}
