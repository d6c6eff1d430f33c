//! The rings around a resource, beside a plain statement of what they should be.

use super::*;
use crate::engine::Named;
use crate::model::Cause;
use crate::model::input::{Offer, Parsed, Place, Reach, Remarks, Spot, Subject};

/// This many resources of one type.
struct Classes(u32);

impl Parsed for Classes {
    fn size(&self) -> usize {
        0
    }

    fn reach(&self) -> Reach {
        Reach::SomeObjects
    }

    fn types(&self) -> Box<dyn Iterator<Item = (u32, &str)> + '_> {
        Box::new((0..self.0).map(|id| (id, "Class")))
    }

    fn type_of(&self, _: u32) -> Option<&str> {
        unreachable!()
    }

    fn address(&self, _: u32) -> Option<&str> {
        unreachable!()
    }

    fn resource(&self, _: u32, _: View) -> Result<wit::Resource, Cause> {
        unreachable!()
    }

    fn documents(&self, _: View) -> Result<Vec<wit::Document>, Cause> {
        unreachable!()
    }

    fn subject_of(&self, _: u32) -> Option<Subject> {
        unreachable!()
    }

    fn hides_from(&self, _: View, _: &[u32]) -> bool {
        unreachable!()
    }

    fn locate(&self, _: &[Spot]) -> Vec<Place> {
        unreachable!()
    }

    fn remarks(&self, _: &[u32]) -> Remarks {
        unreachable!()
    }

    fn offer_edits(&self, _: &[Offer], _: &[u32]) {}
}

/// The names of the inputs in each ring around the first resource of `inputs[origin]`. `dump` is live.
fn rings(inputs: &[(&str, u32)], origin: usize) -> Vec<Vec<String>> {
    let paired = |(name, count): &(&str, u32)| {
        let role = if *name == "dump" { Role::Live } else { Role::Current };
        Paired::new(&Named { name: name.to_string(), input: Arc::new(Classes(*count)) }, role)
    };
    let wanted = Arc::new(Wanted::new(Vec::new(), &[], false));
    let parsers = Parsers { documents_in: |_| None, strings_at: |_, _| BTreeSet::new() };
    let index = Index::new(inputs.iter().map(paired).collect(), None, &wanted, parsers);
    let candidates = index.lookup("Class", None).remove("").unwrap_or_default();
    let all = (0..).map(|number| index.ring(&candidates, (origin, 0), number)).take_while(|ring| !ring.is_empty());
    let names = |ring: Vec<Candidate>| {
        let mut names: Vec<_> = ring.iter().map(|candidate| inputs[candidate.input].0.to_owned()).collect();
        names.sort();
        names
    };
    all.map(names).collect()
}

#[test]
fn the_file_comes_first_then_its_directory_what_is_below_what_is_above_and_the_dump() {
    let inputs = [("dump", 1), ("b/x", 1), ("a/b/c/x", 1), ("a/b/own", 2), ("a/x", 1), ("a/b/x", 1), ("a/bb/x", 1)];
    let expected = [&["a/b/own"][..], &["a/b/x"], &["a/b/c/x"], &["a/bb/x", "a/x"], &["b/x"], &["dump"]];
    assert_eq!(rings(&inputs, 3), expected);
}

#[test]
fn a_resource_is_not_related_to_itself_and_empty_rings_do_not_count() {
    assert_eq!(rings(&[("a/b/own", 1), ("c/x", 1)], 0), [["c/x"]]);
    assert!(rings(&[("own", 1)], 0).is_empty());
}

#[test]
fn a_name_that_leads_upward_is_as_far_as_the_place_that_it_leads_to() {
    assert_eq!(rings(&[("own", 1), ("../other/x", 1), ("below/x", 1)], 0), [["below/x"], ["../other/x"]]);
}

#[test]
fn rings_group_all_the_others_by_distance() {
    let mut rng = fastrand::Rng::with_seed(14);
    for _ in 0..300 {
        let mut name = |at| {
            let directories: String =
                (0..rng.usize(..4)).map(|_| ["a/", "a-b/", "a.b/", "b/"][rng.usize(..4)]).collect();
            (format!("{directories}{at}"), rng.u32(..3))
        };
        let inputs: Vec<_> = (0..8).map(&mut name).collect();
        let inputs: Vec<_> = inputs.iter().map(|(name, count)| (name.as_str(), *count)).collect();
        let origin = rng.usize(..8);
        let here = Path::new(inputs[origin].0).parent().unwrap();
        let mut expected = std::collections::BTreeMap::<_, Vec<String>>::new();
        for (at, (name, count)) in inputs.iter().enumerate() {
            let steps_up = here.ancestors().position(|above| Path::new(name).starts_with(above));
            let distance = (at != origin, Path::new(name).parent() != Some(here), steps_up);
            for _ in u32::from(at == origin)..*count {
                expected.entry(distance).or_default().push(name.to_string());
            }
        }
        expected.values_mut().for_each(|names| names.sort());
        assert_eq!(rings(&inputs, origin), Vec::from_iter(expected.into_values()), "{inputs:?} from {origin}");
    }
}
