//! `explore synth --like`.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{EXPLORE, Folder, Ran, explore, run};

const WIRES: &str = "gadgets/ncl/crossing_wires.toml";
const CROSSING: [&str; 5] = ["synth", "--like", WIRES, "--start", "initial"];

fn like(file: &str, flags: &[&str]) -> Ran {
    explore(&[&["synth", "--like", file], flags].concat())
}

fn crossing(flags: &[&str]) -> Ran {
    explore(&[&CROSSING, flags].concat())
}

#[test]
fn full_crossing_needs_a_crossing() {
    let folder = Folder::new();
    let found = folder.path("new/crossing.toml");
    crossing(&["--up-to", "6", "--planar", "-o", &found]).exits(1).prints("at most 6 vertices");
    assert!(!fs::exists(&found).unwrap());
    crossing(&["--up-to", "6", "-o", &found]).exits(0).prints("has 4 vertices");
    let claims = "[[claim]]\nfull_crossing = [['A', 'B'], ['C', 'D']]\n\
                  [[claim]]\nplanar = true\nexpect = 'fails'\n\
                  [[claim]]\ncounts = { initial_states = 1 }\n";
    folder.write("new/crossing.toml", folder.read("new/crossing.toml") + claims);
    explore(&["check", &found]).exits(0).prints("5 claims: 4 hold, 1 fails as expected");
}

#[test]
fn the_half_crossover_is_a_smallest_stand_in_at_any_number_of_threads() {
    let search = |threads| {
        let flags = ["--up-to", "30", "--planar", "--threads", threads];
        like("gadgets/ncl/red4_unbounded.toml", &flags).exits(0).prints("has 8 vertices").stdout
    };
    assert_eq!(search("1"), search("5"));
}

#[test]
fn one_graph_serves_all_starts_with_the_kinds_allowed() {
    let folder = Folder::new();
    let found = folder.path("found.toml");
    let flags = ["--up-to", "2", "--vertices", "OR,Red4", "-o", &found];
    like("gadgets/ncl/red4.toml", &flags).exits(0).prints("has 1 vertex");
    explore(&["compare", "gadgets/ncl/red4.toml", &found]).exits(0).prints("start straight");
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let text = r#"
        format = 1
        name = "a \"wire\"\n[x]"
        game = "ncl"
        ports = ["e1", "ü \"\\.b"]
        [edges]
        e1 = { ends = ["v"], weight = 1 }
        "ü \"\\.b" = { ends = ["v"], weight = 1 }"#;
    let (model, found) = (folder.write("in put/wire.toml", text), folder.path("out/found.toml"));
    like(&model, &["--up-to", "2", "-o", &found]).exits(0);
    assert!(folder.read("out/found.toml").contains(r#"behaves_as = "../in put/wire.toml""#));
    explore(&["check", &found]).exits(0);
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new();
    let closed = "format = 1\ngame = 'ncl'\n[edges]\ne = { ends = ['v', 'v'], weight = 2 }";
    like(&folder.write("closed.toml", closed), &["--up-to", "2"]).exits(2).complains("no port");
    like(WIRES, &[]).exits(2).complains("--up-to");
    like(WIRES, &["--up-to", "0"]).exits(2).complains("--up-to");
    like(WIRES, &["--up-to", "2", "--start", "idel"]).exits(2).complains("did you mean `idle`");
    crossing(&["--up-to", "2", "--vertices", "and,choise"]).exits(2).complains("`choice`");
    let copy = folder.write("copy.toml", fs::read(WIRES).unwrap());
    like(&copy, &["--up-to", "4", "-o", &copy]).exits(2).complains("both the input and -o");
    crossing(&["--up-to", "4", "--checkpoint", &copy]).exits(2).complains("not a checkpoint");
    assert_eq!(fs::read(copy).unwrap(), fs::read(WIRES).unwrap());
}

#[test]
fn a_search_that_is_cut_short_says_unknown() {
    let ran = crossing(&["--up-to", "14", "--planar", "--timeout", "200ms"]);
    assert!(!ran.exits(3).prints("unknown:").stdout.contains("none:"));
}

#[test]
fn a_search_that_is_killed_again_and_again_gives_the_same_bytes() {
    let folder = Folder::new();
    let path = folder.path("saved");
    let search = ["--up-to", "6", "--planar", "--vertices", "and,or,choice,wire,conversion"];
    let resumable = [&search[..], &["--checkpoint", &path, "--threads", "1"]].concat();
    for _ in 0..2 {
        let before = fs::read(&path).ok();
        let mut command = Command::new(EXPLORE);
        command.args(CROSSING).args(&resumable).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        while fs::read(&path).ok() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let resumed = crossing(&resumable).exits(1).complains("resuming at");
    assert_eq!(resumed.stdout, crossing(&search).stdout);
}

#[test]
fn a_checkpoint_serves_other_bounds_but_no_other_search() {
    let folder = Folder::new();
    let path = folder.path("saved");
    for most in ["2", "6", "3", "4"] {
        let resumed = crossing(&["--up-to", most, "--checkpoint", &path]);
        assert_eq!(resumed.stdout, crossing(&["--up-to", most]).stdout);
    }
    let saved = fs::read(&path).unwrap();
    let flags = ["--up-to", "4", "--checkpoint", &path];
    crossing(&[&flags[..], &["--planar"]].concat())
        .exits(2)
        .complains("--planar is `off`, not `on`");
    like(WIRES, &flags).exits(2).complains("its gadget or start differs");
    // With no room for a single byte, every write to a file fails as it does on a full disk.
    let mut full = Command::new("sh");
    full.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh", EXPLORE]);
    run(full.args(CROSSING).args(flags)).exits(2).complains("the last checkpoint is kept");
    assert_eq!(fs::read(&path).unwrap(), saved);
}

/// The output of a pipeline of nauty's programs.
fn nauty(folder: &Folder, pipeline: &str) -> String {
    let mut shell = Command::new("bash");
    run(shell.args(["-o", "pipefail", "-c", pipeline]).current_dir(folder.path(""))).exits(0).stdout
}

/// Every way to give the four ports to the free `ends` of a graph.
fn port_orders(ends: &[usize]) -> Vec<[usize; 4]> {
    let orders = (0..256).map(|code: usize| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    let orders = orders.filter(|order| (0..4).all(|end| order.contains(&end)));
    orders.map(|order| order.map(|end| ends[end])).collect()
}

/// A simple graph in nauty's graph6.
fn graph6(nodes: usize, edges: &[(usize, usize)]) -> String {
    let mut bytes = vec![0; (nodes * (nodes - 1) / 2).div_ceil(6)];
    for &(a, b) in edges {
        let bit = a.max(b) * (a.max(b) - 1) / 2 + a.min(b);
        bytes[bit / 6] |= 32 >> (bit % 6);
    }
    [nodes as u8].iter().chain(&bytes).map(|byte| char::from(byte + 63)).chain(['\n']).collect()
}

/// nauty lists the multigraphs. Here they get their ports and weights in every way, and nauty
/// then counts the classes, and the planar ones among them.
fn counts_by_nauty(size: usize) -> [String; 2] {
    let folder = Folder::new();
    let inner = (3 * size - 4) / 2;
    let listing = format!("nauty-geng -q -D3 {size} | nauty-multig -q -T -D3 -e{inner}");
    let mut graphs = String::new();
    for line in nauty(&folder, &listing).lines() {
        let numbers: Vec<usize> = line.split_whitespace().map(|n| n.parse().unwrap()).collect();
        let edges = numbers[2..].chunks(3).flat_map(|edge| vec![[edge[0], edge[1]]; edge[2]]);
        let edges: Vec<_> = edges.collect();
        let degree = |vertex| edges.iter().filter(|edge| edge.contains(&vertex)).count();
        let ends: Vec<_> = (0..size).flat_map(|vertex| vec![vertex; 3 - degree(vertex)]).collect();
        let mut reached = ends.clone();
        for edge in edges.iter().cycle().take(size * inner) {
            if reached.contains(&edge[0]) != reached.contains(&edge[1]) {
                reached.extend(edge);
            }
        }
        if !(0..size).all(|vertex| reached.contains(&vertex)) {
            continue;
        }
        // The nodes: the rim of a wheel, its hub, the vertices, and two for each edge: its middle,
        // and a leaf that hangs from the middle if the edge is blue.
        for ports in port_orders(&ends) {
            let all = (0..4).map(|port| [port, 5 + ports[port]]);
            let all: Vec<_> = all.chain(edges.iter().map(|edge| edge.map(|v| 5 + v))).collect();
            let at =
                |node| (0..all.len()).filter(|&e| all[e].contains(&node)).map(|e| 1 << e).sum();
            let incidence: Vec<u32> = (5..5 + size).map(at).collect();
            let is_and_or =
                |blue: &u32| incidence.iter().all(|at| (at & blue).count_ones() % 2 == 1);
            for blue in (0..1 << all.len()).filter(is_and_or) {
                let mut links: Vec<_> =
                    (0..4).flat_map(|rim| [(rim, 4), (rim, (rim + 1) % 4)]).collect();
                for (edge, &[a, b]) in all.iter().enumerate() {
                    let middle = 5 + size + 2 * edge;
                    links.extend([(a, middle), (b, middle)]);
                    links.extend((blue >> edge & 1 == 1).then_some((middle, middle + 1)));
                }
                graphs += &graph6(5 + size + 2 * all.len(), &links);
            }
        }
    }
    folder.write("all.g6", graphs);
    let colours = format!("abcde{}", "f".repeat(size));
    let classes = format!("nauty-labelg -q -f{colours} all.g6 | sort -u | tee classes.g6 | wc -l");
    [&*classes, "nauty-planarg -q classes.g6 | wc -l"]
        .map(|count| nauty(&folder, count).trim().into())
}

#[test]
#[ignore = "needs nauty"]
fn the_numbers_of_graphs_are_those_of_nauty() {
    let printed = [&[][..], &["--planar"]].map(|planar| {
        let flags = [&["--up-to", "8"], planar].concat();
        like("gadgets/ncl/red4.toml", &flags).exits(1).stdout.replace(',', "")
    });
    for size in [2, 4, 6, 8] {
        for (count, printed) in counts_by_nauty(size).iter().zip(&printed) {
            let line = format!(" {size} vertices: {count} graphs");
            assert!(printed.contains(&line), "no `{line}` in\n{printed}");
        }
    }
}
