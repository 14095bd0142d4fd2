//! What helps with writing gadgets: starting files, the built-in library, the schema, `--watch` and JUnit.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{EXPLORE, Folder, Ran, explore, run};

/// Runs `explore` where there is no `gadgets/`.
fn inside(folder: &Folder, arguments: &[&str]) -> Ran {
    run(Command::new(EXPLORE).args(arguments).current_dir(folder.path("")))
}

/// The games, as the reader of files lists them.
fn games() -> Vec<String> {
    let help = explore(&["list", "???"]).exits(2).stderr;
    let games = help.split_once("expected").unwrap().1.split('`').skip(1).step_by(2);
    games.map(str::to_owned).collect()
}

#[test]
fn every_game_has_a_starting_file_whose_claims_hold() {
    let folder = Folder::new();
    assert!(games().len() > 3);
    for game in games() {
        folder.write("mine.toml", explore(&["new", &game]).exits(0).stdout);
        let report = inside(&folder, &["mine.toml", "--json"]).exits(0).json();
        assert_eq!(report["game"], game.as_str());
        assert_eq!(report["claims"][0]["verdict"], "holds");
    }
    explore(&["new", "chess"]).exits(2).complains("`bounded-ncl`");
}

/// `tests/browser` checks the other way round: that the schema accepts every gadget.
#[test]
fn the_readers_know_every_key_of_the_schema() {
    let (folder, schema) = (Folder::new(), explore(&["schema"]).exits(0).json());
    let definition = |name: &str| {
        let find = |name: &str| &schema["definitions"][name.rsplit('/').next().unwrap()];
        find(name)["$ref"].as_str().map_or(find(name), find)
    };
    let keys = |of: &serde_json::Value| -> Vec<String> {
        of["properties"].as_object().unwrap().keys().cloned().collect()
    };
    for game in games() {
        // The second alternative is for a board with agent ports, whose claims are those of `motion`.
        let items = &definition(&game)["properties"]["claim"]["items"];
        let claim =
            definition(items["$ref"].as_str().or(items["anyOf"][0]["$ref"].as_str()).unwrap());
        // Keys are checked in order, so the error is about the last one only if all others are known.
        let given = |keys: Vec<String>, but: &[&str]| -> String {
            let keys = keys.iter().map(String::as_str).filter(|key| !but.contains(key));
            keys.chain(["zzzz"]).map(|key| format!("{key} = 1\n")).collect()
        };
        let header =
            ["format", "game", "name", "source", "origin", "claim", "holes", "decoder", "labels"];
        let starter = explore(&["new", &game]).stdout;
        for text in [
            format!("format = 1\ngame = '{game}'\n{}", given(keys(definition(&game)), &header)),
            format!("{starter}[[claim]]\n{}", given(keys(claim), &[])),
        ] {
            explore(&[&folder.write("keys.toml", text)]).exits(2).complains("unknown key `zzzz`");
        }
    }
}

#[test]
fn built_in_gadgets_stand_for_files() {
    let folder = Folder::new();
    let list =
        inside(&folder, &["list"]).exits(0).prints("ncl/and bounded-ncl published AND").stdout;
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        assert!(std::fs::exists(format!("gadgets/{name}.toml")).unwrap(), "{name}");
    }
    // These name parts and partners beside, below and above themselves.
    for name in ["crossover", "ncl/red4", "mahjong/and"] {
        let from_file = explore(&[&format!("gadgets/{name}.toml"), "--json"]).stdout;
        assert_eq!(inside(&folder, &[name, "--json"]).exits(0).stdout, from_file);
    }
    inside(&folder, &["ncl/fanuot"]).exits(2).complains("built-in gadget `ncl/fanout`");

    let starter = explore(&["new", "bounded-ncl"]).stdout;
    folder.write("sub/typo.toml", starter.replace("ncl/and", "ncl/and.toml"));
    inside(&folder, &["sub/typo.toml"]).exits(2).complains("built-in gadget `ncl/and`");
    folder.write("mine.toml", starter);
    inside(&folder, &["mine.toml"]).exits(0);
    folder.write("ncl/and", std::fs::read("gadgets/ncl/or.toml").unwrap());
    inside(&folder, &["mine.toml"]).exits(1).prints("FAILS: It is an AND");
}

#[test]
fn watch_follows_a_named_file_through_a_mistake() {
    let folder = Folder::new();
    let starter = explore(&["new", "bounded-ncl"]).stdout;
    folder.write("mine.toml", starter.replace("ncl/and", "other.toml"));
    folder.write("other.toml", &starter);
    let (reader, writer) = std::io::pipe().unwrap();
    let mut child = Command::new(EXPLORE)
        .args(["check", &folder.path("mine.toml"), "--watch"])
        .stdin(Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let says = |text: &str| {
        let mut lines = std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok());
        lines.any(|line| line.contains(text))
    };
    let mut seen = vec![says("2 claims: 2 hold")];
    folder.write("other.toml", "format = ");
    seen.push(says("error"));
    folder.write("other.toml", std::fs::read("gadgets/ncl/or.toml").unwrap());
    seen.push(says("FAILS: It is an AND"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(seen, [true; 3]);
}

#[test]
fn junit_passes_only_what_is_as_expected() {
    let folder = Folder::new();
    let starter = explore(&["new", "bounded-ncl"]).stdout;
    folder.write("in/a.toml", starter.replace("ncl/and", "ncl/or").replace("It is", "<&\\u0001>"));
    folder.write("in/b.toml", "format = ");
    let outcomes = |arguments: &[&str], code| {
        inside(&folder, &[&["check", "--junit", "out.xml"], arguments].concat()).exits(code);
        let text = folder.read("out.xml");
        let document = roxmltree::Document::parse(&text).unwrap();
        let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
        let faults =
            cases.map(|case| case.first_element_child().map_or("passed", |f| f.tag_name().name()));
        let counts = ["tests", "failures", "errors"]
            .map(|key| document.root_element().attribute(key).unwrap());
        format!("{} / {}", faults.collect::<Vec<_>>().join(" "), counts.join(" "))
    };
    assert_eq!(outcomes(&["in"], 2), "passed failure error / 3 1 1");
    assert_eq!(outcomes(&["in/a.toml", "--max-states", "1"], 3), "error error error / 3 0 3");
    assert!(outcomes(&["ncl/and", "--against", "in"], 1).starts_with("passed passed failure"));
}

#[test]
fn completions_and_the_man_page_know_the_commands() {
    let folder = Folder::new();
    let script = folder.write("explore.bash", explore(&["completions", "bash"]).exits(0).stdout);
    let ask = "source \"$0\"; COMP_WORDS=(explore check --ju); COMP_CWORD=2; \
               _explore explore --ju check; echo \"${COMPREPLY[@]}\"";
    assert_eq!(run(Command::new("bash").args(["-c", ask, &script])).stdout, "--junit\n");
    explore(&["man"]).exits(0).prints(".TH explore 1").prints("EXPLORE CHECK").prints(r"\-\-junit");
}
