//! The examples of the README and of `docs/` run as they are printed.
//!
//! In a `console` block, each line that begins with `$ explore` is run, in a copy of the project's
//! gadgets. The lines after it must appear in its output, in order; `...` stands for any lines. It
//! must exit with 0, unless it ends in `# exit N`. A block whose first line is `# FILE.toml`, or
//! `c FILE.cnf`, is saved under that name first.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{EXPLORE, Folder, files_below, run};

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files_below("docs").into_iter().chain(["README.md".into()]);
    let paths = paths.filter(|path| path.extension().is_some_and(|end| end == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Runs one command of a block, and holds its output against the lines printed under it.
fn follow(example: &str, folder: &Folder) {
    let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
    let (command, code) = line.split_once("# exit ").unwrap_or((line, "0"));
    let arguments =
        command.strip_prefix("explore ").unwrap_or_else(|| panic!("not explore: {line}"));
    let script = format!("\"$0\" {arguments} 2>&1");
    let ran = run(Command::new("sh").args(["-c", &script, EXPLORE]).current_dir(folder.path("")));
    let ran = ran.exits(code.trim().parse().unwrap());
    let mut printed = ran.stdout.lines().map(str::trim_end);
    for wanted in
        expected.lines().map(str::trim_end).filter(|line| !matches!(line.trim(), "" | "..."))
    {
        assert!(printed.any(|line| line == wanted), "`{line}` lacks\n{wanted}\nin\n{}", ran.stdout);
    }
}

#[test]
fn examples_run_as_printed() {
    let mut examples = 0;
    for (_, text) in pages().into_iter().filter(|(_, text)| text.contains("```console")) {
        let folder = Folder::new();
        for path in files_below("gadgets") {
            folder.write(path.to_str().unwrap(), fs::read(&path).unwrap());
        }
        let is_stars = text.contains("](../examples/stars)");
        if is_stars {
            for path in files_below("examples/stars") {
                let (name, text) = (path.file_name().unwrap(), fs::read_to_string(&path).unwrap());
                folder.write(name.to_str().unwrap(), text);
            }
        }
        for block in text.split("```").skip(1).step_by(2) {
            let (language, body) = block.split_once('\n').unwrap();
            let name = body
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("# ").or(line.strip_prefix("c ")));
            if let Some(name) = name
                .filter(|name| [".toml", ".cnf", ".qdimacs"].iter().any(|end| name.ends_with(end)))
            {
                if is_stars {
                    let shown = body.strip_prefix(&format!("# {name}\n")).unwrap_or(body);
                    assert_eq!(folder.read(name), shown);
                }
                folder.write(name, body);
            } else if language == "console" {
                for example in format!("\n{body}").split("\n$ ").skip(1) {
                    follow(example, &folder);
                    examples += 1;
                }
            }
        }
    }
    assert!(examples > 0);
}

#[test]
fn links_lead_to_files() {
    // The package archive, whose manifest is renamed so, leaves `reports/` out.
    let is_left_out =
        |link: &str| link.contains("reports/") && Path::new("Cargo.toml.orig").exists();
    for (page, text) in pages() {
        let prose: String = text.split("```").step_by(2).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            let target = page.parent().unwrap().join(link);
            assert!(
                link.is_empty() || link.contains("://") || target.exists() || is_left_out(link),
                "{page:?} links to {link}"
            );
        }
    }
}

#[test]
fn the_picture_of_the_readme_is_current() {
    let folder = Folder::new();
    let arguments =
        ["gadgets/half_crossover.toml", "--start", "straight", "-o", &folder.path("now.svg")];
    crate::support::explore(&arguments).exits(0);
    assert_eq!(folder.read("now.svg"), fs::read_to_string("docs/ports.svg").unwrap());
}
