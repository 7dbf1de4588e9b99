//! Embedded objects. Charts and equations are read in their place, and any other is an attachment.

use docmoat_model::container::{pack, resolve};
use docmoat_model::math::Math;
use docmoat_model::prose::Flow;
use docmoat_model::style::{LETTER_HEIGHT, Rgb, is_too_small, look_alike};
use docmoat_model::xml::Node;
use docmoat_model::{Member, Object, Objects, Result, report_damage};
use docmoat_protocol::{Damage, Foreign, LimitationCode, Origin};

use super::package::{CONTENT, Package};
use super::properties::points;
use super::walk::Walk;
use super::{MEDIA_TYPE_START, body, charts};

/// The kinds of body that are documents in their own right.
const DOCUMENTS: [&str; 4] = ["text", "spreadsheet", "presentation", "drawing"];

impl Walk<'_> {
    /// Writes a `draw:object` or `draw:object-ole` in `frame`, and gives back one that is an equation.
    pub fn object(&mut self, object: Node, frame: Node, flow: &mut Flow) -> Result<Option<Math>> {
        let size = frame.keyword("width").and_then(points).zip(frame.keyword("height").and_then(points));
        let attach = |object, flow: &mut Flow| flow.object(object, size.map(Into::into)).map(|()| None);
        let stored;
        let root = match object.attribute("href") {
            Some(address) if address.contains(':') || address.starts_with("../") => {
                return flow.sink.limitation(LimitationCode::ExternalContentNotRead).map(|()| None);
            }
            Some(address) => {
                let name = resolve("", &address);
                if self.package.has(&name) || self.package.document_in(&name).is_some() {
                    return attach(Object::Stored(name), flow);
                }
                let content = self.package.part(&format!("{name}/{CONTENT}")).and_then(|part| part.xml()?.into_tree());
                stored = report_damage(content, flow.sink)?;
                let Some(stored) = &stored else { return Ok(None) };
                Some(stored.root())
            }
            None if let Some(file) = self.package.picture(object) => {
                return attach(
                    Object::Inline(Member::or_lost(Member::of_object_file(file, self.package.job)).into()),
                    flow,
                );
            }
            None => object.children().find(|own| matches!(own.local_name(), "document" | "math")),
        };
        match root.map(|root| (root, root.at(&["body", "chart", "chart"]))) {
            Some((root, _)) if root.local_name() == "math" => return Ok(Some(equation(root))),
            Some((root, Some(chart))) => {
                flow.drawn_figure(Origin::Chart)?;
                charts::read(root, chart, self.package.job)?.write(flow)?;
                flow.sink.limitation_if(LimitationCode::ChartsNotRead, chart.child("table").is_none())?;
            }
            Some((root, None)) if root.local_name() == "document" => {
                let mut file = String::new();
                root.write_to(&mut file);
                return attach(Object::Inline(Member::whole(file.into_bytes()).into()), flow);
            }
            _ => flow.sink.limitation(LimitationCode::ObjectsNotRead)?,
        }
        Ok(None)
    }
}

impl Package<'_> {
    /// The kind of document that a folder holds, unless it is a chart or an equation.
    fn document_in(&self, folder: &str) -> Option<&'static str> {
        self.job.peek(|| {
            let part = self.part(&format!("{folder}/{CONTENT}")).ok()?;
            let mut xml = part.xml().ok()?;
            body::enter(&mut xml, |_| Ok(())).ok()?;
            DOCUMENTS.into_iter().find(|kind| *kind == xml.element().local_name())
        })
    }
}

impl Objects for Package<'_> {
    fn stored(&self) -> Vec<String> {
        let objects = self.names().map(|name| name.strip_suffix("/content.xml").unwrap_or(name));
        let mut objects: Vec<_> = objects.filter(|name| name.starts_with("object") && !name.contains('/')).collect();
        objects.sort_unstable();
        objects.into_iter().map(String::from).collect()
    }

    /// A folder of parts becomes a package of its own.
    fn open(&self, key: &str) -> Result<Member<'static>> {
        if self.has(key) {
            return Member::of_object_file(self.file(key).ok_or(Damage::Compression)?, self.job);
        }
        let kind = self.document_in(key).ok_or(Foreign::OtherOpenDocument)?.replace("drawing", "graphics");
        let folder = format!("{}/", key.to_ascii_lowercase());
        let mut names: Vec<&str> = self.names().filter_map(|name| name.strip_prefix(&folder)).collect();
        names.retain(|name| *name != "mimetype");
        names.sort_unstable();
        let mut parts = vec![("mimetype".to_owned(), format!("{MEDIA_TYPE_START}{kind}").into_bytes())];
        for name in names {
            parts.push((name.into(), self.file(&format!("{folder}{name}")).ok_or(Damage::Compression)?));
        }
        pack(parts).map(Member::whole)
    }
}

fn equation(element: Node) -> Math {
    let parts = match element.local_name() {
        name if Math::is_mathml_unseen(name) => return Math::EMPTY,
        "mtext" | "ms" => vec![Math::Text(element.text().into())],
        "mi" | "mn" | "mo" => vec![Math::Text(element.text().trim().into())],
        _ => element.children().map(equation).collect(),
    };
    let math = Math::of_mathml(element.local_name(), |name| element.attribute(name).map(String::from), parts);
    let colour = element.keyword("mathcolor").or(element.keyword("color"));
    let is_white =
        |colour: &str| colour == "white" || Rgb::from_hex(colour).is_some_and(|it| look_alike(it, Rgb::WHITE));
    let is_tiny = |size: &str| points(size).is_some_and(|points| is_too_small(points, 1.0, LETTER_HEIGHT));
    // It is judged as on bare paper.
    if colour.is_some_and(is_white) || element.keyword("mathsize").is_some_and(is_tiny) { math.unseen() } else { math }
}
