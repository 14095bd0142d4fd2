//! Mahjong, Klondike and Shisen-Sho, and `explore solve`.

use std::fs;

use gadget_explorer::{Gadget, Options, Verdict};
use serde_json::Value;

use crate::support::{Folder, Ran, explore};

/// Runs a command on a file of `game` with these keys, whose path goes after the first argument.
fn on(game: &str, keys: &str, arguments: &[&str]) -> Ran {
    let folder = Folder::new();
    let path = folder.write("case.toml", format!("format = 1\ngame = '{game}'\n{keys}"));
    let (command, rest) = arguments.split_at(arguments.len().min(1));
    explore(&[command, &[&path], rest].concat())
}

/// The answer of `solve`, whose line `replay` must accept.
fn solvable(game: &str, keys: &str) -> bool {
    let answer = on(game, keys, &["solve", "--json"]).exits(0).json();
    if let Some(line) = answer["solution"].as_array() {
        let line = line.iter().map(|name| name.as_str().unwrap());
        on(game, keys, &["replay"].into_iter().chain(line).collect::<Vec<_>>()).exits(0);
    }
    answer["solvable"].as_bool().unwrap()
}

fn verdicts(text: &str) -> Vec<Verdict> {
    let gadget = Gadget::parse(text, "gadgets/case.toml").unwrap_or_else(|error| panic!("{error}"));
    let mut options = Options::default();
    options.threads = Some(1);
    gadget.explore(&options).unwrap().verdicts().map(|(_, verdict)| verdict).collect()
}

#[test]
fn a_broken_gadget_fails_with_a_witness_that_replays() {
    for (file, sound, broken, ports) in [
        ("mahjong/and", "a B c B b", "a c B B b", "a c"),
        ("klondike/and", "\"S2 S1 S0 c\"", "\"S2 S1 c\"", "b c"),
    ] {
        let text = fs::read_to_string(format!("gadgets/{file}.toml")).unwrap();
        let (layout, _) = text.split_once("[[claim]]").unwrap();
        let folder = Folder::new();
        folder.write("vertex.toml", fs::read("gadgets/ncl/and.toml").unwrap());
        let claimed = format!("{layout}[[claim]]\nsame_outputs = 'vertex.toml'");
        explore(&[&folder.write("sound.toml", &claimed)]).exits(0);
        let path = folder.write("broken.toml", claimed.replace(sound, broken));
        let report = explore(&[&path, "--json"]).exits(1).json();
        let witness = report["claims"][0]["witness"].as_array().unwrap();
        let witness: Vec<_> = witness.iter().map(|name| name.as_str().unwrap()).collect();
        explore(&["replay", &path, &witness.join(" ")])
            .exits(0)
            .prints(&format!("Port moves: {ports}"));
    }
    // With a gap in its wall, the top and the bottom x of the variable block see each other.
    let text = fs::read_to_string("gadgets/shisen_sho/variable.toml").unwrap();
    let (layout, _) = text.split_once("[[claim]]").unwrap();
    let open = layout.replace("# x #", ". x #").replace("p x p", ". x p").replace("q x q", ". x q");
    let keys = format!("{open}[[claim]]\nalways = 'r2c5 present or r4c5 present'");
    let folder = Folder::new();
    let path = folder.write("gap.toml", keys);
    explore(&[&path]).exits(1).prints("witness: r2c5-r4c5");
}

/// Every output of every vertex, into every input of every vertex, with either part first.
#[test]
fn joined_gadgets_act_as_joined_vertices() {
    let vertices =
        [("and", "ab", "c"), ("or", "ab", "c"), ("fanout", "a", "bc"), ("choice", "a", "bc")];
    let folder = Folder::new();
    let library = std::env::current_dir().unwrap().join("gadgets");
    let ends = |outputs: bool| {
        vertices.into_iter().flat_map(move |vertex| {
            (if outputs { vertex.2 } else { vertex.1 }).chars().map(move |port| (vertex, port))
        })
    };
    for ((lower, output), (upper, input)) in
        ends(true).flat_map(|low| ends(false).map(move |up| (low, up)))
    {
        let (mut parts, mut edges, mut start) = (String::new(), String::new(), String::new());
        let (mut ports, mut renamed) = (Vec::new(), String::new());
        for (part, (kind, inputs, outputs), joined) in [("p", lower, output), ("q", upper, input)] {
            let mut meets = vec![format!("{joined} = 'e'")];
            for port in inputs.chars().chain(outputs.chars()).filter(|&port| port != joined) {
                meets.push(format!("{port} = '{part}{port}'"));
                edges += &format!("{part}{port} = {{ ends = ['{part}'] }}\n");
                start += &format!(
                    "{part}{port} = '{}'\n",
                    if inputs.contains(port) { "out" } else { "in" }
                );
                renamed += &format!("{part}{port} = '{part}.{port}'\n");
                ports.push(format!("{part}{port}"));
            }
            let file = library.join(format!("ncl/{kind}.toml"));
            parts +=
                &format!("{part} = {{ gadget = {file:?}, ports = {{ {} }} }}\n", meets.join(", "));
        }
        let graph = format!(
            "format = 1\ngame = 'bounded-ncl'\nports = {ports:?}\n[vertices]\n{parts}\
             [edges]\ne = {{ ends = ['p', 'q'] }}\n{edges}[start]\ne = 'p'\n{start}"
        );
        let graph = folder.write("graph.toml", graph);
        let claims = ["same_outputs", "refines", "behaves_as"]
            .map(|kind| format!("[[claim]]\n{kind} = {graph:?}\n"));
        for (game, variant, lower_first) in [
            ("mahjong", "", true),
            ("klondike", "partial_blocks = false", true),
            ("klondike", "partial_blocks = true", false),
        ] {
            let mut parts = [("p", lower.0), ("q", upper.0)]
                .map(|(part, kind)| format!("{part} = '{game}/{kind}.toml'\n"));
            parts.rotate_left(usize::from(!lower_first));
            let text = format!(
                "format = 1\ngame = '{game}'\n{variant}\njoins = [['p.{output}', 'q.{input}']]\n\
                 [parts]\n{}[ports]\n{renamed}{}",
                parts.concat(),
                claims.concat()
            );
            // The order that the OR loses is one in which its port b comes last.
            let loses_an_order =
                variant.ends_with("false") && (lower.0 == "or" || upper.0 == "or" && input == 'a');
            let exact = if loses_an_order { Verdict::Fails } else { Verdict::Holds };
            assert_eq!(verdicts(&text), [Verdict::Holds, Verdict::Holds, exact], "{text}");
        }
    }
}

#[test]
fn impossible_positions_get_their_cause() {
    for (game, keys, cause) in [
        ("mahjong", "sections = '''\n. A\nA .'''", "the tile `A` floats"),
        ("mahjong", "tiles = [[0, 0, 0, 1], [1, 0, 0, 1]]", "overlaps"),
        ("mahjong", "sections = 'A A A'", "the number of `A` tiles is 3"),
        ("mahjong", "sections = 'a A A'\ninputs = ['a']", "it has ports"),
        ("mahjong", "sections = 'A A'\ninputs = ['A']", "several tiles are labelled `A`"),
        ("klondike", "stacks = ['AH 2S', '2H 2s']", "the card `2S` is there twice"),
        ("klondike", "stacks = ['AH']\nfoundations = '2H'", "the card `AH` is there twice"),
        ("klondike", "stacks = ['AH 2H |']", "`AH` lies on a face-up card that does not accept it"),
        ("klondike", "stacks = ['AH 2X']", "`2X` is no card"),
        ("klondike", "stacks = ['H0']", "below the ace"),
        ("klondike", "stacks = ['3H']\nranks = 2", "above the highest rank"),
        ("klondike", "stacks = ['AH AS AC']", "the card `AD` is missing"),
        ("klondike", "stacks = ['c AH']\noutputs = ['c']", "not the last card"),
        ("klondike", "stacks = ['AH']\ninputs = { a = '2H' }", "the lock `2H` is in no stack"),
        ("klondike", "stacks = []\ndraw = 0", "at least one card"),
        ("shisen-sho", "board = ['AB', 'ABC']", "row 2 has 3 cells"),
        ("shisen-sho", "board = ['A#A']\nfiller = '#'", "matches no tile"),
        ("bounded-ncl", "[edges]\ne = { ends = ['v', 'v'], weight = 2 }", "it has no `target`"),
    ] {
        on(game, keys, &["solve"]).exits(2).complains(cause);
    }
}

/// ShootMe/Klondike-Solver, issue 10, with the ranks above the six left out.
#[test]
fn a_card_may_have_to_come_straight_back_from_its_foundation() {
    let deal = "gaps = 'kings'\npartial_blocks = true\nstacks = ['AC |', '2C | 6C', '2H | 5C AD', '3C | 4H AS AH', \
                '2S | 3S 3H 5H', '6S | 4C 2D 3D 4D', '4S | 6H 5S 5D 6D']\n";
    let back = format!("{deal}from_foundation = true");
    let line = "AC-home 2C-home 3C-home 4H-up 3C-4H 2H-3C 5C-up 4H-5C";
    on("klondike", &back, &["replay", line]).exits(0);
    on("klondike", deal, &["replay", line]).exits(1).prints("`3C` may not leave its foundation");
    assert!(solvable("klondike", &back));
}

/// thecharlieblake/Solvitaire, issue 140.
#[test]
fn a_face_down_card_is_no_part_of_a_block() {
    let keys = |bar| format!("partial_blocks = true\nstacks = ['{bar}', '5D |']");
    on("klondike", &keys("3D | 4C"), &["replay", "4C-5D"]).exits(1).prints("`4C` lies face down");
    on("klondike", &keys("3D 4C |"), &["replay", "4C-5D"]).exits(0).prints("2: 3D 4C 5D |");
}

/// slaveofcode/goodwebtools, pull request 304.
#[test]
fn paths_may_use_the_margin() {
    on("shisen-sho", "board = ['1.2.1']", &["replay", "1"]).exits(0);
    on("shisen-sho", "board = ['1.2.1']\nmargin = false", &["replay", "1"]).exits(1);
    on("shisen-sho", "board = ['199', '999', '991']", &["replay", "1"]).exits(1).prints("no path");
}

#[test]
fn the_stock_is_drawn_in_packets_and_keeps_its_order() {
    let keys = "stacks = []\nstock = '2S AS 2H AH'\nsuits = { S = 'black', H = 'red' }";
    on("klondike", keys, &["replay", "draw"]).exits(0).prints("stock: AH talon: 2H AS 2S");
    on("klondike", keys, &["replay", "draw draw AH-home 2H-home AS-home redeal draw 2S-home"])
        .exits(0);
    on("klondike", keys, &["replay", "draw AS-home"]).exits(1).prints("`AS` is covered");
    on("klondike", keys, &["replay", "draw redeal"]).exits(1).prints("the stock is not empty");
}

#[test]
fn solve_counts_lines_and_respects_limits() {
    let rows = "sections = ['A A', 'B B', 'C C']";
    assert_eq!(
        on("mahjong", rows, &["solve", "--count", "--json"]).exits(0).json()["solutions"],
        6
    );
    let limited = on("mahjong", rows, &["solve", "--json", "--max-states", "2"]).exits(3).json();
    assert!(limited["solvable"].is_null() && limited["limit"].is_string());
    on("mahjong", "sections = 'A B A B'", &["solve", "--count"])
        .exits(0)
        .prints("not solvable, 0 shortest");
    assert!(solvable("mahjong", &format!("sections = '{}'", "A ".repeat(200))));
}

#[test]
fn solve_reverses_the_target_of_a_constraint_graph() {
    // The vertex `u` needs `e` or `t`, and `v` can spare `e` if it needs nothing.
    let graph = |need, start| {
        format!(
            "target = 't'\n[vertices]\nv = {{ inflow = {need} }}\nw = {{ inflow = 0 }}\n[edges]\n\
             e = {{ ends = ['u', 'v'], weight = 2 }}\nt = {{ ends = ['u', 'w'], weight = 2 }}\n[start]\n{start}"
        )
    };
    for game in ["ncl", "bounded-ncl"] {
        on(game, &graph(0, "e = 'v'\nt = 'u'"), &["solve"])
            .exits(0)
            .prints("solvable 2 moves: e t");
        assert!(!solvable(game, &graph(2, "e = 'v'\nt = 'u'")));
        on(game, &graph(0, "t = 'u'"), &["solve"]).exits(0).prints("solvable from [");
    }
    // Edges left open: every initial state must give the answer.
    let open = "target = 't'\n[vertices]\nu = { inflow = 2 }\nv = { inflow = 2 }\nw = { inflow = 0 }\n[edges]\n\
                t = { ends = ['u', 'w'], weight = 2 }\ne = { ends = ['u', 'v'], weight = 2 }\n\
                f = { ends = ['v', 'w'], weight = 2 }\n[start]\nt = 'u'";
    assert!(solvable("bounded-ncl", open));
}

fn cases(path: &str) -> Value {
    serde_json::from_slice(&fs::read(format!("../shared/cases/{path}")).unwrap()).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn other_programs_mahjong_boards() {
    for case in cases("mahjong/cases.json").as_array().unwrap() {
        let keys = format!("tiles = {}", case["tiles_x_y_z_kind"]);
        assert_eq!(case["solvable"], solvable("mahjong", &keys), "{case}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn other_programs_shisen_sho_boards() {
    for case in cases("shisen_sho/cases.json").as_array().unwrap() {
        let keys = format!("board = {}", case["rows"]);
        if let Some(expected) = case["solvable"].as_bool() {
            assert_eq!(solvable("shisen-sho", &keys), expected, "{case}");
        } else if let Some(connect) = case["ones_connect"].as_bool() {
            on("shisen-sho", &keys, &["replay", "1"]).exits(i32::from(!connect));
        } else {
            let rows = (1..).zip(case["rows"].as_array().unwrap());
            let cells = rows.flat_map(|(row, text)| {
                (1..)
                    .zip(text.as_str().unwrap().chars())
                    .map(move |(column, label)| (row, column, label))
            });
            let tiles: Vec<(i32, i32, char)> = cells.filter(|tile| tile.2 != '.').collect();
            let pairs = tiles.iter().flat_map(|a| {
                tiles.iter().filter(move |b| a < *b && a.2 == b.2).map(move |b| (a, b))
            });
            let claims: String = pairs
                .map(|(a, b)| format!("[[claim]]\nlegal = ['r{}c{}-r{}c{}']\n", a.0, a.1, b.0, b.1))
                .collect();
            let verdicts = verdicts(&format!("format = 1\ngame = 'shisen-sho'\n{keys}\n{claims}"));
            assert_eq!(
                case["legal_pairs"],
                verdicts.iter().filter(|&&v| v == Verdict::Holds).count(),
                "{case}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn other_programs_klondike_deals() {
    for name in ["SimpleSolvable", "SimpleUnsolvable", "ComplexSolvable", "ComplexUnsolvable"] {
        let case = cases(&format!("klondike/{name}.json"));
        let top_first = |pile: &Value| -> Vec<String> {
            pile.as_array()
                .unwrap()
                .iter()
                .rev()
                .map(|card| card.as_str().unwrap().to_owned())
                .collect()
        };
        let stack = |pile| {
            let (up, down): (Vec<_>, Vec<_>) =
                top_first(pile).into_iter().partition(|card| card.ends_with(char::is_uppercase));
            format!("{} | {}", up.join(" "), down.join(" "))
        };
        let stacks: Vec<_> = case["tableau piles"].as_array().unwrap().iter().map(stack).collect();
        let keys = format!(
            "stacks = {stacks:?}\nstock = {:?}\ngaps = 'any'\npartial_blocks = true",
            top_first(&case["stock"])
        );
        assert_eq!(solvable("klondike", &keys), !name.contains("Unsolvable"), "{name}");
    }
}

#[test]
fn a_report_lists_the_outputs_for_each_set_of_inputs() {
    let folder = Folder::new();
    for game in ["mahjong", "klondike"] {
        explore(&[&format!("gadgets/{game}/choice.toml"), "-o", &folder.path("choice.md")])
            .exits(0);
        assert!(folder.read("choice.md").contains("| {} | {} |\n| {a} | {}, {b}, {c} |\n"));
    }
}
