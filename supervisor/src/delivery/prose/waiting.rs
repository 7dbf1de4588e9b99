//! Blocks that are written a little later than they come, once it is known what follows them.

use docmoat_protocol::Block;

/// More than the notes and running heads of many pages, or a hundred usual rows.
const MOST_WAITING_BYTES: usize = 256 << 10;
/// What a block counts as beside its text.
const BLOCK_BYTES: usize = 64;

#[derive(Default)]
pub struct Waiting {
    blocks: Vec<Block>,
    bytes: usize,
}

impl Waiting {
    /// Takes a block, if there is room.
    pub fn hold(&mut self, block: &Block) -> bool {
        let details =
            block.links.iter().map(|it| it.target.len()).chain(block.equations.iter().map(|it| it.latex.len()));
        self.bytes +=
            BLOCK_BYTES * (1 + block.marks.len() + block.cells.len()) + block.text.len() + details.sum::<usize>();
        let has_room = self.bytes <= MOST_WAITING_BYTES;
        self.blocks.extend(has_room.then(|| block.clone()));
        has_room
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn take(&mut self) -> Vec<Block> {
        std::mem::take(self).blocks
    }
}
