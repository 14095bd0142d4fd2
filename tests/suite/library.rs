//! The library's verbs and their typed results, and the commands' `--json` and `-`.

use std::process::Command;

use gadget_explorer::results::{Answer, Behaviour, Direction, GameValue, PortState};
use gadget_explorer::{Gadget, Options, Verdict};
use serde_json::json;

use crate::support::{EXPLORE, Folder, Ran, explore, run};

const HALF: &str = "gadgets/half_crossover.toml";
const FORMULA: &str = "p cnf 2 1\n1 2 0\n";
const WHOLE_GAME: &str = "format = 1\ngame = 'dou-shou-qi'\nboard = 'empty'\n\
                          pieces = { d7 = 'red cat', a1 = 'black elephant' }\n";

fn behaviour(gadget: &Gadget) -> Behaviour {
    gadget.explore(&Options::default()).unwrap().results().behaviour
}

/// Runs `explore` in the root of the project, with `text` as its standard input.
fn piped(text: &str, arguments: &[&str]) -> Ran {
    let folder = Folder::new();
    let input = std::fs::File::open(folder.write("input", text)).unwrap();
    run(Command::new(EXPLORE).args(arguments).stdin(input))
}

#[test]
fn a_witness_replays_along_the_diagram() {
    let gadget = Gadget::open(HALF).unwrap();
    let results = gadget.explore(&Options::default()).unwrap().results();
    let Behaviour::Diagrams(diagrams) = &results.behaviour else { panic!("{results:?}") };
    let has_moves = |moves: &Vec<String>| !moves.is_empty();
    let mut claims = results.claims.iter().filter(|claim| claim.verdict == Verdict::Fails);
    let claim = claims.find(|claim| claim.witness.as_ref().is_some_and(has_moves)).unwrap();

    let mut options = Options::default();
    options.start = claim.start.clone();
    let replay = gadget.replay(claim.witness.as_ref().unwrap(), &options).unwrap();
    assert_eq!((replay.legal, &replay.start), (Some(true), &claim.start));

    let start = diagrams.starts.iter().find(|start| Some(&start.name) == claim.start.as_ref());
    let diagram = start.unwrap().diagram.as_ref().unwrap();
    let mut node = &diagram.nodes[0];
    for port in replay.steps.iter().filter_map(|step| step.port.as_deref()) {
        let arc = diagram.arcs.iter().find(|arc| arc.from == node.id && arc.port == port).unwrap();
        let next = &diagram.nodes[arc.to];
        assert_ne!(
            node.ports.get(port) == Some(&Direction::In),
            next.ports.get(port) == Some(&Direction::In)
        );
        node = next;
    }
    assert_ne!(node.id, 0);
}

#[test]
fn tables_are_typed() {
    let text = "format = 1\ngame = \"cnf\"\nports = ['a']\nvariables = { a = 1 }\ndimacs = \"p cnf 2 1\\n1 2 0\"\n";
    let Behaviour::Profiles(table) = behaviour(&Gadget::parse(text, "or.toml").unwrap()) else {
        panic!("a formula has a profile table")
    };
    let rows = table.profiles.unwrap();
    let rows: Vec<_> =
        rows.iter().map(|row| (row.ports.get("a"), row.solutions.to_u64())).collect();
    let [no, yes] = [false, true].map(PortState::Truth);
    assert_eq!(rows, [(Some(&no), Some(1)), (Some(&yes), Some(2))]);

    let Behaviour::Outcomes(table) = behaviour(&Gadget::parse(WHOLE_GAME, "game.toml").unwrap())
    else {
        panic!("a game of two players has an outcome table")
    };
    let endgame = &table.endgames.unwrap()[0];
    assert_eq!((endgame.wins, endgame.losses), (Some(endgame.initial_states), Some(0)));
}

#[test]
fn a_foreign_puzzle_is_solved_and_counted_beyond_64_bits() {
    let folder = Folder::new();
    let puzzle = Gadget::import(folder.write("free.cnf", "p cnf 130 1\n1 0\n")).unwrap();
    let mut options = Options::default();
    options.count = true;
    let solution = puzzle.solve(&options).unwrap();
    let (count, digits) =
        (solution.solutions.as_ref().unwrap(), "680564733841876926926749214863536422912");
    assert_eq!((count.to_u64(), count.to_string().as_str()), (None, digits));
    assert!(solution.to_json().contains(&format!("\"solutions\": {digits}")));
    assert!(matches!(solution.answer, Some(Answer::Board { solution: Some(_), .. })));
}

#[test]
fn a_program_can_ask_for_certificates() {
    let (folder, mut options) = (Folder::new(), Options::default());
    options.certify = true;
    let puzzle = Gadget::import(folder.write("none.cnf", "p cnf 1 2\n1 0\n-1 0\n")).unwrap();
    let Some(Answer::Board { solution: None, certified, .. }) =
        puzzle.solve(&options).unwrap().answer
    else {
        panic!("it has no solution")
    };
    assert_eq!(certified, ["no-solution"]);
    let claims = Gadget::open(HALF).unwrap().explore(&options).unwrap().results().claims;
    assert_eq!(claims[0].certified, Some(true));
}

#[test]
fn a_solution_replays_to_a_win() {
    let options = Options::default();
    let puzzle = Gadget::open("ncl/good_drawing").unwrap();
    let Some(Answer::Moves { solution: Some(line), .. }) = puzzle.solve(&options).unwrap().answer
    else {
        panic!("it is solvable")
    };
    assert_eq!(puzzle.replay(&line, &options).unwrap().legal, Some(true));

    let game = Gadget::parse(WHOLE_GAME, "game.toml").unwrap();
    let Some(Answer::Game { value: GameValue::Win, solution: Some(line), strategies, .. }) =
        game.solve(&options).unwrap().answer
    else {
        panic!("it is won")
    };
    let replay = game.replay(&line, &options).unwrap();
    assert_eq!((replay.over, replay.winner.as_ref()), (Some(true), Some(&strategies[0].player)));
}

#[test]
fn a_limit_is_a_result_and_bad_input_is_an_error() {
    let (gadget, mut options) = (Gadget::open(HALF).unwrap(), Options::default());
    assert!(gadget.replay(&["nowhere"], &options).unwrap_err().message().contains("nowhere"));
    assert!(gadget.solve(&options).unwrap_err().hint().unwrap().contains("target"));
    options.max_states = Some(0);
    let solution = Gadget::parse(WHOLE_GAME, "game.toml").unwrap().solve(&options).unwrap();
    assert!(solution.solvable.is_none() && solution.limit.unwrap().contains("--max-states"));
}

#[test]
fn an_error_has_its_place() {
    let text = "\u{feff}format = 1\r\nname = \"é\"\r\ngame =  \"mahjongg\"\r\n";
    let error = Gadget::parse(text, "bad.toml").err().unwrap();
    assert_eq!(error.message(), "unknown game `mahjongg`");
    assert_eq!(error.hint(), Some("did you mean `mahjong`?"));
    assert_eq!(error.path(), Some("bad.toml".as_ref()));
    assert_eq!(error.text().unwrap()[error.span().unwrap()].trim_matches('"'), "mahjongg");
    let place = format!("bad.toml:{}:{}", error.line().unwrap(), error.column().unwrap());
    assert!(place.starts_with("bad.toml:3:") && error.to_string().contains(&place), "{error}");
    assert_eq!(Gadget::open("no such file").err().unwrap().span(), None);
}

#[test]
fn replay_prints_json() {
    let legal = explore(&["replay", HALF, "--json", "--start", "straight", "b f"]).exits(0).json();
    assert_eq!((&legal["legal"], &legal["start"]), (&json!(true), &json!("straight")));
    let [b, f] = [0, 1].map(|step| &legal["steps"][step]);
    assert_eq!((&b["port"], &f["move"], f.get("port")), (&json!("b"), &json!("f"), None));
    let illegal =
        explore(&["replay", HALF, "--json", "--start", "straight", "b b"]).exits(1).json();
    assert_eq!((&illegal["legal"], &illegal["illegal"]["move"]), (&json!(false), &json!("b")));
    assert_eq!(illegal["steps"], json!([b]));
}

#[test]
fn reduce_prints_json() {
    let folder = Folder::new();
    let out = folder.path("out.toml");
    let built = piped(FORMULA, &["reduce", "-", "--to", "mahjong", "-o", &out, "--json"]);
    assert_eq!(built.exits(0).json()["file"], out);
    explore(&["solve", &out]).exits(0).prints("(mahjong): solvable");

    let verify = "reduce --to bounded-ncl --verify 3 --variables 1 --clauses 2 --json";
    let verified = explore(&verify.split(' ').collect::<Vec<_>>()).exits(0).json();
    assert_eq!(verified["agree"], true);
    // The formulas are the empty one, (x), and (x) with (not x).
    let small = json!({ "kind": "small", "variables": 1, "clauses": 2, "formulas": 3, "agree": true, "unsatisfiable": 1 });
    assert_eq!(verified["rounds"][0], small);
    assert_eq!(verified["rounds"][1]["formulas"], 3);
}

#[test]
fn synth_prints_json() {
    let like = |kinds| {
        explore(&["synth", "--like", "ncl/and", "--up-to", "1", "--vertices", kinds, "--json"])
    };
    let found = like("and").exits(0).json();
    assert_eq!((&found["found"], &found["vertices"]), (&json!(true), &json!(1)));
    assert_eq!(found["claims"][0]["verdict"], "holds");
    piped(found["gadget"].as_str().unwrap(), &["check", "-"]).exits(0);
    let none = like("or").exits(1).json();
    assert_eq!((&none["found"], &none["none_up_to"]), (&json!(false), &json!(1)));

    let sketch = "format = 1\ngame = 'tantrix'\ncolours = 3\ninputs = ['a']\noutputs = ['b']\n\
                  board = \"\"\"\n. 5:b .\n* . *\n. 5:a .\n\"\"\"\n\
                  [[claim]]\nbehaves_as = { b = 'a blue' }\n";
    let filled = piped(sketch, &["synth", "-", "--fewest", "--json"]).exits(0).json();
    assert_eq!((&filled["found"], &filled["fewest"]), (&json!(true), &json!(true)));
    piped(filled["gadget"].as_str().unwrap(), &["-"]).exits(0);
}

#[test]
fn a_dash_is_standard_input() {
    let half = std::fs::read_to_string(HALF).unwrap();
    for command in [&["replay", "-", "b"][..], &["explain", "-"], &["-", "--count", "--json"]] {
        let named: Vec<_> =
            command.iter().map(|&word| if word == "-" { HALF } else { word }).collect();
        assert_eq!(piped(&half, command).exits(0).stdout, explore(&named).stdout);
    }
    piped(&half, &["compare", "-", "-"]).exits(0);
    piped(FORMULA, &["solve", "-", "--count"]).exits(0).prints("3 solutions");
    piped("format = 1\ngame = 7\n", &["-"]).exits(2).complains("<stdin>:2");
    piped(&half, &["synth", "--like", "-", "--up-to", "1"]).exits(2).complains("standard input");

    let folder = Folder::new();
    let and = std::fs::read_to_string("gadgets/ncl/and.toml").unwrap();
    let naming = |partner| format!("{and}\n[[claim]]\nbehaves_as = \"{partner}\"\n");
    piped(&naming("gadgets/ncl/and.toml"), &["check", "-"]).exits(0);
    piped(&naming("<stdin>"), &["check", "-"]).exits(2);
    piped(&and, &["report", "-", "--out", &folder.path("")]).exits(0);
    assert!(folder.read("stdin.json").contains("\"starts\""));
}

#[test]
fn a_missing_engine_is_noted() {
    for (gadget, used) in [("mahjong/and", "explicit"), ("nonogram/and", "SAT")] {
        for command in [&[][..], &["check"], &["compare", gadget]] {
            let noted = explore(&[command, &[gadget, "--engine", "symbolic"]].concat()).exits(0);
            noted.complains("no symbolic engine").complains(used);
        }
        assert_eq!(explore(&[gadget]).stderr, "");
    }
    let solved = explore(&["solve", "ncl/good_drawing", "--engine", "compose"]).exits(0);
    solved.complains("no compose engine");
}
