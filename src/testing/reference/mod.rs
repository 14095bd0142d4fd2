//! Holds every engine against a plain search, on seeded random constraint graphs.
//!
//! These are unit tests so that the engines take their parallel paths even on small graphs.
//! `REFERENCE_ROUNDS=50 cargo test reference` runs fifty times as many.

mod generate;
mod plain;
mod runs;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::engines::explicit;
use crate::model::limits::Budget;
use crate::{Engine, Gadget, Options};
use generate::{GraphFamily, Spec};
use plain::{Diagram, Space};

const MOST_STATES: usize = 1200;
const MOST_INITIAL: usize = 24;

/// A claim as a file has it, and what the plain search makes of it.
struct Claim {
    keys: String,
    holds: bool,
    /// The states that its witness must end in, if it has one that is known to be a nearest.
    goal: Option<Vec<bool>>,
}

/// A condition on one to three edges, and the states that meet it.
fn condition(random: &mut Rng, space: &Space<'_>) -> (String, Vec<bool>) {
    let moving: BTreeSet<_> = space.arcs.iter().flatten().map(|arc| arc.0).collect();
    let moving: Vec<_> = moving.into_iter().collect();
    let (all, mut parts) = (random.bool(), Vec::new());
    let mut meets = vec![all; space.states.len()];
    for _ in 0..random.usize(1..=3) {
        let (number, wanted) = (moving[random.usize(..moving.len())], random.bool());
        let edge = &space.flat.edges[number];
        let reversed = space.flat.bounded && (edge.at_first.is_none() || random.bool());
        let Some(text) = (if reversed {
            Some(format!("{} reversed", edge.name))
        } else {
            edge.at_first.clone()
        }) else {
            continue;
        };
        parts.push(if wanted { text } else { format!("not {text}") });
        for (meets, state) in meets.iter_mut().zip(&space.states) {
            let is = wanted == if reversed { state[number].1 } else { state[number].0 == 0 };
            *meets = if all { *meets && is } else { *meets || is };
        }
    }
    if parts.is_empty() {
        let port = space.flat.ports[0];
        return (
            format!("{} in", space.flat.edges[port].name),
            space.states.iter().map(|s| s[port].0 == 0).collect(),
        );
    }
    (parts.join(if all { " and " } else { " or " }), meets)
}

/// A random game from a random initial state, with now and then a move that may be illegal.
fn game(random: &mut Rng, space: &Space<'_>, length: usize) -> Vec<usize> {
    let (mut state, mut edges) = (random.usize(..space.initial), Vec::new());
    while let Some(&(edge, next)) =
        random.choice(&space.arcs[state]).filter(|_| edges.len() < length)
    {
        edges.push(edge);
        state = next;
    }
    edges.extend(
        random.choice(&space.flat.ports).filter(|_| edges.is_empty() || random.u8(..3) == 0),
    );
    edges
}

fn claims(random: &mut Rng, space: &Space<'_>) -> Vec<Claim> {
    let names = |edges: &[usize]| {
        json!(edges.iter().map(|&e| &space.flat.edges[e].name).collect::<Vec<_>>())
    };
    let mut claims = Vec::new();
    for some in [false, true] {
        let mut add = |keys: String, from: &dyn Fn(usize) -> bool, goal: Option<Vec<bool>>| {
            let mut initial = 0..space.initial;
            let holds = if some { initial.any(from) } else { initial.all(from) };
            claims.push(Claim {
                keys: format!("{keys}\ninitial = {:?}", if some { "some" } else { "every" }),
                holds,
                goal,
            });
        };
        let not = |set: &[bool]| set.iter().map(|is| !is).collect::<Vec<_>>();
        let (text, meets) = condition(random, space);
        let broken = space.reaching(|state| !meets[state]);
        add(format!("always = {text:?}"), &|state| !broken[state], Some(not(&meets)));

        let (text, meets) = condition(random, space);
        let reaches = space.reaching(|state| meets[state]);
        add(format!("reachable = {text:?}"), &|state| reaches[state], Some(meets.clone()));
        let lost = space.reaching(|state| !reaches[state]);
        add(format!("stays_reachable = {text:?}"), &|state| !lost[state], Some(not(&reaches)));
        add(format!("initially = {text:?}"), &|state| meets[state], None);

        let mut order = game(random, space, 12);
        order.retain(|&edge| space.is_port(edge));
        order.truncate(4);
        let ends = |state| space.after([state], &order);
        let keys = format!("reachable = {text:?}\nafter = {}", names(&order));
        add(keys, &|state| ends(state).iter().any(|&end| meets[end]), None);
        add(format!("possible = [{}]", names(&order)), &|state| !ends(state).is_empty(), None);
        add(format!("impossible = [{}]", names(&order)), &|state| ends(state).is_empty(), None);

        let moves = game(random, space, 4);
        add(
            format!("legal = {}\nthen = {text:?}", names(&moves)),
            &|state| played(space, state, &moves).is_some_and(|end| meets[end]),
            None,
        );
    }
    claims
}

fn played(space: &Space<'_>, from: usize, edges: &[usize]) -> Option<usize> {
    edges
        .iter()
        .try_fold(from, |state, &edge| Some(space.arcs[state].iter().find(|arc| arc.0 == edge)?.1))
}

fn read_diagram(diagram: &Value) -> Diagram {
    let node = |node: &Value| {
        let ways = node["ports"].as_object().unwrap().values().map(|way| usize::from(way == "out"));
        let arcs =
            diagram["arcs"].as_array().unwrap().iter().filter(|arc| arc["from"] == node["id"]);
        let arc = |arc: &Value| {
            (arc["port"].as_str().unwrap().into(), arc["to"].as_u64().unwrap() as usize)
        };
        (ways.collect(), arcs.map(arc).collect())
    };
    diagram["nodes"].as_array().unwrap().iter().map(node).collect()
}

fn check_witness(space: &Space<'_>, claim: &Claim, judged: &Value, engine: Engine, context: &str) {
    let Some(witness) = judged["witness"].as_array() else { return };
    let edge = |name: &Value| space.flat.edges.iter().position(|edge| *name == edge.name).unwrap();
    let moves: Vec<_> = witness.iter().map(edge).collect();
    let ends: Vec<_> =
        (0..space.initial).filter_map(|state| played(space, state, &moves)).collect();
    assert!(!ends.is_empty(), "an illegal witness for {}\n{context}", claim.keys);
    let Some(goal) = &claim.goal else { return };
    assert!(ends.iter().any(|&end| goal[end]), "a stray witness for {}\n{context}", claim.keys);
    let (ports, fewest) = space.distance(|state| goal[state]).unwrap();
    assert_eq!(
        moves.iter().filter(|&&edge| space.is_port(edge)).count(),
        ports,
        "{}\n{context}",
        claim.keys
    );
    assert!(engine != Engine::Explicit || judged["shortest"] == true, "{context}");
    assert!(judged["shortest"] == false || moves.len() == fewest, "{}\n{context}", claim.keys);
}

/// `None` if the graph is too large or too dull to count, or has fewer than `least` variants.
fn check(seed: u64, family: GraphFamily, least: usize) -> Option<()> {
    let mut random = Rng::with_seed(seed);
    let spec = Spec::random(&mut random, family);
    let flat = spec.flat();
    let space = flat.space(MOST_STATES).filter(|space| space.initial <= MOST_INITIAL)?;
    let folder = tempfile::tempdir().unwrap();
    let (mut text, path) = (spec.text(folder.path(), "part"), folder.path().join("whole.toml"));
    if space.initial == 0 {
        assert!(Gadget::parse(&text, &path).is_err(), "seed {seed} has no legal state\n{text}");
    }
    if space.initial == 0 || space.states.len() < 8 + space.initial {
        return None;
    }
    let variants: BTreeSet<_> = (0..space.initial).map(|state| space.diagram([state])).collect();
    (variants.len() >= least).then_some(())?;
    let claims = claims(&mut random, &space);
    // Each of these needs a search of its own, so only some graphs get them.
    let about_runs =
        if seed.is_multiple_of(3) { runs::claims(&mut random, &space) } else { Vec::new() };
    text.extend(claims.iter().map(|claim| format!("[[claim]]\n{}\n", claim.keys)));
    text.extend(about_runs.iter().map(|claim| format!("[[claim]]\n{}\n", claim.keys)));
    let gadget =
        Gadget::parse(&text, &path).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));

    let counts = json!([space.initial, space.states.len(), space.arcs.iter().flatten().count()]);
    let (game, budget) = (gadget.rules.moves().unwrap(), Budget::new(None, None, None, None));
    for (states, transitions) in explicit::counts_by_both_searches(game, &budget).unwrap() {
        assert_eq!(json!([space.initial, states, transitions]), counts, "seed {seed}\n{text}");
    }
    let diagram = space.diagram(0..space.initial);
    for &(name, engine) in Engine::KEYWORDS {
        let context = format!("seed {seed}, engine {name}\n{text}");
        let explore = |threads, count| {
            let options = Options { engine, count, threads: Some(threads), ..Options::default() };
            gadget.explore(&options).unwrap_or_else(|error| panic!("{error}\n{context}")).to_json()
        };
        let counted: Value = serde_json::from_str(&explore(1 + seed as usize % 3, true)).unwrap();
        let start = &counted["starts"][0];
        assert_eq!(
            json!([start["initial_states"], start["states"], start["transitions"]]),
            counts,
            "{context}"
        );

        let report = explore(1, false);
        assert_eq!(report, explore(3, false), "{context}");
        let report: Value = serde_json::from_str(&report).unwrap();
        let start = &report["starts"][0];
        assert_eq!(read_diagram(&start["diagram"]), diagram, "{context}");
        assert_eq!(start["variants"], variants.len(), "{context}");
        for (place, key) in ["initial_states", "states", "transitions"].into_iter().enumerate() {
            assert!(start.get(key).is_none_or(|count| *count == counts[place]), "{key}, {context}");
        }
        for (claim, judged) in claims.iter().zip(report["claims"].as_array().unwrap()) {
            let verdict = if claim.holds { "holds" } else { "fails" };
            assert_eq!(judged["verdict"], verdict, "{}\n{judged}\n{context}", claim.keys);
            check_witness(&space, claim, judged, engine, &context);
        }
        for (place, claim) in about_runs.iter().enumerate() {
            claim.check(&space, &report["claims"][claims.len() + place], &context);
        }
    }
    Some(())
}

fn agree(cases: usize, family: GraphFamily, least_variants: usize) {
    let cases =
        cases * std::env::var("REFERENCE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let checked = (0..2000 * cases as u64).filter_map(|seed| check(seed, family, least_variants));
    assert_eq!(checked.take(cases).count(), cases, "too few seeds give a useful graph");
}

/// Checks `cases` bounded graphs and as many unbounded ones.
fn agree_in_both_games(cases: usize, vertices: usize, depth: usize, padding: usize) {
    for bounded in [true, false] {
        agree(cases, GraphFamily { bounded, vertices, depth, padding }, 1);
    }
}

#[test]
fn engines_agree_on_flat_graphs() {
    agree_in_both_games(50, 8, 0, 0);
}

#[test]
fn engines_agree_on_graphs_with_parts() {
    agree_in_both_games(20, 3, 1, 0);
}

#[test]
fn engines_agree_on_parts_inside_parts() {
    agree_in_both_games(6, 1, 2, 0);
}

#[test]
fn engines_agree_on_starts_with_several_variants() {
    agree(10, GraphFamily { bounded: true, vertices: 6, depth: 0, padding: 0 }, 2);
    agree(3, GraphFamily { bounded: true, vertices: 2, depth: 1, padding: 0 }, 2);
    agree(3, GraphFamily { bounded: false, vertices: 5, depth: 0, padding: 0 }, 2);
}

#[test]
fn engines_agree_beyond_64_edges() {
    agree_in_both_games(6, 7, 0, 70);
}

#[test]
fn engines_agree_beyond_128_edges() {
    agree_in_both_games(4, 7, 0, 135);
}
