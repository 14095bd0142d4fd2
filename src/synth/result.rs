//! What a synthesis has found. The fields are the keys of `synth --json`.

use serde::Serialize;

use super::graphs::{self, Problem};
use super::networks::{self, Caps, Network, Request, Started};
use super::sketch::{self, Sketch};
use crate::format::FORMAT;
use crate::model::limits::Stop;
use crate::report::results::{Claim, Count};

#[derive(Serialize)]
pub(crate) struct Synthesis {
    format: u32,
    /// `None` if the search stopped before it found a gadget or ruled all of them out.
    pub found: Option<bool>,
    pub limit: Option<String>,
    #[serde(flatten)]
    pub search: Search,
    /// The text of the gadget file that was found.
    pub gadget: Option<String>,
    /// Its claims, as the ordinary engines judge them.
    pub claims: Option<Vec<Claim>>,
    /// Where it was written.
    pub file: Option<String>,
    #[serde(skip)]
    pub stop: Option<Stop>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Search {
    Sketch(SketchSearch),
    Graph(GraphSearch),
    Network(NetworkSearch),
}

#[derive(Serialize)]
pub(crate) struct SketchSearch {
    pub holes: usize,
    /// The number of ways to fill them.
    pub candidates: Count,
    /// The number of gadgets that were judged. It can depend on the threads.
    #[serde(skip)]
    pub tried: u64,
    /// Why no gadget at all can meet the claims.
    pub contradiction: Option<String>,
    /// The number of holes that the gadget does not leave empty.
    pub pieces: Option<usize>,
    /// With `--fewest`, whether it is proved that fewer pieces will not do.
    pub fewest: Option<bool>,
    /// If a proof was asked for, whether one shows that there is no gadget, or none with fewer pieces.
    pub certified: Option<bool>,
}

#[derive(Default, Serialize)]
pub(crate) struct GraphSearch {
    /// The name of the gadget to match.
    pub like: String,
    pub starts: Vec<String>,
    /// The game of the graphs; `None` if exploring the gadget to match reached a limit.
    pub game: Option<&'static str>,
    pub planar: bool,
    /// The kinds of vertex.
    pub kinds: Vec<&'static str>,
    pub up_to: usize,
    pub ruled_out: Vec<RuledOut>,
    /// No graph with at most this many vertices matches.
    pub none_up_to: usize,
    /// The size of the graph that was found.
    pub vertices: Option<usize>,
}

/// All graphs of one size, none of which matches.
#[derive(Serialize)]
pub(crate) struct RuledOut {
    pub vertices: usize,
    pub graphs: u64,
}

#[derive(Default, Serialize)]
pub(crate) struct NetworkSearch {
    /// The name of the gadget to simulate.
    pub like: String,
    /// One start.
    pub starts: Vec<String>,
    game: &'static str,
    pub planar: bool,
    /// The names of the kinds of part.
    pub from: Vec<String>,
    pub up_to: usize,
    /// `None` if exploring the given gadgets reached a limit.
    pub caps: Option<Caps>,
    pub ruled_out: Vec<RuledOutLevel>,
    /// No network with at most this many parts, within the caps, matches.
    pub none_up_to: usize,
    /// Whether the caps left out any of those networks.
    pub capped: bool,
    /// Whether more parts would make no new gadget within the caps.
    pub exhausted: bool,
    /// The size of the network that was found.
    pub parts: Option<usize>,
}

/// All gadgets that need one number of parts, none of which matches.
#[derive(Serialize)]
pub(crate) struct RuledOutLevel {
    pub parts: usize,
    pub gadgets: usize,
    pub capped: bool,
}

impl NetworkSearch {
    pub fn new(request: &Request, from: &[Started], up_to: usize) -> Self {
        let target = &request.target;
        Self {
            like: target.name.clone(),
            starts: vec![target.gadget.start_name(target.start).to_owned()],
            game: "motion",
            planar: request.planar,
            from: from.iter().map(|part| part.name.clone()).collect(),
            up_to,
            ..Self::default()
        }
    }

    /// The result when exploring the given gadgets has stopped, so that no network was tried.
    pub fn not_begun(self, stop: Stop) -> Synthesis {
        Synthesis::new(Search::Network(self), None, Some(stop))
    }

    pub fn ended(
        mut self,
        request: &Request,
        problem: &networks::Problem,
        progress: &networks::Progress,
        network: Option<Network>,
        stop: Option<Stop>,
    ) -> Synthesis {
        (self.caps, self.parts) = (Some(problem.caps), network.as_ref().map(Network::size));
        let most = self.parts.map_or(self.up_to, |parts| parts.saturating_sub(1));
        let levels = (1..=most).zip(&progress.levels).map(|(parts, level)| RuledOutLevel {
            parts,
            gadgets: level.gadgets,
            capped: level.is_capped,
        });
        self.ruled_out = levels.collect();
        self.capped = self.ruled_out.iter().any(|level| level.capped);
        self.exhausted = self.ruled_out.last().is_some_and(|level| level.gadgets == 0);
        self.none_up_to = if self.exhausted { most } else { self.ruled_out.len() };
        Synthesis::new(Search::Network(self), network.map(|found| found.file(request)), stop)
    }
}

impl Synthesis {
    fn new(search: Search, gadget: Option<String>, stop: Option<Stop>) -> Self {
        Self {
            format: FORMAT,
            found: (gadget.is_some() || stop.is_none()).then_some(gadget.is_some()),
            limit: stop.as_ref().map(Stop::cause),
            search,
            gadget,
            claims: None,
            file: None,
            stop,
        }
    }

    /// `gadget` is the file for the best candidate of `progress`.
    pub fn of_sketch(
        sketch: &Sketch,
        fewest: bool,
        progress: &sketch::Progress,
        ending: sketch::Ending,
        gadget: Option<String>,
        certify: bool,
    ) -> Self {
        let is_refuted = matches!(ending, sketch::Ending::Refuted(..));
        let (contradiction, stop) = match ending {
            sketch::Ending::Complete | sketch::Ending::Refuted(..) => (None, None),
            sketch::Ending::Contradiction(why) => (Some(why), None),
            sketch::Ending::Limit(stop) => (None, Some(stop)),
        };
        let best = progress.best.as_ref();
        let search = SketchSearch {
            holes: sketch.holes.len(),
            candidates: Count(sketch.candidates()),
            tried: progress.tried,
            contradiction,
            certified: (certify && (fewest || best.is_none())).then_some(is_refuted),
            pieces: best.map(|best| sketch.pieces(best)),
            fewest: (fewest && best.is_some()).then_some(stop.is_none()),
        };
        Self::new(Search::Sketch(search), gadget, stop)
    }
}

impl GraphSearch {
    /// The result when exploring the gadget to match has stopped, so that no graph was tried.
    pub fn not_begun(self, stop: Stop) -> Synthesis {
        Synthesis::new(Search::Graph(self), None, Some(stop))
    }

    /// `partner` is the path by which the file that was found names the gadget to match.
    pub fn ended(
        mut self,
        problem: &Problem,
        progress: &graphs::Progress,
        ending: graphs::Ending,
        partner: &str,
    ) -> Synthesis {
        let (gadget, stop) = match ending {
            graphs::Ending::Found(found) => (Some(found.file(problem, partner)), None),
            graphs::Ending::None => (None, None),
            graphs::Ending::Unknown(stop) => (None, Some(stop)),
        };
        let sizes = (1..=self.up_to).zip(&progress.ruled_out).filter(|(_, graphs)| **graphs > 0);
        self.ruled_out = sizes.map(|(vertices, &graphs)| RuledOut { vertices, graphs }).collect();
        self.game = Some(problem.game());
        self.none_up_to = self.up_to.min(progress.size() - 1);
        self.vertices = gadget.is_some().then(|| progress.size());
        Synthesis::new(Search::Graph(self), gadget, stop)
    }
}
