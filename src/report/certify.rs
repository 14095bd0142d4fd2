//! Holds verdicts against certificates: new ones from the engines, or saved ones.

use super::Report;
use crate::claims::certifier::{Certified, Certifier, Origin};
use crate::claims::{self, Heading, Judgement, Verdict};
use crate::engines::options::Settings;
use crate::engines::retrograde::Arenas;
use crate::format::{Result, Table};
use crate::games::{Gadget, Rules};
use crate::model::certificate::Certificates;
use crate::model::limits::{Budget, Limited, Stop};

/// Certifies the claims of one gadget.
pub(crate) struct GadgetCertifier<'a> {
    gadget: &'a Gadget,
    certifier: Certifier<'a>,
    arenas: Option<Arenas<'a>>,
}

impl<'a> GadgetCertifier<'a> {
    pub fn new(
        gadget: &'a Gadget,
        origin: Origin,
        saved: Certificates,
        budget: &'a Budget,
    ) -> Self {
        let arenas = gadget.rules.two_player().map(|game| Arenas::new(game, budget));
        Self { gadget, certifier: Certifier::new(origin, saved, budget), arenas }
    }

    /// Whether the certificates show `verdict` of the gadget's claim of this index.
    pub fn certify(&mut self, index: usize, verdict: Verdict) -> Certified {
        let (rules, claim, certifier) =
            (&self.gadget.rules, &self.gadget.claims[index], &mut self.certifier);
        if verdict == Verdict::Unknown {
            return Err(Stop::Capacity("an unknown verdict"));
        }
        certifier.claim = format!("claim {}", index + 1);
        let holds = match rules {
            Rules::Moves(game) => {
                claims::moves::Claim::read(claim, &**game)?.certify(&**game, certifier)
            }
            Rules::Motion(gadget) => {
                claims::motion::Claim::read(claim, gadget)?.certify(gadget, certifier)
            }
            Rules::ConstraintPuzzle(game) => {
                claims::tables::Claim::read(claim, &**game)?.certify(&**game, certifier)
            }
            Rules::TwoPlayer(game) => {
                claims::outcomes::Claim::read(claim, rules, game.interface())?.certify(
                    self.arenas.as_mut().expect("a game of two players has arenas"),
                    certifier,
                )
            }
        }?;
        crate::check::require(
            holds == (verdict == Verdict::Holds),
            "the certificates show the opposite verdict",
        )
    }
}

impl Gadget {
    /// Reads each claim, and with it the files that it names.
    pub(crate) fn headings(&self) -> Result<Vec<Heading>> {
        let read = |claim: &Table| {
            Ok(match &self.rules {
                Rules::Moves(game) => claims::moves::Claim::read(claim, &**game)?.heading,
                Rules::Motion(gadget) => claims::motion::Claim::read(claim, gadget)?.heading,
                Rules::ConstraintPuzzle(game) => {
                    claims::tables::Claim::read(claim, &**game)?.heading
                }
                Rules::TwoPlayer(game) => {
                    claims::outcomes::Claim::read(claim, &self.rules, game.interface())?.heading
                }
            })
        };
        self.claims.iter().map(read).collect()
    }
}

impl Report {
    /// A verdict whose certificate is refused is withdrawn, since one of the two has a bug.
    pub(super) fn certify(&mut self, gadget: &Gadget, settings: &Settings) {
        let origin = Origin::Engines { keep: settings.keeps_certificates };
        let mut certifier =
            GadgetCertifier::new(gadget, origin, Certificates::default(), &settings.budget);
        for claim in &mut self.claims {
            let certified: Limited<()> =
                certifier.certify(claim.heading.index_in(&gadget.claims), claim.verdict);
            if let Err(stop) = &certified
                && stop.is_failure()
            {
                *claim = Judgement::new(claim.heading.clone(), Err(stop.clone()));
            }
            claim.certified = Some(certified);
        }
        self.certificates = certifier.certifier.certificates;
    }
}
