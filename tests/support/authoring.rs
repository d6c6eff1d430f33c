//! The steps from an empty directory to a team's own rule, which are the same in each language.

use super::{Dir, project};

pub fn one_rule_covers_every_cloud(dir: &Dir, language: &str, rule: &str) {
    dir.run(&format!("new 'My Rules' --lang {language}")).succeeds().says("`my-rules`");
    dir.run("build 'My Rules'").succeeds();
    dir.run("test 'My Rules'").succeeds().says("ok    cases/too-large");
    dir.write("poolguard.toml", "settings.my-rules.max_nodes = 3");
    for case in [
        "plans/report-004-node-count-ignored",
        "plans/eks-desired-size-reverted",
        "manifests/report-gke-late-init-as-written",
    ] {
        dir.copy(&project("policies/node-pools/cases").join(case), case);
        let finding = &dir.report(&format!("{case} --no-builtin --policy 'My Rules'"))["findings"][0];
        assert_eq!((&finding["rule"], &finding["bundle"]), (&rule.into(), &"my-rules@0.1.0".into()), "{case}");
        assert!(
            finding["message"].as_str().unwrap().ends_with("the limit is 3") && finding["location"].is_object(),
            "{finding}"
        );
    }
}
