//! Verdicts that rest on an assumption or on nothing, and failures that a claim pins.

use gadget_explorer::{Gadget, Options};
use serde_json::Value;

use crate::support::{Folder, Ran, explore};

pub fn input(name: &str) -> String {
    format!("tests/verdicts/{name}.toml")
}

fn claims(report: &Value) -> &[Value] {
    report["claims"].as_array().unwrap()
}

/// Explores the gadget of the file at `path`, with one `claim` in place of its own.
fn with_claim(path: &str, claim: &str, flags: &[&str]) -> Ran {
    let (folder, text) = (Folder::new(), std::fs::read_to_string(path).unwrap());
    let gadget = text.split("[[claim]]").next().unwrap();
    explore(&[&[&*folder.write("g.toml", format!("{gadget}[[claim]]\n{claim}"))], flags].concat())
}

#[test]
fn vacuous_verdicts_are_marked_and_fail_under_strict() {
    let names = [
        "given_always",
        "dead_and",
        "no_solution",
        "no_ports",
        "nothing_to_count",
        "given_typo_fails",
    ];
    for path in names.map(input) {
        let report = explore(&[&path, "--json"]).exits(0).json();
        assert!(claims(&report).iter().all(|claim| claim["vacuous"] == true), "{path}");
        explore(&["check", &path]).exits(0).prints("warning:").prints("vacuous");
        explore(&["check", &path, "--strict"]).exits(1);
        explore(&[&path, "--strict"]).exits(1).prints("(vacuous)");
        let (gadget, mut options) = (Gadget::open(&path).unwrap(), Options::default());
        let found = gadget.explore(&options).unwrap();
        assert!(found.is_as_expected() && found.vacuous_claims().count() == claims(&report).len());
        options.strict = true;
        assert!(!gadget.explore(&options).unwrap().is_as_expected());
    }
    let pair = ["compare", &input("no_ports"), &input("no_ports_other")];
    explore(&pair).exits(0).prints("vacuous: there is no port");
    assert_eq!(
        explore(&[&pair[..], &["--strict", "--json"]].concat()).exits(1).json()["vacuous"],
        true
    );
}

#[test]
fn a_verdict_that_rests_on_something_is_not_vacuous() {
    let cases = [
        ("given_always", "given = 'a red'\nalways = 'b red'"),
        ("given_always", "given = 'a red'\npossible = 'b blue'\nexpect = 'fails'"),
        ("dead_and", "solutions = 0"),
        ("given_typo_fails", "given = 'a out'\nlegal = ['b']\nexpect = 'fails'"),
        ("nothing_to_count", "arrivals = { a = 1 }\ncannot_force = { b = 2 }"),
    ];
    for (name, claim) in cases {
        with_claim(&input(name), claim, &["--strict"]).exits(0);
    }
}

#[test]
fn every_output_marks_a_vacuous_verdict() {
    for name in ["given_typo_fails", "dead_and", "nothing_to_count"] {
        let folder = Folder::new();
        let path = folder.write("in/g.toml", std::fs::read(input(name)).unwrap());
        for file in ["g.md", "g.html", "g.tex"] {
            explore(&[&path, "-o", &folder.path(file)]).exits(0);
        }
        let report = ["report", &folder.path("in"), "--out", &folder.path("out")];
        explore(&[&report[..], &["--strict"]].concat()).exits(1);
        explore(&report).exits(0);
        explore(&["check", &path, "--junit", &folder.path("lax.xml")]).exits(0);
        explore(&["check", &path, "--strict", "--junit", &folder.path("strict.xml")]).exits(1);
        for file in ["g.md", "g.html", "g.tex", "out/index.md", "out/index.html", "lax.xml"] {
            assert!(folder.read(file).contains("vacuous"), "{name}: {file}");
        }
        assert!(!folder.read("lax.xml").contains("<failure"));
        assert!(folder.read("strict.xml").contains("<failure"));
    }
}

#[test]
fn a_failure_elsewhere_than_pinned_is_not_as_expected() {
    let (wire, half) = (&*input("fails_any_start"), "gadgets/half_crossover.toml");
    let (and, or) = ("gadgets/cnf/and.toml", "gadgets/ncl/or.toml");
    let variable = "gadgets/dou_shou_qi/variable.toml";
    let cases = [
        (wire, "possible = ['a', 'b']\nfails_at = 'backward'", 0),
        (wire, "possible = ['a', 'b']\nfails_at = 'forward'", 1),
        (wire, "possible = ['a', 'b']\nfails_at = ['forward', 'backward']", 1),
        (wire, "possible = ['a', 'a']\nfails_at = 'forward'", 1),
        (
            half,
            "start = 'straight'\npossible = ['b', 'a', 'd', 'c']\nfails_after = ['b', 'a', 'd']",
            0,
        ),
        (half, "start = 'straight'\npossible = ['b', 'a', 'd', 'c']\nfails_after = ['b']", 1),
        // Either of two shortest witnesses may be pinned, and a longer one may not.
        (or, "always = 'c in'\nfails_after = ['a', 'c']", 0),
        (or, "always = 'c in'\nfails_after = ['b', 'c']", 0),
        (or, "always = 'c in'\nfails_after = ['a', 'b']", 1),
        (or, "always = 'c in'\nfails_after = ['a', 'b', 'c']", 1),
        (and, "behaves_as = 'ncl/or'\nfails_at = 'exactly 1 of (a true, b true)'", 0),
        (and, "behaves_as = 'ncl/or'\nfails_at = 'a true'", 1),
        (and, "always = 'c false'\nfails_at = 'a true'", 0),
        (and, "always = 'c true'\nfails_at = 'a false'", 1),
        (variable, "can_force = { t = 1 }\nfails_at = 'first=black'", 0),
        (variable, "can_force = { t = 1 }\nfails_at = 'first=red'", 1),
        (variable, "can_force = { t = 1 }\nfails_after = ['b1xb2']", 0),
        (variable, "can_force = { t = 1 }\nfails_after = ['pass']", 1),
    ];
    for (path, claim, code) in cases {
        let ran = with_claim(path, &format!("{claim}\nexpect = 'fails'"), &["--json"]);
        assert_eq!(ran.code, code, "{claim}\n{}{}", ran.stdout, ran.stderr);
        let judged = &ran.json()["claims"][0];
        assert!(judged["verdict"] == "fails" && judged["unexpected"].is_string() == (code == 1));
    }
    let claim = "possible = ['a', 'b']\nfails_at = 'forward'";
    with_claim(wire, claim, &[]).exits(2).complains("goes only with `expect = \"fails\"`");
    with_claim(wire, &format!("{claim}\nexpect = 'fails'"), &[])
        .prints("FAILS, but not as expected")
        .prints("it should fail only at start forward");
}
