//! Every block that a solution may have.
//!
//! White parts grow cell by cell, each once (Redelmeier, "Counting Polyominoes: Yet Another
//! Attack"), together with all the places where a congruent grey part still fits. A block is
//! dropped only when it leaves some cell that must be covered in no possible block.

use std::collections::VecDeque;

use super::Square;
use crate::model::board::{Grid, Spot, Turn, bounds};
use crate::model::formula::{ClauseSink, Formula};
use crate::model::limits::{Limited, Stop};

const MAX_CELLS_IN_BLOCKS: usize = 60_000_000;
const MAX_STEPS: u64 = 2_000_000_000;
const TOO_MANY: Stop = Stop::Capacity("the blocks that a board allows; it needs more clues");

const WHITE: usize = 0;
const GREY: usize = 1;

/// The sizes that a part may have.
#[derive(Clone, Copy)]
struct Sizes {
    least: usize,
    most: usize,
}

impl Sizes {
    const NONE: Self = Self { least: usize::MAX, most: 0 };

    fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    fn is_empty(self) -> bool {
        self.least > self.most
    }
}

/// A place on the board, and what may lie there.
pub(super) struct Site {
    pub spot: Spot,
    /// The possible sizes of a white part and of a grey part that contain it.
    sizes: [Sizes; 2],
    mandatory: bool,
}

impl Site {
    pub fn new(spot: Spot, squares: impl IntoIterator<Item = Square>, mandatory: bool) -> Self {
        let mut sizes = [Sizes::NONE; 2];
        for square in squares {
            let Sizes { least, most } = &mut sizes[usize::from(square.grey)];
            *least = square.size().unwrap_or(1).min(*least);
            *most = square.size().unwrap_or(usize::MAX).max(*most);
        }
        Self { spot, sizes, mandatory }
    }
}

/// Positions in the list of sites: the white part, and then the grey one.
pub(super) type Block = Vec<u32>;

/// A place for the grey part.
#[derive(Clone, Copy)]
struct Image {
    turn: usize,
    /// Where the first white cell goes.
    origin: Spot,
    sizes: Sizes,
    touches: bool,
}

struct Enumerator<'a> {
    sites: &'a [Site],
    /// The site at each place of the bounding box.
    grid: Vec<Option<u32>>,
    last: Spot,
    neighbours: Vec<Vec<u32>>,
    turns: Vec<Turn>,
    white: Vec<u32>,
    /// For each white cell, its offset from the first under each turn.
    offsets: Vec<[Spot; 8]>,
    is_white: Vec<bool>,
    /// Whether a cell has been put on the frontier, so that no white part is generated twice.
    is_enqueued: Vec<bool>,
    /// The last call of [`Self::reachable`] that reached each cell, as counted by `visit`.
    seen: Vec<u64>,
    visit: u64,
    blocks: Vec<Block>,
    cells_in_blocks: usize,
    steps: u64,
    formula: &'a Formula,
}

/// `sites` are in order, at spots that are not negative. `formula` is only asked whether a limit
/// has been reached.
pub(super) fn all(sites: &[Site], formula: &Formula) -> Limited<Vec<Block>> {
    let last = bounds(sites.iter().map(|site| site.spot)).1;
    let mut enumerator = Enumerator {
        sites,
        grid: vec![None; (last.row as usize + 1) * (last.column as usize + 1)],
        last,
        neighbours: Vec::new(),
        turns: Turn::all(Grid::Square).collect(),
        white: Vec::new(),
        offsets: Vec::new(),
        is_white: vec![false; sites.len()],
        is_enqueued: vec![false; sites.len()],
        seen: vec![0; sites.len()],
        visit: 0,
        blocks: Vec::new(),
        cells_in_blocks: 0,
        steps: 0,
        formula,
    };
    for (index, site) in (0..).zip(sites) {
        enumerator.grid[(site.spot.row * (last.column + 1) + site.spot.column) as usize] =
            Some(index);
    }
    let around = |site: &Site| {
        site.spot.around().into_iter().filter_map(|spot| enumerator.at(spot)).collect()
    };
    enumerator.neighbours = sites.iter().map(around).collect();
    for root in
        (0..sites.len() as u32).filter(|&root| !sites[root as usize].sizes[WHITE].is_empty())
    {
        let images = enumerator.images(root)?;
        // A root stays marked, so no later part has an earlier cell.
        enumerator.is_enqueued[root as usize] = true;
        enumerator.grow(vec![root], &images)?;
    }
    without_conflicting(enumerator.blocks, sites, formula)
}

impl Enumerator<'_> {
    fn at(&self, spot: Spot) -> Option<u32> {
        let inside = (0..=self.last.row).contains(&spot.row)
            && (0..=self.last.column).contains(&spot.column);
        inside.then(|| self.grid[(spot.row * (self.last.column + 1) + spot.column) as usize])?
    }

    fn sizes(&self, cell: u32, colour: usize) -> Sizes {
        self.sites[cell as usize].sizes[colour]
    }

    /// The sizes of a part that contains both cells. They rule out distant cells with small clues.
    fn spanning(&self, one: u32, other: u32) -> Sizes {
        let way = self.sites[one as usize].spot - self.sites[other as usize].spot;
        Sizes { least: (way.row.abs() + way.column.abs()) as usize + 1, most: usize::MAX }
    }

    fn work(&mut self, steps: usize) -> Limited<()> {
        let before = self.steps;
        self.steps += steps as u64 + 1;
        if self.steps > MAX_STEPS || self.cells_in_blocks > MAX_CELLS_IN_BLOCKS {
            return Err(TOO_MANY);
        }
        if before >> 16 == self.steps >> 16 { Ok(()) } else { self.formula.room(0) }
    }

    /// The cells that can be reached from `first` through cells that `admits`, up to `most` or so.
    fn reachable(
        &mut self,
        first: u32,
        most: usize,
        admits: impl Fn(&Self, u32) -> bool,
    ) -> Vec<u32> {
        self.visit += 1;
        self.seen[first as usize] = self.visit;
        let (mut reached, mut next) = (vec![first], 0);
        while let Some(&cell) = reached.get(next).filter(|_| reached.len() < most) {
            next += 1;
            for at in 0..self.neighbours[cell as usize].len() {
                let other = self.neighbours[cell as usize][at];
                if self.seen[other as usize] != self.visit && admits(self, other) {
                    self.seen[other as usize] = self.visit;
                    reached.push(other);
                }
            }
        }
        reached
    }

    /// The places for the grey part of a block whose first white cell is `root`.
    fn images(&mut self, root: u32) -> Limited<Vec<Image>> {
        let (spot, mut sizes) = (self.sites[root as usize].spot, self.sizes(root, WHITE));
        let is_later_white = move |this: &Self, cell: u32| {
            let sizes = sizes.and(this.spanning(root, cell));
            cell > root && !this.sizes(cell, WHITE).and(sizes).is_empty()
        };
        sizes.most = sizes.most.min(self.reachable(root, sizes.most, is_later_white).len());
        let reach = Spot::new(1, 1).times(2 * sizes.most as i32 - 1);
        let (low, high) = (spot - reach, spot + reach);
        let high = Spot::new(high.row.min(self.last.row), high.column.min(self.last.column));
        // All turns of a single cell are the same.
        let turns = if sizes.most == 1 { 1 } else { 8 };
        let mut images = Vec::new();
        for origin in Spot::new(low.row.max(0), low.column.max(0)).to(high) {
            self.work(0)?;
            let Some(sizes) = self.at(origin).map(|cell| sizes.and(self.sizes(cell, GREY))) else {
                continue;
            };
            for turn in (0..turns).filter(|_| !sizes.is_empty()) {
                let mut image = Image { turn, origin, sizes, touches: false };
                if sizes.most <= 3 || self.is_promising(root, &mut image)? {
                    images.push(image);
                }
            }
        }
        Ok(images)
    }

    /// Whether the largest pair of parts with this image is large enough, and touches.
    fn is_promising(&mut self, root: u32, image: &mut Image) -> Limited<bool> {
        let (Image { origin, sizes, .. }, turn) = (*image, self.turns[image.turn]);
        let counterpart = move |this: &Self, cell: u32| {
            this.at(origin
                + turn.offset(this.sites[cell as usize].spot - this.sites[root as usize].spot))
        };
        let fits = |this: &Self, cell: u32| {
            let sizes = sizes.and(this.spanning(root, cell));
            let both =
                |counterpart| this.sizes(cell, WHITE).and(this.sizes(counterpart, GREY)).and(sizes);
            cell > root
                && counterpart(this, cell).is_some_and(|counterpart| !both(counterpart).is_empty())
        };
        let white = self.reachable(root, usize::MAX, fits);
        self.work(white.len())?;
        image.sizes.most = sizes.most.min(white.len());
        let mut beside = white
            .iter()
            .filter_map(|&cell| counterpart(self, cell))
            .flat_map(|counterpart| &self.neighbours[counterpart as usize]);
        Ok(!image.sizes.is_empty() && beside.any(|&cell| self.seen[cell as usize] == self.visit))
    }

    fn grey(&self, image: &Image) -> impl Iterator<Item = u32> {
        self.offsets.iter().filter_map(|offsets| self.at(image.origin + offsets[image.turn]))
    }

    /// Extends the white part by each of `frontier` in turn, and then leaves that cell out for good.
    fn grow(&mut self, mut frontier: Vec<u32>, images: &[Image]) -> Limited<()> {
        while let Some(cell) = frontier.pop() {
            self.work(images.len())?;
            let root = self.white.first().copied().unwrap_or(cell);
            let way = self.sites[cell as usize].spot - self.sites[root as usize].spot;
            let offsets = std::array::from_fn(|turn| self.turns[turn].offset(way));
            self.white.push(cell);
            self.offsets.push(offsets);
            self.is_white[cell as usize] = true;
            let size = self.white.len();
            let own = self.sizes(cell, WHITE).and(Sizes { least: size, most: usize::MAX });
            let extended = |image: &Image| {
                let counterpart = self.at(image.origin + offsets[image.turn])?;
                let sizes = Some(image.sizes.and(own).and(self.sizes(counterpart, GREY)))
                    .filter(|s| !s.is_empty())?;
                let beside_white = |grey: u32| {
                    self.neighbours[grey as usize].iter().any(|&n| self.is_white[n as usize])
                };
                Some(Image {
                    sizes,
                    touches: image.touches || self.grey(image).any(beside_white),
                    ..*image
                })
            };
            let mut images: Vec<_> = images.iter().filter_map(extended).collect();
            self.keep(&images);
            images.retain(|image| image.sizes.most > size);
            if !images.is_empty() {
                let is_new = |&other: &u32| {
                    !self.is_enqueued[other as usize] && !self.sizes(other, WHITE).is_empty()
                };
                let new: Vec<_> =
                    self.neighbours[cell as usize].iter().copied().filter(is_new).collect();
                new.iter().for_each(|&other| self.is_enqueued[other as usize] = true);
                let frontier = [&frontier[..], &new].concat();
                stacker::maybe_grow(64 << 10, 4 << 20, || self.grow(frontier, &images))?;
                new.iter().for_each(|&other| self.is_enqueued[other as usize] = false);
            }
            self.is_white[cell as usize] = false;
            self.offsets.pop();
            self.white.pop();
        }
        Ok(())
    }

    /// Records the blocks that the white part makes as it is.
    fn keep(&mut self, images: &[Image]) {
        let complete =
            images.iter().filter(|image| image.touches && image.sizes.least == self.white.len());
        let mut greys: Vec<Vec<u32>> = complete.map(|image| self.grey(image).collect()).collect();
        greys.iter_mut().for_each(|grey| grey.sort_unstable());
        greys.sort_unstable();
        greys.dedup();
        for grey in greys {
            let block = [&self.white[..], &grey].concat();
            self.steps += block.len() as u64;
            if !grey.iter().any(|&cell| self.is_white[cell as usize])
                && !self.isolates_a_cell(&block)
            {
                self.cells_in_blocks += block.len();
                self.blocks.push(block);
            }
        }
    }

    /// Whether `block` cuts off a mandatory cell from the other colour, or from enough of its own.
    fn isolates_a_cell(&mut self, block: &[u32]) -> bool {
        const FAR: usize = 12;
        let beside: Vec<_> =
            block.iter().flat_map(|&cell| &self.neighbours[cell as usize]).copied().collect();
        beside.into_iter().any(|cell| {
            if !self.sites[cell as usize].mandatory || block.contains(&cell) {
                return false;
            }
            let colour = usize::from(self.sizes(cell, WHITE).is_empty());
            let sizes = self.sizes(cell, colour);
            let fits = |this: &Self, cell, colour| {
                !this.sizes(cell, colour).and(sizes).is_empty() && !block.contains(&cell)
            };
            let has_partner = |this: &Self, cell: u32| {
                this.neighbours[cell as usize].iter().any(|&other| fits(this, other, 1 - colour))
            };
            if sizes.least == 1 && has_partner(self, cell) {
                return false;
            }
            let part = self.reachable(cell, FAR, |this, other| fits(this, other, colour));
            part.len() < FAR
                && (part.len() < sizes.least || !part.iter().any(|&cell| has_partner(self, cell)))
        })
    }
}

/// If all blocks of a mandatory cell take some other cell too, no other block can have that one.
/// A cell is looked at again only when it has lost a block, since the effect can run along a whole row.
fn without_conflicting(
    blocks: Vec<Block>,
    sites: &[Site],
    formula: &Formula,
) -> Limited<Vec<Block>> {
    let mut covering = vec![Vec::new(); sites.len()];
    for (index, block) in (0_u32..).zip(&blocks) {
        block.iter().for_each(|&cell| covering[cell as usize].push(index));
    }
    let mut is_kept = vec![true; blocks.len()];
    let mut is_enqueued = vec![true; sites.len()];
    let mut queue = VecDeque::from_iter(0..sites.len() as u32);
    let (mut companions, mut steps) = (Block::new(), 0);
    while let Some(cell) = queue.pop_front() {
        is_enqueued[cell as usize] = false;
        steps += covering[cell as usize].len() + 1;
        if steps > 1 << 14 {
            steps = 0;
            formula.room(0)?;
        }
        let kept = covering[cell as usize].iter().filter(|&&index| is_kept[index as usize]);
        let mut own = kept.map(|&index| &blocks[index as usize]);
        let Some(first) = own.next().filter(|_| sites[cell as usize].mandatory) else { continue };
        companions.clear();
        companions.extend(first.iter().filter(|&&other| other != cell));
        own.for_each(|block| companions.retain(|other| block.contains(other)));
        for &index in companions.iter().flat_map(|&other| &covering[other as usize]) {
            let block = &blocks[index as usize];
            if is_kept[index as usize] && !block.contains(&cell) {
                is_kept[index as usize] = false;
                let is_new =
                    |other: &u32| !std::mem::replace(&mut is_enqueued[*other as usize], true);
                queue.extend(block.iter().copied().filter(is_new));
            }
        }
    }
    Ok(blocks.into_iter().zip(is_kept).filter_map(|(block, kept)| kept.then_some(block)).collect())
}
