//! A guarded system and its scenes, as `games.js` reads them.

use serde::Serialize;
use serde::ser::{SerializeSeq, Serializer};

use super::frames::{FrameStore, ItemId};
use crate::format::Result;
use crate::model::condition::Condition;
use crate::model::guarded::{GuardedSystem, Update, Value, VariableId};
use crate::model::picture::{DrawnGraph, Picture};
use crate::model::scene::{
    ConditionalDrawing, ConditionalGraph, ConditionalHandle, SystemScene, SystemView,
};
use crate::render::layout::Layout;
use crate::render::svg;
use crate::report::recording::TextId;

/// It is written as `[variable, value]`, `[negated]` or `[count, [parts]]`.
#[derive(PartialEq)]
pub(super) struct EncodedCondition(pub Condition);

impl Serialize for EncodedCondition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        match &self.0 {
            Condition::Proposition(proposition) => {
                let (variable, value) = VariableId::of(*proposition);
                list.serialize_element(&variable.0)?;
                list.serialize_element(&value)?;
            }
            Condition::Not(inner) => list.serialize_element(&Self(Condition::clone(inner)))?,
            Condition::AtLeast(count, parts) => {
                list.serialize_element(count)?;
                list.serialize_element(&Vec::from_iter(parts.iter().cloned().map(Self)))?;
            }
        }
        list.end()
    }
}

/// The name, the label, the conjuncts of the guard, and the assignments. No value means a negation.
type EncodedAction = (TextId, Option<u32>, Vec<EncodedCondition>, Vec<(u32, Option<Value>)>);

#[derive(PartialEq, Serialize)]
pub(super) struct EncodedSystem {
    actions: Vec<EncodedAction>,
    /// Each with the words before and after the number of its parts that hold.
    invariants: Vec<(EncodedCondition, [TextId; 2])>,
    /// A variable, a value, and the words for that.
    facts: Vec<(u32, Value, TextId)>,
    views: Vec<EncodedView>,
}

#[derive(PartialEq, Serialize)]
struct EncodedView {
    name: String,
    /// The value of the `viewBox` attribute.
    bounds: [f64; 4],
    /// The shapes in the order in which they are drawn, under their conditions.
    shapes: Vec<(EncodedCondition, Vec<ItemId>)>,
    /// The item of each handle, and the condition that it is occupied.
    handles: Vec<(ItemId, EncodedCondition)>,
}

/// Parts of one kind have the same graph, which is laid out once.
#[derive(Default)]
struct Layouts(Vec<(DrawnGraph, Layout)>);

impl Layouts {
    fn of(&mut self, graph: &DrawnGraph) -> Result<&Layout> {
        let index = match self.0.iter().position(|(known, _)| known == graph) {
            Some(index) => index,
            None => {
                self.0.push((graph.clone(), Layout::of(graph)?));
                self.0.len() - 1
            }
        };
        Ok(&self.0[index].1)
    }
}

impl EncodedSystem {
    pub fn new(
        system: &GuardedSystem,
        names: Vec<String>,
        scene: SystemScene,
        frames: &mut FrameStore,
    ) -> Result<Self> {
        let mut actions: Vec<EncodedAction> = Vec::new();
        for (name, action) in names.into_iter().zip(&system.actions) {
            let guard = action.guard.conjuncts().into_iter().cloned().map(EncodedCondition);
            let assignments = action.assignments.iter().map(|&(variable, update)| match update {
                Update::Set(value) => (variable.0, Some(value)),
                Update::Negate => (variable.0, None),
            });
            let name = frames.add_text(name);
            actions.push((name, action.label, guard.collect(), assignments.collect()));
        }
        let mut violations = scene.violations.into_iter();
        let invariants = system.invariants.iter().map(|invariant| {
            let words = violations.next().unwrap_or_default().map(|it| frames.add_text(it));
            (EncodedCondition(invariant.clone()), words)
        });
        let invariants = invariants.collect();
        let facts = scene.facts.into_iter().map(|(proposition, words)| {
            let (variable, value) = VariableId::of(proposition);
            (variable.0, value, frames.add_text(words))
        });
        let (facts, mut layouts) = (facts.collect(), Layouts::default());
        let view = |view| EncodedView::new(view, &actions, &mut layouts, frames);
        let views = scene.views.into_iter().map(view).collect::<Result<_>>()?;
        Ok(Self { actions, invariants, facts, views })
    }
}

/// The pictures of the cases of all links and nodes, in the order in which they are drawn.
fn pictures(graph: &ConditionalGraph, layout: &Layout) -> Vec<(Condition, Picture)> {
    let (mut pictures, always) = (Vec::new(), || Condition::truth(true));
    for (id, (link, cases)) in graph.base.links.iter().zip(&graph.links).enumerate() {
        pictures.extend(cases.is_empty().then(|| (always(), layout.link(id, link))));
        pictures.extend(cases.iter().map(|(when, link)| (when.clone(), layout.link(id, link))));
    }
    pictures.push((always(), layout.link_labels(&graph.base)));
    for (id, (node, cases)) in graph.base.nodes.iter().zip(&graph.nodes).enumerate() {
        pictures.extend(cases.is_empty().then(|| (always(), layout.node(id, node))));
        pictures.extend(cases.iter().map(|(when, node)| (when.clone(), layout.node(id, node))));
    }
    pictures
}

impl EncodedView {
    fn new(
        SystemView { name, drawing, handles }: SystemView,
        actions: &[EncodedAction],
        layouts: &mut Layouts,
        frames: &mut FrameStore,
    ) -> Result<Self> {
        let (pictures, laid_out) = match &drawing {
            ConditionalDrawing::Picture(shapes) => {
                let alone =
                    shapes.iter().map(|(when, it)| (when.clone(), Picture(vec![it.clone()])));
                (alone.collect(), None)
            }
            ConditionalDrawing::Graph(graph) => {
                let layout = layouts.of(&graph.base)?;
                (pictures(graph, layout), Some(layout))
            }
        };
        let (mut shapes, mut all) = (Vec::<(EncodedCondition, Vec<_>)>::new(), Picture::default());
        for (condition, picture) in pictures {
            let items = picture.0.iter().map(|shape| frames.add_shape(shape));
            match shapes.last_mut().filter(|last| last.0.0 == condition) {
                Some((_, same)) => same.extend(items),
                None => shapes.push((EncodedCondition(condition), items.collect())),
            }
            all.0.extend(picture.0);
        }
        let handle = |ConditionalHandle { handle, is_occupied, opens }| {
            let mut moves: Vec<_> = handle.moves.iter().map(|&it| actions[it as usize].0).collect();
            moves.dedup();
            (frames.add_handle(handle, moves, opens, laid_out), EncodedCondition(is_occupied))
        };
        let handles = handles.into_iter().map(handle).collect();
        Ok(Self { name, bounds: svg::view_box(all.bounds()), shapes, handles })
    }
}
