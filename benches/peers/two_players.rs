//! The gadgets of the games of two players, and a Dou Shou Qi position of millions of states.

use std::fs;

use serde_json::Value;

use crate::measure::{EXPLORE, head, median, row};

const FOUR_PIECES: &str = "format = 1\ngame = 'dou-shou-qi'\nboard = 'empty'\n\
    pieces = { a3 = 'red elephant', g1 = 'red lion', a7 = 'black rat', g9 = 'black tiger' }";

pub fn run() {
    head(&["`explore`", "time", "target"]);
    let folders = ["gadgets/bounded_2cl", "gadgets/dou_shou_qi"];
    let entries = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path().display().to_string());
    let timed = |path: String| (median(3, EXPLORE, &[&path]).seconds, path);
    let slowest = paths.map(timed).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let endgames = timed("gadgets/dou_shou_qi/two_pieces.toml".into());
    for (what, (seconds, path), target) in
        [("the slowest gadget", slowest, "2 s"), ("all endgames of two pieces", endgames, "1 s")]
    {
        row(&[format!("{what}, `{path}`"), format!("{seconds:.3} s"), target.into()]);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, FOUR_PIECES).unwrap();
    let path = file.path().to_str().unwrap();
    let commands = [
        ("four pieces, `--count`", [path, "--count", "--json"], "5 million a second"),
        ("four pieces, `solve`", ["solve", path, "--json"], ""),
    ];
    for (name, arguments, target) in commands {
        let measured = median(3, EXPLORE, &arguments);
        let answer: Value = serde_json::from_str(&measured.stdout).unwrap();
        let states =
            answer["states"].as_f64().or(answer["endgames"][0]["states"].as_f64()).unwrap();
        let (seconds, megabytes) = (measured.seconds, measured.megabytes);
        let rate = states / seconds / 1e6;
        let time = format!(
            "{states} positions in {seconds:.2} s and {megabytes:.0} MB: {rate:.1} million a second"
        );
        row(&[name.into(), time, target.into()]);
    }
}
