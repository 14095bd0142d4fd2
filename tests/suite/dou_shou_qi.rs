//! Dou Shou Qi by decision diagrams, the gadgets of its reduction, and the boards that `reduce` builds.

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;
use gadget_explorer::{Gadget, Options, Verdict};
use serde_json::Value;

use crate::support::{Folder, explore};
use crate::verdicts::input;

const HEAD: &str = "format = 1\ngame = 'dou-shou-qi'\npass = 'both'\n";

/// The ranks of a board, from the top down. `l` is a black lion in a red trap.
type Picture = Vec<Vec<u8>>;

fn picture(file: &str) -> Picture {
    let file: toml::Table = file.parse().unwrap();
    let ranks = file["board"].as_str().unwrap().lines();
    let mut board: Picture = ranks.map(|rank| rank.replace(' ', "").into()).collect();
    for (square, piece) in file.get("pieces").iter().flat_map(|it| it.as_table().unwrap()) {
        let (row, column) = coordinates(&board, square);
        assert_eq!((board[row][column], piece.as_str()), (b'+', Some("black lion")));
        board[row][column] = b'l';
    }
    board
}

/// The row from the top, and the column.
fn coordinates(board: &Picture, square: &str) -> (usize, usize) {
    let (letters, rank) = square.split_at(square.find(char::is_numeric).unwrap());
    let file = letters.bytes().fold(0, |file, letter| 26 * file + usize::from(letter - b'a') + 1);
    (board.len() - rank.parse::<usize>().unwrap(), file - 1)
}

fn library(name: &str) -> String {
    fs::read_to_string(format!("gadgets/dou_shou_qi/{name}.toml")).unwrap()
}

/// Checks claims on a board by decision diagrams. `keys` may go on with further claims.
fn holds(board: &Picture, keys: &str) {
    let mut lions = String::new();
    for (rank, signs) in (1..).zip(board.iter().rev()) {
        for (file, _) in ('a'..).zip(signs).filter(|it| *it.1 == b'l') {
            lions += &format!("pieces.{file}{rank} = 'black lion'\n");
        }
    }
    let (folder, board) = (Folder::new(), String::from_utf8(board.join(&b'\n')).unwrap());
    let board = board.replace('l', "+");
    let text = format!("{HEAD}by_parts = true\nboard = '''\n{board}'''\n{lions}{keys}");
    explore(&["check", "--strict", &folder.write("g.toml", text)]).exits(0).prints("hold");
}

fn ports(name: &str) -> String {
    library(name).lines().find(|line| line.starts_with("ports")).unwrap().to_owned() + "\n"
}

#[test]
fn parts_that_help_each_other_are_decided_exactly() {
    for name in ["stray_cat", "helping_cat"] {
        let [diagrams, whole] = ["true", "false"].map(|key| input(&format!("{name}_{key}")));
        explore(&[&whole]).exits(1).prints("FAILS");
        explore(&[&diagrams]).exits(1).prints("FAILS").prints("by decision diagrams");
        explore(&["compare", &diagrams, &whole]).exits(0);
    }
    explore(&["check", &input("total_no_loss"), "--max-states", "1000"]).exits(3);
}

#[test]
fn random_chains_agree_with_the_search_of_all_positions() {
    let (mut rng, folder, mut seen) = (Rng::with_seed(1), Folder::new(), [0; 2]);
    for _ in 0..60 {
        let mut pick = |words: &[&'static str]| words[rng.usize(..words.len())];
        let parts = ["lower.toml", "upper.toml"].map(|name| {
            let (left, middle) = (pick(&["c", "h", "p", "w", "C", "W"]), pick(&[".", "x", "+"]));
            let right =
                if name == "lower.toml" { pick(&["~", "x", "C"]) } else { pick(&["~", "."]) };
            let board = format!("board = '''\n{left}{middle}{right}\n~.~'''\n");
            folder.write(name, format!("{HEAD}ports = {{ a = 'b1', b = 'b2' }}\n{board}"));
            board
        });
        let terms = pick(&["", "first = 'red'", "arrive = 'at once'", "player = 'black'"]);
        let mut keys =
            format!("{terms}\nports = ['a', 'b']\nchain = ['lower.toml', 'upper.toml']\n");
        keys += "entrances = ['a']\nexits = ['a', 'b']\n";
        for verb in ["can", "cannot"] {
            let more = pick(&["", "losing = 0", "opposed = { b = 'cat' }", "piece = 'leopard'"]);
            keys += &format!("[[claim]]\narrivals = ['a']\n{verb}_force = ['b']\n{more}\n");
        }
        let [whole, diagrams] = [false, true].map(|by_parts| {
            let text = format!("{HEAD}by_parts = {by_parts}\n{keys}");
            let gadget = Gadget::parse(&text, folder.path("chain.toml")).unwrap();
            let report = gadget.explore(&Options::default()).unwrap();
            let json: Value = serde_json::from_str(&report.to_json()).unwrap();
            let rows = json["outcomes"].as_array().unwrap().iter();
            let rows: Vec<_> =
                rows.map(|row| [row["forced"].clone(), row["at_best"].clone()]).collect();
            (rows, report.verdicts().map(|(_, verdict)| verdict).collect::<Vec<_>>())
        });
        assert_eq!(diagrams, whole, "{parts:#?}\n{keys}");
        seen[usize::from(whole.1[0] == Verdict::Holds)] += 1;
    }
    assert!(seen.iter().all(|&cases| cases > 9), "{seen:?}");
}

/// A lion may leap to the square of a cat that stands alone or with another, and often cannot move.
#[test]
fn boards_with_immobile_pieces_agree_with_the_search_of_all_positions() {
    let (mut rng, folder, mut seen) = (Rng::with_seed(1), Folder::new(), BTreeSet::new());
    for _ in 0..60 {
        let mut pick = |signs: &[u8]| char::from(signs[rng.usize(..signs.len())]);
        let [far, above, between] = [&b"cCc."[..], b"~~c.", b"~~~r"].map(&mut pick);
        let [lion, trap] = [&b"lLt"[..], b".+x"].map(&mut pick);
        let board = format!("board = '''\n~.~~{above}\n~{trap}{lion}{between}{far}\n~.~~~'''");
        let keys = format!("{board}\nports = {{ a = 'b1', b = 'b3' }}\nentrances = ['a']\n");
        let [whole, diagrams] = [false, true].map(|by_parts| {
            let file = folder.write("g.toml", format!("{HEAD}by_parts = {by_parts}\n{keys}"));
            explore(&[&file, "--json"]).exits(0).json()["outcomes"][1]["forced"].to_string()
        });
        assert_eq!(diagrams, whole, "{keys}");
        seen.insert(whole);
    }
    assert_eq!(seen.len(), 2, "{seen:?}");
}

/// Where `part` stands on `board`, as the rank and file of its top left corner.
fn occurrences(board: &Picture, part: &Picture) -> Vec<(usize, usize)> {
    let is_at = |&(top, left): &(usize, usize)| {
        let matches = |(row, signs): (usize, &Vec<u8>)| {
            board.get(top + row).is_some_and(|rank| rank[left..].starts_with(signs))
        };
        part.iter().enumerate().all(matches)
    };
    let corners = (0..board.len()).flat_map(|top| (0..board[0].len()).map(move |left| (top, left)));
    corners.filter(is_at).collect()
}

#[test]
fn the_vertices_have_the_edge_and_the_edge_has_the_limiter() {
    let count =
        |whole, part| occurrences(&picture(&library(whole)), &picture(&library(part))).len();
    assert_eq!(count("edge", "limiter"), 1);
    assert_eq!(
        ["protected_or", "protected_fanout", "protected_choice"].map(|v| count(v, "edge")),
        [2, 1, 1]
    );
}

/// The claims that are too slow for the library: no more than two wolves leave a FANOUT,
/// and none leaves a vertex by an input at which it did not arrive.
#[test]
#[ignore = "takes several seconds"]
fn two_wolves_at_each_input_gain_nothing() {
    let claim = |name, arrivals, goals| {
        let keys = format!("[[claim]]\narrivals = {arrivals}\ncannot_force = {goals}");
        holds(&picture(&library(name)), &(ports(name) + &keys));
    };
    claim("protected_fanout", "{ a = 2 }", "[{ a = 1 }, { b = 3 }, { b = 2, c = 1 }]");
    claim("protected_or", "{ a = 2, b = 2 }", "{ a = 1 }");
}

#[test]
#[ignore = "takes a second"]
fn a_wolf_at_the_second_input_passes_the_or() {
    let claim = "[[claim]]\narrivals = ['b']\ncan_force = ['c']";
    holds(&picture(&library("protected_or")), &(ports("protected_or") + claim));
}

/// The cat of the outflow protector has to step aside, which the strict confinement forbids.
#[test]
#[ignore = "takes several seconds"]
fn a_wolf_passes_all_parts_of_the_total_edge_protector() {
    let chain = "ports = ['a', 'b']\nchain = ['dou_shou_qi/total_edge_protector']";
    let claim = "[[claim]]\narrivals = ['a']\ncan_force = ['b']";
    let folder = Folder::new();
    let file = folder.write("g.toml", format!("{HEAD}by_parts = true\n{chain}\n{claim}"));
    explore(&[&file]).exits(0).prints("confined").prints("-out");
}

/// Its board and its ports.
fn fanout_above_its_edge() -> (Picture, String) {
    let mut board = picture(&library("protected_fanout"));
    board.truncate(7);
    (board, "ports = { a = 'd1', b = 'b7', c = 'h7' }\n".into())
}

#[test]
fn the_hound_of_a_fanout_does_not_get_out() {
    let (board, ports) = fanout_above_its_edge();
    let claim = "[[claim]]\ncannot_force = [{ a = 1 }, { b = 1 }, { c = 1 }]";
    holds(&board, &format!("{ports}player = 'black'\npiece = 'hound'\n{claim}"));
}

/// A wolf that came back from a FANOUT could be used twice. The port `r` lets it count.
#[test]
#[ignore = "takes a second"]
fn a_wolf_that_has_freed_another_does_not_come_back() {
    let mut board = picture(&library("protected_fanout"));
    board.push(b"...~~~~~~".into());
    let ports = format!("ports = {{ a = 'a1', r = 'c1', b = 'b{0}' }}\n", board.len());
    let claim = "[[claim]]\narrivals = ['a']\n";
    holds(&board, &format!("{ports}{claim}can_force = ['r']\n{claim}cannot_force = ['r', 'b']"));
}

/// The board of a formula or a graph, which `explore` must be able to read.
fn reduced(source: &str) -> Picture {
    let folder = Folder::new();
    let path = folder.path("b.toml");
    explore(&["reduce", source, "--to", "dou-shou-qi", "-o", &path]).exits(0).prints("a slow way");
    Gadget::parse(&folder.read("b.toml"), path).unwrap();
    picture(&folder.read("b.toml"))
}

/// The vertices on a board, read from its picture alone: each with the corridors at its ports.
fn circuit(mut board: Picture) -> Vec<(&'static str, Vec<Option<usize>>)> {
    let mut vertices = Vec::new();
    for kind in ["crossing", "or", "fanout", "choice", "and", "variable", "target", "source"] {
        let text = match kind {
            "source" => "board = 'W'\nports = { a = 'a1' }".to_owned(),
            "crossing" => library(kind),
            _ => library(&format!("protected_{kind}")),
        };
        let (part, file) = (picture(&text), text.parse::<toml::Table>().unwrap());
        for (top, left) in occurrences(&board, &part) {
            let beyond = |square: &toml::Value| match coordinates(&part, square.as_str().unwrap()) {
                (0, column) => (top - 1, left + column),
                (row, column) if row + 1 == part.len() => (top + row + 1, left + column),
                (row, 0) => (top + row, left - 1),
                (row, column) => (top + row, left + column + 1),
            };
            let ports: Vec<_> = file["ports"].as_table().unwrap().values().map(beyond).collect();
            // A corridor may touch a gadget only at a port.
            for (row, column) in
                (0..part.len()).flat_map(|r| (0..part[0].len()).map(move |c| (r, c)))
            {
                let (y, x) = (top + row, left + column);
                let is_inside = |&(y, x): &(usize, usize)| {
                    (top..top + part.len()).contains(&y)
                        && (left..left + part[0].len()).contains(&x)
                };
                let touches = |at: &(usize, usize)| !is_inside(at) && !ports.contains(at);
                assert!(
                    part[row][column] == b'~' || !land_around(&board, (y, x)).iter().any(touches)
                );
            }
            board[top..][..part.len()]
                .iter_mut()
                .for_each(|rank| rank[left..][..part[0].len()].fill(b'~'));
            vertices.push((kind, ports));
        }
    }
    let corridor = |&start: &(usize, usize)| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(at) = pending.pop() {
            if board[at.0][at.1] != b'~' && seen.insert(at) {
                pending.extend(land_around(&board, at));
            }
        }
        seen.first().map(|(y, x)| y * board[0].len() + x)
    };
    vertices.iter().map(|(kind, ports)| (*kind, ports.iter().map(corridor).collect())).collect()
}

fn land_around(board: &Picture, (y, x): (usize, usize)) -> Vec<(usize, usize)> {
    let around = [(y + 1, x), (y.wrapping_sub(1), x), (y, x + 1), (y, x.wrapping_sub(1))];
    let is_land = |&(y, x): &(usize, usize)| {
        board.get(y).and_then(|rank| rank.get(x)).is_some_and(|&sign| sign != b'~')
    };
    around.into_iter().filter(is_land).collect()
}

/// Whether Red wins if each vertex does what its claims say. `taken` has the VARIABLEs that are his,
/// and those that are Black's.
fn red_wins(circuit: &[(&str, Vec<Option<usize>>)], taken: [u64; 2]) -> bool {
    let of_kind = |kind| (0..circuit.len()).filter(move |&vertex| circuit[vertex].0 == kind);
    let mut free = of_kind("variable").filter(|v| (taken[0] | taken[1]) >> v & 1 == 0).peekable();
    if free.peek().is_some() {
        return match taken[0].count_ones() == taken[1].count_ones() {
            true => free.any(|v| red_wins(circuit, [taken[0] | 1 << v, taken[1]])),
            false => free.all(|v| red_wins(circuit, [taken[0], taken[1] | 1 << v])),
        };
    }
    (0..1 << of_kind("choice").count()).any(|choices: usize| {
        let mut active = BTreeSet::new();
        for (vertex, (kind, ports)) in circuit.iter().enumerate().cycle().take(circuit.len().pow(2))
        {
            let is_active = |port: usize| active.contains(&ports[port]);
            let outputs = match *kind {
                "source" => &ports[..],
                "variable" if taken[0] >> vertex & 1 == 1 => &ports[..],
                "and" if is_active(0) && is_active(1) => &ports[2..],
                "or" if is_active(0) || is_active(1) => &ports[2..],
                "crossing" if is_active(0) && is_active(1) => &ports[2..],
                "crossing" if is_active(0) => &ports[2..3],
                "crossing" if is_active(1) => &ports[3..],
                "fanout" if is_active(0) => &ports[1..],
                "choice" if is_active(0) => {
                    let index = of_kind("choice").position(|other| other == vertex).unwrap();
                    &ports[1 + (choices >> index & 1)..][..1]
                }
                _ => &[],
            };
            active.extend(outputs.iter().copied());
        }
        of_kind("target").any(|target| active.contains(&circuit[target].1[0]))
    })
}

#[test]
fn boards_are_wired_as_their_formulas() {
    let (mut rng, folder, mut seen) = (Rng::with_seed(1), Folder::new(), BTreeSet::new());
    for _ in 0..60 {
        let mut literal = |variable: i32| [variable, -variable, 0][rng.usize(..5) / 2];
        let clauses = [(); 4].map(|()| [literal(1), literal(2)]);
        let clauses = &clauses[..rng.usize(1..=4)];
        let is_universal = rng.bool();
        let mut text = format!(
            "p cnf 2 {}\n{} 1 0\ne 2 0\n",
            clauses.len(),
            ["e", "a"][usize::from(is_universal)]
        );
        for clause in clauses {
            text.extend(clause.iter().filter(|&&it| it != 0).map(|it| format!("{it} ")));
            text += "0\n";
        }
        let satisfies = |x: i32, y: i32| clauses.iter().all(|it| it[0] == x || it[1] == y);
        let [a, b] = [1, -1].map(|x| satisfies(x, 2) || satisfies(x, -2));
        let truth = if is_universal { a && b } else { a || b };
        let circuit = circuit(reduced(&folder.write("f.qdimacs", &text)));
        assert_eq!(red_wins(&circuit, [0; 2]), truth, "{text}");
        if circuit.iter().any(|vertex| vertex.0 == "crossing") {
            seen.insert((is_universal, truth));
        }
    }
    assert_eq!(seen.len(), 4, "{seen:?}");
    assert!(red_wins(&circuit(reduced("gadgets/bounded_2cl/formula.toml")), [0; 2]));
}

/// A lion can leap to land that is not on the crossing's own board, so this one has land all round.
#[test]
fn no_lion_leaps_out_of_a_crossing() {
    let mut board = picture(&library("crossing"));
    for sign in [b'~', b'.'] {
        board.iter_mut().for_each(|rank| *rank = [&[sign], &rank[..], &[sign]].concat());
        let rim = vec![vec![sign; board[0].len()]];
        board = [&rim[..], &board, &rim].concat();
    }
    let keys = "player = 'black'\ncounted = ['lion', 'hound']\nports = { a = 'a1' }\n";
    holds(&board, &format!("{keys}[[claim]]\ncannot_force = ['a']"));
}

#[test]
fn large_boards_are_read_and_those_beyond_the_limit_are_refused() {
    let folder = Folder::new();
    let formula = |clauses: usize| {
        format!("p cnf 3 {clauses}\n{}", "1 -2 3 0\n-1 2 3 0\n".repeat(clauses / 2))
    };
    let board = reduced(&folder.write("f.cnf", formula(8)));
    assert!(board.len() * board[0].len() > 1 << 16);
    let (source, out) = (folder.write("g.cnf", formula(200)), folder.path("g.toml"));
    explore(&["reduce", &source, "--to", "dou-shou-qi", "-o", &out]).exits(3).complains("500,000");
    explore(&["reduce", "--to", "dou-shou-qi", "--verify", "1"]).exits(2).complains("too large");
}

#[test]
fn moves_are_played_on_the_last_squares_of_the_largest_board() {
    let (folder, water) = (Folder::new(), "~".repeat(696));
    let board = format!("{water}L~h.\n") + &format!("{water}~~~~\n").repeat(713);
    let file = folder.write("g.toml", format!("{HEAD}board = '''\n{board}'''"));
    explore(&["solve", &file]).exits(0).prints("zu714xzw714");
}

#[test]
fn a_verdict_by_diagrams_has_a_line_that_replays() {
    let gadget = "gadgets/dou_shou_qi/protected_fanout.toml";
    let json = explore(&[gadget, "--json"]).exits(0).json();
    let claim = &json["claims"][1];
    let mut command = vec!["replay", gadget, "--start", claim["start"].as_str().unwrap()];
    command.extend(claim["witness"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    assert!(command.contains(&"b21-out") && command.contains(&"h21-out"), "{command:?}");
    explore(&command).exits(0).prints("all legal");
}

#[test]
#[ignore = "takes twenty seconds and 2 GB"]
fn red_is_faster_than_the_slow_way_on_the_smallest_board() {
    let folder = Folder::new();
    let (source, board) = (folder.write("f.cnf", "p cnf 0 0\n"), folder.path("b.toml"));
    explore(&["reduce", &source, "--to", "dou-shou-qi", "-o", &board]).exits(0);
    explore(&["solve", &board]).exits(0).prints("): solvable");
}

/// The slow way is cut off, and a port takes the place of the target.
#[test]
#[ignore = "takes a second"]
fn small_circuits_let_a_wolf_through_exactly_if_white_wins() {
    for (clause, verb) in [("0", "cannot"), ("1 0", "can")] {
        let board = reduced(&Folder::new().write("f.cnf", format!("p cnf 1 1\n{clause}\n")));
        let from_den = board.into_iter().skip_while(|rank| !rank.contains(&b'@'));
        let below = from_den.skip(picture(&library("protected_target")).len());
        let board: Picture = below.take_while(|rank| !rank.contains(&b'*')).collect();
        let file = board[0].iter().position(|&sign| sign == b'.').unwrap();
        let port = format!("{}{}", char::from(b'a' + file as u8), board.len());
        let claim = format!("[[claim]]\nfirst = 'red'\n{verb}_force = ['out']");
        holds(&board, &format!("ports = {{ out = '{port}' }}\n{claim}"));
    }
}
