//! Pictures as TikZ, and tables for booktabs.

mod graph;
mod text;
mod tikz;

use super::figure::Arrangement;
use super::table::ResultTable;
use crate::format::{Error, Labels};
use text::{escaped, labelled};
use tikz::Tikz;

/// A larger picture is scaled down, since TeX has no length beyond 16,383 points.
const MOST_PIXELS: f64 = 15_000.0;
/// More than this does not fit into the memory of pdflatex, or on its longest page.
const MOST_SHAPES: usize = 20_000;
const MOST_ROWS: usize = 1_000;

/// `body` in a file that compiles by itself, on a page of its own size, and can be input as well.
fn wrapped(body: &str) -> String {
    // LaTeX makes \@nodocument mean \relax once a document has begun.
    const HEAD: &str = r"% Compile this file with pdflatex or lualatex, or \input it in a document that loads tikz and booktabs.
\expandafter\ifx\csname @nodocument\endcsname\relax
\def\exploreend{}%
\else
\documentclass{article}
\usepackage{tikz,booktabs}
\ifdefined\pagewidth \let\pdfpagewidth\pagewidth \let\pdfpageheight\pageheight \fi
\def\exploreend{\egroup
  \pdfpagewidth=\dimexpr\wd0+12pt\relax \pdfpageheight=\dimexpr\ht0+\dp0+12pt\relax
  \hoffset=\dimexpr6pt-1in\relax \voffset=\hoffset \shipout\box0 \end{document}}
\begin{document}
\setbox0=\hbox\bgroup
\fi
";
    format!("{HEAD}{body}%\n\\exploreend\n")
}

pub(crate) fn table(table: &ResultTable, labels: &Labels) -> Result<String, Error> {
    if table.rows.len() > MOST_ROWS {
        let message = format!("a table for LaTeX has at most {MOST_ROWS} rows");
        return Err(Error::new(message).help("write it as .csv instead"));
    }
    let columns =
        (0..table.head.len()).map(|column| if table.is_numeric(column) { 'r' } else { 'l' });
    let row = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let mut tex = format!("\\begin{{tabular}}{{{}}}\n\\toprule\n", columns.collect::<String>());
    // A bracket after a rule would be read as its option.
    tex += &row(table.head.iter().map(|name| format!("{{{}}}", labelled(name, labels))).collect());
    tex += "\\midrule\n";
    for cells in &table.rows {
        tex +=
            &row(cells.iter().map(|cell| format!("{{{}}}", escaped(&cell.to_string()))).collect());
    }
    tex += "\\bottomrule\n";
    if let Some(rest) = &table.rest {
        tex += &format!(
            "\\multicolumn{{{}}}{{l}}{{\\footnotesize ({})}}\n",
            table.head.len(),
            escaped(rest)
        );
    }
    Ok(wrapped(&(tex + "\\end{tabular}")))
}

pub(crate) fn figure(arranged: &Arrangement<'_>, labels: &Labels) -> Result<String, Error> {
    if arranged.shapes().count() > MOST_SHAPES {
        let message = format!("a picture for LaTeX has at most {MOST_SHAPES} shapes");
        return Err(Error::new(message).help("write it as .svg instead"));
    }
    let size = arranged.bounds().1;
    let mut tikz = Tikz::new((MOST_PIXELS / size.x.max(size.y)).min(1.0));
    for (number, panel) in (1..).zip(&arranged.panels) {
        let prefix = if arranged.panels.len() > 1 { format!("{number}-") } else { String::new() };
        match &panel.graph {
            Some((graph, layout)) => graph::add(&mut tikz, graph, layout, &prefix, labels),
            None => panel.picture.0.iter().for_each(|shape| tikz.add_shape(shape, labels)),
        }
    }
    // Captions are prose, in which a word such as "a" is no name.
    arranged.words.0.iter().for_each(|shape| tikz.add_shape(shape, &Labels::new()));
    Ok(wrapped(&tikz.finish()))
}
