//! `-o FILE.lean`. Lean proves its library anew for each file, so the ignored tests use few files.

use std::process::Command;

use fastrand::Rng;

use crate::support::{Folder, Ran, explore, run};

const AND: &str = r#"
format = 1
game = "bounded-ncl"
ports = ["a", "b", "out"]
start = { a = "out", b = "out", out = "in" }

[edges]
a = { ends = ["v"], weight = 1 }
b = { ends = ["v"], weight = 1 }
out = { ends = ["v"], weight = 2 }
"#;

/// The text of the export of `gadget`, and the run that wrote it.
fn exported(gadget: &str, flags: &[&str]) -> (String, Ran) {
    let folder = Folder::new();
    let ran = explore(&[&[gadget, "-o", &folder.path("proof.lean")], flags].concat());
    assert!(ran.code <= 1, "{ran:?}");
    (folder.read("proof.lean"), ran)
}

/// The names of the theorems about the gadget.
fn theorems(text: &str) -> Vec<&str> {
    let (_, last_part) = text.rsplit_once("\n/-! # Part 3").unwrap();
    last_part.lines().filter_map(|line| line.strip_prefix("theorem ")?.split(' ').next()).collect()
}

fn claims_with_theorems(text: &str) -> usize {
    theorems(text).iter().filter(|name| !name.ends_with("_not_vacuous")).count()
}

fn lean(text: &str) -> Ran {
    let folder = Folder::new();
    run(Command::new("lean").args(["-j1", "-DwarningAsError=true", &folder.write("a.lean", text)]))
}

/// Lean accepts the file, and its theorems rest only on Lean's own axioms and on `native_decide`.
fn check(text: &str) {
    let names = theorems(text);
    let queries = names.iter().flat_map(|name| ["#print axioms Gadget.", name, "\n"]);
    let ran = lean(&(text.to_owned() + &queries.collect::<String>())).exits(0);
    let lists: Vec<_> = ran.stdout.split("depends on axioms: [").skip(1).collect();
    assert_eq!(lists.len(), names.len(), "{}", ran.stdout);
    for axiom in lists.iter().flat_map(|list| list.split(']').next().unwrap().split(',')) {
        let is_standard = ["propext", "Classical.choice", "Quot.sound"].contains(&axiom.trim());
        assert!(is_standard || axiom.contains("._native.native_decide.ax"), "{axiom}");
    }
}

/// Random claims about the states that runs reach, with all the keys that restrict runs.
fn claims_about_runs(rng: &mut Rng, statements: &[&str], may_be_some: bool) -> String {
    let mut text = String::new();
    for key in ["always", "unreachable", "reachable", "stays_reachable"].repeat(4) {
        text += "[[claim]]\n";
        for place in [key, "assume", "from", "while"].into_iter().enumerate() {
            let [a, b] = [(); 2].map(|()| rng.choice(statements).unwrap());
            match place {
                (0, key) if rng.bool() => text += &format!("{key} = '{a} and not {b}'\n"),
                (0, key) => text += &format!("{key} = '{a} or {b}'\n"),
                (_, key) if rng.u8(..3) == 0 => text += &format!("{key} = '{a} or not {b}'\n"),
                _ => {}
            }
        }
        if may_be_some && rng.bool() {
            text += "initial = 'some'\n";
        }
    }
    text
}

/// Lean confirms each verdict that is not vacuous, and there are verdicts of both kinds.
fn check_verdicts(gadget: &str) {
    let (text, ran) = exported(gadget, &["--json"]);
    let report = ran.json();
    let names = theorems(&text);
    let claims = report["claims"].as_array().unwrap();
    for (number, claim) in (1..).zip(claims).filter(|(_, claim)| claim["vacuous"] != true) {
        let ending = if claim["verdict"] == "holds" { "" } else { "_fails" };
        assert!(names.contains(&&*format!("claim_{number}{ending}")), "{claim}\n{}", ran.stderr);
    }
    let failures = names.iter().filter(|name| name.ends_with("_fails")).count();
    assert!(0 < failures && failures < claims_with_theorems(&text));
    check(&text);
}

#[test]
fn claims_without_a_theorem_are_listed() {
    let claims = r#"
        [[claim]]
        says = "It is flat"
        planar = true
        [[claim]]
        says = "Nothing is left"
        assume = "a in"
        always = "b in"
        [[claim]]
        says = "It is like the tiles"
        behaves_as = "mahjong/and"
        ports = { a = "a", b = "b", out = "c" }
        [[claim]]
        possible = ["a", "b", "out"]
    "#;
    let folder = Folder::new();
    let (text, ran) = exported(&folder.write("and.toml", AND.to_owned() + claims), &[]);
    assert_eq!(theorems(&text), ["starts_are_not_vacuous", "claim_4"]);
    for line in [
        "Claim 1 is not exported, since it is not about runs: It is flat",
        "Claim 2 is not exported, since its verdict is vacuous: Nothing is left",
        "Claim 3 is not exported, since the other gadget has no export (it is no constraint graph",
    ] {
        assert!(text.contains(line) && ran.stderr.contains(line), "{line}\n{}", ran.stderr);
    }
}

#[test]
fn a_start_keeps_the_numbers_of_its_claims() {
    let (text, _) = exported("gadgets/half_crossover.toml", &["--start", "straight"]);
    assert_eq!(theorems(&text)[1..4], ["claim_1", "claim_4_fails", "claim_11"]);
}

#[test]
fn what_has_no_theorems_is_refused() {
    let folder = Folder::new();
    let refused = |arguments: &[&str], why| {
        explore(&[arguments, &["-o", &folder.path("a.lean")]].concat()).exits(2).complains(why);
    };
    refused(&["mahjong/and"], "it is no constraint graph, automaton");
    refused(&["akari/wire"], "it is no constraint graph, automaton");
    refused(&["push/no_return"], "it has agent ports or checks");
    refused(&["ncl/and", "--count"], "--count decides no claim");
}

#[test]
#[ignore = "needs lean"]
fn lean_proves_the_claims_of_the_half_crossover() {
    let (text, ran) = exported("gadgets/half_crossover.toml", &[]);
    assert_eq!(
        (claims_with_theorems(&text), ran.stderr.matches("not about runs").count()),
        (16, 2)
    );
    check(&text);
}

#[test]
#[ignore = "needs lean"]
fn lean_proves_that_the_crossover_lacks_the_full_crossing_property() {
    let (text, _) = exported("gadgets/crossover.toml", &[]);
    let names = theorems(&text);
    assert!(names.contains(&"claim_1_fails") && names.contains(&"claim_8"), "{names:?}");
    assert!(text.contains(r#"(FullCrossing [("A", "B"), ("C", "D")]"#));
    assert_eq!(claims_with_theorems(&text), 8);
    check(&text);
}

/// The graph has a loop, several variants and an automaton as a part. Its names would end a comment
/// or a string, if they were not escaped, and would then bring in an axiom.
#[test]
#[ignore = "needs lean"]
fn lean_confirms_verdicts_on_a_graph_with_an_automaton() {
    let folder = Folder::new();
    let automaton = r#"
        format = 1
        game = "automaton"
        ports = ["p", "q"]
        arcs = [["idle", "p", "armed"], ["idle", "p", "-/ \" \\"], ["armed", "q", "done"], ["armed", "jam"]]
        start.idle.ports = { p = "out", q = "in" }
    "#;
    folder.write("part.toml", automaton);
    let graph = r#"
        format = 1
        name = "-/ \" axiom no : False /- \u202e"
        game = "bounded-ncl"
        ports = ["a", "b"]
        vertices.x = { gadget = "part.toml", ports = { p = "link", q = "b" } }
        vertices.u.inflow = 3
        vertices."\"»".inflow = 0
        start."-/ def" = { a = "out", b = "in" }
        edges.a = { ends = ["u"], weight = 2 }
        edges.b = { ends = ["x"] }
        edges.link = { ends = ["u", "x"], weight = 2 }
        edges.loop = { ends = ["u", "u"], weight = 1 }
        edges.free = { ends = ["u", "\"»"], weight = [2, 1] }
        [[claim]]
        says = "-/\naxiom no : False\r#exit \u2028 /-"
        possible = ["b"]
        initial = "some"
        [[claim]]
        orders = [["a", "b"]]
        [[claim]]
        legal = ["a?", "link:idle:armed", "x.tau:armed:jam"]
        then = "x.node jam and link reversed"
        [[claim]]
        given = "free -> u"
        legal = ["link:idle:armed", "b"]
        [[claim]]
        after = ["a"]
        reachable = "x.node armed and loop -> u"
        [[claim]]
        counts = { starts = 1, initial_states = 2, variants = 2, nodes = 4, arcs = 4 }
        [[claim]]
        counts = { states = 7, transitions = 7 }
        [[claim]]
        behaves_as = "part.toml"
        ports = { a = "p", b = "q" }
        [[claim]]
        behaves_as = "ncl/wire"
        assume = "a in or b in"
        [[claim]]
        same_outputs = "ncl/wire"
        initial = "some"
        [[claim]]
        refines = "ncl/wire"
    "#;
    let statements = ["a in", "b in", "free -> u", "free reversed", "x.node idle", "x.node jam"];
    let claims = claims_about_runs(&mut Rng::with_seed(1), &statements, true);
    check_verdicts(&folder.write("graph.toml", graph.to_owned() + &claims));
}

#[test]
#[ignore = "needs lean"]
fn lean_confirms_verdicts_on_a_motion_planning_network() {
    let folder = Folder::new();
    let table = r#"
        format = 1
        game = "motion"
        ports = ["p", "q"]
        traversals = ["right: p -> q: left", "left: q -> p: right"]
        accepting = ["right"]
    "#;
    folder.write("returned.toml", table);
    let network = r#"
        format = 1
        game = "motion"
        ports = ["a", "b"]
        part = [
          { name = "x", gadget = "motion/toggle", start = "right", ports = { a = "a", b = "m" } },
          { name = "y", gadget = "motion/toggle", start = "right", ports = { a = "m", b = "b" } },
          { name = "z", gadget = "returned.toml", start = "right", ports = { p = "a", q = "b" } },
        ]
        [[claim]]
        possible = ["a -> b", "a -> b", "b -> a"]
        [[claim]]
        impossible = ["b -> a"]
        [[claim]]
        counts = { parts = 3, states = 4 }
        [[claim]]
        at_least = "returned.toml"
        partner_start = "right"
        ports = { a = "p", b = "q" }
        [[claim]]
        refines = "returned.toml"
        partner_start = "right"
        ports = { a = "p", b = "q" }
        [[claim]]
        behaves_as = "motion/wire"
    "#;
    let claims = claims_about_runs(&mut Rng::with_seed(2), &["x left", "y right", "z left"], false);
    check_verdicts(&folder.write("network.toml", network.to_owned() + &claims));
}

/// The rules have a move that applies everywhere, a settling rule and a forbidden pattern.
#[test]
#[ignore = "needs lean"]
fn lean_confirms_verdicts_on_a_board() {
    let folder = Folder::new();
    let rules = r#"
        format = 1
        kind = "moves"
        words = { floor = ".", block = "0", player = "@" }
        forbidden = ["0 0 @"]
        settle.fall = { rule = "0 . -> . 0", directions = "S" }
        rules.walk = "@ . -> . @"
        rules.push = "@ 0 . -> . @ 0"
        rules.tilt = { rule = "0 . -> . 0", directions = "W", everywhere = true }
    "#;
    folder.write("rules.toml", rules);
    let board = r#"
        format = 1
        game = "rules.toml"
        board = """
        @ 0 . .
        . 0 . .:a
        """
        ports = { a = "a 0" }
        goal = "a 0"
        [[claim]]
        solvable = true
        [[claim]]
        possible = ["a", "a", "a"]
        [[claim]]
        legal = ["push:r1c1:E", "tilt:W"]
        then = "r2c1 0"
        [[claim]]
        counts = { states = 1 }
    "#;
    let statements = ["a in", "r1c1 empty", "r2c1 0", "r2c2 0", "r1c4 @", "r2c3 empty"];
    let claims = claims_about_runs(&mut Rng::with_seed(3), &statements, false);
    check_verdicts(&folder.write("board.toml", board.to_owned() + &claims));
}

#[test]
#[ignore = "needs lean"]
fn lean_refuses_a_changed_weight_and_a_changed_claim() {
    let claims = r#"
        [[claim]]
        impossible = ["a", "out"]
        [[claim]]
        possible = ["b", "a", "out"]
        [[claim]]
        possible = ["a", "b", "out"]
    "#;
    let folder = Folder::new();
    let (mut text, _) = exported(&folder.write("and.toml", AND.to_owned() + claims), &[]);
    // Each change breaks one of the first two theorems, and neither breaks the third.
    for (old, new) in [
        (r#"⟨"a", ⟨"v", 1⟩, none⟩"#, r#"⟨"a", ⟨"v", 2⟩, none⟩"#),
        (r#"[["b", "a", "out"]]"#, r#"[["b", "out", "a"]]"#),
    ] {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text = text.replace(old, new);
    }
    let ran = lean(&text).exits(1);
    let errors: Vec<_> = ran.stdout.split(": error").skip(1).collect();
    assert_eq!(errors.len(), 2, "{}", ran.stdout);
    for (error, claim) in errors.iter().zip([r#"[["a", "out"]]"#, r#"[["b", "out", "a"]]"#]) {
        assert!(error.contains(claim) && error.contains("is false"), "{error}");
    }
}
