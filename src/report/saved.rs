//! The saved form of a gadget's certificates, and `verify`. `docs/certificates.md` has the format.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Report;
use super::certify::GadgetCertifier;
use crate::claims::certifier::Origin;
use crate::claims::{Heading, Verdict};
use crate::format::{Error, Result};
use crate::games::Gadget;
use crate::model::certificate::Certificates;
use crate::model::limits::{Budget, Limited, Stop};

/// It changes whenever the meaning of a saved certificate does.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Saved<C = Certificates> {
    version: u32,
    /// The gadget's file comes first.
    pub files: Vec<SavedFile>,
    fingerprint: String,
    claims: Vec<SavedClaim>,
    certificates: C,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedFile {
    /// Relative to the folder of the certificates.
    pub copy: PathBuf,
    /// As the command was given it, or found it.
    pub original: PathBuf,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedClaim {
    says: String,
    /// `None` unless the verdict is certified.
    holds: Option<bool>,
}

/// What `verify` has found of a claim. The verdict is unknown if no certificate was offered.
pub(crate) struct Verified {
    pub heading: Heading,
    pub verdict: Verdict,
    pub outcome: Limited<()>,
}

fn fingerprint(gadget: &Gadget) -> String {
    gadget.source.as_ref().map(|source| source.fingerprint()).unwrap_or_default()
}

impl Report {
    pub(crate) fn saved_certificates(
        &self,
        gadget: &Gadget,
        files: Vec<SavedFile>,
    ) -> Result<String> {
        let claim = |(index, heading): (usize, Heading)| {
            let judged = self.claims.iter().find(|it| it.heading.index_in(&gadget.claims) == index);
            let certified = judged.filter(|it| it.is_certified());
            SavedClaim {
                says: heading.says,
                holds: certified.map(|it| it.verdict == Verdict::Holds),
            }
        };
        let claims = gadget.headings()?.into_iter().enumerate().map(claim).collect();
        let (fingerprint, certificates) = (fingerprint(gadget), &self.certificates);
        let text = serde_json::to_string(&Saved {
            version: VERSION,
            files,
            fingerprint,
            claims,
            certificates,
        });
        text.map(|text| text + "\n")
            .map_err(|error| Error::new(format!("cannot save the certificates: {error}")))
    }
}

impl Saved {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        match serde_json::from_slice(bytes).map_err(|error| error.to_string())? {
            Versioned { version: VERSION } => {
                serde_json::from_slice(bytes).map_err(|error| error.to_string())
            }
            Versioned { version } => {
                Err(format!("it has version {version}, and this program reads version {VERSION}"))
            }
        }
    }

    /// Checks each verdict that is said to be certified against the claim as `gadget` states it.
    pub fn verify(self, gadget: &Gadget, budget: &Budget) -> Limited<Vec<Verified>> {
        let headings = gadget.headings()?;
        if fingerprint(gadget) != self.fingerprint
            || !headings.iter().map(|it| &it.says).eq(self.claims.iter().map(|it| &it.says))
        {
            return Err(Stop::refused("the certificates were made for another text of the gadget"));
        }
        let mut certifier = GadgetCertifier::new(gadget, Origin::File, self.certificates, budget);
        let verified = |(index, (heading, saved)): (usize, (Heading, &SavedClaim))| {
            let verdict = saved.holds.map_or(Verdict::Unknown, |holds| {
                if holds { Verdict::Holds } else { Verdict::Fails }
            });
            let outcome = match certifier.certify(index, verdict) {
                _ if verdict == Verdict::Unknown => Ok(()),
                // The user's limit also bounds the listing of initial states.
                Err(Stop::Capacity(_)) => Err(match budget.max_states() {
                    Some(limit) => Stop::States(limit),
                    None => Stop::refused("a certificate that it needs is missing"),
                }),
                outcome => outcome,
            };
            Verified { heading, verdict, outcome }
        };
        Ok(headings.into_iter().zip(&self.claims).enumerate().map(verified).collect())
    }
}
