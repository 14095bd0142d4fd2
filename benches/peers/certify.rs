//! Certifying against the explicit engine, on claims for which both keep every state and move.

use std::fs;

use crate::explicit::{member, scratch};
use crate::measure::{EXPLORE, head, median, row};

/// The path of a copy of a gadget file with this one claim.
fn with_claim(name: &str, path: &str, claim: &str) -> String {
    let (text, copy) = (fs::read_to_string(path).unwrap(), scratch(&format!("{name}.toml")));
    let gadget = text.split("[[claim]]").next().unwrap();
    fs::write(&copy, format!("{gadget}\n[[claim]]\n{claim}\n")).unwrap();
    copy.display().to_string()
}

pub fn run() {
    let back = "stays_reachable = { start = 'only' }";
    let gadgets = [
        ("unbounded graph", with_claim("unbounded", &member(false, 5, 0), back)),
        ("Rush Hour", "gadgets/rush_hour/half_or.toml".to_owned()),
        ("Dou Shou Qi", "gadgets/dou_shou_qi/or.toml".to_owned()),
    ];
    head(&["gadget", "search", "certifying", "target", "`verify`"]);
    for (name, path) in gadgets {
        let (proofs, flags) =
            (scratch(name).display().to_string(), ["--engine", "explicit", "--threads", "1"]);
        let time = |command: &[&str]| median(3, EXPLORE, &[command, &flags].concat());
        let (search, both) = (time(&["check", &path]), time(&["check", &path, "--certify"]));
        assert!(!both.stdout.contains("no certificate for so many"), "{}", both.stdout);
        median(1, EXPLORE, &["check", &path, "--proofs", &proofs]);
        let ratio = |seconds: f64| format!("{:.1}×", seconds / search.seconds);
        let (certifying, verify) =
            (both.seconds - search.seconds, time(&["verify", &proofs]).seconds);
        row(&[
            name.into(),
            format!("{:.3} s", search.seconds),
            ratio(certifying),
            "10×".into(),
            ratio(verify),
        ]);
    }
    let library = median(1, EXPLORE, &["check", "gadgets", "--certify"]);
    println!(
        "\nThe library in {:.0} s: {}",
        library.seconds,
        library.stdout.lines().last().unwrap()
    );
}
