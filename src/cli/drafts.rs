//! Proposing, and a person's answer to it.

use std::io;

use super::help::example;
use super::ui::{Outcome, Ui, Yes};
use crate::archive::{Request, Target};
use crate::ingest::draft::SIZE_LIMIT;
use crate::ingest::{Cite, Proposal};
use crate::present;
use crate::store::error::Doing;
use crate::store::root::read_at_most;
use crate::store::{Digest, Error, Result, Root};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a draft, for a person to approve
    #[command(after_help = example("propose --summary 'The period is 2.01 s' --cite runs/period.csv:4-5"))]
    Propose(Content),
    /// Write a record at once, as your own
    #[command(after_help = example("record --kind decision --summary 'Keep swings under 10 degrees'"))]
    Record {
        #[command(flatten)]
        content: Content,
        #[command(flatten)]
        yes: Yes,
    },
    /// List the pending drafts
    #[command(after_help = example("drafts"))]
    Drafts,
    /// Commit drafts to the ledger
    #[command(after_help = example("approve ingest_6c6e"))]
    Approve {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
        /// Refuse unless the draft has this digest
        #[arg(long, value_name = "DIGEST")]
        sha256: Option<Digest>,
        /// Write nothing, and issue the one-time receipt with which the agent commits the draft
        #[arg(long)]
        receipt_only: bool,
        #[command(flatten)]
        yes: Yes,
    },
    /// Set drafts aside, and keep them
    #[command(after_help = example("reject ingest_6c6e --reason 'It cites the wrong run'"))]
    Reject {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
        /// Why. The agent can read it
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: String,
        #[command(flatten)]
        yes: Yes,
    },
}

#[derive(clap::Args)]
pub struct Content {
    /// A JSON file with a record, or with {record, source_registrations}; - is stdin
    #[arg(required_unless_present = "summary", conflicts_with_all = ["summary", "kind"])]
    file: Option<String>,
    /// What the record says
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    summary: Option<String>,
    #[command(flatten)]
    details: Details,
}

/// What any command that makes a record can be told beside its summary.
#[derive(clap::Args)]
pub struct Details {
    /// observation (the default), claim, decision, negative_result, protocol, …
    #[arg(long)]
    kind: Option<String>,
    /// Lines that support it. A file that is no source yet becomes one
    #[arg(long, value_name = "PATH:A-B")]
    cite: Vec<String>,
    /// A record that it rests on
    #[arg(long, value_name = "ID")]
    rests_on: Vec<String>,
    /// Who writes it; agent-cli unless given
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The writer's session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// A further value of the payload
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn cites(ui: &Ui, root: &Root, typed: &[String]) -> Result<Vec<Cite>> {
    typed.iter().map(|cite| Cite::parse(cite, |path| ui.path(root, path))).collect()
}

impl Details {
    pub fn proposal(self, ui: &Ui, root: &Root, summary: &str) -> Result<Proposal> {
        let proposal = Proposal::new(self.kind.as_deref().unwrap_or("observation"), summary);
        self.add_to(proposal, ui, root)
    }

    fn add_to(self, mut proposal: Proposal, ui: &Ui, root: &Root) -> Result<Proposal> {
        self.set.iter().try_for_each(|assignment| proposal.set(assignment))?;
        self.rests_on.iter().for_each(|id| proposal.rest_on(id));
        Ok(Proposal {
            cites: cites(ui, root, &self.cite)?,
            agent: self.agent,
            session: self.session,
            ..proposal
        })
    }
}

impl Content {
    fn proposal(self, ui: &Ui, root: &Root) -> Result<Proposal> {
        let Some(file) = &self.file else {
            return self.details.proposal(ui, root, &self.summary.unwrap_or_default());
        };
        // UTF-16 and indentation make a file larger than its draft.
        let limit = 8 * SIZE_LIMIT as u64;
        let (name, bytes) = match file.as_str() {
            "-" => ("stdin", read_at_most(io::stdin(), 0, limit)),
            name => (
                name,
                std::fs::File::open(ui.folder.join(name))
                    .and_then(|file| read_at_most(file, 0, limit)),
            ),
        };
        let proposal = Proposal::from_file(name, &bytes.doing(format_args!("read {name}"))?)?;
        self.details.add_to(proposal, ui, root)
    }
}

impl Command {
    pub fn run(self, ui: &Ui) -> Outcome {
        let mut archive = ui.archive()?;
        match self {
            Self::Propose(content) => {
                let proposed = archive.propose(&content.proposal(ui, &archive.root)?)?;
                ui.reply(&proposed, || present::draft::proposed(&proposed))
                    .map(|_| proposed.error.is_none())
            }
            Self::Record { content, yes } => {
                let request = Request::Record(content.proposal(ui, &archive.root)?);
                ui.write(&mut archive, &request, yes)
            }
            Self::Drafts => {
                let (pending, broken) = archive
                    .read(|snapshot| Ok((snapshot.inbox()?, snapshot.drafts()?.1.clone())))?;
                let mut aside = present::Doc::default();
                broken.iter().for_each(|problem| aside.problem(problem));
                ui.aside(&aside);
                ui.reply(&pending, || present::draft::list(&pending, archive.now()))
            }
            Self::Approve { ids, sha256: Some(_), .. } if ids.len() > 1 => Err(Error::usage(
                "--sha256 pins one draft, and several are named",
                "approve them one at a time",
            )),
            Self::Approve { ids, sha256, receipt_only: true, yes } => {
                super::agents::issue_receipt(ui, &mut archive, ids, sha256, yes)
            }
            Self::Approve { ids, sha256, yes, .. } => {
                let drafts = ids.into_iter().map(|name| Target { name, shown: sha256 }).collect();
                ui.write(&mut archive, &Request::Approve(drafts), yes)
            }
            Self::Reject { ids, reason, yes } => {
                ui.write(&mut archive, &Request::Reject { drafts: ids, reason }, yes)
            }
        }
    }
}
