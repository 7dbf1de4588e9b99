//! Content alone has no page breaks, so what stands between two parts of a paragraph or table waits until both are out.

use docmoat_protocol::Block;

/// More than the notes, captions and running heads of many pages.
const MOST_WAITING_BYTES: usize = 64 << 10;
/// What a block counts as beside its text.
const BLOCK_BYTES: usize = 64;

#[derive(Default)]
pub struct Waiting {
    blocks: Vec<Block>,
    bytes: usize,
}

impl Waiting {
    /// Takes a block that stands aside, if there is room.
    pub fn hold(&mut self, block: &Block) -> bool {
        let details =
            block.links.iter().map(|it| it.target.len()).chain(block.equations.iter().map(|it| it.latex.len()));
        self.bytes += BLOCK_BYTES * (1 + block.marks.len()) + block.text.len() + details.sum::<usize>();
        let has_room = self.bytes <= MOST_WAITING_BYTES;
        self.blocks.extend(has_room.then(|| block.clone()));
        has_room
    }

    pub fn take(&mut self) -> Vec<Block> {
        std::mem::take(self).blocks
    }
}
