//! Reads what the inputs of a run are compared with: earlier versions, and dumps of a cluster.

use rustc_hash::FxHashSet;

use super::Engine;
use super::run::{conclude, survey};
use crate::engine::{Earlier, Named, Outcome, Outside};
use crate::inputs::reader::{Reading, broken};
use crate::inputs::search::{self, Base, Search};
use crate::model::input::{Entry, Gap, Naming, Reach, Scope, Verdict};
use crate::model::{Cause, parallel};
use crate::{FORMATS, Input};

#[derive(Debug, thiserror::Error)]
enum Uncompared {
    #[error("its earlier version cannot be read: {0}")]
    Base(Cause),
    #[error("a plan holds its own before and after, so it cannot be an earlier version or a dump")]
    Plan,
    #[error("this is no dump of a cluster; make one with `kubectl get ... --show-managed-fields -o json`")]
    NoDump,
}

/// A file of an earlier version.
enum Old {
    Read(Entry),
    /// The name of one that has not changed.
    Same(String),
}

impl Engine {
    /// The dumps, and the verdicts on those that are none.
    pub(super) fn read_live(&self, dumps: Vec<Input>) -> (Earlier, Vec<Entry>) {
        let (mut live, mut gaps) = (Vec::new(), Vec::new());
        if dumps.is_empty() {
            return (Earlier::default(), gaps);
        }
        let (config, wanted) = (&self.config, &self.wanted_of_earlier);
        let run = Reading { config, wanted, has_locks: self.inner.catalog.has_locks, are_dumps: true };
        // The format of dumps is asked first, which spares the others a search through a large file.
        let readers: Vec<_> = FORMATS.iter().rev().map(|reader| reader(&run)).collect();
        for entry in parallel::map(dumps, |dump| search::verdict(dump, &readers)) {
            let verdict = match entry.verdict {
                Verdict::Input(input) if input.reach() == Reach::WholeChange => broken(Uncompared::Plan),
                Verdict::Input(input) => match input.remarks(&[]).errors.pop() {
                    Some(cause) => broken(cause),
                    None => {
                        live.push(Named { name: entry.name, input });
                        continue;
                    }
                },
                Verdict::NotChecked(Gap::Broken(cause)) => broken(cause),
                _ => broken(Uncompared::NoDump),
            };
            gaps.push(Entry { verdict, ..entry });
        }
        let names: Vec<_> = live.iter().map(|dump| dump.name.as_str()).collect();
        let cluster = readers.iter().find_map(|reader| reader.cluster(&names).transpose());
        let cluster = cluster.transpose().unwrap_or_else(|cause| {
            let name = live.last().map(|dump| dump.name.clone()).unwrap_or_default();
            gaps.push(Entry { name, naming: Naming::Lasting, scope: Scope::AllRules, verdict: broken(cause) });
            None
        });
        (Earlier { live, cluster, ..Earlier::default() }, gaps)
    }

    /// Reads `named`, which are of `base`, under the names that they would have today. Files that are the same
    /// today are not parsed twice: their names are added to `unchanged`.
    pub(super) fn read_base(
        &self,
        base: &Base,
        named: Vec<Input>,
        today: &Search,
        unchanged: &mut Vec<String>,
    ) -> Vec<Entry> {
        let config = base.config(&self.config);
        let mut readers = self.readers(&config, &self.wanted_of_earlier);
        let mut search = Search::new(&config, self.inner.catalog.has_locks);
        let is_one_file = matches!(&named[..], [only] if only.must_be_an_input());
        let mut files = search.expand(named, &readers);
        for old in files.iter_mut().filter(|_| !is_one_file && !self.config.exclude.is_empty()) {
            if today.excludes(&base.current_path(&old.file.path)) {
                old.file.scope = Scope::LockedRules;
            }
        }
        survey(&files, &mut readers);
        files.retain(|old| old.file.scope == Scope::AllRules || self.inner.catalog.has_locks);
        let read = parallel::map(files, |old| {
            let stands_alone = !is_one_file && !readers.iter().any(|reader| reader.gathers(&old.file));
            if stands_alone && base.is_same_today(&old.file) {
                Old::Same(old.file.name())
            } else {
                Old::Read(search::verdict(old, &readers))
            }
        });
        let (mut entries, mut same) = (Vec::new(), Vec::new());
        for old in read {
            match old {
                Old::Read(entry) => entries.push(entry),
                Old::Same(name) => same.push(name),
            }
        }
        unchanged.extend(same.iter().map(|name| base.current_name(name, &config, &self.config)));
        entries.extend(conclude(&mut search, &readers));
        let is_related = |entry: &&Entry| !matches!(entry.verdict, Verdict::Unrelated(_));
        let related = entries.iter().filter(is_related).map(|entry| &entry.name);
        let names: Vec<_> = related.chain(&same).map(String::as_str).collect();
        entries.extend(search.empty_directories(&names));
        for entry in &mut entries {
            let unread = match &entry.verdict {
                Verdict::Input(input) if input.reach() != Reach::WholeChange => input.remarks(&[]).errors.pop(),
                Verdict::Input(_) if is_one_file => Some(Uncompared::Plan.into()),
                _ => None,
            };
            let worded = |cause| Uncompared::Base(base.name_in_message(&entry.name, cause));
            entry.verdict = match (std::mem::replace(&mut entry.verdict, Verdict::Unrelated(None)), unread) {
                (_, Some(cause)) | (Verdict::NotChecked(Gap::Broken(cause)), _) => broken(worded(cause)),
                (Verdict::NotChecked(Gap::Unrendered(cause, _)), _) => {
                    Verdict::NotChecked(Gap::Unrendered(worded(cause).into(), Vec::new()))
                }
                (verdict, None) => verdict,
            };
            entry.name = base.current_name(&entry.name, &config, &self.config);
        }
        entries
    }

    /// Reads both versions of what changed outside the run. What is wrong with those is not this run's to report.
    pub(super) fn read_outside(&self, base: &Base, inputs: &[Input], today: &Search, outside: &mut Outside) {
        let mut readers = self.readers(&self.config, &self.wanted_of_earlier);
        let [mut current, earlier] = base.changed_outside(inputs, &readers);
        current.retain(|input| !today.excludes(&input.file.path));
        survey(&current, &mut readers);
        let mut entries = parallel::map(current, |input| search::verdict(input, &readers));
        entries.extend(readers.iter().flat_map(|reader| reader.conclude()));
        outside.current.extend(entries.iter().filter_map(to_pair));
        outside.earlier.extend(self.read_base(base, earlier, today, &mut Vec::new()).iter().filter_map(to_pair));
    }
}

/// The input of `entry`, if it is one that has versions.
pub fn to_pair(entry: &Entry) -> Option<Named> {
    match &entry.verdict {
        Verdict::Input(input) if input.reach() != Reach::WholeChange => {
            Some(Named { name: entry.name.clone(), input: input.clone() })
        }
        _ => None,
    }
}

/// The earlier versions to compare with. Those that cannot be read go to `gaps`.
pub fn comparable(base: Vec<Entry>, current: &[Outcome], gaps: &mut Vec<Entry>) -> Vec<Named> {
    // What a file that is not checked holds is not known to be removed, and its own error says enough.
    let unchecked: FxHashSet<_> = current.iter().filter_map(Outcome::was_not_read).collect();
    let mut earlier = Vec::new();
    for entry in base.into_iter().filter(|entry| !unchecked.contains(entry.name.as_str())) {
        earlier.extend(to_pair(&entry));
        if matches!(entry.verdict, Verdict::NotChecked(_)) {
            gaps.push(entry);
        }
    }
    earlier
}
