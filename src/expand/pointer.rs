//! JSON Pointers (RFC 6901), followed and written.

use super::{Listing, mention, no_page};
use crate::error::Error;
use crate::locate::main_list;
use crate::scan::string::unescape;
use crate::scan::{Child, Json, Type};

/// How many keys a message about a wrong path lists.
const KEYS_LISTED: usize = 12;

/// Where a path led.
pub struct Reached<'a> {
    pub child: Child,
    pub pointer: String,
    /// What is left of the path, if it leads into a string.
    pub rest: &'a str,
}

/// The pointer step that leads to a child at `position`, without its slash.
pub fn step(json: Json<'_>, child: Child, position: usize) -> String {
    if !child.has_key() {
        return position.to_string();
    }
    String::from_utf8_lossy(&unescape(json.key(child))).replace('~', "~0").replace('/', "~1")
}

/// Follows `path` from the root, whose own pointer is `above`.
pub fn resolve<'a>(
    json: Json<'_>,
    path: Option<&'a str>,
    above: &str,
) -> Result<Reached<'a>, Error> {
    let mut reached =
        Reached { child: Child::keyless(json.root()), pointer: above.to_owned(), rest: "" };
    let Some(path) = path else { return Ok(main(json, reached)) };
    reached.rest = path;
    while !reached.rest.is_empty() && json.type_of(reached.child.value) != Type::String {
        // A model may well leave out the first slash.
        let steps = reached.rest.strip_prefix('/').unwrap_or(reached.rest);
        let (wanted, rest) = steps.split_at(steps.find('/').unwrap_or(steps.len()));
        let children = json.children(reached.child.value).enumerate();
        let mut named =
            children.clone().filter(|&(position, child)| step(json, child, position) == wanted);
        // Of a key that an object repeats, the last counts.
        let is_object = json.type_of(reached.child.value) == Type::Object;
        let Some((_, child)) = (if is_object { named.last() } else { named.next() }) else {
            let has = match json.type_of(reached.child.value) {
                Type::Object => {
                    let keys = children
                        .take(KEYS_LISTED)
                        .map(|(position, child)| mention(&step(json, child, position)));
                    format!("has keys such as {}", keys.collect::<Vec<_>>().join(", "))
                }
                Type::Array => {
                    format!("is a list of {}, counted from 0", json.count(reached.child.value))
                }
                Type::String | Type::Scalar => "has no parts".to_owned(),
            };
            return Err(no_page(format!(
                "nothing is at path {}; the value at \"{}\" {has}",
                mention(path),
                mention(&reached.pointer)
            )));
        };
        reached = Reached { child, pointer: format!("{}/{wanted}", reached.pointer), rest };
    }
    Ok(reached)
}

impl Listing {
    /// The pointer of the document's main list or string, and the pointer and JSON of each value
    /// beside it. Those are the other members of all that holds it, the outermost first.
    ///
    /// # Errors
    /// When there is no memory for them.
    #[allow(clippy::type_complexity, reason = "it is passed to Python as it is")]
    pub fn beside_main(&self) -> Result<(String, Vec<(String, &[u8])>), Error> {
        let json = self.json();
        let main = resolve(json, None, "")?.child.value;
        let (mut holder, mut pointer, mut found) = (json.root(), String::new(), Vec::new());
        while holder.start() != main.start() {
            let above = std::mem::take(&mut pointer);
            for (position, child) in json.children(holder).enumerate() {
                let own = format!("{above}/{}", step(json, child, position));
                if child.value.range().contains(&main.start()) {
                    (holder, pointer) = (child.value, own);
                } else {
                    found.try_reserve(1)?;
                    found.push((own, json.bytes(child.value)));
                }
            }
        }
        Ok((pointer, found))
    }
}

/// The main list; or the string that holds most of the document, if the list is smaller; or the root.
fn main<'a>(json: Json<'_>, root: Reached<'a>) -> Reached<'a> {
    let descend = |holds: &dyn Fn(Child) -> bool| {
        let (mut child, mut pointer) = (root.child, root.pointer.clone());
        while let Some((position, next)) =
            json.children(child.value).enumerate().find(|&(_, next)| holds(next))
        {
            pointer.push('/');
            pointer.push_str(&step(json, next, position));
            child = next;
        }
        Reached { child, pointer, rest: "" }
    };
    let bulk = descend(&|child| child.value.len() * 2 > json.text.len());
    let is_string = json.type_of(bulk.child.value) == Type::String;
    match main_list(json) {
        Some(list) if !is_string || list.len() > bulk.child.value.len() && json.count(list) > 1 => {
            descend(&|child| child.value.start() <= list.start() && list.end() <= child.value.end())
        }
        _ if is_string => bulk,
        _ => root,
    }
}
