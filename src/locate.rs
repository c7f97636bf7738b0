//! Locate: tells collections from records, and finds a document's main list.

use crate::rules::locate as rules;
use crate::scan::{Child, Json, Type, Value};

/// A list with fewer items may be a mere wrapper, and is looked into.
pub const FEW: usize = 4;

/// Whether `value` is an array, or an object keyed by id and not by field name.
pub fn is_collection(json: Json<'_>, value: Value) -> bool {
    match json.type_of(value) {
        Type::Array => true,
        Type::Object => is_keyed_by_id(json, value),
        Type::String | Type::Scalar => false,
    }
}

/// That is so if nearly all values are containers, and they are many or open with the same key.
fn is_keyed_by_id(json: Json<'_>, object: Value) -> bool {
    let count = json.count(object);
    if !(FEW..=rules::WIDEST_RECORD_COUNT).contains(&count) {
        return count > rules::WIDEST_RECORD_COUNT;
    }
    let (mut others, mut alike) = (0, 0);
    let mut previous: &[u8] = &[];
    for member in json.children(object) {
        others += usize::from(!json.is_container(member.value));
        if others * rules::STRAY_SCALAR_COUNT > count {
            return false;
        }
        let opening = json.children(member.value).next().map_or(&[][..], |first| json.label(first));
        alike += usize::from(!opening.is_empty() && opening == previous);
        previous = opening;
    }
    count >= rules::MANY_CONTAINERS_COUNT || alike * 2 >= count
}

/// The collection that holds the most bytes, at any depth. One with [`FEW`] items or more is not
/// looked into. A shorter one counts for a quarter of its bytes, so that a real list inside wins.
pub fn main_list(json: Json<'_>) -> Option<Value> {
    let (mut best, mut most) = (None, 0);
    let mut pending = Vec::new();
    let mut next = Some(json.root());
    while let Some(value) = next {
        if value.len() > most && json.is_container(value) {
            let count = if is_collection(json, value) { json.count(value) } else { 0 };
            let weight = match count {
                0 => 0,
                1 => value.len() / rules::ONE_ITEM_COUNT,
                2..FEW => value.len() / rules::FEW_ITEMS_COUNT,
                _ => value.len(),
            };
            if weight > most {
                (best, most) = (Some(value), weight);
            }
            if count < FEW {
                pending.push(json.children(value));
            }
        }
        next = None;
        while next.is_none()
            && let Some(siblings) = pending.last_mut()
        {
            next = siblings.next().map(|child| child.value);
            if next.is_none() {
                pending.pop();
            }
        }
    }
    best
}

/// The container that holds `value`, or the root for the root itself.
pub fn owner_of(json: Json<'_>, value: Value) -> Value {
    let mut owner = json.root();
    let holds =
        |child: &Child| child.value != value && child.value.range().contains(&value.start());
    while let Some(next) = json.children(owner).find(holds) {
        owner = next.value;
    }
    owner
}
