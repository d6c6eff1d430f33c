use std::path::Path;

use super::files;
use super::pattern::{Pattern, Patterns};

pub fn random_text(rng: &mut fastrand::Rng, letters: &str, longest: usize) -> String {
    let letters: Vec<_> = letters.chars().collect();
    (0..rng.usize(..=longest)).map(|_| letters[rng.usize(..letters.len())]).collect()
}

#[test]
fn only_a_star_is_special_in_a_pattern() {
    let patterns = Patterns::new(["pool[0]", "a?c", "module.*.pool", "*"]);
    for (text, matching) in [
        ("pool[0]", &[0, 3][..]),
        ("pool0", &[3]),
        ("a?c", &[1, 3]),
        ("abc", &[3]),
        ("module.a.module.b.pool", &[2, 3]),
        ("module.a.pools", &[3]),
    ] {
        assert_eq!(patterns.matching(text), matching, "{text}");
    }
}

#[test]
fn indexed_patterns_match_as_they_do_one_by_one() {
    let mut rng = fastrand::Rng::with_seed(2);
    for count in [10, 400] {
        let written: Vec<_> = (0..count).map(|_| random_text(&mut rng, "ab*", 5)).collect();
        let patterns = Patterns::new(&written);
        for _ in 0..100 {
            let text = random_text(&mut rng, "ab", 6);
            let expected: Vec<_> = (0..count).filter(|at| Pattern::new(&written[*at]).matches(&text)).collect();
            assert_eq!(patterns.matching(&text), expected, "{text}");
        }
    }
}

#[test]
fn a_tidy_path_has_no_detours() {
    for (path, tidy) in [("./a/./b", "a/b"), ("a/../b", "b"), ("../../a", "../../a"), ("a/../..", ".."), (".", "")] {
        assert_eq!(files::tidy(Path::new(path)), Path::new(tidy), "{path}");
    }
}

#[cfg(unix)]
#[test]
fn the_parent_of_a_link_is_that_of_its_target() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    std::fs::create_dir_all(root.join("real/stack")).unwrap();
    std::os::unix::fs::symlink("real/stack", root.join("link")).unwrap();
    assert_eq!(files::tidy(&root.join("link/../module")), root.join("real/module"));
    assert_eq!(files::tidy(&root.join("link/main.tf")), root.join("link/main.tf"));
}
