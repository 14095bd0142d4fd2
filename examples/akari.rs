//! Adds a game from outside the crate: Akari (Light Up), by writing its rules as a formula.
//!
//! Bulbs go on white cells so that every white cell is lit, no bulb lights another, and a numbered
//! wall touches exactly so many bulbs. In a board, `.` is white, `#` or a digit is a wall, and a
//! letter is a white cell that is a port: it is true when it holds a bulb.
//!
//! Run it with `cargo run --example akari`.

use gadget_explorer::{Error, Gadget, Options, Report};

/// A bulb at `a` keeps the next cell empty, so the 1 has its bulb on the far side, and `b` has none.
const INVERTER: &str = "a.1.\n###b";
const CLAIMS: &str = r#"
inputs = ["a"]
outputs = ["b"]

[[claim]]
says = "Without a bulb at a, there is one at b"
always = "a false implies b true"

[[claim]]
says = "It is an inverter"
behaves_as = { b = "a false" }

[[claim]]
says = "It has one solution for each input"
parsimonious = true
"#;

const STEPS: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// A gadget file for `board`, up to its ports and claims. A variable says that a cell has a bulb.
fn encode(board: &str) -> String {
    let rows = (0..).zip(board.lines());
    let cells = rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, c)| ((x, y), c)));
    let (white, walls): (Vec<_>, Vec<_>) = cells.partition(|&(_, c)| c == '.' || c.is_alphabetic());
    let variable =
        |at| white.iter().position(|&(cell, _)| cell == at).map(|place| place as i32 + 1);

    let mut clauses: Vec<Vec<i32>> = Vec::new();
    for (bulb, &((x, y), _)) in (1..).zip(&white) {
        let ray = |(dx, dy)| (1..).map_while(move |far| variable((x + far * dx, y + far * dy)));
        let seen: Vec<_> = STEPS.into_iter().flat_map(ray).collect();
        clauses.extend(seen.iter().map(|&other| vec![-bulb, -other]));
        clauses.push([vec![bulb], seen].concat());
    }
    for ((x, y), wall) in walls {
        let Some(wanted) = wall.to_digit(10) else { continue };
        let around: Vec<_> =
            STEPS.iter().filter_map(|(dx, dy)| variable((x + dx, y + dy))).collect();
        for bulbs in (0..1_u32 << around.len()).filter(|bulbs| bulbs.count_ones() != wanted) {
            let differs =
                |(i, &cell): (usize, &i32)| if bulbs >> i & 1 == 1 { -cell } else { cell };
            clauses.push(around.iter().enumerate().map(differs).collect());
        }
    }

    let mut file = String::from("format = 1\ngame = \"cnf\"\n");
    for (number, (_, port)) in (1..).zip(&white).filter(|(_, (_, c))| c.is_alphabetic()) {
        file += &format!("variables.{port} = {number}\n");
    }
    file += &format!("dimacs = '''\np cnf {} {}\n", white.len(), clauses.len());
    for clause in clauses {
        file.extend(clause.iter().map(|literal| format!("{literal} ")).chain(["0\n".into()]));
    }
    file + "'''\n"
}

fn explore(board: &str, claims: &str) -> Result<Report, Error> {
    Gadget::parse(&(encode(board) + claims), "akari.toml")?.explore(&Options::default())
}

fn main() -> Result<(), Error> {
    print!("{}", explore(INVERTER, CLAIMS)?);
    Ok(())
}

#[test]
fn the_inverter_needs_its_clue() {
    let report = explore(INVERTER, CLAIMS).unwrap();
    assert!(report.is_as_expected() && report.verdicts().count() == 3, "{report}");
    assert!(!explore(&INVERTER.replace('1', "#"), CLAIMS).unwrap().is_as_expected());
}

#[test]
fn an_empty_square_has_as_many_solutions_as_rooks_have_places() {
    assert!(
        explore("....\n....\n....\n....", "[[claim]]\nsolutions = 24").unwrap().is_as_expected()
    );
}
