//! The benchmark behind `docs/performance.md`: `cargo bench [-- peers|scaling|shapes|library|server]`.

mod inputs;
mod objects;
mod server;
mod shapes;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use inputs::{manifests, plan, write};
use poolguard::{Config, Engine, Input};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_poolguard");
const PEER_POLICY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/peer.rego");

fn main() {
    let asked: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let parts: [(&str, fn()); 5] =
        [("peers", peers), ("scaling", scaling), ("shapes", shapes), ("library", library), ("server", server::run)];
    for (name, run) in parts.into_iter().filter(|(name, _)| asked.is_empty() || asked.iter().any(|part| part == name)) {
        println!("\n{name}");
        run();
    }
}

fn tools(set: &str) -> PathBuf {
    String::from_utf8(Command::new("tests/setup").arg(set).output().unwrap().stdout).unwrap().trim().into()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Times a whole process. Its cache is empty, unless `folder` has one.
fn time(program: &Path, arguments: &str, folder: &Path) -> f64 {
    let home = TempDir::new().unwrap();
    let cache = Some(folder.join("cache")).filter(|cache| cache.exists()).unwrap_or(home.path().into());
    let mut command = Command::new(program);
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .env("POOLGUARD_CACHE", cache)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    milliseconds(|| assert!(matches!(command.status().unwrap().code(), Some(0 | 1)), "{command:?}"))
}

/// Peak MiB, and how often `marker` is in the output.
fn inspect(program: &Path, arguments: &str, folder: &Path, marker: &str) -> (usize, usize) {
    let mut command = Command::new(tools("bench").join("time"));
    let output =
        command.args(["-f", "%M"]).arg(program).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let kib: usize = String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse().unwrap();
    (kib >> 10, String::from_utf8_lossy(&output.stdout).matches(marker).count())
}

fn peers() {
    let (ours, conftest) = (Path::new(BINARY), tools("peers").join("conftest"));
    type Make = fn(&Path);
    let workloads: [(&str, Make); 7] = [
        ("50 resources", |folder| _ = plan(folder, 50, 4, 0)),
        ("2,000 resources", |folder| _ = plan(folder, 2000, 40, 0)),
        ("30,000 resources", |folder| _ = plan(folder, 30_000, 300, 0)),
        ("2,000 pools", |folder| _ = plan(folder, 2000, 2000, 0)),
        ("200 stacks", |folder| (0..200).for_each(|n| _ = plan(&folder.join(n.to_string()), 100, 4, 0))),
        ("20,000 manifests", |folder| manifests(folder, 20_000, 50)),
        ("the same Rego", |folder| _ = plan(folder, 2000, 40, 0)),
    ];
    println!("| Workload | Input | Times faster | poolguard | conftest |\n|---|---|---|---|---|");
    for (name, make) in workloads {
        let scratch = TempDir::new().unwrap();
        let folder = scratch.path();
        make(folder);
        fs::copy(PEER_POLICY, folder.join("peer.rego")).unwrap();
        let candidates = (0..200).map(|n| format!("{n}/plan.json")).chain(["plan.json".into(), "all.yaml".into()]);
        let files: Vec<_> = candidates.filter(|file| folder.join(file).exists()).collect();
        let size = files.iter().map(|file| folder.join(file).metadata().unwrap().len()).sum::<u64>() as f64 / 1048576.0;
        let options = if name.contains("Rego") { " --no-builtin --policy peer.rego" } else { "" };
        let [check, test] = [&format!("check --format json{options}"), "test -p peer.rego"]
            .map(|start| format!("{start} {}", files.join(" ")));
        let (our_peak, found) = inspect(ours, &check, folder, "\"severity\": \"error\"");
        let (their_peak, expected) = inspect(&conftest, &test, folder, "FAIL");
        assert!(found == expected && found > 0);
        let pairs: Vec<_> = (0..5).map(|_| (time(ours, &check, folder), time(&conftest, &test, folder))).collect();
        let of = |read: fn(&(f64, f64)) -> f64| median(pairs.iter().map(read).collect());
        let (ratio, our_time, their_time) = (of(|pair| pair.1 / pair.0), of(|pair| pair.0), of(|pair| pair.1));
        println!(
            "| {name} | {size:.1} MiB | {ratio:.0} | {our_time:.0} ms, {our_peak} MiB | {their_time:.0} ms, {their_peak} MiB |"
        );
    }
}

/// `count` copies of the example policy, each with rule ids of its own, and their bundle.
fn components(folder: &Path, count: usize) {
    let mut build = Command::new(BINARY);
    build
        .args(["build", "policies/examples/rust", "--output"])
        .arg(folder.join("example"))
        .env("CARGO_TARGET_DIR", concat!(env!("CARGO_MANIFEST_DIR"), "/target/policies"));
    let path = format!("{}:{}", tools("wasm").display(), env::var("PATH").unwrap());
    assert!(build.env("PATH", path).output().unwrap().status.success());
    let example = fs::read(folder.join("example")).unwrap();
    for n in 0..count {
        let mut copy = example.clone();
        for at in
            ["pool-size-unknown", "pool-too-large"].into_iter().flat_map(|id| memchr::memmem::find_iter(&example, id))
        {
            copy[at..at + 2].copy_from_slice(format!("{n:02}").as_bytes());
        }
        write(&folder.join(format!("rules/{n}.wasm")), copy);
    }
    write(&folder.join("rules/poolguard-bundle.toml"), "format = 1\nname = 'rules'\nversion = '1'");
    time(Path::new(BINARY), "bundle build rules", folder);
}

/// Each workload at one size, and at ten times that.
fn scaling() {
    println!("| Workload, at its larger size | A tenth | Whole | Ratio |\n|---|---|---|---|");
    let measure = |name: &str, arguments: &str, make: &dyn Fn(&Path, usize)| {
        let [tenth, whole] = [1, 10].map(|scale| {
            let folder = TempDir::new().unwrap();
            make(folder.path(), scale);
            median((0..5).map(|_| time(Path::new(BINARY), arguments, folder.path())).collect())
        });
        println!("| {name} | {tenth:.0} ms | {whole:.0} ms | {:.1} |", whole / tenth);
    };
    measure("Pretty-printed plan, 10,000 resources", "check plan.json", &|folder, scale| {
        write(&folder.join("plan.json"), format!("{:#}", plan(folder, 1000 * scale, 10 * scale, 0)));
    });
    measure("2,000 pools, 20 modules deep", "check plan.json", &|folder, scale| {
        _ = plan(folder, 200 * scale, 200 * scale, 20)
    });
    let pools = |folder: &Path, scale| manifests(folder, 1000 * scale, 1);
    for format in ["text", "json", "sarif", "github", "gitlab", "junit", "markdown", "atlantis"] {
        measure(&format!("10,000 findings as `{format}`"), &format!("check all.yaml --format {format}"), &pools);
    }
    measure("10,000 findings and waivers", "check all.yaml", &|folder, scale| {
        pools(folder, scale);
        let waiver = |n| format!("[[waivers]]\nrule = 'count-not-ignored'\naddress = '*/pool-{n}'\nreason = 'known'\n");
        write(&folder.join("poolguard.toml"), (0..1000 * scale).map(waiver).collect::<String>());
    });
    measure("`fix --diff`, 10,000 manifests", "fix --diff all.yaml", &pools);
    measure("`fix --diff`, 2,000 pools in a plan", "fix --diff plan.json", &|folder, scale| {
        _ = plan(folder, 200 * scale, 200 * scale, 0)
    });
    for cache in ["cold", "warm"] {
        measure(
            &format!("A bundle of 20 components, {cache} cache"),
            "check plan.json --policy bundle.tar.gz",
            &|folder, scale| {
                plan(folder, 2000, 40, 0);
                fs::create_dir(folder.join(if cache == "warm" { "cache" } else { "unused" })).unwrap();
                components(folder, 2 * scale);
            },
        );
    }
}

/// Each shape at two sizes: as a command, through the library, and as a request if it is one JSON document.
fn shapes() {
    println!("| Workload, at its larger size | Command | Peak | Library | Server |\n|---|---|---|---|---|");
    let (engine, server) = (Engine::new(Config::default()).unwrap(), server::Server::start(Path::new("."), &[]));
    for shape in shapes::ALL {
        let folders = [1, 10].map(|scale| {
            let folder = TempDir::new().unwrap();
            (shape.make)(folder.path(), scale);
            folder
        });
        let growth = |measure: &dyn Fn(&Path) -> f64| {
            let [tenth, whole] = folders.each_ref().map(|it| median((0..5).map(|_| measure(it.path())).collect()));
            format!("{whole:.0} ms ({:.1})", whole / tenth)
        };
        let mut arguments = format!("check {}", shape.path);
        arguments.extend(shape.base.map(|base| format!(" --base {base}")));
        arguments.extend(shape.live.map(|live| format!(" --live {live}")));
        let command = growth(&|folder| time(Path::new(BINARY), &arguments, folder));
        let (peak, _) = inspect(Path::new(BINARY), &arguments, folders[1].path(), "error");
        let (mut library, mut request) = (String::new(), String::new());
        // Only the command asks Git.
        if shape.base != Some("HEAD") {
            library = growth(&|folder| {
                let mut inputs = vec![Input::path(folder.join(shape.path))];
                inputs.extend(shape.base.map(|base| Input::path(folder.join(base)).base_of(folder.join(shape.path))));
                inputs.extend(shape.live.map(|live| Input::path(folder.join(live)).live()));
                milliseconds(|| assert!(engine.check(inputs).errors.is_empty()))
            });
        }
        if shape.path.ends_with(".json") {
            request = growth(&|folder| {
                let body = format!(r#"{{"input":{}}}"#, fs::read_to_string(folder.join(shape.path)).unwrap());
                milliseconds(|| assert!(server.request("POST /v1/data/poolguard/allow", &body).contains("result")))
            });
        }
        println!("| {} | {command} | {peak} MiB | {library} | {request} |", shape.name);
    }
}

fn library() {
    let start = median((0..21).map(|_| milliseconds(|| _ = Engine::new(Config::default()))).collect());
    println!("Engine::new: {start:.2} ms");
    let (engine, folder) = (Engine::new(Config::default()).unwrap(), TempDir::new().unwrap());
    let plan = plan(folder.path(), 2000, 40, 0).to_string();
    for (name, text) in [("one manifest", inputs::pool(0, 7)), ("a plan of 2,000 resources", plan)] {
        let check = |input| milliseconds(|| assert!(!engine.check(vec![input]).findings.is_empty()));
        println!("{name}: {:.2} ms", median((0..101).map(|_| check(Input::bytes("input", text.as_str()))).collect()));
    }
}
