//! `verify`: the status from the files alone.

use super::status::Inputs;
use super::{Archive, Progress, Rules, Status, heads, notices};
use crate::ingest::draft;
use crate::integrity::{Scan, Watched};
use crate::ledger::{Ledger, Memory, Revision, Subject};
use crate::store::{Digest, Problem, Result, layout};

impl Archive {
    /// Each `checkpoint` seal is required to be there.
    pub fn verify(&self, checkpoint: &[Digest], progress: Progress<'_>) -> Result<Status> {
        let (root, env, now) = (&self.root, &self.env, self.now());
        let recalled = &heads::recall(root, env);
        let lock = self.lock_if_writable()?;
        let beside = || {
            let rules = Rules::load(root, now);
            (lock.as_ref().map(|_| rules.settings.kept(root).listed()), rules)
        };
        let ((memory, damaged_lines), (kept, rules)) = rayon::join(|| Memory::load(root), beside);
        drop(lock);

        let ledger = &Ledger::new(&memory)?;
        let (surveyed, repeats) = rayon::join(|| memory.survey(), || memory.repeats());
        let ((mut survey, sources), repeated) = (surveyed?, notices::repeated(&repeats));
        survey.problems.extend(damaged_lines);
        for seal in checkpoint {
            survey
                .problems
                .extend(ledger.seal(&Subject::seal(*seal))?.is_none().then(|| unreached(seal)));
        }
        let unseen = |Revision { path, sha256 }| Watched { path, sha256, seen: None };
        let sources: Vec<Watched> = sources.into_iter().map(unseen).collect();
        let probes = Scan { root, kept: kept.as_ref(), progress }.run(&sources);
        let states =
            sources.iter().zip(&probes).map(|(source, probe)| (&source.path, &probe.state));
        let (rules, drafts) = (&rules, &draft::pending(root, ledger)?);
        let mut status =
            Inputs { root, env, rules, ledger, recalled, drafts, survey }.status(states)?;
        status.notices.extend(repeated);
        // Freeing millions of small values would take a good part of the whole run.
        rayon::spawn(move || drop((memory, sources)));
        Ok(status)
    }
}

fn unreached(checkpoint: &Digest) -> Problem {
    let message = format!("the ledger does not reach the checkpoint {}", checkpoint.short());
    let hint = "pull the commits that hold it; if none does, the ledger's end was cut off";
    Problem::new(layout::SEALS, 1, message, hint)
}
