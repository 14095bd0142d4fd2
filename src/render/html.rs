//! What a gadget's page and the index of the reports share.

pub(super) use super::svg::escaped;
use super::table::{Cell, ResultTable};
use super::words;
use crate::claims::Judgement;
use crate::format::Header;

pub(super) const STYLE: &str = include_str!("page.css");

/// The policy lets a page load nothing from another site, whatever a name may hold.
pub(super) fn document(title: &str, styles: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'self' 'unsafe-inline' file: data:\">\n\
         <link rel=\"icon\" href=\"data:,\">\n<title>{}</title>\n{styles}</head>\n\
         <body>\n{body}</body>\n</html>\n",
        escaped(title)
    )
}

pub(super) fn style(rules: &str) -> String {
    format!("<style>\n{rules}</style>\n")
}

/// The game, origin and source.
pub(super) fn about(header: &Header) -> String {
    let parts = [Some(&*header.game), header.origin, header.source.as_deref()];
    escaped(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

/// An item of a list of claims, with `last` at its end. `starts` is whether the gadget has several.
pub(super) fn claim(claim: &Judgement, starts: bool, last: &str) -> String {
    let mut text = format!(
        "<li><b class=\"{}\">{}</b><div>{}",
        claim.verdict,
        words::verdict(claim),
        escaped(&words::flowed(&claim.heading.says))
    );
    let why = claim.heading.why.iter().map(|why| ("note", words::flowed(why)));
    for (label, line) in words::evidence(&claim.evidence, starts).into_iter().chain(why) {
        let rows: Vec<_> = line.lines().map(escaped).collect();
        text += &match &rows[..] {
            [row] => format!("<p><i>{label}:</i> {row}</p>"),
            rows => format!("<p><i>{label}:</i></p><pre>\n{}</pre>", rows.join("\n")),
        };
    }
    format!("{text}</div>{last}</li>\n")
}

/// `last` gives the HTML of an extra cell at the end of a row, by the row's index.
pub(super) fn table(table: &ResultTable, last: impl Fn(usize) -> Option<String>) -> String {
    let class = |number: bool| if number { " class=\"number\"" } else { "" };
    let mut text = String::from("<div class=\"scroll\"><table>\n<tr>");
    for (column, name) in table.head.iter().enumerate() {
        text += &format!("<th{}>{}</th>", class(table.is_numeric(column)), escaped(name));
    }
    for (number, row) in table.rows.iter().enumerate() {
        text += "</tr>\n<tr>";
        for (cell, name) in row.iter().zip(&table.head) {
            let class = class(matches!(cell, Cell::Number(_)));
            let (name, cell) = (escaped(name), escaped(&cell.to_string()));
            text += &format!("<td{class} data-column=\"{name}\">{cell}</td>");
        }
        text.extend(last(number).map(|html| format!("<td>{html}</td>")));
    }
    text += "</tr>\n</table></div>\n";
    text.extend(
        table.rest.iter().map(|rest| format!("<p class=\"aside\">({})</p>\n", escaped(rest))),
    );
    text
}
