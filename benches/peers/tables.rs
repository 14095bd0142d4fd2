//! Profile tables and whole puzzles, and model counting against Ganak.

use std::fmt::Write;
use std::fs;

use fastrand::Rng;

use crate::measure::{EXPLORE, files, has_outside_cases, head, median, row, slowest};

const GAMES: [&str; 6] = ["cnf", "double_choco", "nonogram", "rummikub", "tantrix", "yosenabe"];

fn urls(game: &str) -> Vec<String> {
    let text = fs::read_to_string(format!("../shared/cases/{game}/solutions.tsv")).unwrap();
    text.lines().map(|line| line.split('\t').next().unwrap().to_owned()).collect()
}

pub fn run() {
    head(&["set", "slowest", "time", "target"]);
    let library = GAMES.iter().flat_map(|game| files(&format!("gadgets/{game}"), "toml"));
    slowest("library gadgets, with their claims", library.collect(), &["check"], "1 s");
    if !has_outside_cases("the published puzzles") {
        return;
    }
    let puzzles =
        [files("../shared/cases/nonogram", "non"), urls("double_choco"), urls("yosenabe")];
    slowest(
        "published puzzles, solved and counted",
        puzzles.concat(),
        &["solve", "--count"],
        "5 s",
    );
}

/// A turn with the standard set. The table has up to `melds` melds, and the hand up to `hand` of the
/// other tiles. Both jokers are in play.
fn rummikub_turn(random: &mut Rng, melds: usize, hand: usize) -> String {
    let name = |tile: usize| format!("{}{}", ["k", "b", "r", "o"][tile % 4], tile / 4 + 1);
    let (mut copies, mut board) = ([2; 52], Vec::new());
    for _ in 0..melds {
        let first = random.usize(..52);
        let group = [0, 1, 2].map(|at| first / 4 * 4 + (first + at) % 4);
        let meld = if random.bool() { group } else { [first, first + 4, first + 8] };
        if meld.iter().all(|&tile| copies.get(tile) > Some(&0)) {
            meld.iter().for_each(|&tile| copies[tile] -= 1);
            board.extend(meld.map(name));
        }
    }
    let mut rest: Vec<_> = (0..52).flat_map(|tile| vec![name(tile); copies[tile]]).collect();
    random.shuffle(&mut rest);
    rest.truncate(hand);
    let laid = random.usize(..=2).min(board.len());
    board[..laid].fill("J".to_owned());
    rest.extend(vec!["J".to_owned(); 2 - laid]);
    format!(
        "format = 1\ngame = 'rummikub'\nboard = '{}'\nhand = '{}'",
        board.join(" "),
        rest.join(" ")
    )
}

pub fn rummikub() {
    head(&["set", "slowest", "time", "target"]);
    let (folder, random) = (tempfile::tempdir().unwrap(), &mut Rng::with_seed(1));
    let mut write = |melds, hand| {
        let path = format!("{}/{melds}_melds_{hand}_tiles.toml", folder.path().display());
        fs::write(&path, rummikub_turn(random, melds, hand)).unwrap();
        path
    };
    let mut paths = Vec::new();
    for melds in [0, 5, 10, 20, 40] {
        paths.extend([12, 30, 60, 90, 104].map(|hand| write(melds, hand)));
    }
    let score = |path: &String| {
        let result = median(1, EXPLORE, &["solve", path, "--json"]).stdout;
        serde_json::from_str::<serde_json::Value>(&result).unwrap()["score"].as_u64()
    };
    assert!(paths.iter().all(|path| score(path).is_some()), "each table lies in melds");
    // With the whole set in the hand, all tiles can be laid, and each joker as a 13.
    assert_eq!(score(&paths[4]), Some(8 * 91 + 2 * 13));
    slowest("Rummikub turns with two jokers", paths, &["solve"], "0.5 s");
}

/// Counts the models of the DIMACS file that is its argument, which has a clause on each line.
const GANAK: &str = "
import sys, pyganak
counter = pyganak.Counter()
for words in map(str.split, open(sys.argv[1])):
    if words[:1] == ['p']:
        counter.new_vars(int(words[2]))
    elif words[:1] not in ([], ['c']):
        counter.add_clause([int(word) for word in words[:-1]])
print(counter.count())
";

/// Both programs count on one thread, and must agree.
fn against_ganak(name: &str, path: &str) {
    let ours = median(1, EXPLORE, &["solve", path, "--count", "--json", "--threads", "1"]);
    let theirs = median(1, "python3", &["-c", GANAK, path]);
    let count = &serde_json::from_str::<serde_json::Value>(&ours.stdout).unwrap()["solutions"];
    assert_eq!(Some(&*count.to_string()), theirs.stdout.lines().last(), "{name}");
    row(&[
        name.into(),
        count.to_string(),
        format!("{:.2} s", ours.seconds),
        format!("{:.2} s", theirs.seconds),
        format!("{:.1}", theirs.seconds / ours.seconds),
    ]);
}

/// That no two of the pieces on a square board attack each other, by the distances between them.
fn no_attacks(side: i32, attacks: fn(i32, i32) -> bool) -> Vec<Vec<i32>> {
    let pairs = (0..side * side).flat_map(|one| (0..one).map(move |other| (one, other)));
    let pairs = pairs.filter(|(a, b)| attacks(a / side - b / side, (a % side - b % side).abs()));
    pairs.map(|(one, other)| vec![-one - 1, -other - 1]).collect()
}

pub fn counting() {
    head(&["formula", "models", "`explore`", "Ganak", "ratio"]);
    let mut queens = no_attacks(10, |down, across| down == 0 || across == 0 || down == across);
    queens.extend((0..10).map(|row| (10 * row + 1..=10 * row + 10).collect()));
    let mut random = Rng::with_seed(1);
    let mut literal = || random.i32(1..=100) * if random.bool() { 1 } else { -1 };
    for (name, clauses) in [
        ("10 queens", queens),
        ("any kings on 12 by 12", no_attacks(12, |down, across| down.max(across) == 1)),
        ("any rooks on 9 by 9", no_attacks(9, |down, across| down == 0 || across == 0)),
        (
            "random 3-SAT, 100 variables",
            (0..350).map(|_| vec![literal(), literal(), literal()]).collect(),
        ),
    ] {
        let variables = clauses.iter().flatten().map(|literal| literal.abs()).max().unwrap();
        let mut text = format!("p cnf {variables} {}\n", clauses.len());
        for clause in clauses {
            clause.iter().for_each(|literal| write!(text, "{literal} ").unwrap());
            text += "0\n";
        }
        let file = tempfile::Builder::new().suffix(".cnf").tempfile().unwrap();
        fs::write(&file, text).unwrap();
        against_ganak(name, file.path().to_str().unwrap());
    }
    if has_outside_cases("the formulas of SATLIB") {
        for name in ["bmc-ibm-2", "logistics.a"] {
            against_ganak(
                &format!("`{name}` of SATLIB"),
                &format!("../shared/cases/counting/{name}.cnf"),
            );
        }
    }
}
