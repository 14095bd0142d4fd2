//! Fills the holes of a sketch so that its claims come out as it expects.
//!
//! Where the game has a template for the holes, a SAT solver proposes gadgets and learns from
//! counterexamples (`guided`). Otherwise all are tried in turn (`exhaustive`). Either way, a gadget
//! counts only once its file has been read and judged like any other.

mod exhaustive;
mod guided;
mod memo;
mod specification;
mod text;

use std::time::Duration;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::check::solutions::refutes;
use crate::claims::tables::Claim;
use crate::engines::options::Settings;
use crate::engines::sat::proof;
use crate::format::{Item, Result, Table, same_keyword};
use crate::games::Gadget;
use crate::model::formula::Formula;
use crate::model::limits::{Budget, Limited, Stop};
use crate::model::sketch::Template;
use crate::report::Report;
use memo::RefutedBehaviours;
use specification::Specification;
use text::Candidate;
pub(crate) use text::Sketch;

/// All that a search needs to go on after an interruption.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub tried: u64,
    /// The gadget with the fewest pieces so far.
    pub best: Option<Candidate>,
    /// The last candidate that `exhaustive` has tried.
    last: Option<Candidate>,
    /// The clauses that `guided` has learnt, by the indices of their literals.
    learnt: Vec<Vec<u32>>,
}

/// It is called with the progress after each step.
pub(crate) type Listener<'a> = dyn FnMut(&Progress) -> Result<()> + 'a;

pub(crate) enum Ending {
    /// [`Progress::best`] is the answer.
    Complete,
    /// The same, with a checked DRAT proof that this formula of the remaining candidates has no model.
    Refuted(Box<Formula>, String),
    /// No gadget whatever could meet the claims.
    Contradiction(String),
    Limit(Stop),
}

impl Sketch {
    /// The number of ways to fill the holes.
    pub fn candidates(&self) -> BigUint {
        self.holes.iter().map(|hole| BigUint::from(hole.options.len())).product()
    }

    /// With `fewest`, the search goes on until no gadget with fewer pieces is left.
    pub fn search(
        &self,
        fewest: bool,
        progress: &mut Progress,
        listener: &mut Listener<'_>,
        settings: &Settings,
    ) -> Result<Ending> {
        let (certify, settings) = (
            settings.certify,
            &Settings { certify: false, proves_rows: false, ..settings.clone() },
        );
        let mut search = || -> Limited<Ending> {
            let sample = self.sample(settings)?;
            if let Some(why) = contradiction(&sample.claims) {
                return Ok(Ending::Contradiction(why));
            }
            let specification = match sample.rules.constraint_puzzle() {
                Some(game) => {
                    let claims = sample.claims.iter().map(|claim| Claim::read(claim, game));
                    match Specification::of(
                        &claims.collect::<Result<Vec<_>>>()?,
                        game.ports(),
                        &settings.budget,
                    )? {
                        Ok(specification) => Some(specification),
                        Err(why) => return Ok(Ending::Contradiction(why)),
                    }
                }
                None => None,
            };
            // A checkpoint of an exhaustive search goes on as one, even if there is a template now.
            let remaining = match specification
                .filter(|specification| specification.can_guide() && progress.last.is_none())
                .and_then(|specification| Some((self.template(settings)?, specification)))
            {
                Some((template, specification)) => guided::search(
                    self,
                    &template,
                    &specification,
                    fewest,
                    progress,
                    listener,
                    settings,
                )?,
                None => {
                    let refuted = RefutedBehaviours::new(&sample);
                    exhaustive::search(self, &refuted, progress, listener, settings)
                        .map(|()| None)?
                }
            };
            let Some(formula) = remaining.filter(|_| certify) else { return Ok(Ending::Complete) };
            let drat = proof::refute(&formula, &settings.budget)?;
            let drat = drat.ok_or_else(|| Stop::bug("two runs of the solver disagree"))?;
            refutes(&drat, &formula, &settings.budget)?;
            Ok(Ending::Refuted(formula.into(), drat))
        };
        match search() {
            Ok(ending) => Ok(ending),
            Err(Stop::Error(error)) => Err(*error),
            Err(stop) => Ok(Ending::Limit(stop)),
        }
    }

    /// Some candidate that is a well-formed file, so that a mistake in the sketch is reported at
    /// once.
    fn sample(&self, settings: &Settings) -> Limited<Gadget> {
        const TRIES: usize = 2000;
        // With no budget, a report reads all the claims and searches nothing.
        let expired = Budget::new(None, None, Some(Duration::ZERO), None);
        let out_of_time = Settings { budget: expired, ..settings.clone() };
        let read = |candidate: &[usize]| {
            let gadget = Gadget::read(&self.fill(candidate, false))?;
            Report::new(&gadget, &out_of_time).map(|_| gadget)
        };
        let error = match read(&self.fullest()) {
            Ok(gadget) => return Ok(gadget),
            Err(error) => error,
        };
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..TRIES {
            settings.budget.check(0)?;
            if let Ok(gadget) = read(
                &self
                    .holes
                    .iter()
                    .map(|hole| random.usize(0..hole.options.len()))
                    .collect::<Vec<_>>(),
            ) {
                return Ok(gadget);
            }
        }
        Err(error.into())
    }

    fn template(&self, settings: &Settings) -> Option<Template> {
        let encode = self.syntax.encoder?;
        let filled = Table::parse(&self.fill(&self.fullest(), self.syntax.names_cells)).ok()?;
        encode(&filled, &self.holes, &Formula::default().within(&settings.budget))
    }

    /// Whether `candidate` is a well-formed gadget whose claims are all as expected.
    ///
    /// A candidate that cannot be decided stops the search, since "none" would otherwise be a guess.
    fn accepts(
        &self,
        candidate: &[usize],
        refuted: &RefutedBehaviours,
        settings: &Settings,
    ) -> Limited<bool> {
        settings.budget.check(0)?;
        let gadget = Gadget::read(&self.fill(candidate, false));
        let behaviour = gadget.as_ref().ok().and_then(|it| refuted.behaviour(it, &settings.budget));
        if behaviour.as_ref().is_some_and(|behaviour| refuted.contains(behaviour)) {
            return Ok(false);
        }
        let report = gadget.and_then(|gadget| Report::new(&gadget, settings));
        if let (Some(behaviour), Ok(report)) = (behaviour, &report) {
            refuted.learn(behaviour, report);
        }
        match report {
            Ok(report) if report.is_as_expected() => Ok(true),
            Ok(report) if !report.claims.iter().any(|claim| claim.is_surprise()) => {
                settings.budget.check(0)?;
                Err(report
                    .stops()
                    .max_by_key(|stop| stop.is_failure())
                    .cloned()
                    .unwrap_or(Stop::Capacity("the search for one of a candidate's claims")))
            }
            Ok(_) => Ok(false),
            Err(error) if error.is_too_large() => Err(Stop::Capacity("the size of a candidate")),
            // Reading may have been cut short by a limit.
            Err(_) => settings.budget.check(0).map(|()| false),
        }
    }
}

/// Two claims that say the same, word for word, and expect opposite verdicts.
fn contradiction(claims: &[Table]) -> Option<String> {
    let spelling = |item: &Item| {
        item.place.source().text()[item.place.span()]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let content = |claim: &Table| {
        let is_heading =
            |key: &str| ["says", "why", "expect"].iter().any(|own| same_keyword(own, key));
        let entries = claim.entries().iter().filter(|(key, _)| !is_heading(&key.text));
        entries
            .map(|(key, item)| (key.text.clone(), spelling(item)))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let fails = |claim: &Table| {
        claim
            .get("expect")
            .is_some_and(|item| item.text().is_ok_and(|text| same_keyword(text, "fails")))
    };
    (0..claims.len()).find_map(|later| {
        let opposes = |earlier: &Table| {
            fails(earlier) != fails(&claims[later]) && content(earlier) == content(&claims[later])
        };
        let earlier = claims[..later].iter().position(opposes)?;
        Some(format!(
            "claims {} and {} say the same, but one is expected to fail",
            earlier + 1,
            later + 1
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::options::Options;
    use crate::format::Source;

    /// Both searches must agree on whether there is a gadget, and on its fewest pieces.
    fn agree(text: &str) -> bool {
        let sketch =
            Sketch::read(Source::new("test.toml".as_ref(), &format!("format = 1\n{text}")))
                .unwrap();
        let options = Options { threads: Some(1), ..Options::default() };
        let both = |settings: &Settings| {
            assert!(sketch.template(settings).is_some(), "{text}");
            let [mut guided, mut plain] = [(); 2].map(|()| Progress::default());
            let ending = sketch.search(true, &mut guided, &mut |_| Ok(()), settings).unwrap();
            assert!(matches!(ending, Ending::Complete) && guided.last.is_none(), "{text}");
            assert!(
                exhaustive::search(
                    &sketch,
                    &Default::default(),
                    &mut plain,
                    &mut |_| Ok(()),
                    settings
                )
                .is_ok()
            );
            [guided, plain].map(|progress| progress.best.map(|best| sketch.pieces(&best)))
        };
        let [guided, plain] = options.run(None, both).unwrap();
        assert_eq!(guided, plain, "{text}");
        plain.is_some()
    }

    #[test]
    fn a_remembered_behaviour_gives_each_filling_its_own_verdict() {
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(4), 0);
        let claims = [
            "behaves_as = 'ncl/and'",
            "same_outputs = 'ncl/or'",
            "possible = ['a', 'c']\nexpect = 'fails'",
            "impossible = ['c']",
            "reachable = 'A gone'",
            "impossible = ['a', 'c']\nassume = 'A present'",
        ];
        for _ in 0..24 {
            let mut tiles = ["a", "b", "c", "*", "*", "*", "*"];
            random.shuffle(&mut tiles);
            let [first, second] = [(); 2].map(|()| claims[random.usize(..claims.len())]);
            let text = format!(
                "format = 1\ngame = 'mahjong'\ninputs = ['a', 'b']\noutputs = ['c']\nholes = ['A', 'B']\n\
                 sections = ['{}', '{}']\n[[claim]]\n{first}\n[[claim]]\n{second}",
                tiles[..5].join(" "),
                tiles[5..].join(" ")
            );
            let sketch = Sketch::read(Source::new("test.toml".as_ref(), &text)).unwrap();
            let compare = |settings: &Settings| {
                let refuted = RefutedBehaviours::new(&sketch.sample(settings).unwrap());
                let is_accepted = |number: &usize| {
                    let candidate = [0, 1, 2, 3].map(|hole| number >> hole & 1);
                    let plain = sketch.accepts(&candidate, &Default::default(), settings);
                    assert_eq!(sketch.accepts(&candidate, &refuted, settings), plain, "{text}");
                    plain.unwrap()
                };
                (0..16).filter(is_accepted).count()
            };
            accepted +=
                Options { threads: Some(1), ..Options::default() }.run(None, compare).unwrap();
        }
        assert!((10..300).contains(&accepted), "{accepted}");
    }

    /// A claim of some counts for two ports. At least one row has a solution.
    fn table(random: &mut fastrand::Rng, likely: [u8; 4]) -> String {
        let mut counts =
            likely.map(|count| if random.u8(0..5) == 0 { random.u8(0..3) } else { count });
        counts[1] = counts[1].max(u8::from(counts == [0; 4]));
        let [w, x, y, z] = counts;
        format!(
            "\ninputs = ['a']\noutputs = ['b']\n[[claim]]\ntable = '''a b\n0 0 {w}\n0 1 {x}\n1 0 {y}\n1 1 {z}'''"
        )
    }

    fn some_are_found(rounds: usize, mut sketch: impl FnMut(&mut fastrand::Rng) -> String) {
        let mut random = fastrand::Rng::with_seed(8);
        let found = (0..rounds).filter(|_| agree(&sketch(&mut random))).count();
        assert!(0 < found && found < rounds, "{found} of {rounds}");
    }

    #[test]
    fn the_guided_search_agrees_with_trying_all_in_tantrix() {
        some_are_found(20, |random| {
            let (a, b) = (random.u8(3..=5), random.u8(1..=5));
            let board = format!("board = '''\n. *(3|{b}):b .\n*(.|3|8) . *\n. *(3|{a}):a .'''");
            format!("game = 'tantrix'\ncolours = 2\n{board}{}", table(random, [1, 0, 0, 1]))
        });
    }

    #[test]
    fn the_guided_search_agrees_with_trying_all_in_double_choco() {
        some_are_found(16, |random| {
            let board = "board = '''\n2:a #2:a\n*(2|.|1) *(#2|#|_)\n*(.|2):b *(#2|#):b\n*(_|.|#) *(_|#1|.)'''";
            format!("game = 'double-choco'\n{board}{}", table(random, [0, 1, 1, 0]))
        });
    }

    #[test]
    fn the_guided_search_agrees_with_trying_all_in_rummikub() {
        some_are_found(12, |random| {
            let (input, other) = (["1", "5", "b4", "2"][random.usize(0..4)], random.u8(5..=6));
            let board = format!("board = '4 *(2|.) *(.|3) *(3|.) *({other}|.) *(r4|.) *(o4|.)'");
            let tiles = format!("tiles = {{ a = '{input}', b = '4' }}");
            format!("game = 'rummikub'\n{tiles}\n{board}{}", table(random, [1, 0, 1, 1]))
        });
    }

    #[test]
    fn the_guided_search_agrees_with_trying_all_in_cnf() {
        some_are_found(24, |random| {
            let (show, b) =
                [("c p show 1 2 0\n", "2"), ("", "2"), ("", "'*(2|-3)'")][random.usize(0..3)];
            let clauses =
                format!("*(1|-1|) *(2|3) 0\n*(-2|-3|1 3|) *(|1|2) 0\n{} 3 0", random.i8(1..=2));
            let formula = format!("dimacs = '''\np cnf 3 3\n{show}{clauses}'''");
            format!(
                "game = 'cnf'\nvariables = {{ a = 1, b = {b} }}\n{formula}{}",
                table(random, [1, 0, 1, 1])
            )
        });
    }

    #[test]
    fn the_guided_search_agrees_with_trying_all_in_pencil_puzzles() {
        for (game, board, likely) in [
            ("akari", ".:a *(.|#|1) .\n*(.|#|1|2) *(.|0|1) .:b\n. *(.|#|1) #", [1, 0, 0, 1]),
            ("minesweeper", ".:a *(.|1|2) *(.|x):b\n*(0|1|x|.) *(1|2) *(1|x)", [1, 1, 1, 0]),
            ("nurikabe", ".:a *(.|1|2) .:b\n*(.|2|3) *(.|1) *(.|2)", [0, 1, 1, 1]),
            ("tents", ".:a *(.|T) .:b\n*(.|T) *(.|T) *(.|T)", [0, 1, 1, 0]),
            ("tatamibari", ".:a *(.|+|h) *(.|v|h) .:b\n_ *(.|+|h) *(.|v|+) _", [0, 0, 0, 1]),
        ] {
            some_are_found(8, |random| {
                format!("game = '{game}'\nboard = '''\n{board}'''{}", table(random, likely))
            });
        }
    }

    #[test]
    fn the_guided_search_agrees_with_trying_all_in_nonogram() {
        some_are_found(8, |random| {
            let clues = "rows = ['*', '1', '*']\ncolumns = ['*', '*', 1]\nboard = '''\n.:a . .\n. .:b .\n. . .'''";
            format!("game = 'nonogram'\n{clues}{}", table(random, [1, 0, 0, 1]))
        });
        some_are_found(8, |random| {
            let clues = "band = 3\nholes = [0, 1]\nrows = [0, '*', '*', 0]\ncolumns = ['*', '*', '*(0|1|2)', '*']";
            let board = "board = '''\n. . . .\no:a . . o:b\no . . o\n. . . .'''";
            format!("game = 'nonogram'\n{clues}\n{board}{}", table(random, [1, 1, 1, 1]))
        });
    }
}
