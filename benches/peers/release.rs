//! This build beside an earlier one, whose program the variable `EXPLORE_EARLIER` names.

use std::ffi::OsString;
use std::fs;

use serde_json::Value;

use crate::explicit::{FLAT, member, scratch};
use crate::measure::{EXPLORE, head, median, once, row};
use crate::one_player::pyramid;
use crate::two_players::FOUR_PIECES;

const AND_OR: &str = "benches/inputs/crossover_and_or.toml";
/// The two programs take turns, so that a change in the machine's speed meets both.
const TURNS: usize = 15;

/// No filling meets its claim, so all are tried.
const SKETCH: &str = "format = 1\ngame = 'mahjong'\ninputs = ['a']\noutputs = ['b', 'c']\n\
    sections = ['* * a * * b * c * * *']\n[[claim]]\nbehaves_as = 'ncl/choice'";

fn earlier() -> Option<OsString> {
    let earlier = std::env::var_os("EXPLORE_EARLIER");
    if earlier.is_none() {
        println!("Left out: set EXPLORE_EARLIER to the `explore` of an earlier release.");
    }
    earlier
}

/// A path of blue edges from the port `a` to the port `b`, and the `others`, each of which points at
/// its second end at first.
fn wide_graph(game: &str, length: usize, others: impl Iterator<Item = [usize; 2]>) -> String {
    let path = (0..length).map(|at| [at, at + 1]);
    let (mut edges, mut start) = (String::new(), String::new());
    for (edge, [from, to]) in path.chain(others).enumerate() {
        edges += &format!("e{edge} = {{ ends = ['v{from}', 'v{to}'], weight = 2 }}\n");
        start += &format!("e{edge} = 'v{}'\n", if edge < length { from } else { to });
    }
    format!(
        "format = 1\ngame = '{game}'\nports = ['a', 'b']\n[edges]\na = {{ ends = ['v0'], weight = 2 }}\n\
         b = {{ ends = ['v{length}'], weight = 2 }}\n{edges}[start.s]\na = 'out'\nb = 'in'\n{start}"
    )
}

/// The built-in games, wide graphs and sketches. The two programs must print the same JSON, as far as
/// the earlier one's keys go.
pub fn games() {
    let Some(earlier) = earlier() else { return };
    let wire = |length| wide_graph("bounded-ncl", length, std::iter::empty());
    let cubic = |half: usize| wide_graph("ncl", 2 * half, (0..half).map(|at| [at, at + half]));
    let cases: [(&str, String, &str); 9] = [
        ("Mahjong pyramid, counted", pyramid().0, "--count"),
        ("Dou Shou Qi, four pieces, counted", FOUR_PIECES.into(), "--count"),
        ("the same, solved", FOUR_PIECES.into(), "solve"),
        ("a sketch of 65,536 fillings", SKETCH.into(), "synth"),
        ("bounded wire of 2,000 edges", wire(2_000), ""),
        ("of 4,000", wire(4_000), ""),
        ("of 8,000", wire(8_000), ""),
        ("2,000 vertices, up to 1,000 states", cubic(1_000), "--count --max-states 1000"),
        ("4,000 vertices", cubic(2_000), "--count --max-states 1000"),
    ];
    head(&["question", "now", "earlier", "times as fast", "share of the memory"]);
    for (name, text, words) in cases {
        let file = scratch("game.toml").display().to_string();
        fs::write(&file, text).unwrap();
        // The first release's `synth` has no JSON, and its exit code says whether it found a gadget.
        let json = (words != "synth").then_some("--json");
        let arguments = Vec::from_iter(words.split_whitespace().chain([&*file]).chain(json));
        let [(now, code), (before, expected)] =
            [once(EXPLORE, &arguments), once(&earlier, &arguments)];
        assert_eq!(code, expected, "{name}");
        if json.is_some() {
            let [ours, theirs] =
                [&now, &before].map(|run| serde_json::from_str::<Value>(&run.stdout).unwrap());
            for (key, value) in theirs.as_object().unwrap() {
                assert_eq!(ours[key], *value, "{name}: {key}");
            }
        }
        let [ours, theirs] =
            [&now, &before].map(|run| format!("{:.2} s, {:.0} MB", run.seconds, run.megabytes));
        let (speed, memory) = (before.seconds / now.seconds, now.megabytes / before.megabytes);
        row(&[name.into(), ours, theirs, format!("{speed:.1}"), format!("{memory:.2}")]);
    }
}

pub fn run() {
    let Some(earlier) = earlier() else { return };
    let unbounded = member(false, 7, 0);
    let (explicit, symbolic) = (["--engine", "explicit"], ["--engine", "symbolic"]);
    let cases = [
        ("flat crossover, counted by the kernel", [&[FLAT, "--count"][..], &explicit].concat()),
        (
            "unbounded graph, counted by the kernel",
            [&[&unbounded, "--count"][..], &explicit].concat(),
        ),
        ("crossover, composed", vec!["gadgets/crossover.toml", "--engine", "compose"]),
        ("179 edges, composed", vec![AND_OR, "--engine", "compose"]),
        ("crossover, symbolic", [&["gadgets/crossover.toml"][..], &symbolic].concat()),
        ("179 edges, counted symbolically", [&[AND_OR, "--count"][..], &symbolic].concat()),
    ];
    head(&["question", "now", "earlier", "ratio"]);
    for (name, mut arguments) in cases {
        arguments.push("--json");
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..TURNS {
            let runs = [median(1, EXPLORE, &arguments), median(1, &earlier, &arguments)];
            let [ours, theirs] = runs
                .each_ref()
                .map(|run| serde_json::from_str::<Value>(&run.stdout).unwrap()["starts"].take());
            assert_eq!(ours, theirs, "{name}");
            times.iter_mut().zip(runs).for_each(|(times, run)| times.push(run.seconds));
        }
        let [now, before] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[TURNS / 2]
        });
        let [ours, theirs] = [now, before].map(|seconds| format!("{:.0} ms", 1000.0 * seconds));
        row(&[name.into(), ours, theirs, format!("{:.2}", now / before)]);
    }
}
