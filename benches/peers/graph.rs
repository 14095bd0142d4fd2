//! A flat constraint graph with one initial state, in the forms that `explore` and its peers read.

use std::collections::BTreeMap;
use std::fmt::Write;

#[derive(Clone)]
pub struct Edge {
    /// The vertex and the weight at each end; `None` is outside. It begins pointing at the second.
    pub ends: [Option<(usize, u32)>; 2],
}

#[derive(Clone)]
pub struct Graph {
    pub bounded: bool,
    pub edges: Vec<Edge>,
}

/// Another edge that can feed a vertex: its number, its weight, and whether it does so when reversed.
pub type Feed = (usize, u32, bool);

impl Graph {
    /// Equal numbers of four kinds of vertex, wired at random, with two edges cut to make four ports.
    pub fn random(bounded: bool, quartets: usize, seed: u64) -> Self {
        // For each edge of a vertex, its weight and whether it points in: two ANDs, then two ORs.
        const KINDS: [[(u32, bool); 3]; 4] = [
            [(1, true), (1, true), (2, false)],
            [(1, false), (1, false), (2, true)],
            [(2, true), (2, false), (2, false)],
            [(2, true), (2, true), (2, false)],
        ];
        let mut random = fastrand::Rng::with_seed(seed);
        let ends = |weight, inward| -> Vec<usize> {
            let of = |vertex: usize| {
                KINDS[vertex % 4].map(|end| (end == (weight, inward)).then_some(vertex))
            };
            (0..4 * quartets).flat_map(of).flatten().collect()
        };
        let mut edges = Vec::new();
        for weight in [1, 2] {
            let (tails, mut heads) = (ends(weight, false), ends(weight, true));
            random.shuffle(&mut heads);
            while tails.iter().zip(&heads).any(|(tail, head)| tail == head) {
                random.shuffle(&mut heads);
            }
            let edge = |(tail, head)| Edge { ends: [Some((tail, weight)), Some((head, weight))] };
            edges.extend(tails.into_iter().zip(heads).map(edge));
        }
        random.shuffle(&mut edges);
        for cut in 0..2 {
            let head = edges[cut].ends[1].take();
            edges.push(Edge { ends: [None, head] });
        }
        Self { bounded, edges }
    }

    /// Reads a file with no parts, whose one start directs every edge.
    pub fn read(path: &str) -> Self {
        let file: toml::Table = std::fs::read_to_string(path).expect(path).parse().expect(path);
        let start =
            file["start"].as_table().and_then(|starts| starts.values().next()).expect("a start");
        let mut numbers = BTreeMap::new();
        let edge = |(name, edge): (&String, &toml::Value)| {
            let names = edge["ends"].as_array().expect("ends");
            let mut end = |side: usize| {
                let weight = edge["weight"].get(side).unwrap_or(&edge["weight"]);
                let (vertex, next) = (names.get(side)?.to_string(), numbers.len());
                Some((
                    *numbers.entry(vertex).or_insert(next),
                    weight.as_integer().expect("a number") as u32,
                ))
            };
            let mut ends = [end(0), end(1)];
            if start[name] == names[0] || start[name].as_str() == Some("in") {
                ends.reverse();
            }
            Edge { ends }
        };
        let edges = file["edges"].as_table().expect("edges").iter().map(edge).collect();
        Self { bounded: file["game"].as_str() == Some("bounded-ncl"), edges }
    }

    /// What must give an inflow of 2 for `edge` to move; `None` if it points outside.
    pub fn guard(&self, edge: usize, reversed: bool) -> Option<Vec<Feed>> {
        let (vertex, _) = self.edges[edge].ends[usize::from(!reversed)]?;
        let feeds = self.edges.iter().enumerate().filter(|&(other, _)| other != edge).flat_map(
            |(other, edge)| {
                let at = move |side: usize| {
                    edge.ends[side]
                        .filter(|end| end.0 == vertex)
                        .map(|end| (other, end.1, side == 0))
                };
                [at(0), at(1)]
            },
        );
        Some(feeds.flatten().collect())
    }

    /// Whether an edge may move when it is not reversed, and when it is.
    pub fn ways(&self) -> &'static [bool] {
        if self.bounded { &[false] } else { &[false, true] }
    }

    pub fn toml(&self) -> String {
        let (mut ports, mut edges, mut start) = (Vec::new(), String::new(), String::new());
        for (number, edge) in self.edges.iter().enumerate() {
            let ends = edge.ends.iter().flatten();
            let (names, weights): (Vec<String>, Vec<&u32>) =
                ends.map(|(vertex, weight)| (format!("v{vertex}"), weight)).unzip();
            let (weight, head) = match edge.ends {
                [Some(_), Some(_)] => (format!("{weights:?}"), names[1].as_str()),
                [_, head] => (weights[0].to_string(), if head.is_some() { "in" } else { "out" }),
            };
            ports.extend((names.len() == 1).then(|| format!("e{number}")));
            writeln!(edges, "e{number} = {{ ends = {names:?}, weight = {weight} }}").unwrap();
            writeln!(start, "e{number} = {head:?}").unwrap();
        }
        let game = if self.bounded { "bounded-ncl" } else { "ncl" };
        format!(
            "format = 1\ngame = {game:?}\nports = {ports:?}\n[edges]\n{edges}[start.only]\n{start}"
        )
    }

    /// One bit for each edge, and one indivisible step for each move.
    pub fn promela(&self) -> String {
        let bits: Vec<_> = (0..self.edges.len()).map(|edge| format!("e{edge}")).collect();
        let literal =
            |edge: usize, reversed: bool| format!("{}e{edge}", if reversed { "" } else { "!" });
        let mut text = format!("bit {};\nactive proctype play() {{\nend: do\n", bits.join(", "));
        for edge in 0..self.edges.len() {
            for &reversed in self.ways() {
                let mut guard = literal(edge, reversed);
                if let Some(feeds) = self.guard(edge, reversed) {
                    let terms = feeds
                        .iter()
                        .map(|&(other, weight, when)| format!("{weight}*{}", literal(other, when)));
                    write!(guard, " && {} >= 2", terms.collect::<Vec<_>>().join(" + ")).unwrap();
                }
                writeln!(text, "  :: d_step {{ {guard} -> e{edge} = !e{edge} }}").unwrap();
            }
        }
        text + "  od\n}\n"
    }
}
