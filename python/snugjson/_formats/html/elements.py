"""What each kind of element means to a reader of the page."""

import re
from collections.abc import Mapping, Set

HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
CELLS = frozenset({"td", "th"})
ROW_GROUPS = frozenset({"table", "thead", "tbody", "tfoot"})
LISTS = frozenset({"ol", "ul", "menu", "dl"})
PREFORMATTED = frozenset({"pre", "listing", "xmp", "plaintext"})
BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"}
    | {"dialog", "div", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"}
    | {"hgroup", "html", "legend", "li", "main", "nav", "p", "search", "section", "summary", "tr"}
    | {*HEADINGS, *CELLS, *ROW_GROUPS, *LISTS, *PREFORMATTED}
)
# Things that stand side by side, and need a space between their labels.
SPACED = frozenset(
    {"button", "label", "option", "optgroup", "select", "textarea", "svg", "text", "foreignobject"}
    | {"mi", "mn", "mo", "mtext", "ms", "annotation", "ci", "cn"}
)
# What a browser shows of these stands in their attributes.
TOLD_BY_ATTRIBUTES = frozenset({"meter", "progress", "optgroup", "option"})
STRUCK = frozenset({"del", "s", "strike"})
# What a browser with scripts shows only if something fails.
FALLBACKS = frozenset({"noscript", "noembed", "noframes", "canvas", "video", "audio", "datalist"})
# Markup, scripts and the like, which hold no text of the page.
UNSEEN = frozenset({"script", "style", "template", "iframe", "rp", "defs", "desc", "metadata"})
VOID = frozenset({"br", "embed", "hr", "img", "input", "keygen", "meta", "source", "track", "wbr"})
# What stands before and after the text of these.
AFFIXES = {"rt": ("(", ")"), "q": ("“", "”")}
# What stands before raised and lowered text, by its element or its style.
SHIFTS = {"sup": "^", "sub": "_"}
# What pages draw icons with, besides elements of their own. A larger part's label only names it.
_ICONS = frozenset({"a", "abbr", "b", "button", "div", "em", "i", "li", "span", "svg", *CELLS})
_TICK_OR_CROSS = re.compile(
    r"(?<!\S)(?:bi|fa|glyphicon|icon|lucide|mdi|octicon)-"
    r"(check|checkmark|close|cross|minus|ok|remove|tick|times|x|xmark)(?:-circle|-lg)?(?!\S)"
)

# libxml2 leaves open some elements that a browser closes when another starts. For each of those
# others: the elements that it closes, and those beyond which it does not look.
_SCOPE = frozenset({"table", "caption", "button", "object", "svg", *CELLS, *FALLBACKS})
_PARAGRAPH = frozenset({"p"}), _SCOPE
CLOSES = {
    **dict.fromkeys(BLOCKS - {"html", "body", "caption", "legend"}, _PARAGRAPH),
    **dict.fromkeys(CELLS, (CELLS, frozenset({"tr", "table"}))),
    **dict.fromkeys(("dd", "dt"), (frozenset({"dd", "dt", "p"}), _SCOPE | LISTS)),
    **dict.fromkeys(
        ROW_GROUPS - {"table"}, (CELLS | {"tr"} | ROW_GROUPS - {"table"}, frozenset({"table"}))
    ),
    "tr": (CELLS | {"tr"}, frozenset({"table"})),
    "li": (frozenset({"li", "p"}), _SCOPE | LISTS),
    "option": (frozenset({"option"}), frozenset({"select"})),
}

_MENU_ROLES = frozenset({"navigation", "banner", "contentinfo", "menu", "menubar", "search"})
_MENU_NAME = re.compile(
    r"(?:^|[ _-])(?:menu|nav|navbar|navigation|sidebar|breadcrumbs?|footer|cookies?|toc)(?:$| )"
)
_LONGEST_LINK = 200


def has_meaning(attributes: Mapping[str, str]) -> bool:
    """Whether the attributes may make an element a link, hidden, or the page's content."""
    return "href" in attributes or "hidden" in attributes or "role" in attributes


def is_content(tag: str, attributes: Mapping[str, str]) -> bool:
    return tag in ("article", "main") or attributes.get("role") == "main"


def is_unseen(tag: str, attributes: Mapping[str, str]) -> bool:
    """Whether nothing inside counts as text. A formula that has a text of its own shows that."""
    if tag == "math":
        return "alttext" in attributes
    return tag in UNSEEN and "shadowrootmode" not in attributes


def is_hidden(tag: str, attributes: Mapping[str, str], effects: Set[str]) -> bool:
    # A page that hides all of itself shows it once its scripts have run.
    return tag not in ("html", "body") and (
        "hidden" in attributes
        or "hidden" in effects
        or tag in FALLBACKS
        or (tag == "dialog" and "open" not in attributes)
    )


def is_menu(tag: str, attributes: Mapping[str, str], parent: str, *, in_content: bool) -> bool:
    """Whether a block is a menu, a banner or a footer, unless it turns out to hold the content."""
    if tag == "nav" or attributes.get("role") in _MENU_ROLES:
        return True
    if in_content or tag in ("html", "body", "tr"):
        return False
    if tag in ("header", "footer", "aside") and parent != "section":
        return True
    names = attributes and f"{attributes.get('class', '')} {attributes.get('id', '')}"
    return bool(names and _MENU_NAME.search(names))


def icon_label(tag: str, attributes: Mapping[str, str], *, in_table: bool) -> str:
    """What an element stands for, should it have no words of its own."""
    label = attributes.get("aria-label") or attributes.get("title") or attributes.get("alt")
    if not label:
        # A blank cell would read as "no", so there an icon's class has to do.
        found = in_table and tag in _ICONS and _TICK_OR_CROSS.search(attributes.get("class", ""))
        return f"[icon: {found[1]}]" if found else ""
    is_icon = tag in _ICONS or "-" in tag or attributes.get("role") == "img"
    is_ornament = attributes.get("aria-hidden") == "true" or attributes.get("href", "")[:1] == "#"
    return label.strip() if is_icon and (in_table or not is_ornament) else ""


def told_text(tag: str, attributes: Mapping[str, str]) -> str:
    """How full a gauge is, or the label of a choice or of a group of them."""
    if tag in ("meter", "progress"):
        value = attributes.get("value", "").strip()
        return value and f"[{value} of {attributes.get('max', '1')}]"
    label = attributes.get("label", "").strip()
    return label and label + ":" * (tag == "optgroup")


def image_text(attributes: Mapping[str, str]) -> str:
    """An empty `alt` says that the image is an ornament."""
    return attributes.get("alt", attributes.get("aria-label") or attributes.get("title", ""))


def link_target(attributes: Mapping[str, str]) -> str:
    """Where a link leads, if that is away from the page and worth its room."""
    target = "".join(attributes.get("href", "").strip().splitlines())
    stays = target.startswith(("#", "javascript:", "data:"))
    return "" if stays or len(target) > _LONGEST_LINK else target


def input_text(attributes: Mapping[str, str]) -> str:
    """A field of a form, in its state. A browser shows no password and no hidden value."""
    kind, value = attributes.get("type", "").lower(), attributes.get("value", "").strip()
    if kind in ("checkbox", "radio"):
        shown = "[x]" if "checked" in attributes else "[ ]"
    elif kind == "image":
        shown = attributes.get("alt", "")
    elif kind in ("hidden", "password") or not value:
        hint = kind != "hidden" and not value and attributes.get("placeholder", "").strip()
        shown = f"[empty: {hint}]" if hint else ""
    else:
        shown = f"[{value}]"
    return shown and shown + state(attributes)


def state(attributes: Mapping[str, str]) -> str:
    return "".join(f" ({name})" for name in ("selected", "disabled") if name in attributes)
