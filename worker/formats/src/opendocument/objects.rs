//! Embedded charts and equations, each a small document of its own.

use docmoat_model::container::resolve;
use docmoat_model::math::Math;
use docmoat_model::prose::Flow;
use docmoat_model::style::{LETTER_HEIGHT, Rgb, is_too_small, look_alike};
use docmoat_model::xml::{Node, Tree};
use docmoat_model::{Result, report_damage};
use docmoat_protocol::{LimitationCode, Origin};

use super::charts;
use super::package::CONTENT;
use super::properties::points;
use super::walk::Walk;

impl Walk<'_> {
    /// Writes a `draw:object` that is a chart, and gives back one that is an equation.
    pub fn object(&mut self, object: Node, flow: &mut Flow) -> Result<Option<Math>> {
        let stored;
        let root = match object.attribute("href") {
            Some(address) if address.contains(':') || address.starts_with("../") => {
                return flow.sink.limitation(LimitationCode::ExternalContentNotRead).map(|()| None);
            }
            Some(folder) => {
                stored = report_damage(self.stored_object(&resolve("", &format!("{folder}/{CONTENT}"))), flow.sink)?;
                let Some(stored) = &stored else { return Ok(None) };
                stored.as_ref().map(Tree::root)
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
            _ => flow.sink.limitation(LimitationCode::ObjectsNotRead)?,
        }
        Ok(None)
    }

    /// `None` for an object that is not a folder of XML parts.
    fn stored_object(&self, name: &str) -> Result<Option<Tree>> {
        let is_other_kind = self.package.has(name.trim_end_matches(CONTENT).trim_end_matches('/'));
        (!is_other_kind).then(|| self.package.part(name)?.xml()?.into_tree()).transpose()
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
