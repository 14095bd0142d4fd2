//! Dou Shou Qi and two-player constraint logic, through the command.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, explore};

const JUNGLE: &str = "format = 1\ngame = 'dou-shou-qi'\n";

fn library(name: &str) -> String {
    format!("gadgets/dou_shou_qi/{name}.toml")
}

/// A copy of a file of the library with one change, beside the files that it names.
fn changed(folder: &Folder, name: &str, from: &str, to: &str) -> String {
    for game in ["ncl", "dou_shou_qi", "bounded_2cl"] {
        for entry in fs::read_dir(format!("gadgets/{game}")).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                folder.write(path.to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
    }
    let text = folder.read(name);
    assert!(text.contains(from), "{name} has no `{from}`");
    folder.write(name, text.replacen(from, to, 1))
}

/// Replays the witness of each claim that fails, and returns how many there were.
fn replay_witnesses(path: &str, report: &Value) -> usize {
    let claims = report["claims"].as_array().unwrap().iter();
    let failed = claims.filter(|claim| claim["verdict"] == "fails").map(|claim| {
        let mut arguments = vec!["replay", path, "--start", claim["start"].as_str().unwrap()];
        arguments.extend(claim["witness"].as_array().unwrap().iter().map(|m| m.as_str().unwrap()));
        explore(&arguments).exits(0).prints("all legal");
    });
    failed.count()
}

#[test]
fn the_table_of_or() {
    let report = explore(&[&library("or"), "--json"]).exits(0).json();
    let rows = report["outcomes"].as_array().unwrap().iter();
    let rows: Vec<_> = rows.map(|row| json!([row["arrivals"], row["forced"]])).collect();
    let out = json!([{ "c": 1 }]);
    let expected =
        json!([[{}, [{}]], [{ "a": 1 }, out], [{ "b": 1 }, out], [{ "a": 1, "b": 1 }, out]]);
    assert_eq!(Value::from(rows), expected);
}

#[test]
fn what_is_left_open_is_settled_against_the_claim() {
    let folder = Folder::new();
    let claims = "[[claim]]\ncan_force = { t = 1 }\n[[claim]]\ncannot_force = { t = 1 }\n[[claim]]";
    let path = changed(&folder, &library("variable"), "[[claim]]", claims);
    let report = explore(&[&path, "--json"]).exits(1).json();
    assert_eq!(report["claims"][0]["start"], "first=black,pass=both");
    assert_eq!(report["claims"][1]["start"], "first=red,pass=both");
    assert_eq!(replay_witnesses(&path, &report), 2);
    assert_eq!(report["outcomes"][0]["forced"], json!([{}]));
    assert_eq!(report["outcomes"][0]["at_best"], json!([{ "t": 1 }]));
}

#[test]
fn a_late_wolf_and_a_player_who_cannot_pass_fare_worse() {
    let verdict = |board: &str, keys: &str| {
        let ports = "ports = { a = 'a1', b = 'a3' }\nfirst = 'red'";
        let claim = "[[claim]]\narrivals = { a = 1 }\ncan_force = { b = 1 }";
        let text = format!("{JUNGLE}board = '''\n{board}'''\n{ports}\n{keys}\n{claim}");
        let folder = Folder::new();
        let path = folder.write("g.toml", text);
        let report = explore(&[&path, "--json"]).json();
        replay_witnesses(&path, &report);
        report["claims"][0]["verdict"] == "holds"
    };
    // Given time, the leopard blocks the way for as long as Black may pass.
    let distant = ".~~~~~\n.....p\n.~~~~~";
    assert!(verdict(distant, "pass = 'both'\narrive = 'at once'"));
    assert!(!verdict(distant, "pass = 'both'\narrive = 'late'"));
    assert!(!verdict(distant, "pass = 'both'"));
    // The hound guards the trap until it has to move.
    let guarded = ".~~\nxh.\n.~~";
    assert!(verdict(guarded, "pass = 'red'\narrive = 'at once'"));
    assert!(!verdict(guarded, "pass = 'both'\narrive = 'at once'"));
    assert!(!verdict(guarded, "arrive = 'at once'"));
}

#[test]
fn broken_gadgets_fail_with_witnesses() {
    let breaks = [
        (library("and"), "p + C", "p . C", "FAILS: Two wolves get one through"),
        (library("and"), "p + C", "h + C", "FAILS: One wolf gets none through"),
        (library("or"), "p p + C", "~ p + C", "2 at c can be forced in this gadget, but not in OR"),
        (library("fanout"), "W x h", "W . h", "FAILS: The wolf inside cannot leave by itself"),
        (library("red_edge_protector"), "C + ~", "C . ~", "FAILS: Black cannot pass from one side"),
        (
            "gadgets/bounded_2cl/variable.toml".into(),
            "inflow = 2",
            "inflow = 0",
            "FAILS: Then White",
        ),
    ];
    for (name, from, to, text) in breaks {
        let folder = Folder::new();
        let path = changed(&folder, &name, from, to);
        explore(&[&path]).exits(1).prints(text).prints("witness:");
        assert!(replay_witnesses(&path, &explore(&[&path, "--json"]).json()) > 0);
    }
}

#[test]
fn a_chain_fails_with_its_part() {
    let folder = Folder::new();
    changed(&folder, &library("black_edge_protector"), "x h x", "x h .");
    let ran = explore(&[&folder.path(&library("short_channel"))]).exits(1);
    ran.prints("FAILS: A lone wolf cannot pass downward").prints("witness:");
}

#[test]
fn compare_holds_tables_against_tables_and_vertices() {
    explore(&["compare", &library("and"), "gadgets/ncl/and.toml"]).exits(0).prints("4 rows");
    explore(&["compare", "gadgets/ncl/choice.toml", &library("choice"), "--ports", "b=c,c=b"])
        .exits(0);
    let differ = explore(&["compare", &library("and"), &library("or")]).exits(1);
    differ.prints("with 1 at a arriving, 1 at c can be forced in OR, but not in AND");
    explore(&["compare", &library("and"), &library("choice")])
        .exits(2)
        .complains("do not pair off");
}

#[test]
fn replay_says_why_a_move_is_illegal() {
    let replay = |moves| explore(&["replay", &library("and"), "--start", "red@a,first=red", moves]);
    replay("W@a1 pass a1-b1 pass b1b2 pass b2-b3 a3xb3").exits(0).prints("Red is to move");
    replay("W@a1 pass a1-a2").exits(1).prints("move 3, a1-a2, is illegal: only a rat can swim");
    replay("W@c1").exits(1).prints("no red wolf waits outside c1");
    replay("a3-b3").exits(1).prints("the other player's turn");
    replay("z9-z8").exits(2).complains("no square of this board");
}

#[test]
fn solve_finds_wins_losses_and_draws() {
    let solve = |pieces: &str| {
        let folder = Folder::new();
        let path =
            folder.write("g.toml", format!("{JUNGLE}board = 'empty'\npieces = {{ {pieces} }}"));
        let answer = explore(&["solve", &path, "--json"]).exits(0).json();
        if let Some(line) = answer["solution"].as_array() {
            let moves = line.iter().map(|m| m.as_str().unwrap());
            let arguments: Vec<_> = ["replay", &path].into_iter().chain(moves).collect();
            explore(&arguments).exits(0).prints("has won");
        }
        answer
    };
    let win = solve("d7 = 'red cat', a1 = 'black elephant'");
    assert_eq!((&win["solvable"], &win["value"]), (&json!(true), &json!("win")));
    assert_eq!(win["solution"].as_array().unwrap().len(), 3);
    assert_eq!(win["strategies"][0]["moves"][0], json!({ "position": "Cd7 ea1", "move": "d7-d8" }));
    let loss = solve("a4 = 'red cat', d3 = 'black elephant'");
    assert_eq!((&loss["solvable"], &loss["value"]), (&json!(false), &json!("loss")));
    let folder = Folder::new();
    let apart = folder.write("g.toml", format!("{JUNGLE}board = 'W . ~ . w'"));
    let draw = explore(&["solve", &apart, "--json"]).exits(0).json();
    assert_eq!((&draw["value"], draw["strategies"].as_array().unwrap().len()), (&json!("draw"), 2));
    explore(&["solve", "gadgets/bounded_2cl/formula.toml"])
        .exits(0)
        .prints("White wins")
        .prints("z_true");
    explore(&["solve", &library("and")]).exits(2).complains("no whole game");
}

#[test]
fn limits_give_unknown() {
    let folder = Folder::new();
    let path =
        folder.write("g.toml", format!("{JUNGLE}board = 'standard'\n[[claim]]\nvalue = 'draw'"));
    explore(&["solve", &path, "--max-states", "1000"]).exits(3).prints("unknown");
    let report = explore(&[&path, "--json", "--max-states", "1000"]).exits(3).json();
    assert_eq!(report["claims"][0]["verdict"], "unknown");
}

#[test]
fn threads_change_nothing() {
    let with = |threads| explore(&[&library("or"), "--json", "--threads", threads]).exits(0).stdout;
    assert_eq!(with("1"), with("5"));
}

#[test]
fn impossible_files_get_their_cause() {
    let gadget = "board = '. . .'\nports = { a = 'a1', b = 'c1' }\n";
    let graph = "format = 1\ngame = 'bounded-2cl'\nports = ['w', 'k']\nblack = ['k']\n\
        edges = { w = { ends = 'v', weight = 2 }, k = { ends = 'v', weight = 2 } }\n";
    let started = format!("{graph}start = {{ w = 'in', k = 'in' }}\n");
    let jungle = [
        ("board = 'W ~ w'\npieces = { b1 = 'red cat' }".into(), "only a rat can swim"),
        ("board = 'W * w'\npieces = { b1 = 'red cat' }".into(), "its own den"),
        ("board = 'W . w'\npieces = { a1 = 'red cat' }".into(), "a red wolf stands there"),
        ("board = 'W . .'".into(), "Black has no piece"),
        ("board = 'W ? w'".into(), "unknown sign `?` on b1"),
        ("board = '''\nW .\nw'''".into(), "this row has 1 squares"),
        ("board = '~ ~'\nanywhere = ['red', 'black']".into(), "too little free land"),
        ("board = '. ~'\nports = { a = 'b1' }".into(), "neither land nor a trap"),
        ("board = '. .'\nports = { win = 'b1' }".into(), "stands for winning"),
        ("ports = ['a', 'b']\nchain = ['g.toml']".into(), "includes itself"),
        (format!("{gadget}by_parts = true"), "needs `pass = \"both\"`"),
        (format!("{gadget}[[claim]]\ncannot_force = {{ a = 0 }}"), "asks for nothing"),
        (format!("{gadget}[[claim]]\ncannot_force = 'win'"), "nothing to win"),
        (format!("{gadget}[[claim]]\ncan_force = {{ c = 1 }}"), "unknown port `c`"),
    ];
    let logic = [
        (graph.to_owned(), "exactly one `[start]`"),
        (format!("{started}target = {{ white = 'k' }}"), "an edge of Black's"),
        (format!("{started}[[claim]]\ncannot_force = {{ k = 1 }}"), "no exit of White's"),
    ];
    let jungle = jungle.map(|(keys, cause): (String, _)| (format!("{JUNGLE}{keys}"), cause));
    for (text, cause) in jungle.into_iter().chain(logic) {
        let folder = Folder::new();
        explore(&[&folder.write("g.toml", text)]).exits(2).complains(cause);
    }
}
