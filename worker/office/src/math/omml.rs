//! An equation in a package's XML.

use docmoat_model::Result;
use docmoat_model::math::{Face, Math};
use docmoat_model::xml::{Node, Ns};

/// `is_concealed` is asked about each run, with its text.
pub fn read(node: Node, is_concealed: &mut dyn FnMut(Node, &str) -> Result<bool>) -> Result<Math> {
    let name = node.local_name();
    if name == "r" {
        let text: String = node.children_named("t").map(Node::text).collect();
        let is_concealed = is_concealed(node, &text)?;
        let properties = node.children().find(|child| child.name() == (Ns::Math, "rPr"));
        return Ok(Math::text(text, is_concealed).styled(Face::of_omml(|name| setting(properties, name))));
    }
    if node.name() == (Ns::Word, "del") || name.ends_with("Pr") {
        return Ok(Math::EMPTY);
    }
    let properties = node.children().next().filter(|first| first.local_name().ends_with("Pr"));
    let parts =
        node.children().map(|part| Ok((part.local_name(), read(part, is_concealed)?))).collect::<Result<_>>()?;
    // DrawingML's wrapper of an equation has the name of a matrix.
    let name = if node.name().0 == Ns::Math { name } else { "" };
    Ok(Math::of_omml(name, |name| setting(properties, name), parts))
}

fn setting(properties: Option<Node>, name: &str) -> Option<String> {
    Some(properties?.child(name)?.attribute("val").unwrap_or_default().into_owned())
}
