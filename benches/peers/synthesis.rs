//! The search that confirms the theorem on the Full Crossing Property, against its ten minutes.

use std::process::Command;
use std::time::Instant;

use crate::measure::{EXPLORE, head, row};

const SEARCH: &str =
    "synth --like gadgets/ncl/crossing_wires.toml --start initial --planar --up-to 10";

pub fn run() {
    let began = Instant::now();
    let output = Command::new(EXPLORE).args(SEARCH.split(' ')).output().expect("explore runs");
    let seconds = began.elapsed().as_secs_f64();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("885,232 graphs ruled out\nnone:"), "{printed}");
    head(&["`explore`", "time", "target"]);
    row(&[format!("`{SEARCH}`"), format!("{seconds:.1} s"), "600 s".into()]);
}
