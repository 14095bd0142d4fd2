//! On random constraint graphs, the certificates bear out each verdict that the engines give.

use fastrand::Rng;
use gadget_explorer::{Gadget, Options, Verdict};

use crate::support::Folder;

/// A part with free edges, which gives a graph too many initial states to list, so that it is merged.
pub fn padding(game: &str, folder: &Folder) -> String {
    let edges = String::from_iter(
        (0..20).map(|it| format!("e{it} = {{ ends = ['u{it}', 'v{it}'], weight = 1 }}\n")),
    );
    let vertices = String::from_iter(
        (0..20).map(|it| format!("u{it} = {{ inflow = 0 }}\nv{it} = {{ inflow = 0 }}\n")),
    );
    let port = "q = { ends = ['u0'], weight = 1 }";
    let part = format!(
        "format = 1\ngame = '{game}'\nports = ['q']\n[edges]\n{port}\n{edges}[vertices]\n{vertices}"
    );
    let part = format!(
        "{{ gadget = '{}', ports = {{ q = 'q' }} }}",
        folder.write("free.toml", part + "[start]\ns = { q = 'in' }")
    );
    format!(
        "q = {{ ends = ['free', 'sink'], weight = 1 }}\n[vertices]\nsink = {{ inflow = 0 }}\nfree = {part}\n"
    )
}

/// A ring of three vertices with a port each, and two chords.
fn graph(game: &str, random: &mut Rng) -> String {
    let [b, c] = [(); 2].map(|()| ["in", "out"][random.usize(..2)]);
    let mut text = format!(
        "format = 1\ngame = '{game}'\nports = ['a', 'b', 'c']\n[start]\ns = {{ a = 'in', b = '{b}', c = '{c}' }}\n[edges]\n"
    );
    let ends = ["'u'", "'v'", "'w'", "'u', 'v'", "'v', 'w'", "'w', 'u'", "'u', 'v'"];
    for (name, ends) in ["a", "b", "c", "x", "y", "z", "t"].into_iter().zip(ends) {
        text += &format!("{name} = {{ ends = [{ends}], weight = {} }}\n", random.u8(1..=2));
    }
    text
}

fn condition(random: &mut Rng) -> String {
    let statements =
        ["a in", "a out", "b in", "b out", "c in", "c out", "x -> u", "y -> w", "z -> u"];
    let [one, other] = [(); 2].map(|()| statements[random.usize(..statements.len())]);
    format!("'{one} {} {other}'", ["and", "or", "or"][random.usize(..3)])
}

/// `is_merged` leaves out the claims that need a list of states.
fn claim(random: &mut Rng, is_merged: bool) -> String {
    let order =
        format!("{:?}", Vec::from_iter((0..random.usize(1..4)).map(|_| random.char('a'..='c'))));
    let (it, all) = (condition(random), &["assume", "from", "while"][..]);
    let (mut text, keys) = match random.u8(..if is_merged { 7 } else { 11 }) {
        0 => (format!("always = {it}"), all),
        1 => (format!("unreachable = {it}"), all),
        2 => (format!("reachable = {it}"), &["assume", "while"][..]),
        3 => (format!("reachable = {it}\nafter = {order}"), &all[..1]),
        4 => (format!("possible = {order}"), &all[..1]),
        5 => (format!("impossible = {order}"), &all[..1]),
        6 => (format!("initially = {it}"), &[][..]),
        7 => (format!("stays_reachable = {it}"), all),
        8 => (format!("reachable = {it}"), all),
        9 => (format!("reachable = {it}\nafter = {order}"), all),
        _ => (format!("legal = {order}\nthen = {it}"), &["given"][..]),
    };
    for key in keys {
        if random.bool() {
            text += &format!("\n{key} = {}", condition(random));
        }
    }
    format!("[[claim]]\n{text}\ninitial = '{}'\n", ["every", "some"][random.usize(..2)])
}

fn agree(seeds: u64, is_merged: bool) {
    let (mut options, mut verdicts) = (Options::default(), Vec::new());
    (options.certify, options.threads) = (true, Some(1));
    for seed in 0..seeds {
        let random = &mut Rng::with_seed(seed);
        let (game, folder) = (["ncl", "bounded-ncl"][random.usize(..2)], Folder::new());
        let mut text = graph(game, random);
        text.extend(is_merged.then(|| padding(game, &folder)));
        text.extend((0..10).map(|_| claim(random, is_merged)));
        // Some starts have no legal state.
        let Ok(gadget) = Gadget::parse(&text, "random.toml") else { continue };
        for claim in gadget.explore(&options).unwrap().results().claims {
            assert_eq!(claim.certified, Some(true), "{text}{claim:?}");
            verdicts.push(claim.verdict);
        }
    }
    for verdict in [Verdict::Holds, Verdict::Fails] {
        assert!(verdicts.iter().filter(|it| **it == verdict).count() as u64 > seeds);
    }
}

#[test]
fn lists_of_states_agree_with_the_engines() {
    agree(300, false);
}

#[test]
fn merges_agree_with_the_engines() {
    agree(6, true);
}
