//! Pages, LaTeX, CSV and the index of the reports. `tests/browser` plays the pages in Chromium.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, explore, run};

const HALF_CROSSOVER: &str = "gadgets/half_crossover.toml";
const BARE_WIRE: &str = "gadgets/tantrix/three_wire_bare.toml";

/// What `explore ARGUMENTS -o NAME` writes.
fn written(folder: &Folder, name: &str, arguments: &[&str]) -> String {
    explore(&[arguments, &["-o", &folder.path(name)]].concat()).exits(0);
    folder.read(name)
}

fn film(page: &str) -> Value {
    let (_, rest) = page.split_once("type=\"application/json\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// A wire of this name, whose first port has the name `port`.
fn wire(folder: &Folder, name: &str, port: &str) -> String {
    let [name, port] = [name, port].map(Value::from);
    let text = format!(
        "format = 1\ngame = 'ncl'\nname = {name}\nports = [{port}, 'b']\n[edges]\n\
         {port} = {{ ends = ['v'], weight = 1 }}\nb = {{ ends = ['v'], weight = 1 }}\n\
         [start]\nfirst = {{ {port} = 'in', b = 'out' }}"
    );
    folder.write("wire.toml", text)
}

#[test]
fn a_guarded_system_is_shipped_and_not_recorded() {
    let folder = Folder::new();
    let shipped = "crossover rush_hour/and token_sliding/or ncl_unbounded/protected_or motion/door";
    for name in shipped.split(' ') {
        let film = film(&written(&folder, "page.html", &[name]));
        let count = |key: &str| film[key].as_array().unwrap().len();
        assert_eq!([count("systems"), count("frames")], [1, 0], "{name}");
    }
}

#[test]
fn a_small_game_that_is_recorded_has_every_state_and_move() {
    let (folder, gadget) = (Folder::new(), "gadgets/klondike/choice.toml");
    let film = film(&written(&folder, "page.html", &[gadget]));
    let frames = film["frames"].as_array().unwrap();
    let moves = frames.iter().flat_map(|frame| frame.as_array().unwrap()[2..].chunks(2));
    let counts = &explore(&[gadget, "--count", "--json"]).json()["starts"][0];
    assert_eq!(counts["states"], frames.len());
    assert_eq!(counts["transitions"], moves.filter(|step| step[1] != -1).count());
}

#[test]
fn a_page_links_to_the_index_if_there_is_one() {
    let folder = Folder::new();
    let file = folder.write("in/inner/and.toml", fs::read("gadgets/ncl/and.toml").unwrap());
    explore(&["report", &file, "--out", &folder.path("alone")]).exits(0);
    assert!(!folder.read("alone/and.html").contains("index.html"));
    explore(&["report", &folder.path("in"), "--out", &folder.path("all")]).exits(0);
    assert!(folder.read("all/inner/and.html").contains("href=\"../index.html\""));
}

#[test]
fn a_page_is_the_same_at_any_number_of_threads() {
    let folder = Folder::new();
    for gadget in ["crossover", "dou_shou_qi/fanout"] {
        let page = |threads| written(&folder, "page.html", &[gadget, "--threads", threads]);
        assert!(page("1") == page("3"), "{gadget}");
    }
}

#[test]
fn a_limit_leaves_no_page_or_table() {
    let folder = Folder::new();
    for name in ["a.html", "a.csv", "a.tex"] {
        explore(&[HALF_CROSSOVER, "--max-states", "5", "-o", &folder.path(name)]).exits(3);
        assert!(!fs::exists(folder.path(name)).unwrap());
    }
}

#[test]
fn csv_has_the_diagram_or_the_table_and_no_formula() {
    let folder = Folder::new();
    assert_eq!(
        written(&folder, "a.csv", &[&wire(&folder, "wire", "=a,\"")]),
        "start,node,\"'=a,\"\"\",b,\"after =a,\"\"\",after b\n\
         first,0,in,out,,1\nfirst,1,in,in,2,0\nfirst,2,out,in,1,\n"
    );
    let rows = explore(&[BARE_WIRE, "--json"]).json()["profiles"].clone();
    let counts = rows.as_array().unwrap().iter().map(|row| row["solutions"].to_string());
    let table = written(&folder, "b.csv", &[BARE_WIRE]);
    assert!(table.lines().skip(1).map(|line| line.rsplit(',').next().unwrap()).eq(counts));
}

#[test]
fn the_index_opens_with_what_fails_and_is_held_current() {
    let folder = Folder::new();
    let (gadgets, reports) = (folder.path("in"), folder.path("out"));
    let gadget = fs::read_to_string("gadgets/ncl/and.toml").unwrap();
    let wrong = "[[claim]]\nsays = 'c <b>stays'\nalways = 'c in'\nexpect = 'fails'";
    let file = folder.write("in/a #1.toml", format!("{gadget}\n{wrong}"));
    explore(&["report", &gadgets, "--out", &reports]).exits(0);
    for (name, says) in [("out/index.html", "c &lt;b&gt;stays"), ("out/index.md", r"c \<b\>stays")]
    {
        let index = folder.read(name);
        let marks = ["Statements that fail", says, "b a c", "a%20%231.gadget.svg", "needs both"];
        assert!(marks.map(|mark| index.find(mark).unwrap()).is_sorted(), "{index}");
    }
    explore(&["check", &gadgets, "--against", &reports]).exits(0);

    // A run over single files leaves the index alone.
    folder.write("out/index.md", "old");
    explore(&["report", &file, "--out", &reports]).exits(0);
    explore(&["check", &file, "--against", &reports]).exits(0);
    explore(&["check", &gadgets, "--against", &reports]).exits(1).prints("index.md");

    folder.write("in/index.toml", gadget);
    explore(&["report", &gadgets, "--out", &reports]).exits(2).complains("would replace the index");
}

/// The text of the one page that pdflatex makes of `name`.tex.
fn compiled(folder: &Folder, name: &str) -> String {
    let tool = |program, arguments: &[&str]| {
        run(Command::new(program).args(arguments).current_dir(folder.path(""))).exits(0).stdout
    };
    tool("pdflatex", &["-interaction=batchmode", "-halt-on-error", "-no-shell-escape", name]);
    let text = tool("pdftotext", &["-layout", &format!("{name}.pdf"), "-"]);
    assert_eq!(text.matches('\u{c}').count(), 1, "{text}");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn latex_compiles_by_itself_and_inside_a_paper() {
    let folder = Folder::new();
    for (name, arguments, expected) in [
        (
            "diagram",
            &[HALF_CROSSOVER, "--start", "straight"][..],
            "A red box is a dead end: another order turns more ports.",
        ),
        ("graph", &["gadgets/crossover.toml", "--view", "gadget"], "crossover: initial"),
        ("board", &[BARE_WIRE, "--view", "gadget"], "WIRE"),
        ("table", &[BARE_WIRE], "a b solutions"),
    ] {
        written(&folder, &format!("{name}.tex"), arguments);
        assert!(compiled(&folder, name).contains(expected), "{name}");
    }
    folder.write(
        "paper.tex",
        r"\documentclass{article}\usepackage{tikz,booktabs}\begin{document}
          \begin{figure}\resizebox{8cm}{!}{\input{diagram}}\end{figure} \input{table} The end.
          \end{document}",
    );
    let paper = compiled(&folder, "paper");
    assert!(["dead end", "solutions", "The end."].iter().all(|words| paper.contains(words)));
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn names_stay_text_in_latex() {
    let folder = Folder::new();
    let signs: String =
        (' '..='~').chain('¡'..='ž').chain('Α'..='ω').chain("♠←×≤‘…日😀\u{305}".chars()).collect();
    let file = wire(&folder, &format!(r"\input{{x}} 100% {signs}"), "$x_1^#&~");
    written(&folder, "names.tex", &[&file]);
    let text = compiled(&folder, "names");
    assert!(text.contains(r"\input{x} 100%") && text.contains("[U+65E5]"), "{text}");
}
