//! Numbers, lists and phrases, as the text formats share them.

use unicode_width::UnicodeWidthStr;

use crate::behaviour::diagram::{Order, PortDiagram};
use crate::behaviour::starts::{BehaviourClasses, Explored};
use crate::claims::{Evidence, Judgement, Verdict};
pub(crate) use crate::format::{counted, grouped};
use crate::model::moves::Direction;

/// Text is laid out for a terminal of this many columns, whatever the real one has, so that the
/// output is the same everywhere.
pub(crate) const WIDTH: usize = 100;

/// `Red` for `red`.
pub(crate) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `head` and then `items`, broken between items into lines that are indented as wide as `head`.
pub(crate) fn wrapped<T: AsRef<str>>(
    head: &str,
    items: impl IntoIterator<Item = T>,
    gap: &str,
) -> String {
    let indent = head.width();
    let (mut text, mut column) = (head.to_owned(), indent);
    for item in items {
        let item = item.as_ref();
        if column > indent && column + gap.width() + item.width() > WIDTH {
            text += &format!("\n{:indent$}", "");
            column = indent;
        } else if column > indent {
            text += gap;
            column += gap.width();
        }
        text += item;
        column += item.width();
    }
    text + "\n"
}

/// `head` and then a sentence, broken between words.
pub(crate) fn paragraph(head: &str, text: &str) -> String {
    wrapped(head, text.split_whitespace().map(crate::format::one_line), " ")
}

/// `text` with single spaces between its words.
pub(crate) fn flowed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` with spaces after it, to fill `width` columns.
pub(crate) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// The ports with their indices, sorted by name.
pub(crate) fn by_name(ports: &[String]) -> Vec<(usize, &str)> {
    let mut sorted: Vec<_> = ports.iter().map(String::as_str).enumerate().collect();
    sorted.sort_by_key(|&(_, name)| name);
    sorted
}

/// `a in, b out`.
pub(crate) fn pattern(ports: &[String], ways: &[Direction]) -> String {
    let each =
        by_name(ports).into_iter().map(|(port, name)| format!("{name} {}", ways[port].name()));
    each.collect::<Vec<_>>().join(", ")
}

/// `b a d (stuck)`, for one of [`PortDiagram::orders`].
pub(crate) fn order(
    diagram: &PortDiagram,
    ports: &[String],
    (order, last): &(Order, usize),
) -> String {
    let names: Vec<_> = order.iter().map(|&port| ports[port as usize].as_str()).collect();
    match (&names[..], diagram.is_dead_end(*last)) {
        ([], _) => "no port can move".into(),
        (_, true) => names.join(" ") + " (stuck)",
        (_, false) => names.join(" "),
    }
}

/// Whichever counts of a start are known.
pub(crate) fn counts(start: &Explored) -> Vec<String> {
    let counts = &start.counts;
    let named = [
        (&counts.initial_states, "initial state"),
        (&counts.states, "state"),
        (&counts.transitions, "transition"),
    ];
    named.iter().filter_map(|(count, noun)| Some(counted(count.as_ref()?, noun))).collect()
}

/// A warning, if the initial states of a start do not all behave alike.
pub(crate) fn variants(classes: &BehaviourClasses) -> Option<String> {
    let real = match classes.matches_a_variant() {
        true => "Some initial states allow less.",
        false => "No single initial state behaves like it.",
    };
    (classes.variants.len() > 1).then(|| {
        format!(
            "The initial states fall into {} variants that behave differently. The diagram allows \
             what any of them allows. {real}",
            classes.variants.len()
        )
    })
}

/// The verdict, whether the file expected it, and whether it is vacuous.
pub(crate) fn verdict(claim: &Judgement) -> String {
    let verdict = match (claim.verdict, claim.is_surprise()) {
        (Verdict::Fails, _) if claim.evidence.unexpected.is_some() => "FAILS, but not as expected",
        (Verdict::Holds, false) => "holds",
        (Verdict::Holds, true) => "HOLDS, but should fail",
        (Verdict::Fails, false) => "fails, as expected",
        (Verdict::Fails, true) => "FAILS",
        (Verdict::Unknown, _) => "unknown",
    };
    format!("{verdict}{}", if claim.is_vacuous() { " (vacuous)" } else { "" })
}

/// A sentence for each vacuous verdict, for the formats that do not list the claims.
pub(crate) fn vacuity_warnings(claims: &[Judgement]) -> impl Iterator<Item = String> {
    (1..).zip(claims).filter_map(|(number, claim)| {
        let why = crate::format::one_line(claim.evidence.vacuous.as_ref()?);
        Some(format!("The verdict on claim {number} is vacuous: {why}."))
    })
}

/// The evidence as labelled lines. `starts` is whether the gadget has more than one start.
pub(crate) fn evidence(evidence: &Evidence, starts: bool) -> Vec<(&'static str, String)> {
    let start = evidence.start.as_ref().filter(|_| starts);
    let mut start = start.map(|name| format!("start {name}: "));
    let mut lines = Vec::new();
    let mut add = |label, text: &str| lines.push((label, start.take().unwrap_or_default() + text));
    if let Some(why) = &evidence.vacuous {
        add("warning", why);
    }
    if !evidence.reason.is_empty() && evidence.vacuous.as_ref() != Some(&evidence.reason) {
        add("reason", &evidence.reason);
    }
    if let Some(initial) = evidence.initial.as_ref().filter(|_| evidence.initial_matters) {
        add("from", initial);
    }
    if let Some(moves) = evidence.witness.as_ref().filter(|moves| !moves.is_empty()) {
        let caveat = if evidence.may_be_longer { " (perhaps not the fewest moves)" } else { "" };
        add("witness", &(moves.join(" ") + caveat));
    }
    lines.extend(evidence.within_parts.iter().map(|line| ("where", line.clone())));
    lines.extend(evidence.unexpected.clone().map(|expected| ("expected", expected)));
    lines
}

/// `20 claims: 18 hold, 2 fail as expected`.
pub(crate) fn tally<'a>(claims: impl IntoIterator<Item = &'a Judgement>) -> String {
    let (mut counts, mut vacuous, mut certified) = ([0; 4], 0, None);
    for claim in claims {
        vacuous += usize::from(claim.is_vacuous());
        if claim.certified.is_some() {
            *certified.get_or_insert(0) += usize::from(claim.is_certified());
        }
        counts[match claim.verdict {
            _ if claim.is_surprise() => 2,
            Verdict::Holds => 0,
            Verdict::Fails => 1,
            Verdict::Unknown => 3,
        }] += 1;
    }
    let phrases = [
        ["holds", "hold"],
        ["fails as expected", "fail as expected"],
        ["is NOT as expected", "are NOT as expected"],
        ["is unknown", "are unknown"],
    ];
    let parts = counts.iter().zip(phrases).filter(|(count, _)| **count > 0);
    let parts: Vec<_> =
        parts.map(|(&n, phrase)| format!("{n} {}", phrase[usize::from(n > 1)])).collect();
    let tally = match counts.iter().sum::<usize>() {
        0 => "no claims".into(),
        all if vacuous == 0 => format!("{}: {}", counted(all, "claim"), parts.join(", ")),
        all => format!("{}: {} ({vacuous} vacuous)", counted(all, "claim"), parts.join(", ")),
    };
    tally + &certified.map(|count| format!("; {count} certified")).unwrap_or_default()
}
