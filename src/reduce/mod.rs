//! Whole reductions: from a formula, or an acyclic constraint graph, to a puzzle's file.
//!
//! Each construction takes its pieces from the library's gadget files, and says how an assignment
//! is read back from a solution. `verify` tests each against the formula's truth table.

mod canvas;
mod circuit;
mod dou_shou_qi;
mod double_choco;
mod formula_game;
mod formulas;
mod graph;
mod instance;
pub(crate) mod kit;
mod klondike;
mod layers;
mod mahjong;
mod ncl;
mod netlist;
mod nonogram;
mod quantifiers;
pub(crate) mod result;
mod router;
mod shisen_sho;
mod tantrix;
pub(crate) mod verify;
mod yosenabe;

use crate::format::MAX_FILE_BYTES;
use crate::games::cnf::Dimacs;
use crate::model::limits::{Budget, Limited, Stop};
pub(crate) use instance::Instance;
use kit::Kit;
use kit::check::KitCheck;

/// A larger file could not be read back.
const FILE_SIZE: Stop = Stop::Capacity("the size of a file, 16 MiB");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    BoundedNcl,
    PlanarNcl,
    Bounded2cl,
    DouShouQi,
    Ncl,
    Mahjong,
    Klondike,
    Nonogram,
    Yosenabe,
    DoubleChoco,
    DoubleChocoAnyShape,
    ShisenSho,
    Tantrix4,
    Tantrix3,
    Tantrix2,
    Tantrix2NoHoles,
    Kit(&'static Kit),
}

impl Target {
    pub const KEYWORDS: &[(&str, Self)] = &[
        ("bounded-ncl", Self::BoundedNcl),
        ("planar-ncl", Self::PlanarNcl),
        ("bounded-2cl", Self::Bounded2cl),
        ("dou-shou-qi", Self::DouShouQi),
        ("ncl", Self::Ncl),
        ("mahjong", Self::Mahjong),
        ("klondike", Self::Klondike),
        ("nonogram", Self::Nonogram),
        ("yosenabe", Self::Yosenabe),
        ("double-choco", Self::DoubleChoco),
        ("double-choco-any-shape", Self::DoubleChocoAnyShape),
        ("shisen-sho", Self::ShisenSho),
        ("tantrix4", Self::Tantrix4),
        ("tantrix3", Self::Tantrix3),
        ("tantrix2", Self::Tantrix2),
        ("tantrix2-no-holes", Self::Tantrix2NoHoles),
    ];

    pub fn name(self) -> &'static str {
        if let Self::Kit(kit) = self {
            return &kit.name;
        }
        Self::KEYWORDS.iter().find(|(_, target)| *target == self).expect("each is listed").0
    }

    pub fn kit_check(self) -> Option<&'static KitCheck> {
        if let Self::Kit(kit) = self { Some(&kit.check) } else { None }
    }

    /// Whether the puzzle has as many solutions as the formula has models.
    pub fn is_parsimonious(self) -> bool {
        matches!(self, Self::Tantrix4 | Self::Tantrix3 | Self::Tantrix2 | Self::Tantrix2NoHoles)
            || self.kit_check().is_some_and(KitCheck::is_parsimonious)
    }

    /// Whether its source may be a `bounded-2cl` file.
    pub fn has_two_players(self) -> bool {
        matches!(self, Self::Bounded2cl | Self::DouShouQi)
    }

    /// Whether its source may have universal quantifiers.
    pub fn takes_quantifiers(self) -> bool {
        self.has_two_players() || self == Self::Ncl
    }
}

/// A puzzle, without the header of its file.
struct Construction {
    game: &'static str,
    /// The construction's author and place.
    after: &'static str,
    keys: String,
    /// How large it is, in words.
    size: String,
    decoder: Decoder,
}

/// How a solution gives an assignment, as conditions that a claim could have.
#[derive(Default)]
struct Decoder {
    /// In a game of moves, the variables are read as soon as this holds. It may be empty.
    when: String,
    /// For each variable that matters, the condition that it is true. The others may have any value.
    truths: Vec<(usize, String)>,
}

impl Decoder {
    /// The `[decoder]` of the puzzle's file.
    fn table(mut self, instance: &Instance) -> String {
        let decodable = instance.decodable_variables();
        self.truths.retain(|(variable, _)| decodable.contains(&(*variable as i32)));
        self.truths.sort_unstable();
        if self.truths.is_empty() {
            return String::new();
        }
        let mut text = String::new();
        text.extend(
            (!self.when.is_empty()).then(|| format!("\n[decoder]\nwhen = \"{}\"\n", self.when)),
        );
        text += "\n[decoder.variables]\n";
        for (variable, truth) in self.truths {
            text += &format!("x{variable} = {}\n", toml::Value::String(truth));
        }
        text
    }
}

pub(crate) struct Reduction {
    pub text: String,
    pub size: String,
}

/// The file of the puzzle, which is to be called `name`.
pub(crate) fn reduce(
    instance: &Instance,
    target: Target,
    name: &str,
    budget: &Budget,
) -> Limited<Reduction> {
    budget.check(0)?;
    let Construction { game, after, keys, size, decoder } = match target {
        Target::BoundedNcl => ncl::acyclic(&instance.circuit()?),
        Target::PlanarNcl => ncl::planar(&instance.circuit()?),
        Target::Bounded2cl => ncl::two_player(&instance.circuit()?),
        Target::DouShouQi => dou_shou_qi::puzzle(&instance.circuit()?, budget),
        Target::Ncl => quantifiers::puzzle(&instance.quantified_formula()),
        Target::Mahjong => mahjong::puzzle(&instance.circuit()?),
        Target::Klondike => klondike::puzzle(&instance.circuit()?),
        Target::Nonogram => nonogram::puzzle(&instance.circuit()?, budget),
        Target::Yosenabe => yosenabe::puzzle(&instance.formula(), budget),
        Target::DoubleChoco => double_choco::rectangle(&instance.formula(), budget),
        Target::DoubleChocoAnyShape => double_choco::any_shape(&instance.formula(), budget),
        Target::ShisenSho => shisen_sho::puzzle(&instance.formula()),
        Target::Tantrix4 => tantrix::puzzle(&instance.formula(), 4, budget),
        Target::Tantrix3 => tantrix::puzzle(&instance.formula(), 3, budget),
        Target::Tantrix2 => tantrix::puzzle(&instance.formula(), 2, budget),
        Target::Tantrix2NoHoles => tantrix::no_holes::puzzle(&instance.formula(), budget),
        Target::Kit(kit) => kit.puzzle(&instance.formula(), budget),
    }?;
    let of = instance.in_words().map(|formula| format!(", for {formula}")).unwrap_or_default();
    let [name, game, source] =
        [name.to_owned(), game.to_owned(), format!("{after}{of}")].map(toml::Value::String);
    let keys = keys + &decoder.table(instance);
    let text = format!("format = 1\nname = {name}\ngame = {game}\nsource = {source}\n{keys}");
    require_at_most(text.len(), MAX_FILE_BYTES as usize, FILE_SIZE)?;
    Ok(Reduction { text, size })
}

fn require_at_most(size: usize, most: usize, limit: Stop) -> Limited<()> {
    if size <= most { Ok(()) } else { Err(limit) }
}

/// The clauses without tautologies and repeated literals.
fn simplified_clauses(formula: &Dimacs) -> Vec<Vec<i32>> {
    let simplify = |clause: &Vec<i32>| {
        let mut clause = clause.clone();
        clause.sort_unstable_by_key(|&literal| (literal.abs(), literal < 0));
        clause.dedup();
        clause.array_windows().all(|[a, b]| a + b != 0).then_some(clause)
    };
    formula.clauses.iter().filter_map(simplify).collect()
}

/// A TOML list with a text on each line. The texts need no escapes.
fn list(key: &str, texts: impl IntoIterator<Item = String>) -> String {
    let quoted = |text: String| match text.contains('\n') {
        true => format!("  \"\"\"\n{text}\"\"\",\n"),
        false => format!("  \"{text}\",\n"),
    };
    format!("{key} = [\n{}]\n", texts.into_iter().map(quoted).collect::<String>())
}
