//! The name and value of the form field that a widget shows.

use docmoat_model::{Job, Result};
use hayro_syntax::object::{self, Dict, Name, Object};
use hayro_syntax::xref::XRef;
use rustc_hash::FxHashMap;

use crate::file::objects::{decode_text, follow, items, resolve, text};
use crate::file::stream;

/// Fields nest a few deep, but a chain of parents can be a ring.
const MOST_ANCESTORS: usize = 16;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;

pub struct Field<'a> {
    xref: &'a XRef,
    /// The widget and then its ancestors, from which it inherits.
    chain: Vec<Dict<'a>>,
}

impl<'a> Field<'a> {
    pub fn of(widget: &Dict<'a>, xref: &'a XRef) -> Self {
        let chain = std::iter::successors(Some(widget.clone()), |child| follow(xref, child, "Parent"));
        Self { xref, chain: chain.take(MOST_ANCESTORS).collect() }
    }

    /// The nearest dictionary that has `key`.
    pub fn holder(&self, key: &str) -> Option<&Dict<'a>> {
        self.chain.iter().find(|dict| dict.contains_key(key))
    }

    fn is_kind(&self, kind: &[u8]) -> bool {
        self.holder("FT").and_then(|dict| dict.get::<Name>("FT")).is_some_and(|own| *own == *kind)
    }

    fn has_flag(&self, flag: u32) -> bool {
        self.holder("Ff").and_then(|dict| dict.get::<u32>("Ff")).is_some_and(|flags| flags & flag != 0)
    }

    pub fn is_tick_box(&self) -> bool {
        self.is_kind(b"Btn") && !self.has_flag(PUSH_BUTTON)
    }

    /// Whether it is a place to write or choose a value in.
    pub fn is_blank(&self) -> bool {
        self.is_kind(b"Tx") || self.is_kind(b"Ch")
    }

    pub fn is_password(&self) -> bool {
        self.is_kind(b"Tx") && self.has_flag(PASSWORD)
    }

    /// The name that the form shows to people, or else its own.
    pub fn name(&self) -> String {
        let shown = self.holder("TU").and_then(|dict| text(dict, "TU")).filter(|name| !name.trim().is_empty());
        shown
            .unwrap_or_else(|| self.chain.iter().rev().filter_map(|dict| text(dict, "T")).collect::<Vec<_>>().join("."))
    }

    /// `None` unless the field is filled. A password is never shown, so it is not given.
    pub fn value(&self, job: &Job) -> Result<Option<String>> {
        if self.is_tick_box() {
            return Ok(self.tick());
        }
        let (Some(holder), false) = (self.holder("V"), self.is_password() || self.is_kind(b"Btn")) else {
            return Ok(None);
        };
        let (mut values, options) = (Vec::new(), self.options(job)?);
        for item in items(holder, "V").filter_map(|item| resolve(self.xref, item)) {
            let value = match item {
                Object::String(string) => decode_text(&string),
                Object::Stream(long) => decode_text(&stream::decode(&long, job)?.bytes),
                Object::Name(name) => String::from_utf8_lossy(&name).into(),
                _ => continue,
            };
            let value = options.get(&value).cloned().unwrap_or(value);
            job.expand(value.len() as u64)?;
            values.push(value);
        }
        Ok(Some(values.join(", ")).filter(|value| !value.trim().is_empty()))
    }

    /// What a list shows for each of the values that it stores.
    fn options(&self, job: &Job) -> Result<FxHashMap<String, String>> {
        // Any number of widgets can share one long list.
        job.expand(
            self.holder("Opt")
                .and_then(|dict| dict.get::<object::Array>("Opt"))
                .map_or(0, |list| list.data().len() as u64),
        )?;
        let options = self.holder("Opt").into_iter().flat_map(|dict| items(dict, "Opt"));
        let pair = |option| {
            let mut parts = resolve(self.xref, option)?.into_array()?.iter::<object::String>();
            Some((decode_text(&parts.next()?), decode_text(&parts.next()?)))
        };
        Ok(options.filter_map(pair).collect())
    }

    /// The name of a check box's or radio button's state, if it is on.
    fn tick(&self) -> Option<String> {
        let widget = &self.chain[0];
        let state = widget.get::<Name>("AS").or_else(|| {
            let value = self.holder("V")?.get::<Name>("V")?;
            let states = widget.get::<Dict>("AP").and_then(|all| all.get::<Dict>("N"));
            states.is_none_or(|states| states.contains_key(&value)).then_some(value)
        });
        let state = state.filter(|state| !matches!(&**state, b"Off" | b""))?;
        // Where the choices are not plain ASCII, states are numbered and a list has their names.
        let listed = || {
            let index = state.as_str().parse().ok()?;
            Some(decode_text(&resolve(self.xref, items(self.holder("Opt")?, "Opt").nth(index)?)?.into_string()?))
        };
        Some(listed().or_else(|| String::from_utf8(state.to_vec()).ok()).unwrap_or_else(|| decode_text(&state)))
    }
}
