//! PowerPoint presentations: each slide in the order shown, with its notes and comments.

mod animation;
mod remarks;
mod slide;
mod template;

use docmoat_model::deck::Deck;
use docmoat_model::xml::{Node, Xml};
use docmoat_model::{Answer, Result};
use docmoat_protocol::{Damage, Format};

use self::remarks::Authors;
use self::slide::SlidePart;
use self::template::Templates;
use crate::drawing::{TableStyles, points};
use crate::package::Package;
use crate::properties;

pub fn open(package: &Package, main: Xml, answer: &mut Answer) -> Result {
    let presentation = main.into_tree()?;
    let presentation = presentation.root();
    let listed = presentation.child("sldIdLst").into_iter().flat_map(Node::children);
    let names: Vec<_> = listed.map(|slide| package.main.target(slide.relationship("id")?)).collect();
    let size = presentation.child("sldSz").and_then(|size| Some([points(size, "cx")?, points(size, "cy")?]));
    let first_number: u32 = presentation.number("firstSlideNum").unwrap_or(1);
    let mut templates = Templates::new(package, presentation.child("defaultTextStyle"));
    let (authors, table_styles) = (&Authors::default(), &TableStyles::default());
    let mut deck = Deck::new(|number, flow| {
        let (part, tree) = &package.whole(names[number as usize - 1].ok_or(Damage::MissingPart)?)?;
        let layout = templates.layout_of(part, tree.root())?;
        let shown_number = first_number.saturating_add(number - 1);
        let (root, layout) = (tree.root(), layout.as_deref());
        let palette = layout.map(|layout| layout.palette).unwrap_or_default();
        SlidePart { package, part, authors, table_styles, root, layout, palette, shown_number }.write(size, flow)
    });
    answer.serve_with_objects(properties::overview(package, Format::Pptx, names.len() as u32)?, &mut deck, package)
}
