//! Every engine against the plain search, on random networks and on changed published ones.

use std::collections::BTreeMap;

use fastrand::Rng;
use gadget_explorer::results::Behaviour;
use gadget_explorer::{Engine, Gadget, Options, Verdict};
use serde_json::Value;

use super::plain::{Plain, Table, Traversal, named};
use crate::support::Folder;

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Explicit, Engine::Compose, Engine::Symbolic];

fn sequence(random: &mut Rng, ports: usize, most: usize) -> Vec<Traversal> {
    (0..random.usize(1..=most)).map(|_| [random.usize(..ports), random.usize(..ports)]).collect()
}

fn gadget(random: &mut Rng, ports: usize, depth: usize, has_goals: bool) -> Plain {
    if depth > 0 && random.u8(..5) == 0 {
        let all = ports + random.usize(..2);
        let inner = gadget(random, all, depth - 1, has_goals);
        // A file has one checking sequence, so checks nest by way of a network.
        let inner = match inner {
            Plain::Postselected(..) => {
                Plain::Network((0..all).collect(), vec![(inner, (0..all).collect())])
            }
            inner => inner,
        };
        return Plain::Postselected(inner.into(), sequence(random, all, 2), ports);
    } else if depth == 0 || (depth == 1 && random.u8(..4) > 0) {
        let states = random.usize(1..=3);
        let transitions = (0..random.usize(1..=2 * states + 1))
            .map(|_| [states, ports, ports, states].map(|bound| random.usize(..bound)))
            .collect();
        let accepting = (0..states).map(|_| !has_goals || random.u8(..4) > 0).collect();
        return Plain::Table(Table { ports, transitions, accepting, start: 0 });
    }
    let nodes = ports + random.usize(..3);
    let outer = (0..ports).map(|port| if random.u8(..8) == 0 { 0 } else { port }).collect();
    let parts = (0..random.usize(1..=2 * depth)).map(|_| {
        let ports = random.usize(2..=3);
        (
            gadget(random, ports, depth - 1, has_goals),
            (0..ports).map(|_| random.usize(..nodes)).collect(),
        )
    });
    Plain::Network(outer, parts.collect())
}

/// Holds the diagram, the verdicts and the witnesses of each engine against the plain search, and
/// returns the verdict on `behaves_as`.
fn agree(ours: &Plain, target: &Plain, engines: &[Engine], random: &mut Rng) -> Verdict {
    let (folder, tried) = (Folder::new(), sequence(random, ours.ports(), 3));
    folder.write("target.toml", target.text(&folder, "target"));
    let mut text = ours.text(&folder, "ours");
    for key in ["behaves_as", "refines", "at_least"] {
        text += &format!("[[claim]]\n{key} = 'target.toml'\n");
    }
    text +=
        &format!("[[claim]]\npossible = {:?}\n", Vec::from_iter(tried.iter().copied().map(named)));
    let gadget = Gadget::open(folder.write("ours.toml", &text)).unwrap();
    let (closed, theirs) = (ours.closed(), target.closed().unwrap());
    let differences = closed.as_ref().map(|it| [it.beyond(&theirs), theirs.beyond(it)]);
    let (mut diagrams, mut verdict) = (Vec::new(), Verdict::Unknown);
    for &engine in engines {
        let mut options = Options::default();
        (options.engine, options.threads) = (engine, Some(1));
        options.certify = engine == Engine::Explicit;
        let results = gadget.explore(&options).unwrap().results();
        let Behaviour::Motion(found) = &results.behaviour else { panic!("{results:?}") };
        let Some((closed, [leak, missing])) = closed.as_ref().zip(differences) else {
            let why = found.starts[0].limit.as_ref().unwrap();
            assert!(why.contains("is unsound") || why.contains("starts broken"), "{why}");
            assert!(results.claims.iter().all(|claim| claim.verdict == Verdict::Unknown), "{text}");
            continue;
        };
        assert!(results.claims.iter().all(|claim| claim.certified != Some(false)), "{text}");
        diagrams.push(found.starts[0].diagram.clone().unwrap_or_else(|| panic!("{text}{found:?}")));
        for (claim, length) in
            results.claims.iter().zip([leak.into_iter().chain(missing).min(), leak, missing])
        {
            let expected = if length.is_some() { Verdict::Fails } else { Verdict::Holds };
            let found = (claim.verdict, claim.traversals.as_ref().map(Vec::len));
            assert_eq!(found, (expected, length), "{engine:?}\n{text}{claim:?}");
        }
        let is_possible = !closed.after([closed.start].into(), &tried).is_empty();
        let expected = if is_possible { Verdict::Holds } else { Verdict::Fails };
        assert_eq!(results.claims[3].verdict, expected, "{engine:?}\n{text}");
        verdict = results.claims[0].verdict;
        if let Some(walk) = results.claims[1].witness.as_ref().filter(|_| engine == Engine::Compose)
        {
            let replay = gadget.replay(walk, &options).unwrap();
            let made: Vec<_> = replay.steps.into_iter().filter_map(|step| step.port).collect();
            assert_eq!(
                (replay.legal, Some(made)),
                (Some(true), results.claims[1].traversals.clone())
            );
        }
    }
    if let Some(closed) = closed {
        assert!(diagrams.iter().all(|diagram| *diagram == diagrams[0]), "{text}");
        let shown = Table::of_diagram(&diagrams[0], closed.ports);
        assert_eq!([shown.beyond(&closed), closed.beyond(&shown)], [None; 2], "{text}");
    }
    verdict
}

#[test]
fn random_networks_agree_with_a_plain_search() {
    let mut verdicts = Vec::new();
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let (ports, has_goals) = (random.usize(2..=3), random.bool());
        let (ours, target) =
            (gadget(random, ports, 2, has_goals), gadget(random, ports, 0, has_goals));
        verdicts.push(agree(&ours, &target, &ENGINES, random));
    }
    for verdict in [Verdict::Holds, Verdict::Fails, Verdict::Unknown] {
        assert!(verdicts.contains(&verdict), "no case has the verdict {verdict}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn published_simulations_hold_and_their_changes_agree_with_a_plain_search() {
    let read = |path: &str| std::fs::read_to_string(format!("../shared/{path}")).unwrap();
    let tables: BTreeMap<String, Value> =
        serde_json::from_str(&read("published/motion/tables.json")).unwrap();
    let numbers = |list: &Value| serde_json::from_value::<Vec<usize>>(list.clone()).unwrap();
    let table = |name: &Value, state: &Value| {
        let written = &tables[name.as_str().unwrap()];
        let transitions: Vec<[usize; 4]> =
            serde_json::from_value(written["transitions"].clone()).unwrap();
        let last = transitions.iter().map(|it| it[0].max(it[3])).max().unwrap();
        Plain::Table(Table {
            ports: written["locations"].as_u64().unwrap() as usize,
            transitions: transitions.into_iter().collect(),
            accepting: vec![true; last + 1],
            start: state.as_u64().unwrap() as usize,
        })
    };
    let (cases, random, mut refuted) =
        (read("cases/motion/simulations.jsonl"), &mut Rng::with_seed(1), 0);
    assert_eq!(cases.lines().count(), 433);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (ports, target) =
            (numbers(&case["ports"]), table(&case["target"], &case["target_state"]));
        let parts = case["parts"].as_array().unwrap().iter();
        let parts: Vec<_> =
            parts.map(|it| (table(&it["g"], &it["state"]), numbers(&it["nodes"]))).collect();
        let network = Plain::Network(ports.clone(), parts.clone());
        let engines = &[Engine::Auto, ENGINES[random.usize(1..4)]];
        assert_eq!(agree(&network, &target, engines, random), Verdict::Holds, "{line}");

        let folder = Folder::new();
        let text = network.text(&folder, "ours") + "[[claim]]\nplanar = true\n";
        let report =
            Gadget::open(folder.write("ours.toml", text)).unwrap().explore(&Options::default());
        assert!(report.unwrap().is_as_expected(), "not planar: {line}");

        let nodes = parts.iter().flat_map(|(_, nodes)| nodes).max().unwrap() + 2;
        for _ in 0..2 {
            let (mut changed, part) = (parts.clone(), random.usize(..parts.len()));
            match (random.u8(..4), &mut changed[part]) {
                (0, _) => drop(changed.remove(part)),
                (1, (Plain::Table(table), _)) => {
                    table.start = random.usize(..table.accepting.len())
                }
                (_, (gadget, placed)) => {
                    placed[random.usize(..gadget.ports())] = random.usize(..nodes)
                }
            }
            let verdict = agree(&Plain::Network(ports.clone(), changed), &target, engines, random);
            refuted += usize::from(verdict == Verdict::Fails);
        }
    }
    assert!(refuted > 433, "only {refuted} changes made a difference");
}
