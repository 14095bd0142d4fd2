//! A search that is cut short says `unknown`, and a write that is cut short leaves nothing behind.

use std::process::{Command, Stdio};

use crate::support::{EXPLORE, Folder, explore, run};

#[test]
fn a_limit_gives_unknown_and_never_holds() {
    for engine in ["auto", "explicit", "compose", "symbolic"] {
        for limit in [["--max-states", "3"], ["--timeout", "0s"], ["--max-memory", "1kB"]] {
            let arguments =
                ["gadgets/ncl/red4_and_or.toml", "--json", "--engine", engine, limit[0], limit[1]];
            let report = explore(&arguments).exits(3).prints(limit[0]).json();
            assert!(report["starts"][0].get("diagram").is_none(), "{arguments:?}");
            for claim in &report["claims"].as_array().unwrap()[..2] {
                assert_eq!(claim["verdict"], "unknown", "{arguments:?}");
            }
        }
    }
}

#[test]
fn a_limit_stops_a_search_of_billions() {
    for limit in [["--max-states", "1e6"], ["--timeout", "200ms"], ["--max-memory", "40MB"]] {
        let arguments = [
            "gadgets/ncl/crossover_and_or.toml",
            "--count",
            "--engine",
            "explicit",
            limit[0],
            limit[1],
        ];
        explore(&arguments).exits(3).prints("unknown");
    }
}

#[test]
fn the_limit_on_states_is_exact() {
    let within = |most| {
        explore(&[
            "gadgets/half_crossover.toml",
            "--count",
            "--engine",
            "explicit",
            "--max-states",
            most,
        ])
    };
    within("1232").exits(0);
    within("1231").exits(3);
}

#[test]
fn an_incomplete_report_replaces_no_file() {
    let folder = Folder::new();
    let old = folder.write("half_crossover.svg", "old");
    explore(&["gadgets/half_crossover.toml", "--max-states", "3", "-o", &old])
        .exits(3)
        .complains("was not written");
    explore(&[
        "report",
        "gadgets/half_crossover.toml",
        "--max-states",
        "3",
        "--out",
        &folder.path(""),
    ])
    .exits(3);
    assert_eq!(folder.read("half_crossover.svg"), "old");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

/// A limit on the size of files makes a write fail part of the way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_keeps_the_old_file() {
    let folder = Folder::new();
    let old = folder.write("picture.svg", "old");
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" gadgets/half_crossover.toml -o \"$1\"";
    run(Command::new("sh").args(["-c", script, EXPLORE, &old])).exits(2).complains("cannot write");
    assert_eq!(folder.read("picture.svg"), "old");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn an_interrupted_report_leaves_only_whole_files() {
    let files =
        ["gadgets/half_crossover.toml", "gadgets/crossover.toml", "gadgets/crossover_degree4.toml"];
    for written in 1..6 {
        let folder = Folder::new();
        let mut command = Command::new(EXPLORE);
        command.arg("report").args(files).args(["--out", &folder.path("")]).stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        let entries = || std::fs::read_dir(folder.path("")).unwrap();
        while entries().count() < written && child.try_wait().unwrap().is_none() {}
        Command::new("sh")
            .args(["-c", &format!("kill -INT {} 2>&-", child.id())])
            .status()
            .unwrap();
        child.wait().unwrap();
        assert!(entries().count() > 0);
        for name in entries().map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
            assert_eq!(
                Some(folder.read(&name)),
                std::fs::read_to_string(format!("reports/{name}")).ok(),
                "{name}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(EXPLORE);
    let ran =
        run(command.args(["gadgets/half_crossover.toml", "--engine", "explicit"]).stdout(writer));
    assert_eq!(ran.exits(0).stderr, "");
}
