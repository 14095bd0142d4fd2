//! `--certify`, `--proofs` and `explore verify`.

mod forgeries;
mod random;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{EXPLORE, Folder, explore, files_below, run};

fn certified(result: &Value) -> Vec<bool> {
    let claims = result["claims"].as_array().unwrap().iter();
    claims.map(|claim| claim["certified"].as_bool().unwrap()).collect()
}

#[test]
fn the_checker_is_small_and_imports_the_model_alone() {
    let text = String::from_iter(
        files_below("src/check").iter().map(|it| fs::read_to_string(it).unwrap()),
    );
    assert!(text.lines().count() < 1_000, "it has {} lines", text.lines().count());
    assert!(text.split("crate::").skip(1).all(|path| path.starts_with("model::")));
    for fast in [".moves(", ".initial_states(", "CompiledSystem", "RestrictedSystem", "Solver"] {
        assert!(!text.contains(fast), "it uses `{fast}`");
    }
}

#[test]
fn each_kind_of_game_is_certified_and_verified_elsewhere() {
    let (folder, moved) = (Folder::new(), Folder::new());
    let gadgets = [
        "half_crossover",
        "crossover",
        "ncl/good_drawing",
        "mahjong/or",
        "klondike/and",
        "ncl/bad_drawing",
        "motion/toggle",
        "push/diode",
        "bounded_2cl/variable",
        "bounded_2cl/formula",
        "yosenabe/turn",
        "akari/or",
    ];
    let paths = gadgets.map(|name| format!("gadgets/{name}.toml"));
    let flags = ["check", "--json", "--proofs", &folder.path("proofs")];
    let checked =
        explore(&[&flags[..], &paths.each_ref().map(String::as_str)].concat()).exits(0).json();
    let claims =
        checked["files"].as_array().unwrap().iter().flat_map(|it| it["claims"].as_array().unwrap());
    for claim in claims.clone() {
        let is_planar = claim["checks"].get("planar").is_some();
        assert_eq!(claim["certified"], !is_planar, "{claim}");
        assert_eq!(
            claim["why_not_certified"] == "there is no certificate for planarity",
            is_planar
        );
    }
    let (all, count) =
        (claims.clone().count(), claims.filter(|it| it["certified"] == true).count());
    fs::rename(folder.path("proofs"), moved.path("proofs")).unwrap();
    run(Command::new(EXPLORE).args(["verify", "proofs"]).current_dir(moved.path("")))
        .exits(0)
        .prints("fails, certified: 4.2: The crossover has the Full Crossing Property")
        .prints("not certified: 2.2: It is drawn without crossings")
        .prints(&format!("{} files, {count} of {all} claims certified", gadgets.len()));
}

#[test]
fn the_graph_of_179_edges_is_certified_merge_by_merge() {
    let result = explore(&["ncl/crossover_and_or", "--certify", "--json"]).exits(0).json();
    assert_eq!(certified(&result), [true, true, true, true, false]);
}

#[test]
fn what_has_no_certificate_is_said_and_not_counted() {
    let folder = Folder::new();
    let claims = "[[claim]]\nsolutions = 8192\n[[claim]]\nsolutions = 2\nexpect = 'fails'";
    let many = folder
        .write("many.toml", format!("format = 1\ngame = 'cnf'\ndimacs = 'p cnf 13 0'\n{claims}"));
    explore(&["check", &many, "--certify"])
        .exits(0)
        .prints("2 claims: 1 holds, 1 fails as expected; 1 certified")
        .prints("not certified: there is no certificate for a count of more than 4,096 solutions");
    assert_eq!(explore(&[&many, "--json"]).json()["claims"][0].get("certified"), None);
    let stopped = explore(&["ncl/and", "--certify", "--max-states", "2", "--json"]);
    assert_eq!(certified(&stopped.exits(3).json()), [false, false]);
}

#[test]
fn verifying_obeys_the_limits() {
    let folder = Folder::new();
    let text = fs::read_to_string("gadgets/half_crossover.toml").unwrap();
    let graph = text.split("[[claim]]").next().unwrap();
    let path = folder.write(
        "graph.toml",
        format!("{graph}[[claim]]\ncounts = {{ states = 1 }}\nexpect = 'fails'"),
    );
    let proofs = folder.path("proofs");
    explore(&[&path, "--proofs", &proofs]).exits(0);
    explore(&["verify", &proofs, "--max-states", "5"]).exits(3).prints("0 of 1 claim certified");
    explore(&["verify", &proofs, "--timeout", "0"]).exits(3);
}

#[test]
fn certificates_follow_the_files_that_they_are_about() {
    let folder = Folder::new();
    let and = fs::read_to_string("gadgets/ncl/and.toml").unwrap();
    let partner = folder.write("other/and.toml", &and);
    let path =
        folder.write("own/and.toml", format!("{and}\n[[claim]]\nbehaves_as = '../other/and.toml'"));
    let proofs = folder.path("proofs");
    explore(&[&path, "--proofs", &proofs]).exits(0).prints("3 claims: 3 hold; 3 certified");
    fs::write(&partner, format!("# A comment changes nothing.\n{and}")).unwrap();
    let verified = explore(&["verify", &proofs, "--json"]).exits(0).json();
    assert_eq!(
        verified["files"][0]["claims"][2]["checks"],
        json!({ "behaves_as": "../other/and.toml" })
    );

    let changed = and.replace("\"red\"", "\"blue\"");
    fs::write(&partner, &changed).unwrap();
    explore(&["verify", &proofs]).exits(1).prints("is not as it was when it was certified");
    fs::remove_file(&partner).unwrap();
    explore(&["verify", &proofs]).exits(0).prints("3 of 3 claims certified");
    folder.write("proofs/and.files/other/and.toml", &changed);
    explore(&["verify", &proofs]).exits(1).prints("made for another text").prints("0 of 0 claims");
}

#[test]
fn a_folder_that_is_none_of_certificates_is_bad_input() {
    let folder = Folder::new();
    let verify = || explore(&["verify", &folder.path("")]).exits(2);
    verify().complains("there is no certificate");
    explore(&["verify", &folder.path("missing")]).exits(2).complains("cannot read");
    explore(&["ncl/and", "--proofs", &folder.path("")]).exits(0);
    let text = folder.read("and.certificates.json");
    folder.write("and.certificates.json", text.replace("\"version\":1", "\"version\":2"));
    verify().complains("it has version 2, and this program reads version 1");
    folder.write("and.certificates.json", &text[..text.len() / 2]);
    verify().complains("is no file of certificates");
    folder.write("and.certificates.json", &text);
    fs::remove_file(folder.path("and.files/and.toml")).unwrap();
    verify().complains("the copy of its gadget is missing");
}

const NO_NONOGRAM: &str = "format = 1\ngame = 'nonogram'\nrows = ['*', '*']\ncolumns = ['*', '*']\n[[claim]]\nsolutions = 3";

#[test]
fn a_sketch_that_the_solver_has_refuted_has_a_proof() {
    let folder = Folder::new();
    let (sketch, proofs) = (folder.write("sketch.toml", NO_NONOGRAM), folder.path("proofs"));
    let result = explore(&["synth", &sketch, "--proofs", &proofs, "--json"]).exits(1).json();
    assert_eq!((&result["found"], &result["certified"]), (&json!(false), &json!(true)));
    explore(&["verify", &proofs]).exits(0).prints("none.cnf has no model");
    folder.write("proofs/none.cnf", "p cnf 1 1\n1 0\n");
    explore(&["verify", &proofs]).exits(1).prints("REFUSED");

    folder.write("sketch.toml", format!("{NO_NONOGRAM}\n[[claim]]\nsolutions = 2"));
    explore(&["synth", &sketch, "--certify"])
        .exits(1)
        .prints("not certified: only a finished search");
    explore(&["synth", "--like", "ncl/and", "--up-to", "1", "--certify"])
        .exits(2)
        .complains("only the search of a sketch");
}

/// Whether `drup`, which is extracted from a verified program, accepts the proof. It takes no
/// deletions, and wants the empty clause as the last step.
fn drup_accepts(cnf: &str, drat: &str) -> bool {
    let clauses = |text: &str| {
        let lines = text.lines().filter(|line| !line.starts_with(['c', 'p', 'd']));
        let literals = |line: &str| {
            line.split(' ').map(|it| it.parse().unwrap()).filter(|&it| it != 0).collect()
        };
        lines.map(literals).collect::<Vec<Vec<i32>>>()
    };
    let folder = Folder::new();
    let input =
        folder.write("input", json!([clauses(cnf), clauses(&format!("{drat}0"))]).to_string());
    let script = "import drup, json, sys; print(drup.check_proof(*json.load(open(sys.argv[1]))))";
    let ran =
        run(Command::new("python3").env("PYTHONPATH", "target/drup").args(["-c", script, &input]));
    ran.exits(0).stdout.contains("Outcome.VALID")
}

#[test]
#[ignore = "needs the DRAT checker drup in target/drup"]
fn a_second_checker_accepts_the_saved_proofs() {
    let folder = Folder::new();
    explore(&["yosenabe/turn", "akari/or", "--proofs", &folder.path("")]).exits(0);
    explore(&["synth", &folder.write("sketch.toml", NO_NONOGRAM), "--proofs", &folder.path("")])
        .exits(1);
    let (mut proofs, mut steps, mut needed) = (0, 0, 0);
    for path in files_below(folder.path("")).iter().filter(|it| it.extension().unwrap() == "drat") {
        let [cnf, drat] =
            ["cnf", "drat"].map(|end| fs::read_to_string(path.with_extension(end)).unwrap());
        assert!(drup_accepts(&cnf, &drat), "{path:?}");
        needed += usize::from(needed == 0 && !drup_accepts(&cnf, ""));
        (proofs, steps) = (proofs + 1, steps + drat.lines().count());
    }
    assert!(proofs > 10 && steps > 100 && needed > 0, "{proofs} proofs, {steps} steps");
}
