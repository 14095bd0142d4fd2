//! Chooses the claims that a proof assistant can check, and gathers the gadgets that they are about.
//!
//! The proof assistant visits every state again, and far more slowly than the engines do. So a claim
//! is left out if that would take too long, unless diagrams can stand in for the gadget's parts.

mod decomposition;
mod subject;

pub(crate) use decomposition::Decomposition;
pub(crate) use subject::{Size, Subject, SubjectRules};

use super::Report;
use crate::claims::moves::{Count, Kind};
use crate::claims::{Judgement, Verdict, motion, moves};
use crate::engines::options::Settings;
use crate::format::Error;
use crate::games::{Gadget, Rules};
use crate::model::condition::Condition;
use crate::model::limits::{Budget, Limited};
use subject::Search;

/// A value, or the reason why a claim has no theorem.
type Exported<T> = Result<T, String>;

const NOT_ABOUT_RUNS: &str = "it is not about runs";

pub(crate) enum Claim {
    Moves(Box<moves::Claim>),
    Motion(Box<motion::Claim>),
}

/// The other gadget of a comparison.
pub(crate) struct Partner {
    pub subject: Subject,
    /// Its start for each start of the claim.
    pub starts: Vec<usize>,
}

pub(crate) struct Theorem {
    pub claim: Claim,
    pub starts: Vec<usize>,
    pub partner: Option<Partner>,
}

pub(crate) struct ListedClaim<'a> {
    /// Its place among the claims of the file, from 1.
    pub number: usize,
    pub judgement: &'a Judgement,
    pub theorem: Exported<Theorem>,
}

pub(crate) struct Theorems<'a> {
    pub subject: Subject,
    /// The claims that the report has judged.
    pub claims: Vec<ListedClaim<'a>>,
}

impl<'a> Theorems<'a> {
    pub fn new(gadget: &Gadget, report: &'a Report, settings: &Settings) -> Limited<Self> {
        if settings.count {
            return Err(Error::new("--count decides no claim, so there is no theorem").into());
        }
        let budget = &settings.budget;
        let subject = Subject::new(gadget.name(), &gadget.rules, budget)?.map_err(|why| {
            Error::new(format!("`{}` cannot be written as .lean: {why}", gadget.name()))
        })?;
        let chosen = settings.start.as_ref();
        let chosen = chosen.and_then(|name| subject.starts.iter().position(|it| it == name));
        let (mut judgements, mut claims) = (report.claims.iter(), Vec::new());
        for (number, table) in (1..).zip(&gadget.claims) {
            let (starts, claim) = match &gadget.rules {
                Rules::Motion(network) => {
                    let claim = motion::Claim::read(table, network)?;
                    (
                        claim.starts.iter().map(|&it| it as usize).collect(),
                        Claim::Motion(claim.into()),
                    )
                }
                rules => {
                    let claim =
                        moves::Claim::read(table, rules.moves().expect("it has a subject"))?;
                    (claim.starts.clone(), Claim::Moves(claim.into()))
                }
            };
            if chosen.is_some_and(|start| !starts.contains(&start)) {
                continue;
            }
            let judgement = judgements.next().expect("the report has judged the same claims");
            let theorem = match judgement.verdict {
                Verdict::Unknown => Err("its verdict is unknown".into()),
                _ if judgement.is_vacuous() => Err("its verdict is vacuous".into()),
                _ => {
                    Theorem { claim, starts, partner: None }.completed(gadget, &subject, budget)?
                }
            };
            claims.push(ListedClaim { number, judgement, theorem });
        }
        Ok(Self { subject, claims })
    }
}

impl Theorem {
    /// The theorem with its partner, if neither gadget needs too long a search.
    fn completed(
        mut self,
        gadget: &Gadget,
        subject: &Subject,
        budget: &Budget,
    ) -> Limited<Exported<Self>> {
        let search = match &self.claim {
            Claim::Moves(claim) => search_of_moves(claim),
            Claim::Motion(claim) => search_of_motion(claim),
        };
        if let Err(why) = search.and_then(|search| subject.allows(&search, &self.starts)) {
            return Ok(Err(why));
        }
        let starts = self.starts.iter();
        let (partner, starts, assumed): (_, Vec<_>, _) = match (&self.claim, &gadget.rules) {
            (Claim::Moves(claim), Rules::Moves(ours)) => {
                let Kind::Compared(partner, ports, assumed) = &claim.kind else {
                    return Ok(Ok(self));
                };
                let Gadget { rules, header, .. } = &partner.gadget;
                let theirs = rules.moves().expect("checked when read");
                let starts = starts.map(|&start| ports.paired_start(&**ours, start, theirs));
                let starts = starts.collect::<Result<_, _>>()?;
                (Subject::new(&header.name, rules, budget)?, starts, assumed.invariant())
            }
            (Claim::Motion(claim), Rules::Motion(ours)) => {
                let motion::Kind::Compared(other) = &claim.kind else { return Ok(Ok(self)) };
                let starts = starts.map(|&it| Ok(other.paired_start(ours, it as u32)? as usize));
                let rules = Rules::Motion(other.theirs.clone());
                let starts = starts.collect::<Result<_, Error>>()?;
                (Subject::new(&other.names[1], &rules, budget)?, starts, Condition::truth(true))
            }
            _ => unreachable!("a claim is of its gadget's kind of game"),
        };
        let allowed = |it: Subject| it.allows(&Search::Runs(assumed), &starts).map(|()| it);
        Ok(match partner.and_then(allowed) {
            Ok(subject) => {
                self.partner = Some(Partner { subject, starts });
                Ok(self)
            }
            Err(why) => Err(format!("the other gadget has no export ({why})")),
        })
    }
}

fn search_of_moves(claim: &moves::Claim) -> Exported<Search> {
    let assumed = claim.restriction.invariant();
    let counts = |wanted: &[Count]| match &claim.kind {
        Kind::Counts(counts) => counts.iter().any(|(count, _)| wanted.contains(count)),
        _ => false,
    };
    Ok(match &claim.kind {
        Kind::Structure(_) | Kind::Acyclic => return Err(NOT_ABOUT_RUNS.into()),
        _ if counts(&[Count::LegalStates]) => return Err("it counts `legal_states`".into()),
        _ if claim.restriction.from.is_some() => Search::States,
        _ if counts(&[Count::States, Count::Transitions]) => Search::States,
        Kind::StaysReachable(_) | Kind::Solvable => Search::States,
        Kind::Always(it) | Kind::Unreachable(it) | Kind::Reachable(it, _) => {
            Search::Runs(Condition::all(vec![assumed, it.clone()]))
        }
        _ if counts(&[Count::Variants, Count::Nodes, Count::Arcs]) => Search::Runs(assumed),
        Kind::Diagram(_) | Kind::Compared(..) => Search::Runs(assumed),
        Kind::Legal { .. } | Kind::Counts(_) => Search::InitialStates,
    })
}

fn search_of_motion(claim: &motion::Claim) -> Exported<Search> {
    use motion::Count::{Arcs, Nodes};
    match &claim.kind {
        motion::Kind::Planar(_) | motion::Kind::Class(..) => Err(NOT_ABOUT_RUNS.into()),
        motion::Kind::Counts(counts) if counts.iter().any(|it| matches!(it.0, Nodes | Arcs)) => {
            Err("it counts the nodes or arcs of a motion-planning diagram".into())
        }
        _ => Ok(Search::States),
    }
}
