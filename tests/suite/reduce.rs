//! `explore reduce`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::support::{Folder, explore};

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

/// Their boards are large, so a test of their own takes the place of that with three variables.
const LARGE_BOARDS: [&str; 3] = ["yosenabe", "double-choco", "double-choco-any-shape"];

/// Reduces the file `name` of `folder`, and solves the result.
fn solvable(folder: &Folder, name: &str, target: &str) -> bool {
    let puzzle = folder.path("puzzle.toml");
    explore(&["reduce", &folder.path(name), "--to", target, "-o", &puzzle]).exits(0);
    explore(&["solve", &puzzle, "--json"]).exits(0).json()["solvable"].as_bool().unwrap()
}

fn verify(target: &str, [variables, clauses, random]: [&str; 3]) {
    let folder = Folder::new();
    let saved = folder.path("x.cnf");
    let sizes = ["--variables", variables, "--clauses", clauses, "--verify", random];
    let arguments = [&["reduce", "--to", target, "-o", &saved][..], &sizes].concat();
    let ran = explore(&arguments).exits(0);
    assert_eq!(ran.stdout.matches("all agree").count(), 2, "{ran:?}");
}

#[test]
fn small_formulas_keep_their_answers() {
    for &target in TARGETS {
        verify(target, ["2", "2", "4"]);
    }
}

/// The other copies of its rim lie against the rim at every width, unless they are turned.
#[test]
fn a_shisen_sho_ring_fits_two_clauses_of_three_variables() {
    let folder = Folder::new();
    folder.write("two.cnf", "p cnf 3 2\n1 3 0\n-2 3 0\n");
    assert!(solvable(&folder, "two.cnf", "shisen-sho"));
}

#[test]
#[ignore = "slow"]
fn formulas_of_three_variables_and_two_clauses_keep_their_answers_as_puzzles() {
    for target in TARGETS.iter().filter(|t| !t.ends_with("cl") && !LARGE_BOARDS.contains(t)) {
        verify(target, ["3", "2", "4"]);
    }
}

#[test]
#[ignore = "slow"]
fn quantified_formulas_of_two_variables_and_three_clauses_keep_their_answers() {
    for target in QUANTIFIED {
        verify(target, ["2", "3", "30"]);
    }
}

#[test]
#[ignore = "slow"]
fn formulas_of_two_variables_and_three_clauses_keep_their_answers_as_large_boards() {
    for target in LARGE_BOARDS {
        verify(target, ["2", "3", "30"]);
    }
}

/// Among other things, that drawings in layers keep the answer.
#[test]
fn all_formulas_of_three_variables_keep_their_answers_as_graphs() {
    verify("bounded-ncl", ["3", "4", "100"]);
    verify("planar-ncl", ["3", "3", "20"]);
}

/// A satisfiable formula in which each clause has three neighbouring variables.
pub fn banded(clauses: i32) -> String {
    let clause = |i: i32| format!("{} -{} {} 0\n", i / 2 + 1 + i % 2, i / 2 + 2 - i % 2, i / 2 + 3);
    let text: String = (0..clauses).map(clause).collect();
    format!("p cnf {} {clauses}\n{text}", (clauses - 1) / 2 + 3)
}

/// Their wires move sideways into free columns, which they do not on smaller formulas.
const NARROW_BOARDS: [&str; 4] = ["nonogram", "yosenabe", "double-choco", "tantrix2"];

#[test]
#[ignore = "slow"]
fn the_board_of_a_banded_formula_grows_in_line_with_it() {
    let folder = Folder::new();
    for target in NARROW_BOARDS {
        let [small, large] = [25, 100].map(|it| reduced(&folder, &banded(it), target).len());
        assert!(large < 5 * small, "{target}: {small} and {large} bytes");
    }
}

#[test]
#[ignore = "slow"]
fn a_long_chain_of_implications_keeps_its_answer() {
    let folder = Folder::new();
    let chain: String =
        (1..9).map(|variable| format!("-{variable} {} 0\n", variable + 1)).collect();
    for (last, answer) in [(9, true), (-9, false)] {
        folder.write("f.cnf", format!("p cnf 9 10\n1 0\n{chain}{last} 0\n"));
        for target in NARROW_BOARDS {
            assert_eq!(solvable(&folder, "f.cnf", target), answer, "{target}");
        }
    }
}

#[test]
fn the_formulas_of_a_test_can_be_saved() {
    let folder = Folder::new();
    let test = ["reduce", "--to", "bounded-ncl", "--verify", "1", "--variables", "1"];
    explore(&[&test[..], &["--save-formulas", &folder.path("all")]].concat()).exits(0);
    assert_eq!(folder.read("all/small_3.cnf"), "p cnf 1 2\n1 0\n-1 0\n");
    assert!(folder.read("all/random_1.cnf").starts_with("p cnf"));
}

#[test]
fn any_dimacs_file_works() {
    let folder = Folder::new();
    let untidy =
        "\u{feff}c by hand\r\np cnf 6 4\r\n1 1 -2 0 3 -3\r\n0\r\n-1 0\r\n1 2 -4 5 0\r\n%\r\n0\r\n";
    folder.write("untidy.cnf", untidy);
    folder.write("nothing.cnf", "p cnf 0 0\n");
    folder.write("empty_clause.cnf", "p cnf 1 2\n1 0\n0\n");
    for &target in TARGETS {
        let answers = ["untidy.cnf", "nothing.cnf", "empty_clause.cnf"]
            .map(|name| solvable(&folder, name, target));
        assert_eq!(answers, [true, true, false], "{target}");
    }
}

#[test]
fn a_constraint_graph_is_a_source_too() {
    let folder = Folder::new();
    folder.write("yes.toml", fs::read("gadgets/ncl/good_drawing.toml").unwrap());
    let never = folder.write("no.cnf", "p cnf 1 2\n1 0\n-1 0\n");
    explore(&["reduce", &never, "--to", "bounded-ncl", "-o", &folder.path("no.toml")]).exits(0);
    for &target in TARGETS {
        assert_eq!(
            ["yes.toml", "no.toml"].map(|name| solvable(&folder, name, target)),
            [true, false],
            "{target}"
        );
    }
    let cycle = "format = 1\ngame = 'bounded-ncl'\ntarget = 'e'\nstart = { e = 'u', f = 'v' }\n\
                 edges = { e = { ends = ['u', 'v'], weight = 2 }, f = { ends = ['u', 'v'], weight = 2 } }";
    let cycle = folder.write("cycle.toml", cycle);
    let refused = |graph: &str| {
        explore(&["reduce", graph, "--to", "mahjong", "-o", &folder.path("x.toml")]).exits(2)
    };
    refused("gadgets/ncl/bad_drawing.toml").complains("more than one initial state");
    refused("gadgets/ncl/and.toml").complains("it has no `target`");
    refused("gadgets/mahjong/and.toml").complains("neither a DIMACS file nor");
    refused("gadgets/reductions/planar_ncl.toml")
        .complains("is no AND, OR, FANOUT, CHOICE or wire");
    refused(&cycle).complains("waits for a cycle");
}

/// The variable 2 has to equal 1, which it can only if it is chosen later.
const COPY: &str = "p cnf 2 2\na 1 0\ne 2 0\n1 -2 0\n-1 2 0\n";

const QUANTIFIED: &[&str] = &["bounded-2cl", "ncl"];

#[test]
fn any_qdimacs_file_works() {
    let folder = Folder::new();
    folder.write("copy.qdimacs", COPY);
    folder.write("free.qdimacs", COPY.replace("e 2 0\n", ""));
    let untidy =
        "\u{feff}c by hand\r\np cnf 3 2\r\ne 0\r\nA 1\r\nc no 0\r\ne 3\r\n2 0\r\n1 -2 0 -1 2\r\n";
    folder.write("untidy.qdimacs", untidy);
    for target in QUANTIFIED {
        let answers = ["copy.qdimacs", "free.qdimacs", "untidy.qdimacs"]
            .map(|name| solvable(&folder, name, target));
        assert_eq!(answers, [true, false, true], "{target}");
    }
    folder.write("exists.qdimacs", COPY.replace('a', "e"));
    assert!(solvable(&folder, "exists.qdimacs", "mahjong"));
    let refused = |text: &str, target: &str| {
        let source = folder.write("bad.qdimacs", text);
        explore(&["reduce", &source, "--to", target, "-o", &folder.path("x.toml")]).exits(2)
    };
    refused(COPY, "mahjong").complains("1 has a universal quantifier, which `mahjong` does not");
    refused(&COPY.replace("e 2", "e 1"), "bounded-2cl").complains("quantified twice");
    refused(&COPY.replace("e 2", "e -2"), "bounded-2cl").complains("no variable to quantify");
    refused(&COPY.replace("e 2", "e 3"), "bounded-2cl").complains("beyond the 2 variables");
    refused("p cnf 1 1\n1 0\na 1 0\n", "bounded-2cl").complains("before all clauses");
    explore(&["solve", &folder.path("copy.qdimacs")]).exits(2).complains("quantifier of QDIMACS");
}

#[test]
fn a_game_of_two_players_is_a_source_too() {
    let folder = Folder::new();
    let game = fs::read_to_string("gadgets/bounded_2cl/formula.toml").unwrap();
    folder.write("yes.toml", &game);
    let never = folder.write("no.qdimacs", "p cnf 2 2\na 1 0\ne 2 0\n1 2 0\n-2 0\n");
    explore(&["reduce", &never, "--to", "bounded-2cl", "-o", &folder.path("no.toml")]).exits(0);
    let answers = ["yes.toml", "no.toml"].map(|name| solvable(&folder, name, "bounded-2cl"));
    assert_eq!(answers, [true, false]);
    let refused = |text: &str, target: &str| {
        let source = folder.write("bad.toml", text);
        explore(&["reduce", &source, "--to", target, "-o", &folder.path("x.toml")]).exits(2)
    };
    refused(&game, "mahjong").complains("is a game of two players, which `mahjong` does not");
    for (old, new, complaint) in [
        ("black = \"black_goal\"", "black = \"slow3\"", "a path of at least 4 edges"),
        (", black = \"black_goal\"", "", "no whole game"),
        ("pass =", "first = \"black\"\npass =", "need White"),
        ("[\"x_false\"", "[\"either\", \"x_false\"", "has an edge of Black's"),
    ] {
        refused(&game.replacen(old, new, 1), "bounded-2cl").complains(complaint);
    }
}

#[test]
fn a_solution_is_shown_with_its_assignment() {
    let folder = Folder::new();
    let puzzle = folder.path("puzzle.toml");
    let reduce = |formula: &str, target: &str| {
        let source = folder.write("f.cnf", formula);
        explore(&["reduce", &source, "--to", target, "-o", &puzzle]).exits(0);
    };
    let assignment =
        || explore(&["solve", &puzzle, "--json"]).exits(0).json()["assignment"].clone();
    for &target in TARGETS {
        reduce("p cnf 2 2\n1 2 0\n-1 0\n", target);
        assert_eq!(assignment(), serde_json::json!({ "x1": false, "x2": true }), "{target}");
    }
    explore(&["solve", &puzzle]).exits(0).prints("assignment: x1=false x2=true");
    for target in QUANTIFIED {
        reduce("p cnf 3 2\ne 3 0\na 1 0\ne 2 0\n-3 1 2 0\n-2 0\n", target);
        assert_eq!(assignment(), serde_json::json!({ "x3": false }), "{target}");
    }
    reduce("p cnf 1 2\n1 0\n-1 0\n", "bounded-ncl");
    assert!(assignment().is_null());
    folder.write("puzzle.toml", folder.read("puzzle.toml").replace("x1 reversed", "x9 reversed"));
    explore(&["solve", &puzzle]).exits(2).complains("x9");
}

/// Corollaries 3.7 and 3.8 of Baumeister and Rothe need each model to have exactly one solution, and
/// each other assignment none. Then a puzzle has a unique solution, or another one besides a given
/// one, exactly if its formula has. It is enough that each model has a solution, and that there are
/// no more solutions than models.
#[test]
fn tantrix_solutions_and_models_correspond_one_to_one() {
    let folder = Folder::new();
    let puzzle = folder.path("puzzle.toml");
    let formulas = [
        ("p cnf 3 3\n1 3 0\n-1 0\n-3 -2 1 0\n", &[[false, false, true]][..]),
        ("p cnf 3 3\n1 2 0\n-1 -3 0\n3 -2 0\n", &[[true, false, false], [false, true, true]]),
    ];
    for target in TARGETS.iter().filter(|target| target.starts_with("tantrix")) {
        for (formula, models) in formulas {
            let source = folder.write("f.cnf", formula);
            explore(&["reduce", &source, "--to", target, "-o", &puzzle]).exits(0);
            let mut text = folder.read("puzzle.toml");
            let truths = text.parse::<toml::Table>().unwrap()["decoder"]["variables"].clone();
            text += &format!("\n[[claim]]\nsolutions = {}\n", models.len());
            for model in models {
                let literal = |(variable, value): (usize, &bool)| {
                    let truth = truths[format!("x{variable}")].as_str().unwrap();
                    format!("{}{truth}", if *value { "" } else { "not " })
                };
                let cube = (1..).zip(model).map(literal).collect::<Vec<_>>().join(" and ");
                text += &format!("\n[[claim]]\npossible = \"{cube}\"\n");
            }
            explore(&["check", &folder.write("claims.toml", text)]).exits(0);
        }
    }
}

#[test]
fn the_tantrix_board_without_holes_is_a_full_parallelogram() {
    let folder = Folder::new();
    let (source, puzzle) = (folder.write("f.cnf", "p cnf 3 1\n1 -2 3 0\n"), folder.path("p.toml"));
    explore(&["reduce", &source, "--to", "tantrix2-no-holes", "-o", &puzzle]).exits(0);
    explore(&["solve", &puzzle, "--count"]).exits(0).prints("7 solutions");
    let text = folder.read("p.toml");
    let mut tiles: Vec<[usize; 2]> = Vec::new();
    for (row, line) in text.split("\"\"\"").nth(1).unwrap().lines().enumerate() {
        let words = line.split_whitespace().enumerate().filter(|(_, word)| *word != ".");
        tiles.extend(words.map(|(column, _)| [column, (row + column) / 2]));
    }
    let span = |axis: usize| {
        let coordinates = tiles.iter().map(|tile| tile[axis]);
        coordinates.clone().max().unwrap() - coordinates.min().unwrap() + 1
    };
    assert_eq!(tiles.len(), span(0) * span(1));
}

#[test]
fn a_nonogram_is_also_written_as_non() {
    let folder = Folder::new();
    for (formula, answer) in
        [("p cnf 2 2\n1 2 0\n-1 0\n", "solvable"), ("p cnf 1 2\n1 0\n-1 0\n", "not solvable")]
    {
        let (source, puzzle) = (folder.write("f.cnf", formula), folder.path("f.non"));
        explore(&["reduce", &source, "--to", "nonogram", "-o", &puzzle]).exits(0);
        explore(&["solve", &puzzle]).exits(0).prints(&format!("(nonogram): {answer}"));
        explore(&["reduce", &source, "--to", "mahjong", "-o", &puzzle])
            .exits(2)
            .complains("cannot write");
    }
}

#[test]
fn the_shisen_sho_rectangle_is_full_and_needs_no_margin() {
    let folder = Folder::new();
    let text = fs::read_to_string("gadgets/reductions/shisen_sho.toml").unwrap();
    let mut labels: Vec<_> = text.split("\"\"\"").nth(1).unwrap().split_whitespace().collect();
    labels.sort_unstable();
    assert!(labels.chunk_by(|a, b| a == b).all(|set| set.len() == 4 && set[0] != "."));
    let walled = folder.write("walled.toml", text.replace("board =", "margin = false\nboard ="));
    explore(&["solve", &walled]).exits(0).prints("): solvable");
}

/// The words of the board in a file.
pub fn board(text: &str) -> Vec<Vec<&str>> {
    let picture = text.split("\"\"\"").nth(1).unwrap().trim_matches('\n');
    picture.lines().map(|line| line.split_whitespace().collect()).collect()
}

/// The file of the puzzle for a formula.
fn reduced(folder: &Folder, formula: &str, target: &str) -> String {
    let source = folder.write("source.cnf", formula);
    explore(&["reduce", &source, "--to", target, "-o", &folder.path("reduced.toml")]).exits(0);
    folder.read("reduced.toml")
}

#[test]
fn without_its_walls_a_yosenabe_board_has_a_wrong_solution() {
    let folder = Folder::new();
    let walled = reduced(&folder, "p cnf 2 3\n1 2 0\n-1 0\n-2 0\n", "yosenabe");
    let walls = ["o3", "#3", "o4", "#4", "o5", "#5", "o6", "#6"];
    let bare = walls.iter().fold(walled.clone(), |text, wall| text.replace(wall, "."));
    for (text, answer) in [(walled, "): not solvable"), (bare, "): solvable")] {
        explore(&["solve", &folder.write("board.toml", text)]).exits(0).prints(answer);
    }
}

#[test]
fn the_double_choco_rectangle_is_full_and_extends_a_connected_board() {
    let folder = Folder::new();
    let texts = ["double-choco", "double-choco-any-shape"]
        .map(|target| reduced(&folder, "p cnf 4 3\n1 -2 0\n3 0\n-4 0\n", target));
    let [full, bare] = [board(&texts[0]), board(&texts[1])];
    assert!(full.iter().all(|row| row.len() == full[0].len() && !row.contains(&"_")));
    let mut cells = BTreeSet::new();
    for (row, words) in bare.iter().enumerate() {
        for (column, &word) in words.iter().enumerate().filter(|(_, word)| **word != "_") {
            // The shields add two rows and two columns on the north and the west.
            assert_eq!(word, full[row + 2][column + 2]);
            cells.insert((row + 1, column + 1));
        }
    }
    let mut frontier = vec![cells.pop_first().unwrap()];
    while let Some((row, column)) = frontier.pop() {
        let around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        frontier.extend(around.iter().filter_map(|cell| cells.take(cell)));
    }
    assert!(cells.is_empty());
}

/// The filler may take any cell on the border of a shield, since all have the clue 1.
#[test]
#[ignore = "slow"]
fn double_choco_shields_stay_closed_whatever_the_filler_takes() {
    let folder = Folder::new();
    for name in
        ["complete_variable", "splitter", "wire_boundary", "complete_clause", "crossing", "turn"]
    {
        let text =
            fs::read_to_string(format!("gadgets/double_choco/{name}_shielded.toml")).unwrap();
        let rows = board(&text);
        let bottom = rows.iter().rposition(|row| row[0].ends_with(":s")).unwrap();
        let right = rows[0].iter().rposition(|word| word.ends_with(":s")).unwrap();
        assert_eq!([bottom % 2, right % 2], [1, 1], "{name}");
        let mut picture = String::new();
        for (row, words) in rows.iter().enumerate() {
            for (column, word) in words.iter().enumerate() {
                let is_border = [0, bottom].contains(&row) || [0, right].contains(&column);
                let is_optional = is_border && word.ends_with(":s");
                assert!(!is_optional || word.ends_with("1:s"), "{name}");
                picture.extend([*word, if is_optional { ":border " } else { " " }]);
            }
            picture.push('\n');
        }
        let ports = ["north", "east", "south", "west", "border"];
        let ports = Vec::from_iter(ports.iter().filter(|port| picture.contains(**port)));
        let open = format!(
            "format = 1\ngame = 'double-choco'\nprofiles = 'complete'\nports = {ports:?}\n\
             board = '''\n{picture}'''\n[[claim]]\nalways = 's closed'\n"
        );
        explore(&["check", &folder.write("open.toml", open)]).exits(0).prints("1 holds");
    }
}

#[test]
fn nothing_is_lost_or_written_past_a_limit() {
    let folder = Folder::new();
    let graph = folder.write("graph.toml", fs::read("gadgets/ncl/good_drawing.toml").unwrap());
    explore(&["reduce", &graph, "--to", "mahjong", "-o", &graph])
        .exits(2)
        .complains("would be lost");
    let clause = |i: i32| format!("{} -{} {} 0\n", i % 500 + 1, i * 7 % 499 + 1, i * 31 % 491 + 1);
    let large = folder.write(
        "large.cnf",
        format!("p cnf 500 30000\n{}", (0..30_000).map(clause).collect::<String>()),
    );
    let puzzle = folder.path("puzzle.toml");
    for &target in TARGETS {
        explore(&["reduce", &large, "--to", target, "-o", &puzzle])
            .exits(3)
            .complains("beyond the limit on");
    }
    assert!(!Path::new(&puzzle).exists());
    explore(&["reduce", "--to", "mahjong", "--verify", "1", "--max-states", "1"])
        .exits(3)
        .prints("unknown");
}

/// Each file is what `reduce` writes, and then a claim.
#[test]
fn the_examples_are_current() {
    let folder = Folder::new();
    for &target in TARGETS {
        let formula = match target {
            "shisen-sho" => "iwamoto.cnf",
            "tantrix4" | "tantrix3" | "tantrix2" => "two_clauses.cnf",
            "tantrix2-no-holes" => "one_literal.cnf",
            "yosenabe" | "double-choco" | "double-choco-any-shape" => "one_clause.cnf",
            "bounded-2cl" | "ncl" => "copy.qdimacs",
            _ => "van_rijn.cnf",
        };
        let formula = format!("gadgets/reductions/{formula}");
        explore(&["reduce", &formula, "--to", target, "-o", &folder.path("now.toml")]).exits(0);
        let kept = format!("gadgets/reductions/{}.toml", target.replace('-', "_"));
        assert!(
            fs::read_to_string(&kept).unwrap().starts_with(&folder.read("now.toml")),
            "{kept} is stale"
        );
    }
}
