//! Reductions: how long their puzzles take to build, and to decide.

use std::fs;

use crate::measure::{EXPLORE, files, head, median, once, row};

const TARGETS: &[&str] = &[
    "bounded-ncl",
    "planar-ncl",
    "bounded-2cl",
    "dou-shou-qi",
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

const KITS: [&str; 3] = ["minesweeper", "akari", "rush_hour"];

/// The targets that take quantifiers.
const QUANTIFIED: [&str; 2] = ["bounded-2cl", "ncl"];

/// Unsatisfiable formulas of three variables and four clauses, with the most literals.
const UNSATISFIABLE: [&str; 3] =
    ["1 2 3 0 1 2 -3 0 1 -2 0 -1 0", "1 2 0 1 -2 0 -1 3 0 -1 -3 0", "2 1 3 0 2 1 -3 0 2 -1 0 -2 0"];

/// Each target and each built-in kit, after its flag.
pub fn targets() -> impl Iterator<Item = (&'static str, &'static str)> {
    TARGETS.iter().map(|&target| ("--to", target)).chain(KITS.map(|kit| ("--kit", kit)))
}

/// Each clause has three neighbouring variables, so that a planar drawing grows in line with it.
fn banded(clauses: i32) -> String {
    let clause = |i: i32| format!("{} -{} {} 0\n", i / 2 + 1 + i % 2, i / 2 + 2 - i % 2, i / 2 + 3);
    format!(
        "p cnf {} {clauses}\n{}",
        (clauses - 1) / 2 + 3,
        (0..clauses).map(clause).collect::<String>()
    )
}

/// The files of the formulas of `--verify 30 --variables 2 --clauses 3`, which `target` saves in `folder`.
fn tested_formulas(target: &str, folder: &str, extension: &str) -> Vec<String> {
    let sample = ["--verify", "30", "--variables", "2", "--clauses", "3"];
    median(
        1,
        EXPLORE,
        &[&["reduce", "--to", target, "--save-formulas", folder], &sample[..]].concat(),
    );
    files(folder, extension)
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let saved = |name: &str, formula: &str| {
        fs::write(path(name), formula).unwrap();
        path(name)
    };
    let puzzle = path("puzzle.toml");
    let sizes =
        [10, 30, 100, 1000].map(|clauses| saved(&format!("{clauses}.cnf"), &banded(clauses)));
    let examples = ["van_rijn", "iwamoto"].map(|name| format!("gadgets/reductions/{name}.cnf"));
    let unsatisfiable = [0, 1, 2].map(|index| {
        saved(&format!("no_{index}.cnf"), &format!("p cnf 3 4\n{}\n", UNSATISFIABLE[index]))
    });
    let plain = tested_formulas("bounded-ncl", &path("tested"), "cnf");
    let quantified = tested_formulas("bounded-2cl", &path("tested"), "qdimacs");
    head(&[
        "target",
        "build 10 clauses",
        "30",
        "100",
        "1,000",
        "solve, unsatisfiable",
        "solve, the papers' examples",
        "solve, the formulas of `--verify`",
    ]);
    for (flag, target) in targets() {
        let reduce = |source: &str| once(EXPLORE, &["reduce", source, flag, target, "-o", &puzzle]);
        let build = |source: &String| match reduce(source) {
            (built, 0) => {
                let bytes = fs::metadata(&puzzle).unwrap().len();
                format!("{:.0} ms, {} kB", 1000.0 * built.seconds, bytes / 1000)
            }
            (_, 3) => "refused".to_owned(),
            (failed, _) => panic!("{}", failed.stderr),
        };
        let slowest = |sources: &[String], answer: &str| {
            if target == "dou-shou-qi" {
                return "–".to_owned();
            }
            let solve = |source: &String| {
                assert_eq!(reduce(source).1, 0);
                let solved = median(1, EXPLORE, &["solve", &puzzle]);
                assert!(solved.stdout.contains(answer), "{}", solved.stdout);
                solved.seconds
            };
            format!("{:.0} ms", 1000.0 * sources.iter().map(solve).fold(0.0, f64::max))
        };
        let tested = if QUANTIFIED.contains(&target) { &quantified } else { &plain };
        let solves = [
            slowest(&unsatisfiable, "): not solvable"),
            slowest(&examples, "): solvable"),
            slowest(tested, "solvable"),
        ];
        row(&[&[format!("`{flag} {target}`")][..], &sizes.each_ref().map(build), &solves].concat());
    }
}
