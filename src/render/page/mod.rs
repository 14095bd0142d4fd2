//! One self-contained page for a gadget, on which it can be played.
//!
//! [`Recording::new`] gives the page a guarded system to interpret, or else positions as frames.

mod constraint_puzzle;
mod frames;
mod motion;
mod one_player;
mod system;
mod two_player;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::html::{self, escaped};
use super::{svg, words};
use crate::behaviour::Behaviour;
use crate::claims::Judgement;
use crate::format::{Result, checksum};
use crate::games::Gadget;
use crate::model::guarded::GuardedSystem;
use crate::model::limits::Limited;
use crate::model::picture::Drawing;
use crate::model::scene::SystemScene;
use crate::report::Report;
use crate::report::recording::{
    FrameId, InitialPosition, Opening, PageSink, Position, Purpose, RecordedMove, RecordedRun,
    Recording, TextId,
};
use frames::{EncodedFrames, FrameStore};
use system::{EncodedCondition, EncodedSystem};

/// Where a page is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    /// In a file that holds its own script and style.
    Alone,
    /// The same, in a file that `--watch` writes again and again.
    Watched,
    /// In a folder of reports, which has the [`SHARED_FILES`].
    Reports {
        /// How many folders above the page the index is, if there is one.
        index: Option<usize>,
    },
}

impl Home {
    /// About how many frames a page may hold, besides those of its witnesses and rows.
    pub fn room(self) -> usize {
        match self {
            Self::Alone | Self::Watched => 4_000,
            Self::Reports { .. } => 2_000,
        }
    }
}

const SCRIPT: (&str, &str) = (
    "explore.js",
    concat!(
        include_str!("games.js"),
        include_str!("line.js"),
        include_str!("zoom.js"),
        include_str!("board.js"),
        include_str!("play.js")
    ),
);
const STYLE: (&str, &str) = ("explore.css", html::STYLE);

/// The name and the text of each file that the pages of a folder share.
pub(crate) const SHARED_FILES: [(&str, &str); 2] = [SCRIPT, STYLE];

/// What a button steps through: moves from an opening, or else a list of solutions' frames.
#[derive(Default, Serialize)]
struct Trace {
    title: String,
    opening: usize,
    moves: Vec<TextId>,
    frames: Vec<FrameId>,
    /// The move in each frame of the strategy that `moves` follow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strategy: Vec<(FrameId, TextId)>,
}

impl Trace {
    fn of_run(run: &RecordedRun) -> Self {
        let (title, strategy) = run
            .strategy
            .as_ref()
            .map(|it| (it.title.clone(), it.moves.clone()))
            .unwrap_or_default();
        Self { title, opening: run.opening, moves: run.moves.clone(), frames: Vec::new(), strategy }
    }
}

fn title_of(claim: &Judgement) -> String {
    let mut title = format!("“{}” {}", claim.heading.says, claim.verdict);
    title.extend(claim.evidence.reason.lines().next().map(|reason| format!(": {reason}")));
    title
}

/// What the script reads. The pages of a folder share one script, and some may have been written by
/// an earlier release. So no key here and no id in `page.html` changes its meaning, and the script
/// does without those that were added later.
#[derive(Serialize)]
struct PageData<'a> {
    #[serde(flatten)]
    frames: EncodedFrames<'a>,
    systems: &'a [EncodedSystem],
    openings: Vec<Value>,
    diagrams: &'a [Value],
    hint: &'a str,
    #[serde(rename = "tours")]
    traces: &'a BTreeMap<usize, Trace>,
    /// Runs that lead to nodes of the diagrams.
    runs: Vec<Trace>,
}

/// The contents of a page, as they are collected.
pub(crate) struct PageModel {
    home: Home,
    frames: FrameStore,
    systems: Vec<EncodedSystem>,
    recording: Recording,
    /// The port diagrams or the table, in HTML.
    panels: String,
    /// The port diagram of each start, for the script.
    diagrams: Vec<Value>,
    /// By the number of their buttons. The claims have the first numbers, and the table's rows the rest.
    traces: BTreeMap<usize, Trace>,
    /// What the status line says when it has nothing else to say.
    hint: &'static str,
}

impl PageSink for PageModel {
    fn add_frame(&mut self, position: Position, parent: Option<FrameId>) -> Result<FrameId> {
        self.frames.add_position(position, parent)
    }

    fn add_move(&mut self, from: FrameId, recorded: RecordedMove) {
        self.frames.add_move(from, recorded);
    }

    fn add_text(&mut self, text: String) -> TextId {
        self.frames.add_text(text)
    }

    /// The starts of a motion-planning gadget mostly have the same system, which is stored once.
    fn add_system(
        &mut self,
        system: &GuardedSystem,
        names: Vec<String>,
        scene: SystemScene,
    ) -> Result<usize> {
        self.systems.push(EncodedSystem::new(system, names, scene, &mut self.frames)?);
        self.systems.dedup();
        Ok(self.systems.len() - 1)
    }
}

impl PageModel {
    pub fn new(home: Home) -> Self {
        Self {
            home,
            frames: FrameStore::default(),
            systems: Vec::new(),
            recording: Recording::default(),
            panels: String::new(),
            diagrams: Vec::new(),
            traces: BTreeMap::new(),
            hint: "",
        }
    }

    /// The page in HTML. `recording` is the one that was made with this model as its sink.
    pub fn document(
        mut self,
        gadget: &Gadget,
        report: &Report,
        recording: Recording,
    ) -> Limited<String> {
        for run in &recording.runs {
            if let Purpose::Claim(claim) = run.purpose {
                let title = title_of(&report.claims[claim]);
                self.traces.insert(claim, Trace { title, ..Trace::of_run(run) });
            }
        }
        self.recording = recording;
        match &report.behaviour {
            Behaviour::Moves(diagrams) => {
                let game = gadget.rules.moves().expect("diagrams come from a game of moves");
                self.add_diagrams(game, diagrams)?;
            }
            Behaviour::Motion(found) => self.add_motion(found)?,
            Behaviour::Profiles(table) => {
                let game = gadget
                    .rules
                    .constraint_puzzle()
                    .expect("profiles come from a constraint puzzle");
                self.add_profiles(game, table, report)?;
            }
            Behaviour::Outcomes(table) => {
                let game = gadget.rules.two_player().expect("outcomes come from two players");
                self.add_outcomes(game, table, report)?;
            }
        }
        Ok(self.html(report))
    }

    /// Adds an opening in which nothing can be clicked.
    fn open_with(&mut self, drawing: Drawing) -> Result<()> {
        let position = InitialPosition::Frame(self.frames.add_still(drawing)?);
        self.recording.openings.push(Opening { name: String::new(), position, diagram: 0 });
        Ok(())
    }

    fn html(&self, report: &Report) -> String {
        let partial = match self.frames.is_partial() {
            true => {
                "This gadget has more positions than the page holds. A move that leads beyond them is dashed and grey."
            }
            false => "",
        };
        let (script, style) = match self.home {
            Home::Reports { .. } => (
                format!("<script src=\"{}\"></script>", SCRIPT.0),
                format!("<link rel=\"stylesheet\" href=\"{}\">\n", STYLE.0),
            ),
            _ => (format!("<script>\n{}</script>", SCRIPT.1), html::style(STYLE.1)),
        };
        let index = match self.home {
            Home::Reports { index: Some(depth) } => {
                format!(
                    "<nav><a href=\"{}index.html\">← All gadgets</a></nav>\n",
                    "../".repeat(depth)
                )
            }
            _ => String::new(),
        };
        let body = format!(
            include_str!("page.html"),
            index = index,
            name = escaped(&report.header.name),
            about = html::about(&report.header),
            menu = self.menu(),
            board = svg::inline(self.frames.bounds(), "The gadget"),
            partial = partial,
            panels = self.panels,
            claims = self.claims(report),
            data = self.data(),
            script = script,
        );
        let mut head = style + &html::style(&self.frames.styles());
        if self.home == Home::Watched {
            let (version, script) = (checksum(&format!("{head}{body}")), include_str!("watch.js"));
            head = format!("<script data-version=\"{version}\">\n{script}</script>\n{head}");
        }
        html::document(&report.header.name, &head, &body)
    }

    /// The button with this number, if it has a trace.
    fn button(&self, number: usize, text: &str) -> Option<String> {
        let has_trace = self.traces.contains_key(&number);
        has_trace.then(|| format!("<button data-tour=\"{number}\">{text}</button>"))
    }

    /// A menu of the openings. Those that share a name are numbered.
    fn menu(&self) -> String {
        let openings = &self.recording.openings;
        let hidden = if openings.len() > 1 { "" } else { " hidden" };
        let mut menu = format!("<label{hidden}>Start <select id=\"opening\" autocomplete=\"off\">");
        for (place, opening) in openings.iter().enumerate() {
            let alike = |all: &[Opening]| all.iter().filter(|o| o.name == opening.name).count();
            let number = match alike(openings) {
                1 => String::new(),
                _ => format!(" ({})", alike(&openings[..=place])),
            };
            menu += &format!("<option>{}{number}</option>", escaped(&opening.name));
        }
        menu + "</select></label>"
    }

    /// The script's data as JSON, escaped so that a name such as `</script>` cannot end its element.
    fn data(&self) -> String {
        let opening = |Opening { position, diagram, .. }: &Opening| match position {
            InitialPosition::Frame(frame) => json!({ "frame": frame, "panel": diagram }),
            InitialPosition::State { system, values, goal } => {
                let goal = goal.clone().map(EncodedCondition);
                json!({ "system": system, "values": values, "goal": goal, "panel": diagram })
            }
        };
        let to_nodes = self.recording.runs.iter().filter(|run| run.purpose == Purpose::Node);
        let data = PageData {
            frames: self.frames.encoded(),
            systems: &self.systems,
            openings: self.recording.openings.iter().map(opening).collect(),
            diagrams: &self.diagrams,
            hint: self.hint,
            traces: &self.traces,
            runs: to_nodes.map(Trace::of_run).collect(),
        };
        let json = serde_json::to_string(&data).expect("all keys are texts or numbers");
        json.replace("</", "<\\/").replace("<!", "\\u003c!")
    }

    fn claims(&self, report: &Report) -> String {
        if report.claims.is_empty() {
            return String::new();
        }
        let tally = words::tally(&report.claims);
        let mut text = format!("<h2>{tally}</h2>\n<ul class=\"claims\">\n");
        for (number, claim) in report.claims.iter().enumerate() {
            let has_moves = self.traces.get(&number).is_some_and(|trace| !trace.moves.is_empty());
            let button = self.button(number, if has_moves { "Step through" } else { "Show" });
            text += &html::claim(claim, report.has_several_starts(), &button.unwrap_or_default());
        }
        text + "</ul>\n"
    }
}
