//! SmartArt, as the list that its author typed.

use docmoat_model::container::Zip;
use docmoat_model::prose::{Aside, Flow, Label, Role};
use docmoat_model::scene::{Scene, Site};
use docmoat_model::style::{BULLET, Medium, Paint, Surface, TextStyle};
use docmoat_model::xml::Node;
use docmoat_model::{Result, ignore_damage, report_damage};
use docmoat_protocol::{Damage, Origin};
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::{Canvas, DrawingShape, Painter};
use crate::package::Part;

impl Canvas<'_> {
    pub(super) fn diagram(&self, reference: Node, flow: &mut Flow) -> Result {
        let Some((_, tree)) = self.related(reference, "dm", flow)? else { return Ok(()) };
        let whole = self.site.whole();
        let backdrops = self.drawn_backdrops(tree.root(), whole.backdrop)?;
        // Without a drawing, a point stands on a shape in the first accent or on what lies behind the diagram.
        let usual = whole.backdrop.or(Paint::or_unknown(self.palette.named("accent1")));
        write(tree.root(), flow, |point, body, flow| {
            let drawn =
                body.children_named("p").filter_map(|line| backdrops.get(&*line.text()).copied()).reduce(Paint::or);
            let own = || Some(self.painter().fill_in(point.child("spPr")?)?.on(usual));
            self.push_loose(body, Surface { backdrop: drawn.or_else(own).unwrap_or(usual), ..whole }, flow)
        })
    }

    /// What each paragraph stands on, by its text, in the drawing that is kept beside the list.
    fn drawn_backdrops(&self, model: Node, paper: Paint) -> Result<FxHashMap<String, Paint>> {
        let name = model.descendant("dataModelExt").and_then(|own| self.part.target(own.keyword("relId")?));
        let mut backdrops = FxHashMap::default();
        let Some((part, tree)) = ignore_damage(self.package.whole(name.unwrap_or_default()))? else {
            return Ok(backdrops);
        };
        let painter = Painter { part: &part, ..self.painter() };
        let mut scene = Scene::new(None, Medium::LETTER, paper);
        for shape in tree.root().child("spTree").map(DrawingShape::all_in).unwrap_or_default() {
            let layers = painter.add_layers(&shape, &mut scene);
            let Some(body) = shape.node.child("txBody") else { continue };
            let backdrop = Site::new(&scene, shape.placement, layers).whole().backdrop;
            for line in body.children_named("p") {
                backdrops
                    .entry(line.text().into_owned())
                    .and_modify(|known: &mut Paint| *known = known.or(backdrop))
                    .or_insert(backdrop);
            }
        }
        Ok(backdrops)
    }
}

/// `push` is given each point with its text.
fn write(model: Node, flow: &mut Flow, push: impl Fn(Node, Node, &mut Flow) -> Result) -> Result {
    flow.aside(Aside::from(Origin::Diagram), |flow| {
        flow.drawn_figure(Origin::Diagram)?;
        for (point, depth) in in_order(model) {
            if point.at(&["spPr", "blipFill"]).is_some() {
                flow.placeless_picture()?;
            }
            point.child("t").map_or(Ok(()), |body| push(point, body, flow))?;
            let bullet = Some(Label::plain(BULLET.into(), usize::from(depth.saturating_sub(1))));
            flow.end_paragraph(Role::Text, bullet, &TextStyle::default(), Surface::PANE)?;
        }
        Ok(())
    })
}

/// For a diagram in a binary file, which keeps no theme to judge it by.
fn push_plain(body: Node, flow: &mut Flow) -> Result {
    let run = |run: Node| {
        if run.local_name() == "br" {
            "\n".into()
        } else {
            run.child("t").map(Node::text).unwrap_or_default().into_owned()
        }
    };
    let lines: Vec<String> = body.children_named("p").map(|line| line.children().map(run).collect()).collect();
    flow.push(&lines.join("\n"), &TextStyle::default(), Surface::PANE, None)
}

/// Whether the package in which a binary file's shape keeps its newer form holds SmartArt.
pub fn holds_diagram(package: &[u8]) -> bool {
    memmem::find(package, b"drs/diagrams/data").is_some()
}

/// Writes the SmartArt in such a package.
pub fn write_diagram(package: &[u8], flow: &mut Flow) -> Result {
    let job = flow.sink.job;
    job.expand(package.len() as u64)?;
    let written = Zip::open(package, job).and_then(|zip| {
        let (part, tree) = Part::whole(&zip, "drs/e2oDoc.xml")?;
        let name = tree.root().descendant("relIds").and_then(|ids| part.target(ids.relationship("dm")?));
        let (_, model) = Part::whole(&zip, name.ok_or(Damage::MissingPart)?)?;
        write(model.root(), flow, |_, body, flow| push_plain(body, flow))
    });
    report_damage(written, flow.sink).map(drop)
}

/// Every point once, with its depth: the tree under the document's point, then those that hang on nothing.
fn in_order(model: Node) -> Vec<(Node, u8)> {
    let listed = |list| model.child(list).into_iter().flat_map(Node::children);
    let mut unvisited: FxHashMap<_, _> = listed("ptLst").map(|point| (point.keyword("modelId"), point)).collect();
    let mut children = FxHashMap::<_, Vec<_>>::default();
    for link in listed("cxnLst").filter(|link| link.keyword("type").is_none_or(|kind| kind == "parOf")) {
        children.entry(link.keyword("srcId")).or_default().push((link.number::<u32>("srcOrd"), link.keyword("destId")));
    }
    let mut order = Vec::new();
    for top in listed("ptLst").filter(|point| point.keyword("type") == Some("doc")).chain(listed("ptLst")) {
        let mut stack = vec![(top.keyword("modelId"), 0u8)];
        while let Some((id, depth)) = stack.pop() {
            let Some(point) = unvisited.remove(&id) else { continue };
            order.push((point, depth));
            let mut below = children.remove(&id).unwrap_or_default();
            below.sort_by_key(|child| child.0);
            stack.extend(below.into_iter().rev().map(|child| (child.1, depth.saturating_add(1))));
        }
    }
    order
}
