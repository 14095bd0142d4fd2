//! A position as a page shows it: its picture, and where to click for each move.

use super::condition::{Condition, Proposition};
use super::moves::Move;
use super::picture::{Drawing, DrawnGraph, Link, Node, Picture, Point, Shape};

/// What stands still should be drawn in the same place in every scene of a gadget, since a page
/// stores only the shapes that a move changes.
pub(crate) struct Scene {
    pub drawing: Drawing,
    pub handles: Vec<Handle>,
}

/// An edge, tile, card, piece or square that can be clicked.
///
/// A move that is on one handle alone takes one click, and a move that is on a piece and its target
/// takes a click on each. If a handle has no legal move, the page gives the rules' reasons.
pub(crate) struct Handle {
    pub name: String,
    pub area: Area,
    /// The moves that it takes part in: all legal ones, and the illegal ones that a player might try.
    pub moves: Vec<Move>,
}

pub(crate) enum Area {
    /// Later handles lie on top of earlier ones.
    Rectangle { centre: Point, size: Point },
    /// A link of a [`Drawing::Graph`], by its number.
    Link(usize),
    /// A node of a [`Drawing::Graph`], by its number.
    Node(usize),
}

/// The scenes of all states of a guarded system at once. Its conditions are those of the system.
#[derive(Default)]
pub(crate) struct SystemScene {
    /// The whole gadget, and then the inside of each part that can be opened.
    pub views: Vec<SystemView>,
    /// Clauses such as "the agent is outside", each with the proposition that it states. A guard
    /// that fails is explained by those that are true of its variables.
    pub facts: Vec<(Proposition, String)>,
    /// For each invariant, the words before and after the number of its parts that hold.
    pub violations: Vec<[String; 2]>,
}

pub(crate) struct SystemView {
    /// The name of the part, which is empty for the whole gadget.
    pub name: String,
    pub drawing: ConditionalDrawing,
    pub handles: Vec<ConditionalHandle>,
}

pub(crate) enum ConditionalDrawing {
    /// Each shape is drawn in the states that meet its condition.
    Picture(Vec<(Condition, Shape)>),
    Graph(ConditionalGraph),
}

/// A graph whose nodes and links look different from state to state.
pub(crate) struct ConditionalGraph {
    /// It decides the layout, and how a node or a link that has no cases looks.
    pub base: DrawnGraph,
    /// The cases of each node and of each link. Unless it has none, each state meets exactly one.
    pub nodes: Vec<Vec<(Condition, Node)>>,
    pub links: Vec<Vec<(Condition, Link)>>,
}

/// A handle with the moves that it has in any state.
pub(crate) struct ConditionalHandle {
    pub handle: Handle,
    /// In the other states it is an empty place, which is a handle only while a move can go there.
    pub is_occupied: Condition,
    /// Whether a click opens the view of the same name, if there is one.
    pub opens: bool,
}

impl From<Handle> for ConditionalHandle {
    fn from(handle: Handle) -> Self {
        Self { handle, is_occupied: Condition::truth(true), opens: false }
    }
}

impl ConditionalGraph {
    pub fn new(base: DrawnGraph) -> Self {
        let (nodes, links) = (base.nodes.len(), base.links.len());
        Self { base, nodes: vec![Vec::new(); nodes], links: vec![Vec::new(); links] }
    }
}

impl ConditionalDrawing {
    /// The drawing of the state in which the propositions have these truth values.
    pub fn at(self, is_true: &dyn Fn(Proposition) -> bool) -> Drawing {
        fn choose<T>(
            cases: Vec<(Condition, T)>,
            is_true: &dyn Fn(Proposition) -> bool,
        ) -> impl Iterator<Item = T> {
            cases.into_iter().filter(move |case| case.0.holds(&is_true)).map(|case| case.1)
        }
        match self {
            Self::Picture(shapes) => Drawing::Picture(Picture(choose(shapes, is_true).collect())),
            Self::Graph(ConditionalGraph { mut base, nodes, links }) => {
                for (node, cases) in base.nodes.iter_mut().zip(nodes) {
                    choose(cases, is_true).for_each(|case| *node = case);
                }
                for (link, cases) in base.links.iter_mut().zip(links) {
                    choose(cases, is_true).for_each(|case| *link = case);
                }
                Drawing::Graph(base)
            }
        }
    }
}

impl SystemView {
    /// The scene of the state in which the propositions have these truth values.
    pub fn at(self, is_true: &dyn Fn(Proposition) -> bool) -> Scene {
        let handles = self.handles.into_iter().map(|it| it.handle).collect();
        Scene { drawing: self.drawing.at(is_true), handles }
    }
}
