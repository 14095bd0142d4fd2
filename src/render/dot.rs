//! Graphs in the language of Graphviz.

use super::figure::Figure;
use super::layout::{Layout, TEXT};
use super::svg::escaped;
use crate::format::Error;
use crate::model::picture::{
    Colour, Drawing, Label, Link, Look, Node, Placement, Point, SMALL_TEXT, Term, arrowhead, point,
};

/// Graphviz reads backslashes even in its HTML-like labels.
fn text(text: &str) -> String {
    escaped(text).replace('\\', "\\\\")
}

fn label(lines: &[Label]) -> String {
    let term = |term: &Term| {
        let name =
            if term.barred { format!("<O>{}</O>", text(&term.text)) } else { text(&term.text) };
        if term.subscript.is_empty() {
            name
        } else {
            format!("{name}<SUB>{}</SUB>", text(&term.subscript))
        }
    };
    let line = |line: &Label| line.0.iter().map(term).collect::<Vec<_>>().join(" ");
    match lines.iter().map(line).collect::<Vec<_>>().join("<BR/>") {
        html if html.trim().is_empty() => "\"\"".into(),
        html => format!("<{html}>"),
    }
}

fn colour(colour: Colour) -> String {
    format!("#{:06x}", colour.0)
}

pub(crate) fn document(figure: &Figure) -> Result<String, Error> {
    let mut dot = String::from("digraph {\n  fontname=Helvetica\n");
    dot += "  node [fontname=Helvetica, shape=box, style=\"rounded,filled\", fillcolor=white]\n";
    dot += "  edge [fontname=Helvetica]\n";
    let (mut left, mut is_placed) = (0.0, false);
    for (number, panel) in figure.panels.iter().enumerate() {
        let Drawing::Graph(graph) = &panel.drawing else {
            let help = "write it as .svg instead";
            return Err(Error::new("this picture is no graph, so DOT cannot hold it").help(help));
        };
        let caption = label(&[panel.caption.as_str().into()]);
        dot += &format!("  subgraph cluster_{number} {{\n    color=white\n");
        let mut layout =
            (graph.placement == Placement::Free).then(|| Layout::of(graph).ok()).flatten();
        if let Some(layout) = &mut layout {
            let (corner, size) = layout.draw(graph).bounds();
            let width = size.x.max(Label::from(panel.caption.as_str()).width(TEXT));
            layout.shift(point(left + (width - size.x) / 2.0, 0.0) - corner);
            if !panel.caption.is_empty() {
                let above = at(point(left + width / 2.0, -24.0));
                let look = "shape=plain, style=\"\"";
                dot += &format!("    title{number} [label={caption}, {look}, pos=\"{above}\"]\n");
            }
            left += width + 60.0;
        } else {
            dot += &format!("    label={caption}\n");
        }
        is_placed |= layout.is_some();
        for (id, drawn) in graph.nodes.iter().enumerate() {
            let place = layout.as_ref().map(|it| node_place(it, id, drawn)).unwrap_or_default();
            dot += &format!("    n{number}_{id} [{}{place}]\n", node(drawn));
        }
        for (id, drawn @ Link { from, to, .. }) in graph.links.iter().enumerate() {
            let place = layout.as_ref().map(|it| link_place(it, id, drawn)).unwrap_or_default();
            dot += &format!("    n{number}_{from} -> n{number}_{to} [{}{place}]\n", link(drawn));
        }
        dot += "  }\n";
    }
    if is_placed {
        // This engine moves nothing, so each label stays where our layout found room for it.
        dot += "  layout=nop2\n";
    }
    let legend: Vec<Label> = figure.legend.iter().map(|line| line.as_str().into()).collect();
    Ok(dot + &format!("  label={}\n}}\n", label(&legend)))
}

/// In Graphviz, y grows upward.
fn at(place: Point) -> String {
    format!("{:.0},{:.0}", place.x, 0.0 - place.y)
}

fn node_place(layout: &Layout, id: usize, node: &Node) -> String {
    let (centre, size) = layout.node_box(id);
    let rest = match node.look {
        Look::Vertex(_) | Look::Disc(..) => {
            format!("fixedsize=true, xlp=\"{}\"", at(layout.labels.nodes[id]))
        }
        _ => format!("margin=0, width={:.2}, height={:.2}", size.x / 72.0, size.y / 72.0),
    };
    format!(", pos=\"{}\", {rest}", at(centre))
}

fn link_place(layout: &Layout, id: usize, link: &Link) -> String {
    let (mut curve, mut tips) = (layout.curves[id], String::new());
    for (side, (key, tip, behind)) in [("s", 0, 1), ("e", 3, 2)].into_iter().enumerate() {
        if link.heads[side] {
            // Graphviz outlines an arrowhead with the pen, which makes it longer.
            let width = link.pens[0].width.max(link.pens[1].width);
            curve[tip] = curve[tip] + (curve[behind] - curve[tip]).unit() * (1.5 * width);
            tips += &format!("{key},{} ", at(curve[tip]));
            curve[tip] = arrowhead(curve[tip], curve[behind], link.pens[side]).1;
        }
    }
    format!(", pos=\"{tips}{}\", lp=\"{}\"", curve.map(at).join(" "), at(layout.labels.links[id]))
}

fn node(node: &Node) -> String {
    let label = label(&node.lines);
    let tinted = |fill, line| {
        format!(
            "label={label}, fillcolor=\"{}\", color=\"{}\", penwidth=2",
            colour(fill),
            colour(line)
        )
    };
    match node.look {
        Look::State => format!("label={label}"),
        Look::Start => tinted(Colour::PALE_BLUE, Colour::BLUE),
        Look::DeadEnd => tinted(Colour::PALE_RED, Colour::RED),
        Look::Part => tinted(Colour::PALE, Colour::INK),
        Look::Outside(_) => format!("label={label}, shape=plain, style=\"\""),
        Look::Disc(radius, Colour(fill)) => format!(
            "label=\"\", xlabel={label}, fontsize={SMALL_TEXT}, shape=circle, \
             width={:.2}, style=filled, fillcolor=\"#{fill:06x}\"",
            radius / 36.0
        ),
        Look::Vertex(radius) => {
            format!(
                "label=\"\", xlabel={label}, fontsize={SMALL_TEXT}, shape=circle, width={:.2}",
                radius / 36.0
            )
        }
    }
}

fn link(link: &Link) -> String {
    let [near, far] = link.pens;
    // The spaces keep a label clear of its own arc and of the next label.
    let spaced = format!(" {} ", link.label);
    let mut attributes = vec![format!("label={}", label(&[spaced.as_str().into()]))];
    attributes.push(match near.colour == far.colour {
        true => format!("color=\"{}\"", colour(near.colour)),
        false => format!("color=\"{};0.5:{}\"", colour(near.colour), colour(far.colour)),
    });
    attributes.push(format!("penwidth={}", near.width.max(far.width)));
    attributes.extend(near.dashed.then(|| "style=dashed".into()));
    attributes.extend(match link.heads {
        [false, true] => None,
        [true, true] => Some("dir=both".into()),
        [true, false] => Some("dir=back".into()),
        [false, false] => Some("dir=none".into()),
    });
    attributes.join(", ")
}
