//! What spilling, checkpoints and a second process cost, against the same search in memory.

use std::net::TcpListener;

use crate::explicit::{COUNT, member, scratch};
use crate::measure::{EXPLORE, Measured, head, median, row};

const TILES: usize = 36;

/// A seeded deal of four tiles of each kind into short rows.
fn mahjong() -> String {
    let mut tiles: Vec<_> = (0..TILES).map(|tile| format!("t{}", tile / 4)).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut tiles);
    let rows: Vec<_> = tiles.chunks(4).map(|row| row.join(" ")).collect();
    let path = scratch("mahjong.toml");
    std::fs::write(&path, format!("format = 1\ngame = 'mahjong'\nsections = {rows:?}")).unwrap();
    path.display().to_string()
}

/// The number in `N bytes)` after `what` on standard error.
fn bytes(measured: &Measured, what: &str) -> f64 {
    let line = measured.stderr.lines().find_map(|line| line.split_once(what));
    line.map_or(0.0, |(_, rest)| rest.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap())
}

/// Two processes of one thread each, on loopback.
fn in_two(arguments: &[&str]) -> [Measured; 2] {
    let ports = [0; 2].map(|_| TcpListener::bind("127.0.0.1:0").unwrap());
    let hosts = scratch("hosts");
    std::fs::write(&hosts, ports.map(|port| format!("{}\n", port.local_addr().unwrap())).concat())
        .unwrap();
    let flags = ["--threads", "1", "--hosts", hosts.to_str().unwrap(), "--process"];
    std::thread::scope(|scope| {
        let start = |index| {
            scope.spawn(move || median(1, EXPLORE, &[arguments, &flags, &[index]].concat()))
        };
        ["0", "1"].map(start).map(|process| process.join().unwrap())
    })
}

pub fn run() {
    head(&[
        "search",
        "states",
        "in memory",
        "`--spill`, a tenth of that",
        "`--checkpoint`",
        "two processes",
    ]);
    let [spill, saved] = ["spill", "saved"].map(|name| scratch(name).display().to_string());
    let searches = [
        ("bounded graph", member(true, 8, 0)),
        ("unbounded graph", member(false, 8, 0)),
        ("Mahjong", mahjong()),
    ];
    for (name, path) in searches {
        let count = [&[&*path], &COUNT[..]].concat();
        let with = |runs, flags: &[&str]| {
            median(runs, EXPLORE, &[&count, flags, &["--threads", "2"]].concat())
        };
        let plain = with(3, &[]);
        let states = crate::explicit::states(plain.stdout.as_bytes()).expect("a count") as f64;
        let cell = |measured: &Measured, bytes: f64| {
            assert_eq!(measured.stdout, plain.stdout);
            let (ratio, megabytes) = (measured.seconds / plain.seconds, measured.megabytes);
            let each = (bytes > 0.0).then(|| format!(", {:.2} B a state", bytes / states));
            format!("{ratio:.1}×, {megabytes:.0} MB{}", each.unwrap_or_default())
        };
        let tenth = format!("{:.1}MiB", plain.megabytes / 10.0);
        let spilled = with(3, &["--spill", &spill, "--max-memory", &tenth]);
        let saving = with(1, &["--checkpoint", &saved]);
        std::fs::remove_file(&saved).unwrap();
        let shared = cfg!(feature = "cluster").then(|| {
            let [first, second] = in_two(&count);
            cell(&first, bytes(&first, "sent to") + bytes(&second, "sent to"))
        });
        row(&[
            name.into(),
            states.to_string(),
            format!("{:.2} s, {:.0} MB", plain.seconds, plain.megabytes),
            cell(&spilled, bytes(&spilled, "spilled to")),
            cell(&saving, 0.0),
            shared.unwrap_or("needs `--features cluster`".into()),
        ]);
    }
}
