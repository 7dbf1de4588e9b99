//! Merges an XFA template with its data, into the texts and fields that a viewer would show.

use docmoat_model::Result;
use docmoat_model::style::{Paint, Surface};
use docmoat_model::xml::Node;
use docmoat_protocol::Damage;
use rustc_hash::FxHashMap;

use super::data::Data;
use super::looks::{self, Words};

/// Subforms nest on the stack.
const DEEPEST: usize = 64;
/// In bytes of template and data. Subforms that repeat within each other multiply them.
const MOST_WORK: u64 = 64 << 20;
const WORK_PER_INSTANCE: u64 = 64;
/// A subform only skims its content, which costs this many times less than reading it.
const SKIMMED: u64 = 8;
/// In points. Parts whose tops are this close are one row.
const LEVEL: f32 = 6.0;
/// No form has more columns for a cell to span.
const WIDEST_SPAN: usize = 32;
const PARTS: [&str; 8] = ["subform", "subformSet", "area", "exclGroup", "field", "draw", "pageSet", "pageArea"];

pub enum Item {
    Text(Words),
    /// A tick box and its label.
    Choice(Words),
    Field {
        name: String,
        caption: Words,
        value: Words,
    },
    /// With the number of its table.
    Row {
        table: u32,
        cells: Vec<Vec<Item>>,
    },
}

/// A part of the template, in its place in the form.
#[derive(Clone, Copy)]
struct Instance<'t> {
    part: Node<'t>,
    /// What was saved of the changes that scripts made to it.
    state: Option<Node<'t>>,
    surface: Surface,
    depth: usize,
    table: u32,
    /// The value of the group of radio buttons that it is in.
    chosen: Option<Node<'t>>,
}

impl Instance<'_> {
    fn size(self) -> u64 {
        self.part.size() + self.state.map_or(0, Node::size)
    }
}

struct Merger<'t> {
    data: Data<'t>,
    scopes: Vec<Node<'t>>,
    work: u64,
    tables: u32,
    is_filled: bool,
}

/// `None` if nothing is filled in.
pub fn items(package: Node) -> Result<Option<Vec<Item>>> {
    let (Some(part), Some(data)) = (package.at(&["template", "subform"]), package.at(&["datasets", "data"])) else {
        return Ok(None);
    };
    let (data, state) = (Data::new(data), package.at(&["form", "subform"]));
    let mut merger = Merger { scopes: data.record().into_iter().collect(), data, work: 0, tables: 0, is_filled: false };
    let (surface, mut items) = (looks::surface(part, state, Surface::of(Paint::WHITE)), Vec::new());
    merger.subform(Instance { part, state, surface, depth: 0, table: 0, chosen: None }, &mut items)?;
    Ok(merger.is_filled.then_some(items))
}

impl<'t> Merger<'t> {
    fn charge(&mut self, bytes: u64) -> Result {
        self.work += bytes;
        if self.work > MOST_WORK { Err(Damage::Structure.into()) } else { Ok(()) }
    }

    fn subform(&mut self, own: Instance<'t>, items: &mut Vec<Item>) -> Result {
        self.charge(WORK_PER_INSTANCE + own.size() / SKIMMED)?;
        if own.depth == DEEPEST {
            return Err(Damage::Structure.into());
        }
        let layout = own.part.keyword("layout").unwrap_or("position");
        self.tables += u32::from(layout == "table");
        let table = if layout == "table" { self.tables } else { own.table };
        let mut states: FxHashMap<_, Vec<Node>> = FxHashMap::default();
        for state in own.state.iter().flat_map(|state| state.children()) {
            states.entry((state.local_name(), state.keyword("name"))).or_default().push(state);
        }
        states.values_mut().for_each(|states| states.reverse());
        // Data is bound in the template's order, and read in the page's.
        let mut placed: Vec<([f32; 2], Vec<Item>)> = Vec::new();
        let mut roomless = Vec::new();
        for part in own.part.children().filter(|part| PARTS.contains(&part.local_name())) {
            let (mut found, mut stated) = (Vec::new(), part);
            let mut states = states.get_mut(&(part.local_name(), part.keyword("name")));
            for data in self.instances(part) {
                let state = states.as_mut().and_then(|states| states.pop());
                stated = state.filter(|state| state.keyword("presence").is_some()).unwrap_or(part);
                let surface = looks::surface(part, state, own.surface);
                self.add(Instance { part, state, surface, depth: own.depth + 1, table, ..own }, data, &mut found)?;
            }
            if layout == "row" && matches!(stated.keyword("presence"), Some("hidden" | "inactive")) {
                roomless.extend(found);
                continue;
            }
            placed.push((["x", "y"].map(|axis| looks::length(part, axis).unwrap_or(0.0)), found));
            let span = part.number("colSpan").filter(|_| layout == "row").unwrap_or(1usize).clamp(1, WIDEST_SPAN);
            placed.extend((1..span).map(|_| Default::default()));
        }
        if layout == "position" && own.part.local_name() != "subformSet" {
            placed.sort_by(|a, b| a.0[1].total_cmp(&b.0[1]));
            for row in placed.chunk_by_mut(|a, b| b.0[1] - a.0[1] < LEVEL) {
                row.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
            }
        }
        let parts = placed.into_iter().map(|(_, found)| found);
        if layout == "row" {
            let mut cells: Vec<_> = parts.collect();
            cells.resize_with(cells.len().max(1), Vec::new);
            cells[0].splice(..0, roomless);
            items.push(Item::Row { table, cells });
        } else {
            let start = items.len();
            parts.flatten().for_each(|item| push(item, items, start));
        }
        Ok(())
    }

    /// The data of each instance of `part`. A subform repeats for as long as there is data for it.
    fn instances(&mut self, part: Node<'t>) -> Vec<Option<Node<'t>>> {
        let limit = |name| part.child("occur").and_then(|occur| occur.number::<i32>(name));
        let least = limit("min").unwrap_or(1);
        let most = usize::try_from(limit("max").unwrap_or(least.max(1))).unwrap_or(usize::MAX);
        let takes_data = matches!(part.local_name(), "subform" | "exclGroup" | "field");
        let bound = if takes_data { self.data.bind(part, &self.scopes, most) } else { Vec::new() };
        if bound.is_empty() && most > 0 && (least > 0 || !takes_data) {
            vec![None]
        } else {
            bound.into_iter().map(Some).collect()
        }
    }

    fn add(&mut self, own: Instance<'t>, data: Option<Node<'t>>, items: &mut Vec<Item>) -> Result {
        if own.part.local_name() == "exclGroup" {
            self.charge(data.map_or(0, Node::size))?;
        }
        match own.part.local_name() {
            "draw" => {
                self.charge(WORK_PER_INSTANCE + own.size())?;
                let style = looks::style(own.part.child("font"));
                items.extend(content(own).map(|text| Item::Text(looks::words(text, &style, own.surface))));
            }
            "field" => {
                // Each chosen value is looked up among the field's items.
                let values = data.map_or(0, |data| data.children().count() as u64).max(1);
                self.charge(WORK_PER_INSTANCE + values * own.size() + data.or(own.chosen).map_or(0, Node::size))?;
                items.extend(self.field(own, data));
            }
            "exclGroup" if data.is_some_and(|data| data.children().next().is_none()) => {
                self.subform(Instance { chosen: data, ..own }, items)?;
            }
            _ => {
                let outer = self.scopes.len();
                self.scopes.extend(data);
                self.subform(own, items)?;
                self.scopes.truncate(outer);
            }
        }
        Ok(())
    }

    fn field(&mut self, own: Instance<'t>, data: Option<Node<'t>>) -> Option<Item> {
        let Instance { part, surface, .. } = own;
        let widget =
            part.child("ui").and_then(|ui| ui.children().find(|it| !matches!(it.local_name(), "picture" | "extras")));
        let caption = part.child("caption").and_then(|caption| {
            let style = looks::style(caption.child("font").or(part.child("font")));
            Some(looks::words(
                text_of(caption)?,
                &style,
                surface.hidden_if(looks::is_absent(caption) || looks::lacks_room(caption)),
            ))
        });
        let mut caption = caption.unwrap_or_default();
        let (data, style) = (own.chosen.or(data), looks::style(part.child("font")));
        let is_value = |data: &Node| data.children().all(|inner| matches!(inner.local_name(), "body" | "value"));
        let value = data.filter(is_value).or_else(|| content(own));
        let stored = value.map(Node::text).unwrap_or_default();
        let value = match widget.map_or("", Node::local_name) {
            "button" | "imageEdit" | "barcode" => return None,
            "passwordEdit" | "signature" => None,
            "checkButton" => {
                let on = part.child("items").and_then(|items| items.children().next()).map_or("1".into(), Node::text);
                let is_ticked = stored.trim() == on.trim();
                self.is_filled |= is_ticked && data.is_some();
                caption.insert(0, (if is_ticked { "☒ " } else { "☐ " }.into(), surface.is_hidden));
                return Some(Item::Choice(caption));
            }
            _ => value,
        };
        let Some(value) = value.filter(|value| !value.text().trim().is_empty()) else {
            return Some(Item::Text(caption));
        };
        self.is_filled |= data.is_some();
        let tip = part.at(&["assist", "toolTip"]).map(Node::text).filter(|tip| !tip.trim().is_empty());
        let name = tip.or_else(|| part.attribute("name")).unwrap_or_default().into();
        let is_list = widget.is_some_and(|widget| widget.local_name() == "choiceList");
        let mut chosen: Vec<Node> = value.children_named("value").collect();
        if chosen.is_empty() {
            chosen.push(value);
        }
        let shown =
            chosen.into_iter().map(|own| shown_choice(part, own.text().trim()).filter(|_| is_list).unwrap_or(own));
        let lines: Vec<Words> =
            shown.map(|own| looks::words(own, &style, looks::behind_value(widget, surface))).collect();
        Some(Item::Field { name, caption, value: lines.join(&("\n".into(), false)) })
    }
}

/// A field with no caption of its own is asked for by the text before it, if that is among `items` from `start` on and
/// ends as a question does.
fn push(mut item: Item, items: &mut Vec<Item>, start: usize) {
    let asks = |words: &Words| {
        words
            .iter()
            .rev()
            .find_map(|(text, _)| text.trim_end().chars().next_back())
            .is_some_and(|last| matches!(last, ':' | '?'))
    };
    if let (Item::Field { caption, .. }, Some(Item::Text(words))) = (&mut item, items[start..].last_mut())
        && caption.is_empty()
        && asks(words)
    {
        *caption = std::mem::take(words);
    }
    items.push(item);
}

/// The element that holds the text of a part or a caption. Lines, shapes and pictures have none.
fn text_of(owner: Node) -> Option<Node> {
    let is_text = |it: &Node| !matches!(it.local_name(), "image" | "line" | "arc" | "rectangle");
    owner.child("value")?.children().find(is_text)
}

fn content(own: Instance) -> Option<Node> {
    own.state.and_then(text_of).or_else(|| text_of(own.part))
}

/// What a list shows for the value that it stores.
fn shown_choice<'t>(field: Node<'t>, stored: &str) -> Option<Node<'t>> {
    let list = |is_saved| field.children_named("items").find(|items| (items.keyword("save") == Some("1")) == is_saved);
    list(false)?.children().nth(list(true)?.children().position(|item| item.text() == stored)?)
}
