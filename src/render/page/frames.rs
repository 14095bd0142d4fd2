//! The frames of a page: the positions that it can show.
//!
//! A frame is a list of items: shapes, handles, refusals and notes. It is stored as an edit of an
//! earlier frame's list, and equal texts, items and edits are stored once. A guarded system's views
//! are made of the same items.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::format::Error;
use crate::model::numbering::Numbering;
use crate::model::picture::{Drawing, Picture, Point, Shape};
use crate::model::scene::{Area, Handle, Scene};
use crate::render::layout::Layout;
use crate::render::svg;
use crate::report::recording::{FrameId, Position, RecordedMove, TextId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(super) struct ItemId(u32);

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum Item {
    /// In SVG.
    Shape(String),
    Handle {
        #[serde(rename = "n")]
        name: TextId,
        /// In SVG.
        #[serde(rename = "o")]
        outline: TextId,
        #[serde(rename = "m")]
        moves: Vec<TextId>,
        /// Whether a click opens the view of the same name, if there is one.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        opens: bool,
    },
    /// In a frame that has parts, the shapes and handles of each view follow one of these.
    View {
        name: String,
        /// The value of the `viewBox` attribute.
        bounds: [i32; 4],
    },
    /// A move, and why it is illegal.
    Refusal(TextId, TextId),
    Note(TextId),
    Success {
        success: TextId,
    },
}

/// A list of splices, the last first. A splice is a position in a frame's list, the number of items
/// to remove there, and then the items to insert.
type Edit = Vec<Vec<u32>>;

struct Frame {
    items: Vec<ItemId>,
    parent: Option<FrameId>,
    /// The edit that turns the parent's items into these.
    edit: u32,
    moves: Vec<RecordedMove>,
}

#[derive(Default)]
pub(super) struct FrameStore {
    texts: Numbering<String>,
    items: Numbering<Item>,
    styles: Numbering<String>,
    edits: Numbering<Edit>,
    frames: Vec<Frame>,
    /// The layout of each view, by its name. Its graphs differ only in colours and arrowheads.
    layouts: FxHashMap<String, Layout>,
    /// The shapes so far and their items, by the bits of a point of each. Most recur, and need not be
    /// encoded again.
    shapes: FxHashMap<[u64; 2], Vec<(Shape, ItemId)>>,
}

/// The frames as `games.js` reads them.
#[derive(Serialize)]
pub(super) struct EncodedFrames<'a> {
    words: &'a [String],
    items: &'a [Item],
    edits: &'a [Edit],
    /// The parent, the edit, and then each legal move and its frame. No frame is written as -1.
    frames: Vec<Vec<i64>>,
    /// A frame, a move of it, and the port that this turns.
    turns: Vec<(usize, TextId, usize)>,
}

impl FrameStore {
    pub fn add_text(&mut self, text: String) -> TextId {
        TextId(self.texts.number(text))
    }

    fn add_item(&mut self, item: Item) -> ItemId {
        ItemId(self.items.number(item))
    }

    /// A shape with a class from [`FrameStore::styles`] in place of its style, which many share.
    /// `zoom.js` looks for the classes `name` and `terms`.
    pub fn svg(&mut self, shape: &Shape) -> String {
        let kind = if matches!(shape, Shape::Text { is_name: true, .. }) { " name" } else { "" };
        let svg = svg::shape(shape, &mut |style| {
            let rules = style.iter().map(|(name, value)| format!("{name}:{value};"));
            format!(" class='s{}{kind}'", self.styles.number(rules.collect()))
        });
        match shape {
            Shape::Text { label, .. }
                if label.0.len() > 1 || label.0.iter().any(|it| it.barred) =>
            {
                format!("<g class='terms'>{svg}</g>")
            }
            _ => svg,
        }
    }

    /// The classes of the shapes, in CSS.
    pub fn styles(&self) -> String {
        self.styles
            .items
            .iter()
            .enumerate()
            .map(|(id, rules)| format!(".s{id}{{{rules}}}"))
            .collect()
    }

    pub fn add_shape(&mut self, shape: &Shape) -> ItemId {
        let key = [shape.anchor().x, shape.anchor().y].map(f64::to_bits);
        let mut near = self.shapes.get(&key).into_iter().flatten().rev();
        if let Some(&(_, item)) = near.find(|(known, _)| known == shape) {
            return item;
        }
        // Quotes in text are escaped, so these belong to attributes. JSON need not escape single ones.
        let svg = self.svg(shape).replace('"', "'");
        let item = self.add_item(Item::Shape(svg));
        self.shapes.entry(key).or_default().push((shape.clone(), item));
        item
    }

    /// `moves` are the names of the handle's moves. In a graph, its area is found by the layout.
    pub fn add_handle(
        &mut self,
        handle: Handle,
        moves: Vec<TextId>,
        opens: bool,
        layout: Option<&Layout>,
    ) -> ItemId {
        let outline = match (handle.area, layout) {
            (Area::Rectangle { centre, size }, _) => svg::patch(centre, size),
            (Area::Link(link), Some(layout)) => svg::track(&layout.curves[link]),
            (Area::Node(node), Some(layout)) => {
                let (centre, size) = layout.node_box(node);
                svg::patch(centre, size)
            }
            (_, None) => unreachable!("only a graph has links and nodes"),
        };
        let (name, outline) = (self.add_text(handle.name), self.add_text(outline));
        self.add_item(Item::Handle { name, outline, moves, opens })
    }

    /// Adds a frame as an edit of `parent`, or else of the first frame.
    fn add(&mut self, items: Vec<ItemId>, parent: Option<FrameId>) -> FrameId {
        let parent = parent.or((!self.frames.is_empty()).then_some(FrameId(0)));
        let old = parent.map_or(&[][..], |parent| &self.frames[parent.0 as usize].items);
        let edit = self.edits.number(edit(old, &items));
        self.frames.push(Frame { items, parent, edit, moves: Vec::new() });
        FrameId(self.frames.len() as u32 - 1)
    }

    /// Adds a frame with nothing to click.
    pub fn add_still(&mut self, drawing: Drawing) -> Result<FrameId, Error> {
        let scene = Scene { drawing, handles: Vec::new() };
        let last = self.frames.len().checked_sub(1).map(|last| FrameId(last as u32));
        self.add_position(
            Position { scene, parts: Vec::new(), moves: Vec::new(), success: None, note: None },
            last,
        )
    }

    pub fn add_position(
        &mut self,
        Position { scene, parts, mut moves, success, note }: Position,
        parent: Option<FrameId>,
    ) -> Result<FrameId, Error> {
        let (mut items, has_parts) = (Vec::new(), !parts.is_empty());
        for (name, Scene { drawing, handles }) in [(String::new(), scene)].into_iter().chain(parts)
        {
            let mut layout = self.layouts.remove(&name);
            let picture = match drawing {
                Drawing::Picture(picture) => picture,
                Drawing::Graph(graph) => {
                    let known = layout.take().map_or_else(|| Layout::of(&graph), Ok)?;
                    layout.insert(known).draw(&graph)
                }
            };
            if has_parts {
                let bounds = svg::view_box(picture.bounds()).map(|it| it as i32);
                items.push(self.add_item(Item::View { name: name.clone(), bounds }));
            }
            items.extend(picture.0.iter().map(|shape| self.add_shape(shape)));
            for handle in handles {
                let (mut names, mut refusals) = (Vec::new(), Vec::new());
                for action in &handle.moves {
                    let found = moves.binary_search_by_key(action, |offered| offered.action);
                    let offered =
                        &mut moves[found.expect("a position has the moves of its handles")];
                    names.push(offered.name);
                    // A refusal follows the first handle that has its move.
                    refusals
                        .extend(offered.refusal.take().map(|why| Item::Refusal(offered.name, why)));
                }
                let opens = has_parts && matches!(handle.area, Area::Node(_));
                items.push(self.add_handle(handle, names, opens, layout.as_ref()));
                items.extend(refusals.into_iter().map(|refusal| self.add_item(refusal)));
            }
            self.layouts.extend(layout.map(|layout| (name, layout)));
        }
        let success = success.map(|text| Item::Success { success: self.add_text(text) });
        let note = note.map(|text| Item::Note(self.add_text(text)));
        items.extend(success.into_iter().chain(note).map(|item| self.add_item(item)));
        Ok(self.add(items, parent))
    }

    pub fn add_move(&mut self, from: FrameId, recorded: RecordedMove) {
        self.frames[from.0 as usize].moves.push(recorded);
    }

    /// Whether some legal move leads to a position that has no frame.
    pub fn is_partial(&self) -> bool {
        self.frames.iter().flat_map(|frame| &frame.moves).any(|recorded| recorded.to.is_none())
    }

    /// The top left corner and the size of all shapes together.
    pub fn bounds(&self) -> (Point, Point) {
        Picture(self.shapes.values().flatten().map(|(shape, _)| shape.clone()).collect()).bounds()
    }

    pub fn encoded(&self) -> EncodedFrames<'_> {
        let number = |frame: Option<FrameId>| frame.map_or(-1, |frame| frame.0.into());
        let row = |frame: &Frame| {
            let moves = frame.moves.iter().flat_map(|it| [it.name.0.into(), number(it.to)]);
            [number(frame.parent), frame.edit.into()].into_iter().chain(moves).collect()
        };
        let turns = self.frames.iter().enumerate().flat_map(|(id, frame)| {
            frame.moves.iter().filter_map(move |it| Some((id, it.name, it.port?)))
        });
        EncodedFrames {
            words: &self.texts.items,
            items: &self.items.items,
            edits: &self.edits.items,
            frames: self.frames.iter().map(row).collect(),
            turns: turns.collect(),
        }
    }
}

/// Pictures keep the order of the shapes that stay, so one pass finds a short edit. It need not be
/// the shortest, which would take time quadratic in its length.
fn edit(old: &[ItemId], new: &[ItemId]) -> Edit {
    let (mut splices, mut from, mut to) = (Vec::new(), 0, 0);
    while from < old.len() || to < new.len() {
        if old.get(from) == new.get(to) {
            (from, to) = (from + 1, to + 1);
            continue;
        }
        let (removed, inserted) = nearest_match(&old[from..], &new[to..]);
        let items = new[to..to + inserted].iter().map(|item| item.0);
        splices.push([from as u32, removed as u32].into_iter().chain(items).collect());
        (from, to) = (from + removed, to + inserted);
    }
    splices.reverse();
    splices
}

/// The earliest places at which the two lists have the same item, or else their lengths.
fn nearest_match(old: &[ItemId], new: &[ItemId]) -> (usize, usize) {
    let (mut in_old, mut in_new) = (FxHashMap::default(), FxHashMap::default());
    for place in 0..old.len().max(new.len()) {
        if let Some(item) = old.get(place) {
            if let Some(&other) = in_new.get(item) {
                return (place, other);
            }
            in_old.entry(item).or_insert(place);
        }
        if let Some(item) = new.get(place) {
            if let Some(&other) = in_old.get(item) {
                return (other, place);
            }
            in_new.entry(item).or_insert(place);
        }
    }
    (old.len(), new.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_turns_the_parent_into_the_frame() {
        let (mut random, mut store) = (fastrand::Rng::with_seed(1), FrameStore::default());
        for count in 0..2_000 {
            let items: Vec<_> = (0..random.usize(..30)).map(|_| ItemId(random.u32(..6))).collect();
            let frame = store.add(items.clone(), (count > 0).then(|| FrameId(random.u32(..count))));
            let Frame { parent, edit, .. } = store.frames[frame.0 as usize];
            let mut shown =
                parent.map_or(Vec::new(), |parent| store.frames[parent.0 as usize].items.clone());
            for splice in &store.edits.items[edit as usize] {
                let (place, removed) = (splice[0] as usize, splice[1] as usize);
                shown.splice(place..place + removed, splice[2..].iter().copied().map(ItemId));
            }
            assert_eq!(shown, items);
        }
    }
}
