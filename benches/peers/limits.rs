//! Every command on every game, with inputs about a hundred times the usual size and tight limits.

use std::fs;

use fastrand::Rng;

use crate::measure::{EXPLORE, Measured, head, once, row};
use crate::reduce;

const LIMITS: [&str; 4] = ["--timeout", "1", "--max-memory", "100M"];
const MOST_SECONDS: f64 = 2.0;
const MOST_BYTES: f64 = 150e6;

type Generator = fn(&mut Rng) -> String;

/// The name of a file, and its text. A new game needs one line here.
const INPUTS: &[(&str, Generator)] = &[
    ("ncl.toml", |_| ladder("ncl", 1000)),
    ("bounded-ncl.toml", |_| ladder("bounded-ncl", 1000)),
    ("bounded-2cl.toml", |_| ladder("bounded-2cl", 1000)),
    ("dou-shou-qi.toml", |_| channel(100)),
    ("klondike.toml", |random| klondike(random, 1300)),
    ("mahjong.toml", |random| listed("mahjong", "sections", &tiles(random, 1200, 12))),
    ("shisen-sho.toml", |random| board("shisen-sho", "", &tiles(random, 120, 120))),
    ("nonogram.toml", |random| board("nonogram", "", &cells(200, |_, _| pick(random, ". . #")))),
    ("double-choco.toml", |_| board("double-choco", "", &cells(100, |_, x| [".", "#"][x / 50]))),
    ("yosenabe.toml", |_| far_apart("yosenabe", "yosenabe/turn", 2001)),
    ("tantrix.toml", |random| board("tantrix", "colours = 3\n", &hexagons(random, 200))),
    // Its size is that of its melds, and many more would be refused.
    ("rummikub.toml", |_| rummikub(25)),
    ("sokoban.xsb", |random| warehouse(random, 80)),
    ("push-1.toml", |random| pushing(random, "push-1")),
    ("push-1f.toml", |random| pushing(random, "push-1f")),
    ("push-k.toml", |random| pushing(random, "push-k")),
    ("push-star.toml", |random| pushing(random, "push-star")),
    ("pushpush.toml", |random| pushing(random, "pushpush")),
    ("ice-sliding.toml", |random| {
        puzzle("ice-sliding", "@", &with_player(random, 60, ". . . . #"))
    }),
    ("pegs.toml", |random| board("pegs", "", &cells(70, |_, _| pick(random, "o o o .")))),
    ("rush-hour.toml", |_| puzzle("rush-hour", "B", &cells(60, domino))),
    ("sliding-blocks.toml", |_| puzzle("sliding-blocks", "B", &cells(50, domino))),
    ("tilt.toml", |random| puzzle("tilt", "a", &cells(60, |_, _| pick(random, ". . . . # a b")))),
    ("token-sliding.toml", |_| ring("token-sliding", "o", "\"PATH\"")),
    ("subway-shuffle.toml", |_| ring("subway-shuffle", "r", "{ red = \"PATH\" }")),
    ("automaton.aut", |random| automaton(random, 100_000)),
    ("motion.toml", |random| network(random, 6_600)),
    // One pencil puzzle for each thing that rules can fill in, and one with connected components.
    ("akari.toml", |random| board("akari", "", &cells(100, |_, _| pick(random, ". . . #")))),
    ("slitherlink.toml", |_| board("slitherlink", "", &cells(70, |_, _| "."))),
    ("shikaku.toml", |random| board("shikaku", "", &cells(30, |_, _| pick(random, ". . . 4")))),
    ("yin-yang.toml", |_| board("yin-yang", "", &cells(70, |_, _| "."))),
    ("formula.cnf", |random| formula(random, 10_000)),
];

/// `FILE` is the input and `OUT` a folder. A command that does not suit a game ends with exit 2,
/// but the first suits all.
const COMMANDS: &[&str] = &[
    "FILE",
    "FILE --count --json",
    "FILE --count --spill OUT/spill --checkpoint OUT/checkpoint",
    "FILE --engine symbolic",
    "FILE --certify",
    "FILE --view gadget -o OUT/x.svg",
    "FILE --view states -o OUT/x.svg",
    "FILE -o OUT/x.html",
    "check FILE",
    "report FILE --out OUT/report",
    "compare FILE FILE",
    "replay FILE",
    "explain FILE",
    "solve FILE",
    "solve FILE --count",
    "synth --like FILE --up-to 16",
];

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let random = || Rng::with_seed(1);
    head(&["input", "runs", "exit 3", "exit 2", "longest", "largest", "beyond 2 s or 150 MB"]);
    for (name, generate) in INPUTS {
        measure(name, &write(name, generate(&mut random())), COMMANDS);
    }
    let command = |(flag, target)| format!("reduce FILE {flag} {target} -o OUT/x.toml");
    let mut commands: Vec<_> = reduce::targets().map(command).collect();
    commands.push("reduce --to nonogram --verify 1000000".into());
    for variables in [7, 250] {
        let name = format!("reduce-{variables}.cnf");
        measure(&name, &write(&name, formula(&mut random(), variables)), &commands);
    }
    let holes = board("double-choco", "", &cells(60, |_, _| "*")) + "[[claim]]\nsolutions = 1\n";
    measure("sketch.toml", &write("sketch.toml", holes), &["synth FILE"]);
}

/// A row for all `commands` on one input.
fn measure(name: &str, path: &str, commands: &[impl AsRef<str>]) {
    let run = |command: &str| {
        let out = tempfile::tempdir().unwrap();
        let word = |word: &str| match word.strip_prefix("OUT") {
            Some(rest) => format!("{}{rest}", out.path().display()),
            None => word.replace("FILE", path),
        };
        let words: Vec<_> = command.split(' ').map(word).collect();
        let arguments: Vec<_> = words.iter().map(String::as_str).chain(LIMITS).collect();
        let (measured, code) = once(EXPLORE, &arguments);
        let is_refused = code == 2 && command == commands[0].as_ref();
        assert!(code <= 3 && !is_refused, "{name}: `{command}`: exit {code}\n{}", measured.stderr);
        (measured, code)
    };
    let runs: Vec<_> = commands.iter().map(|command| run(command.as_ref())).collect();
    let bytes = |run: &Measured| run.megabytes * f64::from(1 << 20);
    let is_beyond = |run: &Measured| run.seconds > MOST_SECONDS || bytes(run) > MOST_BYTES;
    let beyond = commands.iter().zip(&runs).filter(|(_, (run, _))| is_beyond(run));
    let beyond: Vec<_> = beyond.map(|(command, _)| format!("`{}`", command.as_ref())).collect();
    let with_code = |code| runs.iter().filter(|run| run.1 == code).count().to_string();
    row(&[
        format!("`{name}`"),
        runs.len().to_string(),
        with_code(3),
        with_code(2),
        format!("{:.2} s", runs.iter().map(|run| run.0.seconds).fold(0.0, f64::max)),
        format!("{:.0} MB", runs.iter().map(|run| bytes(&run.0)).fold(0.0, f64::max) / 1e6),
        if beyond.is_empty() { "none".into() } else { beyond.join(", ") },
    ]);
}

fn header(game: &str) -> String {
    format!("format = 1\ngame = \"{game}\"\n")
}

fn board(game: &str, keys: &str, rows: &[String]) -> String {
    format!("{}{keys}board = \"\"\"\n{}\n\"\"\"\n", header(game), rows.join("\n"))
}

fn listed(game: &str, key: &str, texts: &[String]) -> String {
    format!("{}{key} = {texts:?}\n", header(game))
}

fn pick(random: &mut Rng, words: &'static str) -> &'static str {
    random.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

/// The rows of a square board.
fn cells(side: usize, mut word: impl FnMut(usize, usize) -> &'static str) -> Vec<String> {
    (0..side).map(|y| (0..side).map(|x| word(y, x)).collect::<Vec<_>>().join(" ")).collect()
}

/// A board that is won when its second cell holds `word`, and so does the one below.
fn puzzle(game: &str, word: &str, rows: &[String]) -> String {
    board(game, &format!("goal = \"r1c2 {word} and r2c2 {word}\"\n"), rows)
}

fn with_player(random: &mut Rng, side: usize, words: &'static str) -> Vec<String> {
    cells(side, |y, x| if [y, x] == [side / 2; 2] { "@" } else { pick(random, words) })
}

fn pushing(random: &mut Rng, game: &str) -> String {
    puzzle(game, "0", &with_player(random, 40, ". . . . . . 0 #"))
}

fn warehouse(random: &mut Rng, side: usize) -> String {
    let rows = with_player(random, side, "- - - - - - - - $ . #");
    rows.iter().map(|row| format!("#{}#\n", row.replace(' ', ""))).collect()
}

/// Pieces of two cells that lie across, each with a gap after it.
fn domino(y: usize, x: usize) -> &'static str {
    if x % 5 < 2 { ["A", "B"][y % 2] } else { "." }
}

/// A cycle with a token on every fourth vertex. `PATH` in `edges` stands for its edges.
fn ring(game: &str, token: &str, edges: &str) -> String {
    const VERTICES: usize = 2000;
    let path: Vec<_> = (0..=VERTICES).map(|vertex| format!("v{}", vertex % VERTICES)).collect();
    let vertex =
        |vertex| format!("v{vertex} = \"{}\"\n", if vertex % 4 == 0 { token } else { "." });
    let (edges, vertices) = (edges.replace("PATH", &path.join(" ")), (0..VERTICES).map(vertex));
    let keys = format!("edges = {edges}\ngoal = \"v2 {token} and v3 {token}\"\n[vertices]\n");
    header(game) + &keys + &vertices.collect::<String>()
}

fn hexagons(random: &mut Rng, side: usize) -> Vec<String> {
    cells(side, |y, x| if (x + y) % 2 == 0 { pick(random, "1 2 3 5 12 13") } else { "." })
}

/// Shuffled rows of tiles, with four to a label.
fn tiles(random: &mut Rng, rows: usize, columns: usize) -> Vec<String> {
    let mut tiles: Vec<_> = (0..rows * columns).map(|tile| format!("t{}", tile / 4)).collect();
    random.shuffle(&mut tiles);
    tiles.chunks(columns).map(|row| row.join(" ")).collect()
}

fn klondike(random: &mut Rng, ranks: usize) -> String {
    let cards = (1..=ranks).flat_map(|rank| "SHDC".chars().map(move |s| format!("{rank}{s}")));
    let mut cards: Vec<_> = cards.collect();
    random.shuffle(&mut cards);
    listed("klondike", "stacks", &cards.chunks(8).map(|stack| stack.join(" ")).collect::<Vec<_>>())
}

fn rummikub(values: usize) -> String {
    let runs = ["k", "b", "r", "o"].map(|colour| format!("{colour}1-{values}")).join(" ");
    format!("{}values = {values}\nboard = \"{runs} {runs} J J\"\n", header("rummikub"))
}

fn far_apart(game: &str, gadget: &str, distance: usize) -> String {
    let part =
        |at| format!("[[part]]\nname = \"p{at}\"\ngadget = \"{gadget}\"\nat = [{at}, {at}]\n");
    header(game) + &part(1) + &part(distance)
}

fn channel(parts: usize) -> String {
    let chain =
        listed("dou-shou-qi", "chain", &vec!["dou_shou_qi/red_edge_protector".into(); parts]);
    chain + "ports = [\"a\", \"b\"]\nentrances = [\"a\", \"b\"]\nexits = [\"a\", \"b\"]\n"
}

/// A cycle of `2 * rungs` OR vertices in which opposite vertices are joined, with two ports.
fn ladder(game: &str, rungs: usize) -> String {
    let rim = (0..2 * rungs).map(|vertex| (vertex, (vertex + 1) % (2 * rungs)));
    let arcs = rim.chain((0..rungs).map(|vertex| (vertex, vertex + rungs)));
    let (mut edges, mut start) = (String::new(), String::new());
    for (edge, (from, to)) in arcs.enumerate() {
        edges += &format!("e{edge} = {{ ends = [\"v{from}\", \"v{to}\"], weight = 2 }}\n");
        start += &format!("e{edge} = \"v{to}\"\n");
    }
    let port = |name, vertex| format!("{name} = {{ ends = [\"v{vertex}\"], weight = 2 }}\n");
    let (header, a, b) = (header(game), port("a", 0), port("b", rungs / 2));
    let keys = if game == "bounded-2cl" { "black = [\"b\"]" } else { "target = \"e0\"" };
    format!(
        "{header}ports = [\"a\", \"b\"]\n{keys}\n[edges]\n{a}{b}{edges}\
         [start]\na = \"in\"\nb = \"in\"\n{start}"
    )
}

/// Two halves with random hidden arcs, between which the one port leads.
fn automaton(random: &mut Rng, nodes: usize) -> String {
    let mut arcs = String::new();
    for from in 0..2 * nodes {
        let half = from / nodes * nodes;
        arcs += &format!("({from}, tau, {})\n", half + random.usize(..nodes));
        arcs += &format!("({from}, a, {})\n", nodes - half + random.usize(..nodes));
    }
    format!("des (0, {}, {})\n{arcs}", 4 * nodes, 2 * nodes)
}

/// Toggles between random nodes, so that the network has no narrow cut.
fn network(random: &mut Rng, parts: usize) -> String {
    let part = |part: usize| {
        let [a, b] = [part % (parts / 4), random.usize(..parts / 4)];
        let ports = format!("{{ a = 'n{a}', b = 'n{b}' }}");
        format!("[[part]]\nname = 'p{part}'\ngadget = 'motion/toggle'\nports = {ports}\n")
    };
    header("motion") + "ports = ['n0', 'n1']\n" + &(0..parts).map(part).collect::<String>()
}

/// Random 3-SAT with as many clauses as make it hardest.
fn formula(random: &mut Rng, variables: i32) -> String {
    let clauses = variables * 426 / 100;
    let mut literal = || random.i32(1..=variables) * if random.bool() { 1 } else { -1 };
    let lines = (0..clauses).map(|_| format!("{} {} {} 0\n", literal(), literal(), literal()));
    format!("p cnf {variables} {clauses}\n{}", lines.collect::<String>())
}
