//! Reductions: how long their puzzles take to build, and to decide.

use std::fs;
use std::process::Command;

use crate::measure::{EXPLORE, head, median, row};

const TARGETS: &[&str] = &[
    "bounded-ncl",
    "planar-ncl",
    "bounded-2cl",
    "ncl",
    "mahjong",
    "klondike",
    "nonogram",
    "yosenabe",
    "double-choco",
    "double-choco-any-shape",
    "shisen-sho",
    "tantrix4",
    "tantrix3",
    "tantrix2",
    "tantrix2-no-holes",
];

/// Unsatisfiable formulas of three variables and four clauses, with the most literals.
const UNSATISFIABLE: [&str; 3] =
    ["1 2 3 0 1 2 -3 0 1 -2 0 -1 0", "1 2 0 1 -2 0 -1 3 0 -1 -3 0", "2 1 3 0 2 1 -3 0 2 -1 0 -2 0"];

/// Each clause has three neighbouring variables, so that a planar drawing grows in line with it.
fn banded(clauses: i32) -> String {
    let clause = |i: i32| format!("{} -{} {} 0\n", i / 2 + 1 + i % 2, i / 2 + 2 - i % 2, i / 2 + 3);
    format!(
        "p cnf {} {clauses}\n{}",
        (clauses - 1) / 2 + 3,
        (0..clauses).map(clause).collect::<String>()
    )
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let [source, puzzle] =
        ["f.cnf", "p.toml"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    head(&[
        "target",
        "build 10 clauses",
        "100",
        "1,000",
        "solve, unsatisfiable",
        "solve, the papers' examples",
    ]);
    for &target in TARGETS {
        let reduce = ["reduce", &source, "--to", target, "-o", &puzzle];
        let builds = |formula: &str| {
            fs::write(&source, formula).unwrap();
            Command::new(EXPLORE).args(reduce).output().unwrap().status.code() != Some(3)
        };
        let build = |clauses| match builds(&banded(clauses)) {
            true => {
                let seconds = median(3, EXPLORE, &reduce).seconds;
                format!(
                    "{:.0} ms, {} kB",
                    1000.0 * seconds,
                    fs::metadata(&puzzle).unwrap().len() / 1000
                )
            }
            false => "refused".to_owned(),
        };
        let slowest = |formulas: &[String], answer: &str| {
            let solve = |formula: &String| {
                assert!(builds(formula));
                let solved = median(1, EXPLORE, &["solve", &puzzle]);
                assert!(solved.stdout.contains(answer), "{}", solved.stdout);
                solved.seconds
            };
            format!("{:.0} ms", 1000.0 * formulas.iter().map(solve).fold(0.0, f64::max))
        };
        let examples = ["van_rijn", "iwamoto"]
            .map(|name| fs::read_to_string(format!("gadgets/reductions/{name}.cnf")).unwrap());
        let unsatisfiable = UNSATISFIABLE.map(|clauses| format!("p cnf 3 4\n{clauses}\n"));
        let solves =
            [slowest(&unsatisfiable, "): not solvable"), slowest(&examples, "): solvable")];
        row(&[&[format!("`{target}`")][..], &[10, 100, 1000].map(build), &solves].concat());
    }
}
