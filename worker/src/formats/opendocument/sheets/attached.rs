//! What a table has beside its cells: shapes, notes, and the headers and footers of its pages.

use docmoat_protocol::Anchor;

use super::looks::Looks;
use super::table::{self, Run};
use super::text::{self, Writer};
use crate::flow::{Aside, Flow, Paint};
use crate::formats::opendocument::reader::{Context, Reader};
use crate::formats::opendocument::styles::Scope;
use crate::grid::notes::{self, Comment};
use crate::grid::{Address, Font, Strings, margins};
use crate::xml::{Node, Xml};
use crate::{Result, Sink};

/// `xml` is at the table.
pub fn write(xml: &mut Xml, mut reader: Reader, looks: &Looks, sink: &mut Sink) -> Result {
    let (context, mut rows, mut comments) = (Context::new(Scope::Content, Paint::Unknown), Run::default(), Vec::new());
    Flow::at(sink, Anchor::Section, |flow| {
        table::each_part(xml, &mut |xml| match xml.element().local_name() {
            "forms" => reader.block(xml.tree()?, &context, flow),
            "shapes" => reader.blocks(xml.tree()?, &context, flow),
            "table-row" => {
                rows = rows.then(xml.element());
                for (cell, columns) in table::cells(xml.tree()?) {
                    let at = Address { row: rows.first, column: columns.first };
                    flow.move_to(at.anchor());
                    for child in cell.children().filter(|&child| text::is_attachment(child)) {
                        if child.local_name() == "annotation" {
                            let author =
                                Aside::short_label(&child.child("creator").map(Node::text).unwrap_or_default());
                            comments.push(Comment { at, author, text: lines(child, looks, Scope::Content).text });
                        } else {
                            reader.block(child, &context, flow)?;
                        }
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        })
    })?;
    notes::write_comments(comments, sink)
}

pub fn write_margins(master: Node, looks: &Looks, sink: &mut Sink) -> Result {
    let texts = |kind: &str| {
        let is_used = |margin: &Node| margin.local_name().starts_with(kind) && margin.flag("display") != Some(false);
        master
            .children()
            .filter(is_used)
            .take(margins::VARIANTS)
            .map(|margin| lines(margin, looks, Scope::Masters))
            .collect()
    };
    margins::write([texts("header"), texts("footer")], sink)
}

fn lines(parent: Node, looks: &Looks, scope: Scope) -> Strings {
    let mut out = Strings::default();
    Writer { looks, scope, out: &mut out }.lines(parent, Font::default());
    out.close();
    out
}
