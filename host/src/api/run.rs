//! Takes the inputs of one run through the search and the readers, and hands them to the engine.

use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;

use super::Engine;
use crate::engine::{Earlier, Goal, Named, Outcome, Run};
use crate::inputs::reader::{Reader, Reading, broken};
use crate::inputs::search::{self, Base, Role, Search};
use crate::inputs::text::change::Resolution;
use crate::model::input::{Entry, Gap, Reach, Scope, Verdict, Wanted};
use crate::model::{Cause, parallel};
use crate::{Config, FORMATS, Input, Report};

type Readers<'a> = Vec<Box<dyn Reader + 'a>>;

#[derive(Debug, thiserror::Error)]
enum Uncompared {
    #[error("its earlier version cannot be read: {0}")]
    Base(Cause),
    #[error("a plan holds its own before and after, so it cannot be an earlier version or a dump")]
    Plan,
    #[error("this is no dump of a cluster; make one with `kubectl get ... -o json`")]
    NoDump,
}

impl Engine {
    pub(super) fn readers<'a>(&self, config: &'a Config, wanted: &'a Wanted) -> Readers<'a> {
        let run = Reading { config, wanted, has_locks: self.inner.has_locks() };
        FORMATS.iter().map(|reader| reader(&run)).collect()
    }

    pub(super) fn run(
        &self,
        inputs: Vec<Input>,
        goal: Goal,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> (Report, Resolution) {
        let bases: Vec<_> = inputs.iter().filter_map(Base::of).collect();
        let (dumps, mut inputs): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|input| input.role == Role::Live);
        inputs.retain(|input| input.role == Role::Current);
        let mut search = Search::new(&self.config, self.inner.has_locks());
        let (live, mut gaps) = self.read_live(dumps);
        let base_entries: Vec<_> = bases.iter().flat_map(|base| self.read_base(base, &inputs, &search)).collect();

        let mut readers = self.readers(&self.config, &self.inner.wanted);
        let mut inputs = survey(inputs, &mut search, &mut readers);
        // An excluded stack still has a say in whether a module that it shares is fixed.
        if goal == Goal::Report && !self.inner.has_locks() {
            inputs.retain(|input| input.file.scope == Scope::AllRules);
        }
        let (mut run, done, total) =
            (Run::new(&self.inner, goal, Earlier { base: None, live }), AtomicUsize::new(0), inputs.len());
        progress(0, total);
        let mut outcomes = parallel::map(inputs, |input| {
            let outcome = run.read(search::verdict(input, &readers));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            outcome
        });
        outcomes.extend(parallel::map(conclude(&mut search, &readers), |entry| run.read(entry)));

        if !bases.is_empty() {
            run.earlier.base = Some(comparable(base_entries, &outcomes, &mut gaps));
        }
        let mut accounted: Vec<_> = outcomes.iter().filter_map(Outcome::accounts_for).collect();
        accounted.extend(run.earlier.base.iter().flatten().map(|earlier| earlier.name.as_str()));
        gaps.extend(search.without_input(&accounted));
        outcomes.extend(gaps.into_iter().map(|entry| run.read(entry)));

        let (report, standing) = run.finish(outcomes);
        let mut resolution = Resolution::default();
        if goal == Goal::Fix {
            readers.iter().for_each(|reader| reader.fix(&standing, &report, &mut resolution));
        }
        (report, resolution)
    }

    /// The dumps, and the verdicts on those that are none.
    fn read_live(&self, dumps: Vec<Input>) -> (Vec<Named>, Vec<Entry>) {
        let (mut live, mut gaps) = (Vec::new(), Vec::new());
        if dumps.is_empty() {
            return (live, gaps);
        }
        let readers = self.readers(&self.config, &self.wanted_of_earlier);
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
        (live, gaps)
    }

    /// The earlier versions of `inputs`, under the names that they would have today.
    fn read_base(&self, base: &Base, inputs: &[Input], today: &Search) -> Vec<Entry> {
        let config = base.config(&self.config);
        let mut readers = self.readers(&config, &self.wanted_of_earlier);
        let mut search = Search::new(&config, self.inner.has_locks());
        let named = base.inputs(inputs);
        let is_one_file = matches!(&named[..], [only] if only.must_be_an_input());
        let mut files = survey(named, &mut search, &mut readers);
        if !self.inner.has_locks() && !is_one_file {
            files
                .retain(|old| old.file.scope == Scope::AllRules && !today.excludes(&base.current_path(&old.file.path)));
        }
        let mut entries = parallel::map(files, |input| search::verdict(input, &readers));
        entries.extend(conclude(&mut search, &readers));
        let names: Vec<_> = entries
            .iter()
            .filter(|entry| !matches!(entry.verdict, Verdict::Unrelated(_)))
            .map(|entry| entry.name.as_str())
            .collect();
        entries.extend(search.empty_directories(&names));
        for entry in &mut entries {
            let unread = match &mut entry.verdict {
                Verdict::Input(input) if input.reach() == Reach::WholeChange && is_one_file => {
                    Some(Uncompared::Plan.into())
                }
                Verdict::Input(input) if input.reach() != Reach::WholeChange => input.remarks(&[]).errors.pop(),
                _ => None,
            };
            entry.verdict = match (std::mem::replace(&mut entry.verdict, Verdict::Unrelated(None)), unread) {
                (_, Some(cause)) | (Verdict::NotChecked(Gap::Broken(cause)), _) => {
                    broken(Uncompared::Base(base.name_in_message(&entry.name, cause)))
                }
                (Verdict::NotChecked(Gap::Unrendered(cause, _)), _) => {
                    Verdict::NotChecked(Gap::Unrendered(Uncompared::Base(cause).into(), Vec::new()))
                }
                (verdict, None) => verdict,
            };
            entry.name = base.current_name(&entry.name, &config, &self.config);
        }
        entries
    }
}

/// Finds the files, and shows them to the readers.
fn survey(inputs: Vec<Input>, search: &mut Search, readers: &mut Readers) -> Vec<Input> {
    let inputs = search.expand(inputs, readers);
    let files: Vec<_> = inputs.iter().map(|input| &input.file).collect();
    readers.iter_mut().for_each(|reader| reader.survey(&files));
    inputs
}

/// The verdicts that are not those of one file that was read.
fn conclude(search: &mut Search, readers: &Readers) -> Vec<Entry> {
    let mut entries = std::mem::take(&mut search.settled);
    entries.extend(readers.iter().flat_map(|reader| reader.conclude()));
    entries
}

/// The earlier versions to compare with. Those that cannot be read go to `gaps`.
fn comparable(base: Vec<Entry>, current: &[Outcome], gaps: &mut Vec<Entry>) -> Vec<Named> {
    // What a file that is not checked holds is not known to be removed, and its own error says enough.
    let unchecked: FxHashSet<_> = current.iter().filter_map(Outcome::was_not_read).collect();
    let mut earlier = Vec::new();
    for entry in base.into_iter().filter(|entry| !unchecked.contains(entry.name.as_str())) {
        match entry.verdict {
            Verdict::Input(input) if input.reach() != Reach::WholeChange => {
                earlier.push(Named { name: entry.name, input })
            }
            Verdict::NotChecked(_) => gaps.push(entry),
            _ => {}
        }
    }
    earlier
}
