//! Reductions from kits: the built-in ones, kits with other gates and games, and faulty kits.

use std::fs::read_to_string;
use std::process::Command;

use crate::support::{EXPLORE, Folder, Ran, explore, files_below, run};

const FORMULA: &str = "p cnf 3 4\n1 2 3 0\n-1 -3 0\n-2 0\n3 2 0\n";

fn inside(folder: &Folder, arguments: &str) -> Ran {
    run(Command::new(EXPLORE).args(arguments.split(' ')).current_dir(folder.path("")))
}

fn verify(folder: &Folder, random: usize) -> Ran {
    inside(folder, &format!("reduce --kit kit.toml --verify {random} --variables 2 --clauses 3"))
}

fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = folder.read(file);
    assert!(text.contains(old), "no `{old}` in\n{text}");
    folder.write(file, text.replace(old, new));
}

/// A copy of the Minesweeper kit, and a formula with one model.
fn minesweeper() -> Folder {
    let folder = Folder::new();
    for path in files_below("gadgets/minesweeper") {
        let name = path.strip_prefix("gadgets/minesweeper").unwrap().to_str().unwrap();
        folder.write(name, read_to_string(&path).unwrap());
    }
    folder.write("f.cnf", FORMULA);
    folder
}

/// A game in which one word is a whole gate, whose ports are the blank cells beside it. A gate with
/// two inputs is an arrow to its output, and `gate` says for which number `n` of true inputs that is true.
fn logic(gate: &str) -> Folder {
    let folder = Folder::new();
    let rules = format!(
        r##"format = 1
        kind = "pencil"
        fill.cells = {{ on = "blank", states = ["low", "high"] }}
        turn = {{ up = "right", right = "down", down = "left", left = "up" }}
        mirror = {{ left = "right", right = "left" }}
        [words]
        blank = "."
        wall = "#"
        free = "?"
        copy = "="
        negation = "!"
        crossing = "+"
        clause = "c"
        up = "^"
        right = ">"
        down = "v"
        left = "<"
        [let]
        "highs(c)" = "count(d in dirs: high(c + d))"
        "output(n)" = "{gate}"
        "gate(c, out)" = "high(c + out) = output(count(d in dirs: d != out and high(c + d)))"
        [rules]
        copy = "all c in copy: highs(c) = 0 or highs(c) = count(d in dirs: blank(c + d))"
        negation = "all c in negation: highs(c) = 1"
        crossing = "all c in crossing, d in dirs: high(c + d) = high(c - d)"
        clause = "all c in clause: highs(c) > 0"
        up = "all c in up: gate(c, north)"
        right = "all c in right: gate(c, east)"
        down = "all c in down: gate(c, south)"
        left = "all c in left: gate(c, west)"
        "##
    );
    folder.write("rules.toml", rules);
    // Each has its word, and the sides of its inputs and of its outputs.
    for (name, word, inputs, outputs) in [
        ("variable", "?", "", "e"),
        ("wire", "=", "w", "e"),
        ("turn", "=", "n", "e"),
        ("splitter", "=", "s", "ne"),
        ("t_splitter", "=", "s", "we"),
        ("crossing", "+", "ne", "sw"),
        ("not", "!", "s", "n"),
        ("corner_not", "!", "s", "w"),
        ("gate", "^", "se", "n"),
        ("t_gate", "^", "we", "n"),
        ("clause", "c", "nse", ""),
        ("unit_clause", "c", "n", ""),
    ] {
        let [n, e, s, w] = ["n", "e", "s", "w"].map(|side| {
            if inputs.contains(side) || outputs.contains(side) {
                format!(".:{side}")
            } else {
                "#".into()
            }
        });
        let [inputs, outputs] = [inputs, outputs].map(|sides| Vec::from_iter(sides.chars()));
        let text = format!(
            "format = 1\ngame = '../rules.toml'\ninputs = {inputs:?}\noutputs = {outputs:?}\n\
             board = '''\n# {n} #\n{w} {word} {e}\n# {s} #\n'''"
        );
        folder.write(&format!("tiles/{name}.toml"), text);
    }
    folder.write("f.cnf", FORMULA);
    folder
}

/// Writes a kit of `logic` with a variable, a wire, a turn and these roles, as `role` or `role=file`.
fn write_kit(folder: &Folder, roles: &str) {
    let line = |role: &str| {
        let (role, file) = role.split_once('=').unwrap_or((role, role));
        format!("{role} = 'tiles/{file}.toml'\n")
    };
    let lines: String = format!("variable wire turn {roles}").split(' ').map(line).collect();
    folder.write("kit.toml", format!("format = 1\nkind = 'kit'\n{lines}"));
}

#[test]
fn the_built_in_kits_are_parsimonious_reductions() {
    for kit in ["minesweeper", "akari"] {
        let arguments = format!("reduce --kit {kit} --verify 30 --variables 2 --clauses 3 --json");
        let result = inside(&Folder::new(), &arguments).exits(0).json();
        assert_eq!((&result["agree"], &result["parsimonious"]), (&true.into(), &true.into()));
        assert_eq!(result["kit"]["tiles"], 11);
        assert_eq!(result["rounds"][1]["formulas"], 30);
    }
}

#[test]
fn a_puzzle_needs_no_file_of_its_kit() {
    let folder = minesweeper();
    inside(&folder, "reduce f.cnf --kit . -o puzzle.toml").exits(0).prints("pairs: all hold");
    let puzzle = Folder::new();
    puzzle.write("puzzle.toml", folder.read("puzzle.toml"));
    inside(&puzzle, "solve puzzle.toml --count").exits(0).prints("solvable, 1 solution");
}

#[test]
fn a_broken_gadget_is_named_and_its_disagreement_shrunk() {
    let folder = minesweeper();
    // The OR becomes a gate that copies its input from the south, and ignores the other.
    let wire =
        folder.read("tiles/wire.toml").replace(r#"inputs = ["a"]"#, r#"inputs = ["a", "w"]"#);
    let rows = "x 4 2 .   2 4 x\nx 4 x .   x 4 x\nx 4 2 .   2 4 x";
    assert!(wire.contains(rows));
    folder.write(
        "tiles/or.toml",
        wire.replace(rows, "x x 4 . 2 4 x\n.:w x x . x 4 x\nx x 4 . 2 4 x")
            .replace("x 5 3 3   3 5 x", "x 6 4 3 3 5 x"),
    );
    let fault = "as `or`, `tiles/or.toml` has a solution with w bomb, a safe, b safe";
    inside(&folder, "reduce f.cnf --kit kit.toml -o puzzle.toml")
        .exits(1)
        .prints(fault)
        .complains("was not written");
    assert!(!std::fs::exists(folder.path("puzzle.toml")).unwrap());
    verify(&folder, 5).exits(1).prints("1 fault").prints(fault).prints("a DISAGREEMENT");
    let shrunk = folder.read("disagreement.cnf");
    let literals =
        shrunk.lines().skip(1).flat_map(str::split_whitespace).filter(|word| *word != "0");
    assert!(literals.count() <= 3, "{shrunk}");
}

#[test]
fn tiles_that_are_right_alone_can_be_wrong_together() {
    let folder = minesweeper();
    edit(
        &folder,
        "tiles/filler.toml",
        "x x x x x x x\nx 5 3 3 3 5 x",
        "2 x x x x x x\nx 4 3 3 3 5 x",
    );
    verify(&folder, 0).exits(1).prints("`tiles/filler.toml` is no legal board").prints("clashes");

    // This rule reaches into the next tile, and forbids a true signal between two negations.
    let folder = logic("n > 0");
    write_kit(&folder, "splitter crossing not or=gate unit_clause");
    let rule = "far = 'all c in negation, d in dirs: not (high(c + d) and negation(c + d + d))'\n";
    edit(&folder, "rules.toml", "[rules]\n", &format!("[rules]\n{rule}"));
    verify(&folder, 0).exits(1).prints("1 fault").prints(
        "the pair of `tiles/not.toml` and, to its north, `tiles/not.toml` has no solution with \
         first.s low, second.n low, so its tiles interfere",
    );
}

#[test]
fn missing_roles_are_built_from_others_and_ports_may_be_on_any_side() {
    for (gate, roles) in [
        ("n > 0", "splitter crossing not clause"),
        ("n > 0", "splitter=t_splitter crossing not=corner_not or=t_gate clause unit_clause"),
        ("n > 0", "splitter not or=gate unit_clause"),
        ("n = 2", "splitter=t_splitter not and=t_gate unit_clause"),
        ("n = 0", "splitter nor=gate clause"),
        ("n < 2", "splitter crossing nand=gate unit_clause"),
    ] {
        let folder = logic(gate);
        write_kit(&folder, roles);
        let has_crossing = roles.contains("crossing");
        verify(&folder, if has_crossing { 10 } else { 0 }).exits(0).prints("kit: parsimonious");
    }
}

#[test]
fn ports_may_be_edges_and_tiles_may_have_rooms() {
    let folder = logic("n > 0");
    write_kit(&folder, "splitter crossing not or=gate unit_clause");
    for (old, new) in [
        ("fill.cells = { on = \"blank\"", "fill.edges = { between = \"cells\""),
        ("high(c + ", "high(c, "),
        ("high(c - ", "high(c, -"),
        ("[rules]", "[rules]\nwall = 'all c in wall: highs(c) = 0'"),
        ("[rules]", "[rules]\nblank = 'all c in blank, d in dirs: high(c, d) = high(c, -d)'"),
        ("[rules]", "[rules]\nroom = 'all c in cells: size(room(c)) = 9'"),
    ] {
        edit(&folder, "rules.toml", old, new);
    }
    for path in files_below(folder.path("tiles")) {
        let mut text = read_to_string(&path).unwrap() + "\nrooms = \"a a a\\na a a\\na a a\"\n";
        for side in ["n", "e", "s", "w"] {
            if text.contains(&format!(":{side}")) {
                text += &format!("sides.{side} = '{side}'\n");
            }
        }
        std::fs::write(path, text).unwrap();
    }
    verify(&folder, 0).exits(0).prints("kit: parsimonious");
}

#[test]
fn a_puzzle_finds_its_rule_file_and_a_folder_with_a_kit_is_checked() {
    let folder = logic("n > 0");
    write_kit(&folder, "splitter crossing not clause");
    inside(&folder, "check .").exits(0).prints("kit.toml: a kit for `explore reduce`");
    inside(&folder, "reduce f.cnf --kit kit.toml -o puzzle.toml").exits(0);
    assert!(folder.read("puzzle.toml").contains("game = \"rules.toml\""));
    inside(&folder, "reduce f.cnf --kit kit.toml -o tiles/puzzle.toml").exits(0);
    for puzzle in ["puzzle.toml", "tiles/puzzle.toml"] {
        inside(&folder, &format!("solve {puzzle} --count")).exits(0).prints("1 solution");
    }
    for input in ["kit.toml", "rules.toml", "tiles/not.toml"] {
        inside(&folder, &format!("reduce f.cnf --kit kit.toml -o {input}"))
            .exits(2)
            .complains("would be lost");
    }
}

#[test]
fn a_gadget_with_a_free_cell_is_not_parsimonious() {
    let folder = minesweeper();
    let rows = "x 3 0 0   0 3 x\nx 5 3 3   3 5 x\nx x x x";
    edit(&folder, "tiles/variable.toml", rows, "x x x x x x x\nx x x . x x x\nx x x x");
    edit(&folder, "tiles/variable.toml", "x 4 2 3   2 4 x", "x x x x x x x");
    edit(&folder, "tiles/variable.toml", "x 4 x x   x 4 x", "x x x x x x x");
    edit(&folder, "tiles/variable.toml", "x 6 5 .   5 6 x", "x x 7 . x x x");
    verify(&folder, 3).exits(0).prints(
        "not parsimonious: as `variable`, `tiles/variable.toml` has 2 solutions with a safe",
    );
}

#[test]
fn a_decoder_is_checked_and_may_speak_of_any_named_cell() {
    let folder = minesweeper();
    edit(&folder, "tiles/variable.toml", "5 .   5", "5 .:z 5");
    edit(&folder, "kit.toml", "kind", "decoder = 'z bomb'\nkind");
    inside(&folder, "reduce f.cnf --kit kit.toml -o puzzle.toml")
        .exits(1)
        .prints("the decoder `z bomb` differs");
    edit(&folder, "kit.toml", "z bomb", "not (z bomb)");
    verify(&folder, 0).exits(0);
}

#[test]
fn subnonograms_make_a_kit() {
    let folder = Folder::new();
    let library = |name: &str| read_to_string(format!("gadgets/nonogram/{name}.toml")).unwrap();
    folder.write("variable.toml", library("sink").replace("inputs", "outputs"));
    folder.write("not.toml", library("wire"));
    edit(
        &folder,
        "not.toml",
        r#"["1", "2", "1 1", "1", "1 1", "2", "1"]"#,
        r#"["1", "2", "1 1", "0", "2", "1 1", "1"]"#,
    );
    edit(
        &folder,
        "not.toml",
        r#"["0", "1", "2", "2", "1 1", "1 1", "0"]"#,
        r#"["0", "2", "1 1", "1 1", "2", "0", "0"]"#,
    );
    folder.write(
        "kit.toml",
        "format = 1\nkind = 'kit'\nvariable = 'variable.toml'\nnot = 'not.toml'\n\
         wire = 'nonogram/wire'\nturn = ['nonogram/left', 'nonogram/right']\nor = 'nonogram/or'\n\
         splitter = 'nonogram/fanout'\ncrossing = 'nonogram/crossing'\nunit_clause = 'nonogram/victory'",
    );
    inside(&folder, "reduce --kit kit.toml --verify 0 --variables 2 --clauses 2")
        .exits(0)
        .prints("kit: parsimonious");
}

#[test]
fn mistakes_in_a_kit_are_named() {
    for (file, old, new, message) in [
        ("kit.toml", "turn =", "# turn =", "the kit lacks a `turn`"),
        ("kit.toml", "unit_clause =", "# =", "a `clause`, or both a `unit_clause` and a gate"),
        ("kit.toml", "filler =", "fillre =", "did you mean `filler`"),
        ("kit.toml", "\"tiles/filler.toml\"", "[]", "expected at least one gadget"),
        ("kit.toml", "tiles/or.toml", "tiles/not.toml", "must have just 2 inputs and 1 output"),
        ("kit.toml", "tiles/not.toml", "not.toml", "has 9 by 17 cells, and the wire 7 by 7"),
        ("kit.toml", "tiles/not.toml", "akari/tiles/not", "is a gadget of akari"),
        ("kit.toml", "tiles/turn.toml", "tiles/wire.toml", "an input in the south at r7c4"),
        ("kit.toml", "tiles/wire.toml", "tiles/turn.toml", "ports on opposite sides"),
        ("kit.toml", "tiles/wire.toml", "rush_hour/and", "there can be no kit for"),
        ("kit.toml", "tiles/wire.toml", "tantrix/two_wire", "there can be no kit for"),
        ("kit.toml", "kind", "decoder = 'r1c4 bomb'\nkind", "by names, and not by places"),
        ("tiles/not.toml", "x x x .:a x x x", ".:a x x x x x x", "has no side to itself"),
        ("tiles/wire.toml", "x x x .:a x x x", "x x .:a x x x x", "cannot be joined"),
    ] {
        let folder = minesweeper();
        edit(&folder, file, old, new);
        verify(&folder, 0).exits(2).complains(message);
        inside(&folder, "check kit.toml").exits(2).complains(message);
    }
    explore(&["reduce", "--kit", "chess", "--verify", "0"]).exits(2).complains("`akari`");
    explore(&["reduce", "--kit", "akari/wire", "--verify", "0"]).exits(2).complains("not a kit");
    explore(&["akari/kit"]).exits(2).complains("this is a kit");
}

#[test]
fn a_puzzle_that_is_too_large_is_refused() {
    let folder = Folder::new();
    folder.write("f.cnf", "p cnf 5000 0\n");
    inside(&folder, "reduce f.cnf --kit akari -o puzzle.toml").exits(3).complains("100,000 tiles");
}
