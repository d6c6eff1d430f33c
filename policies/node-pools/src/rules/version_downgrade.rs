use poolguard_sdk::{Action, Finding, Pool, Severity};

use super::wording::on_module_call;
use super::{Context, Rule};
use crate::version::Version;

pub const RULE: Rule = Rule::for_pools("version-downgrade", Severity::Error, check)
    .one_off()
    .summary("The wanted Kubernetes version is below the live one.")
    .docs(
        r#"After an automatic upgrade, the unchanged configuration asks for the old version again. Only the
parts that the wanted version spells out are compared, so `1.33` is not below `1.33.5`.

Raise the version, or leave it out where upgrades are automatic."#,
    );

/// The live and the wanted version, if the update lowers it.
fn versions(pool: &Pool) -> Option<(&str, &str)> {
    let live = pool.before.as_ref()?.version.as_deref()?;
    let wanted = pool.after.as_ref()?.version.as_deref()?;
    let is_lower = pool.action == Action::Update && Version::parse(wanted)?.is_below(Version::parse(live)?.parts());
    if is_lower { Some((live, wanted)) } else { None }
}

pub fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    let (live, wanted) = versions(pool)?;
    let help = format!(
        "Where upgrades are automatic, leave the version out. Otherwise ask for {live}{}.",
        on_module_call(pool)
    );
    Some(
        pool.finding(format!("the apply asks for an older version: {live} → {wanted}"))
            .at(&pool.paths.version)
            .help(help),
    )
}
