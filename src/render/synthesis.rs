//! What `synth` prints about its search.

use super::words::{counted, paragraph};
use crate::format::listed;
use crate::model::limits::Stop;
use crate::synth::result::{GraphSearch, NetworkSearch, Search, SketchSearch, Synthesis};

pub(crate) fn text(synthesis: &Synthesis) -> String {
    match &synthesis.search {
        Search::Sketch(search) => {
            let proof = match search.certified {
                Some(true) => {
                    "certified: a DRAT proof shows that the search has left no candidate\n"
                }
                Some(false) => {
                    "not certified: only a finished search by the SAT solver has a proof\n"
                }
                None => "",
            };
            sketch(search, synthesis.stop.as_ref()) + proof
        }
        Search::Graph(search) => graph(search, synthesis.stop.as_ref()),
        Search::Network(search) => network(search, synthesis.stop.as_ref()),
    }
}

fn sketch(search: &SketchSearch, stop: Option<&Stop>) -> String {
    let holes = counted(search.holes, "hole");
    if let Some(pieces) = search.pieces {
        let remark = match stop {
            Some(stop) => format!("; unknown whether fewer would do: {stop}"),
            None if search.fewest.is_some() => "; no fewer will do".into(),
            None => String::new(),
        };
        return paragraph("found: ", &format!("{} in {holes}{remark}", counted(pieces, "piece")));
    }
    let ways = match search.candidates.to_string() {
        digits if digits.len() > 15 => {
            format!("about {}.{}e{} ways", &digits[..1], &digits[1..2], digits.len() - 1)
        }
        digits => counted(digits, "way"),
    };
    match (stop, &search.contradiction) {
        (Some(stop), _) => {
            let tried = counted(search.tried, "gadget");
            paragraph(
                "unknown: ",
                &format!("{stop} after {tried}; there are {ways} to fill {holes}"),
            )
        }
        (None, Some(why)) => {
            paragraph("none: ", &format!("the claims contradict each other: {why}"))
        }
        (None, None) => {
            paragraph("none: ", &format!("of {ways} to fill {holes}, none meets the claims"))
        }
    }
}

fn graph(search: &GraphSearch, stop: Option<&Stop>) -> String {
    let GraphSearch { like, starts, none_up_to, .. } = search;
    let Some(game) = search.game else {
        let cause = stop.map(Stop::cause).unwrap_or_default();
        return paragraph("unknown: ", &format!("exploring {like} reached {cause}"));
    };
    let from = if starts.len() == 1 { "start" } else { "starts" };
    let mut text =
        paragraph("like ", &format!("{like}, from the {from} {}", listed(starts, "and")));
    for size in &search.ruled_out {
        text += &format!(
            "  {}: {} ruled out\n",
            vertices(size.vertices),
            counted(size.graphs, "graph")
        );
    }
    let graph = format!("{}{game} graph", if search.planar { "planar " } else { "" });
    let (most, kinds) = (vertices(*none_up_to), listed(&search.kinds, "or"));
    let none =
        format!("no {graph} of at most {most}, each {kinds}, without loops, behaves like it");
    text + &match (search.vertices, stop) {
        (Some(size), _) => format!("found: a smallest {graph} has {}\n", vertices(size)),
        (None, None) => paragraph("none: ", &none),
        (None, Some(stop)) => {
            let known = if *none_up_to > 0 { format!("; {none}") } else { String::new() };
            paragraph("unknown: ", &format!("{stop} at {}{known}", vertices(none_up_to + 1)))
        }
    }
}

fn network(search: &NetworkSearch, stop: Option<&Stop>) -> String {
    let NetworkSearch { like, starts, none_up_to, .. } = search;
    let Some(caps) = search.caps else {
        return paragraph("unknown: ", &stop.map(Stop::to_string).unwrap_or_default());
    };
    let from = listed(&search.from, "and");
    let mut text =
        paragraph("like ", &format!("{like}, from the start `{}`, of {from}", starts[0]));
    for level in &search.ruled_out {
        let (parts, gadgets) = (counted(level.parts, "part"), counted(level.gadgets, "new gadget"));
        let capped = if level.capped { ", within the caps" } else { "" };
        text += &format!("  {parts}: {gadgets} ruled out{capped}\n");
    }
    let network = if search.planar { "planar network" } else { "network" };
    let (states, ports) = (counted(caps.states, "state"), counted(caps.ports, "port"));
    let among = match search.capped {
        true => format!(
            ", among those that can be built through gadgets of at most {states} (--cap-states) and \
             {ports} (--cap-ports)"
        ),
        false => format!("; the caps of {states} and {ports} left out nothing"),
    };
    let size = match search.exhausted && search.parts.is_none() {
        true => "any size".to_owned(),
        false => format!("at most {}", counted(*none_up_to, "part")),
    };
    let none = format!("no {network} of {size} behaves like it{among}");
    let known = if *none_up_to > 0 { format!("; {none}") } else { String::new() };
    text + &match (search.parts.map(|parts| counted(parts, "part")), stop) {
        (Some(parts), None) => {
            paragraph("found: ", &format!("a {network} of {parts}, which is least{among}"))
        }
        (Some(parts), Some(stop)) => {
            let open = format!("unknown whether fewer would do: {stop}");
            paragraph("found: ", &format!("a {network} of {parts}; {open}{known}"))
        }
        (None, None) => paragraph("none: ", &none),
        (None, Some(stop)) => {
            paragraph("unknown: ", &format!("{stop} at {}{known}", counted(none_up_to + 1, "part")))
        }
    }
}

pub(crate) fn vertices(count: usize) -> String {
    format!("{count} {}", if count == 1 { "vertex" } else { "vertices" })
}
