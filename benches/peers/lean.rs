//! The time that Lean takes to check an exported file. It needs `lean` on the PATH.

use std::fs;

use crate::measure::{EXPLORE, head, median, row};

/// Five wires of nine edges. Each has ten states, so together they have 100,000.
fn wires() -> String {
    let mut text = String::from("format = 1\ngame = 'ncl'\n");
    let ports = (0..5).map(|wire| format!("'a{wire}', 'b{wire}'"));
    text += &format!("ports = [{}]\n", Vec::from_iter(ports).join(", "));
    for wire in 0..5 {
        text += &format!("start.idle.a{wire} = 'in'\nstart.idle.b{wire} = 'out'\n");
        text += &format!("edges.a{wire} = {{ ends = ['v{wire}0'], weight = 2 }}\n");
        text += &format!("edges.b{wire} = {{ ends = ['v{wire}7'], weight = 2 }}\n");
        for at in 0..7 {
            let ends = format!("['v{wire}{at}', 'v{wire}{}']", at + 1);
            text += &format!("edges.e{wire}{at} = {{ ends = {ends}, weight = 2 }}\n");
        }
    }
    text + "[[claim]]\nalways = 'a0 in or b0 in'\n"
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let [wires_path, proof] =
        ["wires.toml", "proof.lean"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&wires_path, wires()).unwrap();
    head(&["gadget", "`lean`", "target"]);
    for (name, path, target) in [
        ("half-crossover", "gadgets/half_crossover.toml", "60 s"),
        ("crossover", "gadgets/crossover.toml", ""),
        ("100,000 states, one claim", wires_path.as_str(), "60 s"),
    ] {
        let explored = median(1, EXPLORE, &[path, "-o", &proof]);
        assert!(path != wires_path || explored.stdout.contains("100,000 states"));
        let measured = median(1, "lean", &["-j1", "-DwarningAsError=true", &proof]);
        let time = format!("{:.0} s, {:.0} MB", measured.seconds, measured.megabytes);
        row(&[name.into(), time, target.into()]);
    }
}
