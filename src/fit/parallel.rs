//! Lists of one length that stand side by side are the columns of one table. Cut one by one they
//! would keep different positions, so they are first joined into a list of items.

use crate::locate::{main_list, owner_of};
use crate::render::Joiner;
use crate::rules::nested as rules;
use crate::scan::{Child, Json, Type};

/// The longest document that is written again for this. It bounds memory.
const LONGEST: usize = 16 << 20;
/// How the key of the joined list ends.
pub const JOINED: &str = " (lists joined by position)";

/// The document with its main list joined to the lists beside it, if there are such.
pub fn join_parallel_lists(json: Json<'_>) -> Option<Vec<u8>> {
    let main = main_list(json)
        .filter(|&it| json.text.len() <= LONGEST && json.count(it) >= rules::PARALLEL_ITEMS)?;
    let is_parallel = |child: &Child| {
        let list = child.value;
        json.type_of(list) == Type::Array
            && json.count(list) == json.count(main)
            && !json.children(list).any(|element| json.is_container(element.value))
    };
    let owner = owner_of(json, main);
    let lists: Vec<Child> = json
        .children(owner)
        .take_while(|it| it.has_key() && owner != main)
        .filter(is_parallel)
        .collect();
    if lists.len() < 2 || !lists.iter().any(|list| list.value == main) {
        return None;
    }
    let joined_length =
        |list: &Child| list.value.len() + json.label(*list).len() * json.count(main);
    if lists.iter().map(joined_length).sum::<usize>() > 4 * LONGEST {
        return None;
    }
    let mut elements: Vec<_> = lists.iter().map(|list| json.children(list.value)).collect();
    let mut items = Joiner::new(false, false);
    for _ in 0..json.count(main) {
        let mut item = Joiner::new(true, false);
        for (&list, elements) in lists.iter().zip(&mut elements) {
            item.push(&[json.label(list), json.bytes(elements.next()?.value)]);
        }
        items.push(&[&item.finish()]);
    }
    let (mut object, items) = (Joiner::new(true, false), items.finish());
    for member in json.children(owner) {
        if member.value == lists[0].value {
            let keys =
                lists.iter().map(|&list| json.key(list)).collect::<Vec<_>>().join(&b", "[..]);
            object.push(&[b"\"", &keys, JOINED.as_bytes(), b"\":", &items]);
        } else if !is_parallel(&member) {
            object.push(&[json.label(member), json.bytes(member.value)]);
        }
    }
    Some([&json.text[..owner.start()], &object.finish(), &json.text[owner.end()..]].concat())
}
