//! Takes the inputs of one run through the search and the readers, and hands them to the engine.

use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;

use super::Engine;
use super::earlier::{comparable, to_pair};
use crate::engine::{Goal, Outcome, Run};
use crate::inputs::reader::{File, Reader, Reading};
use crate::inputs::search::{self, Base, Role, Search};
use crate::inputs::text::change::Resolution;
use crate::model::input::{Entry, Scope, Wanted};
use crate::model::parallel;
use crate::{Config, FORMATS, Input, Report};

type Readers<'a> = Vec<Box<dyn Reader + 'a>>;

impl Engine {
    pub(super) fn readers<'a>(&self, config: &'a Config, wanted: &'a Wanted) -> Readers<'a> {
        let run = Reading { config, wanted, has_locks: self.inner.catalog.has_locks, are_dumps: false };
        FORMATS.iter().map(|reader| reader(&run)).collect()
    }

    pub(super) fn run(
        &self,
        inputs: Vec<Input>,
        goal: Goal,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> (Report, Resolution) {
        let bases: Vec<_> = inputs.iter().filter_map(|input| Base::of(input, &inputs)).collect();
        let (mut inputs, mut compared): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|input| input.role == Role::Current);
        let mut search = Search::new(&self.config, self.inner.catalog.has_locks);
        search.pass_over(&compared);
        compared.retain(|input| input.role == Role::Live);
        let (mut earlier, mut gaps) = self.read_live(compared);
        let mut readers = self.readers(&self.config, &self.inner.wanted);
        let (mut base_entries, mut same) = (Vec::new(), Vec::new());
        for base in &bases {
            base_entries.extend(self.read_base(base, base.inputs(&inputs, &readers), &search, &mut same));
            self.read_outside(base, &inputs, &search, &mut earlier.outside);
        }
        let lost: Vec<_> = inputs.extract_if(.., |input| bases.iter().any(|base| base.has_lost(input))).collect();
        inputs.extend(lost.iter().flat_map(|input| input.other_parts(&readers)));
        let is_all_lost = inputs.is_empty() && !lost.is_empty();

        let mut inputs = search.expand(inputs, &readers);
        survey(&inputs, &mut readers);
        // An excluded stack still has a say in whether a module that it shares is fixed.
        if goal != Goal::Fix && !self.inner.catalog.has_locks {
            inputs.retain(|input| input.file.scope == Scope::AllRules);
        }
        // A directory holds an input if its files are a part of one elsewhere, such as a module's caller.
        let files = inputs.iter().map(|input| &input.file);
        let parts: Vec<_> = files.filter(|file| readers.iter().any(|it| it.gathers(file))).map(File::name).collect();
        let (mut run, done, total) = (Run::new(&self.inner, goal, earlier), AtomicUsize::new(0), inputs.len());
        progress(0, total);
        let read = |entry: Entry| (to_pair(&entry), run.read(entry));
        let mut all = parallel::map(inputs, |input| {
            let outcome = read(search::verdict(input, &readers));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            outcome
        });
        all.extend(parallel::map(conclude(&mut search, &readers), read));
        let (current, mut outcomes): (Vec<_>, Vec<_>) = all.into_iter().unzip();

        if !bases.is_empty() {
            let mut base = comparable(base_entries, &outcomes, &mut gaps);
            let mut unchanged: FxHashSet<_> = bases.iter().flat_map(Base::unchanged).chain(same).collect();
            base.extend(current.into_iter().flatten().filter(|named| unchanged.remove(&named.name)));
            run.earlier.base = Some(base);
        }
        let mut accounted: Vec<_> = outcomes.iter().filter_map(Outcome::accounts_for).collect();
        accounted.extend(run.earlier.base.iter().flatten().map(|earlier| earlier.name.as_str()));
        accounted.extend(parts.iter().map(String::as_str));
        if !is_all_lost {
            gaps.extend(search.without_input(&accounted));
        }
        outcomes.extend(gaps.into_iter().map(|entry| run.read(entry)));

        let (report, standing) = run.finish(outcomes);
        let mut resolution = Resolution::default();
        if goal == Goal::Fix {
            readers.iter().for_each(|reader| reader.fix(&standing, &report, &mut resolution));
        }
        (report, resolution)
    }
}

/// Shows the files to the readers.
pub fn survey(inputs: &[Input], readers: &mut Readers) {
    let files: Vec<_> = inputs.iter().map(|input| &input.file).collect();
    readers.iter_mut().for_each(|reader| reader.survey(&files));
}

/// The verdicts that are not those of one file that was read.
pub fn conclude(search: &mut Search, readers: &Readers) -> Vec<Entry> {
    let mut entries = std::mem::take(&mut search.settled);
    entries.extend(readers.iter().flat_map(|reader| reader.conclude()));
    entries
}
