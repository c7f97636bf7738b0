//! JSON Pointers (RFC 6901), followed and written.

use super::mention;
use crate::locate::main_list;
use crate::scan::string::unescape;
use crate::scan::{Child, Json, Type};

/// How many keys a message about a wrong path lists.
const KEYS_LISTED: usize = 12;

pub struct Target<'a> {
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
) -> Result<Target<'a>, String> {
    let mut target =
        Target { child: Child::keyless(json.root()), pointer: above.to_owned(), rest: "" };
    let Some(path) = path else { return Ok(main(json, target)) };
    target.rest = path;
    while !target.rest.is_empty() && json.type_of(target.child.value) != Type::String {
        // A model may well leave out the first slash.
        let steps = target.rest.strip_prefix('/').unwrap_or(target.rest);
        let (wanted, rest) = steps.split_at(steps.find('/').unwrap_or(steps.len()));
        let children = json.children(target.child.value).enumerate();
        let Some((_, child)) =
            children.clone().find(|&(position, child)| step(json, child, position) == wanted)
        else {
            let has = match json.type_of(target.child.value) {
                Type::Object => {
                    let keys = children
                        .take(KEYS_LISTED)
                        .map(|(position, child)| mention(&step(json, child, position)));
                    format!("has keys such as {}", keys.collect::<Vec<_>>().join(", "))
                }
                Type::Array => {
                    format!("is a list of {}, counted from 0", json.count(target.child.value))
                }
                Type::String | Type::Scalar => "has no parts".to_owned(),
            };
            return Err(format!(
                "nothing is at path {}; the value at \"{}\" {has}",
                mention(path),
                mention(&target.pointer)
            ));
        };
        target = Target { child, pointer: format!("{}/{wanted}", target.pointer), rest };
    }
    Ok(target)
}

/// The main list; or the string that holds most of the document, if the list is smaller; or the root.
fn main<'a>(json: Json<'_>, root: Target<'a>) -> Target<'a> {
    let descend = |holds: &dyn Fn(Child) -> bool| {
        let (mut child, mut pointer) = (root.child, root.pointer.clone());
        while let Some((position, next)) =
            json.children(child.value).enumerate().find(|&(_, next)| holds(next))
        {
            pointer.push('/');
            pointer.push_str(&step(json, next, position));
            child = next;
        }
        Target { child, pointer, rest: "" }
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
