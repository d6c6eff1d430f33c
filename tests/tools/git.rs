//! `--base REV`, with the real `git`.

use serde_json::json;

use crate::support::Dir;
use crate::support::changes::{NINE_TO_NONE, node_group, pool};

const GIT: &str = "git -c user.name=a -c user.email=a@example.test -c protocol.file.allow=always";

impl Dir {
    #[track_caller]
    pub fn git(&self, arguments: &str) -> &Self {
        self.sh(&format!("{GIT} {arguments}")).succeeds();
        self
    }

    #[track_caller]
    pub fn commit(&self) -> &Self {
        self.git("add --all").git("commit --quiet --allow-empty --message change")
    }

    /// Commits what is there to `main`, and starts a branch.
    pub fn branch_off(&self) -> &Self {
        self.write(".gitignore", ".cache\n.tmp\n.terraform\n*.tgz\n");
        self.git("init --quiet --initial-branch main").commit().git("switch --quiet --create work")
    }

    /// Every file with its times and number of names, outside the places that the test itself gave poolguard.
    pub fn state(&self) -> String {
        self.sh("find . -name .cache -prune -o -type f -printf '%p %n %T@ %C@\\n' | sort").succeeds().stdout
    }
}

fn two_clusters() -> Dir {
    let dir = Dir::new();
    dir.write("east/a.yaml", pool("web", 9) + &pool("db", 3)).write("west/a.yaml", pool("web", 2)).branch_off();
    dir
}

#[test]
fn a_revision_stands_for_its_merge_base_and_the_work_tree_is_what_is_checked() {
    let dir = two_clusters();
    dir.git("switch -q main").write("west/a.yaml", pool("web", 5) + &pool("later", 1)).commit().git("switch -q work");
    dir.write("east/a.yaml", pool("web", 0)).commit().write("east/untracked.yaml", pool("new", 1));
    let expected =
        ["east/a.yaml db delete", "east/a.yaml web update", "east/untracked.yaml new create", "west/a.yaml web no-op"];
    assert_eq!(dir.pools("--base main"), expected);
    dir.run("check --base main").says(NINE_TO_NONE).says("east/a.yaml:7");
}

#[test]
fn paths_keep_the_spelling_that_they_were_given() {
    let dir = two_clusters();
    dir.write("east/b.yaml", pool("web", 0)).git("rm -q east/a.yaml");
    let east = |prefix: &str| [format!("{prefix}b.yaml db delete"), format!("{prefix}b.yaml web update")];
    assert_eq!(dir.pools_of("cd east && poolguard pools -f json --base main"), east(""));
    assert_eq!(dir.pools_of("cd west && poolguard pools -f json ../east --base main"), east("../east/"));
    let absolute = dir.path("east/").display().to_string();
    assert_eq!(dir.pools(&format!("{absolute} --base main")), east(&absolute));
    assert_eq!(dir.pools_of(&format!("cd / && poolguard pools -f json {absolute} --base main")), east(&absolute));
    assert_eq!(dir.pools(&format!("{absolute} west --base main"))[2], "west/a.yaml web no-op");
    let linked = Dir::new();
    linked.sh(&format!("ln -s {} link", dir.path("").display())).succeeds();
    assert_eq!(linked.pools("link/east --base main"), east("link/east/"));
    dir.run("check east /etc/hostname --base main").refuses("outside the repository");
}

#[test]
fn named_files_follow_what_moved_to_or_from_a_file_outside_the_run() {
    let dir = two_clusters();
    dir.write("east/a.yaml", pool("web", 9)).write("east/b.yaml", pool("db", 0));
    assert_eq!(dir.pools("--skip-unrelated east/a.yaml .gitignore --base main"), ["east/a.yaml web no-op"]);
    assert_eq!(dir.pools("east/b.yaml --base main"), ["east/b.yaml db update"]);
    dir.git("rm -qf east/a.yaml");
    assert_eq!(dir.pools("east/b.yaml --base main"), ["east/b.yaml db update", "east/b.yaml web delete"]);
    assert_eq!(dir.pools("west/a.yaml --base main"), ["west/a.yaml web no-op"]);
    dir.git("rm -q west/a.yaml .gitignore");
    for path in ["west", "west/a.yaml"] {
        assert_eq!(dir.pools(&format!("{path} --base main")), ["west/a.yaml web delete"]);
    }
    dir.run("check --skip-unrelated .gitignore --base main").succeeds();
    dir.run("check typo.yaml --base main").refuses("typo.yaml");
}

#[test]
fn standard_input_needs_a_name_that_the_revision_knows() {
    let dir = two_clusters();
    dir.write(".tmp/piped", pool("web", 0));
    assert_eq!(dir.pools("- --stdin-name west/a.yaml --base main < .tmp/piped"), ["west/a.yaml web update"]);
    dir.run("check - --base main < .tmp/piped").refuses("--stdin-name");
    dir.run("check - --stdin-name prod --base main < .tmp/piped").refuses("neither version has `prod`");
}

#[test]
fn a_name_that_is_a_path_and_a_revision_is_refused() {
    let dir = two_clusters();
    dir.write("main/a.yaml", pool("web", 7));
    dir.run("check west --base main").refuses("both a path and a revision");
    assert_eq!(dir.pools("west --base main^0"), ["west/a.yaml web no-op"]);
    assert_eq!(dir.pools("west --base ./main"), ["west/a.yaml web update"]);
    dir.run("check west --base=--output=x").refuses("no such file, directory or revision");
}

#[test]
fn what_a_shallow_clone_is_told_to_fetch_is_enough() {
    let origin = two_clusters();
    origin.write("west/a.yaml", pool("web", 0)).commit();
    for (branches, base) in [("--single-branch", "origin/main"), ("--no-single-branch", "origin/main"), ("", "HEAD~1")]
    {
        let dir = Dir::new();
        dir.git(&format!("clone -q --depth 1 {branches} file://{} .", origin.path("").display()));
        let refusal = dir.run(&format!("check --base {base}")).refuses("git fetch").stderr;
        dir.sh(refusal.split('`').nth(1).unwrap()).succeeds();
        assert_eq!(dir.pools(&format!("west --base {base}")), ["west/a.yaml web update"]);
    }
}

#[test]
fn the_repository_is_left_alone_and_no_temporary_path_is_shown_or_kept() {
    let dir = Dir::new();
    dir.write("a.yaml", pool("web", 9) + "  x: [\n")
        .write("b.yaml", pool("db", 1))
        .write(".gitattributes", "* filter=spy");
    dir.write("main.tf", "resource \"aws_eks_node_group\" \"a\" {").branch_off();
    dir.write("a.yaml", pool("web", 9)).write("main.tf", node_group("a", "1"));
    // With an index as old as a file, Git compares their contents.
    dir.sh("mkdir .tmp && touch -d 2020-01-01 b.yaml && git add b.yaml && touch -d 2020-01-01 .git/index").succeeds();
    for key in ["filter.spy.clean", "filter.spy.smudge", "filter.spy.process", "core.fsmonitor"] {
        dir.git(&format!("config {key} 'touch ran; cat'"));
    }
    dir.git("config filter.spy.required true");
    let before = dir.state();
    for format in ["text", "json", "sarif"] {
        let run = dir.sh(&format!("TMPDIR=$PWD/.tmp poolguard check --base main --format {format}"));
        run.refuses("a.yaml: its earlier version cannot be read").says("main.tf").omits(".tmp").omits("poolguard-");
    }
    dir.sh("TMPDIR=$PWD/.tmp poolguard fix --diff --base main").exits(2);
    assert_eq!(dir.state(), before);
    dir.sh("rmdir .tmp").succeeds();
}

#[test]
fn links_lead_to_the_earlier_version_of_their_target() {
    let dir = Dir::new();
    dir.write("shared/pool.txt", pool("web", 9)).sh("mkdir east && ln -s ../shared/pool.txt east/a.yaml").succeeds();
    dir.branch_off().write("shared/pool.txt", pool("web", 0));
    dir.run("check east --base main").says(NINE_TO_NONE);
}

#[test]
fn worktrees_submodules_and_sparse_checkouts() {
    let (inner, dir) = (two_clusters(), Dir::new());
    dir.write("top/a.yaml", pool("top", 1)).branch_off();
    dir.git(&format!("submodule -q add {} sub", inner.path("").display())).commit();
    dir.write("sub/west/a.yaml", pool("web", 0)).git("-C sub commit -qam change").commit();
    assert_eq!(dir.pools("sub/west --base HEAD~1"), ["sub/west/a.yaml web update"]);
    assert_eq!(dir.pools("--base HEAD~1").len(), 4);

    inner.git("worktree add -q .tmp/other main").write(".tmp/other/west/a.yaml", pool("web", 0));
    inner.git("-C .tmp/other sparse-checkout set west");
    let in_hook = "cd .tmp/other && GIT_DIR=$(git rev-parse --git-dir) poolguard pools -f json --base work";
    assert_eq!(inner.pools_of(in_hook), ["west/a.yaml web update"]);
}

#[test]
fn terraform_source_has_its_earlier_modules_values_and_files() {
    let dir = Dir::new();
    dir.write("modules/pool/main.tf", format!("variable \"size\" {{}}\n{}", node_group("web", "var.size")));
    let root = r#"variable "more" {}
        module "pool" {
          source = "../../modules/pool"
          size   = yamldecode(file("${path.module}/../../sizes/${"prod"}.yml")).size + var.more
        }"#;
    dir.write("envs/prod/main.tf", root).write("sizes/prod.yml", "size: 8").write("values/prod.tfvars", "more = 1");
    dir.write("envs/prod/db.tf", node_group("db", "3")).branch_off();
    let arguments = "--var-file values/prod.tfvars --base main";
    dir.run(&format!("check envs {arguments} --fail-on note")).succeeds();
    dir.write("values/prod.tfvars", "more = -8").write("envs/prod/new.tf", "").git("rm -q envs/prod/db.tf");
    for path in ["envs", "envs/prod/main.tf", "envs/prod/new.tf", "envs/prod/db.tf", "modules/pool/main.tf"] {
        dir.run(&format!("check {path} {arguments}")).says(NINE_TO_NONE).says("pool-destroy");
    }
}

#[test]
fn installed_modules_serve_the_earlier_version_of_an_unchanged_call() {
    let dir = Dir::new();
    let call = |version, size| {
        format!(
            "module \"eks\" {{\n  source = \"terraform-aws-modules/eks/aws\"\n  version = \"{version}\"\n  size = {size}\n}}\n"
        )
    };
    let installed = json!({"Key": "eks", "Source": "registry.terraform.io/terraform-aws-modules/eks/aws", "Dir": ".terraform/modules/eks"});
    dir.write("main.tf", call("1.0.0", 9))
        .write(".terraform/modules/modules.json", json!({"Modules": [installed]}).to_string());
    dir.write(".terraform/modules/eks/main.tf", format!("variable \"size\" {{}}\n{}", node_group("web", "var.size")));
    dir.branch_off().write("main.tf", call("1.0.0", 0));
    dir.run("check --base main").says(NINE_TO_NONE);
    dir.write("main.tf", call("2.0.0", 0));
    dir.run("check --base main").refuses("not installed").says("--render").omits(NINE_TO_NONE);
}

#[test]
fn values_that_git_ignores_are_taken_to_be_unchanged() {
    let dir = Dir::new();
    let variable = "variable \"size\" {\n  default = 9\n}\n";
    dir.write("a/main.tf", format!("{variable}{}", node_group("web", "var.size"))).write("a/.gitignore", "*.tfvars");
    dir.write("a/terraform.tfvars", "size = 0").branch_off().run("check --base main --fail-on note").succeeds();
    dir.write("a/.gitignore", "").run("check --base main").says(NINE_TO_NONE);
}
