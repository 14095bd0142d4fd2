//! Rule files against `specialists.cpp`, which has a search written by hand for each of three games.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::explicit::{scratch, states};
use crate::measure::{EXPLORE, files, head, median, row, slowest};

const SPECIALISTS: &str = "benches/inputs/specialists.cpp";

/// The game, the board, and its number of positions.
const BOARDS: [(&str, &str, u64); 3] = [
    ("sokoban", "warehouse.xsb", 12_764_756),
    ("rush-hour", "traffic.txt", 5_681_699),
    ("pegs", "english.txt", 187_636_299),
];

/// The folders of the library whose games are rule files.
const FOLDERS: [&str; 3] = ["rush_hour", "sliding_blocks", "token_sliding"];

/// The path of a file that has the bare board at `path` as a gadget.
fn gadget(game: &str, path: &str) -> String {
    if path.ends_with(".xsb") {
        return path.to_owned();
    }
    let (board, file) = (fs::read_to_string(path).unwrap(), scratch(&format!("{game}.toml")));
    fs::write(&file, format!("format = 1\ngame = '{game}'\nboard = '''\n{board}'''\n")).unwrap();
    file.display().to_string()
}

/// Compiles the peer, and returns its program.
pub fn specialists() -> PathBuf {
    let peer = scratch("specialists");
    let mut compile = Command::new("g++");
    compile.args(["-O3", "-march=native", SPECIALISTS, "-o"]).arg(&peer);
    assert!(compile.status().is_ok_and(|status| status.success()), "this benchmark needs g++");
    peer
}

pub const HEADINGS: [&str; 6] =
    ["game", "positions", "`explore`", "one thread", "specialist", "its memory"];

/// Prints a row for the board, and returns the number of positions, on which all runs must agree.
pub fn against_specialist(peer: &Path, game: &str, board: &str) -> u64 {
    let (gadget, theirs) = (gadget(game, board), median(1, peer, &[game, board]));
    let positions = theirs.stdout.trim().parse().unwrap();
    let runs = if theirs.seconds < 5.0 { 3 } else { 1 };
    let theirs = if runs == 1 { theirs } else { median(runs, peer, &[game, board]) };
    let [ours, alone] = ["2", "1"].map(|threads| {
        let measured = median(runs, EXPLORE, &[&gadget, "--count", "--json", "--threads", threads]);
        assert_eq!(states(measured.stdout.as_bytes()), Some(positions), "{game}");
        measured
    });
    row(&[
        format!("`{game}`"),
        positions.to_string(),
        format!("{:.3} s, {:.0} MB", ours.seconds, ours.megabytes),
        format!("{:.2}×", alone.seconds / ours.seconds),
        format!("{:.1}× ({:.3} s)", theirs.seconds / ours.seconds, theirs.seconds),
        format!("{:.1}× ({:.0} MB)", theirs.megabytes / ours.megabytes, theirs.megabytes),
    ]);
    positions
}

pub fn run() {
    let peer = specialists();
    head(&HEADINGS);
    for (game, board, positions) in BOARDS {
        let board = format!("benches/inputs/boards/{board}");
        assert_eq!(against_specialist(&peer, game, &board), positions, "{game}");
    }
    println!();
    head(&["set", "slowest", "time", "target"]);
    let library = FOLDERS.iter().flat_map(|folder| files(&format!("gadgets/{folder}"), "toml"));
    let library = library.filter(|path| !path.ends_with("kit.toml"));
    slowest("gadgets of rule files", library.collect(), &[], "1 s");
    slowest("Push-1 crossover", vec!["benches/inputs/push_1_crossover.toml".into()], &[], "10 s");
}
