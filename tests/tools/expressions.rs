//! The evaluator beside `terraform console`. It may leave a value unknown, and never gives another.

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Dir, project};

/// How many of `expressions` have a value in Terraform, and how many of those have it here too.
fn compare(expressions: &[String]) -> (usize, usize) {
    let dir = Dir::new().using("terraform");
    dir.copy(&project("tests/expressions"), ".");
    // In a list, a value cannot be taken for the word that stands for a failure.
    let guarded: Vec<_> = expressions.iter().map(|text| format!("try([\n{text}\n], \"fails\")")).collect();
    let ours = dir.values_of(&guarded);
    let encoded: String = guarded.iter().map(|text| format!("try(jsonencode({text}), \"null\"),\n")).collect();
    dir.write("all.tf", format!("locals {{\n  all = [\n{encoded}]\n}}\n"));
    let console = "echo 'jsonencode(local.all)' | CHECKPOINT_DISABLE=1 unshare --map-root-user --net terraform console";
    let printed = dir.sh(console).succeeds().stdout.replace("$${", "${").replace("%%{", "%{");
    let theirs: Vec<String> = serde_json::from_str(&serde_json::from_str::<String>(&printed).unwrap()).unwrap();
    let (mut valid, mut known, mut wrong) = (0, 0, Vec::new());
    for ((text, ours), theirs) in expressions.iter().zip(ours).zip(theirs) {
        let theirs: Value = serde_json::from_str(&theirs).unwrap();
        valid += usize::from(theirs.is_array());
        known += usize::from(theirs.is_array() && ours.is_some());
        if let Some(ours) = ours.filter(|ours| !is_same(ours, &theirs)) {
            wrong.push(format!("{text}\n    here: {ours}, in Terraform: {theirs}"));
        }
    }
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
    (valid, known)
}

/// Takes `-0` for `0`.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}

#[test]
fn written_expressions_are_all_known_and_agree() {
    let text = std::fs::read_to_string(project("tests/expressions/known.txt")).unwrap();
    let mut expressions: Vec<String> = Vec::new();
    for line in text.lines() {
        match line.strip_prefix('|') {
            Some(more) => *expressions.last_mut().unwrap() += &format!("\n{more}"),
            None => expressions.push(line.into()),
        }
    }
    let (valid, known) = compare(&expressions);
    assert!(valid > 150 && known == valid, "{known} of {valid} are known");
}

#[test]
fn seeded_expressions_agree() {
    let mut rng = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let expressions: Vec<_> = (0..4000).map(|at| generate(&mut rng, 'A', 1 + at % 3)).collect();
    let (valid, known) = compare(&expressions);
    println!("{known} of {valid} valid expressions are known");
    assert!(valid > 2000 && known * 10 > valid * 9, "{known} of {valid} are known");
}

/// Leaves, and shapes in which `@N` stands for a number, `@S` for a string, and so on.
#[rustfmt::skip]
fn grammar(kind: char) -> (&'static [&'static str], &'static [&'static str]) {
    match kind {
        'N' => (&["0", "1", "2", "3", "-1", "7", "2.5", "0.1", "100", "\"2\"", "var.no_number"], &[
            "(@N + @N)", "(@N - @N)", "(@N * @N)", "(@N / @N)", "(@N % @N)", "(-@N)", "ceil(@N / @N)", "floor(@N)",
            "abs(@N)", "min(@N, @N)", "max(@L...)", "length(@A)", "index(@L, @A)", "tonumber(@A)", "sum(@L)",
            "parseint(@S, 16)", "pow(@N, @N)", "signum(@N)",
        ]),
        'S' => (&["\"\"", "\"a\"", "\"web\"", "\"a-b c\"", "\"true\"", "\"10\"", "\"é<\"", "\"x/y.z\"", "\" A\\n\"", "var.no_string"], &[
            "\"${@A}-${@S}\"", "\"%{ if @B } a %{~ else } b %{ endif }\"", "\"%{ for k, v in @M }${k}${v}%{ endfor }\"",
            "join(@S, @L)", "lower(@S)", "upper(@S)", "title(@S)", "trimspace(@S)", "trim(@S, @S)", "chomp(@S)",
            "trimprefix(@S, @S)", "trimsuffix(@S, @S)", "substr(@S, @N, @N)", "replace(@S, @S, @S)", "tostring(@A)",
            "replace(@S, \"/([a-c])|$/\", \"<$1>\")", "format(\"%s-%02d\", @A, @N)", "format(\"%v %q %-4s|\", @A, @S, @S)",
            "jsonencode(@A)", "yamlencode(@A)", "base64encode(@S)", "urlencode(@S)", "indent(2, @S)", "strrev(@S)",
            "basename(@S)", "dirname(@S)", "regex(\"[a-z]+\", @S)", "coalesce(@S, @A)",
        ]),
        'B' => (&["true", "false", "\"true\""], &[
            "(@A == @A)", "(@L != @L)", "(@M == @M)", "(@N < @N)", "(@N >= @N)", "(@B && @B)", "(@B || @B)", "(!@B)",
            "can(@A)", "contains(@L, @A)", "startswith(@S, @S)", "strcontains(@S, @S)", "alltrue([@B, @B])",
            "anytrue(@L)", "tobool(@A)", "(@A == null)",
        ]),
        'L' => (&["[]", "[1, 2]", "[\"b\", \"a\", \"b\"]", "[1, \"a\", true]", "var.names", "var.zones", "var.loose", "var.taints", "var.no_list"], &[
            "[@A]", "[@A, @A]", "[@S, @S]", "[@M, @M]", "tolist(@L)", "toset(@L)", "concat(@L, @L)", "flatten([@L, @A])",
            "distinct(@L)", "compact(@L)", "sort(@L)", "reverse(@L)", "slice(@L, @N, @N)", "keys(@M)", "values(@M)",
            "split(@S, @S)", "range(@N)", "range(@N, @N, @N)", "coalescelist(@L, @L)", "chunklist(@L, @N)",
            "setunion(@L, @L)", "setsubtract(@L, @L)", "setintersection(@L, @L)", "setproduct(@L, @L)",
            "[for k, v in @L : [k, v] if @B]", "[for v in @M : v]", "(@A)[*]", "(@L)[*].name", "(@B ? @L : @L)",
            "formatlist(\"%s:%s\", @L, @A)", "regexall(\"(a)|(b)\", @S)", "matchkeys(@L, @L, @L)",
        ]),
        'M' => (&["{}", "{ a = 1 }", "{ a = \"x\", web = 2 }", "{ a = null, b = [1] }", "var.tags", "var.pools", "var.loose[0]", "var.no_map"], &[
            "{ a = @A }", "{ a = @A, name = @S }", "{ (@S) = @A, b = @N }", "merge(@M, @M)", "tomap(@M)", "zipmap(@L, @L)",
            "{ for k, v in @M : k => v if @B }", "{ for v in @L : v => @A... }", "{ for v in @L : v => v }",
            "(@B ? @M : @M)", "transpose({ a = @L })",
        ]),
        _ => (&["null"], &[
            "(@B ? @A : @A)", "try(@A, @A)", "coalesce(@A, @A)", "lookup(@M, @S, @A)", "lookup(@M, \"a\", @A)", "(@M).a",
            "(@M)[@S]", "(@L)[@N]", "element(@L, @N)", "one(@L)", "jsondecode(jsonencode(@A))", "yamldecode(yamlencode(@M))",
            "yamldecode(@S)", "jsondecode(@S)",
        ]),
    }
}

fn generate(rng: &mut Rng, mut kind: char, depth: usize) -> String {
    // Now and then an argument is of the wrong kind, since what fails decides what `try` gives.
    if kind == 'A' || rng.u8(..25) == 0 {
        kind = rng.choice("NSBLMA".chars().collect::<Vec<_>>()).unwrap();
    }
    let (leaves, shapes) = grammar(kind);
    if depth == 0 {
        return (*rng.choice(leaves).unwrap()).into();
    }
    let mut parts = rng.choice(shapes).unwrap().split('@');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let depth = rng.usize(..depth);
        let inner = generate(rng, part.chars().next().unwrap(), depth);
        text += &if part[1..].starts_with("...") || text.ends_with('-') { format!("({inner})") } else { inner };
        text += &part[1..];
    }
    text
}
