//! The `aws_launch_template` of a node group or an Auto Scaling group.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use poolguard_sdk::layout::{Edits, LeftOut, Machines, Pace, Spot};
use poolguard_sdk::whole::{Fact, Moment};
use poolguard_sdk::{Action, Attr, EditedAttribute, Effect, HazardKind, Origin, Pool, Resource, for_this_input, path};

use crate::providers::aws_disk;

pub const TYPE: &str = "aws_launch_template";

/// Where a group names its template.
struct Reference {
    block: &'static str,
    id: &'static str,
    name: &'static str,
}

const REFERENCES: [Reference; 2] = [
    Reference { block: "launch_template[0]", id: "id", name: "name" },
    Reference {
        block: "mixed_instances_policy[0].launch_template[0].launch_template_specification[0]",
        id: "launch_template_id",
        name: "launch_template_name",
    },
];

/// Every edit makes a new version, except one of the template's own tags or of its default.
const EDITS: Edits = Edits {
    rolls: &[""],
    rolls_unexpectedly: &["tag_specifications", "description"],
    in_place: &["tags", "tags_all", "latest_version", "default_version", "update_default_version", "lifecycle"],
    left_out: LeftOut::Empty,
    ..Edits::NONE
};

/// Read once, so that the work stays linear.
#[derive(Default)]
struct ByAddress(OnceCell<BTreeMap<String, Rc<Resource>>>);

/// Where `group` rolls for a new version of its template, gives the template's own edits as the cause.
/// Call it only for a group that rolls when that version changes.
pub fn explain_roll(pool: &mut Pool, group: &Resource, pace: &Pace) {
    if pool.hazard(HazardKind::RollsNodes).is_none() && !group.is_paired_source() {
        return;
    }
    let Some(reference) = reference_of(group.after()) else { return };
    let version_path = path::join(reference.block, "version");
    let (old, new) = (group.before().get(&version_path), group.after().get(&version_path));
    let own = pool.details().edits.into_iter().find(|edit| edit.path == version_path);
    // In source, a version that follows the template is unknown on both sides, and so shows no edit.
    let follows_template = group.is_paired_source()
        && matches!(pool.action, Action::NoOp | Action::Update)
        && new.is_unknown()
        && group.is_ignored(&version_path).is_no();
    if own.is_none() && !follows_template {
        return;
    }
    let template = find(group, group.after(), reference).map(|template| match EDITS.predict(&template, None) {
        Some(predicted) => Rc::new(predicted),
        None => template,
    });
    let edits = causes(own, template.as_deref(), old, new);
    if !edits.is_empty() {
        pool.update_details(|details| details.edits.retain(|edit| edit.path != version_path));
        pool.record_edits(edits, || pace.roll(group.after()));
    }
}

/// What to report in place of the group's `own` edit from the version `old` to `new`, if there is more to say.
fn causes(own: Option<EditedAttribute>, template: Option<&Resource>, old: Attr, new: Attr) -> Vec<EditedAttribute> {
    let latest = template.and_then(|template| template.before().get("latest_version").number().known());
    let is_behind = old.number().known().zip(latest).is_some_and(|(old, latest)| old < latest);
    let takes_new_version = new.number().known().is_none_or(|number| latest.is_some_and(|latest| number > latest));
    let mut edits = match template {
        Some(template) if template.action == Action::Update && takes_new_version => EDITS.find_in_related(template, ""),
        _ => Vec::new(),
    };
    if is_behind {
        // The versions in between may hold more than this edit.
        edits.iter_mut().for_each(|edit| edit.effect = Effect::Rolls);
    }
    // An alias may stand for the version that the nodes have.
    if let Some(own) = own.filter(|_| edits.is_empty() && is_alias(new)) {
        edits.push(EditedAttribute { certain: is_behind && new.text() == Some("$Latest"), ..own });
    }
    edits
}

/// Adds what the template says of the machines of `group`, where the group itself does not say.
pub fn describe(pool: &mut Pool, group: &Resource) {
    for (moment, values) in [(Moment::Before, group.before()), (Moment::After, group.after())] {
        if !pool.has_profile(moment) {
            continue;
        }
        let Some(reference) = reference_of(values) else { continue };
        let Some(template) = find(group, values, reference) else { continue };
        let written = if moment == Moment::Before { template.before() } else { template.after() };
        if !written.is_set().is_yes() || !is_in_use(written, values.get(reference.block).get("version")) {
            continue;
        }
        pool.update_profile(moment, |profile| {
            let own = profile.clone();
            MACHINES.read(written, profile);
            aws_disk::read(written.get("block_device_mappings"), profile);
            if own.spot != Fact::Unknown {
                profile.spot = own.spot;
            }
            if names_types(group, values) {
                profile.machine_types = own.machine_types;
            }
        });
    }
}

const MACHINES: Machines = Machines {
    types: &["instance_type"],
    spot: &[Spot::Equals("instance_market_options[0].market_type", "spot")],
    ..Machines::UNKNOWN
};

/// Whether the group's own machine types go before the template's. A plan fills them in where they are left out.
fn names_types(group: &Resource, values: Attr) -> bool {
    let paths = ["instance_types", "mixed_instances_policy[0].launch_template[0].override"];
    paths.iter().any(|path| !values.get(path).is_set().is_no() && !group.is_set(path).is_no())
}

/// Whether a group that asks for `version` gets the template as it is written, which is its latest version.
fn is_in_use(template: Attr, version: Attr) -> bool {
    let latest = template.get("latest_version").number().known();
    if version.is_unknown() || version.text() == Some("$Latest") {
        return true;
    }
    match version.number().known() {
        Some(number) => latest == Some(number),
        None => {
            let is_default = latest.is_some() && template.get("default_version").number().known() == latest;
            is_default || template.get("update_default_version").flag().is_yes()
        }
    }
}

/// The user data that the instances of `group` start with, if the run shows it.
pub fn user_data(group: &Resource) -> Option<String> {
    let template = find(group, group.after(), reference_of(group.after())?)?;
    String::from_utf8(BASE64_STANDARD.decode(template.after().get("user_data").text()?).ok()?).ok()
}

fn is_alias(version: Attr) -> bool {
    matches!(version.text(), Some("$Latest" | "$Default"))
}

fn reference_of(group: Attr) -> Option<&'static Reference> {
    REFERENCES.iter().find(|reference| group.get(reference.block).is_set().is_yes())
}

/// `values` are one side of `group`.
fn find(group: &Resource, values: Attr, reference: &Reference) -> Option<Rc<Resource>> {
    let block = values.get(reference.block);
    for (own, of_template) in [(reference.id, "id"), (reference.name, "name")] {
        if let Some(value) = block.get(own).text() {
            let mut found = group.nearest(TYPE, Some((of_template, value)), |_| true);
            return if found.len() == 1 { found.pop().map(Rc::new) } else { None };
        }
    }
    by_address(group)
}

/// A template that does not exist yet has no id, and source shows none. It is then taken to be the one that has
/// the group's own name and key in its module, or else the only new or written one there.
fn by_address(group: &Resource) -> Option<Rc<Resource>> {
    let (module, name) = group.address.rsplit_once(&format!("{}.", group.kind))?;
    let start = format!("{module}{TYPE}.");
    let kept = for_this_input::<ByAddress>();
    let templates = kept.0.get_or_init(|| {
        let nearest = group.nearest(TYPE, None, |other| other.origin != Origin::Plan || other.action.creates());
        nearest.into_iter().map(|template| (template.address.clone(), Rc::new(template))).collect()
    });
    if let Some(namesake) = templates.get(&format!("{start}{name}")) {
        return Some(Rc::clone(namesake));
    }
    let mut in_module = templates.range(start.clone()..).take_while(|(address, _)| address.starts_with(&start));
    match (in_module.next(), in_module.next()) {
        (Some((_, only)), None) => Some(Rc::clone(only)),
        _ => None,
    }
}
