"""A chart on a page: a still picture, or frames under sliders."""

import html
import io
import itertools
import json

from PIL import Image

from regression_lab.files import digest_of
from regression_lab.site.frames import Sliders
from regression_lab.site.panels import Ink

# Stands for the way from a page to the site's top folder.
TOP = "\ue000"


class Charts:
    """`files` has the pictures that the markup names, by path in the site."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def still(self, png: bytes, description: str) -> str:
        path = f"charts/{digest_of(png)[:16]}.png"
        self.files[path] = png
        cuts = Ink().add(Image.open(io.BytesIO(png))).cuts()
        images = _panels(path, png, cuts, description)
        return f'<a class="panels" href="{TOP}{path}">{images}</a>'

    def moving(self, sliders: Sliders, description: str) -> str:
        """Nothing if its first frame could not be drawn."""
        mixes = list(itertools.product(*sliders.stops.values()))
        first = mixes.index(tuple(sliders.start.values()))
        if not sliders.frames[first]:
            return ""
        folder = sliders.folder
        self.files |= {f"{folder}/{at}.png": png for at, png in enumerate(sliders.frames) if png}
        images = _panels(f"{folder}/{first}.png", sliders.frames[first], sliders.cuts, description)
        is_telling = len(set(sliders.titles) - {""}) > 1
        # Null stands for a frame that could not be drawn.
        titles = [
            title * is_telling if png else None
            for png, title in zip(sliders.frames, sliders.titles, strict=True)
        ]
        controls = "".join(
            _slider(name, stops, sliders.start[name]) for name, stops in sliders.stops.items()
        )
        return (
            f'<div class="sliders" data-frames="{TOP}{folder}/" '
            f'data-titles="{html.escape(json.dumps(titles))}">'
            f'<a class="panels" href="{TOP}{folder}/{first}.png">{images}</a>'
            f'<div class="needs-script">{controls}'
            f'<p role="status">{html.escape(titles[first] or "")}</p></div>'
            "<noscript><p>The sliders need JavaScript. This is where they start.</p></noscript>"
            "</div>"
        )


def _slider(name: str, stops: list[float], start: float) -> str:
    labels = [f"{value:.10g}".replace("-", "−") for value in stops]
    at, words = stops.index(start), html.escape(name.replace("_", " "))
    return (
        f'<label><span>{words}</span><input type="range" min="0" max="{len(stops) - 1}" '
        f'value="{at}" autocomplete="off" aria-label="{words}" aria-valuetext="{labels[at]}" '
        f'data-stops="{html.escape(json.dumps(labels))}"><b>{labels[at]}</b></label>'
    )


def _panels(path: str, png: bytes, cuts: list[int], description: str) -> str:
    """The one picture once for each panel, cropped to it by the style sheet."""
    width, height = Image.open(io.BytesIO(png)).size
    spans = [(left, right - left) for left, right in itertools.pairwise([0, *cuts, width])]
    widest = max(span for _, span in spans)
    return "".join(
        f'<img src="{TOP}{path}" width="{span}" height="{height}" loading="lazy" '
        f'alt="{html.escape(description) if left == 0 else ""}" '
        f'style="--width: {span}; --height: {height}; --widest: {widest}; '
        f'object-position: {left / max(1, width - span):.2%} 0">'
        for left, span in spans
    )
