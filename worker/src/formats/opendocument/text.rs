//! Text documents: the body, then the headers and footers of its master pages.

use docmoat_protocol::{Anchor, BlockKind, Format};

use super::package::Package;
use super::reader::{Context, Reader};
use super::styles::{Scope, Styles, WHITE};
use crate::flow::{Aside, Flow, Paint};
use crate::xml::{Node, Xml};
use crate::{Result, Sink};

/// The master of the pages that name none.
const USUAL_MASTER: &str = "Standard";

pub fn read(package: &Package, styles: &Styles, mut body: Xml, sink: &mut Sink) -> Result {
    package.announce(Format::Odt, 1, sink)?;
    styles.report_damage(sink)?;
    Flow::body(sink, |flow| {
        let mut reader = Reader::new(package, styles);
        reader.stream_blocks(&mut body, &Context::new(Scope::Content, reader.page_colour()), flow)?;
        let masters = reader.masters_by_use();
        reader.margins(&masters, flow)
    })
}

impl<'r> Reader<'r> {
    pub fn page_colour(&self) -> Paint {
        if self.styles.has_painted_pages { Paint::Unknown } else { WHITE }
    }

    /// Every master page with whether some page has it.
    fn masters_by_use(&mut self) -> Vec<(Node<'r>, bool)> {
        let styles = self.styles;
        let usual = styles.master(USUAL_MASTER).or(styles.masters().next()).and_then(|master| master.keyword("name"));
        let mut waiting: Vec<&str> = self.used_masters.drain().chain(usual).collect();
        while let Some(name) = waiting.pop() {
            if self.used_masters.insert(name) {
                waiting.extend(styles.master(name).and_then(|master| master.keyword("next-style-name")));
            }
        }
        let is_used = |master: Node| master.keyword("name").is_some_and(|name| self.used_masters.contains(name));
        styles.masters().map(|master| (master, is_used(master))).collect()
    }

    /// Writes the headers and then the footers of master pages. Those that no page shows come last, as hidden.
    pub fn margins(&mut self, masters: &[(Node, bool)], flow: &mut Flow) -> Result {
        let context = Context::new(Scope::Masters, self.page_colour());
        let kinds = [
            ("header", BlockKind::Header, Anchor::Header as fn(u32) -> Anchor),
            ("footer", BlockKind::Footer, Anchor::Footer),
        ];
        for (name, kind, anchor) in kinds {
            let mut margins = Vec::new();
            for &(master, is_used) in masters {
                let own = master
                    .children()
                    .filter(|own| own.local_name().starts_with(name) && own.children().next().is_some());
                margins.extend(own.map(|own| (own, !is_used || own.flag("display") == Some(false))));
            }
            margins.sort_by_key(|&(own, hidden)| (hidden, !own.local_name().ends_with("-first")));
            for (number, (margin, hidden)) in (1..).zip(margins) {
                flow.aside(Aside { hidden, ..Aside::of(kind, anchor(number)) }, |flow| {
                    self.blocks(margin, &context, flow)
                })?;
            }
        }
        Ok(())
    }
}
