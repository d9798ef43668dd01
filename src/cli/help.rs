//! The definition of the command line, with its help grouped by task.

use std::ffi::OsString;
use std::fmt::Write;

use anstyle::Style;
use clap::{Arg, Command, CommandFactory};

use super::{Cli, GROUPS};

pub const WITHOUT_COMMAND: &str =
    "With no command it opens the TUI, or prints the status if there is no terminal.";
pub const EXITS: [&str; 3] = ["fine", "a finding or a refusal", "wrong usage, or it could not run"];

const HEADING: Style = Style::new().bold().underline();
const NAME: Style = Style::new().bold();

/// The text that ends a command's help.
pub fn example(arguments: &str) -> String {
    format!("{HEADING}Example:{HEADING:#}\n  custody {arguments}")
}

pub fn example_of(command: &Command) -> String {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    help.lines().last().unwrap_or_default().trim().to_owned()
}

pub fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

/// The definition with every command's arguments, which parsing works out only for the one used.
pub fn whole() -> Command {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    cli
}

/// A command's arguments, less those that all have.
pub fn own_arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|it| !it.is_global_set() && it.get_id() != "help")
}

/// Each heading, with the commands under it.
pub fn groups(cli: &Command) -> impl Iterator<Item = (&'static str, Vec<&Command>)> {
    GROUPS.iter().map(|(title, has)| {
        (*title, cli.get_subcommands().filter(|command| has(command.get_name())).collect())
    })
}

pub fn command(arguments: &[OsString]) -> Command {
    let cli = Cli::command();
    // Only someone who asks for help pays for laying it out.
    if !arguments.iter().any(|argument| matches!(argument.to_str(), Some("help" | "--help" | "-h")))
    {
        return cli;
    }
    let mut text = format!("{{about}}.\n{WITHOUT_COMMAND}\n\n{{usage-heading}} {{usage}}\n");
    for (title, commands) in groups(&cli) {
        _ = writeln!(text, "\n{HEADING}{title}:{HEADING:#}");
        for command in commands {
            let about = about(command);
            let first_sentence = about.split(". ").next().unwrap_or_default();
            _ = writeln!(text, "  {NAME}{:<13}{NAME:#}{first_sentence}", command.get_name());
        }
    }
    _ = writeln!(text, "\n{HEADING}Options:{HEADING:#}\n{{options}}\n\n{HEADING}Exit:{HEADING:#}");
    for (code, meaning) in EXITS.iter().enumerate() {
        _ = writeln!(text, "  {NAME}{code}{NAME:#}  {meaning}");
    }
    cli.help_template(text + "\n`custody COMMAND --help` has a command's options, and an example.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses_and_fits_a_narrow_terminal() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let example = example_of(command);
            assert!(example.len() <= 78, "wrapped, it cannot be pasted: {example}");
            let words = shlex::split(&example).unwrap().into_iter().take_while(|word| word != ">");
            let matches = Cli::command().try_get_matches_from(words).unwrap();
            assert_eq!(matches.subcommand_name(), Some(command.get_name()));
        }
    }

    #[test]
    fn no_group_of_arguments_lends_a_command_its_own_description() {
        let abouts = |cli: Command| Vec::from_iter(cli.get_subcommands().map(about));
        assert_eq!(abouts(whole()), abouts(Cli::command()));
    }

    #[test]
    fn every_argument_is_explained() {
        for command in whole().get_subcommands() {
            for argument in own_arguments(command) {
                assert!(argument.get_help().is_some(), "{} of {command}", argument.get_id());
            }
        }
    }

    #[test]
    fn the_overview_lists_every_command_within_80_columns() {
        let help = command(&["-h".into()]).term_width(80).render_help().to_string();
        assert_eq!(help.lines().find(|line| line.chars().count() > 80), None);
        for command in Cli::command().get_subcommands() {
            assert!(help.contains(&format!("\n  {command} ")), "{command}");
        }
    }
}
