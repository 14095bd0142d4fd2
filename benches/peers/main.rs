//! Times `explore` against other programs in the same run. `docs/benchmarks.md` has the method.
//!
//! `cargo bench` runs every suite, and `cargo bench -- NAME...` those named.

mod certify;
mod explicit;
mod families;
mod graph;
mod large;
mod lean;
mod limits;
mod measure;
mod motion;
mod one_player;
mod pages;
mod pencil;
mod reduce;
mod release;
mod rules;
mod small;
mod stateright;
mod synthesis;
mod tables;
mod two_players;

const SUITES: &[(&str, fn())] = &[
    ("small", small::run),
    ("synthesis", synthesis::run),
    ("networks", synthesis::networks),
    ("tables", tables::run),
    ("rummikub", tables::rummikub),
    ("counting", tables::counting),
    ("one-player", one_player::library),
    ("mahjong", one_player::mahjong),
    ("klondike", one_player::klondike),
    ("motion", motion::run),
    ("rules", rules::run),
    ("families", families::run),
    ("pencil", pencil::run),
    ("pages", pages::run),
    ("reduce", reduce::run),
    ("crossover", explicit::crossover),
    ("bounded", explicit::bounded),
    ("unbounded", explicit::unbounded),
    ("release", release::run),
    ("release-games", release::games),
    ("processors", explicit::processors),
    ("large", large::run),
    ("certify", certify::run),
    ("limits", limits::run),
    ("lean", lean::run),
    ("two-players", two_players::library),
    ("dou-shou-qi", two_players::dou_shou_qi),
];

fn main() {
    if let [flag, path] = &std::env::args().skip(1).collect::<Vec<_>>()[..]
        && flag == stateright::FLAG
    {
        return stateright::count(path);
    }
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(word) = wanted.iter().find(|word| SUITES.iter().all(|(name, _)| name != word)) {
        let names: Vec<_> = SUITES.iter().map(|(name, _)| *name).collect();
        eprintln!("there is no suite `{word}`; there are {}", names.join(", "));
        std::process::exit(2);
    }
    for (name, run) in SUITES {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}
