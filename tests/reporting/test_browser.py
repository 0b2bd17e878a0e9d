"""The page as headless Chromium lays it out."""

import random

import oracle
import pytest
from support import EXAMPLES

import logicreduct as lr

NAMES = [
    "<img src=x>",
    "</style><b>bold",
    '"quoted" &amp; {{ 1 }}',
    "ใช่" * 30,
    "שלום",
    "W" * 100,
    "How satisfied were you with the friendliness of the staff at the front desk?",
]

MEASURE = """
document.querySelectorAll('details').forEach(details => details.open = true);
const all = selector => [...document.querySelectorAll(selector)];
const width = element => element.getBoundingClientRect().width;
const behind = element => {
  const colour = window.getComputedStyle(element).backgroundColor;
  return colour == 'rgba(0, 0, 0, 0)' ? behind(element.parentElement) : colour;
};
const written = all('body *').filter(
  element => [...element.childNodes].some(node => node.nodeType == 3 && node.data.trim()));
return {
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  spilling: all('th, td').filter(c => c.scrollWidth > c.clientWidth + 1).map(c => c.innerText),
  foreign: all('img, script, link, [src], [href]').length,
  paper: behind(document.body),
  colours: written.map(element => [window.getComputedStyle(element).color, behind(element)]),
  bars: all('#shares tbody tr').map(row => [
    row.cells[0].innerText, width(row.querySelector('i')) / width(row.cells[1])]),
};
"""


def luminance(colour):
    channels = (int(part) / 255 for part in colour[4:-1].split(","))
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))


def test_wide_and_narrow_light_and_dark(browse):
    rng = random.Random(1)
    rows = [[str(rng.randrange(3)) for _ in NAMES] for _ in range(12)]
    rows += rows[:1]
    decisions = [NAMES[x % 5] for x in range(len(rows))]
    columns = dict(zip(NAMES, map(list, zip(*rows, strict=True)), strict=True))
    awkward = lr.report(lr.Table(columns | {"<script>": decisions})).html
    partial = lr.report(EXAMPLES / "weather.csv", time_limit=0, forbid="windy").html
    views = [
        (page, width, scheme)
        for page in (awkward, partial, lr.report(EXAMPLES / "flu.csv").html)
        for width, scheme in [(1200, "light"), (820, "dark"), (340, "light"), (340, "dark")]
    ]
    reducts = oracle.Oracle(rows, decisions).reducts()
    shares = {n: sum(a in r for r in reducts) / len(reducts) for a, n in enumerate(NAMES)}
    for (page, _, scheme), seen in zip(views, browse(views, MEASURE), strict=True):
        assert (seen["overflow"], seen["spilling"], seen["foreign"]) == (0, [], 0)
        assert (luminance(seen["paper"]) < 0.5) == (scheme == "dark")
        for pair in set(map(tuple, seen["colours"])):
            dark, light = sorted(map(luminance, pair))
            assert (light + 0.05) / (dark + 0.05) >= 4.5, pair
        if page is awkward:
            assert dict(seen["bars"]) == pytest.approx(shares, abs=0.02)
