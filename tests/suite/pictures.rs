//! What pictures show, and their geometry.

use std::process::Command;

use crate::support::{Folder, explore, files_below, run};

const HALF: &str = "gadgets/half_crossover.toml";

type Point = [f64; 2];

/// What `explore ARGUMENTS -o NAME` writes.
fn written(name: &str, arguments: &[&str]) -> String {
    let folder = Folder::new();
    explore(&[arguments, &["-o", &folder.path(name)]].concat()).exits(0);
    folder.read(name)
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text().map(str::to_owned)).collect()
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn distance_to_segment(at: Point, a: Point, b: Point) -> f64 {
    let dot = (at[0] - a[0]) * (b[0] - a[0]) + (at[1] - a[1]) * (b[1] - a[1]);
    let share = (dot / (distance(a, b).powi(2) + 1e-9)).clamp(0.0, 1.0);
    distance(at, [0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis])))
}

/// The shapes of a drawn graph, as an SVG file has them.
#[derive(Default)]
struct Geometry {
    /// Points along each link.
    links: Vec<Vec<Point>>,
    /// The corner and the size of each box.
    boxes: Vec<[f64; 4]>,
    /// The centre and the radius of each vertex.
    vertices: Vec<[f64; 3]>,
    font_sizes: Vec<f64>,
}

impl Geometry {
    fn of(svg: &str) -> Self {
        let mut found = Self::default();
        for node in roxmltree::Document::parse(svg).unwrap().descendants() {
            let number = |key| node.attribute(key).unwrap().trim_end_matches("px").parse().unwrap();
            found.font_sizes.extend(node.has_attribute("font-size").then(|| number("font-size")));
            if node.attribute("rx") == Some("7") {
                found.boxes.push(["x", "y", "width", "height"].map(number));
            } else if node.has_tag_name("circle") && node.attribute("stroke-width") == Some("1.4") {
                found.vertices.push(["cx", "cy", "r"].map(number));
            } else if let Some(path) = node.attribute("d").filter(|path| path.contains('C')) {
                let words = path.split(['M', 'C', ' ', ',']);
                let numbers: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
                let at = |step: u32| {
                    let (t, s) = (f64::from(step) / 48.0, 1.0 - f64::from(step) / 48.0);
                    let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
                    [0, 1].map(|axis| (0..4).map(|i| weights[i] * numbers[2 * i + axis]).sum())
                };
                found.links.push((1..48).map(at).collect());
            }
        }
        found
    }

    /// The pairs of links whose bounding boxes nearly meet.
    fn near_pairs(&self) -> Vec<[&[Point]; 2]> {
        let range = |link: &[Point], axis: usize| {
            let values = link.iter().map(|at| at[axis]);
            (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max) + 2.0)
        };
        let ranges: Vec<_> = self.links.iter().map(|it| [range(it, 0), range(it, 1)]).collect();
        let meet = |&[a, b]: &[usize; 2]| {
            ranges[a].iter().zip(ranges[b]).all(|(a, b)| a.0 < b.1 && b.0 < a.1)
        };
        let pairs = (0..ranges.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        pairs.filter(meet).map(|pair| pair.map(|link| &self.links[link][..])).collect()
    }

    fn crossings(&self) -> usize {
        let is_left = |[a, b]: [Point; 2], c: Point| {
            (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])
        };
        let parts = |one, [a, b]: [Point; 2]| is_left(one, a) != is_left(one, b);
        let cross = |[one, other]: &[&[Point]; 2]| {
            let crosses = |&a| other.array_windows().any(|&b| parts(a, b) && parts(b, a));
            one.array_windows().any(crosses)
        };
        self.near_pairs().into_iter().filter(cross).count()
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for &at in self.links.iter().flatten() {
            let is_in_box = |&[x, y, width, height]: &[f64; 4]| {
                (x + 1.0..x + width - 1.0).contains(&at[0])
                    && (y + 1.0..y + height - 1.0).contains(&at[1])
            };
            let is_in_vertex = |&[x, y, radius]: &[f64; 3]| distance(at, [x, y]) < radius - 1.0;
            if self.boxes.iter().any(is_in_box) || self.vertices.iter().any(is_in_vertex) {
                faults.push(format!("a link is behind a node at {at:.0?}"));
            }
        }
        for [one, other] in self.near_pairs() {
            let touches = |&&at: &&Point| {
                other.array_windows().any(|&[a, b]| distance_to_segment(at, a, b) < 1.5)
            };
            if 2 * one.iter().filter(touches).count() > one.len() {
                faults.push(format!("a link runs along another from {:.0?}", one[0]));
            }
        }
        faults
    }
}

#[test]
#[ignore = "draws the whole library"]
fn library_pictures_are_legible() {
    let (folder, mut graphs, mut faults) = (Folder::new(), 0, Vec::new());
    for (number, file) in files_below("gadgets").iter().enumerate() {
        for view in ["gadget", "ports"] {
            let (file, path) =
                (file.to_str().unwrap(), folder.path(&format!("{number}{view}.svg")));
            let flags: &[_] = if view == "gadget" { &["--count"] } else { &[] };
            let common = [file, "--view", view, "--max-states", "20000", "-o", &path];
            explore(&[&common, flags].concat());
            // A kit has no picture, and neither has a diagram that is beyond the limit.
            let Ok(svg) = std::fs::read_to_string(path) else { break };
            let found = Geometry::of(&svg);
            let is_graph = !found.boxes.is_empty() || !found.vertices.is_empty();
            let mut own = if is_graph { found.faults() } else { Vec::new() };
            own.extend(
                found.font_sizes.iter().any(|&size| size < 11.0).then(|| "small text".into()),
            );
            faults.extend(own.first().map(|fault| format!("{file}, {view}: {fault}")));
            graphs += usize::from(is_graph);
            // Only a game of one player has a diagram to lay out, and its caption names a start.
            if !texts(&svg).iter().any(|text| text.contains(": ")) {
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(graphs >= 100, "{graphs}");
}

#[test]
fn no_arc_of_a_random_automaton_is_hidden() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        let nodes = random.usize(2..12);
        let arc =
            |to: usize| format!("({},\"tau\",{})\n", random.usize(..to.min(nodes)), to % nodes);
        let arcs: std::collections::BTreeSet<_> = (1..3 * nodes).map(arc).collect();
        let text = format!("des (0,{},{nodes})\n{}", arcs.len(), String::from_iter(arcs));
        let file = folder.write("random.aut", &text);
        let found = Geometry::of(&written("a.svg", &[&file, "--view", "states"]));
        assert_eq!((found.boxes.len(), found.faults()), (nodes, Vec::new()), "{text}");
    }
}

/// A constraint graph with no ports, in which every vertex is satisfied.
fn graph(edges: &[[usize; 2]], vertices: &str) -> String {
    let edge = |(id, [a, b]): (usize, &[usize; 2])| {
        format!("e{id} = {{ ends = ['v{a}', 'v{b}'], weight = 2 }}\n")
    };
    let edges: String = edges.iter().enumerate().map(edge).collect();
    format!("format = 1\ngame = 'ncl'\nports = []\n{vertices}[edges]\n{edges}")
}

fn drawn(text: &str) -> Geometry {
    let folder = Folder::new();
    let (file, path) = (folder.write("graph.toml", text), folder.path("graph.svg"));
    explore(&[&file, "--view", "gadget", "--count", "--max-states", "1", "-o", &path]).exits(3);
    Geometry::of(&folder.read("graph.svg"))
}

#[test]
fn a_planar_graph_has_no_crossings() {
    let mut random = fastrand::Rng::with_seed(1);
    for vertices in 5..11 {
        // Each further vertex goes into a face of a triangulation, and is joined to its corners.
        let (mut edges, mut faces) = (vec![[0, 1], [1, 2], [2, 0]], vec![[0, 1, 2]; 2]);
        for new in 3..vertices {
            let [a, b, c] = faces.swap_remove(random.usize(..faces.len()));
            edges.extend([[a, new], [b, new], [c, new]]);
            faces.extend([[a, b, new], [b, c, new], [c, a, new]]);
        }
        let found = drawn(&graph(&edges, ""));
        assert_eq!((found.crossings(), found.faults()), (0, Vec::new()), "{edges:?}");
    }
    let complete: Vec<_> = (0..5).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    assert!(drawn(&graph(&complete, "")).crossings() > 0);
}

#[test]
fn a_port_leaves_its_place_to_avoid_a_crossing() {
    for name in ["ncl_unbounded/universal", "ncl_unbounded/or_from_protected"] {
        let found = Geometry::of(&written("a.svg", &[name, "--view", "gadget", "--count"]));
        assert_eq!((found.crossings(), found.faults()), (0, Vec::new()), "{name}");
    }
}

#[test]
fn only_an_order_that_another_improves_on_is_a_dead_end() {
    for (gadget, is_stuck) in [(&["ncl/choice"][..], false), (&[HALF, "--start", "straight"], true)]
    {
        let marks = [
            explore(gadget).stdout.contains("(stuck)"),
            written("a.md", gadget).contains("| stuck"),
            written("a.svg", gadget).contains("dead end"),
            written("a.dot", &[gadget, &["--view", "states"]].concat()).contains("dead end"),
            written("a.html", gadget).contains("is a dead end"),
        ];
        assert_eq!(marks, [is_stuck; 5], "{gadget:?}");
    }
    // The port moves of `--around` count as well.
    assert!(
        !written("a.svg", &["ncl/choice", "--view", "states", "--around", "a"])
            .contains("dead end")
    );
}

#[test]
fn a_name_in_labels_must_be_one_of_the_gadget() {
    let folder = Folder::new();
    for (gadget, name, misspelt) in [
        ("ncl_unbounded/latch", "upper", "uper"),
        ("bounded_2cl/formula", "x_true", "x_ture"),
        ("motion/door", "shut", "shot"),
        ("push/push_1_crossover", "out2", "uot2"),
        ("token_sliding/or", "a_inner", "a_iner"),
    ] {
        let text = std::fs::read_to_string(format!("gadgets/{gadget}.toml")).unwrap();
        let header = text.split("[[claim]]").next().unwrap();
        let ran = |name| {
            let file = folder.write("a.toml", format!("labels.{name} = '$x$'\n{header}"));
            explore(&[&file, "--count", "--max-states", "1"])
        };
        ran(name).exits(3);
        ran(misspelt)
            .exits(2)
            .complains(&format!("unknown name `{misspelt}`"))
            .complains(&format!("did you mean `{name}`"));
    }
}

#[test]
fn an_edge_goes_round_a_vertex_that_the_file_puts_in_its_way() {
    let vertices = "[vertices]\nv0.at = [0, 0]\nv1.at = [1, 0]\nv2.at = [2, 0]\n";
    let found = drawn(&graph(&[[0, 1], [1, 2], [2, 0]], vertices));
    assert_eq!((found.links.len(), found.faults()), (3, Vec::new()));
}

#[test]
fn a_bare_picture_has_no_title_and_no_caption() {
    for name in ["a.svg", "a.dot", "a.tex"] {
        let [full, bare] = [&[HALF][..], &[HALF, "--bare"]].map(|it| written(name, it));
        for words in ["straight", "A red box"] {
            assert!(full.contains(words) && !bare.contains(words), "{name}: {words}");
        }
    }
}

const LABELLED: &str = "format = 1\ngame = 'bounded-ncl'\nports = ['a', 'b']\n\
    labels = { a = '$x_i$', v = '$\\alpha$' }\n[edges]\na = { ends = ['v'], weight = 2 }\n\
    b = { ends = ['v'], weight = 2 }\n[start]\nfirst = { a = 'out', b = 'in' }\n";

#[test]
fn tikz_has_named_nodes_arrows_and_labels() {
    let folder = Folder::new();
    let file = folder.write("wire.toml", LABELLED);
    let tex = written("a.tex", &[&file, "--view", "gadget"]);
    for expected in
        ["\\node[vertex] (v) at", "\\path[blue line, ->] (v) -- (a);", "{$x_i$}", "{$\\alpha$}"]
    {
        assert!(tex.contains(expected), "{expected}\n{tex}");
    }
    let tex = written("a.tex", &[&file]);
    assert!(
        tex.contains("$x_i$\\textsubscript{out}") && tex.contains("A bar marks a port"),
        "{tex}"
    );
    assert!(!tex.contains("sffamily") && !tex.contains("fontsize"));
    let wrong = folder.write("wrong.toml", LABELLED.replace("'$x_i$'", "1"));
    explore(&[&wrong]).exits(2).complains("wrong.toml:4");
}

#[test]
#[ignore = "needs pdflatex, lualatex and pdftotext"]
fn figures_compile_with_both_engines() {
    let folder = Folder::new();
    let file = folder.write("wire.toml", LABELLED);
    let tool = |program, arguments: &[&str]| {
        run(Command::new(program).args(arguments).current_dir(folder.path(""))).exits(0).stdout
    };
    for view in ["gadget", "ports"] {
        explore(&[&file, "--view", view, "-o", &folder.path("a.tex")]).exits(0);
        for engine in ["pdflatex", "lualatex"] {
            tool(engine, &["-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "a"]);
            let text = tool("pdftotext", &["a.pdf", "-"]);
            assert!(text.contains("wire: first") && !text.contains('$'), "{engine}: {text}");
        }
    }
}

#[test]
fn nodes_with_the_same_ports_show_their_numbers() {
    let numbered = |file| {
        texts(&written("a.svg", &[file])).iter().filter(|text| text.starts_with('#')).count()
    };
    assert_eq!(numbered("gadgets/ncl/and.toml"), 0);
    assert!(numbered("gadgets/ncl_unbounded/latch.toml") >= 2);
}

#[test]
fn a_picture_of_states_may_show_a_neighbourhood() {
    let states = [HALF, "--start", "straight", "--view", "states"];
    let svg = |flags: &[&str]| written("a.svg", &[&states, flags].concat());
    let boxes = |flags: &[&str]| Geometry::of(&svg(flags)).boxes.len();
    assert!(boxes(&["--depth", "0"]) < boxes(&["--depth", "1"]));
    let cut = svg(&["--depth", "1"]);
    assert!(cut.contains("are left out") && !cut.contains("dead end"));
    assert_eq!(boxes(&["--around", "b", "--depth", "0"]), 1);
    let and = ["gadgets/ncl/and.toml", "--view", "states"];
    let [all, deep] =
        [&and[..], &[&and[..], &["--depth", "9"]].concat()].map(|it| written("a.svg", it));
    assert_eq!(all, deep);

    let folder = Folder::new();
    let (path, aut) = (folder.path("a.svg"), folder.path("a.aut"));
    let ran = |flags: &[&str]| explore(&[&states, flags].concat());
    ran(&["--around", "b b", "-o", &path]).exits(2).complains("`b` of --around is illegal");
    ran(&["--depth", "1", "-o", &aut]).exits(2).complains("pictures of states");
    ran(&["-o", &path]).exits(0).complains("px wide");
}

#[test]
fn boards_name_what_they_show() {
    let shown = |file: &str, view| texts(&written("a.svg", &[file, "--view", view])).join("|");
    assert!(shown("gadgets/klondike/and.toml", "gadget").contains("♥2"));
    assert!(written("a.html", &["gadgets/klondike/and.toml"]).contains("used c"));
    assert_eq!(shown("push/protodiode", "gadget").matches(['A', 'B', 'C', 'D']).count(), 4);
    assert!(
        written("a.svg", &["push/protodiode", "--view", "gadget"]).matches("<rect").count() > 30
    );
    assert!(shown("dou_shou_qi/one_way_channel", "gadget").contains("black_edge_protector"));
    assert!(shown("gadgets/rummikub/and.toml", "ports").contains("a added"));
    for with_grey_tile in ["mahjong/choice", "mahjong/choice_and"] {
        assert!(written("a.svg", &[with_grey_tile, "--view", "gadget"]).contains("#c8ccd1"));
    }
}
