//! The one XML reader, on quick-xml. It streams down to the elements that repeat, and gives each of those as a small tree.
//!
//! ```text
//! let mut xml = Xml::open(zip, "content.xml")?;
//! let root = xml.scope();
//! while let Some(child) = xml.child(root)? {
//!     if child.name() == (Ns::Word, "p") { paragraph(xml.tree()?) }
//! }
//! ```
//!
//! It refuses DTDs, encodings other than UTF-8 and UTF-16, and nesting past the job's limit.

mod input;
mod markup;
mod namespace;
mod tree;

use docmoat_protocol::{Damage, Limit};

use self::input::Input;
pub use self::input::as_utf8;
use self::markup::{Markup, StartTag};
pub use self::namespace::Ns;
use self::namespace::Prefixes;
use self::tree::{Item, Kind};
pub use self::tree::{Node, NodeId, Piece, Tree, escaped, unescape};
use crate::container::Zip;
use crate::{Job, Result};

const LONGEST_END_TAG: usize = 128;

pub struct Xml<'a> {
    input: Input<'a>,
    /// Its text is the window on the input, and its first item is the current element.
    tree: Tree,
    position: usize,
    open: Nesting,
    /// Whether the current element was written `<so/>`, and its end has yet to be taken.
    is_empty: bool,
}

/// A fingerprint of each open element's name.
struct Nesting {
    names: Vec<u32>,
    most_depth: usize,
}

enum Token {
    Start { item: Item, is_empty: bool },
    End,
    Text(Item),
}

/// An element whose children are being read.
#[derive(Clone, Copy)]
pub struct Scope(usize);

impl<'a> Xml<'a> {
    /// Reads an entry of `zip` up to its root element.
    pub fn open(zip: &'a Zip<'a>, name: &str) -> Result<Self> {
        Self::start(Input::from_stream(zip.stream(name)?)?, zip.job)
    }

    /// Reads `bytes` up to their root element.
    pub fn from_bytes(bytes: &'a [u8], job: &Job) -> Result<Self> {
        Self::start(Input::from_bytes(bytes)?, job)
    }

    fn start(input: Input<'a>, job: &Job) -> Result<Self> {
        let open = Nesting { names: Vec::with_capacity(16), most_depth: job.limits.depth as usize };
        let mut xml = Self { input, tree: Tree::default(), position: 0, open, is_empty: false };
        xml.child(Scope(0))?;
        Ok(xml)
    }

    /// The current element, with its attributes and without its content.
    pub fn element(&self) -> Node<'_> {
        self.tree.root()
    }

    /// The current element, for [`Xml::child`]. Take it before reading on.
    pub fn scope(&self) -> Scope {
        Scope(self.open.names.len())
    }

    /// Moves to the next child of `parent`, skipping what is unread of the one before.
    pub fn child(&mut self, parent: Scope) -> Result<Option<Node<'_>>> {
        if std::mem::take(&mut self.is_empty) {
            self.open.close(&mut self.tree.prefixes);
        }
        if self.open.names.len() < parent.0 {
            return Ok(None);
        }
        self.read_until(false, |token, depth, items| match token {
            Token::Start { item, .. } if depth == parent.0 + 1 => {
                items.clear();
                items.push(Item { after: 1, ..item });
                true
            }
            _ => depth < parent.0,
        })?;
        Ok((self.open.names.len() > parent.0).then(|| self.tree.root()))
    }

    /// The current element with all its content. Call it before reading on.
    pub fn tree(&mut self) -> Result<Node<'_>> {
        if std::mem::take(&mut self.is_empty) {
            self.open.close(&mut self.tree.prefixes);
            return Ok(self.tree.root());
        }
        // While an element is open, its `after` holds its parent's index.
        let (own_depth, mut current) = (self.open.names.len(), 0);
        self.read_until(true, |token, depth, items| {
            let index = items.len() as u32;
            match token {
                Token::Start { item, is_empty } => {
                    let after = if is_empty { index + 1 } else { std::mem::replace(&mut current, index) };
                    items.push(Item { after, ..item });
                }
                Token::End => current = std::mem::replace(&mut items[current as usize].after, index),
                Token::Text(item) => match items.last_mut() {
                    // A window may end within a reference.
                    Some(last) if last.kind == Kind::Text && last.end == item.start => last.end = item.end,
                    _ => items.push(Item { after: index + 1, ..item }),
                },
            }
            depth < own_depth
        })?;
        Ok(self.tree.root())
    }

    /// The current element with all its content, to keep. At the start, that is the whole part.
    pub fn into_tree(mut self) -> Result<Tree> {
        self.tree()?;
        Ok(self.tree)
    }

    /// As [`Xml::tree`], as a copy to hold while reading on.
    pub fn copied_tree(&mut self) -> Result<Tree> {
        self.tree()?;
        let Tree { text, base, items, prefixes } = &self.tree;
        Ok(Tree { text: text[*base..self.position].into(), base: 0, items: items.clone(), prefixes: prefixes.clone() })
    }

    /// Text that is in memory and unread within `parent`, for a caller that takes whole children from it itself.
    ///
    /// It may end anywhere, and is empty while a child is open.
    #[inline]
    pub fn unread(&self, parent: Scope) -> &str {
        if self.open.names.len() == parent.0 && !self.is_empty { &self.tree.text[self.position..] } else { "" }
    }

    /// Passes over the first `bytes` of [`Xml::unread`].
    #[inline]
    pub fn consume(&mut self, bytes: usize) {
        self.position += bytes;
    }

    /// Passes over the current element's content unparsed, up to the first end tag with its local name.
    ///
    /// It fails where that might be the wrong one: after a comment or the like, or a start tag of that name.
    pub fn skip_unchecked(&mut self) -> Result {
        let name = self.element().local_name().to_owned();
        let finder = memchr::memmem::Finder::new(&name);
        while !self.is_empty {
            let rest = &self.tree.text.as_bytes()[self.position..];
            let tag_start = |end: usize| (end.saturating_sub(LONGEST_END_TAG)..end).rfind(|&at| rest[at] == b'<');
            let in_tag = |at: usize| tag_start(at).filter(|&start| !rest[start..at].contains(&b'>'));
            let end = finder.find_iter(rest).find_map(in_tag);
            let skipped = &rest[..end.unwrap_or(rest.len())];
            let has_comment = memchr::memchr2_iter(b'!', b'?', skipped).any(|at| at > 0 && skipped[at - 1] == b'<');
            if has_comment || end.is_some_and(|start| rest[start + 1] != b'/') {
                return Err(Damage::Xml.into());
            }
            if let Some(start) = end {
                self.position += start;
                break;
            }
            self.position += tag_start(rest.len()).unwrap_or(rest.len());
            self.tree.base = self.position;
            self.refill()?;
        }
        Ok(())
    }

    /// Gives `take` each token, with the number of elements then open, until it says that it has enough.
    #[inline(always)]
    fn read_until(&mut self, keeps_text: bool, mut take: impl FnMut(Token, usize, &mut Vec<Item>) -> bool) -> Result {
        loop {
            let Self { tree: Tree { text, base, items, prefixes }, position, open, .. } = self;
            loop {
                if !keeps_text {
                    *base = *position;
                }
                let rest = &text[*position..];
                let Some((markup, length)) = markup::first(rest)? else { break };
                let start = (*position - *base) as u32;
                let end = start + length as u32;
                *position += length;
                let token = match markup {
                    Markup::Start(tag) => {
                        Token::Start { item: open.enter(&tag, start, prefixes)?, is_empty: tag.is_empty }
                    }
                    Markup::End(name) if open.names.last() == Some(&fingerprint(name)) => {
                        open.close(prefixes);
                        Token::End
                    }
                    Markup::End(_) => return Err(Damage::Xml.into()),
                    Markup::Text => Token::Text(Item::text(Kind::Text, start, end)),
                    Markup::Literal => Token::Text(Item::text(
                        Kind::Literal,
                        start + "<![CDATA[".len() as u32,
                        end - "]]>".len() as u32,
                    )),
                    Markup::Ignored => continue,
                };
                let is_empty = matches!(token, Token::Start { is_empty: true, .. });
                if take(token, open.names.len(), items) {
                    self.is_empty = is_empty;
                    return Ok(());
                }
                if is_empty {
                    open.close(prefixes);
                }
            }
            self.refill()?;
        }
    }

    /// Drops the text before the current tree and reads more.
    #[cold]
    fn refill(&mut self) -> Result {
        let Tree { text, base, .. } = &mut self.tree;
        text.drain(..*base);
        self.position -= std::mem::take(base);
        // An unfinished token is scanned again from its start, which stays linear only if each try doubles it.
        let (before, wanted) = (text.len(), 2 * text.len() - self.position);
        while text.len() <= wanted && self.input.fill(text)? {}
        if text.len() == before {
            Err(Damage::Xml.into())
        } else if u32::try_from(text.len()).is_err() {
            Err(Limit::Expansion.into())
        } else {
            Ok(())
        }
    }
}

impl Nesting {
    /// `offset` is that of the tag's bracket.
    #[inline(always)]
    fn enter(&mut self, tag: &StartTag, offset: u32, prefixes: &mut Prefixes) -> Result<Item> {
        if self.names.len() >= self.most_depth {
            return Err(Limit::Depth.into());
        }
        self.names.push(fingerprint(tag.name));
        if tag.attributes.len() > "xmlns".len() && tag.attributes.contains("xmlns") {
            prefixes.declare(tag.attributes, self.names.len());
        }
        let namespace = prefixes.get(&tag.name[..tag.local_start.saturating_sub(1)]);
        let (start, attributes) = (offset + 1 + tag.local_start as u32, offset + 1 + tag.name.len() as u32);
        Ok(Item {
            kind: Kind::Element,
            namespace,
            start,
            attributes,
            end: attributes + tag.attributes.len() as u32,
            after: 0,
        })
    }

    #[inline(always)]
    fn close(&mut self, prefixes: &mut Prefixes) {
        prefixes.leave(self.names.len());
        self.names.pop();
    }
}

/// Enough of a name to notice an end tag that does not match.
#[inline(always)]
fn fingerprint(name: &[u8]) -> u32 {
    match name {
        [] => 0,
        bytes @ [.., last] => u32::from_le_bytes([bytes.len() as u8, bytes[0], bytes[bytes.len() / 2], *last]),
    }
}
