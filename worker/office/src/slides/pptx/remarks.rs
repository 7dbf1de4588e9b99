//! What is said about a slide: the speaker's notes and reviewers' comments.

use std::cell::OnceCell;

use docmoat_model::deck::{self, Placeholder};
use docmoat_model::prose::{Flow, Role};
use docmoat_model::scene::Site;
use docmoat_model::style::Surface;
use docmoat_model::xml::Node;
use docmoat_model::{Result, ignore_damage, report_damage};
use rustc_hash::FxHashMap;

use super::slide::SlidePart;
use super::template;
use crate::drawing::{Canvas, ListStyle};
use crate::package::{Package, Part};

fn pane<'c>(slide: &'c SlidePart, part: &'c Part) -> Canvas<'c> {
    Canvas { site: Site::on(Surface::PANE), ..slide.canvas(part) }
}

pub fn write_notes(slide: &SlidePart, flow: &mut Flow) -> Result {
    let Some(name) = slide.part.first_of("notesSlide") else { return Ok(()) };
    let Some((part, tree)) = report_damage(slide.package.leaf(name), flow.sink)? else { return Ok(()) };
    let canvas = pane(slide, &part);
    for shape in template::shapes(tree.root()).iter().filter(|shape| !shape.is_bare_number()) {
        let placeholder = shape.placeholder().map(template::purpose);
        // Such a date is nearly always the day of the last printing.
        if placeholder == Some(Placeholder::Date) && shape.node.descendant("r").is_none() {
            continue;
        }
        flow.aside(deck::speaker_notes(placeholder), |flow| {
            canvas.picture_of(shape.node, flow)?;
            canvas.shape_content(shape.node, ListStyle::default(), Role::Text, flow)
        })?;
    }
    Ok(())
}

/// The names of those who comment, by id. They are read when the first comment needs them.
#[derive(Default)]
pub struct Authors(OnceCell<FxHashMap<String, String>>);

impl Authors {
    fn name(&self, package: &Package, id: &str) -> Result<Option<&str>> {
        if self.0.get().is_none() {
            let mut names = FxHashMap::default();
            for list in ["commentAuthors", "authors"].into_iter().filter_map(|kind| package.main.first_of(kind)) {
                let Some(tree) = ignore_damage(package.tree(list))? else { continue };
                let entry =
                    |author: Node| Some((author.keyword("id")?.to_owned(), author.attribute("name")?.into_owned()));
                names.extend(tree.root().children().filter_map(entry));
            }
            self.0.get_or_init(|| names);
        }
        Ok(self.0.get().and_then(|names| names.get(id)).map(String::as_str))
    }
}

pub fn write_comments(slide: &SlidePart, flow: &mut Flow) -> Result {
    for name in slide.part.all_of("comments") {
        let Some((part, tree)) = report_damage(slide.package.whole(name), flow.sink)? else { continue };
        for thread in tree.root().children_named("cm") {
            let replies = thread.child("replyLst").into_iter().flat_map(Node::children);
            for comment in std::iter::once(thread).chain(replies) {
                let author = slide.authors.name(slide.package, comment.keyword("authorId").unwrap_or_default())?;
                flow.aside(deck::comment(author), |flow| match comment.child("text") {
                    Some(text) => flow.text(Role::Text, &text.text()),
                    None => pane(slide, &part).shape_content(comment, ListStyle::default(), Role::Text, flow),
                })?;
            }
        }
    }
    Ok(())
}
