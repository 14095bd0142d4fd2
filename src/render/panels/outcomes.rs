//! The panels of a game of two players.

use crate::behaviour::outcomes::Outcomes;
use crate::claims::Judgement;
use crate::format::one_line;
use crate::model::limits::Limited;
use crate::model::picture::{Colour, Drawing, Label, Picture, Shape, pen, point};
use crate::model::two_player::TwoPlayerGame;
use crate::render::View;
use crate::render::figure::{Figure, Panel};
use crate::render::outcomes::notes;
use crate::render::table::ResultTable;
use crate::render::words::paragraph;

/// The gadget, and beside it the table or the positions in which witnesses end.
pub(super) fn figure(
    title: String,
    game: &dyn TwoPlayerGame,
    table: &Outcomes,
    view: View,
    claims: &[Judgement],
) -> Limited<Figure> {
    let mut panels = vec![Panel { caption: title.clone(), drawing: game.draw() }];
    let mut legend = game.legend();
    match view {
        View::Gadget => {}
        View::States => panels.extend((1..).zip(claims).filter_map(|(number, claim)| {
            let caption = format!("after the witness of claim {number}");
            Some(Panel { caption, drawing: claim.evidence.ending.clone()? })
        })),
        View::Ports => {
            table.limit.clone().map_or(Ok(()), Err)?;
            let drawing = Drawing::Picture(grid(&ResultTable::of_outcomes(table).texts()));
            panels.push(Panel { caption: "outcome table".into(), drawing });
            let notes: String = notes(table).iter().map(|note| paragraph("", note)).collect();
            legend.extend(notes.lines().map(str::to_owned));
        }
    }
    Ok(Figure { title, panels, legend })
}

/// A ruled table, with its first row shaded.
fn grid(cells: &[Vec<String>]) -> Picture {
    const SIZE: f64 = 14.0;
    const ROW: f64 = 26.0;
    let (mut picture, mut left) = (Picture::default(), 0.0);
    for column in 0..cells[0].len() {
        let texts: Vec<_> = cells.iter().map(|row| one_line(&row[column])).collect();
        let widths = texts.iter().map(|text| Label::from(text.as_str()).width(SIZE));
        let size = point(widths.fold(0.0, f64::max) + 20.0, ROW);
        for (row, text) in texts.iter().enumerate() {
            let centre = point(left + size.x / 2.0, row as f64 * ROW);
            let (fill, pen) = ((row == 0).then_some(Colour::PALE), Some(pen(Colour::GREY, 0.6)));
            picture.add(Shape::Rectangle { centre, size, rounding: 0.0, fill, pen });
            picture.add(Shape::text(centre, text, SIZE, Colour::INK));
        }
        left += size.x;
    }
    picture
}
