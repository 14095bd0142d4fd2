//! Forged certificates are refused, and never give a wrong verdict or a panic.

use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};

use super::random::padding;
use crate::support::{Folder, Ran, explore};

const FILE: &str = "proofs/gadget.certificates.json";

/// A gadget whose claims have all been certified.
struct Certified {
    folder: Folder,
    saved: Value,
}

impl Certified {
    fn new(gadget: &str, claims: &[&str]) -> Self {
        let (folder, head) = (Folder::new(), gadget.split("[[claim]]").next().unwrap());
        let claims = String::from_iter(claims.iter().map(|claim| format!("[[claim]]\n{claim}\n")));
        explore(&[
            "check",
            &folder.write("gadget.toml", format!("{head}\n{claims}")),
            "--proofs",
            &folder.path("proofs"),
        ]);
        let saved: Value = serde_json::from_str(&folder.read(FILE)).unwrap();
        assert!(
            saved["claims"].as_array().unwrap().iter().all(|it| it["holds"].is_boolean()),
            "{saved}"
        );
        let this = Self { folder, saved };
        this.verify(&this.saved).exits(0);
        this
    }

    fn of_library(name: &str, claims: &[&str]) -> Self {
        Self::new(&text(name), claims)
    }

    fn verify(&self, saved: &Value) -> Ran {
        self.folder.write(FILE, saved.to_string());
        explore(&["verify", &self.folder.path("proofs"), "--threads", "1"])
    }

    /// Changes the last certificate of a kind, in the order of their names.
    #[track_caller]
    fn refuses(&self, kind: &str, why: &str, forge: impl FnOnce(&mut Value)) {
        let mut saved = self.saved.clone();
        forge(
            saved["certificates"][kind].as_object_mut().unwrap().values_mut().next_back().unwrap(),
        );
        self.verify(&saved).exits(1).prints("REFUSED").prints(why);
    }

    /// Offers the verdicts and the certificates of `other`, under the right fingerprint.
    #[track_caller]
    fn refuses_those_of(&self, other: &Self, why: &str) {
        assert_ne!(self.saved["claims"][0]["holds"], other.saved["claims"][0]["holds"]);
        let mut saved = self.saved.clone();
        saved["claims"][0]["holds"] = other.saved["claims"][0]["holds"].clone();
        saved["certificates"] = other.saved["certificates"].clone();
        self.verify(&saved).exits(1).prints(why).prints("0 of 1 claim certified");
    }
}

fn text(name: &str) -> String {
    fs::read_to_string(format!("gadgets/{name}.toml")).unwrap()
}

fn list(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

/// An OR vertex with a tail, in which a start leaves the inner edge open. A state is one word.
const OR: &str = "format = 1\ngame = 'ncl'\nports = ['a', 'b', 'c']\n[start]\nidle = { a = 'in', b = 'out', c = 'in' }\n\
                  [edges]\na = { ends = ['v'], weight = 2 }\nb = { ends = ['v'], weight = 2 }\n\
                  x = { ends = ['v', 'w'], weight = 2 }\nc = { ends = ['w'], weight = 2 }\n";

#[test]
fn a_list_of_states_must_be_exact() {
    let or = Certified::new(OR, &["always = 'a in or b in or c in'"]);
    or.refuses("states", "a move leads to a state that is not listed", |it| drop(list(it).pop()));
    or.refuses("states", "an initial state is not listed", |it| drop(list(it).remove(1)));
    or.refuses("states", "an initial state is not listed", |it| list(it).clear());
    or.refuses("states", "no predecessor", |it| list(it).push(json!(0b1111)));
    or.refuses("states", "no predecessor", |it| list(it).push(json!(u64::MAX)));
    or.refuses("states", "no predecessor", |it| list(it).extend_from_within(..1));
    or.refuses("states", "no predecessor", |it| list(it).reverse());
    let and = Certified::of_library("ncl/and", &["counts = { states = 5 }"]);
    and.refuses("states", "cut short", |it| drop(list(it).pop()));
}

#[test]
fn certificates_do_not_carry_over_to_another_claim() {
    let of =
        |keys: &str| Certified::new(OR, &[&format!("unreachable = 'c out and a out'\n{keys}")]);
    let holding = of("assume = 'b out'");
    of("assume = 'b out or b in'").refuses_those_of(&holding, "not listed");
    of("").refuses_those_of(&holding, "missing");
    of("while = 'c in or b in'").refuses_those_of(&holding, "not listed");
    holding.refuses_those_of(&of("assume = 'b out or b in'"), "no predecessor");
    of("from = 'b in'\nwhile = 'b in'")
        .refuses_those_of(&of("from = 'b out'\nwhile = 'b out'"), "not listed");
    let initially =
        |initial| Certified::new(OR, &[&format!("initially = 'x -> v'\ninitial = '{initial}'")]);
    initially("every").refuses_those_of(&initially("some"), "opposite verdict");
    let given = |given| Certified::new(OR, &[&format!("legal = ['c']\ngiven = 'x -> {given}'")]);
    given("v").refuses_those_of(&given("w"), "opposite verdict");
}

#[test]
fn certificates_do_not_carry_over_to_another_gadget() {
    for (ours, theirs, claim, why) in [
        ("ncl/or", "ncl/and", "always = 'c out implies (a in and b in)'", "not listed"),
        ("ncl/and", "ncl/or", "possible = ['a', 'c']", "no predecessor"),
        ("mahjong/or", "mahjong/and", "possible = ['a', 'c']", "REFUSED"),
    ] {
        let [ours, theirs] = [ours, theirs].map(|name| Certified::of_library(name, &[claim]));
        ours.refuses_those_of(&theirs, why);
    }
}

#[test]
fn distances_must_fall_and_leave_out_no_state() {
    let or = Certified::new(OR, &["stays_reachable = 'c out'"]);
    let each = |value: Value| move |it: &mut Value| list(it).fill(value);
    or.refuses("distances", "at odds", each(json!(0)));
    or.refuses("distances", "at odds", each(json!(7)));
    or.refuses("distances", "at odds", each(Value::Null));
    or.refuses("distances", "one for each state", |it| drop(list(it).pop()));
    let far = |it: &Value| it.as_u64() > Some(0);
    or.refuses("distances", "at odds", |it| {
        list(it).iter_mut().filter(|it| far(it)).for_each(|it| *it = Value::Null)
    });
}

#[test]
fn each_node_must_have_just_its_states_and_arcs() {
    let or = Certified::new(OR, &["possible = ['c', 'b', 'a']"]);
    or.refuses("subsets", "initial state's node", |it| drop(list(&mut it["sets"][0]).pop()));
    or.refuses("subsets", "initial state's node", |it| list(&mut it["sets"][0]).push(json!(5)));
    or.refuses("subsets", "initial state's node", |it| it["roots"][1] = json!(1));
    or.refuses("subsets", "initial state's node", |it| it["roots"][0] = json!(99));
    or.refuses("subsets", "does not fit", |it| drop(list(&mut it["roots"]).pop()));
    or.refuses("subsets", "does not fit", |it| it["sets"][1][0] = json!(99));
    or.refuses("subsets", "not the moves", |it| drop(list(&mut it["arcs"][0]).pop()));
    or.refuses("subsets", "not the moves", |it| list(&mut it["arcs"][1]).push(json!([7, 0])));
    or.refuses("subsets", "what an arc leads to", |it| it["arcs"][0][0][1] = json!(0));
    or.refuses("subsets", "what an arc leads to", |it| list(&mut it["sets"][1]).clear());
}

fn merged(claim: &str, parts: &Folder) -> Certified {
    Certified::new(&format!("{OR}{}", padding("ncl", parts)), &[claim])
}

#[test]
fn merges_must_cover_the_whole_system() {
    let parts = Folder::new();
    let graph = merged("possible = ['c', 'b', 'a']", &parts);
    // The first two components have the variable 4, and the second has the variable 5 too.
    let without = |component: usize, key: &'static str| {
        move |it: &mut Value| drop(list(&mut it["components"][component][key]).remove(0))
    };
    let everywhere = |key: &'static str| {
        move |it: &mut Value| {
            list(&mut it["components"]).iter_mut().for_each(|it| it[key] = json!([]))
        }
    };
    graph.refuses("plans", "a variable is in no component", everywhere("variables"));
    graph.refuses("plans", "an invariant is not checked", everywhere("invariants"));
    graph.refuses("plans", "an action lacks a participant", everywhere("actions"));
    graph.refuses("plans", "an action lacks a participant", without(0, "actions"));
    graph.refuses("plans", "an invariant is not checked", without(1, "variables"));
    graph.refuses("plans", "out of range", |it| {
        list(&mut it["components"][0]["actions"]).push(json!(999))
    });
    graph.refuses("plans", "out of order", |it| {
        list(&mut it["components"][0]["variables"]).extend_from_within(..1)
    });
    graph.refuses("plans", "left out of the merges", |it| drop(list(&mut it["merges"]).pop()));
    graph.refuses("plans", "no such cluster", |it| list(&mut it["merges"]).extend_from_within(..1));
    graph.refuses("plans", "no such cluster", |it| it["merges"][0] = json!([0, 0]));
    graph.refuses("plans", "no such cluster", |it| it["merges"][0] = json!([0, 999]));
    graph.refuses("states", "not listed", |it| list(it).clear());
    let always = merged("unreachable = 'a out and b out and c out'", &parts);
    always.refuses("plans", "a guard is not checked", |it| {
        // The goal is the first action after those of the 25 edges.
        for component in &mut list(&mut it["components"])[1..] {
            list(&mut component["actions"]).retain(|action| *action != 25);
        }
        it["components"][0]["actions"] = json!([4, 25, 26]);
    });
}

#[test]
fn a_line_must_win() {
    let puzzle = Certified::of_library("ncl/good_drawing", &["solvable = true"]);
    puzzle.refuses("lines", "does not win", |it| drop(list(it).pop()));
    puzzle.refuses("lines", "would have inflow", |it| list(it).reverse());
    puzzle.refuses("lines", "unknown", |it| it[0] = json!("nonsense"));
    puzzle.refuses("lines", "missing", |it| *it = Value::Null);
}

fn two_players() -> Certified {
    Certified::of_library("bounded_2cl/formula", &["value = 'win'"])
}

#[test]
fn a_strategy_must_meet_every_answer() {
    let game = two_players();
    game.refuses("strategies", "no move for a position", |it| drop(list(&mut it["moves"]).pop()));
    game.refuses("strategies", "no move for a position", |it| list(&mut it["moves"]).clear());
    game.refuses("strategies", "no such move", |it| it["moves"][0][1] = json!(123_456));
    game.refuses("strategies", "play goes on for ever", |it| it["moves"][0][1] = json!(u32::MAX));
    game.refuses("strategies", "no such initial state", |it| it["refutes_from"] = json!(9));
    game.refuses("strategies", "no move for a position", |it| it["refutes_from"] = json!(0));
}

/// Three solutions, and four clauses about two further variables that only a proof shows to be void.
const FORMULA: &str = "format = 1\ngame = 'cnf'\ndimacs = '''\np cnf 4 7\n1 2 3 0\n1 2 -3 0\n\
                       -3 4 0\n-3 -4 0\n3 4 0\n1 -2 4 0\n-1 2 4 0\n'''\n";

#[test]
fn solutions_must_be_right_and_complete() {
    let formula = Certified::new(FORMULA, &["solutions = 3"]);
    formula.refuses("solutions", "DRAT proof", |it| drop(list(&mut it["listed"]).pop()));
    formula
        .refuses("solutions", "listed twice", |it| list(&mut it["listed"]).extend_from_within(..1));
    formula.refuses("solutions", "clause", |it| list(&mut it["listed"]).push(json!("0000")));
    formula.refuses("solutions", "wrong length", |it| it["listed"][0] = json!("1"));
    formula.refuses("solutions", "not in binary", |it| it["listed"][0] = json!("1x01"));
    for drat in
        ["", "0\n", "nonsense\n", "1 0 2 0\n", "2147483647 0\n", "7 0\n-7 0\n", "-1 0\n-2 0\n"]
    {
        formula
            .refuses("solutions", "DRAT proof", |it| *it = json!({ "listed": [], "drat": drat }));
    }
    let of = |clauses: &str| {
        Certified::new(&FORMULA.replace("1 2 3 0\n1 2 -3 0", clauses), &["solutions = 3"])
    };
    of("1 -1 0\n2 -2 0").refuses_those_of(&formula, "DRAT proof");
}

/// The paths of all values below `value`.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().zip(0..).for_each(|(it, at)| pointers(it, format!("{path}/{at}"), all))
        }
        Value::Object(items) => {
            items.iter().for_each(|(key, it)| pointers(it, format!("{path}/{key}"), all))
        }
        _ => {}
    }
    all.push(path);
}

#[test]
fn no_random_change_certifies_the_opposite_verdict() {
    let parts = Folder::new();
    let gadgets = [
        Certified::new(OR, &["stays_reachable = 'c out'\nfrom = 'b in'\ninitial = 'some'"]),
        Certified::of_library("ncl/and", &["behaves_as = 'ncl/or'"]),
        Certified::of_library("mahjong/or", &["reachable = 'c out'\nafter = ['a', 'c']"]),
        Certified::of_library("motion/toggle", &["behaves_as = 'motion/diode'"]),
        Certified::new(FORMULA, &["solutions = 3"]),
        two_players(),
        merged("impossible = ['c', 'a']", &parts),
    ];
    let random = &mut Rng::with_seed(1);
    for gadget in gadgets {
        let (mut opposite, mut all) = (gadget.saved.clone(), Vec::new());
        opposite["claims"][0]["holds"] = json!(gadget.saved["claims"][0]["holds"] == false);
        gadget.verify(&opposite).exits(1).prints("opposite verdict");
        pointers(&opposite["certificates"], "/certificates".into(), &mut all);
        for _ in 0..25 {
            let mut forged = opposite.clone();
            match forged.pointer_mut(&all[random.usize(..all.len())]).unwrap() {
                Value::Array(items) if !items.is_empty() => {
                    match (random.usize(..items.len()), random.bool()) {
                        (at, true) => drop(items.remove(at)),
                        (at, false) => items.extend_from_within(at..),
                    }
                }
                Value::Object(items) => items.clear(),
                Value::String(text) => *text = text.replacen('1', "0", 1),
                other => *other = json!(other.as_u64().unwrap_or(0) ^ 1 << random.u32(..6)),
            }
            let ran = gadget.verify(&forged);
            assert!(
                matches!(ran.code, 1 | 2) && !ran.stdout.contains(", certified"),
                "{forged}\n{ran:?}"
            );
        }
    }
}
