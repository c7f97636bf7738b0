"""Names that people say in full, and that data writes as a standard code."""

import re

_CURRENCIES = "USD dollars, EUR euros, GBP pounds, CHF francs, JPY yen, INR rupees"
_US_STATES = """AL alabama, AK alaska, AZ arizona, AR arkansas, CA california, CO colorado,
    CT connecticut, DE delaware, FL florida, GA georgia, HI hawaii, ID idaho, IL illinois,
    IN indiana, IA iowa, KS kansas, KY kentucky, LA louisiana, ME maine, MD maryland,
    MA massachusetts, MI michigan, MN minnesota, MS mississippi, MO missouri, MT montana,
    NE nebraska, NV nevada, NH new hampshire, NJ new jersey, NM new mexico, NY new york,
    NC north carolina, ND north dakota, OH ohio, OK oklahoma, OR oregon, PA pennsylvania,
    RI rhode island, SC south carolina, SD south dakota, TN tennessee, TX texas, UT utah,
    VT vermont, VA virginia, WA washington, WV west virginia, WI wisconsin, WY wyoming"""
_COUNTRIES = """AR argentina, AU australia, AT austria, BE belgium, BR brazil, CA canada, CL chile,
    CN china, CO colombia, CZ czechia, DK denmark, EG egypt, FI finland, FR france, DE germany,
    GR greece, HU hungary, IN india, ID indonesia, IE ireland, IL israel, IT italy, JP japan,
    KE kenya, KR korea, MY malaysia, MX mexico, NL netherlands, NZ new zealand, NG nigeria,
    NO norway, PK pakistan, PH philippines, PL poland, PT portugal, RO romania, RU russia,
    SA saudi arabia, SG singapore, ZA south africa, ES spain, SE sweden, CH switzerland, TW taiwan,
    TH thailand, TR turkey, UA ukraine, GB united kingdom, GB britain, US united states,
    VN vietnam"""

_ENTRIES = (it.split(maxsplit=1) for it in f"{_CURRENCIES}, {_US_STATES}, {_COUNTRIES}".split(","))
_CODES = {name: code for code, name in _ENTRIES}
_NAME = re.compile(rf"\b(?:{'|'.join(_CODES)})\b", re.ASCII)
# A question that has none of these words has no such name.
CUES = frozenset(name.rpartition(" ")[2] for name in _CODES)


def codes_for(text: str) -> list[str]:
    """The codes of the names in `text`, which is in small letters."""
    return [_CODES[name] for name in _NAME.findall(text)]
