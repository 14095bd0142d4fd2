//! The files that `-o` writes.

use std::process::Command;

use crate::support::{Folder, explore, run};

const HALF: &str = "gadgets/half_crossover.toml";
const PORT: &str = "é\"<b>\\n&";

/// A wire whose every name could be taken for markup.
fn awkward(folder: &Folder) -> String {
    let text = format!(
        "format = 1\nname = '</svg> *\"x\" \\N'\ngame = 'bounded-ncl'\nports = ['{PORT}', 'tau']\n[edges]\n\
         '{PORT}' = {{ ends = ['<v>'], weight = 2 }}\ntau = {{ ends = ['<v>'], weight = 2 }}\n\
         [start]\n'a|\"b' = {{ '{PORT}' = 'out', tau = 'in' }}\n\
         [[claim]]\nsays = '<script> | `x`'\norders = ['{PORT}', 'tau']\n"
    );
    folder.write("awkward.toml", text)
}

fn svg_text(svg: &str) -> String {
    let document = roxmltree::Document::parse(svg).unwrap();
    document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let file = awkward(&folder);
    for view in ["ports", "states", "gadget"] {
        explore(&[&file, "--view", view, "-o", &folder.path("a.svg")]).exits(0).prints(PORT);
        let text = svg_text(&folder.read("a.svg"));
        assert!(text.contains(PORT) && text.contains("</svg> *\"x\" \\N"), "{text}");
    }
    let report =
        explore(&[&file, "--json", "-o", &folder.path("a.aut"), "-o", &folder.path("a.md")]).json();
    assert_eq!(report["starts"][0]["orders"][0][0], PORT);
    assert!(folder.read("a.md").contains(r"| \<script\> \| \`x\` | holds |"));
    let expected = "des (0,2,3)\n(0,\"_ue9__u22__u3c_b_u3e__u5c_n_u26_\",1)\n(1,\"_u74_au\",2)\n";
    assert_eq!(folder.read("a.aut"), expected);
}

#[test]
fn aldebaran_has_one_start_and_hides_inner_moves() {
    let folder = Folder::new();
    let path = folder.path("a.aut");
    explore(&[HALF, "-o", &path]).exits(2).complains("--start");
    explore(&[HALF, "--start", "straight", "-o", &path]).exits(0);
    assert!(folder.read("a.aut").starts_with("des (0,16,13)\n(0,\"b\",1)\n"));
    explore(&[HALF, "--start", "straight", "--view", "states", "-o", &path]).exits(0);
    let text = folder.read("a.aut");
    assert!(text.starts_with("des (0,3732,1233)\n(0,\"tau\",1)\n"));
    let labels: std::collections::BTreeSet<_> = text.split('"').skip(1).step_by(2).collect();
    assert_eq!(
        (text.lines().count(), Vec::from_iter(labels)),
        (3733, vec!["a", "b", "c", "d", "tau"])
    );
}

#[test]
fn several_files_make_an_array() {
    let folder = Folder::new();
    let ran =
        explore(&[HALF, "gadgets/crossover.toml", "--json", "-o", &folder.path("new/both.json")])
            .exits(0);
    assert_eq!([&ran.json()[0]["name"], &ran.json()[1]["name"]], ["half-crossover", "crossover"]);
    assert_eq!(folder.read("new/both.json"), ran.stdout);
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_reads_every_view() {
    let folder = Folder::new();
    let (awkward, dot) = (awkward(&folder), folder.path("a.dot"));
    for (file, view, word) in [
        (&*awkward, "ports", PORT),
        (&awkward, "states", PORT),
        (&awkward, "gadget", PORT),
        (HALF, "ports", "straight"),
        ("gadgets/crossover.toml", "gadget", "mid_west"),
    ] {
        explore(&[file, "--view", view, "-o", &dot]).exits(0);
        let drawn = run(Command::new("dot").args(["-Tsvg", &dot])).exits(0);
        assert_eq!(drawn.stderr, "");
        let text = svg_text(&drawn.stdout[drawn.stdout.find("<svg").unwrap()..]);
        assert!(text.contains(word), "{view}: {text}");
    }
}
