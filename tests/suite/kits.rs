//! Reductions from kits: the built-in ones, kits with other gates and games, and faulty kits.

use std::fs::read_to_string;
use std::process::Command;

use crate::reduce::{banded, board};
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

fn disagreeing_literals(folder: &Folder) -> usize {
    let formula = folder.read("disagreement.cnf");
    formula.lines().skip(1).flat_map(str::split_whitespace).filter(|word| *word != "0").count()
}

/// A copy of a built-in kit, and a formula with one model.
fn copy_of(kit: &str) -> Folder {
    let (folder, library) = (Folder::new(), format!("gadgets/{kit}"));
    for path in files_below(&library) {
        let name = path.strip_prefix(&library).unwrap().to_str().unwrap();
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
    let folder = copy_of("minesweeper");
    inside(&folder, "reduce f.cnf --kit . -o puzzle.toml").exits(0).prints("pairs: all hold");
    let puzzle = Folder::new();
    puzzle.write("puzzle.toml", folder.read("puzzle.toml"));
    inside(&puzzle, "solve puzzle.toml --count").exits(0).prints("solvable, 1 solution");
}

#[test]
fn a_broken_gadget_is_named_and_its_disagreement_shrunk() {
    let folder = copy_of("minesweeper");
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
    assert!(disagreeing_literals(&folder) <= 3);
}

#[test]
fn tiles_that_are_right_alone_can_be_wrong_together() {
    let folder = copy_of("minesweeper");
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
    let folder = copy_of("minesweeper");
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
    let folder = copy_of("minesweeper");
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

/// Each tile is 9 rows by 6 columns of the picture. They were found by `explore synth`.
#[test]
fn boards_of_hexagons_make_a_kit() {
    let folder = Folder::new();
    for (name, inputs, outputs, tiles) in [
        ("variable", "", "n", "8.4....1.2.8..1.1..3.1....1.8..1.2....4.3....6..8....."),
        ("north", "s", "n", "8.6....4.5.8..5.6..1.5......3..8.4....1.2....3..8.3..."),
        ("east", "w", "e", "8......1.7.8..6....2.2..3.2.4..2.4.3..4.2..1.1..8....."),
        ("right", "s", "e", "8......8.2.8..5.6..3.6....5.6..5.2.3..5.4..5.2..8.4..."),
        ("left", "w", "n", "8.6....6.6.8..1.1..1.1..4.8.3..3.8....3.3....1..8....."),
        ("splitter", "s", "ne", "8.6....6.3.8..6....2.5....3.5..2.4.3..2.3..1.6..8.6..."),
        ("not", "s", "n", "8.3....8.4.8....3..3.1....2.6..1.4....2.2..3.1..8.5..."),
        ("or", "sw", "n", "8.2....3.2.8..6....6.4..3.2.4..1.3....5.5..5.1..8.1..."),
        ("test", "s", "", "8......4.6.8..4.4..6.6....4.7..1.2....6.6..6.4..8.4..."),
    ] {
        let mut words = Vec::from_iter(tiles.chars().map(String::from));
        let mut keys = "game = 'tantrix'\ncolours = 2\n".to_owned();
        for (port, place, side) in [("n", 2, "N"), ("w", 24, "SW"), ("e", 35, "NE"), ("s", 50, "S")]
        {
            if inputs.contains(port) || outputs.contains(port) {
                words[place] += &format!(":{port}");
                keys += &format!("sides.{port} = '{side}'\n");
            }
        }
        write_tile(&folder, name, &keys, [inputs, outputs], words.chunks(6));
    }
    folder.write(
        "kit.toml",
        "format = 1\nkind = 'kit'\nvariable = 'variable.toml'\nwire = ['north.toml', 'east.toml']\n\
         turn = ['left.toml', 'right.toml']\nsplitter = 'splitter.toml'\nnot = 'not.toml'\n\
         or = 'or.toml'\nunit_clause = 'test.toml'",
    );
    verify(&folder, 0).exits(0).prints("all agree (5 unsatisfiable)");
}

/// Writes `NAME.toml`. Each letter of `ports` is the name of an input, and then of an output.
fn write_tile<'a>(
    folder: &Folder,
    name: &str,
    keys: &str,
    ports: [&str; 2],
    rows: impl Iterator<Item = &'a [String]>,
) {
    let [inputs, outputs] = ports.map(|names| Vec::from_iter(names.chars()));
    let board: String = rows.map(|row| row.join(" ") + "\n").collect();
    let text = format!(
        "format = 1\n{keys}inputs = {inputs:?}\noutputs = {outputs:?}\nboard = '''\n{board}'''"
    );
    folder.write(&format!("{name}.toml"), text);
}

/// A Double Choco tile of 27 by 53 cells, in which wires lead from the sides to r11c31. White is on
/// the left of each signal. Four dominoes give the tile its size.
fn double_choco_wires(inputs: &str, outputs: &str) -> Vec<Vec<String>> {
    let mut rows = vec![vec!["_".to_owned(); 53]; 27];
    for ([row, column], [down, right]) in
        [([1, 0], [1, 0]), ([0, 2], [0, 1]), ([26, 5], [0, 1]), ([4, 52], [1, 0])]
    {
        (rows[row][column], rows[row + down][column + right]) = ("1".into(), "#1".into());
    }
    for port in inputs.chars().chain(outputs.chars()) {
        let runs_west = (port == 'e') == inputs.contains(port) && "ew".contains(port);
        let length = match port {
            'n' => 11,
            's' => 17,
            'w' => 31,
            _ => 23,
        };
        for (step, across) in (0..length).flat_map(|step| [(step, 0), (step, 1)]) {
            let (row, column) = match port {
                'n' => (step, 30 + across),
                's' => (26 - step, 30 + across),
                'w' => (10 + across, step),
                _ => (10 + across, 52 - step),
            };
            let word = if (across == 1) == runs_west { "2" } else { "#2" };
            rows[row][column] = if step == 0 { format!("{word}:{port}") } else { word.into() };
        }
    }
    rows
}

/// The library's gadgets without their shields, each with wires to the sides of its tile.
#[test]
#[ignore = "slow"]
fn double_choco_gadgets_make_a_kit() {
    let folder = Folder::new();
    // Each gadget comes with its cell that goes to r11c31, and with -1 for each axis that is reversed.
    for (name, inputs, outputs, gadget, origin, axes) in [
        ("north", "s", "n", "", [0, 0], [1, 1]),
        ("east", "w", "e", "", [0, 0], [1, 1]),
        ("west", "e", "w", "", [0, 0], [1, 1]),
        ("to_east", "s", "e", "turn_shielded", [2, 2], [1, 1]),
        ("to_west", "s", "w", "turn_shielded", [2, 3], [1, -1]),
        ("to_north", "w", "n", "turn_shielded", [3, 3], [-1, -1]),
        ("variable", "", "n", "wire_boundary_shielded", [4, 2], [-1, 1]),
        ("splitter", "s", "ne", "splitter_shielded", [2, 4], [1, 1]),
        ("crossing", "sw", "ne", "crossing_shielded", [8, 16], [1, 1]),
        ("crossing_west", "se", "nw", "crossing_shielded", [8, 17], [1, -1]),
        ("clause", "wse", "", "complete_clause_shielded", [6, 30], [1, 1]),
        ("not", "s", "n", "negation", [0, 1], [1, 1]),
    ] {
        let mut rows = double_choco_wires(inputs, outputs);
        let text = read_to_string(format!("gadgets/double_choco/{gadget}.toml"));
        let picture = if gadget.is_empty() {
            ""
        } else {
            text.as_ref().unwrap().split("\"\"\"").nth(1).unwrap()
        };
        for (row, line) in (0..).zip(picture.trim().lines()) {
            for (column, word) in (0..).zip(line.split_whitespace()) {
                let bare = if word.ends_with(":s") { "_" } else { word.split(':').next().unwrap() };
                // A gadget that is mirrored has its colours swapped, which keeps white on the left.
                let cell = match bare {
                    _ if axes[1] == 1 || bare == "_" => bare.to_owned(),
                    "#" => ".".to_owned(),
                    _ => bare
                        .strip_prefix('#')
                        .map_or(format!("#{}", bare.replace('.', "")), Into::into),
                };
                let row: i32 = 10 + (row - origin[0]) * axes[0];
                let column: i32 = 30 + (column - origin[1]) * axes[1];
                let old = &mut rows[row as usize][column as usize];
                if !old.contains(':') {
                    *old = cell;
                }
            }
        }
        // In these tiles, a signal that runs west is true if its blocks are shifted by one column.
        let mut keys = "game = 'double-choco'\n".to_owned();
        keys.extend(inputs.contains('e').then_some("active.e = 'covered'\n"));
        keys.extend(outputs.contains('w').then_some("active.w = 'uncovered'\n"));
        write_tile(&folder, name, &keys, [inputs, outputs], rows.iter().map(Vec::as_slice));
    }
    edit(&folder, "variable.toml", "2:n #2:n", "2:n:x #2:n");
    let below = format!("\n1 {}2 ", "_ ".repeat(29));
    edit(&folder, "variable.toml", &below, &below.replace('2', "2:y"));
    folder.write(
        "kit.toml",
        "format = 1\nkind = 'kit'\ndecoder = 'x-y joined'\nvariable = 'variable.toml'\n\
         wire = ['north.toml', 'east.toml', 'west.toml']\nsplitter = 'splitter.toml'\n\
         turn = ['to_east.toml', 'to_west.toml', 'to_north.toml']\nnot = 'not.toml'\n\
         crossing = ['crossing.toml', 'crossing_west.toml']\nclause = 'clause.toml'",
    );
    verify(&folder, 3).exits(0).prints("pairs: all hold");
}

#[test]
fn a_puzzle_of_moves_is_solved_with_its_assignment() {
    let folder = copy_of("rush_hour");
    folder.write("f.cnf", "p cnf 2 2\n1 2 0\n-1 0\n");
    inside(&folder, "reduce f.cnf --kit . -o puzzle.toml").exits(0).prints("pairs: all hold");
    let solved = inside(&folder, "solve puzzle.toml").exits(0);
    assert_eq!(solved.prints("assignment: x1=false x2=true").stderr, "");
}

#[test]
#[ignore = "slow"]
fn the_kit_for_rush_hour_is_a_reduction() {
    inside(&Folder::new(), "reduce --kit rush_hour --verify 5 --variables 2 --clauses 3")
        .exits(0)
        .prints("parsimony does not apply");
}

#[test]
fn a_broken_gadget_of_moves_is_named_and_its_disagreement_shrunk() {
    let folder = copy_of("rush_hour");
    folder.write("tiles/and.toml", folder.read("tiles/or.toml"));
    inside(&folder, "reduce --kit . --verify 0 --variables 1")
        .exits(1)
        .prints("1 fault")
        .prints("as `and`, `tiles/and.toml` can reach w in, s out, n out")
        .prints("a DISAGREEMENT");
    assert!(disagreeing_literals(&folder) <= 2);
}

#[test]
fn faults_of_a_kit_of_moves_are_named() {
    for (file, old, new, fault) in [
        ("kit.toml", "decoder =", "# =", "the decoder `n empty` differs"),
        ("tiles/goal.toml", "goal = \"exit covered", "goal = \"exit empty", "without a signal"),
        ("tiles/goal.toml", "goal = \"exit covered", "goal = \"exit wall", "cannot be reached"),
    ] {
        let folder = copy_of("rush_hour");
        edit(&folder, file, old, new);
        inside(&folder, "reduce f.cnf --kit . -o puzzle.toml").exits(1).prints(fault);
    }
}

/// This variable reaches just the right patterns, but `e` can turn only after `n` has turned twice.
#[test]
fn a_gadget_of_moves_must_allow_the_orders_that_a_circuit_needs() {
    let folder = copy_of("rush_hour");
    let mut rows = vec!["###v:n AA#####", "###v#w#####", "###.#w#####"];
    rows.extend(["#####w#####"; 4]);
    rows.push("#####wAAAAA:e");
    rows.extend(["###########"; 3]);
    let keys = "format = 1\ngame = 'rush-hour'\nports = { n = 'n empty', e = 'e empty' }";
    folder.write("tiles/variable.toml", format!("{keys}\nboard = '''\n{}'''", rows.join("\n")));
    inside(&folder, "reduce f.cnf --kit . -o puzzle.toml")
        .exits(1)
        .prints("1 fault")
        .prints("`tiles/variable.toml` cannot turn e at the start");
}

#[test]
fn shapes_of_different_tiles_stay_apart_and_fixed_ones_stay_fixed() {
    let folder = copy_of("rush_hour");
    // The car `X` could drive to the exit if it were not fixed.
    let (wall, car) = ("# # #      #   # # # # # # #\n", "# # X # # # # # # # #\n");
    let [old, new] = [wall, car].map(|row| format!("{row}{row}# # .:exit"));
    edit(&folder, "tiles/goal.toml", &old, &new);
    edit(&folder, "tiles/goal.toml", "ports =", "fixed = ['X']\nports =");
    folder.write("f.cnf", "p cnf 1 2\n1 0\n-1 0\n");
    inside(&folder, "reduce f.cnf --kit . -o puzzle.toml").exits(0);
    inside(&folder, "solve puzzle.toml").exits(0).prints("not solvable");
    let text = folder.read("puzzle.toml");
    let rows = board(&text);
    let columns = (0..rows[0].len()).map(|at| Vec::from_iter(rows.iter().map(|row| row[at])));
    for line in columns.chain(rows.clone()) {
        let mut cars = line.chunk_by(|a, b| a == b).filter(|run| !"#_.".contains(run[0]));
        assert!(cars.all(|car| car.len() <= 3), "{line:?}");
    }
}

#[test]
fn mistakes_in_a_kit_of_moves_are_named() {
    for (file, old, new, message) in [
        ("kit.toml", "crossing =", "# =", "the kit lacks the role `crossing`"),
        ("kit.toml", "crossing =", "not =", "a kit for a game of moves has no `not`"),
        ("tiles/wire.toml", "n empty", "n covered", "an input begins out"),
        ("tiles/wire.toml", "n empty", "r1c4 empty", "by names, and not by places"),
        ("tiles/wire.toml", "ports =", "start.drawn = []\nports =", "which is also its start"),
    ] {
        let folder = copy_of("rush_hour");
        edit(&folder, file, old, new);
        verify(&folder, 0).exits(2).complains(message);
    }
    let folder = Folder::new();
    let roles = ["variable", "wire", "turn", "splitter", "crossing", "or", "and", "goal"];
    let lines = roles.map(|role| format!("{role} = 'push/diode'\n")).concat();
    folder.write("kit.toml", format!("format = 1\nkind = 'kit'\n{lines}"));
    verify(&folder, 0).exits(2).complains("`push/diode` has agent ports");
}

#[test]
fn mistakes_in_a_kit_are_named() {
    for (file, old, new, message) in [
        ("kit.toml", "turn =", "# turn =", "the kit lacks the role `turn`"),
        ("kit.toml", "unit_clause =", "# =", "a `clause`, or both a `unit_clause` and a gate"),
        ("kit.toml", "filler =", "fillre =", "did you mean `filler`"),
        ("kit.toml", "\"tiles/filler.toml\"", "[]", "expected at least one gadget"),
        ("kit.toml", "tiles/or.toml", "tiles/not.toml", "must have just 2 inputs and 1 output"),
        ("kit.toml", "tiles/not.toml", "not.toml", "has 9 by 17 cells, and the wire 7 by 7"),
        ("kit.toml", "tiles/not.toml", "akari/tiles/not", "is a gadget of akari"),
        ("kit.toml", "tiles/turn.toml", "tiles/wire.toml", "an input in the south at r7c4"),
        ("kit.toml", "tiles/wire.toml", "tiles/turn.toml", "ports on opposite sides"),
        ("kit.toml", "tiles/wire.toml", "ncl/and", "there can be no kit for"),
        ("kit.toml", "filler =", "goal =", "that is filled in has no `goal`"),
        ("kit.toml", "kind", "decoder = 'r1c4 bomb'\nkind", "by names, and not by places"),
        ("tiles/not.toml", "x x x .:a x x x", ".:a x x x x x x", "has no side to itself"),
        ("tiles/wire.toml", "x x x .:a x x x", "x x .:a x x x x", "cannot be joined"),
    ] {
        let folder = copy_of("minesweeper");
        edit(&folder, file, old, new);
        verify(&folder, 0).exits(2).complains(message);
        inside(&folder, "check kit.toml").exits(2).complains(message);
    }
    explore(&["reduce", "--kit", "chess", "--verify", "0"]).exits(2).complains("`akari`");
    explore(&["reduce", "--kit", "akari/wire", "--verify", "0"]).exits(2).complains("not a kit");
    explore(&["akari/kit"]).exits(2).complains("this is a kit");
}

#[test]
fn a_puzzle_that_could_not_be_read_is_refused() {
    let folder = logic("n > 0");
    write_kit(&folder, "splitter crossing not clause");
    let rule = "costly = 'all a in cells, b in cells, c in cells, d in cells: a = a'";
    edit(&folder, "rules.toml", "[rules]", &format!("[rules]\n{rule}"));
    inside(&folder, "reduce f.cnf --kit . -o puzzle.toml").exits(3).complains("could not be read");
}

#[test]
#[ignore = "slow"]
fn a_pencil_puzzle_of_a_hundred_clauses_is_read_back() {
    let folder = Folder::new();
    folder.write("f.cnf", banded(100));
    inside(&folder, "reduce f.cnf --kit akari -o puzzle.toml").exits(0);
    inside(&folder, "solve puzzle.toml").exits(0).prints("assignment: x1=");
}

#[test]
fn a_puzzle_that_is_too_large_is_refused() {
    let folder = Folder::new();
    folder.write("f.cnf", "p cnf 5000 0\n");
    inside(&folder, "reduce f.cnf --kit akari -o puzzle.toml").exits(3).complains("100,000 tiles");
}
