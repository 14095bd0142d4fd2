//! One file for Lean 4, with a theorem for each claim. `docs/lean.md` is the manual.
//!
//! The `.lean` files here are the same in every export. `claims.lean` and the rules of each game give
//! the theorems their meaning. The others are the decision procedure and its proof, and each may use
//! those before it in [`DECISION_PROCEDURE`].

mod gadget;
mod statement;
mod syntax;

use crate::claims::Verdict;
use crate::format::one_line;
use crate::games::Gadget;
use crate::model::written::Written;
use crate::report::theorems::{ListedClaim, Size, Subject, SubjectRules, Theorems};
use gadget::Namespace;
use statement::Statement;
use syntax::{comment, indented, list, string};

/// A part of the Lean library, and whether a gadget needs it.
type Section = (&'static str, fn(&Subject) -> bool);

const DEFINITIONS: &[Section] = &[
    (include_str!("claims.lean"), |_| true),
    (include_str!("graph_rules.lean"), is_graph),
    (include_str!("automata_rules.lean"), has_automata),
    (include_str!("board_rules.lean"), is_board),
    (include_str!("motion_rules.lean"), is_motion),
];

const DECISION_PROCEDURE: &[Section] = &[
    (include_str!("search.lean"), |_| true),
    (include_str!("states.lean"), |_| true),
    (include_str!("diagrams.lean"), |_| true),
    (include_str!("orders.lean"), |_| true),
    (include_str!("graph_search.lean"), is_graph),
    (include_str!("automata_search.lean"), has_automata),
    (include_str!("board_search.lean"), is_board),
    (include_str!("motion_search.lean"), is_motion),
    (include_str!("abstraction.lean"), |it| it.decomposition.is_some()),
    (include_str!("substitution.lean"), |it| it.decomposition.is_some()),
];

const INTRODUCTION: &str = "\
--
-- Part 1 says what the claims and the rules mean, and gives the gadget as data. Part 2 is a decision
-- procedure with its proof, which Lean checks, so you need not read it. Part 3 has the theorems.
";

fn is_graph(subject: &Subject) -> bool {
    matches!(subject.rules, SubjectRules::Moves(Written::Graph(_)))
}

fn has_automata(subject: &Subject) -> bool {
    matches!(&subject.rules, SubjectRules::Moves(Written::Graph(it)) if !it.automata.is_empty())
}

fn is_board(subject: &Subject) -> bool {
    matches!(subject.rules, SubjectRules::Moves(Written::Board(_)))
}

fn is_motion(subject: &Subject) -> bool {
    matches!(subject.rules, SubjectRules::Motion(_))
}

/// A line for each claim that has no theorem.
pub(crate) fn omissions(theorems: &Theorems<'_>) -> impl Iterator<Item = String> {
    theorems.claims.iter().filter_map(|claim| {
        let (says, why) = (&claim.judgement.heading.says, claim.theorem.as_ref().err()?);
        Some(one_line(&format!("Claim {} is not exported, since {why}: {says}", claim.number)))
    })
}

pub(crate) fn document(gadget: &Gadget, theorems: &Theorems<'_>) -> String {
    let ours = Namespace { subject: &theorems.subject, prefix: String::new() };
    let partners: Vec<_> = (theorems.claims.iter())
        .map(|claim| {
            let subject = &claim.theorem.as_ref().ok()?.partner.as_ref()?.subject;
            Some(Namespace { subject, prefix: format!("Partner{}.", claim.number) })
        })
        .collect();
    let all = || [&ours].into_iter().chain(partners.iter().flatten());
    let library = |sections: &[Section]| -> String {
        let needed = sections.iter().filter(|(_, needs)| all().any(|it| needs(it.subject)));
        needed.flat_map(|(text, _)| [*text, "\n"]).collect()
    };
    let each_gadget = |body: fn(&Namespace<'_>) -> String| -> String {
        let wrapped = |gadget: &Namespace<'_>| {
            let (name, body) = (gadget.prefix.strip_suffix('.').unwrap_or("Gadget"), body(gadget));
            let title = comment(&format!("The gadget {}.", string(&gadget.subject.name)));
            (!body.is_empty()).then(|| format!("{title}namespace {name}\n\n{body}end {name}\n\n"))
        };
        all().filter_map(wrapped).collect()
    };
    let mut text =
        comment(&format!("The claims of {} as theorems of Lean 4.", string(gadget.name())));
    text += INTRODUCTION;
    text.extend(omissions(theorems).map(|line| format!("--\n{}", comment(&line))));
    text += "import Std.Data.HashMap\n\n/-! # Part 1: definitions -/\n\n";
    text += &library(DEFINITIONS);
    text += "/-! ## The data -/\n\n";
    text += &each_gadget(|gadget| gadget.definitions());
    text += "/-! # Part 2: the decision procedure -/\n\n";
    text += &library(DECISION_PROCEDURE);
    text += &each_gadget(|gadget| gadget.decomposition());
    text += "/-! # Part 3: theorems -/\n\nset_option synthInstance.maxSize 1000\n\nnamespace Gadget\n\n";
    let listable =
        ours.subject.sizes.iter().enumerate().filter(|(_, size)| **size != Size::Nothing);
    let starts: Vec<_> = listable.map(|(start, _)| ours.start(start)).collect();
    if !starts.is_empty() {
        let body = format!("∀ start ∈ {},\n{}.HasInitialState", list(starts), ours.system("start"));
        text += &theorem("starts_are_not_vacuous", &indented(&body));
    }
    for (claim, theirs) in theorems.claims.iter().zip(&partners) {
        text += &theorems_of(claim, gadget, &ours, theirs.as_ref());
    }
    text + "end Gadget\n"
}

fn theorem(name: &str, statement: &str) -> String {
    format!("theorem {name} : {} := by\n  native_decide\n\n", indented(statement))
}

fn theorems_of(
    claim: &ListedClaim<'_>,
    gadget: &Gadget,
    ours: &Namespace<'_>,
    theirs: Option<&Namespace<'_>>,
) -> String {
    let ListedClaim { number, judgement, theorem: Ok(exported) } = claim else {
        return String::new();
    };
    let statement = Statement { theorem: exported, rules: &gadget.rules, ours, theirs };
    let verdict = judgement.verdict;
    let mut text = comment(&format!("Claim {number} {verdict}: {}", judgement.heading.says));
    if verdict == Verdict::Fails {
        return text
            + &theorem(&format!("claim_{number}_fails"), &format!("¬ {}", statement.claim()));
    }
    text += &theorem(&format!("claim_{number}"), &statement.claim());
    let name = format!("claim_{number}_is_not_vacuous");
    text.extend(statement.non_vacuity().map(|statement| theorem(&name, &statement)));
    text
}
