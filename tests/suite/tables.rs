//! Profile tables: their claims, counts, proofs and output.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, explore};

/// Explores a file that lacks only its `format`. `GADGETS` stands for the library's folder.
pub fn file(text: &str, flags: &[&str]) -> Ran {
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/gadgets");
    let folder = Folder::new();
    let path =
        folder.write("test.toml", format!("format = 1\n{}", text.replace("GADGETS", library)));
    explore(&[&[path.as_str()], flags].concat())
}

/// A formula on a, b and c whose models are `rows`, such as `"000 111"`.
fn having(rows: &str) -> String {
    let lacking = (0..8).filter(|row| !rows.contains(&format!("{row:03b}")));
    let literal = |row: i32, port: i32| if row >> (3 - port) & 1 == 1 { -port } else { port };
    let clauses: Vec<_> = lacking
        .map(|row| format!("{} {} {} 0", literal(row, 1), literal(row, 2), literal(row, 3)))
        .collect();
    format!(
        "game = 'cnf'\nvariables = {{ a = 1, b = 2, c = 3 }}\ndimacs = '''p cnf 3 {}\n{}'''\n",
        clauses.len(),
        clauses.join("\n")
    )
}

const GATE: &str = "inputs = ['a', 'b']\noutputs = ['c']\n";

#[test]
fn each_claim_holds_of_the_right_table_and_fails_of_a_wrong_one() {
    const AND: &str = "000 010 100 111";
    let cases = [
        ("table = '''c b a\n0 0 0 1\n0 1 0 1\n0 0 1 1\n1 1 1 1'''", AND, "000 010 100 110 111"),
        (
            "table = '''|a|b|c|solutions|\n|-|-|-|-|\n|1|1|1|1|'''\ngiven = 'a true and b true'",
            AND,
            "110",
        ),
        ("solutions = 4", AND, "000 010 100"),
        ("solutions = 2\ngiven = 'a true'", AND, "000 010 011 100"),
        ("parsimonious = true", AND, "000 010 100 110 111"),
        ("parsimonious = true", "001 010 100 111", "000 010 111"),
        ("behaves_as = { c = 'a active and b active' }", AND, "000 010 100"),
        ("behaves_as = '''a b c\n0 0 0\n1 1 1'''", "000 111", AND),
        ("behaves_as = 'GADGETS/cnf/and.toml'", AND, "000 010 100 110 111"),
        ("behaves_as = 'GADGETS/ncl/and.toml'", "000 010 100 110 111", "000 010 100 110"),
        ("behaves_as = 'GADGETS/ncl/and.toml'", AND, "000 010 100 101 111"),
        ("behaves_as = 'GADGETS/ncl/and.toml'", AND, "010 100 111"),
        (
            "behaves_as = 'GADGETS/tantrix/two_and.toml'\nports = { b = 'h', c = 'x' }",
            AND,
            "000 011 101 111",
        ),
        ("refines = 'GADGETS/ncl/or.toml'", AND, "001"),
        ("refines = 'GADGETS/cnf/and.toml'", "111", "110"),
        ("same_outputs = 'GADGETS/ncl/and.toml'", "000 010 100 110 111", AND),
        ("always = 'c true implies a true'", AND, "000 011"),
        ("always = 'c true'\ngiven = ['a true', '2 true']", AND, "110"),
        ("possible = 'a true and c false'", AND, "000 111"),
    ];
    for (claim, right, wrong) in cases {
        for (rows, code) in [(right, 0), (wrong, 1)] {
            let ran = file(&format!("{}{GATE}[[claim]]\n{claim}", having(rows)), &[]);
            assert_eq!(ran.code, code, "{claim} of {rows}\n{ran:?}");
        }
    }
}

#[test]
fn polarity_and_direction_decide_what_a_vertex_asks() {
    let claim = "[[claim]]\nbehaves_as = 'GADGETS/ncl/and.toml'";
    let inverted = having("110 100 010 001");
    file(&format!("{inverted}{GATE}active = {{ a = false, b = false }}\n{claim}"), &[]).exits(0);
    file(&format!("{inverted}{GATE}{claim}"), &[]).exits(1);
    file(&format!("{inverted}ports = ['a', 'b', 'c']\n{claim}"), &[])
        .exits(2)
        .complains("has no direction");
    let choice =
        "inputs = ['a']\noutputs = ['b', 'c']\n[[claim]]\nbehaves_as = 'GADGETS/ncl/choice.toml'";
    file(&(having("000 110 101") + choice), &[]).exits(0);
    file(&(having("000 110 100") + choice), &[]).exits(1).prints("greatest legal outputs");
}

#[test]
fn a_yellow_output_is_a_failure() {
    let board = "game = 'tantrix'\ncolours = 3\ninputs = ['a']\noutputs = ['b']\nboard = '1:a:b'\nsides = { b = 'NE' }\n";
    file(&format!("{board}[[claim]]\nalways = 'not b yellow'"), &[]).exits(1).prints("b yellow");
    file(&format!("{board}[[claim]]\nrefines = 'GADGETS/ncl/wire.toml'\ngiven = 'a red'"), &[])
        .exits(1)
        .prints("b yellow");
}

#[test]
fn a_failure_shows_its_solution_everywhere() {
    let folder = Folder::new();
    let ran = explore(&[
        "gadgets/rummikub/or.toml",
        "-o",
        &folder.path("or.svg"),
        "-o",
        &folder.path("or.json"),
    ]);
    ran.exits(0)
        .prints("with a absent, b absent, c freed, but that row is not legal for OR")
        .prints("k2 k3 k4 k5 k6 freed: k4");
    let report: Value = serde_json::from_str(&folder.read("or.json")).unwrap();
    assert_eq!(
        report["claims"][0]["solutions"][0]["melds"],
        json!([["k2", "k3", "k4", "k5", "k6"]])
    );
    assert_eq!(
        report["profiles"][1],
        json!({ "ports": { "a": false, "b": false, "c": true }, "solutions": 1 })
    );
    let svg = folder.read("or.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(picture.descendants().any(|node| node.text() == Some("against claim 1")));
}

#[test]
fn astronomical_counts_are_exact() {
    // No two neighbours on a path of 300 are both true: the Fibonacci numbers.
    let clauses: String = (1..300).map(|n| format!("-{n} -{} 0\n", n + 1)).collect();
    let text = format!(
        "game = 'cnf'\nports = ['a']\nvariables = {{ a = 1 }}\ndimacs = '''p cnf 300 299\n{clauses}'''"
    );
    let rows = &file(&text, &["--json"]).exits(0).json()["profiles"];
    assert_eq!(
        rows[1]["solutions"].to_string(),
        "222232244629420445529739893461909967206666939096499764990979600"
    );
    // The permutation matrices, and the domino tilings of a chessboard.
    let ones = format!("{:?}", [1; 12]);
    file(&format!("game = 'nonogram'\nrows = {ones}\ncolumns = {ones}"), &[])
        .prints("479,001,600 solutions");
    let board = "1 #1 1 #1 1 #1 1 #1\n#1 1 #1 1 #1 1 #1 1\n".repeat(4);
    file(&format!("game = 'double-choco'\nboard = '''\n{board}'''"), &[])
        .prints("12,988,816 solutions");
}

#[test]
fn proofs_are_saved_and_their_formulas_have_no_model() {
    let folder = Folder::new();
    let ran = explore(&["gadgets/yosenabe/turn.toml", "--proofs", &folder.path(""), "--json"])
        .exits(0)
        .json();
    assert!(ran["profiles"].as_array().unwrap().iter().all(|row| row["certified"] == true));
    assert_eq!(ran["claims"][1]["certified"], true);
    for name in ["row-1", "row-2", "row-4", "claim-2"] {
        explore(&["solve", &folder.path(&format!("{name}.cnf"))]).exits(0).prints("not solvable");
        folder.read(&format!("{name}.drat"));
    }
    file("game = 'cnf'\ndimacs = 'p cnf 13 0'", &["--certify"])
        .exits(0)
        .prints("0 of 1 row with a checked");
    explore(&["solve", "ncl/good_drawing", "--certify"]).exits(2).complains("no DRAT proofs");
}

#[test]
fn the_output_is_the_same_at_any_number_of_threads() {
    let ones = format!("{:?}", [1; 7]);
    let ports = "ports = ['r1c1', 'r2c2', 'r3c3', 'r4c4', 'r5c5', 'r6c6', 'r7c7']";
    let text = format!("game = 'nonogram'\nrows = {ones}\ncolumns = {ones}\n{ports}");
    let [one, four] =
        ["1", "4"].map(|threads| file(&text, &["--solutions", "--threads", threads]).exits(0));
    assert_eq!(one.stdout, four.stdout);
    one.prints("5,040 solutions in 128 rows")
        .prints("blank blank blank blank blank blank blank 1854");
}

#[test]
fn a_limit_leaves_the_table_and_the_claims_unknown() {
    let report =
        explore(&["gadgets/tantrix/three_cross.toml", "--timeout", "0", "--json"]).exits(3).json();
    assert!(report.get("profiles").is_none());
    assert!(report["claims"].as_array().unwrap().iter().all(|claim| claim["verdict"] == "unknown"));
    let board = format!("{}{}\n", ". ".repeat(15), "# ".repeat(15)).repeat(30);
    file(&format!("game = 'double-choco'\nboard = '''{board}'''"), &["--timeout", "200ms"])
        .exits(3)
        .prints("--timeout");
}

#[test]
fn compare_holds_a_table_against_a_table_or_a_vertex() {
    let (formula, vertex) = ("gadgets/cnf/and.toml", "gadgets/ncl/and.toml");
    explore(&["compare", formula, "gadgets/tantrix/two_and.toml", "--ports", "b=h,c=x"]).exits(0);
    explore(&["compare", vertex, formula]).exits(0).prints("the same behaviour (4 solvable rows)");
    explore(&["compare", formula, "gadgets/ncl/or.toml"]).exits(1).prints("they differ");
    explore(&["compare", formula, "gadgets/mahjong/and.toml"])
        .exits(2)
        .complains("no profile table");
}

#[test]
fn parts_turn_and_mirror_without_changing_a_table() {
    let cases = [
        ("tantrix", "three_not", "colours = 3", "d", 60),
        ("double-choco", "rotation", "", "b", 90),
        ("nonogram", "left", "band = 5", "b", 90),
    ];
    for (game, name, keys, output, step) in cases {
        let gadget = format!("GADGETS/{}/{name}.toml", game.replace('-', "_"));
        for (turn, mirror) in [(step, false), (2 * step, true), (-step, true)] {
            let text = format!(
                "game = '{game}'\n{keys}\ninputs = ['a']\noutputs = ['{output}']\nnames = {{ a = 'p.a', {output} = 'p.{output}' }}\n\
                 part = {{ name = 'p', gadget = '{gadget}', turn = {turn}, mirror = {mirror} }}\nclaim = {{ behaves_as = '{gadget}' }}"
            );
            file(&text, &[]).exits(0);
        }
    }
}

#[test]
fn parts_that_touch_interfere() {
    let wire = "gadget = 'GADGETS/tantrix/two_wire.toml'";
    let side_by_side = |at: &str| {
        format!(
            "game = 'tantrix'\ncolours = 2\ninputs = ['a', 'b']\nnames = {{ a = 'p.a', b = 'q.a' }}\nclaim = {{ parsimonious = true }}\n\
             part = [{{ name = 'p', {wire}, mirror = true }}, {{ name = 'q', {wire}, at = {at} }}]"
        )
    };
    file(&side_by_side("[1, 4]"), &[]).exits(0);
    file(&side_by_side("[2, 3]"), &[]).exits(1);
    file(&side_by_side("[1, 2]"), &[]).exits(2).complains("clashes");
}

#[test]
fn bad_files_name_their_cause() {
    let cases = [
        ("game = 'tantrix'\ncolours = 2\nboard = '''3 .\n.'''", "the picture is ragged"),
        ("game = 'tantrix'\ncolours = 2\nboard = '9'", "unknown tile `9`"),
        ("game = 'tantrix'\ncolours = 2\nboard = '3 3'", "off the grid"),
        ("game = 'tantrix'\ncolours = 2\nboard = '*'", "is a sketch"),
        ("game = 'cnf'\ndimacs = '''p cnf 2 1\n1 3 0'''", "the literal `3` is beyond"),
        ("game = 'cnf'\ndimacs = '''p cnf 2 1\n1 x 0'''", "`x` is not a literal"),
        (
            "game = 'cnf'\ndimacs = 'p cnf 2 0'\nvariables = { a = 0 }",
            "one of the formula's 2 variables",
        ),
        ("game = 'double-choco'\nboard = '2 x'", "expected a clue"),
        ("game = 'double-choco'\nports = ['a', 'b']\nboard = '.:a:b #'", "lies in two ports"),
        ("game = 'yosenabe'\nboard = 'o1 #1 #1'", "two totals"),
        (
            "game = 'yosenabe'\nports = ['a']\nboard = 'o1 .:a #'",
            "neither one circle nor grey cells",
        ),
        (
            "game = 'nonogram'\nrows = [1]\ncolumns = [1]\nboard = '. .'",
            "a picture of 1 rows and 1 columns",
        ),
        (
            "game = 'nonogram'\nband = 2\nrows = [0, 0]\ncolumns = [0, 0]\nboard = '''o .\n. .'''",
            "exactly one band",
        ),
        ("game = 'rummikub'\nboard = '1 1 1'", "needs 3 of `k1`"),
        ("game = 'rummikub'\nboard = 'x1'", "unknown colour `x`"),
        ("game = 'rummikub'\nboard = '12-14'", "`values = 13`"),
    ];
    for (text, cause) in cases {
        file(text, &[]).exits(2).complains(cause);
    }
    let claims = [
        ("table = '''a b\n0 0 1'''", "names each port once"),
        ("table = '''a b c\n0 0 0'''", "expected 4 entries"),
        ("table = '''a b c\n0 0 0 1\n0 0 0 2'''", "listed twice"),
        ("table = '''a b c\n0 0 0 1'''\ngiven = 'a true'", "leaves this row out"),
        ("solutions = 0\ngiven = 'a true and a false'", "nothing to check"),
        ("always = 'd true'", "unknown variable `d`"),
        ("behaves_as = 'GADGETS/ncl/wire.toml'", "do not pair off"),
    ];
    for (claim, cause) in claims {
        file(&format!("{}{GATE}[[claim]]\n{claim}", having("000")), &[]).exits(2).complains(cause);
    }
}
