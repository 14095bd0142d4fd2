//! The Tantrix and Rummikub gadgets that were found by search work together, and can be found again.

use std::fs;

use crate::support::{Folder, explore};

fn absolute(path: &str) -> String {
    fs::canonicalize(format!("gadgets/{path}.toml")).unwrap().to_str().unwrap().to_owned()
}

/// Each Rummikub gadget with the weights of its vertex at `a`, `b` and `c`, and the role of `b`.
const CHAINING: [(&str, [u8; 3], &str); 4] = [
    ("and", [1, 1, 2], "inputs"),
    ("or", [2, 2, 2], "inputs"),
    ("fanout", [2, 1, 1], "outputs"),
    ("choice", [1, 1, 1], "outputs"),
];

/// Sixteen tables of two gadgets, which fit the 13 values of a standard set, and sixty-four of three.
#[test]
fn rummikub_chains_are_their_constraint_graphs() {
    let folder = Folder::new();
    let chains =
        [2, 3].into_iter().flat_map(|n| (0..4_usize.pow(n)).map(move |code| (n as usize, code)));
    for (length, code) in chains {
        let links: Vec<_> = (0..length).map(|at| CHAINING[code >> (2 * at) & 3]).collect();
        let (last, end) = (length - 1, links[length - 1].1[2]);
        let (mut inputs, mut outputs) = (vec!["g0.a".to_owned()], vec![format!("g{last}.c")]);
        let mut parts = String::new();
        let mut edges = format!("'g{last}.c' = {{ ends = ['g{last}'], weight = {end} }}\n");
        for (at, &(name, [a, b, _], role)) in links.iter().enumerate() {
            let file = absolute(&format!("rummikub/chain_{name}"));
            parts += &format!("[[part]]\nname = 'g{at}'\ngadget = '{file}'\n");
            if role == "inputs" { &mut inputs } else { &mut outputs }.push(format!("g{at}.b"));
            edges += &format!("'g{at}.b' = {{ ends = ['g{at}'], weight = {b} }}\n");
            let Some(before) = at.checked_sub(1) else {
                edges += &format!("'g0.a' = {{ ends = ['g0'], weight = {a} }}\n");
                continue;
            };
            parts += &format!("join = {{ a = 'g{before}.c' }}\n");
            let c = links[before].1[2];
            edges += &format!("e{at} = {{ ends = ['g{before}', 'g{at}'], weight = [{c}, {a}] }}\n");
        }
        let (ports, values) = ([&inputs[..], &outputs].concat(), 6 * length + 1);
        let graph = format!("format = 1\ngame = 'ncl'\nports = {ports:?}\n[edges]\n{edges}");
        let graph = folder.write(&format!("graphs/{length}_{code}.toml"), graph);
        let table = format!(
            "format = 1\ngame = 'rummikub'\nvalues = {values}\ninputs = {inputs:?}\n\
             outputs = {outputs:?}\n{parts}[[claim]]\nsame_outputs = '{graph}'"
        );
        folder.write(&format!("tables/{length}_{code}.toml"), table);
    }
    explore(&["check", &folder.path("tables")]).exits(0).prints("80 claims: 80 hold");
}

/// Checks a Tantrix board of `(name, gadget, joins)`, whose ports are `names`.
fn circuit(head: &str, parts: &[(&str, &str, &str)], outputs: &str) {
    let part = |(name, file, join): &(&str, &str, &str)| {
        let file = absolute(&format!("tantrix/{file}"));
        format!("[[part]]\nname = '{name}'\ngadget = '{file}'\n{join}\n")
    };
    let text = format!(
        "format = 1\ngame = 'tantrix'\n{head}\n{}\
         [[claim]]\nbehaves_as = {{ {outputs} }}\n[[claim]]\nparsimonious = true",
        parts.iter().map(part).collect::<String>()
    );
    let folder = Folder::new();
    explore(&["check", &folder.write("circuit.toml", text)]).exits(0).prints("2 hold");
}

#[test]
fn the_two_colour_cross_works_between_the_papers_subpuzzles() {
    circuit(
        "colours = 2\ninputs = ['a']\noutputs = ['x', 'y']\n\
         names = { a = 'copy.a', x = 'left.f', y = 'right.b' }",
        &[
            ("copy", "two_copy", ""),
            ("first", "two_cross", "join = { a = 'copy.l', b = 'copy.g' }"),
            ("second", "two_cross", "join = { a = 'first.c', b = 'first.d' }"),
            ("left", "two_not", "join = { a = 'second.c' }"),
            ("right", "two_wire", "join = { a = 'second.d' }"),
        ],
        "x = 'a red', y = 'a blue'",
    );
}

#[test]
fn copy_and_and_move_make_a_wire() {
    for (colours, [copy, and, step]) in [
        (3, ["three_copy", "three_and_wide", "three_move"]),
        (4, ["four_copy", "four_and", "four_move"]),
    ] {
        circuit(
            &format!(
                "colours = {colours}\ninputs = ['a']\noutputs = ['z']\nnames = {{ a = 'copy.a', z = 'move.b' }}"
            ),
            &[
                ("copy", copy, ""),
                ("and", and, "join = { a = 'copy.b', b = 'copy.c' }"),
                ("move", step, "join = { a = 'and.c' }"),
            ],
            "z = 'a blue'",
        );
    }
}

#[test]
fn the_quick_sketches_can_be_filled() {
    let names = "three_move three_copy four_wire four_not four_bool four_test_true four_test_false";
    let names = names.split(' ').map(|name| format!("tantrix_{name}"));
    for name in names.chain(["rummikub_chain_or".into()]) {
        explore(&["synth", &format!("gadgets/sketches/{name}.toml")]).exits(0).prints("found:");
    }
}
