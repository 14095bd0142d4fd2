//! What a page shows of a network: its graph, and each part as a box or as a board.

use super::compiled::{agent_at, variable_of};
use super::{CompiledNetwork, TablePicture, Transition, Traversal, drawing};
use crate::model::condition::Condition;
use crate::model::moves::Move;
use crate::model::picture::{Colour, Shape, pen, point};
use crate::model::scene::{
    Area, ConditionalDrawing, ConditionalHandle, Handle, SystemScene, SystemView,
};

/// A part with more states cannot be opened, unless it is a board.
const MOST_BOXES: usize = 24;
const AGENT_RADIUS: f64 = 10.0;

impl CompiledNetwork {
    /// `board` gives the picture of a part that is a board. A gadget that is no network is shown as
    /// its only part, if that can be opened.
    pub fn scenes(&self, board: &dyn Fn(usize) -> Option<TablePicture>) -> SystemScene {
        let view = |part: usize| {
            let table = &self.tables[part].0;
            let boxed = || (table.states.len() <= MOST_BOXES).then(|| drawing::one_box(table));
            Some(self.part_view(part, board(part).or_else(boxed)?))
        };
        let mut views: Vec<_> = (0..self.tables.len()).filter_map(view).collect();
        if views.first().is_none_or(|view| !view.name.is_empty()) {
            views.insert(0, self.network_view());
        }
        SystemScene { views, facts: self.facts(), violations: Vec::new() }
    }

    /// The moves that enter or leave the gadget by one of its ports.
    fn moves_at(&self, port: u32) -> Vec<Move> {
        let entrances = 0..self.flat.ports.len() as u32;
        let leaving = entrances.map(|entrance| self.ends(Traversal { entrance, exit: port })[1]);
        leaving.chain([port]).collect()
    }

    /// The handle of a port has the moves that enter and leave by it, and that of a part crosses it.
    pub(super) fn network_view(&self) -> SystemView {
        let of_ports = (0..)
            .zip(&self.flat.port_names)
            .map(|(port, name)| (name.clone(), self.moves_at(port)));
        let of_parts = self.flat.parts.iter().enumerate().map(|(part, it)| {
            let name = if it.name.is_empty() { "the gadget" } else { &it.name };
            (name.to_owned(), self.crossings(part).map(|(action, _)| action).collect())
        });
        let handle = |(node, (name, moves))| Handle { name, area: Area::Node(node), moves }.into();
        SystemView {
            name: String::new(),
            drawing: ConditionalDrawing::Graph(drawing::network(self)),
            handles: of_ports.chain(of_parts).enumerate().map(handle).collect(),
        }
    }

    /// A part in its current state. The agent stands on each port whose node it is at, and the handle
    /// of a port has the moves that begin or end there.
    fn part_view(&self, number: usize, picture: TablePicture) -> SystemView {
        let (part, table) = (&self.flat.parts[number], &self.tables[number].0);
        let in_one_of = |states: Vec<u32>| match states.len() == table.states.len() {
            true => Condition::truth(true),
            false => Condition::any(states.iter().map(|&it| variable_of(number).is(it)).collect()),
        };
        let shapes = picture.shapes.into_iter().map(|(states, shape)| (in_one_of(states), shape));
        let (mut shapes, mut handles): (Vec<_>, _) = (shapes.collect(), Vec::new());
        for ((port, &node), centre) in (0..).zip(&part.nodes).zip(picture.ports) {
            let (fill, pen) = (Some(Colour::BLUE), Some(pen(Colour::WHITE, 1.5)));
            shapes
                .push((agent_at(node), Shape::Circle { centre, radius: AGENT_RADIUS, fill, pen }));
            let touches = |(_, it): &(Move, &Transition)| it.entrance == port || it.exit == port;
            let mut moves: Vec<_> = self.crossings(number).filter(touches).map(|it| it.0).collect();
            if part.name.is_empty() {
                moves.extend(self.moves_at(port));
            }
            let area = Area::Rectangle { centre, size: point(3.0, 3.0) * AGENT_RADIUS };
            let handle = Handle { name: table.ports[port as usize].clone(), area, moves };
            handles.push(ConditionalHandle { is_occupied: agent_at(node), ..handle.into() });
        }
        SystemView {
            name: part.name.clone(),
            drawing: ConditionalDrawing::Picture(shapes),
            handles,
        }
    }
}
