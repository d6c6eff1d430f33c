use poolguard_sdk::path::{self, Step};
use poolguard_sdk::{Action, Attr, Edit, Field, Pool, Remedy, Resource, Value, json};

use super::inline_templates::COMPOSITION;
use crate::providers::{ALL, Provider, Reader};

pub const PROVIDER: Provider = Provider {
    name: "Crossplane Composition",
    types: &[COMPOSITION],
    summary: "Pools in patch-and-transform `resources`. A patched field is set, to an unknown value.",
    read,
};

/// No list in a pool is this long; a larger index would only make a huge document.
const MAX_INDEX: usize = 1000;

fn read(composition: &Resource, reader: &mut Reader) {
    let length = composition.after().get("spec.pipeline").items().len();
    let inputs = (0..length).map(|step| format!("spec.pipeline[{step}].input"));
    for holder in inputs.chain(["spec".into()]) {
        for index in 0..composition.after().get(&holder).get("resources").items().len() {
            read_entry(composition, &holder, &format!("{holder}.resources[{index}]"), reader);
        }
    }
}

/// A field of the base that a patch writes, and where that patch is.
struct Patch<'a> {
    target: &'a str,
    path: String,
}

fn read_entry(composition: &Resource, holder: &str, entry: &str, reader: &mut Reader) {
    let root = composition.after();
    let patches = patches(root, holder, entry);
    let mut base = root.get(entry).get("base").json().clone();
    for patch in &patches {
        write_unknown(&mut base, steps(patch.target));
    }
    let Some(object) = composition.embedded_change(Action::Apply, Value::Null, Value::Null, base) else { return };
    let Some(provider) = ALL.iter().find(|provider| provider.claims(&object)) else { return };
    let known = reader.found.pools.len();
    (provider.read)(&object, reader);
    for pool in &mut reader.found.pools[known..] {
        nest(pool, &format!("{entry}.base"), &patches);
        if let (Some(state), Some(name)) = (&mut pool.after, root.get(entry).get("name").text()) {
            state.name = Some(name.into());
        }
    }
}

fn patches<'a>(root: Attr<'a>, holder: &str, entry: &str) -> Vec<Patch<'a>> {
    let listed = |owner: &str| {
        let patches = root.get(owner).get("patches").items().enumerate();
        patches.map(|(index, patch)| (patch, format!("{owner}.patches[{index}]"))).collect::<Vec<_>>()
    };
    let mut expanded = Vec::new();
    for (patch, path) in listed(entry) {
        let mut sets = root.get(holder).get("patchSets").items();
        if let Some(name) = patch.get("patchSetName").text()
            && let Some(index) = sets.position(|set| set.get("name").text() == Some(name))
        {
            expanded.extend(listed(&format!("{holder}.patchSets[{index}]")));
        } else {
            expanded.push((patch, path));
        }
    }
    let mut patches = Vec::new();
    for (patch, path) in expanded {
        // `ToCompositeFieldPath` and its like read from the pool, and write elsewhere.
        if patch.get("type").text().is_some_and(|kind| kind.contains("To")) {
            continue;
        }
        let field = if patch.get("toFieldPath").text().is_some() { "toFieldPath" } else { "fromFieldPath" };
        if let Some(target) = patch.get(field).text() {
            patches.push(Patch { target, path: path::join(&path, field) });
        }
    }
    patches
}

/// A pool's blocks are lists of one, so a wildcard means the first item.
fn steps(target: &str) -> impl Iterator<Item = Step<'_>> {
    path::steps(target).map(|step| if step == Step::Key("*") { Step::Index(0) } else { step })
}

fn write_unknown<'a>(mut place: &mut Value, steps: impl Iterator<Item = Step<'a>>) {
    for step in steps.take(64) {
        place = match (step, place) {
            (Step::Index(0), block @ Value::Object(_)) => block,
            (Step::Index(index @ ..MAX_INDEX), place) => {
                let mut items = place.as_array().cloned().unwrap_or_default();
                items.resize(items.len().max(index + 1), Value::Null);
                *place = items.into();
                &mut place[index]
            }
            (Step::Field(key) | Step::Key(key), place) => {
                let block = if place[0].is_object() { &mut place[0] } else { place };
                if block.is_null() {
                    *block = json!({});
                }
                let Value::Object(entries) = block else { return };
                entries.entry(path::unescape(key)).or_insert(Value::Null)
            }
            _ => return,
        };
    }
    *place = Attr::placeholder();
}

/// Moves a pool's paths from its base to the Composition. A patched field points at its patch.
fn nest(pool: &mut Pool, base: &str, patches: &[Patch]) {
    fn fields(path: &str) -> impl Iterator<Item = Step<'_>> {
        steps(path).filter(|step| *step != Step::Index(0))
    }
    let patch_of = |path: &str| patches.iter().find(|patch| fields(patch.target).eq(fields(path)));
    let relocate = |path: &mut String| {
        *path = patch_of(path).map_or_else(|| path::join(base, path), |patch| patch.path.clone());
    };
    let nest_fix = |remedy: &mut Remedy| {
        for edit in &mut remedy.fix {
            if let Edit::SetField(Field { path, .. }) | Edit::RemoveField(path) = edit {
                *path = path::join(base, path);
            }
        }
    };
    for count in pool.initial_count.iter_mut().chain([&mut pool.count]) {
        if patch_of(&count.path).is_some() {
            count.remedy = Remedy::advice(match count.path.strip_prefix("spec.forProvider") {
                Some(field) => format!("Patch the starting size instead:\n\ntoFieldPath: spec.initProvider{field}"),
                None => count.remedy.help.clone(),
            });
        }
        relocate(&mut count.path);
        nest_fix(&mut count.remedy);
    }
    for hazard in &mut pool.hazards {
        relocate(&mut hazard.path);
        nest_fix(&mut hazard.remedy);
    }
    let paths = &mut pool.paths;
    for path in [&mut paths.min, &mut paths.max, &mut paths.name, &mut paths.version, &mut paths.start] {
        relocate(path);
    }
    pool.update_details(|details| {
        details.concerns.iter_mut().for_each(|concern| relocate(&mut concern.path));
        // A template is not in the cluster of the objects beside it.
        details.control_plane = None;
    });
    pool.path = path::join(base, &pool.path);
}
